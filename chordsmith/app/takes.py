"""A take: the chords and keys that a model wrote for a tune, as data that the page can store."""

from dataclasses import replace
from typing import Any

from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.chord import Chord, parse_symbol, symbol_of
from lead_sheet.theory.key import Key
from lead_sheet.times import exact

Take = dict[str, Any]

_SHARE_DECIMALS = 3


def _change_data(change: Change) -> dict[str, Any]:
    return {
        "start": float(change.start),
        "symbol": symbol_of(change.chord),
        "move": change.move,
        "others": [[str(c), round(share, _SHARE_DECIMALS)] for c, share in change.alternatives],
    }


def take_of(sheet: LeadSheet) -> Take:
    return {
        "chords": [_change_data(change) for change in sheet.chords],
        "home": str(sheet.home or ""),
        "keys": [str(bar.key or "") for bar in sheet.bars],
        "style": sheet.style,
        "timed": sheet.timed,
        "is_reharmonized": sheet.is_reharmonized,
    }


def _change(data: dict[str, Any]) -> Change:
    others = tuple((Chord.parse(symbol), float(share)) for symbol, share in data["others"])
    move = str(data["move"]) if data["move"] else None
    return Change(exact(data["start"]), parse_symbol(data["symbol"]), others, move)


def _key(name: str) -> Key | None:
    return Key.parse(name) if name else None


def with_take(source: LeadSheet, take: Take | None) -> LeadSheet:
    """The tune with the take's chords in place of its own. All else of its file is kept."""
    if take is None:
        return source
    keys = {name: _key(name) for name in set(take["keys"])}
    names = dict(enumerate(take["keys"]))
    bars = [replace(bar, key=keys.get(names.get(n, ""))) for n, bar in enumerate(source.bars)]
    return replace(
        source.with_chords(map(_change, take["chords"])),
        bars=tuple(bars),
        home=_key(take["home"]),
        style=str(take["style"]),
        timed=bool(take["timed"]),
        is_reharmonized=bool(take["is_reharmonized"]),
    )
