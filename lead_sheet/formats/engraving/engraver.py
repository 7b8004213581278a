"""Verovio, which turns a score into pages of SVG. Lengths are in units of which a staff is 72."""

import threading
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.engraving.drawing import read_drawing
from lead_sheet.formats.xml_tree.writing import xml_text

SIDE_MARGIN = 30

_OPTIONS = {
    "adjustPageHeight": True,
    "breaks": "line",
    "defaultBottomMargin": 0.8,
    "footer": "none",
    "header": "none",
    "minLastJustification": 0.45,
    # Each shape then has its own style. Making a style sheet is half the time that a line takes.
    "mmOutput": True,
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
_LOCK = threading.Lock()  # for the one toolkit, which holds one score at a time


def _resources() -> Path:
    import verovio

    return Path(verovio.__file__).with_name("data")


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
    return [read_drawing(page) for page in pages]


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
