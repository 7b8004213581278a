"""Copies a picture onto a page: the part of SVG that scores and plots are drawn in."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

from lead_sheet.formats.pdf.canvas import SHARE_BEFORE_ANCHOR, Canvas, Stock
from lead_sheet.formats.pdf.document import Document, Page
from lead_sheet.formats.pdf.outlines import ellipse_path, numbers, svg_path
from lead_sheet.formats.pdf.paper import Paper
from lead_sheet.formats.pdf.shaping import shaped
from lead_sheet.formats.pdf.typefaces import MUSIC_FAMILY, TEXT_FAMILY, Style

Look = Mapping[str, str]  # the attributes that an element has, or inherits from those around it

_DEFAULT_LOOK = {
    "fill": "black",
    "fill-opacity": "1",
    "font-family": TEXT_FAMILY,
    "font-size": "16",
    "font-style": "normal",
    "font-weight": "normal",
    "stroke": "black",
    "stroke-dasharray": "",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "stroke-width": "1",
    "text-anchor": "start",
}
_UNSEEN = ("defs", "desc", "style", "title")
_WHITE = ("white", "#fff")
_HEX_COLOUR = re.compile("#[0-9a-fA-F]{6}")
_CAPS = {"butt": 0, "round": 1, "square": 2}
_JOINS = {"round": 1, "bevel": 2}  # and 0 for a pointed one
_PAINTERS = {(True, True): "B", (True, False): "f", (False, True): "S", (False, False): "n"}
_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?")
_STEP_OF_TRANSFORM = re.compile(r"(\w+)\(([^)]*)\)")


def _values(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def size_of(picture: Element) -> tuple[float, float]:
    """Its width and height, in its own units."""
    _, _, width, height = _values(picture.get("viewBox", ""))
    return width, height


def _look_of(element: Element, inherited: Look) -> Look:
    own = {name: value for name, value in element.items() if name in _DEFAULT_LOOK}
    return {**inherited, **own} if own else inherited


def _matrix(name: str, values: list[float]) -> Sequence[float]:
    """One step of an SVG `transform`, as the six numbers that SVG and PDF both use."""
    if name == "translate":
        x, y = values if len(values) == 2 else (values[0], 0)
        return 1, 0, 0, 1, x, y
    if name == "scale":
        return values[0], 0, 0, values[-1], 0, 0
    if name == "rotate":
        x, y = values[1:] or (0, 0)  # the centre, which stays where it is
        cos = math.cos(math.radians(values[0]))
        sin = math.sin(math.radians(values[0]))
        return cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos
    return values


def _transformed(description: str) -> str:
    """The operators for an SVG `transform`. PDF chains them in the same order."""
    steps = _STEP_OF_TRANSFORM.findall(description)
    return " ".join(f"{numbers(*_matrix(name, _values(values)))} cm" for name, values in steps)


def _outline(shape: Element, kind: str) -> str:
    """The shape as a path."""

    def length(name: str) -> float:
        return float(shape.get(name, 0))

    if kind == "path":
        return svg_path(shape.get("d", ""))
    if kind == "rect":
        return f"{numbers(length('x'), length('y'), length('width'), length('height'))} re"
    if kind == "line":
        return svg_path(f"M{length('x1')} {length('y1')} L{length('x2')} {length('y2')}")
    if kind == "polyline":
        return svg_path(f"M{shape.get('points')}")
    if kind == "polygon":
        return svg_path(f"M{shape.get('points')}Z")
    if kind in ("circle", "ellipse"):
        across = length("r") or length("rx")
        down = length("r") or length("ry")
        return ellipse_path(length("cx"), length("cy"), across, down)
    raise NotImplementedError(f"SVG's <{kind}> cannot be put on paper")


def _red_green_blue(colour: str) -> str:
    """As PDF gives them. A colour that is neither white nor in six hex digits is printed black.

    >>> _red_green_blue("#ff3300"), _red_green_blue("white"), _red_green_blue("currentColor")
    ('1 0.2 0', '1 1 1', '0 0 0')
    """
    if _HEX_COLOUR.fullmatch(colour):
        return numbers(*(level / 255 for level in bytes.fromhex(colour[1:])))
    return "1 1 1" if colour.lower() in _WHITE else "0 0 0"


def _painted(outline: str, look: Look) -> str:
    width = float(look["stroke-width"])
    is_filled = look["fill"] != "none" and float(look["fill-opacity"]) > 0
    is_stroked = look["stroke"] != "none" and width > 0
    cap = _CAPS[look["stroke-linecap"]]
    join = _JOINS.get(look["stroke-linejoin"], 0)
    dashes = numbers(*_values(look["stroke-dasharray"]))
    ink = f"{_red_green_blue(look['fill'])} rg {_red_green_blue(look['stroke'])} RG"
    pen = f"{numbers(width)} w {cap} J {join} j [{dashes}] 0 d"
    return f"{ink} {pen} {outline} {_PAINTERS[is_filled, is_stroked]}"


@lru_cache(maxsize=1024)
def _sign_part(description: str, transform: str) -> str:
    return f"q {_transformed(transform)} {svg_path(description)} f Q"


def _signs(picture: Element) -> dict[str, str]:
    """The operators that draw each glyph of the music font, by the link to it."""
    signs = {}
    for sign in picture.iterfind("defs/g"):
        parts = [_sign_part(path.get("d", ""), path.get("transform", "")) for path in sign]
        signs[f"#{sign.get('id')}"] = " ".join(parts)
    return signs


class _Phrase:
    """Spans of text that follow each other from one place, such as the parts of a chord symbol."""

    def __init__(self, x: float, y: float, look: Look) -> None:
        self.x = x
        self.y = y
        self.anchor = look["text-anchor"]
        self.spans: list[tuple[str, Look]] = []

    def draw(self, canvas: Canvas) -> None:
        words = [shaped(text, _style(look)) for text, look in self.spans]
        sizes = [_values(look["font-size"])[0] for _, look in self.spans]
        widths = [each.width * size for each, size in zip(words, sizes, strict=True)]
        x = self.x - SHARE_BEFORE_ANCHOR[self.anchor] * sum(widths)
        for index, (_, look) in enumerate(self.spans):
            canvas.add(f"{_red_green_blue(look['fill'])} rg")
            canvas.write(words[index], sizes[index], x, self.y)
            x += widths[index]


def _style(look: Look) -> Style:
    if look["font-family"] == MUSIC_FAMILY:
        return Style(MUSIC_FAMILY)
    return Style(bold=look["font-weight"] == "bold", italic=look["font-style"] == "italic")


def _gather_phrases(element: Element, look: Look, phrases: list[_Phrase]) -> None:
    """A <text> or <tspan> that has a place starts a phrase, and any other continues the last."""
    if "x" in element.attrib:
        y = float(element.get("y", phrases[-1].y))
        phrases.append(_Phrase(float(element.attrib["x"]), y, look))
    if element.text:
        phrases[-1].spans.append((element.text, look))
    for child in element:
        if child.tag == "tspan":
            _gather_phrases(child, _look_of(child, look), phrases)
        if child.tail:
            phrases[-1].spans.append((child.tail, look))


def _draw_text(canvas: Canvas, text: Element, look: Look) -> None:
    phrases = [_Phrase(0, 0, look)]
    _gather_phrases(text, look, phrases)
    for phrase in phrases:
        phrase.draw(canvas)


def _draw(
    canvas: Canvas, element: Element, inherited: Look, signs: dict[str, str], frame: Element
) -> None:
    """`frame` is the nearest <svg> around the element."""
    kind = element.tag
    look = _look_of(element, inherited)
    if kind in _UNSEEN:
        return
    transform = element.get("transform")
    if kind == "svg":  # it fills the picture around it, in units of its own
        transform = f"scale({size_of(frame)[0] / size_of(element)[0]})"
        frame = element
    if transform:
        canvas.add(f"q {_transformed(transform)}")

    if kind in ("g", "svg"):
        for child in element:
            _draw(canvas, child, look, signs, frame)
    elif kind == "use":
        canvas.add(f"{_red_green_blue(look['fill'])} rg")
        canvas.stamp(signs[element.get("href", "")])
    elif kind == "text":
        _draw_text(canvas, element, look)
    elif outline := _outline(element, kind):
        canvas.add(_painted(outline, look))

    if transform:
        canvas.add("Q")


def draw_picture(canvas: Canvas, picture: Element, left: float, top: float, scale: float) -> None:
    """Draws an <svg> that has a `viewBox`, with each of its units `scale` points long."""
    signs = _signs(picture)
    canvas.add(f"q {numbers(scale, 0, 0, scale, left, top)} cm")
    for element in picture:
        _draw(canvas, element, _look_of(picture, _DEFAULT_LOOK), signs, picture)
    canvas.add("Q")


def picture_as_pdf(picture: Element) -> bytes:
    """A file of one page that is as large as the <svg>, whose units are points."""
    paper = Paper(*size_of(picture))
    canvas = Canvas(paper, Stock())
    draw_picture(canvas, picture, 0, 0, 1)
    return Document(paper, canvas.stock, [Page([canvas.packed()])]).finished()
