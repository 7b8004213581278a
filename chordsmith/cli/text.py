"""Results as text: for the terminal, and as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from lead_sheet.beats import spread_stacked
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.chord import symbol_of
from lead_sheet.theory.moves.edit import SIMPLIFICATION
from lead_sheet.theory.transposition import as_fingered

if TYPE_CHECKING:
    from chordsmith.changes.suggesting import Suggestion
    from chordsmith.changes.surprise import Complexity

_CHORDS_FOR_A_TITLE = 6  # a ranking names a tune that has no title by its opening chords
_FORMULA_STARTS = ("=", "+", "-", "@")
_CSV_COLUMNS = (
    "rank",
    "title",
    "composer",
    "style",
    "bits",
    "percentile",
    "chords",
    "surprising_bars",
)


def printable(text: str) -> str:
    """Without the control characters with which a title could steer the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


def _place(sheet: LeadSheet, change: Change) -> str:
    bar, beat = sheet.place(change.start)
    return f"{bar:>4}:{float(beat):<4.3g}"


def alternatives_text(sounding: LeadSheet) -> str:
    sheet, _ = as_fingered(sounding)
    lines = ["bar:beat  chord      likeliest"]
    for change in sheet.chords:
        options = ", ".join(f"{chord} {share:.0%}" for chord, share in change.alternatives)
        lines.append(f"{_place(sheet, change)} {symbol_of(change.chord):10} {options}")
    return "\n".join(lines)


def _bars_in_words(sheet: LeadSheet) -> Iterator[tuple[str, str]]:
    """For each bar, the chords that sound in it and the moves that made them."""
    held: list[Change] = []
    for bar, changes in sheet.by_bar():
        if not changes or changes[0].start > bar.start:
            changes = held + changes
        symbols = groupby(symbol_of(change.chord) for change in changes)
        moves = dict.fromkeys(change.move for change in changes if change.move)
        yield " ".join(symbol for symbol, _ in symbols), ", ".join(moves)
        held = changes[-1:]


def moves_text(old: LeadSheet, new: LeadSheet) -> str:
    """A row for each bar that a reharmonization has changed. It is empty if there is none."""
    before, _ = as_fingered(spread_stacked(old))
    after, _ = as_fingered(new)
    rows = [("bar", "was", "now", "move")]
    bars = zip(_bars_in_words(before), _bars_in_words(after), strict=True)
    for index, ((was, _), (now, moves)) in enumerate(bars):
        if was != now:
            has_only_lost = set(now.split()) < set(was.split())
            reason = moves or (SIMPLIFICATION if has_only_lost else "pinned")
            rows.append((str(new.bar_number(index)), was, now, reason))
    if len(rows) == 1:
        return ""
    old_width = max(len(was) for _, was, _, _ in rows)
    new_width = max(len(now) for _, _, now, _ in rows)
    lines = [
        f"{bar:>4}  {was:{old_width}}  {now:{new_width}}  {move}" for bar, was, now, move in rows
    ]
    return "\n".join(line.rstrip() for line in lines)


def suggestions_text(suggestions: Sequence[Suggestion]) -> str:
    lines = [f"{'chord':18}  in {suggestions[0].key}"]
    for found in suggestions:
        line = f"{found.symbol:12}{found.probability:6.1%}  {found.numeral:12}{found.move or ''}"
        lines.append(line.rstrip())
    return "\n".join(lines)


def _chord_figures(result: Complexity, index: int) -> str:
    """One chord's columns, and a bar as long as its bits."""
    bits = result.chord_bits[index]
    if bits is None:
        return ""
    figures = f"{bits:5.1f} {result.ranks[index]:5}"
    if result.perceived:
        rating = result.perceived[index]
        text = "" if rating is None else f"{rating:+.1f}"
        figures += f"{text:>11}"
    return f"{figures}  {'#' * round(bits)}"


def complexity_text(result: Complexity) -> str:
    sheet, _ = as_fingered(result.sheet)
    lines = [sheet.title] if sheet.title else []
    heading = "bar:beat  chord       bits  rank"
    if result.perceived:
        heading += "  perceived"
    lines.append(heading)
    for index, change in enumerate(sheet.chords):
        chord = f"{_place(sheet, change)} {symbol_of(change.chord):10}"
        lines.append(f"{chord} {_chord_figures(result, index)}".rstrip())
    return "\n".join(lines + result.summary())


class _Ranked(NamedTuple):
    """A tune's line in a ranking. A figure that it lacks is empty."""

    place: int
    result: Complexity
    bits: str
    percentile: str


def _ranked(results: Sequence[Complexity]) -> Iterator[_Ranked]:
    most_surprising_first = sorted(results, key=lambda result: -(result.bits or 0))
    for place, result in enumerate(most_surprising_first, 1):
        bits = "" if result.bits is None else f"{result.bits:.2f}"
        percentile = "" if result.percentile is None else f"{result.percentile:.0f}"
        yield _Ranked(place, result, bits, percentile)


def ranking_text(results: Sequence[Complexity]) -> str:
    lines = ["rank   bits  percentile  title"]
    for place, result, bits, percentile in _ranked(results):
        opening = result.sheet.chords[:_CHORDS_FOR_A_TITLE]
        name = result.sheet.title or " ".join(symbol_of(change.chord) for change in opening)
        lines.append(f"{place:4} {bits:>6} {percentile:>11}  {name}")
    return "\n".join(lines)


def _cell(text: str) -> str:
    """A spreadsheet would run a title that starts like a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def ranking_csv(results: Sequence[Complexity]) -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(_CSV_COLUMNS)
    for place, result, bits, percentile in _ranked(results):
        sheet = result.sheet
        words = [_cell(text) for text in (sheet.title, sheet.composer, sheet.style)]
        bars = " ".join(map(str, result.surprising_bars()))
        writer.writerow([place, *words, bits, percentile, len(sheet.chords), bars])
    return buffer.getvalue().encode("utf-8-sig")  # the mark tells Excel that it is UTF-8
