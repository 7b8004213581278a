"""Which bars share a line, from the room that each one needs."""

import math
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from lead_sheet.formats.engraving.drawing import DRAWING_SCALE, groups, top_staff_line
from lead_sheet.formats.engraving.engraver import SIDE_MARGIN, engrave
from lead_sheet.formats.engraving.marks import draw_marks
from lead_sheet.sheet import LeadSheet


@dataclass(frozen=True)
class Layout:
    width: int
    bars_a_line: int


PAPER = Layout(width=1800, bars_a_line=4)
PHONE = Layout(width=950, bars_a_line=2)

_CLEF_WIDTH = 55
_ACCIDENTAL_WIDTH = 16  # in a key signature


@dataclass(frozen=True)
class Room:
    """The least width in which nothing in a bar overprints."""

    opening: float  # for the clef and key signature, which it has only at the start of a line
    music: float


def _top_measures(score: Element) -> list[Element]:
    """The other parts break their lines where the first one does."""
    return score.findall("part")[0].findall("measure")


def _with_lines_from(score: Element, starts: Iterable[int]) -> Element:
    score = deepcopy(score)
    measures = _top_measures(score)
    for index in starts:
        measures[index].insert(0, Element("print", {"new-system": "yes"}))
    return score


def _least_width(bar: Element) -> float:
    """Up to the bar line, or the end of a rehearsal mark that reaches past it."""
    _, right, _ = top_staff_line(bar)
    for box in bar.iterfind("g[@class='reh']/rect"):
        right = max(right, int(box.attrib["x"]) + int(box.attrib["width"]))
    return right / DRAWING_SCALE


def measure_bars(score: Element) -> list[Room]:
    """Each bar is engraved on a line of its own, neither stretched nor squeezed."""
    measures = _top_measures(score)
    apart = _with_lines_from(score, range(1, len(measures)))
    # With breaks by "line", verovio would spread the notes even where it does not justify.
    pages = engrave(apart, PAPER.width, breaks="encoded", noJustification=True)
    bars = [bar for page in pages for bar in groups(page, "measure")]
    rooms = []
    for measure, bar in zip(measures, bars, strict=True):
        accidentals = max(len(groups(staff, "keyAccid")) for staff in groups(bar, "staff"))
        opening = _CLEF_WIDTH + _ACCIDENTAL_WIDTH * accidentals
        if measure.find("attributes/key") is not None:
            opening = 0  # a new signature is printed wherever the bar stands
        rooms.append(Room(opening, _least_width(bar) - opening))
    return rooms


def _leaves_last_bar_alone(sheet: LeadSheet, starts: list[int]) -> bool:
    """Whether it has a line to itself for no reason of form, after a line with a bar to spare."""
    last = sheet.bars[-1]
    if starts[-1:] != [len(sheet.bars) - 1] or last.section is not None or last.coda:
        return False
    start_before, start = [0, *starts][-2:]
    return start - start_before > 2


def _line_starts(sheet: LeadSheet, rooms: list[Room], width: float, most_bars: int) -> list[int]:
    """As many bars to a line as players expect, where they fit, and a new line for a section."""
    starts = []
    whole_bars = 0
    used = rooms[0].opening
    for index, (bar, room) in enumerate(zip(sheet.bars, rooms, strict=True)):
        is_pickup = bool(sheet.lead_ins[index])
        is_last = index == len(sheet.bars) - 1
        is_full = whole_bars >= most_bars and not is_pickup and not is_last
        opens_section = whole_bars > 1 and (bar.section is not None or bar.coda)
        if is_full or opens_section or used + room.music > width:
            starts.append(index)
            whole_bars = 0
            used = room.opening
        used += room.music
        if not is_pickup:
            whole_bars += 1
    if _leaves_last_bar_alone(sheet, starts):
        last_but_one, last = rooms[-2:]
        if last_but_one.opening + last_but_one.music + last.music <= width:
            starts[-1] -= 1
    return starts


def engrave_in_lines(
    score: Element, sheet: LeadSheet, rooms: list[Room], layout: Layout, **options: object
) -> list[Element]:
    """The pages. If one bar needs more than a line, they are wider, and so are shown smaller."""
    widest_bar = math.ceil(max(room.opening + room.music for room in rooms))
    staff_width = max(layout.width - 2 * SIDE_MARGIN, widest_bar + 1)
    starts = _line_starts(sheet, rooms, staff_width, layout.bars_a_line)
    if len(sheet.bars) - max(starts, default=0) >= layout.bars_a_line:
        options["minLastJustification"] = 0  # a full last line is as wide as the others
    pages = engrave(_with_lines_from(score, starts), staff_width + 2 * SIDE_MARGIN, **options)
    if sheet.is_analysed:
        draw_marks(pages, sheet)
    return pages
