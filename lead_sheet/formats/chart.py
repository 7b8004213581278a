"""Typed chord charts, such as `Dm7 G7 | Cmaj7`, read and written."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from math import gcd
from typing import Any

from lead_sheet.beats import cell_starts, spread_stacked
from lead_sheet.chord import Chord, parse_symbol, symbol_of
from lead_sheet.errors import InputError, located
from lead_sheet.form import CLOSING_SIGNS, jump_words, read_jump
from lead_sheet.key import Key
from lead_sheet.limits import MAX_BARS, MAX_NOTES, check_limit
from lead_sheet.sheet import Bar, Change, LeadSheet, Metre

HOLD, GAP = ".", "?"
_SIGNS = {"segno": "Segno", "coda": "Coda", "to_coda": "To Coda", "fine": "Fine"}
_WORD = r"(?:\([^()|]{0,30}\)|[^\s|,;:\[<])+"
_TOKEN = re.compile(
    r"(?P<barline>(?P<close>:)?\|+\]?(?: ?(?P<times>[x×]\d{1,9}|\d{1,9}[x×]))?(?P<open>:)?)"
    r"|\[(?P<section>[^\]\[|]{0,60})\]"
    r"|<(?P<sign>[^<>|]{0,60})>"
    r"|^\s*(?P<label>\w[\w ]{0,30}):(?!\|)"
    r"|(?P<metre>\d{1,3}/\d{1,3})(?!\S)"
    r"|(?P<ending>\d(?:,\d)*)\.(?!\S)"
    r"|[-–—]+>?(?!\S)|[,;]"
    rf"|(?P<word>{_WORD}(?: (?:add|omit|no|sus|alt)(?: ?[b#♭♯]?\d+|\b)| \([b#♭♯\d, ]+\)"
    r"|(?<=\d) [b#♭♯](?:5|9|11|13)\b)*|\S)"
)
_FIELD = re.compile(r"(?i)(title|composer|style|key|time|tempo|capo)(?: ?:| (?=\d)) *([^|]+)")
_CHORD_LIKE = re.compile(r"[A-H][#b]?(?:[Mm]aj|min|dim|aug|sus|add|[mM/]|.*\d.*)*")


@dataclass
class _Draft:
    signs: dict[str, Any] = field(default_factory=dict)
    cells: list[str] = field(default_factory=list)


def _is_title(line: str) -> bool:
    """A title has no bar line or chord like Dm7, and half its words are nothing like a chord."""
    words = [match["word"] for match in _TOKEN.finditer(line) if match["word"]]

    def chord_like(word: str) -> bool:
        try:
            parse_symbol(word)
        except InputError:
            return word in (HOLD, GAP, "/", "%") or bool(_CHORD_LIKE.fullmatch(word[:12]))
        return True

    plain = [word for word in words[:50] if not chord_like(word)]
    numbered = any(word not in plain and word[-1].isdigit() for word in words[:50])
    is_prose = "|" not in line and not numbered and 0 < len(words[:50]) <= 2 * len(plain)
    return line.startswith("#") or is_prose


def _sign(text: str) -> dict[str, Any]:
    if jump := read_jump(text):
        return {"jump": jump}
    for name, words in _SIGNS.items():
        if text.strip().lower() == words.lower():
            return {name: True}
    raise InputError(f"unknown sign <{text}>; try <Segno>, <To Coda>, <Fine> or <D.C. al Fine>")


def _drafts(lines: list[str], timed: bool) -> Iterator[_Draft]:
    """Bars as typed. A line end closes a bar too; with no bar line, so does every chord."""
    bar, last = _Draft(), _Draft()
    for line in lines:
        for token in _TOKEN.finditer(line + " |"):
            name = token["section"] if token["section"] is not None else token["label"]
            if name is not None:
                bar.signs["section"] = name.strip()
            elif token["sign"] is not None:
                (bar if bar.cells or timed else last).signs.update(_sign(token["sign"]))
            elif token["metre"]:
                bar.signs["metre"] = Metre.parse(token["metre"])
            elif token["ending"]:
                bar.signs["endings"] = tuple(map(int, token["ending"].split(",")))
            elif word := token["word"]:
                bar.cells += [HOLD] * len(word) if set(word) <= {".", "/"} else [word]
            if token["barline"] and not bar.cells:  # signs typed after the bar line
                last.signs |= {s: bar.signs.pop(s) for s in CLOSING_SIGNS if s in bar.signs}
            if bar.cells and (token["barline"] or not timed):
                yield bar
                bar, last = _Draft(), bar
            if token["close"]:
                last.signs["repeat_times"] = int((token["times"] or "2").strip("x×"))
            if token["open"]:
                bar.signs["repeat_start"] = True


def read_chart_with_gaps(text: str) -> tuple[LeadSheet, list[int]]:
    """The chart, and the index in its chords of each `?`, which is read as N.C."""
    lines = [line.strip() for line in text.lstrip("\ufeff").splitlines() if line.strip()]
    fields = {m[1].lower(): m[2] for line in lines if (m := _FIELD.fullmatch(line))}
    lines = [line for line in lines if not _FIELD.fullmatch(line)]
    title = lines.pop(0).lstrip("# ") if len(lines) > 1 and _is_title(lines[0]) else ""
    timed = any("|" in line for line in lines)
    bars: list[Bar] = []
    chords: list[Change] = []
    gaps: list[int] = []
    metre, cells = Metre.parse(fields.get("time", "4/4")), list[str]()
    # A bar is complete only once the next is read, since a closing sign follows its bar line.
    for number, draft in enumerate([*islice(_drafts(lines, timed), MAX_BARS + 1)], 1):
        check_limit(number, MAX_BARS, "bars")
        check_limit(len(chords) + len(draft.cells), MAX_NOTES, "chords")
        with located(f"bar {number}" if timed else f"chord {number}"):
            metre = draft.signs.pop("metre", metre)
            if bars and bars[-1].endings and not bars[-1].repeat_times and 1 in bars[-1].endings:
                draft.signs.setdefault("endings", bars[-1].endings)
            if draft.cells != ["%"]:
                cells = [HOLD if cell == "%" else cell for cell in draft.cells]
            elif not bars:
                raise InputError("% repeats the bar before, but there is none")
            start = bars[-1].end if bars else Fraction(0)
            bars.append(Bar(start, metre.length, metre, **draft.signs))
            for cell, offset in zip(cells, cell_starts(len(cells), metre), strict=True):
                if cell == GAP:
                    gaps.append(len(chords))
                if cell != HOLD:
                    chords.append(
                        Change(start + offset, None if cell == GAP else parse_symbol(cell))
                    )
    if not chords:
        raise InputError("no chords found; type them like 'Dm7 G7 | Cmaj7'")
    return LeadSheet(
        title=fields.get("title", title),
        bars=tuple(bars),
        chords=tuple(chords),
        key=Key.parse(fields["key"]) if "key" in fields else None,
        composer=fields.get("composer", ""),
        style=fields.get("style", ""),
        timed=timed,
        remarks=("the capo is not applied; chords are read as typed",) * ("capo" in fields),
    ), gaps


def read_chart(text: str) -> LeadSheet:
    sheet, gaps = read_chart_with_gaps(text)
    if gaps:
        raise InputError("'?' marks a gap, which only `suggest` fills")
    return sheet


def bar_cells(offsets: list[Fraction], metre: Metre) -> list[int | None]:
    """The fewest cells that put chords at `offsets`: an index into them, or None for a hold."""
    step = metre.pulse
    for offset in offsets:
        top = gcd(step.numerator * offset.denominator, offset.numerator * step.denominator)
        step = Fraction(top, step.denominator * offset.denominator)
    step = max(step, metre.length / 64)
    places = {round(offset / step): index for index, offset in enumerate(offsets)}
    count = int(metre.length / step)
    stride = gcd(count, *places)
    if stride > 1 and cell_starts(count // stride, metre) != [
        cell * step for cell in range(0, count, stride)
    ]:
        stride = 1
    return [places.get(cell) for cell in range(0, count, stride)]


def _bar_texts(sheet: LeadSheet, name: Callable[[Chord], str]) -> Iterator[tuple[Bar, str]]:
    metre, endings = Metre(), tuple[int, ...]()
    for index, (bar, changes) in enumerate(spread_stacked(sheet).by_bar()):
        if index == 0 and sheet.has_pickup and not changes and not bar.repeat_start:
            continue
        whole = bar.length / 4
        unit = max(whole.denominator, bar.metre.unit)
        closes = index == len(sheet.bars) - 1 and bar.length < bar.metre.length
        own = (
            bar.metre
            if closes or bar.length == bar.metre.length
            else Metre(int(whole * unit), unit)
        )
        words = [str(own)] if own != metre else []
        if bar.endings and bar.endings != endings:
            words.append(",".join(map(str, bar.endings)) + ".")
        metre, endings = own, bar.endings
        for cell in bar_cells([change.start - bar.start for change in changes], own):
            chord = None if cell is None else changes[cell].chord
            words.append(HOLD if cell is None else name(chord) if chord else symbol_of(None))
        words += [f"<{text}>" for sign, text in _SIGNS.items() if getattr(bar, sign)]
        words += [f"<{jump_words(bar.jump)}>"] if bar.jump else []
        yield bar, " ".join(words)


def write_chart(sheet: LeadSheet, name: Callable[[Chord], str] = str) -> str:
    """Four bars to a line, in columns. A pickup with no chord is left out."""
    rows: list[list[tuple[Bar, str]]] = []
    for bar, text in _bar_texts(sheet, name):
        if not rows or len(rows[-1]) == 4 or bar.section is not None:
            rows.append([])
        rows[-1].append((bar, text))
    widths = [max((len(r[i][1]) for r in rows if i < len(r)), default=0) for i in range(4)]
    title = "".join(c for c in sheet.title if c.isprintable()).replace("|", "/")
    lines = [title if _is_title(title) else f"# {title}"] if title else []
    for row in rows:
        if row[0][0].section is not None:
            lines.append(f"[{re.sub(r'[][|]', '', row[0][0].section)}]")
        line = "|"
        for (bar, text), width in zip(row, widths, strict=False):
            times = f"x{bar.repeat_times}" if bar.repeat_times > 2 else ""
            line += f"{':' if bar.repeat_start else ' '} {text:{width}} "
            line += f":|{times}" if bar.repeat_times else " |"
        lines.append(line)
    return "\n".join(lines)
