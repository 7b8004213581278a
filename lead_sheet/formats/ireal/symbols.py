"""The chord symbols and time signatures that iReal Pro knows, and the nearest to any other."""

import re
from functools import cache, lru_cache

from lead_sheet.errors import InputError
from lead_sheet.sheet import Metre
from lead_sheet.theory.chord import Chord, known_chord
from lead_sheet.theory.quality import Quality

_SUFFIXES = (
    "- ^7 -7 7 7sus h7 o7 + o sus 5 2 add9 ^9 ^13 6 69 ^7#11 ^9#11 ^7#5 -6 -69 -^7 -^9 -9 -11 h9 "
    "-b6 -#5 9 7b9 7#9 7#11 7b5 7#5 9#11 9b5 9#5 7b13 7#9#5 7#9b5 7#9#11 7b9#11 7b9b5 7b9#5 7b9#9 "
    "7b9b13 7alt 13 13#11 13b9 13#9 7b9sus 7susadd3 9sus 13sus 7b13sus 11 "
    "min13 min^11 min^13 maj13#11 maj7b5 maj7#9 min7b6 min9b6 maj(add4) min(add4) 7(add13)"
)
_SIGNATURES = "4/4 3/4 2/4 5/4 6/4 7/4 2/2 3/2 5/8 6/8 7/8 9/8 12/8"
_METRES = [Metre.parse(text) for text in _SIGNATURES.split()]

_BARE_TWO = re.compile(r"^([A-G][b#]?)2(?=/|$)")  # C2 and C2/E
_OWN_ALTERATION = re.compile(r"\* *([b#](?:[569]|11|13)[^*]*)\*")  # D*b5* is no D flat

# What it costs to play one quality for another, for each note in which they differ.
_THIRDS_AND_SEVENTHS = (3, 4, 10, 11)  # semitones above the root
_THIRD_OR_SEVENTH_COST = 3
_OTHER_NOTE_COST = 1
_WRONG_NOTE_FACTOR = 2  # a wrong note is worse than a missing one


@lru_cache(maxsize=4096)
def known_symbol(symbol: str) -> Chord | None:
    """The app's `C2` is Csus2. A quality of the user's own stands between asterisks."""
    symbol = _BARE_TWO.sub(r"\1sus2", symbol)
    symbol = _OWN_ALTERATION.sub(r"(\1)", symbol)
    return known_chord(symbol.replace("*", ""))


def _suffixes_by_quality() -> dict[Quality, str]:
    suffixes = {}
    for suffix in ["", *_SUFFIXES.split()]:
        chord = known_symbol(f"C{suffix}")
        if chord:
            suffixes[chord.quality] = suffix
    return suffixes


_SUFFIX_OF = _suffixes_by_quality()


def is_playable(quality: Quality) -> bool:
    """Whether the app's player knows this very quality."""
    return quality in _SUFFIX_OF


def _cost(meant: Quality, played: Quality) -> int:
    total = 0
    for step in set(meant.semitones) ^ set(played.semitones):
        cost = _THIRD_OR_SEVENTH_COST if step in _THIRDS_AND_SEVENTHS else _OTHER_NOTE_COST
        if step in played.semitones:
            cost *= _WRONG_NOTE_FACTOR
        total += cost
    return total


@cache
def _nearest_suffix(quality: Quality) -> str:
    if is_playable(quality):
        return _SUFFIX_OF[quality]
    nearest = min(_SUFFIX_OF, key=lambda other: _cost(quality, other))
    return _SUFFIX_OF[nearest]


def _spelled(chord: Chord, suffix: str) -> str:
    symbol = f"{chord.root.simplified()}{suffix}"
    if chord.bass.pitch_class != chord.root.pitch_class:
        symbol += f"/{chord.bass.simplified()}"
    return symbol


def playable(chord: Chord) -> str:
    """The nearest symbol that the app's player knows."""
    return _spelled(chord, _nearest_suffix(chord.quality))


def cell_symbol(chord: Chord | None) -> str:
    """Where the app lacks the quality, the full symbol stands above as an alternate chord."""
    if chord is None:
        return "n"
    if is_playable(chord.quality):
        return playable(chord)
    own_quality = re.sub("[()/]", "", str(chord.quality))
    in_full = _spelled(chord, f"*{own_quality}*")
    return f"{playable(chord)}({in_full})"


def nearest_metre(metre: Metre) -> Metre:
    """Itself, or else one with as many beats, as 3/4 is for 3/8, or else one as long."""
    if metre in _METRES:
        return metre
    alike = [other for other in _METRES if other.beats == metre.beats]
    alike += [other for other in _METRES if other.length == metre.length]
    if not alike:
        raise InputError(f"iReal Pro has no time signature like {metre}")
    return alike[0]
