"""Telling a song with lyrics from a typed chart or melody."""

import re
from itertools import pairwise

from lead_sheet.formats.chart.syntax import looks_like_chord, plain_words
from lead_sheet.formats.chordpro.lines import Line, opening_lines, unmarked
from lead_sheet.formats.common.note_names import ANY
from lead_sheet.theory.chord import is_symbol

_DIRECTIVE = re.compile(r"(?m)^[ \t]*\{[ \t]*[a-zA-Z_]+(?:[:\s].*)?\}[ \t]*$")
_SYLLABLE = re.compile(r"(?i)\b(?:la|mi|[adeg][oh])\b")  # sung, though it reads as a chord
_LONGEST_SLIP = 5  # letters, as in "Gsevn"


def _sung_words(line: Line) -> list[str]:
    """Its words, if the line is mostly words."""
    words = plain_words(line.text) or _SYLLABLE.findall(line.text)
    return words if line.kind == "words" and 2 * len(words) >= len(line.text.split()) else []


def _has_lyrics(lines: list[Line]) -> bool:
    """Whether words follow a line of chords, which they never do in a typed chart."""
    words = []
    for chords, line in pairwise(lines):
        if chords.kind == "music" and chords.symbols:
            words += _sung_words(line)
    # A single short word that starts like a chord is more likely a misspelt one.
    return len(words) > 1 or any(len(w) > _LONGEST_SLIP or w[0] not in "ABCDEFGH" for w in words)


def _has_bracketed_chords(text: str) -> bool:
    """In a typed chart, [A] is a section and the chords stand outside brackets."""
    pairs = re.findall(r"\[([^\[\]]{1,20})\] ?([^\W\d_][\w#/]*)?", text)[:200]
    chords = [(name, word) for name, word in pairs if looks_like_chord(name) or ANY.knows(name)]
    for _, word in chords:
        if word and not looks_like_chord(word) and not ANY.knows(word) and word[0] not in "ABCDEFG":
            return True
    outside = re.findall(r"(?<![\w#/])[A-G][\w#/]*", re.sub(r"\[[^\[\]]*\]", "", text))[:200]
    count = sum(map(is_symbol, outside))
    unlike_sections = any(not re.fullmatch(r"[A-D][1-4]?", name) for name, _ in chords)
    if unlike_sections:
        return count < len(chords)
    return bool(chords) and not count and "|" not in text


def is_chordpro(text: str) -> bool:
    """A directive, lyrics, or chords in brackets that are not a typed chart's sections."""
    if not any(sign in text for sign in "\n[{("):  # each takes a second line or a bracket
        return False
    start = unmarked(text[:20_000])
    lines = [line for line in opening_lines(start) if line.text.strip()]
    if _DIRECTIVE.search(start) or _has_lyrics(lines):
        return True
    return _has_bracketed_chords("\n".join(line.text for line in lines if not line.fields))
