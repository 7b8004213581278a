"""An analysis under each engraved line: brackets, numerals, scales and the curve of surprise.

Verovio leaves room beside each chord symbol, and the marks are drawn into its picture afterwards.
Lengths are in the drawing's scale, in which a staff is 720 high.
"""

import math
import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from lead_sheet.formats.engraving.drawing import DRAWING_SCALE, groups, top_staff_line
from lead_sheet.formats.engraving.lettering import FILLER
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.analysis.marks import ChordMarks, Marks, marks_of
from lead_sheet.theory.transposition import as_fingered, in_writable_key

_STAFF = 720
_CLEARANCE = 150  # under the lowest stem, note or word of a line

# How far each row is below the top of the marks.
_BRACKET_NAMES = 230
_BRACKETS = 310
_NUMERALS = 680
_SCALES = (960, 1190)  # a long name takes two rows
_CURVE_TOP = 1270
_CURVE_FOOT = 1750
_HEIGHT = 2100
_HOOK = 110  # at the end of a bracket

_SYMBOL_SIZE = 405  # verovio's, for chord symbols
_NUMERAL_SIZE = 340
_SMALL_SIZE = 240
_LETTER = 0.5  # ems: about the width of one, and that of a filler
_LONGEST_ROW = len("Bb mixolydian b6")
_MOST_BITS = 12  # at the top of the curve
_NUMBER = re.compile(r"-?\d+")

Places = dict[int, int]  # how far across each chord of a line is, by its index in the tune


def printed_marks(sounding: LeadSheet) -> Marks:
    """The marks of the chords as a score prints them, which under a capo is as fingered."""
    return marks_of(in_writable_key(as_fingered(sounding)[0]))


def _scale_rows(said: ChordMarks) -> list[str]:
    """A long name is broken before its last word: "G phrygian" and "dominant"."""
    name = str(said.scale or "")
    return name.rsplit(" ", 1) if len(name) > _LONGEST_ROW else [name, ""]


def _width(text: str, size: int) -> int:
    return round(len(text) * _LETTER * size)


def leave_room(score: Element, marks: Marks) -> None:
    """Make each chord symbol of a MusicXML score as wide as the marks that will stand under it."""
    widths = []
    for label, said in zip(marks.labels(), marks.chords, strict=True):
        scale_width = max(_width(row, _SMALL_SIZE) for row in _scale_rows(said))
        widths.append(max(_width(label, _NUMERAL_SIZE), scale_width))
    for kind, width in zip(score.iter("kind"), widths, strict=True):
        suffix = kind.get("text", "")
        letters = math.ceil(width / (_LETTER * _SYMBOL_SIZE))
        kind.set("text", suffix + FILLER * (letters - len(suffix)))


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    return SubElement(parent, tag, named)


def _write(strip: Element, text: str, x: int, y: int, size: int, **style: str) -> None:
    if text:
        _add(strip, "text", x=x, y=y, font_size=f"{size}px", **style).text = text


def _draw_line(strip: Element, points: Sequence[tuple[int, int]], **style: object) -> None:
    corners = " ".join(f"{x},{y}" for x, y in points)
    _add(strip, "polyline", points=corners, fill="none", stroke="black", **style)


def _draw_chords(strip: Element, places: Places, marks: Marks, labels: list[str]) -> None:
    """A scale is not named again over the same chord."""
    for index, x in places.items():
        said = marks.chords[index]
        is_new_key = labels[index] != (said.numeral or "")
        weight = "bold" if is_new_key else "normal"
        _write(strip, labels[index], x, _NUMERALS, _NUMERAL_SIZE, font_weight=weight)
        if index - 1 not in places or said.scale != marks.chords[index - 1].scale:
            for row, y in zip(_scale_rows(said), _SCALES, strict=True):
                _write(strip, row, x, y, _SMALL_SIZE)


def _draw_brackets(
    strip: Element, places: Places, edges: tuple[int, int], marks: Marks, labels: list[str]
) -> None:
    """One that goes on in another line is left open at that edge."""
    for bracket in marks.brackets:
        if bracket.last < min(places) or bracket.first > max(places):
            continue
        points = [(edges[0], _BRACKETS)]
        if bracket.first in places:
            x = places[bracket.first]
            points = [(x, _BRACKETS + _HOOK), (x, _BRACKETS)]
            _write(strip, bracket.name, x, _BRACKET_NAMES, _SMALL_SIZE, font_style="italic")
        if bracket.last in places:
            x = places[bracket.last] + _width(labels[bracket.last], _NUMERAL_SIZE) + _HOOK
            points += [(x, _BRACKETS), (x, _BRACKETS + _HOOK)]
        else:
            points.append((edges[1], _BRACKETS))
        _draw_line(strip, points, stroke_width=18)


def _draw_curve(strip: Element, places: Places, edges: tuple[int, int], sheet: LeadSheet) -> None:
    points = []
    for index, x in places.items():
        bits = sheet.chords[index].bits
        if bits is not None:
            rise = (_CURVE_FOOT - _CURVE_TOP) * min(bits / _MOST_BITS, 1)
            points.append((x + _HOOK, _CURVE_FOOT - round(rise)))
    if not points:
        return
    foot = [(edge, _CURVE_FOOT) for edge in edges]
    _draw_line(strip, foot, stroke_width=8, stroke_dasharray="20 60")
    _draw_line(strip, points, stroke_width=20, stroke_linejoin="round")
    for x, y in points:
        _add(strip, "circle", cx=x, cy=y, r=36)
    _write(strip, "surprise", edges[0], _CURVE_FOOT + _SMALL_SIZE, _SMALL_SIZE, font_style="italic")


def _foot_of(system: Element) -> int:
    """How far down its staves, notes and lyrics reach."""
    depths = [top_staff_line(groups(system, "measure")[0])[2] + _STAFF]
    for kind in ("staff", "stem", "ledgerLines below"):
        for group in groups(system, kind):
            paths = group.iterfind("path")  # each is a straight line: x y x y
            depths += [int(_NUMBER.findall(path.attrib["d"])[-1]) for path in paths]
    depths += [int(text.get("y", 0)) for text in system.iter("text")]
    return max(depths) + _CLEARANCE


def _lengthen(picture: Element, by: float) -> None:
    *corner_and_width, height = picture.attrib["viewBox"].split()
    picture.set("viewBox", " ".join([*corner_and_width, str(int(height) + round(by))]))


def draw_marks(pages: list[Element], sheet: LeadSheet) -> None:
    """Add the marks to the pages of an analysed sheet, which become longer."""
    marks = printed_marks(sheet)
    labels = marks.labels()
    chords_before = 0
    for page in pages:
        added = 0
        for system in groups(page, "system"):
            system.set("transform", f"translate(0, {added})")
            across = [symbol[0].attrib["x"] for symbol in groups(system, "harm")]
            places = dict(enumerate(map(int, across), chords_before))
            chords_before += len(places)
            if not places:
                continue
            bars = groups(system, "measure")
            edges = top_staff_line(bars[0])[0], top_staff_line(bars[-1])[1]
            strip = _add(system, "g", transform=f"translate(0, {_foot_of(system)})")
            strip.set("class", "analysis")
            _draw_brackets(strip, places, edges, marks, labels)
            _draw_chords(strip, places, marks, labels)
            _draw_curve(strip, places, edges, sheet)
            added += _HEIGHT
        _lengthen(page, added / DRAWING_SCALE)
        _lengthen(page.findall("svg")[0], added)
