"""What sounds in each bar of a sheet, counted for finding its keys."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lead_sheet.music import Bar, Change, Music, Note
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.quality import Quality

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

# The kinds of chord that tell keys apart, each under its plainest symbol.
KINDS = ("", "maj7", "7", "m", "m7", "m7b5", "dim", "sus4")
CHORDS = 12 * len(KINDS)  # a chord's number is 12 * kind + root
_FOURTH = 5  # semitones


def _triad_tones() -> Floats:
    """(chords, 12). Sevenths are left out, since a dominant seventh may stand on any degree."""
    chords = []
    for kind in KINDS:
        degrees = Chord.parse(f"C{kind}").quality.degrees
        triad = [degree.semitones for degree in degrees if degree.number <= 5]
        on_c = np.zeros(12)
        on_c[triad] = 1 / len(triad)
        chords += [np.roll(on_c, root) for root in range(12)]
    return np.array(chords)


TRIAD_TONES = _triad_tones()


@lru_cache(maxsize=1024)
def _kind(quality: Quality) -> str:
    if quality.has("3"):
        if quality.has("b7") or quality.has("#5"):
            return "7"
        return "maj7" if quality.has("7") or quality.has("6") else ""
    if not quality.has("b3"):
        return "sus4"
    if quality.has("b5"):
        return "m7b5" if quality.has("b7") else "dim"
    return "m7" if quality.has("b7") else "m"


def chord_number(chord: Chord, zero: int = 0) -> int:
    """Its kind, and its root counted from the pitch class `zero`."""
    return 12 * KINDS.index(_kind(chord.quality)) + (chord.root.pitch_class - zero) % 12


@dataclass(frozen=True)
class Tally:
    """Time is counted in bars. Pitch classes are counted from `zero`, where the tune starts, so
    that a transposed sheet has the very same numbers and ties between keys fall the same way.
    """

    zero: int
    notes: Floats  # (bars, 12): how long each pitch class is sung
    chords: Floats  # (bars, CHORDS): how long each chord sounds
    cadences: Floats  # (bars, CHORDS): how often a V-I or a ii-V leads to each chord
    first_note: Floats  # (12,): 1 for the pitch class, or all 0 without a melody
    last_note: Floats  # (12,)
    last_bar: int  # where the tune ends, which is at "Fine" if it has one
    first_chord: Floats  # (CHORDS,), likewise
    sequence: Integers  # (changes,): the number of each chord, in written order
    sections: list[range]  # the bars of each


def _marked(size: int, numbers: list[int]) -> Floats:
    marks = np.zeros(size)
    marks[numbers] = 1
    return marks


def _time_in_bars(
    edges: list[float], starts: list[float], ends: list[float], numbers: list[int], size: int
) -> Floats:
    """(bars, size): the quarter notes for which each number lasts, between the bars' `edges`."""
    time = np.zeros((len(edges) - 1, size))
    if not numbers:
        return time
    # Time is cut into pieces at every bar line, start and end. The arrays below are (pieces,).
    times = np.concatenate([edges, starts, ends])
    times = np.clip(times, edges[0], edges[-1])
    cuts = np.array(sorted(set(times.tolist())))  # `np.unique` would wait to import `numpy.ma`
    piece_starts = cuts[:-1]
    lengths = np.diff(cuts)
    bars = np.searchsorted(edges, piece_starts, "right") - 1
    events = np.searchsorted(starts, piece_starts, "right") - 1  # the last that has started
    is_sounding = (events >= 0) & (piece_starts < np.array(ends)[events])
    columns = np.array(numbers)[events]
    np.add.at(time, (bars, columns), np.where(is_sounding, lengths, 0))
    return time


def _goal(before: int, after: int) -> int | None:
    """The chord that two chords arrive at or head for, if they make a cadence.

    Two major triads a fifth apart make none, since they may as well be I and IV.
    """
    kinds = KINDS[before // 12], KINDS[after // 12]
    if (after - before) % 12 != _FOURTH:
        return None
    if kinds[0] == "7" or kinds == ("", "m"):
        return after
    if kinds == ("m7", "7"):
        return 12 * KINDS.index("") + (after + _FOURTH) % 12
    if kinds == ("m7b5", "7"):
        return 12 * KINDS.index("m") + (after + _FOURTH) % 12
    return None


def _cadences(edges: list[float], starts: list[float], chords: list[int]) -> Floats:
    """(bars, CHORDS): how often a cadence in each bar leads to each chord."""
    cadences = np.zeros((len(edges) - 1, CHORDS))
    for (before, after), start in zip(pairwise(chords), starts[1:], strict=True):
        goal = _goal(before, after)
        if goal is not None:
            cadences[bisect_right(edges, start) - 1, goal] += 1
    return cadences


def _last_bar(bars: Sequence[Bar]) -> int:
    fines = [index for index, bar in enumerate(bars) if bar.fine]
    return fines[0] if fines else len(bars) - 1


def _sections(bars: Sequence[Bar]) -> list[range]:
    starts = [index for index, bar in enumerate(bars) if bar.section is not None or index == 0]
    return [range(first, stop) for first, stop in pairwise([*starts, len(bars)])]


def _start(event: Note | Change) -> float:
    return float(event.start)


def _chord_spans(sheet: Music, start: float, end: float) -> list[tuple[Chord, float, float]]:
    """The chords that sound between two times, each with its start and end."""
    first = max(bisect_right(sheet.chords, start, key=_start) - 1, 0)
    changes = sheet.chords[first : bisect_left(sheet.chords, end, key=_start)]
    times = [*(max(_start(change), start) for change in changes), end]
    spans = zip(changes, pairwise(times), strict=True)
    return [(change.chord, *span) for change, span in spans if change.chord]


def tally(sheet: Music, indices: range) -> Tally:
    """Count the bars with these indices, of which there is at least one."""
    bars = sheet.bars[indices.start : indices.stop]
    edges = [*(float(bar.start) for bar in bars), float(bars[-1].end)]
    bar_lengths = np.array([[float(bar.metre.length)] for bar in bars])  # (bars, 1)
    first = bisect_left(sheet.notes, edges[0], key=_start)
    stop = bisect_left(sheet.notes, edges[-1], key=_start)
    notes = sheet.notes[first:stop]
    spans = _chord_spans(sheet, edges[0], edges[-1])
    zero = 0
    if notes:
        zero = notes[0].pitch % 12
    elif spans:
        zero = spans[0][0].root.pitch_class

    pitches = [(note.pitch - zero) % 12 for note in notes]
    note_starts = [_start(note) for note in notes]
    note_ends = [start + float(note.length) for start, note in zip(note_starts, notes, strict=True)]
    chords = [chord_number(chord, zero) for chord, _, _ in spans]
    chord_starts = [start for _, start, _ in spans]
    chord_ends = [end for _, _, end in spans]

    last_bar = _last_bar(bars)
    sung = pitches[: bisect_left(note_starts, edges[last_bar + 1])]
    return Tally(
        zero=zero,
        notes=_time_in_bars(edges, note_starts, note_ends, pitches, 12) / bar_lengths,
        chords=_time_in_bars(edges, chord_starts, chord_ends, chords, CHORDS) / bar_lengths,
        cadences=_cadences(edges, chord_starts, chords),
        first_note=_marked(12, pitches[:1]),
        last_note=_marked(12, sung[-1:]),
        last_bar=last_bar,
        first_chord=_marked(CHORDS, chords[:1]),
        sequence=np.array(chords, dtype=np.intp),
        sections=_sections(bars),
    )


def shares(times: Floats) -> Floats:
    """Each time as a share of them all; all 0 where nothing sounds."""
    return times / (times.sum() or 1)
