"""Outlines, from a font or from SVG, as PDF's operators for a path."""

import re
from functools import lru_cache, partialmethod
from typing import Any

from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path

Point = tuple[float, float]

_STRAIGHT_LINE = re.compile(r"M(-?\d+ -?\d+) L(-?\d+ -?\d+)")  # most of a score, so read quickly


def numbers(*values: float) -> str:
    """As PDF takes them, which is without an exponent.

    >>> numbers(12.0, -0.5, 1e-7)
    '12 -0.5 0'
    """
    return " ".join(f"{value:.5f}".rstrip("0").rstrip(".") for value in values)


class PathPen(BasePen):
    """A pen of fontTools' kind, which turns what is drawn with it into `operators`."""

    def __init__(self) -> None:
        super().__init__()
        self.operators: list[str] = []

    def _add(self, operator: str, *points: Point) -> None:
        coordinates = [round(value, 1) for point in points for value in point]
        self.operators.append(f"{numbers(*coordinates)} {operator}")

    def _moveTo(self, point: Point) -> None:
        self._add("m", point)

    def _lineTo(self, point: Point) -> None:
        self._add("l", point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self._add("c", first, second, end)

    def _closePath(self) -> None:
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
    pen = PathPen()
    font.draw_glyph_with_pen(number, pen)
    return " ".join(pen.operators)


def svg_path(description: str) -> str:
    """The outline that the `d` of an SVG path describes.

    >>> svg_path("M0 10 L90 10"), svg_path("m5 5h10v10z")
    ('0 10 m 90 10 l', '5 5 m 15 5 l 15 15 l 5 5 l h')
    """
    if line := _STRAIGHT_LINE.fullmatch(description):
        return f"{line[1]} m {line[2]} l"
    pen = PathPen()
    parse_path(description, pen)
    return " ".join(pen.operators)
