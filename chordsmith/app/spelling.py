"""Typed chords and keys in another key, so that they follow the tune when it is transposed."""

from chordsmith.melody.steering import VOCABULARIES
from lead_sheet.errors import located
from lead_sheet.formats.chart.read import read_chart
from lead_sheet.formats.chart.syntax import GAP
from lead_sheet.theory.chord import parse_symbol, symbol_of
from lead_sheet.theory.key import Key
from lead_sheet.theory.transposition import moved_chord


def moved_symbol(symbol: str, fifths: int) -> str:
    if symbol == GAP:
        return symbol
    chord = parse_symbol(symbol)
    return symbol_of(moved_chord(chord, fifths) if chord else None)


def _moved_vocabulary(text: str, fifths: int) -> str:
    if text.lower() in ("all", *VOCABULARIES):
        return text.lower()
    with located("give triads, sevenths or a list of chords"):
        changes = read_chart(text).chords
    return " ".join(moved_symbol(symbol_of(change.chord), fifths) for change in changes)


def _moved_key(text: str, fifths: int) -> str:
    return str(Key.parse(text).shifted(fifths).simplified())


_MOVERS = {"vocabulary": _moved_vocabulary, "in_key": _moved_key}


def moved_control(name: str, text: str, fifths: int) -> str:
    """The control's text, moved by `fifths` if it names chords or a key."""
    if name not in _MOVERS:
        return text
    return _MOVERS[name](text.strip(), fifths) if text.strip() else ""
