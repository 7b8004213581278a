"""The chord type and the parser of chord symbols."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache

from lead_sheet.errors import InputError
from lead_sheet.limits import MAX_SYMBOL_LENGTH
from lead_sheet.theory.pitch import Spelling
from lead_sheet.theory.quality import GLYPHS, KINDS, Quality

NO_CHORD = "N.C."
NO_CHORD_PATTERN = r"[Nn]\.?[Cc]\.?"
_NAME = "[A-Ga-g](?:##?|bb?)?"
_SYMBOL = re.compile(rf"({_NAME})(.*?)(?:/({_NAME}))?")  # a root, a quality and perhaps a bass

_CENTRE_OF_NAMES = 1.5  # fifths above C: the black keys are then Ab, Eb, Bb, F# and C#
_ALTERED_SUFFIXES = ("7b9", "7#9", "7b5", "7#11", "maj7#11")  # usual, though not in `KINDS`
_SYMBOLS_TO_SUGGEST = 3


@dataclass(frozen=True)
class Chord:
    """A chord symbol. `bass` equals `root` unless it is a slash chord.

    >>> chord = Chord.parse("B♭-7/F")
    >>> str(chord), chord.root.pitch_class, chord.pitch_classes
    ('Bbm7/F', 10, (1, 5, 8, 10))
    """

    root: Spelling
    quality: Quality
    bass: Spelling

    @staticmethod
    def parse(symbol: str) -> Chord:
        if chord := known_chord(symbol):
            return chord
        nearest = ", ".join(_nearest_symbols(_ascii(symbol[:MAX_SYMBOL_LENGTH])))
        raise InputError(f"unknown chord {symbol[:MAX_SYMBOL_LENGTH]!r}; nearest: {nearest}")

    @cached_property
    def pitch_classes(self) -> tuple[int, ...]:
        """Every pitch class that sounds, the bass included."""
        tones = {(self.root.pitch_class + step) % 12 for step in self.quality.semitones}
        return tuple(sorted(tones | {self.bass.pitch_class}))

    @cached_property
    def sound(self) -> tuple[int, tuple[int, ...], int]:
        """Root, pitch classes and bass: equal for two chords that differ only in spelling."""
        return self.root.pitch_class, self.pitch_classes, self.bass.pitch_class

    def shifted(self, fifths: int) -> Chord:
        """This chord transposed along the line of fifths."""
        return Chord(self.root.shifted(fifths), self.quality, self.bass.shifted(fifths))

    def __hash__(self) -> int:
        return hash((self.root.fifths, self.quality.degrees, self.bass.fifths))

    def __str__(self) -> str:
        slash = "" if self.bass == self.root else f"/{self.bass}"
        return f"{self.root}{self.quality}{slash}"


def _ascii(symbol: str) -> str:
    text = "".join(symbol.split())
    for pattern, replacement in GLYPHS:
        text = re.sub(pattern, replacement, text)
    return text


@lru_cache(maxsize=8192)
def known_chord(symbol: str) -> Chord | None:
    """As `Chord.parse`, but None for a symbol that is not known."""
    if len(symbol) > MAX_SYMBOL_LENGTH:
        return None
    match = _SYMBOL.fullmatch(_ascii(symbol))
    if not match:
        return None
    root, suffix, bass = match.groups()
    try:
        quality = Quality.parse(suffix)
    except KeyError:
        return None
    return Chord(Spelling.parse(root), quality, Spelling.parse(bass or root))


def is_symbol(text: str) -> bool:
    """Whether the text is a known chord or N.C."""
    return bool(known_chord(text) or re.fullmatch(NO_CHORD_PATTERN, text))


def parse_symbol(symbol: str) -> Chord | None:
    """A chord, or None for N.C."""
    return None if re.fullmatch(NO_CHORD_PATTERN, symbol) else Chord.parse(symbol)


def symbol_of(chord: Chord | None) -> str:
    return NO_CHORD if chord is None else str(chord)


def name_pitches(pitches: Collection[int]) -> Chord:
    """The chord whose pitch classes are nearest to these MIDI notes, over the lowest of them.

    >>> str(name_pitches([52, 60, 67])), str(name_pitches([48, 64, 67, 69]))
    ('C/E', 'C6')
    """
    heard = {pitch % 12 for pitch in pitches}
    bass = Spelling.near(min(pitches) % 12, _CENTRE_OF_NAMES)
    roots = [Spelling.near(pitch_class, _CENTRE_OF_NAMES) for pitch_class in sorted(heard)]
    suffixes = [*(kind.spellings[0] for kind in KINDS), *_ALTERED_SUFFIXES]
    chords = [Chord(root, Quality.parse(suffix), bass) for suffix in suffixes for root in roots]

    def distance(chord: Chord) -> tuple[int, bool]:
        differing_notes = heard ^ set(chord.pitch_classes)
        is_inversion = chord.root != bass
        return len(differing_notes), is_inversion

    return min(chords, key=distance)


@lru_cache(maxsize=256)  # an old tune book has the same odd symbols in every tune
def _nearest_symbols(text: str) -> list[str]:
    """Known symbols to suggest for one that is not."""
    match = re.match(_NAME, text)
    if match:
        root = match[0].capitalize()
        suffix = text[match.end() :]
    else:
        root = "B" if text[:1] in ("H", "h") else "C"  # H is the German name of B
        suffix = text[1:]
    usual_spelling = {name: kind.spellings[0] for kind in KINDS for name in kind.spellings}
    close = get_close_matches(suffix, usual_spelling, n=12, cutoff=0.4) or ["", "m", "7"]
    suffixes = list(dict.fromkeys(usual_spelling[name] for name in close))
    return [root + suffix for suffix in suffixes[:_SYMBOLS_TO_SUGGEST]]
