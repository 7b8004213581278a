"""A page of verovio's SVG as a tree, with what verovio draws amiss put right."""

import re
from xml.etree.ElementTree import Element

from lead_sheet.formats.engraving.lettering import FILLER
from lead_sheet.formats.xml_tree.editing import remove_children
from lead_sheet.formats.xml_tree.parsing import parse_xml

DRAWING_SCALE = 10  # within a page, verovio draws in tenths of a unit

_DOUBLE_ACCIDENTALS = {"𝄫": "\uea63", "𝄪": "\uea67"}  # and their codes in the music font
_DOUBLE_ACCIDENTAL = re.compile("([𝄫𝄪])")
_ACCIDENTAL_FONT = {"font-family": "Leipzig", "font-size": "720px"}  # as for the single ones


def groups(drawing: Element, kind: str) -> list[Element]:
    """The parts of a drawing to which verovio gave this class, such as "measure"."""
    return [group for group in drawing.iter("g") if group.get("class") == kind]


def top_staff_line(bar: Element) -> tuple[int, int, int]:
    """Its left end, its right end and how far down it is, in the drawing's scale."""
    path = groups(bar, "staff")[0].findall("path")[0]
    left, down, right, _ = map(int, re.findall(r"-?\d+", path.attrib["d"]))
    return left, right, down


def _split_at_double_accidentals(span: Element) -> list[Element]:
    """The span, and new ones for all from its first double accidental on."""
    size = span.get("font-size")
    if not size or not span.text:
        return [span]
    spans = [span]
    span.text, *pieces = _DOUBLE_ACCIDENTAL.split(span.text)
    for piece in pieces:
        added = Element("tspan", {"font-size": size})
        added.text = _DOUBLE_ACCIDENTALS.get(piece, piece)
        if piece in _DOUBLE_ACCIDENTALS:
            added.attrib.update(_ACCIDENTAL_FONT)
        spans.append(added)
    return spans


def _draw_double_accidentals(symbol: Element) -> None:
    """Verovio takes only the single ones from the music font, and few text fonts have the rest."""
    for parent in list(symbol.iter()):
        parent[:] = [span for child in parent for span in _split_at_double_accidentals(child)]


def _undo_print_settings(drawing: Element) -> None:
    """With "mmOutput", verovio also sizes the page in millimetres, and names Times on each text."""
    inner_box = drawing.findall("svg")[0].attrib["viewBox"].split()
    drawing.set("viewBox", " ".join(str(int(each) // DRAWING_SCALE) for each in inner_box))
    for element in (*drawing.iter("text"), *drawing.iter("tspan")):
        if element.get("font-family") == "Times":
            del element.attrib["font-family"]  # `font_rules` chooses the font


def _mend_endings(drawing: Element) -> None:
    """Verovio draws an ending over each group of staves, and MusicXML cannot tell it otherwise."""
    for group in list(drawing.iter("g")):
        if "ending" in group.get("class", "").split():
            remove_children(group, groups(group, "voltaBracket")[1:])
            group.set("font-weight", "bold")


def read_drawing(svg: str) -> Element:
    """The <svg> element of a page as verovio has rendered it."""
    drawing = parse_xml(svg.replace(FILLER, "").encode()).root
    _undo_print_settings(drawing)
    if any(sign in svg for sign in _DOUBLE_ACCIDENTALS):
        for symbol in groups(drawing, "harm"):
            _draw_double_accidentals(symbol)
    if "voltaBracket" in svg:
        _mend_endings(drawing)
    return drawing
