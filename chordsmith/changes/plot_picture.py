"""A picture of lines, boxes and words, as SVG, PDF or PNG. Its unit is the point; y runs down."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement

from resvg_py import svg_to_bytes

from lead_sheet.formats.engraving.engraver import font_rules
from lead_sheet.formats.pdf.canvas import SHARE_BEFORE_ANCHOR, Anchor
from lead_sheet.formats.pdf.picture import picture_as_pdf
from lead_sheet.formats.pdf.shaping import Words, as_svg_path, shaped
from lead_sheet.formats.pdf.typefaces import EM, TEXT_FAMILY, Style
from lead_sheet.formats.xml_tree.writing import xml_text

Point = tuple[float, float]

_PIXELS_A_POINT = 100 / 72


def _attributes(**values: float | str) -> dict[str, str]:
    """As SVG spells them.

    >>> _attributes(stroke_width=2 / 3, fill="none")
    {'stroke-width': '0.67', 'fill': 'none'}
    """
    return {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.2f}"
        for name, value in values.items()
    }


@dataclass(frozen=True)
class Label:
    """Words with their `anchor` at `x`, on the baseline `y`. If `is_turned`, they run upwards."""

    text: str
    x: float
    y: float
    size: float
    anchor: Anchor = "start"
    is_bold: bool = False
    is_turned: bool = False

    @property
    def words(self) -> Words:
        return shaped(self.text, Style(bold=self.is_bold))

    @property
    def width(self) -> float:
        return self.words.width * self.size

    def _turning(self) -> str:
        return f"rotate(-90 {self.x:.2f} {self.y:.2f})" if self.is_turned else ""

    def as_text(self) -> Element:
        place = _attributes(x=self.x, y=self.y, font_size=self.size, text_anchor=self.anchor)
        text = Element("text", place)
        text.text = self.text
        if self.is_bold:
            text.set("font-weight", "bold")
        if self.is_turned:
            text.set("transform", self._turning())
        return text

    def as_outline(self) -> Element:
        left = self.x - SHARE_BEFORE_ANCHOR[self.anchor] * self.width
        scale = self.size / EM
        placing = f"translate({left:.2f} {self.y:.2f}) scale({scale} {-scale})"
        return Element("path", d=as_svg_path(self.words), transform=self._turning() + placing)


class Picture:
    """Shapes on a white ground, each over the earlier ones, and `labels` over them all."""

    def __init__(self, width: float, height: float) -> None:
        self.width = width
        self.height = height
        self.labels: list[Label] = []
        self._shapes = Element("g", stroke="none")
        self.add_box((0, 0), width, height, "white")

    def add_box(self, top_left: Point, width: float, height: float, colour: str) -> None:
        x, y = top_left
        box = _attributes(x=x, y=y, width=width, height=height, fill=colour)
        SubElement(self._shapes, "rect", box)

    def add_dot(self, centre: Point, radius: float, colour: str) -> None:
        x, y = centre
        SubElement(self._shapes, "circle", _attributes(cx=x, cy=y, r=radius, fill=colour))

    def add_line(self, points: Sequence[Point], thickness: float, colour: str) -> None:
        corners = " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
        pen = _attributes(stroke=colour, stroke_width=thickness, stroke_linejoin="round")
        SubElement(self._shapes, "polyline", pen, points=corners, fill="none")

    def _with(self, words: Iterable[Element]) -> Element:
        svg = Element("svg", xmlns="http://www.w3.org/2000/svg")
        svg.set("viewBox", f"0 0 {self.width:g} {self.height:g}")
        svg.append(self._shapes)
        svg.extend(words)
        return svg

    def as_svg(self) -> bytes:
        svg = self._with(label.as_text() for label in self.labels)
        svg.set("width", f"{self.width:g}pt")
        svg.set("height", f"{self.height:g}pt")
        svg.set("font-family", f"{TEXT_FAMILY}, Times, serif")
        SubElement(svg, "style").text = font_rules(pages=[])
        return xml_text(svg).encode()

    def as_pdf(self) -> bytes:
        return picture_as_pdf(self._with(label.as_text() for label in self.labels))

    def as_png(self) -> bytes:
        """resvg gets the words as outlines, so that they are in the same fonts as in a PDF."""
        svg = self._with(label.as_outline() for label in self.labels)
        return svg_to_bytes(xml_text(svg), zoom=_PIXELS_A_POINT, skip_system_fonts=True)
