"""Chord diagrams in MusicXML, which calls them frames."""

from contextlib import suppress
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.elements import add
from lead_sheet.formats.musicxml.measures import walk
from lead_sheet.formats.musicxml.symbols import symbols
from lead_sheet.remarks import collected_remarks, remark
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.fingering.search import DIAGRAM_FRETS, Fingering, find_fingering
from lead_sheet.theory.transposition import fifths_of

_AFTER_FRAME = ("offset", "footnote", "level", "staff")  # in a <harmony>


def _frame(fingering: Fingering) -> Element:
    """MusicXML numbers the strings from 1 at the right, and leaves out those that are silent."""
    strings = len(fingering.frets)
    frame = Element("frame", unplayed="x")
    add(frame, "frame-strings", strings)
    add(frame, "frame-frets", DIAGRAM_FRETS)
    if fingering.first_fret > 1:
        add(frame, "first-fret", fingering.first_fret)
    barre_ends = {barre.first_string: "start" for barre in fingering.barres}
    barre_ends |= {barre.last_string: "stop" for barre in fingering.barres}
    for string, (fret, finger) in enumerate(zip(fingering.frets, fingering.fingers, strict=True)):
        if fret is None:
            continue
        note = add(frame, "frame-note")
        add(note, "string", strings - string)
        add(note, "fret", fret)
        if finger:
            add(note, "fingering", finger)
        if string in barre_ends:
            add(note, "barre", type=barre_ends[string])
    return frame


def _chords(score: Element, sheet: LeadSheet) -> dict[Element, Chord]:
    """Each <harmony> with the chord that sounds. Remarks were made when the score was read."""
    found: dict[Element, Chord] = {}
    for part in score.findall("part"):
        if part.find("measure/harmony") is not None:
            with collected_remarks(), suppress(InputError):
                in_part = symbols(list(walk(part)), sheet.bars)
                found |= {harmony: change.chord for harmony, change in in_part if change.chord}
    return found


def add_frames(score: Element, sheet: LeadSheet, instrument: str) -> None:
    """Give each chord symbol its diagram. One that it has stays, if it has as many strings."""
    to_fingered = fifths_of(sheet, -sheet.capo)
    for harmony, chord in _chords(score, sheet).items():
        fingering = find_fingering(chord.shifted(to_fingered), instrument, sheet.capo)
        own = harmony.find("frame")
        if own is not None:
            if own.findtext("frame-strings", "").strip() == str(len(fingering.frets)):
                continue
            remark(f"the score's own chord diagrams are replaced by those for {instrument}")
            harmony.remove(own)
        later = (index for index, child in enumerate(harmony) if child.tag in _AFTER_FRAME)
        place = next(later, len(harmony))
        harmony.insert(place, _frame(fingering))
        harmony.attrib.pop("print-frame", None)
