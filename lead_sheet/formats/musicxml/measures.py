"""Walks through the measures of a MusicXML part, and places each of their children in time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError, located
from lead_sheet.formats.musicxml.elements import (
    NOTE_VALUES,
    Children,
    children_of,
    first_measure,
    number,
    text_of,
    whole_number,
)
from lead_sheet.limits import MAX_BAR_LENGTH, MAX_BARS, check_limit
from lead_sheet.remarks import remark
from lead_sheet.theory.pitch import nearest_fifths
from lead_sheet.times import ZERO, plus

_NOT_A_NOTE: Children = {}
_MOST_FIFTHS = 10  # a diminished third, as when a part in B-flat has D-flat major for B major


@dataclass(frozen=True)
class Transposition:
    """What is added to written pitch to get concert pitch."""

    semitones: int = 0
    fifths: int = 0


@dataclass(slots=True)
class Event:
    """A child of a measure, with the state in force where it stands."""

    element: Element
    time: Fraction  # from the start of the measure
    length: Fraction
    divisions: Fraction  # of a quarter note, in which durations are counted
    transposition: Transposition
    note: Children  # those of a <note>; empty for any other element


@dataclass
class Measure:
    """A <measure> with its children. Times and lengths are in quarter notes."""

    element: Element
    events: list[Event] = field(default_factory=list)
    length: Fraction = Fraction(0)
    in_order: bool = True  # it never backs up
    divisions: Fraction = Fraction(1)  # this and the next as at the end of the measure
    transposition: Transposition = Transposition()

    def __str__(self) -> str:
        return f"bar {self.element.get('number', '?')}"


def _transposition(element: Element) -> Transposition:
    chromatic = whole_number(element, "chromatic", 0)
    diatonic = whole_number(element, "diatonic", round(chromatic * 7 / 12))
    fifths = (
        7 * chromatic - 12 * diatonic
    )  # a fifth has 7 semitones and 4 steps, an octave 12 and 7
    if abs(fifths) > _MOST_FIFTHS:  # <diatonic> disagrees with <chromatic>, which is what sounds
        fifths = nearest_fifths(chromatic)
    octaves = whole_number(element, "octave-change", 0)
    return Transposition(chromatic + 12 * octaves, fifths)


@lru_cache(maxsize=4096)
def _quarters(duration: str | None, divisions: tuple[int, int]) -> Fraction:
    """`divisions` is a ratio of integers, which the cache looks up faster than a fraction."""
    length = number(duration, "duration") / Fraction(*divisions)
    if length < 0:
        raise InputError(f"a duration of {duration} is negative")
    return length


def _implied_divisions(measure: Element) -> Fraction | None:
    """What the first plain note shows by having both a duration and a type."""
    for note in measure.iterfind("note[duration]"):
        value = NOTE_VALUES.get(note.findtext("type", "").strip())
        is_plain = not any(child.tag in ("dot", "time-modification", "rest") for child in note)
        if value and is_plain:
            duration = number(note.findtext("duration"), "duration")
            if duration:
                return abs(duration) / value
    return None


def first_divisions(part: Element) -> Fraction:
    """The divisions of a quarter note in which a part starts, though it may state them late."""
    opening = first_measure(part)
    stated = opening.findtext("attributes/divisions")
    if stated is not None:
        return _divisions(stated)
    if implied := _implied_divisions(opening):
        return implied
    return _divisions(part.findtext("measure/attributes/divisions", "1"))


def _divisions(text: str | None) -> Fraction:
    divisions = number(text, "divisions")
    if divisions <= 0:
        raise InputError("<divisions> must be more than 0")
    return divisions


def _note_length(note: Children, measure: Measure, divisions: tuple[int, int]) -> Fraction:
    """A note of a later voice or of a chord may be unreadable without harm to the first voice."""
    try:
        return _quarters(text_of(note, "duration"), divisions)
    except InputError as error:
        if measure.in_order and "chord" not in note:
            raise
        remark(f"{measure}: skipped a note, as {error}")
        return ZERO


def _apply_attributes(measure: Measure, attributes: Element) -> None:
    if attributes.find("divisions") is not None:
        measure.divisions = _divisions(attributes.findtext("divisions"))
    for transpose in attributes.findall("transpose"):
        is_for_top_staff = transpose.get("number", "1") == "1"
        if is_for_top_staff:
            measure.transposition = _transposition(transpose)


def _walk_measure(measure: Measure) -> None:
    """Fill in a measure that holds the divisions and transposition of the one before."""
    time = ZERO
    onset = ZERO  # of the latest note, which the other notes of its chord share
    divisions = measure.divisions.as_integer_ratio()
    for child in measure.element:
        tag = child.tag
        if not isinstance(tag, str):  # a comment or a processing instruction
            continue
        start = time
        length = ZERO
        note = children_of(child) if tag == "note" else _NOT_A_NOTE
        if tag == "note" and "grace" not in note:
            length = _note_length(note, measure, divisions)
            if "chord" not in note:
                onset = time
                time = plus(time, length)
            start = onset
        elif tag == "forward":
            length = _quarters(child.findtext("duration"), divisions)
            time += length
        elif tag == "backup":
            measure.length = max(measure.length, time)
            measure.in_order = False
            time = max(time - _quarters(child.findtext("duration"), divisions), ZERO)
        elif tag == "attributes":
            _apply_attributes(measure, child)
            divisions = measure.divisions.as_integer_ratio()
        event = Event(child, start, length, measure.divisions, measure.transposition, note)
        measure.events.append(event)
    measure.length = time if measure.in_order else max(measure.length, time)
    check_limit(float(measure.length), MAX_BAR_LENGTH, "quarter notes a bar")


def walk(part: Element) -> Iterator[Measure]:
    """Each measure of a part, with every child placed in time."""
    before: Measure | None = None
    for count, element in enumerate(part.findall("measure"), 1):
        check_limit(count, MAX_BARS, "bars")
        measure = Measure(element)
        with located(measure):
            if before:
                measure.divisions = before.divisions
                measure.transposition = before.transposition
            else:
                measure.divisions = first_divisions(part)
            _walk_measure(measure)
        yield measure
        before = measure
