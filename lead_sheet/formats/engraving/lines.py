"""The score as a picture for each line, so that pages break between lines.

A PDF places these pictures itself. In a web page each bar is a button, and a browser never cuts a
picture that fits on the paper.
"""

from xml.etree.ElementTree import Element, SubElement

from lead_sheet.formats.engraving.drawing import DRAWING_SCALE, groups, top_staff_line
from lead_sheet.formats.engraving.engraver import font_rules
from lead_sheet.formats.engraving.line_breaks import (
    PAPER,
    PHONE,
    Layout,
    Room,
    engrave_in_lines,
    measure_bars,
)
from lead_sheet.formats.engraving.score import score_to_engrave
from lead_sheet.formats.scoring import LEAD_SHEET, Scoring
from lead_sheet.formats.xml_tree.editing import remove_children
from lead_sheet.formats.xml_tree.writing import xml_text
from lead_sheet.sheet import LeadSheet

_MARGIN = 16  # above and below a line
_LINE_BY_LINE = {"systemMaxPerPage": 1, "pageMarginTop": _MARGIN, "pageMarginBottom": _MARGIN}
_LAYOUTS = {"wide": PAPER, "narrow": PHONE}  # by their classes in sheet.css


def line_pictures(
    score: Element, sheet: LeadSheet, rooms: list[Room], layout: Layout
) -> list[Element]:
    """An SVG picture for each line, with all its staves. `rooms` are from `measure_bars`."""
    seed = layout.width  # two layouts in one page must not share ids
    return engrave_in_lines(score, sheet, rooms, layout, xmlIdSeed=seed, **_LINE_BY_LINE)


def _add_area(bar: Element, line_height: int) -> None:
    """A blank behind the bar, to be clicked and coloured: a part above the staff, and the rest."""
    left, right, staff_top = top_staff_line(bar)
    top = -_MARGIN * DRAWING_SCALE
    bottom = top + line_height * DRAWING_SCALE
    area = Element("g", {"class": "area"})
    for upper, lower in ((top, staff_top), (staff_top, bottom)):
        box = {"x": left, "y": upper, "width": right - left, "height": lower - upper}
        SubElement(area, "rect", {name: str(value) for name, value in box.items()})
    bar.insert(0, area)


def _make_buttons(lines: list[Element], sheet: LeadSheet) -> None:
    """The Tab key stops at the first bar only, and `player.js` moves on by the arrow keys."""
    index = 0
    for line in lines:
        height = int(line.attrib["viewBox"].split()[-1])
        for bar in groups(line, "measure"):
            _add_area(bar, height)
            bar.set("role", "button")
            bar.set("aria-label", f"Play from bar {sheet.bar_number(index)}")
            bar.set("tabindex", "0" if index == 0 else "-1")
            index += 1


def _drop_repeated_parts(lines: list[Element]) -> None:
    """Verovio gives each line the same id, description and glyphs, which a page needs once."""
    defined = set()
    for line in lines:
        del line.attrib["id"]
        for definitions in line.findall("defs"):
            for glyph in list(definitions):
                if glyph.get("id") in defined:
                    definitions.remove(glyph)
                defined.add(glyph.get("id"))
    for line in lines[1:]:
        remove_children(line, line.findall("desc"))


def _score_html(lines: list[Element], sheet: LeadSheet, name: str) -> str:
    _make_buttons(lines, sheet)
    _drop_repeated_parts(lines)
    pictures = "".join(xml_text(line) for line in lines)
    return f'<div class="score {name}">{pictures}</div>'


def layout_html(sounding: LeadSheet, scoring: Scoring, name: str) -> str:
    """The score at one width, "wide" or "narrow", for a page that has the `font_rules`."""
    score = score_to_engrave(sounding, scoring)
    sheet = scoring.for_instrument(sounding)
    lines = line_pictures(score, sheet, measure_bars(score), _LAYOUTS[name])
    return _score_html(lines, sheet, name)


def lines_html(sounding: LeadSheet, scoring: Scoring = LEAD_SHEET) -> str:
    """The score with its fonts, at two widths, of which `sheet.css` shows one."""
    score = score_to_engrave(sounding, scoring)
    sheet = scoring.for_instrument(sounding)
    rooms = measure_bars(score)
    html = ""
    for name, layout in _LAYOUTS.items():
        lines = line_pictures(score, sheet, rooms, layout)
        html += _score_html(lines, sheet, name)
    return f"<style>{font_rules(lines)}</style>{html}"
