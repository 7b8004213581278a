"""Bars from MusicXML measures: metre, rehearsal marks, repeats, endings and jumps."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError, located
from lead_sheet.formats.musicxml.elements import contains, number
from lead_sheet.formats.musicxml.measures import Measure
from lead_sheet.sheet import Bar, Jump, Metre
from lead_sheet.signs import (
    Signs,
    extend_endings,
    is_fine,
    read_jump,
    read_repeat_times,
    settle_coda_signs,
)
from lead_sheet.times import plus

_TO_CODA = re.compile(r"(to|al) coda", re.IGNORECASE)
_ENDING_NUMBER = re.compile(r"\d{1,3}")


def _metre(time: Element) -> Metre | None:
    """None for unmeasured music. 3+2/8 is 5/8, and 3/8 + 2/4 is 7/8."""
    counts = []
    units = []
    for beats, beat_type in zip(time.findall("beats"), time.findall("beat-type"), strict=False):
        terms = (beats.text or "").split("+")
        counts.append(sum(number(term, "beats") for term in terms))
        units.append(number(beat_type.text, "beat-type"))
    if not units:
        return None
    if min(units) < 1:
        raise InputError("<beat-type> must be 1 or more")
    whole_notes = Fraction(sum(count / unit for count, unit in zip(counts, units, strict=True)))
    common_unit = lcm(whole_notes.denominator, *(int(unit) for unit in units))
    return Metre(int(whole_notes * common_unit), common_unit)


def _read_direction(element: Element, signs: Signs) -> None:
    """Add to `signs` what the element prints, or what its <sound> says for playing."""
    for mark in element.iter("rehearsal"):
        signs.setdefault("section", (mark.text or "").strip())
    words = " ".join(word.text or "" for word in element.iter("words")).strip()
    sound: dict[str, str] = {}
    for each in element.iter("sound"):
        sound.update(each.items())
    jump = read_jump(words)
    if sound.get("dacapo") == "yes" or "dalsegno" in sound:
        jump = replace(jump or Jump(), to_segno="dalsegno" in sound)
    if jump:
        signs["jump"] = jump
        return
    if "fine" in sound or is_fine(words):
        signs["fine"] = True
    if "segno" in sound or contains(element, "segno"):
        signs["segno"] = True
    if "tocoda" in sound or _TO_CODA.match(words):
        signs["to_coda"] = True
    elif "coda" in sound or words.lower() == "coda":
        signs["coda"] = True
    elif contains(element, "coda"):
        signs["coda_sign"] = True


def _repeat_times(repeat: Element, measure: Measure, is_ending: bool) -> int:
    """How often the passage is played, by the sign itself or else by words over the bar."""
    if "times" in repeat.attrib:
        return max(int(number(repeat.get("times"), "repeat")), 1)
    if not is_ending:
        for words in measure.element.iter("words"):
            if times := read_repeat_times(words.text or ""):
                return max(times, 2)
    return 2


def _read_directions(measure: Measure, signs: Signs) -> None:
    for event in measure.events:
        if not event.note and event.element.tag in ("direction", "sound", "barline"):
            _read_direction(event.element, signs)


def _ends_measure(repeat: Element, measure: Measure) -> bool:
    barline = measure.events[-1].element
    return barline.get("location", "right") == "right" and barline.find("repeat") is repeat


def _read_repeats(measure: Measure, signs: Signs, next_signs: Signs, is_ending: bool) -> None:
    """A repeat that opens at the end of a measure belongs to the next one."""
    for repeat in measure.element.iter("repeat"):
        if repeat.get("direction") == "backward":
            signs["repeat_times"] = _repeat_times(repeat, measure, is_ending)
        elif _ends_measure(repeat, measure):
            next_signs["repeat_start"] = True
        else:
            signs["repeat_start"] = True


def _read_brackets(
    brackets: list[Element], endings: tuple[int, ...]
) -> tuple[tuple[int, ...], bool]:
    """A measure's endings, given those that reach into it, and whether their bracket closes."""
    closes = False
    for bracket in brackets:
        if bracket.get("type") == "start":
            numbers = _ENDING_NUMBER.findall(bracket.get("number", ""))
            endings = tuple(int(digits) for digits in numbers)
        else:
            closes = True
    return endings, closes


def _imply_metre(signs: list[Signs]) -> None:
    """Give the bars that have no time signature one that fits their usual length."""
    unmeasured = [bar for bar in signs if not bar["metre"]]
    if not unmeasured:
        return
    # Of lengths that are equally common, the latest wins, since the first may be a pickup.
    lengths = Counter(bar["length"] for bar in reversed(unmeasured))
    usual, _ = lengths.most_common(1)[0]
    eighths = max(round(usual * 2), 1)
    implied = Metre(eighths, 8) if eighths % 2 else Metre(eighths // 2, 4)
    for bar in unmeasured:
        bar["metre"] = implied


def read_bars(parts: Sequence[Sequence[Measure]], melody: int) -> tuple[Bar, ...]:
    """The bars of the part of index `melody`, given the measures of every part.

    A bar is as long as its longest part, and directions count in whichever part they stand.
    """
    metre: Metre | None = None
    endings: tuple[int, ...] = ()
    time = Fraction(0)
    signs: list[Signs] = []
    next_bar: Signs = {}
    for index, measure in enumerate(parts[melody]):
        in_all_parts = [part[index] for part in parts if index < len(part)]
        bar = next_bar
        next_bar = {}
        with located(measure):
            for each in in_all_parts:
                _read_directions(each, bar)
            signature = next(measure.element.iter("time"), None)
            if signature is not None:
                metre = _metre(signature)
            brackets = list(measure.element.iter("ending"))
            _read_repeats(measure, bar, next_bar, is_ending=bool(endings or brackets))
            endings, closes = _read_brackets(brackets, endings)
        length = max(each.length for each in in_all_parts)
        if not length:
            length = (metre or Metre()).length
        bar.update(start=time, length=length, metre=metre, endings=endings)
        signs.append(bar)
        if closes or bar.get("repeat_times"):
            endings = ()
        time = plus(time, length)
    settle_coda_signs(signs)
    extend_endings(signs)
    _imply_metre(signs)
    return tuple(Bar(**bar) for bar in signs)
