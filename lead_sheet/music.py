"""Bars, a melody and chord changes, timed in exact quarter notes.

`Music` holds all that a tune says. Form, theory and the chart writer work on it, and `LeadSheet`
builds on them in turn. Code that they do not use imports these names from `lead_sheet.sheet`.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Literal, Self, TypeVar

from lead_sheet.errors import InputError
from lead_sheet.limits import (
    MAX_BAR_LENGTH,
    MAX_BARS,
    MAX_NOTES,
    MAX_TEMPO,
    MAX_TUNE_LENGTH,
    MIN_TEMPO,
    check_limit,
)
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key
from lead_sheet.theory.pitch import Spelling
from lead_sheet.times import ZERO, plus

_METRE = re.compile(r"(?P<beats>\d{1,3})/(?P<unit>\d{1,3})")
_METRE_SIGNS = {"C": "4/4", "C|": "2/2"}  # common time and cut time
_SHORTEST_UNIT = 1024


@dataclass(frozen=True)
class Metre:
    """A time signature."""

    beats: int = 4
    unit: int = 4

    def __post_init__(self) -> None:
        if self.beats < 1 or not 1 <= self.unit <= _SHORTEST_UNIT:
            raise InputError(f"impossible time signature {self}")
        check_limit(self.beats * 4 / self.unit, MAX_BAR_LENGTH, "quarter notes a bar")

    @classmethod
    def parse(cls, text: str) -> Metre:
        """Read a time signature such as "6/8", "C" or "C|"."""
        match = _METRE.fullmatch(_METRE_SIGNS.get(text, text.strip()))
        if not match:
            raise InputError(f"unknown metre {text!r}; write it like 4/4 or 6/8")
        return cls(int(match["beats"]), int(match["unit"]))

    @cached_property
    def length(self) -> Fraction:
        """The length of a full bar, in quarter notes."""
        return Fraction(4 * self.beats, self.unit)

    def cut_to(self, length: Fraction) -> Metre:
        """The metre of a bar that is shorter or longer than this one's."""
        unit = max((length / 4).denominator, self.unit)
        return Metre(int(length / 4 * unit), unit)

    @cached_property
    def pulse(self) -> Fraction:
        """The step on which chords change: a quarter note, or a dotted one in 6/8 and its kin."""
        if self.unit > 4 and self.beats % 3 == 0:
            return Fraction(12, self.unit)
        if self.length.denominator == 1:
            return Fraction(1)
        return Fraction(4, self.unit)

    def __str__(self) -> str:
        return f"{self.beats}/{self.unit}"


def tempo_of(quarters_a_minute: float, metre: Metre) -> float | None:
    """The tempo in beats a minute, or None if a file states one that no one could play."""
    tempo = round(quarters_a_minute / float(metre.pulse), 2)
    return tempo if MIN_TEMPO <= tempo <= MAX_TEMPO else None


@dataclass(frozen=True)
class Jump:
    """D.C. or D.S., and how the music ends after it."""

    to_segno: bool = False
    until: Literal["end", "fine", "coda", "ending"] = "end"
    ending: int = 0  # for "al 2nd ending"


@dataclass(frozen=True)
class Bar:
    """A written bar, with the signs that decide the order of playing."""

    start: Fraction
    length: Fraction
    metre: Metre = Metre()
    section: str | None = None  # a rehearsal mark that starts here
    repeat_start: bool = False
    repeat_times: int = 0  # how often the passage that ends here is played; 0 for no repeat sign
    endings: tuple[int, ...] = ()  # the passes on which this bar is played
    segno: bool = False
    coda: bool = False  # the coda starts here
    to_coda: bool = False  # this and the next two act at the end of the bar
    fine: bool = False
    jump: Jump | None = None
    turns: tuple[int, ...] = ()  # its places in a stated order of parts: (1, 2, 4) for A in AABA
    sharps: int | None = field(default=None, compare=False)  # its key signature, if it has its own
    key: Key | None = field(default=None, compare=False)  # the key that it is in, once settled

    @property
    def end(self) -> Fraction:
        return plus(self.start, self.length)


@dataclass(frozen=True)
class Note:
    """A melody note at concert pitch. `ties` are the times of its tied continuations."""

    start: Fraction
    length: Fraction
    pitch: int
    spelling: Spelling | None = None
    ties: tuple[Fraction, ...] = ()
    # A syllable for each verse. One that ends in a hyphen goes on in the next.
    lyrics: tuple[str, ...] = field(default=(), compare=False)

    @property
    def end(self) -> Fraction:
        return plus(self.start, self.length)


@dataclass(frozen=True)
class Change:
    """A chord symbol at a time; `chord` is None for N.C."""

    start: Fraction
    chord: Chord | None
    # What a harmonizer thought likeliest here, with probabilities.
    alternatives: tuple[tuple[Chord, float], ...] = field(default=(), compare=False, repr=False)
    # How a reharmonization made it from the old chords, such as "tritone substitute".
    move: str | None = field(default=None, compare=False, repr=False)
    # How surprising an analysis found it after the chords before.
    bits: float | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Music:
    """A tune. Time runs from the start of the first written bar, in written order."""

    title: str = ""
    bars: tuple[Bar, ...] = field(default=(), repr=False)
    notes: tuple[Note, ...] = field(default=(), repr=False)
    chords: tuple[Change, ...] = field(default=(), repr=False)
    key: Key | None = None  # as the source states it
    composer: str = ""
    style: str = ""
    timed: bool = True  # False for a bare list of chords, laid out one to a bar
    tempo: float | None = None  # beats a minute, where a beat is the first bar's pulse
    capo: int = 0  # the fret; notes and chords are still held as they sound
    remarks: tuple[str, ...] = field(default=(), compare=False)  # what a reader had to assume
    # The key that it is in, once settled.
    home: Key | None = field(default=None, compare=False, kw_only=True)
    # Whether its chords came from a reharmonization, so that one without a `move` was kept.
    is_reharmonized: bool = field(default=False, compare=False, repr=False, kw_only=True)
    # Whether it is written with the marks of an analysis, in the formats that can hold them.
    is_analysed: bool = field(default=False, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        check_limit(len(self.bars), MAX_BARS, "bars")
        check_limit(len(self.notes), MAX_NOTES, "notes")
        check_limit(len(self.chords), MAX_NOTES, "chords")
        check_limit(float(self.length), MAX_TUNE_LENGTH, "quarter notes a tune")

    @property
    def length(self) -> Fraction:
        return self.bars[-1].end if self.bars else Fraction(0)

    @property
    def quarters_a_minute(self) -> float | None:
        if not self.tempo:
            return None
        return self.tempo * float(self.bars[0].metre.pulse)

    @property
    def is_score(self) -> bool:
        """Whether it was written on a staff, and not as a chart of chords alone."""
        return bool(self.notes)

    @property
    def has_chords(self) -> bool:
        """Whether any symbol names a chord, which N.C. does not."""
        return any(change.chord for change in self.chords)

    @cached_property
    def lead_ins(self) -> tuple[Fraction, ...]:
        """For each bar, the time missing before it: 3 for a one-beat pickup in 4/4.

        A short bar is a pickup if it opens the tune or a section, or completes the bar before.
        """
        missing: list[Fraction] = []
        for index, bar in enumerate(self.bars):
            if bar.length == bar.metre.length:
                missing.append(ZERO)
                continue
            gap = bar.metre.length - bar.length
            before = self.bars[index - 1]
            opens = index == 0 or bool(before.repeat_times and not bar.endings)
            completes = index > 0 and not missing[-1] and before.length == gap
            is_last = index == len(self.bars) - 1
            is_pickup = gap > 0 and (completes or (opens and not is_last))
            missing.append(gap if is_pickup else ZERO)
        return tuple(missing)

    @property
    def has_pickup(self) -> bool:
        return bool(self.bars and self.lead_ins[0])

    @property
    def sections(self) -> list[tuple[str | None, range]]:
        """Each rehearsal mark with the indices of its bars; None before the first mark."""
        starts = [
            index for index, bar in enumerate(self.bars) if bar.section is not None or index == 0
        ]
        spans = pairwise([*starts, len(self.bars)])
        return [(self.bars[first].section, range(first, stop)) for first, stop in spans]

    @property
    def chord_ends(self) -> list[Fraction]:
        """When each chord gives way to the next."""
        if not self.chords:
            return []
        return [change.start for change in self.chords[1:]] + [self.length]

    # Equal fractions give equal floats, which compare many times faster.
    @cached_property
    def _bar_starts(self) -> list[float]:
        return [float(bar.start) for bar in self.bars]

    @cached_property
    def _chord_starts(self) -> list[float]:
        return [float(change.start) for change in self.chords]

    def bar_at(self, time: Fraction) -> int:
        """The index of the bar that holds `time`."""
        return max(bisect_right(self._bar_starts, float(time)) - 1, 0)

    def bar_number(self, index: int) -> int:
        """The number that a player gives the bar: a pickup is bar 0."""
        return index if self.has_pickup else index + 1

    def place(self, time: Fraction) -> tuple[int, Fraction]:
        """The bar's number and the beat, counted from 1."""
        index = self.bar_at(time)
        bar = self.bars[index]
        since_downbeat = time - bar.start + self.lead_ins[index]
        return self.bar_number(index), 1 + since_downbeat / bar.metre.pulse

    def chord_at(self, time: Fraction) -> Chord | None:
        """The chord that sounds at `time`, or None for N.C. and before the first chord."""
        index = bisect_right(self._chord_starts, float(time))
        return self.chords[index - 1].chord if index else None

    def by_bar(self) -> Iterator[tuple[Bar, list[Change]]]:
        """Each bar with the chord symbols that are written in it."""
        found: list[list[Change]] = [[] for _ in self.bars]
        for change in self.chords:
            found[self.bar_at(change.start)].append(change)
        return zip(self.bars, found, strict=True)

    def with_chords(self, chords: Iterable[Change]) -> Self:
        """The same tune with these chords, in any order, in place of its own."""
        ordered = tuple(sorted(chords, key=lambda change: float(change.start)))
        if ordered and not 0 <= ordered[0].start <= ordered[-1].start <= self.length:
            raise InputError(f"a chord lies outside the tune, which runs from 0 to {self.length}")
        return replace(self, chords=ordered)


# For a function that gives back what it was given: a `LeadSheet` for a `LeadSheet`.
AnyMusic = TypeVar("AnyMusic", bound=Music)
