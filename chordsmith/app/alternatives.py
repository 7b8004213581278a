"""What else could stand in the place of a chord that is clicked."""

from typing import Any

from chordsmith.app.spelling import moved_symbol
from chordsmith.app.tune import Tune
from chordsmith.changes.suggesting import suggest
from chordsmith.melody.steering import time_of
from lead_sheet.beats import spread_stacked

_SUBSTITUTES = 8


def _harmonizers_own(tune: Tune, place: str) -> list[tuple[str, str]]:
    sheet = spread_stacked(tune.current)
    time = time_of(sheet, place)
    change = min(sheet.chords, key=lambda change: abs(change.start - time))
    others = [(chord, share) for chord, share in change.alternatives if chord != change.chord]
    return [(str(chord), f"{share:.0%}") for chord, share in others]


def _substitutes(tune: Tune, place: str) -> list[tuple[str, str]]:
    found = suggest(tune.fingered(tune.current), _SUBSTITUTES, substitute=place)
    return [(moved_symbol(each.symbol, -tune.to_fingered), each.move or "") for each in found]


def alternatives(tune: Tune, place: str) -> list[dict[str, Any]]:
    """Each has its `symbol` as the score would print it, and its `value` in the source's key."""
    offers = _harmonizers_own(tune, place) or _substitutes(tune, place)
    return [
        {"symbol": moved_symbol(value, tune.to_printed), "about": about, "value": value}
        for value, about in offers
    ]
