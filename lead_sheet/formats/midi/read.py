"""The melody of a MIDI file."""

from dataclasses import replace
from fractions import Fraction
from math import ceil

import numpy as np

from lead_sheet.formats.midi.lyrics import agreement, sung_syllables, with_lyrics
from lead_sheet.formats.midi.markers import without_count_in_and_swing
from lead_sheet.formats.midi.melody_part import melody_index
from lead_sheet.formats.midi.performance import Performance, Played, read_performance
from lead_sheet.formats.midi.pulse import Pulse, find_pulse
from lead_sheet.formats.midi.quantize import as_written, is_exact, quantize, written_share
from lead_sheet.formats.midi.touch import straightened, ungated, upper_voice
from lead_sheet.limits import MAX_BARS, MAX_NOTES, MAX_TUNE_LENGTH, check_limit
from lead_sheet.melody_line import PartRank, part_remarks, remark_on_left_out
from lead_sheet.sheet import Bar, LeadSheet, Metre, Note
from lead_sheet.tempos import first_tempo
from lead_sheet.theory.key import Key

_OPENING = 4  # quarter notes over which the first tempo is measured
_MICROSECONDS_A_MINUTE = 60_000_000


def bars_of(metres: dict[Fraction, Metre], end: Fraction) -> tuple[Bar, ...]:
    """The bars up to `end`, given the metre from each time on. A new metre cuts a bar short."""
    starts = sorted(metres)
    bars: list[Bar] = []
    for start, next_change in zip(starts, [*starts[1:], None], strict=True):
        metre = metres[start]
        stop = end if next_change is None else min(end, next_change)
        count = ceil((stop - start) / metre.length)
        check_limit(len(bars) + count, MAX_BARS, "bars")
        for index in range(count):
            time = start + index * metre.length
            length = metre.length
            if next_change is not None:
                length = min(length, next_change - time)
            bars.append(Bar(time, length, metre))

    # A pickup is saved with a metre of its own.
    if len(bars) > 1:
        first, second = bars[:2]
        if first.length < second.length and first.metre.pulse <= second.metre.pulse:
            bars[0] = replace(first, metre=second.metre)
    return tuple(bars)


def _bar_keys(bars: tuple[Bar, ...], keys: dict[float, Key], pulse: Pulse) -> list[Key]:
    """The key in the middle of each bar. The first one also holds before its time."""
    times = sorted(keys)
    changes = pulse.written(np.array(times[1:]))
    middles = [float(bar.start + bar.length / 2) for bar in bars]
    return [keys[times[index]] for index in np.searchsorted(changes, middles)]


def _with_keys(sheet: LeadSheet, performance: Performance, pulse: Pulse) -> LeadSheet:
    """C major alone says nothing, as sequencers write it by default."""
    if set(performance.keys.values()) <= {Key.from_signature(0)}:
        return sheet
    keys = _bar_keys(sheet.bars, performance.keys, pulse)
    bars = []
    for bar, key in zip(sheet.bars, keys, strict=True):
        if key.sharps != keys[0].sharps:
            bar = replace(bar, sharps=key.sharps)
        bars.append(bar)
    return replace(sheet, bars=tuple(bars), key=keys[0])


def _written_notes(played: list[Played], pulse: Pulse) -> tuple[tuple[Note, ...], list[str]]:
    """The melody as it would be written, and remarks on what that changed."""
    starts, ends, _ = np.array(played).T
    pitches = [pitch for _, _, pitch in played]
    written_starts = pulse.written(starts).tolist()
    written_ends = pulse.written(ends).tolist()
    upper = upper_voice(list(zip(written_starts, written_ends, pitches, strict=True)))
    even, was_swung = straightened(upper)
    line = ungated(even)
    notes = as_written(line) if is_exact(line) else quantize(line)
    remarks = []
    if len(upper) < len(played):
        remarks.append("took the upper voice as the melody")
    elif len(notes) < len(played):
        remarks.append(remark_on_left_out(["grace notes", "the notes under its top line"]))
    if was_swung:
        remarks.append("wrote swung eighths as even ones")
    if written_share([start for start, _, _ in line]) < 1:
        remarks.append("moved the notes to the nearest sixteenth or triplet")
    return notes, remarks


def _seconds_between(performance: Performance, start: float, end: float) -> float:
    earlier, later = performance.seconds([start, end])
    return later - earlier


def _mean_tempo(performance: Performance, played: list[Played], pulse: Pulse) -> float:
    """Written quarter notes a minute, from the first note to the last."""
    start, _, _ = played[0]
    _, end, _ = played[-1]
    written_start, written_end = pulse.written(np.array([start, end])).tolist()
    seconds = max(_seconds_between(performance, start, end), 1e-9)
    return float(round(60 * (written_end - written_start) / seconds))


def _tempos(
    performance: Performance, played: list[Played], pulse: Pulse
) -> list[tuple[Fraction, float]]:
    """Quarter notes a minute, from the start and from each later change on."""
    if pulse.is_tracked:
        return [(Fraction(0), _mean_tempo(performance, played, pulse))]

    # A tempo map may waver, so the first tempo is taken over about a bar, and rounded.
    start, _, _ = played[0]
    end = start + _OPENING
    opening = 60 * _OPENING / _seconds_between(performance, start, end)
    decimals = 2 if len(performance.tempos) == 1 else 0
    tempos = [(Fraction(0), round(opening, decimals))]

    later = sorted(time for time in performance.tempos if time >= end)
    written_times = pulse.written(np.array(later)).tolist()
    for time, written_time in zip(later, written_times, strict=True):
        tempos.append((Fraction(written_time), _MICROSECONDS_A_MINUTE / performance.tempos[time]))
    return tempos


def read_midi(data: bytes, part: str | int | None = None) -> LeadSheet:
    """The melody and lyrics of a file. `part` is the melody's name, or its number from 1."""
    performance = without_count_in_and_swing(read_performance(data))
    index = melody_index(performance, part)
    _, played = performance.parts[index]
    check_limit(len(played), MAX_NOTES, "notes")
    last = max(end for _, notes in performance.parts for _, end, _ in notes)
    check_limit(last, MAX_TUNE_LENGTH, "quarter notes a tune")
    pulse = find_pulse(performance)
    notes, changed = _written_notes(played, pulse)

    remarks = [*performance.remarks]
    names = tuple(name for name, _ in performance.parts)
    if part is None:
        remarks += part_remarks(names, [PartRank(has_notes=True) for _ in names], index)
    remarks += [*pulse.remarks, *changed]
    syllables = sung_syllables(performance.syllables)
    if agreement(syllables, played):
        times = pulse.written(np.array([time for time, _ in syllables])).tolist()
        texts = [text for _, text in syllables]
        notes = with_lyrics(notes, list(zip(times, texts, strict=True)))
    elif syllables:
        remarks.append("left out the lyrics, which do not fall on the melody's notes")

    bars = bars_of(pulse.metres, notes[-1].end)
    sheet = LeadSheet(bars=bars, notes=notes, remarks=tuple(remarks), part_names=names)
    sheet = first_tempo(sheet, _tempos(performance, played, pulse))
    return _with_keys(sheet, performance, pulse)
