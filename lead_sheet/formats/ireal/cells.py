"""The cells of a bar in iReal Pro, whose spacing says on which beat each chord falls."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import ceil

from lead_sheet.sheet import Metre

_USUAL_BAR_WIDTHS = (2, 4, 8)  # cells


@dataclass
class Cell:
    symbol: str  # a chord, or p (a slash: the chord again), x or r (one or two bars again)
    small: bool
    width: int = 1  # with the empty cells after it


def beat_count(metre: Metre, cells: int) -> int:
    """A bar is counted in pulses, or in its smaller beats if it has more cells than that."""
    pulses = int(metre.length / metre.pulse)
    return pulses if cells <= pulses else max(pulses, metre.beats)


def cell_beats(cells: list[Cell], count: int) -> list[Fraction]:
    """Each cell's length in beats: a beat a cell, stretched or squeezed until there are `count`."""
    if len(cells) > count:
        return [Fraction(count, len(cells))] * len(cells)
    beats = [1 if cell.small else cell.width for cell in cells]
    places = range(len(cells))
    while sum(beats) > count:
        last_longest = max(places, key=lambda place: (beats[place], place))
        beats[last_longest] -= 1
    growing = [place for place in places if not cells[place].small] or list(places)
    while sum(beats) < count:
        least_stretched = min(growing, key=lambda place: beats[place] / cells[place].width)
        beats[least_stretched] += 1
    return [Fraction(length) for length in beats]


def cell_lengths(cells: list[Cell], metre: Metre) -> list[Fraction]:
    """The quarter notes that each cell of a bar lasts."""
    if len(cells) == 1:  # as in most bars
        return [metre.length]
    count = beat_count(metre, len(cells))
    beat = metre.length / count
    return [beats * beat for beats in cell_beats(cells, count)]


def _on_beats(symbols: dict[Fraction, str], count: int) -> dict[int, str]:
    """Each chord on the nearest free beat of `count`, which are enough for them all."""
    beats: dict[int, str] = {}
    for index, (share, symbol) in enumerate(symbols.items()):
        beat = 0
        if beats:
            nearest = ceil(share * count - 0.5)  # of two that are as near, the earlier
            beat = max(nearest, max(beats) + 1)
        latest = count - len(symbols) + index  # which leaves a beat for each later chord
        beats[min(beat, latest)] = symbol
    return beats


def _spaced(symbols: list[str], widths: list[int]) -> list[Cell]:
    """Among three chords or more, one that has a single cell is printed small."""
    return [
        Cell(symbol, small=width == 1 and len(widths) > 2, width=width)
        for symbol, width in zip(symbols, widths, strict=True)
    ]


def spaced_cells(symbols: dict[Fraction, str], metre: Metre, least_width: int) -> list[Cell]:
    """The cells of one bar, spaced so that `cell_beats` gives each chord its length.

    Args:
        symbols: by when each starts, as a share of the bar. The first starts at 0.
        metre: one that the app knows.
        least_width: how many cells a bar has, unless its chords need more.
    """
    count = beat_count(metre, len(symbols))
    if len(symbols) > count:  # small chords, which share the bar evenly
        return [Cell(symbol, small=True) for symbol in symbols.values()]
    by_beat = _on_beats(symbols, count)
    names = list(by_beat.values())
    beats = [end - start for start, end in pairwise([*by_beat, count])]
    wider = [width for width in _USUAL_BAR_WIDTHS if width > least_width]
    for bar_width in (least_width, *wider):
        scaled = [max(length * bar_width // count, 1) for length in beats]
        for widths in (scaled, beats):
            last_width = bar_width - sum(widths[:-1])
            if last_width > 0:
                cells = _spaced(names, [*widths[:-1], last_width])
                if cell_beats(cells, count) == beats:
                    return cells
    return _spaced(names, beats)
