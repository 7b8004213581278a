"""The styles that steer the chord model, and which of them a chart is in."""

import re

from lead_sheet.sheet import LeadSheet

# Tried in order against a chart's own style field.
_STYLE_WORDS = {
    "blues": "blues",
    "pop": "pop|rock|soul|r.?n.?b|folk|country|disco|reggae",
    "ballad": "ballad",
    "bossa": "bossa",
    "latin": "latin|samba|afro|calypso",
    "waltz": "waltz",
    "modern": "even|funk",
    "swing": "swing",
    "jazz": "jazz",
}
STYLES = tuple(_STYLE_WORDS)


def _is_twelve_bar_blues(sheet: LeadSheet) -> bool:
    if len(sheet.bars) != 12:
        return False
    one, four = (sheet.chord_at(sheet.bars[index].start) for index in (0, 4))
    return bool(one and four and (four.root.pitch_class - one.root.pitch_class) % 12 == 5)


def style_of(sheet: LeadSheet, dataset: str = "") -> str:
    """From the playlist's name, the form or the chart's own style field, in that order."""
    if "pop" in dataset:
        return "pop"
    if "blues" in dataset or _is_twelve_bar_blues(sheet):
        return "blues"
    found = (style for style, words in _STYLE_WORDS.items() if re.search(words, sheet.style, re.I))
    return next(found, "jazz")
