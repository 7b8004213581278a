"""Messages that were written for the command line, in the words of the page."""

_ON_THE_PAGE = {
    "--part": "the Part menu",
    "--arrange": "“Arrange for”",
    "--unroll": "“Write out repeats”, under Analyse,",
    "which only `suggest` fills": "so type any chord there, and click it for others that fit",
    "the prompt": "your chart",
    "ask for more than that in all": "ask for more in all, under “More for a chorus”",
}


def reworded(message: str) -> str:
    """
    >>> reworded("took part 2 of 2 for the melody; --part chooses another")
    'took part 2 of 2 for the melody; the Part menu chooses another'
    """
    for words, on_the_page in _ON_THE_PAGE.items():
        message = message.replace(words, on_the_page)
    return message
