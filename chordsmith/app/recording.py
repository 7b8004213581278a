"""A melody that was played to the page's click, written down as ABC."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import floor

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

    in_bar = notes[0].start % metre.length
    pickup = Fraction(0)
    if 2 * in_bar >= metre.length and notes[-1].end > notes[0].start - in_bar + metre.length:
        pickup = metre.length - floor(in_bar / metre.pulse) * metre.pulse
    first_downbeat = notes[0].start - in_bar + (metre.length if pickup else 0)
    notes = _from(first_downbeat - pickup, notes)
    bars = bars_of({Fraction(0): metre, pickup: metre}, notes[-1].end)
    return write_abc(LeadSheet("Played in", bars, notes, tempo=tempo))
