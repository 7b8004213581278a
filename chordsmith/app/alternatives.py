"""What else could stand in the place of a chord that is clicked."""

from typing import Any

from chordsmith.app.spelling import moved_symbol
from chordsmith.app.tune import Tune, change_at, place_of
from chordsmith.changes.suggesting import suggest
from lead_sheet.beats import spread_stacked
from lead_sheet.errors import InputError

_SUBSTITUTES = 8


def _harmonizers_own(tune: Tune, place: str) -> list[tuple[str, str]]:
    change = change_at(spread_stacked(tune.current), place)
    if change is None:
        return []
    others = [(chord, share) for chord, share in change.alternatives if chord != change.chord]
    return [(str(chord), f"{share:.0%}") for chord, share in others]


def _substitutes(tune: Tune, place: str) -> list[tuple[str, str]]:
    sheet = tune.fingered(tune.current)
    key = str(sheet.home) if tune.given_key else None
    try:
        found = suggest(sheet, _SUBSTITUTES, substitute=place, key=key)
    except InputError:  # it is N.C., or no other chord suits the melody; one can still be typed
        return []
    return [(moved_symbol(each.symbol, -tune.to_fingered), each.move or "") for each in found]


def alternatives(tune: Tune, place: str) -> list[dict[str, Any]]:
    """Each has its `symbol` as the score would print it, and its `value` in the source's key."""
    offers = _harmonizers_own(tune, place) or _substitutes(tune, place)
    return [
        {"symbol": moved_symbol(value, tune.to_printed), "about": about, "value": value}
        for value, about in offers
    ]


def later_beats(tune: Tune, place: str) -> list[str]:
    """The other beats through which the chord at `place` lasts, on which a chord can be added."""
    sheet = spread_stacked(tune.current)
    change = change_at(sheet, place)
    if change is None:
        return []
    end = sheet.chord_ends[sheet.chords.index(change)]
    places = []
    for bar, lead_in in zip(sheet.bars, sheet.lead_ins, strict=True):
        time = bar.start - lead_in  # a pickup's beats are counted from a downbeat before it
        while time < min(bar.end, end):
            if time >= bar.start and time > change.start:
                places.append(place_of(sheet, time))
            time += bar.metre.pulse
    return places
