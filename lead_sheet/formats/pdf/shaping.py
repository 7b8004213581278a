"""Words as glyphs. HarfBuzz joins, reorders and places the letters, as each script needs."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import uharfbuzz as harfbuzz

from lead_sheet.formats.pdf.direction import from_left_to_right, levels_of
from lead_sheet.formats.pdf.outlines import SvgPen
from lead_sheet.formats.pdf.typefaces import EM, Style, Typeface, own_typeface, typeface_with
from lead_sheet.remarks import remark

_ELLIPSIS = "…"
_BOX = "□"
_MOST_LETTERS_NAMED = 12
_LONGEST_LINE = 300  # characters; no more than these fit across a page


@dataclass(frozen=True)
class Glyph:
    """A shape in a typeface, and the characters that it stands for in a search."""

    typeface: Typeface
    number: int
    text: str


@dataclass(frozen=True)
class Words:
    """A line of text that is ready to be drawn.

    Args:
        glyphs: each with how far right of the line's start and above its baseline it is, in ems.
        width: in ems.
        missing: the letters that no typeface has, which are drawn as boxes.
    """

    glyphs: tuple[tuple[Glyph, float, float], ...]
    width: float
    missing: tuple[str, ...]


@dataclass(frozen=True)
class _Manner:
    """What the letters of a run share. A run is shaped in one piece."""

    typeface: Typeface | None
    script: str
    level: int


def _is_unseen(character: str) -> bool:
    """Joiners and variation selectors only steer the shaping, so a font need not have them."""
    is_selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    return is_selector or unicodedata.category(character) == "Cf"


def _letters(text: str) -> list[str]:
    """Each character together with the marks on it."""
    letters: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        is_mark = unicodedata.category(character).startswith("M")
        if letters and (is_mark or _is_unseen(character)):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


@lru_cache(maxsize=4096)
def _script_of(character: str) -> str | None:
    """Its code in ISO 15924. Spaces, digits, signs and marks, which scripts share, have none.

    >>> _script_of("a"), _script_of("א"), _script_of("3")
    ('Latn', 'Hebr', None)
    """
    buffer = harfbuzz.Buffer()
    buffer.add_codepoints([ord(character)])
    buffer.guess_segment_properties()
    script: str | None = buffer.script
    return script


def _manners(letters: list[str], style: Style) -> Iterator[_Manner]:
    before = _Manner(None, "", 0)
    for letter, level in zip(letters, levels_of(letters), strict=True):
        seen = "".join(character for character in letter if not _is_unseen(character))
        own_script = _script_of(letter[0]) or before.script
        if own_typeface(style).has(seen):
            typeface: Typeface | None = own_typeface(style)
        elif before.typeface and before.script == own_script and before.typeface.has(seen):
            typeface = before.typeface  # letters join only within one typeface
        else:
            typeface = typeface_with(seen, style)
        before = _Manner(typeface, own_script, level)
        yield before


def _shaped_run(
    text: str, typeface: Typeface, level: int
) -> Iterator[tuple[Glyph, harfbuzz.GlyphPosition]]:
    buffer = harfbuzz.Buffer()
    buffer.add_codepoints([ord(character) for character in text])
    buffer.direction = "rtl" if level % 2 else "ltr"
    buffer.language = "und"  # undetermined; it would otherwise follow the computer's locale
    buffer.guess_segment_properties()
    harfbuzz.shape(typeface.font, buffer)
    starts = sorted({info.cluster for info in buffer.glyph_infos})
    unclaimed = {start: text[start:stop] for start, stop in pairwise([*starts, len(text)])}
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        yield Glyph(typeface, info.codepoint, unclaimed.pop(info.cluster, "")), position


@lru_cache(maxsize=4096)  # chord symbols and syllables come again and again
def shaped(text: str, style: Style) -> Words:
    """The text on one line."""
    letters = _letters(text)
    runs = []
    missing = []
    in_manners = zip(letters, _manners(letters, style), strict=True)
    for manner, group in groupby(in_manners, key=lambda pair: pair[1]):
        run = [letter for letter, _ in group]
        text = "".join(run)
        if manner.typeface is None:
            missing += run
            text = _BOX * len(run)
        typeface = manner.typeface or own_typeface(style)
        runs.append((manner.level, _shaped_run(text, typeface, manner.level)))

    glyphs = []
    pen = 0
    for shaped_run in from_left_to_right(runs):
        for glyph, position in shaped_run:
            glyphs.append((glyph, (pen + position.x_offset) / EM, position.y_offset / EM))
            pen += position.x_advance
    return Words(tuple(glyphs), pen / EM, tuple(missing))


def shortened(text: str, style: Style, most_ems: float) -> str:
    """The text, or as much of its beginning as fits into this width together with an ellipsis."""
    if len(text) <= _LONGEST_LINE and shaped(text, style).width <= most_ems:
        return text
    kept = text[:_LONGEST_LINE]
    while kept and (width := shaped(kept + _ELLIPSIS, style).width) > most_ems:
        kept = kept[: int(len(kept) * most_ems / width)]
    return kept + _ELLIPSIS


@lru_cache(maxsize=1024)
def as_svg_path(words: Words) -> str:
    """The `d` of a path with their outlines, in the units of `EM`. Its y runs upwards."""
    pen = SvgPen()
    for glyph, across, up in words.glyphs:
        pen.origin = complex(across, up) * EM
        glyph.typeface.font.draw_glyph_with_pen(glyph.number, pen)
    return " ".join(pen.commands)


def name_missing(letters: Sequence[str], document: str) -> None:
    """Tells the user of the letters, if any, that are boxes in a `document` such as "PDF"."""
    distinct = list(dict.fromkeys(letters))
    if not distinct:
        return
    named = " ".join(distinct[:_MOST_LETTERS_NAMED])
    if len(distinct) > _MOST_LETTERS_NAMED:
        named += f" and {len(distinct) - _MOST_LETTERS_NAMED} more"
    remark(
        f"the {document} has boxes in place of {named}, which no font on this computer has; "
        "install a font for that script, such as one of the Noto fonts"
    )
