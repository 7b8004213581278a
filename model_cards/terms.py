"""What stands in the way of reusing each corpus, in plain sentences for cards and licence files."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from datasets_scripts.corpora import BUILDERS


class Caution(NamedTuple):
    words: str  # a sentence that ends before the names of the corpora
    corpora: tuple[str, ...]


NO_TERMS = Caution(
    "**No terms are stated**, so no permission was given, for",
    ("wikifonia", "cocopops", "ireal", "jazz-chord-progressions"),
)
IN_COPYRIGHT = Caution(
    "**Songs in copyright** are in",
    (
        "wikifonia",
        "chord-melody",
        "pop909",
        "pop909-cl",
        "cocopops",
        "ireal",
        "jazz-chord-progressions",
        "jazz-pairs",
        "billboard",
    ),
)
_CAUTIONS = (
    NO_TERMS,
    IN_COPYRIGHT,
    Caution("A few hymns that are not in the public domain are in", ("open-hymnal",)),
    Caution("A copyleft licence, the GPL, covers", ("nottingham",)),
    Caution("Commercial use may be restricted for", ("bach-chorales",)),
)
# Their licences let a copy be passed on only together with the licence's text.
TEXT_MUST_GO_ALONG = ("openewld", "chord-melody", "nottingham", "pop909", "pop909-cl")


def listed(names: Sequence[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def cautions(corpora: Collection[str]) -> list[str]:
    """A sentence for each caution that holds for any of these corpora, which it names."""
    sentences = []
    for caution in _CAUTIONS:
        names = [f"`{name}`" for name in caution.corpora if name in corpora]
        if names:
            sentences.append(f"{caution.words} {listed(names)}.")
    return sentences


def is_free_to_republish(corpus: str) -> bool:
    """Whether its terms clearly allow it, so that it is published without being asked for."""
    builder = BUILDERS.get(corpus)
    return bool(builder and builder.PIN and builder.LICENSE)
