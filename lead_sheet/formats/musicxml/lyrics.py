"""The <lyric> elements of a note, read and written."""

import re
from collections.abc import Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from lead_sheet.formats.musicxml.elements import add
from lead_sheet.melody_line import MAX_VERSES
from lead_sheet.titles import plain

_VERSE_NUMBER = re.compile(r"\d{1,2}$")  # it may end a name such as "part1verse2"


@lru_cache(maxsize=256)
def _verse(number: str, place: int) -> int:
    """The verse that a lyric's `number` states, or else its `place` under the note, from 1."""
    digits = _VERSE_NUMBER.search(number)
    if digits and 1 <= int(digits[0]) <= MAX_VERSES:
        return int(digits[0])
    return min(place, MAX_VERSES)


def _syllable(lyric: Element) -> str:
    words: list[str] = []
    for piece in lyric.findall("text"):
        words += (piece.text or "").split()
    text = " ".join(words)
    places_in_word = lyric.findall("syllabic")  # an elision has several, and the last one counts
    goes_on = places_in_word and places_in_word[-1].text in ("begin", "middle")
    if goes_on and text and text[-1] not in "-.,;!?":
        return f"{text}-"
    return text


def read_lyrics(note: Element) -> tuple[str, ...]:
    """A syllable for each verse, which ends in a hyphen if its word goes on."""
    syllables: list[str] = []
    for place, lyric in enumerate(note.findall("lyric"), 1):
        if syllable := _syllable(lyric):
            verse = _verse(lyric.get("number", ""), place)
            syllables += [""] * (verse - len(syllables))
            syllables[verse - 1] = syllable
    return tuple(syllables)


def _place_in_word(has_begun: bool, goes_on: bool) -> str:
    if has_begun:
        return "middle" if goes_on else "end"
    return "begin" if goes_on else "single"


def add_lyrics(note: Element, syllables: Sequence[str], mid_word: set[int]) -> None:
    """Add a syllable for each verse. `mid_word`, the verses whose word goes on, is updated."""
    for verse, syllable in enumerate(syllables, 1):
        if not syllable:
            continue
        goes_on = syllable.endswith("-")
        lyric = add(note, "lyric", number=str(verse))
        add(lyric, "syllabic", _place_in_word(verse in mid_word, goes_on))
        add(lyric, "text", plain(syllable.removesuffix("-")))
        if goes_on:
            mid_word.add(verse)
        else:
            mid_word.discard(verse)
