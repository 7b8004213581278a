"""A written piano part: the chords in the right hand, and the bass in the left."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from statistics import fmean

from lead_sheet.beats import spread_stacked
from lead_sheet.errors import InputError
from lead_sheet.form import played_order, unroll
from lead_sheet.playing.bass import LEFT_HAND, bass_line
from lead_sheet.playing.comping import written_chords
from lead_sheet.playing.grooves import STYLES
from lead_sheet.playing.parts import Clef, Part, Staff, Voice
from lead_sheet.playing.spans import Span, voiced_spans
from lead_sheet.playing.styles import chosen_style
from lead_sheet.sheet import Change, LeadSheet, Note
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.pitch import Degree, Spelling

_LOWEST_MEAN_FOR_TREBLE = 59  # B3; a right hand that lies lower needs fewer ledger lines in bass
_HALF_A_BAR = 2  # quarter notes, in 4/4


def _with_held_chords_stated(sheet: LeadSheet) -> LeadSheet:
    """A second ending may hold a chord that is not the last one written before it."""
    played = unroll(sheet)
    # The chord at the start of each written bar, when it is first played.
    heard: dict[Fraction, Chord | None] = {}
    for bar, index in zip(played.bars, played_order(sheet.bars), strict=True):
        heard.setdefault(sheet.bars[index].start, played.chord_at(bar.start))
    stated = [Change(time, chord) for time, chord in heard.items() if chord != sheet.chord_at(time)]
    return sheet.with_chords([*sheet.chords, *stated])


@lru_cache(maxsize=4096)
def _spelling(pitch: int, chord: Chord, played_as: Chord) -> Spelling:
    """The name that the chord gives the note, or an easier one for a double flat or the like."""
    root = chord.root
    degrees = [*sorted(played_as.quality.degrees), *sorted(chord.quality.degrees)]
    tones = [root.shifted(degree.fifths) for degree in (*degrees, Degree(1), Degree(6))]
    name = next(name for name in (chord.bass, *tones) if name.pitch_class == pitch % 12)
    return name.simplified() if abs(name.alter) > 1 else name


def _ties(note: Note, span: Span, sheet: LeadSheet) -> tuple[Fraction, ...]:
    """A note from off the beat is tied over the middle of a bar of 4/4, which must stay visible."""
    bar = sheet.bars[span.group.bar]
    middle = bar.start - sheet.lead_ins[span.group.bar] + _HALF_A_BAR
    is_off_beat = (middle - note.start).denominator > 1
    if bar.metre.length == 2 * _HALF_A_BAR and is_off_beat and note.start < middle < note.end:
        return (middle,)
    return ()


def _voice(notes: Iterable[tuple[Note, Span]], sheet: LeadSheet) -> Voice:
    voice = []
    for note, span in notes:
        spelling = _spelling(note.pitch, span.chord, span.played_as)
        voice.append(replace(note, spelling=spelling, ties=_ties(note, span, sheet)))
    return tuple(voice)


def piano_part(sheet: LeadSheet, accompaniment: str = "auto") -> Part:
    """An accompaniment on two staves, in the sheet's written bars.

    The right hand spans less than an octave, and stays under the melody wherever that is above
    middle C. The left hand plays single notes under it. No note crosses a bar line.

    Args:
        sheet: a tune with chords, with or without a melody.
        accompaniment: one of `ACCOMPANIMENTS`, whose pattern the hands play.
    """
    if not sheet.has_chords:
        raise InputError("a piano part needs chords; harmonize the melody first")
    style = STYLES[chosen_style(sheet, accompaniment)]
    sheet = _with_held_chords_stated(spread_stacked(sheet))
    order = played_order(sheet.bars)
    last_bar = len(sheet.bars) - 1
    ends_in_last_bar = order[-1] == last_bar and order.count(last_bar) == 1
    spans = voiced_spans(sheet, style, ends=ends_in_last_bar)

    right = _voice(written_chords(spans, style), sheet)
    left = _voice(bass_line(spans, LEFT_HAND), sheet)
    lies_low = bool(right) and fmean(note.pitch for note in right) < _LOWEST_MEAN_FOR_TREBLE
    right_clef: Clef = "bass" if lies_low else "treble"
    staves = (Staff(right_clef, (right,)), Staff("bass", (left,)))
    return Part("Piano", staves, swings=style.swings and sheet.bars[0].metre.pulse == 1)
