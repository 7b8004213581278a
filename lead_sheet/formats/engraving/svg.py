"""A lead sheet as one picture."""

from xml.etree.ElementTree import Element, SubElement

from lead_sheet.errors import InputError
from lead_sheet.formats.engraving.diagrams import add_under
from lead_sheet.formats.engraving.engraver import font_rules
from lead_sheet.formats.engraving.line_breaks import PAPER, engrave_in_lines, measure_bars
from lead_sheet.formats.engraving.score import score_to_engrave
from lead_sheet.formats.scoring import LEAD_SHEET, Scoring
from lead_sheet.formats.xml_tree.writing import xml_text
from lead_sheet.sheet import LeadSheet


def write_svg(sheet: LeadSheet, scoring: Scoring = LEAD_SHEET) -> str:
    score = score_to_engrave(sheet, scoring)
    as_read = scoring.for_instrument(sheet)
    pages = engrave_in_lines(score, as_read, measure_bars(score), PAPER, header="encoded")
    if len(pages) > 1:
        raise InputError("too long for one picture; write .html, which has pages")
    picture = pages[0]
    add_under(picture, scoring.fingerings(sheet))
    paper = {"width": "100%", "height": "100%", "fill": "white", "stroke-width": "0"}
    picture.insert(0, Element("rect", paper))
    SubElement(picture, "style").text = font_rules(pages)
    return xml_text(picture)
