"""Chord labels in Harte's syntax, such as `A:min7/b3`, as annotated corpora use them."""

import re

from lead_sheet.chord import Chord
from lead_sheet.errors import InputError
from lead_sheet.pitch import Degree, Spelling
from lead_sheet.quality import Quality

_DEGREE = r"[b#]{0,2}\d{1,2}"
_LABEL = re.compile(
    rf"([A-G][b#]{{0,2}})(?::(\w*)(?:\((\*?{_DEGREE}(?:,\*?{_DEGREE})*)\))?)?(?:/({_DEGREE}))?"
)
_SHORTHANDS = {"hdim7": "m7b5", "1": "pedal", "": "pedal", None: ""}


def parse_label(label: str) -> Chord | None:
    """A chord, or None for N (no chord) and X (one that could not be named)."""
    if label in ("N", "X"):
        return None
    match = _LABEL.fullmatch(label)
    try:
        if not match:
            raise KeyError(label)
        degrees = Quality.parse(_SHORTHANDS.get(match[2], match[2])).degrees
    except KeyError:
        raise InputError(f"unknown chord label {label[:40]!r}") from None
    for item in match[3].split(",") if match[3] else ():
        degree = Degree.parse(item.lstrip("*"))
        degrees = degrees - {degree} if item.startswith("*") else degrees | {degree}
    root = Spelling.parse(match[1])
    return Chord(root, Quality(degrees), root.shifted(Degree.parse(match[4] or "1").fifths))
