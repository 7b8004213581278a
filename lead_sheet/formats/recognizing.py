"""Telling a format by its content, whatever its file is called."""

import re

from lead_sheet.formats.common.content import Content
from lead_sheet.formats.ireal.link import LINK
from lead_sheet.formats.typed_melody import is_melody

ABC_KEY_FIELD = re.compile(r"(?m)^[ \t]*K:")
_WEB_PAGE = re.compile(r"\s*<(?:!|html)", re.IGNORECASE)
_PROLOGUE_LENGTH = 1000  # the root element of a score comes within this many characters


def is_zip(content: Content) -> bool:
    return content.data.startswith(b"PK\x03\x04")


def is_midi(content: Content) -> bool:
    """A standard MIDI file, or one in a RIFF container."""
    return content.data.startswith(b"MThd") or content.data[8:12] == b"RMID"


def is_musicxml_file(content: Content) -> bool:
    return b"<score-" in content.data[:_PROLOGUE_LENGTH]


def is_musicxml_text(content: Content) -> bool:
    """A score that was pasted, or whose file is in an encoding such as UTF-16."""
    return "<score-" in content.text[:_PROLOGUE_LENGTH]


def has_ireal_link(content: Content) -> bool:
    """A link in a comment of an ABC file does not count."""
    return content.suffix != ".abc" and bool(LINK.search(content.text))


def is_web_page(content: Content) -> bool:
    return bool(_WEB_PAGE.match(content.text))


def is_abc(content: Content) -> bool:
    return bool(ABC_KEY_FIELD.search(content.text))


def is_typed_melody(content: Content) -> bool:
    if content.wanted == "chords":
        return False
    return is_melody(content.text, expected=content.wanted == "melody")
