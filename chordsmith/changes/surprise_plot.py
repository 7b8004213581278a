"""The surprise curve of a tune, drawn over its chart."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from statistics import fmean

import numpy as np

from chordsmith.changes.plot_picture import Label, Picture
from lead_sheet.beats import spread_stacked
from lead_sheet.formats.pdf.shaping import name_missing, shortened
from lead_sheet.formats.pdf.typefaces import Style
from lead_sheet.limits import check_limit
from lead_sheet.sheet import LeadSheet
from lead_sheet.system.storage import write_bytes
from lead_sheet.theory.chord import symbol_of
from lead_sheet.theory.transposition import as_fingered
from lead_sheet.titles import plain

ChordBits = Sequence[float | None]  # for each of a sheet's chords

_WRITERS = {".pdf": Picture.as_pdf, ".png": Picture.as_png, ".svg": Picture.as_svg}

_MOST_BARS = 512
_BARS_A_ROW = 8
_CROWDED = 0.4  # bars between two chords, under which every other symbol is set lower

_CURVE_COLOUR = "#33475b"
_GRID_COLOUR = "#cccccc"
# A chord's box goes from cream through orange to a red on which black letters can still be read.
_SHADED_BITS = (0, 6, 11)
_REDS, _GREENS, _BLUES = (255, 253, 230), (247, 185, 80), (235, 130, 55)

_LOWEST_TOP = 8.0  # bits that the scale reaches even for a plain tune
_HEADROOM = 1.1  # the top of the scale, as a multiple of the highest point
_TICK_BITS = 4  # the scale is numbered in multiples of this
_MOST_TICKS = 5
_SECTION_HEIGHT = 0.85  # of the scale

# In points, of which an inch has 72.
_WIDTH = 864
_LEFT = 50
_RIGHT = 14
_TITLE_HEIGHT = 44
_ROW_HEIGHT = 122
_CURVE_HEIGHT = 68
_GAP = 4
_GRID_THICKNESS = 0.8
_CURVE_THICKNESS = 1.5
_DOT_RADIUS = 2
_TITLE_SIZE = 15
_LABEL_SIZE = 11.5
_CAPITAL_HEIGHT = 7.5
_PADDING = 2.5  # of a box around its symbol
_TITLE_ROOM = 0.8 * _WIDTH  # the rest is for the bits

# In points below the line of 0 bits.
_SYMBOL_DROP = 14
_CROWDED_DROP = 28
_GRID_DROP = 33
_NUMBER_DROP = 45


@dataclass(frozen=True)
class _Row:
    """The bars from `first` up to `end`, and where in the picture they go."""

    first: int
    end: int
    baseline: float  # how far down 0 bits is
    most_bits: float

    def x(self, place: float) -> float:
        share = (place - self.first) / (self.end - self.first)
        return _LEFT + share * (_WIDTH - _LEFT - _RIGHT)

    def y(self, bits: float) -> float:
        return self.baseline - _CURVE_HEIGHT * bits / self.most_bits


def _places(sheet: LeadSheet) -> list[float]:
    """Each chord's bar number, plus the share of that bar which is over."""
    places = []
    for change in sheet.chords:
        index = sheet.bar_at(change.start)
        bar = sheet.bars[index]
        places.append(sheet.bar_number(index) + float((change.start - bar.start) / bar.length))
    return places


def _draw_bars(picture: Picture, row: _Row, last_bar: int) -> None:
    numbers = range(row.first, min(row.end, last_bar + 1))
    floor = [(_LEFT, row.baseline), (row.x(numbers.stop), row.baseline)]
    picture.add_line(floor, _GRID_THICKNESS, _GRID_COLOUR)
    for number in numbers:
        x = row.x(number)
        bar_line = [(x, row.y(row.most_bits)), (x, row.baseline + _GRID_DROP)]
        picture.add_line(bar_line, _GRID_THICKNESS, _GRID_COLOUR)
        y = row.baseline + _NUMBER_DROP
        picture.labels.append(Label(str(number), x, y, _LABEL_SIZE, "middle"))


def _draw_scale(picture: Picture, row: _Row) -> None:
    step = _TICK_BITS * (1 + int(row.most_bits) // (_TICK_BITS * _MOST_TICKS))
    for bits in range(0, int(row.most_bits) + 1, step):
        y = row.y(bits) + _CAPITAL_HEIGHT / 2
        picture.labels.append(Label(str(bits), _LEFT - 2 * _GAP, y, _LABEL_SIZE, "end"))
    middle = row.y(row.most_bits / 2)
    picture.labels.append(Label("bits", 0.4 * _LEFT, middle, _LABEL_SIZE, "middle", is_turned=True))


def _draw_curve(picture: Picture, row: _Row, places: list[float], bits: list[float]) -> None:
    """Where the curve goes on in another row, its line runs to the edge of this one."""
    start = bisect_left(places, row.first)
    stop = bisect_left(places, row.end)
    dots = [(row.x(places[index]), row.y(bits[index])) for index in range(start, stop)]
    edges = [edge for edge in (row.first, row.end) if places and places[0] < edge <= places[-1]]
    ends = [(row.x(edge), row.y(float(np.interp(edge, places, bits)))) for edge in edges]
    line = sorted(dots + ends)
    if len(line) > 1:
        picture.add_line(line, _CURVE_THICKNESS, _CURVE_COLOUR)
    for dot in dots:
        picture.add_dot(dot, _DOT_RADIUS, _CURVE_COLOUR)


def _colour(bits: float | None) -> str:
    if bits is None:
        return "white"
    levels = [round(np.interp(bits, _SHADED_BITS, shades)) for shades in (_REDS, _GREENS, _BLUES)]
    return f"#{bytes(levels).hex()}"


def _draw_symbols(
    picture: Picture, row: _Row, sheet: LeadSheet, places: list[float], chord_bits: ChordBits
) -> None:
    for index in range(bisect_left(places, row.first), bisect_left(places, row.end)):
        is_lower = index % 2 == 1 and places[index] - places[index - 1] < _CROWDED
        x = row.x(places[index]) + _GAP
        y = row.baseline + (_CROWDED_DROP if is_lower else _SYMBOL_DROP)
        symbol = Label(symbol_of(sheet.chords[index].chord), x, y, _LABEL_SIZE)
        picture.labels.append(symbol)
        top_left = (x - _PADDING, y - _CAPITAL_HEIGHT - _PADDING)
        width = symbol.width + 2 * _PADDING
        height = _CAPITAL_HEIGHT + 2 * _PADDING
        picture.add_box(top_left, width, height, _colour(chord_bits[index]))


def _draw_sections(picture: Picture, row: _Row, sheet: LeadSheet) -> None:
    y = row.y(row.most_bits * _SECTION_HEIGHT)
    for index, bar in enumerate(sheet.bars):
        if bar.section and row.first <= sheet.bar_number(index) < row.end:
            x = row.x(sheet.bar_number(index)) + _GAP
            name = shortened(plain(bar.section), Style(bold=True), (_WIDTH - x) / _LABEL_SIZE)
            picture.labels.append(Label(name, x, y, _LABEL_SIZE, is_bold=True))


def _title(sheet: LeadSheet, scored: list[float]) -> str:
    parts = []
    if sheet.title:
        parts.append(shortened(plain(sheet.title), Style(), _TITLE_ROOM / _TITLE_SIZE))
    if scored:
        parts.append(f"{fmean(scored):.2f} bits a chord")
    return ": ".join(parts)


def _picture(sounding: LeadSheet, chord_bits: ChordBits) -> Picture:
    fingered, _ = as_fingered(sounding)
    sheet = spread_stacked(fingered)
    check_limit(len(sheet.bars), _MOST_BARS, "bars a plot")
    last_bar = sheet.bar_number(len(sheet.bars) - 1)
    rows = max(ceil(last_bar / _BARS_A_ROW), 1)
    picture = Picture(_WIDTH, _TITLE_HEIGHT + _ROW_HEIGHT * rows)

    places = _places(sheet)
    pairs = zip(places, chord_bits, strict=True)
    scored_places = [place for place, bits in pairs if bits is not None]
    scored = [bits for bits in chord_bits if bits is not None]
    most_bits = max([_LOWEST_TOP, *scored]) * _HEADROOM
    title = _title(sheet, scored)
    picture.labels.append(Label(title, _WIDTH / 2, _TITLE_HEIGHT / 2, _TITLE_SIZE, "middle"))
    for index in range(rows):
        first = 1 + index * _BARS_A_ROW
        shows_pickup = index == 0 and places[0] < 1
        baseline = _TITLE_HEIGHT + index * _ROW_HEIGHT + _CURVE_HEIGHT
        row = _Row(0 if shows_pickup else first, first + _BARS_A_ROW, baseline, most_bits)
        _draw_bars(picture, row, last_bar)
        _draw_scale(picture, row)
        _draw_curve(picture, row, scored_places, scored)
        _draw_symbols(picture, row, sheet, places, chord_bits)
        _draw_sections(picture, row, sheet)
    return picture


def save_plot(sheet: LeadSheet, chord_bits: ChordBits, path: Path) -> None:
    """Write the picture, in the format that the path's suffix names."""
    picture = _picture(sheet, chord_bits)
    name_missing([letter for label in picture.labels for letter in label.words.missing], "plot")
    write = _WRITERS[path.suffix.lower()]
    write_bytes(path, write(picture))
