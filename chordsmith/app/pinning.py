"""Pinning a chord of the score, taking the pin out, and going back to the old chords.

A pin lasts to its bar line unless something ends it. So that the bar's other chords are not
swallowed, a gap is pinned where the next one stands: {"7:1": "D7", "7:3": "?"}.
"""

from collections.abc import Mapping
from dataclasses import replace

from chordsmith.app.chord_writing import written_again
from chordsmith.app.spelling import moved_symbol
from chordsmith.app.tune import Tune, change_at, place_of
from chordsmith.melody.steering import time_of
from lead_sheet.beats import spread_stacked
from lead_sheet.formats.chart.syntax import GAP
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.chord import parse_symbol


def _next_in_bar(sheet: LeadSheet, place: str) -> str | None:
    """The place of the chord that follows, unless it is in another bar."""
    time = time_of(sheet, place)
    bar = sheet.bars[sheet.bar_at(time)]
    for change in sheet.chords:
        if time < change.start < bar.end and place_of(sheet, change.start) != place:
            return place_of(sheet, change.start)
    return None


def _stands_at(sheet: LeadSheet, place: str, symbol: str) -> bool:
    change = change_at(sheet, place)
    return change is not None and change.chord == parse_symbol(symbol)


def _tidied(pins: Mapping[str, str], sheet: LeadSheet) -> dict[str, str]:
    """In the order of the score, and without the gaps that end no pin."""
    kept = {}
    bar_with_open_pin = None
    for place in sorted(pins, key=lambda place: time_of(sheet, place)):
        bar, _, _ = place.partition(":")
        is_gap = pins[place] == GAP
        if not is_gap or bar == bar_with_open_pin:
            kept[place] = pins[place]
        bar_with_open_pin = None if is_gap else bar
    return kept


def _with_pins(tune: Tune, pins: Mapping[str, str]) -> Tune:
    tune = tune.after(replace(tune.work, pins=_tidied(pins, tune.source)))
    return tune.after(written_again(tune))


def pinned(tune: Tune, pin: dict[str, str]) -> Tune:
    """An offered chord has its `value` in the source's key, and a `typed` one is as printed."""
    place = pin["place"]
    if "typed" in pin:
        symbol = moved_symbol(pin["typed"].strip(), -tune.to_printed)
    else:
        symbol = pin["value"]
    parse_symbol(symbol)  # raises if it is no chord, as a typed gap is not
    shown = spread_stacked(tune.current)
    pins = {**tune.work.pins, place: symbol}
    if following := _next_in_bar(shown, place):
        pins.setdefault(following, GAP)
    new = _with_pins(tune, pins)
    if not _stands_at(shown, place, symbol):
        return new

    # Whoever pins a chord that is there already likes this version, so only the others change.
    if tune.work.take is None:
        return tune.after(replace(tune.work, pins=new.work.pins))
    takes = list(new.work.takes)
    takes[new.work.version] = tune.work.take
    return tune.after(replace(new.work, takes=tuple(takes)))


def unpinned(tune: Tune, place: str) -> Tune:
    return _with_pins(tune, {**tune.work.pins, place: GAP})


def restored(tune: Tune) -> Tune:
    """With the chords that the shown ones grew from, and only the pins that were among those."""
    work = replace(tune.work, version=0, harmonized=None)
    if tune.work.harmonized is None:
        return tune.after(replace(work, takes=(), made_by="", pins={}))

    old = tune.after(replace(work, takes=(tune.work.harmonized,), made_by="harmonize"))
    pins = dict(work.pins)
    for place, symbol in work.pinned_chords.items():
        if not _stands_at(old.current, place, symbol):
            pins[place] = GAP
    return old.after(replace(old.work, pins=_tidied(pins, old.source)))
