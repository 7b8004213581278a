"""The bars that a generated progression starts from, and adding new bars to them."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from chordsmith.changes.bar_grammar import Cells
from lead_sheet.beats import bar_cells, cell_starts, spread_stacked
from lead_sheet.errors import InputError
from lead_sheet.form import played_order
from lead_sheet.formats.reading import Part, Source, read
from lead_sheet.sheet import Bar, Change, LeadSheet, Metre
from lead_sheet.theory.chord import Chord
from lead_sheet.whole_bars import after_pickup, excerpt, whole_bars


def _in_metre(prompt: LeadSheet, metre: Metre) -> LeadSheet:
    """The prompt as if its bars had been typed in another metre."""
    bars = []
    changes = []
    for index, (bar, written) in enumerate(prompt.by_bar()):
        start = index * metre.length
        bars.append(replace(bar, start=start, length=metre.length, metre=metre))
        cells = bar_cells([change.start - bar.start for change in written], bar.metre)
        for cell, offset in zip(cells, cell_starts(len(cells), metre), strict=True):
            if cell is not None:
                changes.append(Change(start + offset, written[cell].chord))
    return replace(prompt, bars=tuple(bars), chords=tuple(changes))


def _without_pickup(prompt: LeadSheet) -> LeadSheet:
    """In whole bars. A chord of the pickup is held over if the first full bar has none."""
    if prompt.has_pickup and len(prompt.bars) > 1:
        rest = excerpt(prompt, 1, len(prompt.bars))
        prompt = replace(rest, bars=(after_pickup(rest.bars[0], prompt.bars[0]), *rest.bars[1:]))
    return whole_bars(prompt)


def read_prompt(
    chart: Source | None, metre: str | None, part: Part, title: str | None
) -> LeadSheet:
    """The chart's heading, signs and chords, with no melody and no pickup. It may be empty."""
    if chart is None or chart == "":
        return LeadSheet()
    prompt = spread_stacked(read(chart, part=part, title=title, wanted="chords"))
    if not prompt.has_chords:
        raise InputError("the prompt has no chords to go on")
    prompt = _without_pickup(prompt)
    if metre is not None:
        prompt = _in_metre(prompt, Metre.parse(metre))
    if prompt.origin and prompt.origin.format == "musicxml":
        prompt = replace(prompt, key=None)  # a key signature does not tell major from minor
    return replace(prompt, timed=True, origin=None)


def can_go_on(prompt: LeadSheet) -> bool:
    """Whether a bar that is added would be played next, as it would not be after a Fine."""
    if not prompt.bars:
        return True
    last = prompt.bars[-1]
    longer = (*prompt.bars, Bar(last.end, last.length, last.metre))
    return played_order(longer) == [*played_order(prompt.bars), len(prompt.bars)]


def with_sections(prompt: LeadSheet, names: Sequence[str | None]) -> LeadSheet:
    """The prompt with these section names, one for each bar, in place of its own."""
    pairs = zip(prompt.bars, names, strict=False)
    return replace(prompt, bars=tuple(replace(bar, section=name) for bar, name in pairs))


def cells_of(prompt: LeadSheet) -> list[Cells]:
    """Each bar as cells that a later section can copy. A bar with an N.C. gets none."""
    bars: list[Cells] = []
    for bar, changes in prompt.by_bar():
        times = sorted({bar.start, *(change.start for change in changes)})
        chords = [prompt.chord_at(time) for time in times]
        if None in chords:
            bars.append([])
            continue
        cells = bar_cells([time - bar.start for time in times], bar.metre)
        bars.append([None if cell is None else chords[cell] for cell in cells])
    return bars


def continued(
    prompt: LeadSheet, new_bars: Sequence[Cells], names: Sequence[str | None], metre: Metre
) -> LeadSheet:
    """The prompt followed by new bars, each with the name of a section that starts there."""
    bars = list(prompt.bars)
    changes = list(prompt.chords)
    for cells, name in zip(new_bars, names, strict=True):
        start = bars[-1].end if bars else Fraction(0)
        bars.append(Bar(start, metre.length, metre, name))
        last: Chord | None = None
        for chord, offset in zip(cells, cell_starts(len(cells), metre), strict=True):
            if chord and chord != last:
                changes.append(Change(start + offset, chord))
                last = chord
    return replace(prompt, bars=tuple(bars), chords=tuple(changes))
