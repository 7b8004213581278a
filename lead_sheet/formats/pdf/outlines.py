"""Outlines, from a font or from SVG, as PDF's operators for a path; and a glyph's as SVG."""

import math
import re
from functools import lru_cache, partialmethod
from itertools import pairwise
from typing import Any

from svg.path import Close, CubicBezier, Line, Move, PathSegment, QuadraticBezier, parse_path

Point = tuple[float, float]

_STRAIGHT_LINE = re.compile(r"M(-?\d+ -?\d+) L(-?\d+ -?\d+)")  # most of a score, so read quickly
# How far the handles of a cubic curve reach, in radii, if it is to be a quarter of a circle.
_QUARTER_HANDLE = 4 / 3 * (math.sqrt(2) - 1)


def numbers(*values: float) -> str:
    """As PDF takes them, which is without an exponent.

    >>> numbers(12.0, -0.5, 1e-7)
    '12 -0.5 0'
    """
    return " ".join(f"{value:.5f}".rstrip("0").rstrip(".") for value in values)


def _operator(name: str, *points: complex) -> str:
    """A point is x + yj."""
    coordinates = [round(value, 1) for point in points for value in (point.real, point.imag)]
    return f"{numbers(*coordinates)} {name}"


def _quadratic(start: complex, control: complex, end: complex) -> str:
    """PDF has only cubic curves. This one's handles go two thirds of the way to the `control`."""
    return _operator("c", (start + 2 * control) / 3, (end + 2 * control) / 3, end)


class PdfPen:
    """A pen for HarfBuzz, which turns a glyph into PDF's `operators`."""

    def __init__(self) -> None:
        self.operators: list[str] = []
        self._place: Point = (0, 0)

    def _add(self, name: str, *points: Point) -> None:
        self.operators.append(_operator(name, *(complex(*point) for point in points)))
        self._place = points[-1]

    moveTo = partialmethod(_add, "m")
    lineTo = partialmethod(_add, "l")
    curveTo = partialmethod(_add, "c")

    def qCurveTo(self, control: Point, end: Point) -> None:
        self.operators.append(_quadratic(complex(*self._place), complex(*control), complex(*end)))
        self._place = end

    def closePath(self) -> None:
        self.operators.append("h")


class SvgPen:
    """A pen for HarfBuzz, which turns a glyph at `origin` into the `commands` of an SVG path."""

    def __init__(self) -> None:
        self.origin = 0j
        self.commands: list[str] = []

    def _add(self, command: str, *points: Point) -> None:
        moved = [self.origin + complex(*point) for point in points]
        self.commands.append(command + " ".join(f"{p.real:.1f} {p.imag:.1f}" for p in moved))

    moveTo = partialmethod(_add, "M")
    lineTo = partialmethod(_add, "L")
    qCurveTo = partialmethod(_add, "Q")
    curveTo = partialmethod(_add, "C")
    closePath = partialmethod(_add, "Z")


@lru_cache(maxsize=1024)
def glyph_path(font: Any, number: int) -> str:
    """The outline of a glyph in a HarfBuzz font."""
    pen = PdfPen()
    font.draw_glyph_with_pen(number, pen)
    return " ".join(pen.operators)


def _segment(segment: PathSegment) -> str:
    if isinstance(segment, Move):
        return _operator("m", segment.end)
    if isinstance(segment, Line):
        return _operator("l", segment.end)
    if isinstance(segment, CubicBezier):
        return _operator("c", segment.control1, segment.control2, segment.end)
    if isinstance(segment, QuadraticBezier):
        return _quadratic(segment.start, segment.control, segment.end)
    if isinstance(segment, Close):
        return "h"
    raise NotImplementedError(f"SVG's {type(segment).__name__} cannot be put on paper")


def svg_path(description: str) -> str:
    """The outline that the `d` of an SVG path describes.

    >>> svg_path("M0 10 L90 10"), svg_path("m5 5h10v10z")
    ('0 10 m 90 10 l', '5 5 m 15 5 l 15 15 l h')
    """
    if line := _STRAIGHT_LINE.fullmatch(description):
        return f"{line[1]} m {line[2]} l"
    return " ".join(map(_segment, parse_path(description)))


def ellipse_path(x: float, y: float, across: float, down: float) -> str:
    """The outline around `x` and `y`, with these two radii."""

    def placed(point: complex) -> complex:
        return complex(x + across * point.real, y + down * point.imag)

    operators = [_operator("m", placed(1))]
    for start, end in pairwise((1, 1j, -1, -1j, 1)):  # the quarters of a circle of radius 1
        curve = (start + _QUARTER_HANDLE * end, end + _QUARTER_HANDLE * start, end)
        operators.append(_operator("c", *map(placed, curve)))
    return " ".join([*operators, "h"])
