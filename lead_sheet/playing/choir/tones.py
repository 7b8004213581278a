"""The tones of a chord as singers read them, and those that must move on by step."""

from functools import lru_cache

from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key
from lead_sheet.theory.pitch import Degree, Spelling
from lead_sheet.theory.tone_needs import tone_needs


@lru_cache(maxsize=4096)
def tone_names(chord: Chord) -> dict[int, Spelling]:
    """The name of each pitch class of the chord, with no double flat or sharp."""
    names = (*tone_needs(chord), chord.bass)
    return {name.pitch_class: name if abs(name.alter) < 2 else name.simplified() for name in names}


@lru_cache(maxsize=4096)
def tone_of(chord: Chord, *degrees: str) -> int | None:
    """The pitch class of the first of these degrees, such as "b7", that the chord has."""
    for degree in degrees:
        if chord.quality.has(degree):
            return (chord.root.pitch_class + Degree.parse(degree).semitones) % 12
    return None


def leading_note(chord: Chord, key: Key) -> int | None:
    """The pitch class that wants to rise by a semitone.

    It is the root of a diminished chord, or the third of a dominant: of a dominant seventh, of
    the key's own dominant, or of a major chord whose third is raised out of the key.
    """
    if chord.quality.has("b3") and chord.quality.has("b5"):
        is_supertonic = (chord.root.pitch_class - key.tonic.pitch_class) % 12 == 2
        return None if is_supertonic else chord.root.pitch_class
    third = tone_of(chord, "3")
    if third is None or chord.quality.has("7"):
        return None
    leads_to_tonic = (third + 1) % 12 == key.tonic.pitch_class
    if chord.quality.has("b7") or leads_to_tonic or not key.has_note(third):
        return third
    return None


def falling_tone(chord: Chord) -> int | None:
    """The pitch class that wants to fall by a step: a minor or diminished seventh."""
    return tone_of(chord, "b7", "bb7")
