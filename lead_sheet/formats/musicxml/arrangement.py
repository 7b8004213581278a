"""A piano part or a choir, added under the parts that a score has."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element, indent

from lead_sheet.formats.musicxml.arranged import WITH_MELODY, arranged_id
from lead_sheet.formats.musicxml.elements import add, add_direction
from lead_sheet.formats.musicxml.keys import concert_keys
from lead_sheet.formats.musicxml.measures import walk
from lead_sheet.formats.musicxml.staves import add_measures
from lead_sheet.formats.xml_tree.editing import index_of, move_before, remove_all
from lead_sheet.playing.parts import Part, Staff
from lead_sheet.playing.players import CHOIR, PIANO
from lead_sheet.remarks import collected_remarks
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.key import Key


class _Entry(NamedTuple):
    """What MusicXML calls a part."""

    name: str
    staves: tuple[Staff, ...]
    sound: str  # among MusicXML's standard sounds
    program: int


def _entries(part: Part) -> Iterator[_Entry]:
    """Each staff of a choir is a part of its own, so that no bar line runs through the words."""
    if not part.is_sung:
        yield _Entry(part.name, part.staves, "keyboard.piano", PIANO)
        return
    for name, staff in zip(("Soprano Alto", "Tenor Bass"), part.staves, strict=True):
        yield _Entry(name, (staff,), "voice.vocals", CHOIR)


def _list(part_list: Element, entry: _Entry, part_id: str) -> None:
    listed = add(part_list, "score-part", id=part_id)
    add(listed, "part-name", entry.name)
    instrument = add(listed, "score-instrument", id=f"{part_id}-sound")
    add(instrument, "instrument-name", entry.name)
    add(instrument, "instrument-sound", entry.sound)
    midi = add(listed, "midi-instrument", id=f"{part_id}-sound")
    add(midi, "midi-program", entry.program + 1)  # MusicXML counts them from 1


def _hide_endings(part: Element) -> None:
    """Every part needs them in order to be played, but only the top one should print them."""
    for ending in part.iter("ending"):
        ending.set("print-object", "no")


def _say_that_it_swings(part: Element) -> None:
    """Between the staves, where a pianist looks for such words."""
    measure = part[0]
    direction = add_direction(measure, "words", "swing the eighths")
    direction.set("placement", "below")
    add(direction, "staff", 1)
    move_before(measure, direction, measure.findall("note")[0])


def add_arrangement(score: Element, part: Part, sheet: LeadSheet, home: Key) -> list[Element]:
    """Append the part at concert pitch, and return its <part> elements.

    `home` is the key whose signature it opens with. In a score with no other part, it is the top.
    """
    part_list = score.findall("part-list")[0]
    entries = list(_entries(part))
    if len(entries) > 1:
        bracket = add(part_list, "part-group", type="start", number="1")
        add(bracket, "group-symbol", "bracket")
        add(bracket, "group-barline", "no")
    elements = []
    for number, entry in enumerate(entries, 1):
        is_top = score.find("part") is None
        has_tune = is_top and part.has_melody and bool(sheet.notes)
        part_id = WITH_MELODY if has_tune else arranged_id(number)
        _list(part_list, entry, part_id)
        element = add(score, "part", id=part_id)
        add_measures(element, entry.staves, sheet, home, is_top)
        if not is_top:
            _hide_endings(element)
        if part.swings:
            _say_that_it_swings(element)
        elements.append(element)
    if len(entries) > 1:
        add(part_list, "part-group", type="stop", number="1")
    return elements


def _copied(element: Element) -> Element:
    """Without the ids, which must not come twice, and the signs that stand over the top staff."""
    copy = deepcopy(element)
    for each in copy.iter():
        each.attrib.pop("id", None)
    remove_all(copy, "segno", "coda", "wavy-line")
    return copy


def _match(measure: Element, model: Element) -> None:
    """Give a new measure the number, time signature and bar lines that the user's own one has."""
    measure.attrib.clear()
    for name in ("number", "implicit", "non-controlling", "text"):
        if name in model.attrib:
            measure.set(name, model.attrib[name])

    time = measure.find("attributes/time")
    if time is not None:
        attributes = measure.findall("attributes")[0]
        own_time = next(model.iter("time"), None)
        if own_time is None:
            attributes.remove(time)
        else:
            copy = _copied(own_time)
            copy.attrib.pop("number", None)  # it holds for all staves
            attributes[index_of(attributes, time)] = copy

    remove_all(measure, "barline")
    for barline in model.findall("barline"):
        location = barline.get("location", "right")
        if location == "left":
            measure.insert(0, _copied(barline))
        elif location == "right":
            measure.append(_copied(barline))


def add_to_own_score(score: Element, melody: Element, part: Part, sheet: LeadSheet) -> None:
    """Append the part to a user's score, in the key and the measures of its `melody` part."""
    with collected_remarks():  # they were made when the score was first read
        measures = list(walk(melody))
    home = next(concert_keys(measures)) or Key.from_signature(0)
    for element in add_arrangement(score, part, sheet, home.simplified()):
        for measure, model in zip(element, measures, strict=True):
            _match(measure, model.element)
        _hide_endings(element)
        indent(element, level=1)
        element.tail = "\n"
