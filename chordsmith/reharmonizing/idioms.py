"""What each style means for a reharmonization: its moves, its chords, and its names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from chord_tokenizer.styles import STYLES, style_of
from lead_sheet.errors import InputError
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.moves import edit


@dataclass(frozen=True)
class Idiom:
    """
    Args:
        likings: the moves that it uses, each with what is added to the models' score for it.
        in_sevenths: whether its chords have four notes or more.
        suffixes: the only kinds of chord that it writes, or None for any.
        chart_style: the chord model's name for it.
        melody_style: the harmonizer's name for it.
    """

    likings: Mapping[str, float]
    in_sevenths: bool
    suffixes: Collection[str] | None
    chart_style: str
    melody_style: str

    def has(self, chord: Chord) -> bool:
        """Whether it writes this kind of chord."""
        return self.suffixes is None or str(chord.quality) in self.suffixes


_FOLK_SUFFIXES = ["", *"m 7 m7 sus4".split()]
_POP_SUFFIXES = "maj7 6 add9 9 7sus4 m6 m9 m(add9) m(maj7) m(#5) m7b5 dim7 aug".split()

_JAZZ = Idiom(
    {
        edit.ADDED_TWO_FIVE: 1.3,
        edit.SECONDARY_DOMINANT: 0.8,
        edit.RELATIVE_SUBSTITUTE: 0.2,
        edit.BORROWED_CHORD: 0.5,
        edit.PASSING_DIMINISHED: 0.8,
        edit.BACKDOOR_CADENCE: 0.0,
        edit.TRITONE_SUBSTITUTE: 0.3,
        edit.LINE_CLICHE: 1.0,
        edit.INVERSION: -0.5,
        edit.EXTENSION: -0.8,
    },
    in_sevenths=True,
    suffixes=None,
    chart_style="jazz",
    melody_style="jazz",
)
_POP = Idiom(
    {
        edit.INVERSION: 0.3,
        edit.RELATIVE_SUBSTITUTE: 1.0,
        edit.BORROWED_CHORD: 1.0,
        edit.SECONDARY_DOMINANT: 1.0,
        edit.LINE_CLICHE: 1.0,
        edit.EXTENSION: -0.5,
        edit.PASSING_DIMINISHED: 0.0,
        edit.ADDED_TWO_FIVE: -0.5,
        edit.BACKDOOR_CADENCE: -0.5,
    },
    in_sevenths=False,
    suffixes=_FOLK_SUFFIXES + _POP_SUFFIXES,
    chart_style="pop",
    melody_style="pop",
)
_FOLK = Idiom(
    {
        edit.RELATIVE_SUBSTITUTE: 1.5,
        edit.INVERSION: 0.3,
        edit.SECONDARY_DOMINANT: 0.0,
        edit.ADDED_TWO_FIVE: 0.0,
        edit.EXTENSION: -1.5,
    },
    in_sevenths=False,
    suffixes=_FOLK_SUFFIXES,
    chart_style="pop",
    melody_style="folk",
)

IDIOMS = {
    **{style: replace(_JAZZ, chart_style=style) for style in STYLES},
    "standards": replace(_JAZZ, melody_style="standards"),
    "blues": replace(_JAZZ, chart_style="blues", melody_style="blues"),
    "pop": _POP,
    "folk": _FOLK,
    "hymn": replace(_FOLK, melody_style="hymn"),
}


def own_style(sheet: LeadSheet) -> str:
    """The style that the sheet names, or blues for a twelve-bar blues, or else jazz."""
    return sheet.style.lower() if sheet.style.lower() in IDIOMS else style_of(sheet)


def idiom_named(style: str) -> Idiom:
    if style.lower() not in IDIOMS:
        raise InputError(f"unknown style {style!r}; the styles are {', '.join(sorted(IDIOMS))}")
    return IDIOMS[style.lower()]
