"""The typefaces for words: those that come with verovio, and then those of this computer."""

import os
import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import uharfbuzz as harfbuzz

from lead_sheet.formats.engraving.engraver import font_css
from lead_sheet.formats.pdf.web_fonts import unpacked

EM = 1000  # glyphs are measured in thousandths of the font size
TEXT_FAMILY = "Liberation"
MUSIC_FAMILY = "Leipzig"

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}
_PICTURE_TABLES = {"CBDT", "COLR", "sbix"}  # emoji in colour, whose outlines are blank
_EMBEDDING_FLAGS = slice(8, 10)  # `fsType`, in the table OS/2
_USAGE_BITS = 0x000E
_RESTRICTED = 0x0002
_BITMAPS_ONLY = 0x0200
_REGULAR_WEIGHT = 400
_BOLD_WEIGHT = 700
_NORMAL_WIDTH = 100
# Parts of file names, with those first that look most like the Times of the other words.
_PREFERRED = ("liberationserif", "times", "stixgeneral", "serif", "noto", "dejavusans")


@dataclass(frozen=True)
class Style:
    family: str = TEXT_FAMILY
    bold: bool = False
    italic: bool = False


class Typeface:
    """One face of a font file, such as its bold one."""

    def __init__(self, face: harfbuzz.Face) -> None:
        self.font = harfbuzz.Font(face)
        self.font.scale = (EM, EM)

    def has(self, letters: str) -> bool:
        return all(self.font.get_nominal_glyph(ord(letter)) for letter in letters)

    def distance_from(self, style: Style) -> tuple[bool, float, float]:
        """Least for the face of a family that is most like the style."""
        is_italic = bool(self.font.get_style_value(harfbuzz.StyleTag.ITALIC))
        weight = self.font.get_style_value(harfbuzz.StyleTag.WEIGHT)
        width = self.font.get_style_value(harfbuzz.StyleTag.WIDTH)
        wanted_weight = _BOLD_WEIGHT if style.bold else _REGULAR_WEIGHT
        return is_italic != style.italic, abs(weight - wanted_weight), abs(width - _NORMAL_WIDTH)


@cache
def own_typeface(style: Style) -> Typeface:
    """The face for which verovio spaces its words. A music font has only a regular one."""
    rules = font_css(style.family).split("@font-face")[1:]
    weight = "font-weight: bold" if style.bold else "font-weight: normal"
    slant = "font-style: italic" if style.italic else "font-style: normal"
    rule = next((rule for rule in rules if weight in rule and slant in rule), rules[0])
    [packed] = re.findall(r"base64,([^)]*)\)", rule)
    return Typeface(harfbuzz.Face(unpacked(b64decode(packed))))


def _font_folders() -> Iterator[str]:
    """Where Linux, macOS and Windows keep fonts."""
    yield from ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
    yield from ("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts")
    if os.name == "nt":
        yield os.path.expandvars(r"%WINDIR%\Fonts")
        yield os.path.expandvars(r"%LOCALAPPDATA%\Microsoft\Windows\Fonts")


def _font_files() -> list[Path]:
    files = []
    for folder in _font_folders():
        for parent, _, names in os.walk(os.path.expanduser(folder)):
            files += [Path(parent, name) for name in names if name.lower().endswith(_SUFFIXES)]
    # Last Resort claims every character, and draws a box for it.
    return sorted(file for file in files if "lastresort" not in file.name.lower())


def _can_be_embedded(face: harfbuzz.Face) -> bool:
    """Whether it has outlines, and its licence lets a document hold them."""
    tables = set(face.table_tags)
    if not tables & _OUTLINE_TABLES or tables & _PICTURE_TABLES:
        return False
    flags = int.from_bytes(face.reference_table("OS/2").data[_EMBEDDING_FLAGS])
    return flags & _USAGE_BITS != _RESTRICTED and not flags & _BITMAPS_ONLY


def _preference(file: Path) -> int:
    name = file.name.lower()
    return next((rank for rank, part in enumerate(_PREFERRED) if part in name), len(_PREFERRED))


@cache
def _installed() -> list[tuple[int, Typeface]]:
    """Each face with its preference. The files are mapped into memory, and not read whole."""
    found = []
    for file in _font_files():
        try:
            blob = harfbuzz.Blob.from_file_path(file)
        except harfbuzz.HarfBuzzError:  # a broken link, or a file that we may not read
            continue
        faces = [harfbuzz.Face(blob, index) for index in range(harfbuzz.Face(blob).count)]
        found += [(_preference(file), Typeface(face)) for face in faces if _can_be_embedded(face)]
    return found


@cache
def _installed_by_likeness(style: Style) -> list[Typeface]:
    ranked = sorted(_installed(), key=lambda entry: (entry[0], entry[1].distance_from(style)))
    return [typeface for _, typeface in ranked]


def typeface_with(letters: str, style: Style) -> Typeface | None:
    """The first that has all the letters. The computer's fonts are opened only if ours lack one."""
    for own_style in (style, Style(MUSIC_FAMILY)):
        if own_typeface(own_style).has(letters):
            return own_typeface(own_style)
    return next((each for each in _installed_by_likeness(style) if each.has(letters)), None)
