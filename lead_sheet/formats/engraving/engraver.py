"""Verovio, which turns a score into pages of SVG. Lengths are in units of which a staff is 72."""

import re
import threading
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.engraving.lettering import FILLER
from lead_sheet.formats.xml_tree.editing import remove_children
from lead_sheet.formats.xml_tree.parsing import parse_xml
from lead_sheet.formats.xml_tree.writing import xml_text

SIDE_MARGIN = 30
DRAWING_SCALE = 10  # within a page, verovio draws in tenths of a unit

_OPTIONS = {
    "adjustPageHeight": True,
    "breaks": "line",
    "defaultBottomMargin": 0.8,
    "footer": "none",
    "header": "none",
    "minLastJustification": 0.45,
    "pageHeight": 60_000,  # the most that it takes
    "pageMarginLeft": SIDE_MARGIN,
    "pageMarginRight": SIDE_MARGIN,
    "rightMarginNote": 0.3,
    "smuflTextFont": "none",  # it would be repeated on each page; `font_rules` gives it once
    "spacingLinear": 0.2,
    "spacingSystem": 7,
    "svgFormatRaw": True,
    "svgRemoveXlink": True,
    "svgViewBox": True,
}
_DOUBLE_ACCIDENTALS = {"𝄫": "\uea63", "𝄪": "\uea67"}  # and their codes in the music font
_DOUBLE_ACCIDENTAL = re.compile("([𝄫𝄪])")
_ACCIDENTAL_FONT = {"font-family": "Leipzig", "font-size": "720px"}  # as for the single ones
_LOCK = threading.Lock()  # for the one toolkit, which holds one score at a time


def _resources() -> Path:
    import verovio

    return Path(verovio.__file__).with_name("data")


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


def _keep_top_brackets(drawing: Element) -> None:
    """Verovio draws an ending over each group of staves, and MusicXML cannot tell it otherwise."""
    for group in list(drawing.iter("g")):
        if "ending" in group.get("class", "").split():
            remove_children(group, groups(group, "voltaBracket")[1:])


@cache
def _toolkit() -> Any:
    """One serves all calls, so that the music fonts are loaded once."""
    import verovio

    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit(False)  # its default resource path holds only in the main thread
    toolkit.setResourcePath(str(_resources()))
    return toolkit


def _svg_pages(musicxml: str, options: dict[str, object]) -> list[str]:
    with _LOCK:
        toolkit = _toolkit()
        toolkit.resetOptions()
        toolkit.setOptions(options)
        toolkit.setInputFrom("musicxml")
        if not toolkit.loadData(musicxml):
            raise InputError("it cannot be engraved")
        return [toolkit.renderToSVG(page + 1) for page in range(toolkit.getPageCount())]


def engrave(score: Element, width: int, **options: object) -> list[Element]:
    """The pages of a MusicXML score. `options` are verovio's own."""
    pages = _svg_pages(xml_text(score), {**_OPTIONS, "pageWidth": width, "xmlIdSeed": 1, **options})
    drawings = []
    for page in pages:
        drawing = parse_xml(page.replace(FILLER, "").encode()).root
        if any(sign in page for sign in _DOUBLE_ACCIDENTALS):
            for symbol in groups(drawing, "harm"):
                _draw_double_accidentals(symbol)
        if "voltaBracket" in page:
            _keep_top_brackets(drawing)
        drawings.append(drawing)
    return drawings


def groups(drawing: Element, kind: str) -> list[Element]:
    """The parts of a drawing to which verovio gave this class, such as "measure"."""
    return [group for group in drawing.iter("g") if group.get("class") == kind]


def top_staff_line(bar: Element) -> tuple[int, int, int]:
    """Its left end, its right end and how far down it is, in the drawing's scale."""
    path = groups(bar, "staff")[0].findall("path")[0]
    left, down, right, _ = map(int, re.findall(r"-?\d+", path.attrib["d"]))
    return left, right, down


@cache
def font_css(family: str) -> str:
    """The CSS in which verovio ships a family of fonts: "Liberation" or "Leipzig"."""
    return (_resources() / f"{family}.css").read_text("utf-8")


def _has_music_font(page: Element) -> bool:
    return any(span.get("font-family") == "Leipzig" for span in page.iter("tspan"))


def font_rules(pages: list[Element] | None = None) -> str:
    """CSS that embeds the fonts which these pages need, or else those that any score may need."""
    # Words are spaced for Times, and would overprint in the wider fonts that some systems have in
    # its place. Liberation has the widths of Times, and its regular face is the file's first rule.
    faces = font_css("Liberation")
    rules = faces[: faces.index("}") + 1]
    rules += ".definition-scale { font-family: Liberation, Times, serif; }"
    if pages is None or any(_has_music_font(page) for page in pages):
        rules += font_css("Leipzig")  # accidentals in chord symbols
    return rules
