"""The bars and chords of the chart text inside an iReal Pro link."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import Any

from lead_sheet.errors import InputError, located
from lead_sheet.form import played_order
from lead_sheet.formats.common.odd_symbols import OddSymbols, listed, mended
from lead_sheet.formats.ireal.cells import Cell, cell_lengths
from lead_sheet.formats.ireal.drafts import Draft, read_drafts
from lead_sheet.formats.ireal.symbols import known_symbol
from lead_sheet.limits import MAX_BARS, check_limit
from lead_sheet.sheet import Bar, Change, LeadSheet, Metre
from lead_sheet.signs import settle_coda_signs
from lead_sheet.theory.chord import NO_CHORD, Chord, known_chord
from lead_sheet.theory.pitch import Spelling
from lead_sheet.times import plus

_CHARACTERS_A_BAR = 16  # more than a real chart has on average
_BARS_A_LINE = 4
# Words between the asterisks that are meant for a quality, as in `A*m7 - Vamp*` and `C*x4*`.
_WITH_WORDS = re.compile(r"(?P<root>\w[b#]?)\* *(?P<first_word>\S*).*\*(?P<bass>.*)", re.DOTALL)


def _guessed(symbol: str) -> Chord | None:
    """The chord that a symbol which is not known plainly means, if any."""
    match = _WITH_WORDS.fullmatch(symbol)
    if not match:
        return mended(symbol)
    root, first_word, bass = match.groups()
    return known_chord(root + first_word + bass) or known_chord(root + bass)


def _over_new_bass(chords: list[Change], symbol: str) -> Chord | None:
    """W is an invisible root: in `W/E`, the chord before goes on over an E."""
    chord = chords[-1].chord if chords else None
    bass = re.search("/([A-G][b#]?)", symbol)
    if chord and bass:
        return replace(chord, bass=Spelling.parse(bass[1]))
    return chord


def _add_chord(
    chords: list[Change], symbol: str, time: Fraction, place: str, odd: OddSymbols
) -> None:
    if symbol == NO_CHORD:
        chords.append(Change(time, None))
    elif symbol.startswith("W"):
        chords.append(Change(time, _over_new_bass(chords, symbol)))
    else:
        chord = known_symbol(symbol)
        if not chord:
            chord = _guessed(symbol)
            odd.note(symbol, place, chord)
        if chord:
            chords.append(Change(time, chord))


def _expand_repeats(drafts: list[Draft]) -> list[Draft]:
    """Copy bars into x and r. An r stands on the line between two bars, and means both."""
    bars: list[Draft] = []

    def cells_before(back: int) -> list[Cell]:
        """Drummers open a chart with repeat signs, for bars that have no chord."""
        return bars[-back].cells if back <= len(bars) else [Cell(NO_CHORD, small=False)]

    owes_second_bar = False
    for draft in drafts:
        symbols = {cell.symbol for cell in draft.cells}
        if owes_second_bar and symbols:
            second = Draft(cells_before(2))
            if "repeat_times" in bars[-1].signs:
                second.signs["repeat_times"] = bars[-1].signs.pop("repeat_times")
            bars.append(second)
        if symbols == {"x"}:
            cells = cells_before(1)
        elif "r" in symbols or not symbols:
            cells = cells_before(2)
        else:
            cells = draft.cells
        owes_second_bar = "r" in symbols
        bars.append(replace(draft, cells=cells))
    if owes_second_bar:
        bars.append(Draft(cells_before(2)))
    return bars


def _defer_jumps(signs: list[dict[str, Any]]) -> None:
    """D.C., D.S. and Fine are printed where there is room, and act at the next double bar."""
    for index in reversed(range(len(signs))):
        bar = signs[index]
        line = signs[index : index + _BARS_A_LINE]
        closing = next((later for later in line if later.get("closed")), bar)
        for name in {"jump", "fine"} & bar.keys():
            closing[name] = bar.pop(name)


def _settle_repeat_counts(signs: list[dict[str, Any]]) -> None:
    """Words such as "3x" may stand anywhere in a repeat, and count for its closing sign."""
    times = 0
    for bar in signs:
        if bar.get("repeat_start"):
            times = 0
        times = bar.pop("times", times)
        if bar.get("repeat_times"):
            bar["repeat_times"] = max(times, 2)
            times = 0


def _stretch_endings(signs: list[dict[str, Any]]) -> None:
    """An ending lasts until a double bar line or a section, and a first one until its repeat."""
    ending = ()
    for bar, following in zip(signs, [*signs[1:], {}], strict=False):
        ending = bar.setdefault("endings", ending)
        is_closed = bar.pop("closed", False) or "section" in following
        goes_on = 1 in ending and not bar.get("repeat_times") and not bar.get("jump")
        if is_closed and not goes_on:
            ending = ()


def _with_short_last_endings(bars: list[Bar]) -> list[Bar]:
    """A last ending that no double bar closes within a line is cut to the length of the one before.

    The app marks only where an ending starts, and many charts go on from the last one for several
    lines. It stays long if a later repeat sign leads back to its end.
    """
    runs = [list(run) for _, run in groupby(bars, key=lambda bar: bar.endings)]
    shortened = []
    for before, run, after in zip([[], *runs], runs, [*runs[1:], []], strict=False):
        is_later_ending = bool(run[0].endings and before and before[0].endings)
        leads_back = any(bar.repeat_times for bar in run)
        is_last = not leads_back and not (after and after[0].endings > run[0].endings)
        kept = len(run)
        if is_later_ending and is_last and len(run) > _BARS_A_LINE:
            kept = min(len(before), _BARS_A_LINE)
        shortened += [*run[:kept], *(replace(bar, endings=()) for bar in run[kept:])]
    if shortened != bars and played_order(shortened) == played_order(bars):
        return shortened
    return bars


def _bars_and_chords(drafts: list[Draft], odd: OddSymbols) -> tuple[list[Bar], list[Change]]:
    bars: list[Bar] = []
    chords: list[Change] = []
    metre = Metre()
    time = Fraction(0)
    for number, draft in enumerate(drafts, 1):
        place = f"bar {number}"
        with located(place):
            metre = draft.signs.pop("metre", metre)
            bars.append(Bar(time, metre.length, metre, **draft.signs))
            for cell, length in zip(draft.cells, cell_lengths(draft.cells, metre), strict=True):
                if cell.symbol not in ("p", "x"):
                    _add_chord(chords, cell.symbol, time, place, odd)
                time = plus(time, length)
    return bars, chords


def _left_out(drafts: list[Draft]) -> Iterator[str]:
    alternates = dict.fromkeys(name for draft in drafts for name in draft.alternates)
    if alternates:
        yield f"left out the alternate chords {listed(list(alternates))}"
    numbers = [str(number) for number, bar in enumerate(drafts, 1) if bar.follows_blank]
    if numbers:
        yield f"left out the empty bars before bar {listed(numbers)}"


def read_ireal_chart(text: str) -> LeadSheet:
    """`text` is a chart as it stands in an `irealbook://` link, which is not scrambled."""
    check_limit(len(text) / _CHARACTERS_A_BAR, MAX_BARS, "bars")
    written = read_drafts(text)
    has_silence = any(cell.symbol == NO_CHORD for draft in written for cell in draft.cells)
    drafts = _expand_repeats(written)
    signs = [draft.signs for draft in drafts]
    _defer_jumps(signs)
    _settle_repeat_counts(signs)
    _stretch_endings(signs)
    settle_coda_signs(signs)

    odd = OddSymbols()
    bars, chords = _bars_and_chords(drafts, odd)
    if not any(change.chord for change in chords) and (odd.found or not has_silence):
        raise InputError("; ".join(["the chart has no chords", *odd.remarks]))
    remarks = [*odd.remarks, *_left_out(drafts)]
    if bars[0].endings and not any(1 in bar.endings for bar in bars):
        bars = [replace(bar, endings=()) for bar in bars]
        remarks.append("left out its endings, since the first is missing")
    bars = _with_short_last_endings(bars)
    return LeadSheet(bars=tuple(bars), chords=tuple(chords), remarks=tuple(remarks))
