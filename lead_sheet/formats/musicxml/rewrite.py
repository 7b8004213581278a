"""Chord symbols put into an existing score, which is otherwise left as it is."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import lcm
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.arranged import is_arranged
from lead_sheet.formats.musicxml.elements import add, contains, first_measure, number
from lead_sheet.formats.musicxml.harmony import harmony_element
from lead_sheet.formats.musicxml.measures import Event, Measure, first_divisions, walk
from lead_sheet.formats.musicxml.melody import in_first_voice, melody_staff, staff_of
from lead_sheet.formats.musicxml.symbols import symbols
from lead_sheet.formats.xml_tree.editing import remove_children
from lead_sheet.remarks import collected_remarks
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.chord import Chord

# The elements and attributes that count in divisions.
_TIMED_TEXTS = ("divisions", "duration", "offset")
_TIMED_ATTRIBUTES = ("attack", "release", "make-time", "divisions")

# New elements, by the note or rest that they stand before. Under None are those that have none.
_Additions = dict[Element | None, list[Element]]


class _Place(NamedTuple):
    """Where a new symbol goes."""

    change: Change
    measure: Measure
    anchor: Event | None  # the note or rest that it stands before; None in an empty measure
    offset: Fraction  # from the anchor, in divisions
    fifths: int  # from written to concert pitch


def _anchors(part: Element, measure: Measure, staff: str) -> list[Event]:
    """The notes and rests that a symbol can stand over, one for each time.

    They are those of the melody's staff, unless that has none at the start of the measure.
    """
    timed = [event for event in measure.events if event.element.tag in ("note", "forward")]
    starts = [event for event in timed if event.element.find("chord") is None]
    if is_arranged(part):  # so that they stand in their order of time
        starts = in_first_voice(starts)
    on_staff = [event for event in starts if staff_of(event.element) == staff]
    if on_staff and on_staff[0].time == 0:
        starts = on_staff
    firsts: dict[Fraction, Event] = {}
    for event in starts:
        firsts.setdefault(event.time, event)
    return sorted(firsts.values(), key=lambda event: event.time)


def _symbols_of(part: Element, sheet: LeadSheet) -> dict[Element, Change]:
    """A part that cannot be read has none. Remarks were made when the score was first read."""
    with collected_remarks(), suppress(InputError):
        return dict(symbols(list(walk(part)), sheet.bars))
    return {}


def _remove_changed(part: Element, sheet: LeadSheet) -> set[Change]:
    """Take out each symbol that the sheet no longer has or that comes twice; return the rest."""
    if not contains(part, "harmony"):
        return set()
    found = _symbols_of(part, sheet)
    wanted = set(sheet.chords)
    staying: set[tuple[Change, str]] = set()
    for measure in part.findall("measure"):
        outdated = []
        for old in measure.findall("harmony"):
            change = found.get(old)
            if change and change in wanted and (change, staff_of(old)) not in staying:
                staying.add((change, staff_of(old)))
            else:
                outdated.append(old)
        remove_children(measure, outdated)
    return {change for change, _ in staying}


def _refine_divisions(part: Element, factor: int) -> None:
    """Count time more finely, for a chord on a beat that the part's own unit cannot express."""
    opening = first_measure(part)
    if opening.find("attributes/divisions") is None:
        attributes = Element("attributes")
        add(attributes, "divisions", _decimal(first_divisions(part)))
        opening.insert(0, attributes)
    for element in part.iter():
        if element.tag in _TIMED_TEXTS:
            element.text = _decimal(number(element.text, element.tag) * factor)
        for name in _TIMED_ATTRIBUTES:
            if name in element.attrib:
                element.set(name, _decimal(number(element.get(name), name) * factor))


def _decimal(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else f"{float(value):.6f}"


def _as_written(chord: Chord | None, fifths: int) -> Chord | None:
    if chord is None or not fifths:
        return chord
    chord = chord.shifted(-fifths)
    return Chord(chord.root.simplified(), chord.quality, chord.bass.simplified())


def _places(
    part: Element, measure: Measure, start: Fraction, changes: list[Change], staff: str
) -> list[_Place]:
    """A place for each of the changes in a measure that begins at `start`."""
    if not changes:
        return []
    anchors = _anchors(part, measure, staff)
    places = []
    for change in changes:
        time = change.start - start
        earlier = bisect_right(anchors, time, key=lambda event: event.time)
        anchor = None
        if earlier:
            anchor = anchors[earlier - 1]
            time -= anchor.time
        in_force = anchor or measure
        offset = time * in_force.divisions
        places.append(_Place(change, measure, anchor, offset, in_force.transposition.fifths))
    return places


def _insert(measure: Element, additions: _Additions) -> None:
    """Those that have no note or rest to stand before go before the last bar line, or last."""
    children = []
    indentation = measure.text
    for child in measure:
        for element in additions.get(child, ()):
            element.tail = indentation
            children.append(element)
        children.append(child)
        indentation = child.tail
    if None in additions:
        barlines = measure.findall("barline")
        end = children.index(barlines[-1]) if barlines else len(children)
        children[end:end] = additions[None]
    measure[:] = children


def _insert_all(
    part: Element, sheet: LeadSheet, elements: Callable[[_Place], list[Element]]
) -> None:
    """Insert what `elements` gives for the place of each of the sheet's chords, in their order."""
    with collected_remarks():  # they were made when the score was first read
        measures = list(walk(part))
    staff = melody_staff(part)
    places: list[_Place] = []
    for measure, (bar, changes) in zip(measures, sheet.by_bar(), strict=True):
        places += _places(part, measure, bar.start, changes, staff)

    factor = lcm(*(place.offset.denominator for place in places))
    if factor > 1:
        _refine_divisions(part, factor)
    has_staves = part.find("measure/attributes/staves") is not None
    additions: dict[Element, _Additions] = defaultdict(lambda: defaultdict(list))  # by measure
    for place in places:
        anchor = place.anchor.element if place.anchor else None
        for element in elements(place):
            if place.offset:
                add(element, "offset", place.offset * factor, sound="yes")
            if has_staves:
                add(element, "staff", staff)
            additions[place.measure.element][anchor].append(element)
    for measure_element, by_anchor in additions.items():
        _insert(measure_element, by_anchor)


def replace_chords(score: Element, part_index: int, sheet: LeadSheet) -> None:
    """Write the sheet's chords over the part of that index, and remove all others in any part.

    A symbol that is already right stays as it is, and so keeps its diagram.
    """
    parts = score.findall("part")
    part = parts[part_index]
    # Chords that share a time are written afresh, since their order matters.
    counts = Counter(change.start for change in sheet.chords)
    lone = sheet.with_chords(change for change in sheet.chords if counts[change.start] == 1)
    staying = [_remove_changed(each, lone) for each in parts]

    def elements(place: _Place) -> list[Element]:
        return [harmony_element(_as_written(place.change.chord, place.fifths))]

    new = sheet.with_chords(change for change in sheet.chords if change not in staying[part_index])
    _insert_all(part, new, elements)


def insert_at_chords(part: Element, sheet: LeadSheet, directions: list[list[Element]]) -> None:
    """Put some directions at the time of each of the sheet's chords."""
    remaining = iter(directions)
    _insert_all(part, sheet, lambda _: next(remaining))
