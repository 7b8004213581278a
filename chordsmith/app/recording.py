"""A melody that was played to the page's click, written down as ABC."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from lead_sheet.errors import InputError
from lead_sheet.formats.abc.write import write_abc
from lead_sheet.formats.midi.quantize import quantize
from lead_sheet.formats.midi.read import bars_of
from lead_sheet.formats.midi.touch import straightened, upper_voice
from lead_sheet.limits import MAX_NOTES, MAX_TUNE_LENGTH, check_limit
from lead_sheet.sheet import LeadSheet, Metre, Note

Press = tuple[float, float, int]  # its start and end, in clicks from the first; its MIDI pitch


def _from(time: Fraction, notes: Sequence[Note]) -> tuple[Note, ...]:
    return tuple(replace(note, start=note.start - time) for note in notes)


def _start_of_tune(notes: Sequence[Note], metre: Metre) -> Fraction:
    """The bar line before the first note, or its beat if it leads into the next bar."""
    first = notes[0].start
    bar_line = first - first % metre.length
    is_late_in_bar = first - bar_line >= metre.length / 2
    has_next_bar = notes[-1].end > bar_line + metre.length
    if is_late_in_bar and has_next_bar:
        return first - first % metre.pulse
    return bar_line


def written_down(presses: Sequence[Press], metre: Metre, tempo: float) -> str:
    """The bars before the first note are dropped, and notes late in their bar are a pickup."""
    if not presses:
        raise InputError("no note was played")
    check_limit(len(presses), MAX_NOTES, "notes")
    pulse = float(metre.pulse)
    played = sorted((max(start, 0) * pulse, end * pulse, pitch) for start, end, pitch in presses)
    check_limit(played[-1][1], MAX_TUNE_LENGTH, "quarter notes a tune")
    line = upper_voice(played)
    if metre.pulse == 1:
        line, _ = straightened(line)
    notes = quantize(line)

    start = _start_of_tune(notes, metre)
    pickup = -start % metre.length
    notes = _from(start, notes)
    bars = bars_of({Fraction(0): metre, pickup: metre}, notes[-1].end)
    return write_abc(LeadSheet("Played in", bars, notes, tempo=tempo))
