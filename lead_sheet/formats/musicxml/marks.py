"""An analysis in a score: brackets over the staff, and numerals and scales under it."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from lead_sheet.formats.musicxml.elements import add
from lead_sheet.formats.musicxml.measures import walk
from lead_sheet.formats.musicxml.rewrite import insert_at_chords
from lead_sheet.formats.xml_tree.editing import remove_children
from lead_sheet.remarks import collected_remarks
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.analysis.marks import Marks, marks_of
from lead_sheet.theory.analysis.scales import Scale

_ID = "chordsmith-analysis-"  # by which the marks are found again in a score that has them
_SMALL = "7"  # points


def remove_marks(score: Element) -> None:
    for measure in score.iterfind("part/measure"):
        directions = measure.findall("direction")
        remove_children(
            measure, [each for each in directions if each.get("id", "").startswith(_ID)]
        )


def _words(text: str, placement: str, **style: str) -> Element:
    direction = Element("direction", placement=placement)
    add(add(direction, "direction-type"), "words", text, **style)
    return direction


def _bracket_end(kind: str) -> Element:
    direction = Element("direction", placement="above")
    add(add(direction, "direction-type"), "bracket", type=kind, line_end="down")
    return direction


def _as_written(marks: Marks, fifths: int) -> Marks:
    """For a part that sounds `fifths` from where it is written."""
    chords = []
    for said in marks.chords:
        scale = said.scale and Scale(said.scale.root.shifted(-fifths).simplified(), said.scale.name)
        key = said.local_key.shifted(-fifths).simplified()
        chords.append(replace(said, local_key=key, scale=scale))
    return replace(marks, key=marks.key.shifted(-fifths).simplified(), chords=tuple(chords))


def add_marks(score: Element, part_index: int, sheet: LeadSheet) -> None:
    """Put the sheet's marks into the part of that index, which has its chords."""
    marks = marks_of(sheet)
    part = score.findall("part")[part_index]
    with collected_remarks():  # they were made when the score was first read
        opening = next(walk(part))
    if fifths := opening.transposition.fifths:
        marks = _as_written(marks, fifths)
    directions: list[list[Element]] = [[] for _ in sheet.chords]
    if directions:
        directions[0].append(_words(marks.summary(), "above", font_size=_SMALL))
    for index, (label, said) in enumerate(zip(marks.labels(), marks.chords, strict=True)):
        if label:
            directions[index].append(_words(label, "below"))
        if said.scale:
            directions[index].append(_words(str(said.scale), "below", font_size=_SMALL))
    for bracket in marks.brackets:
        name = _words(bracket.name, "above", font_size=_SMALL)
        directions[bracket.first] += [name, _bracket_end("start")]
        directions[bracket.last].append(_bracket_end("stop"))
    for number, direction in enumerate(each for group in directions for each in group):
        direction.set("id", f"{_ID}{number}")
    insert_at_chords(part, sheet, directions)
