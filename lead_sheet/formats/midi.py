"""The melody of a MIDI file."""

import io
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import ceil, floor

from lead_sheet.errors import InputError
from lead_sheet.limits import MAX_BARS, MAX_NOTES, check_limit
from lead_sheet.melody_line import choose_part, top_line
from lead_sheet.sheet import Bar, LeadSheet, Metre, Note

_DRUM_CHANNEL = 9
# Divisions of the beat. Finer ones always fit better, so each pays a price for every note.
_GRIDS = {2: 0.0, 4: 0.03, 3: 0.045, 6: 0.075, 8: 0.1}
Played = tuple[float, float, int]  # start and end in quarter notes, and pitch


@dataclass
class Performance:
    """A MIDI file's content, timed in quarter notes."""

    parts: list[tuple[str, list[Played]]] = field(default_factory=list)
    metres: dict[Fraction, Metre] = field(default_factory=dict)
    tempos: dict[float, int] = field(default_factory=dict)  # microseconds a quarter note

    def seconds(self, times: Iterable[float]) -> list[float]:
        tempos = {0.0: 500_000, **self.tempos}
        changes, elapsed = sorted(tempos), [0.0]
        for before, after in zip(changes, changes[1:], strict=False):
            elapsed.append(elapsed[-1] + (after - before) * tempos[before] / 1e6)
        places = ((time, bisect_right(changes, time) - 1) for time in times)
        return [elapsed[i] + (time - changes[i]) * tempos[changes[i]] / 1e6 for time, i in places]


def read_performance(data: bytes) -> Performance:
    """Each pitched channel of each track is a part."""
    import mido  # here, so that training and other formats do without it

    check_limit(len(data), 80 * MAX_NOTES, "bytes of MIDI")
    try:
        file = mido.MidiFile(file=io.BytesIO(data), clip=True)
    except (OSError, EOFError, ValueError, LookupError, mido.KeySignatureError) as error:
        raise InputError(f"not a readable MIDI file ({error or 'it is cut off'})") from None
    if file.ticks_per_beat <= 0:
        raise InputError("timed in SMPTE frames, not beats; export it again with a tempo")
    performance = Performance()
    for number, track in enumerate(file.tracks, 1):
        channels: dict[int, list[Played]] = defaultdict(list)
        held: dict[tuple[int, int], list[float]] = defaultdict(list)
        tick = 0
        for message in track:
            tick += message.time
            time = tick / file.ticks_per_beat
            if message.type == "time_signature":
                metre = Metre(message.numerator, message.denominator)
                performance.metres[Fraction(tick, file.ticks_per_beat)] = metre
            elif message.type == "set_tempo":
                performance.tempos[time] = message.tempo
            elif message.type in ("note_on", "note_off") and message.channel != _DRUM_CHANNEL:
                starts = held[message.channel, message.note]
                if message.type == "note_on" and message.velocity:
                    starts.append(time)
                elif starts:
                    channels[message.channel].append((starts.pop(0), time, message.note))
        for (channel, pitch), starts in held.items():  # never released
            for start in starts:
                channels[channel].append((start, max(tick / file.ticks_per_beat, start + 1), pitch))
        for channel, notes in sorted(channels.items()):
            name = track.name.strip() or f"track {number}"
            suffix = f", channel {channel + 1}" if len(channels) > 1 else ""
            performance.parts.append((name + suffix, sorted(notes)))
    return performance


def _misfit(onsets: list[float], grid: int) -> float:
    """How far the notes would move, and whether two that were played apart would merge."""
    moved = sum(abs(time - round(time * grid) / grid) + _GRIDS[grid] for time in onsets)
    return moved + sum(
        b - a > 0.1 and round(a * grid) == round(b * grid) for a, b in pairwise(onsets)
    )


def quantize(played: Iterable[Played]) -> tuple[Note, ...]:
    """One line on a grid: each beat takes the coarsest division that fits."""
    presses = sorted(played)
    beats: dict[int, list[Played]] = defaultdict(list)
    for press, after in zip(presses, [*presses[1:], None], strict=False):
        is_grace = after and press[1] - press[0] < 0.1 and 0.01 < after[0] - press[0] < 0.1
        if not is_grace:
            beats[floor(press[0] + 0.1)].append(press)
    notes = []
    for beat, group in beats.items():
        grid = min(_GRIDS, key=partial(_misfit, [press[0] for press in group]))
        for start, end, pitch in group:
            onset = max(Fraction(round(start * grid), grid), Fraction(0))
            fine = max(grid, 4) if grid != 3 and end < beat + 1 else grid if end < beat + 1 else 4
            release = max(Fraction(round(end * fine), fine), onset + Fraction(1, max(grid, fine)))
            notes.append(Note(onset, release - onset, pitch))
    notes.sort(key=lambda note: note.start)
    starts = [note.start for note in notes]
    for index, note in enumerate(notes):
        # Hands release early or late; either way the note is meant to last until the next one.
        later = bisect_right(starts, note.start)
        for following in notes[later : later + 1]:
            span, overlap = following.start - note.start, note.end - following.start
            legato = overlap <= span and (overlap <= Fraction(1, 2) or note.end < following.end)
            if legato and -overlap <= min(span / 2, Fraction(1, 2)):
                notes[index] = replace(note, length=span)
    return top_line(notes)


def _melody_likeness(notes: list[Played]) -> float:
    """A melody sounds one note at a time, lies high, and is more than a few fills."""
    alone = sum(b[0] - a[0] > 0.08 for a, b in zip(notes, notes[1:], strict=False)) / len(notes)
    height = sum(note[2] for note in notes) / len(notes)
    return 2 * alone + min(height, 72) / 12 + min(len(notes), 32) / 32


def _bars(metres: dict[Fraction, Metre], end: Fraction) -> tuple[Bar, ...]:
    changes = sorted({Fraction(0): Metre(), **metres}.items())
    bars: list[Bar] = []
    for (start, metre), (stop, _) in zip(changes, [*changes[1:], (None, None)], strict=True):
        count = ceil((min(end, stop or end) - start) / metre.length)
        check_limit(len(bars) + count, MAX_BARS, "bars")
        for time in (start + index * metre.length for index in range(count)):
            bars.append(Bar(time, min(metre.length, stop - time) if stop else metre.length, metre))
    return tuple(bars)


def read_midi(data: bytes, part: str | int | None = None) -> LeadSheet:
    performance = read_performance(data)
    if not performance.parts:
        raise InputError("the MIDI file has no pitched notes")
    names = [name for name, _ in performance.parts]
    index = choose_part(names, [(True, _melody_likeness(n)) for _, n in performance.parts], part)
    played = performance.parts[index][1]
    check_limit(len(played), MAX_NOTES, "notes")
    notes = quantize(played)
    remarks = []
    if part is None and len(names) > 1:
        remarks.append(f"took part {index + 1} ({names[index]}) as the melody; --part chooses")
    if not performance.metres:
        remarks.append("no time signature; assumed 4/4")
    if any(abs(start * 12 - round(start * 12)) > 0.1 for start, _, _ in played):
        remarks.append("moved the notes to the nearest sixteenth or triplet")
    bars = _bars(performance.metres, notes[-1].end)
    return LeadSheet(bars=bars, notes=notes, remarks=tuple(remarks))
