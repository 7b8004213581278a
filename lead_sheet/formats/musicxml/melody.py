"""The melody of a MusicXML part: the top line of its top staff, with its lyrics."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError, located
from lead_sheet.formats.musicxml.arranged import is_arranged
from lead_sheet.formats.musicxml.elements import (
    Children,
    children_of,
    contains,
    read_spelling,
    text_of,
    whole_number,
)
from lead_sheet.formats.musicxml.lyrics import read_lyrics
from lead_sheet.formats.musicxml.measures import Event, Measure, Transposition
from lead_sheet.melody_line import notes_between, remark_on_left_out, top_line
from lead_sheet.remarks import remark
from lead_sheet.sheet import Bar, Note
from lead_sheet.theory.pitch import Spelling
from lead_sheet.times import plus

_MIDI_PITCHES = range(128)


class _Unreadable(NamedTuple):
    """A note whose pitch cannot be read."""

    measure: Measure
    event: Event
    start: Fraction
    cause: InputError


def is_rhythm_slash(note: Children) -> bool:
    """Whether the note is a slash on the middle line, whose pitch means nothing."""
    is_slash = "notehead" in note and note["notehead"].text == "slash"
    return is_slash and note["pitch"].findtext("step") == "B"


def _sounds(note: Children) -> bool:
    return "pitch" in note and "cue" not in note and not is_rhythm_slash(note)


def is_pitched(note: Element) -> bool:
    return _sounds(children_of(note))


def staff_of(note: Element) -> str:
    return (note.findtext("staff") or "1").strip()


def melody_staff(part: Element) -> str:
    """The top staff that has notes."""
    if not contains(part, "staves"):
        return "1"
    staves = (staff_of(note) for note in part.iter("note") if is_pitched(note))
    return min(staves, default="1")


def _concert_pitch(element: Element, transposition: Transposition) -> tuple[int, Spelling]:
    name = read_spelling(element)
    sounding = name.in_octave(whole_number(element, "octave")) + transposition.semitones
    if sounding not in _MIDI_PITCHES:
        raise InputError(f"a note lies outside the range of MIDI (it would be {sounding})")
    return sounding, name.shifted(transposition.fifths)


def _without_other_staves(events: list[Event], staff: str) -> list[Event]:
    """A voice that starts on the staff stays on it when it crosses to another."""
    staves = [staff_of(event.element) for event in events]
    if staves.count(staff) == len(staves):
        return events
    voices = [text_of(event.note, "voice") for event in events]
    first_staves: dict[str | None, str] = {}
    for voice, own in zip(voices, staves, strict=True):
        first_staves.setdefault(voice, own)
    tells_voices_apart = len(first_staves) > 1
    kept = []
    for event, voice, own in zip(events, voices, staves, strict=True):
        if own == staff or (tells_voices_apart and first_staves[voice] == staff):
            kept.append(event)
    return kept


def in_first_voice(events: list[Event]) -> list[Event]:
    return [event for event in events if text_of(event.note, "voice") == "1"]


def _on_staff(measure: Measure, staff: str) -> list[Event]:
    """The sounding notes of a staff, in order of time."""
    sounding = [event for event in measure.events if _sounds(event.note) and event.length]
    sounding = _without_other_staves(sounding, staff)
    if not measure.in_order:
        sounding.sort(key=lambda event: event.time)
    return sounding


def _starts_tie(event: Event) -> bool:
    if "tie" not in event.note and "notations" not in event.note:
        return False
    ties = (*event.element.iter("tie"), *event.element.iter("tied"))
    return any(tie.get("type") == "start" for tie in ties)


def _is_under(event: Event, start: Fraction, melody: tuple[Note, ...]) -> bool:
    """Whether a note whose pitch is unreadable lies under the melody, by its place on the staff."""
    sounding = notes_between(melody, start, start + event.length)
    if not sounding or sounding[0].start > start:
        return False
    pitch = event.note["pitch"]
    step = pitch.findtext("step", "").strip()
    octave = pitch.findtext("octave", "").strip()
    if not re.fullmatch("[A-G][0-9]", step + octave):
        return True
    natural = Spelling.of(step).in_octave(int(octave))
    return natural + event.transposition.semitones < sounding[0].pitch


class _Notes:
    """Gathers the notes of a staff, and joins those that are tied."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self._open_ties: dict[int, int] = {}  # from a pitch to its note's index
        self._pitches: dict[tuple[object, ...], tuple[int, Spelling]] = {}

    def _pitch(self, event: Event) -> tuple[int, Spelling]:
        """Each pitch is worked out once, as a score has few different ones."""
        element = event.note["pitch"]
        shift = event.transposition
        written = element.findtext("step"), element.findtext("alter"), element.findtext("octave")
        key = (shift.semitones, shift.fifths, written)
        if key not in self._pitches:
            self._pitches[key] = _concert_pitch(element, shift)
        return self._pitches[key]

    def add(self, event: Event, start: Fraction) -> None:
        pitch, name = self._pitch(event)
        index = self._open_ties.get(pitch)
        if index is not None and self.notes[index].end == start:
            del self._open_ties[pitch]
            first = self.notes[index]
            length = plus(first.length, event.length)
            self.notes[index] = replace(first, length=length, ties=(*first.ties, start))
        else:
            index = len(self.notes)
            lyrics = read_lyrics(event.element) if "lyric" in event.note else ()
            self.notes.append(Note(start, event.length, pitch, name, (), lyrics))
        if _starts_tie(event):
            self._open_ties[pitch] = index


def _skip_or_refuse(unreadable: list[_Unreadable], melody: tuple[Note, ...]) -> None:
    """An unreadable note under the melody is skipped, and one in the melody is an error."""
    for note in unreadable:
        if not _is_under(note.event, note.start, melody):
            with located(note.measure):
                raise note.cause
    if unreadable:
        first = unreadable[0]
        remark(f"{first.measure}: skipped a note under the melody, as {first.cause}")


def read_melody(
    part: Element, measures: Sequence[Measure], bars: Sequence[Bar]
) -> tuple[Note, ...]:
    """The melody at concert pitch. `measures` are the part's, and `bars` say when each starts."""
    staff = melody_staff(part)
    found = _Notes()
    unreadable: list[_Unreadable] = []
    has_altos = is_arranged(part)  # who sing on where the melody rests
    for measure, bar in zip(measures, bars, strict=True):
        events = _on_staff(measure, staff)
        if has_altos:
            events = in_first_voice(events)
        for event in events:
            start = plus(bar.start, event.time)
            try:
                found.add(event, start)
            except InputError as error:
                unreadable.append(_Unreadable(measure, event, start, error))
    melody = top_line(found.notes)
    _skip_or_refuse(unreadable, melody)
    left_out = []
    if contains(part, "grace"):
        left_out.append("grace notes")
    if len(melody) < len(found.notes):
        left_out.append("the notes under its top line")
    if left_out:
        remark(remark_on_left_out(left_out))
    return melody
