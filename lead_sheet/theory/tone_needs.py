"""Which tones of a chord can be spared, where there are too few strings or voices for them all."""

from enum import IntEnum
from functools import lru_cache

from lead_sheet.theory.chord import Chord
from lead_sheet.theory.pitch import Degree, Spelling
from lead_sheet.theory.quality import Quality

_MOST_NAMED_ALTERATIONS = 2  # a chord with more, such as C7alt, keeps its #9 and offers the rest


class Need(IntEnum):
    """How much a chord needs one of its tones."""

    AVOIDED = 0  # it rubs against another: the eleventh of C13, and the third of C11
    SPARE = 1  # the plain fifth of a larger chord, and the ninth of C13
    ROOT = 2
    FIFTH = 3  # that of a triad
    COLOUR = 4  # an extension or alteration that the symbol names
    ESSENTIAL = 5  # the third or what stands for it, and the seventh or sixth


def _need(degree: Degree, quality: Quality) -> Need:
    if degree.number == 1:
        return Need.ROOT
    if quality.has("3") and quality.has("11") and quality.has("9"):
        avoided = Degree(11) if quality.has("13") or quality.has("7") else Degree(3)
        if degree == avoided and quality.extensions[-1] != degree:
            return Need.AVOIDED
    if degree == Degree(5):
        has_seventh = any(other.number in (6, 7) for other in quality.degrees)
        return Need.SPARE if has_seventh else Need.FIFTH
    if degree.number in (2, 3, 4, 6, 7):
        return Need.ESSENTIAL
    if degree.alter:
        is_a_choice = len(quality.alterations) > _MOST_NAMED_ALTERATIONS
        return Need.SPARE if is_a_choice and degree != Degree(9, 1) else Need.COLOUR
    highest_plain = max(other for other in quality.extensions if not other.alter)
    return Need.COLOUR if degree == highest_plain else Need.SPARE


@lru_cache(maxsize=4096)
def tone_needs(chord: Chord) -> dict[Spelling, Need]:
    """The chord's tones, but not a foreign bass. Of two that sound alike, the more needed stays.

    >>> {str(name): need.name for name, need in tone_needs(Chord.parse("G9")).items()}
    {'G': 'ROOT', 'B': 'ESSENTIAL', 'D': 'SPARE', 'F': 'ESSENTIAL', 'A': 'COLOUR'}
    """
    by_sound: dict[int, tuple[Spelling, Need]] = {}
    for degree in sorted(chord.quality.degrees):
        name = chord.root.shifted(degree.fifths)
        need = _need(degree, chord.quality)
        if name.pitch_class not in by_sound or need > by_sound[name.pitch_class][1]:
            by_sound[name.pitch_class] = name, need
    return dict(by_sound.values())


def named_tones(chord: Chord) -> list[Spelling]:
    """The tones without which it would have another symbol, and whose loss is worth a remark."""
    return [name for name, need in tone_needs(chord).items() if need >= Need.COLOUR]
