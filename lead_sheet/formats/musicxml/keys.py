"""The key signatures of a MusicXML part, read and written."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from lead_sheet.formats.musicxml.elements import add, whole_number
from lead_sheet.formats.musicxml.measures import Measure
from lead_sheet.theory.key import MAX_SHARPS, Key
from lead_sheet.theory.mode import MODES, mode_named

# <mode> has no word for these. It gets the nearest mode that has the same tonic and signature,
# and a field among the score's miscellaneous ones gets the true name.
_NEAREST_MODES = {"phrygian dominant": "phrygian", "blues": "major"}
_MODE_FIELD = "chordsmith-mode"
_MODE_PATH = f"identification/miscellaneous/miscellaneous-field[@name='{_MODE_FIELD}']"


def read_signature(attributes: Element) -> Key | None:
    """The key as written; None if there is none, or none that sharps or flats can state."""
    key = attributes.find("key")
    if key is None or key.findtext("fifths") is None:
        return None
    sharps = whole_number(key, "fifths", 0)
    if abs(sharps) > 2 * MAX_SHARPS:
        return None
    mode = mode_named((key.findtext("mode") or "").strip())
    return Key.from_signature(sharps, mode or "major")


def concert_keys(measures: Sequence[Measure]) -> Iterator[Key | None]:
    """The key of each measure, at concert pitch."""
    written = None
    sounding = None
    for measure in measures:
        for attributes in measure.element.findall("attributes"):
            written = read_signature(attributes) or written
            if written:
                sounding = written.shifted(measure.transposition.fifths)
        yield sounding


def in_named_mode(key: Key | None, score: Element) -> Key | None:
    """The key in the mode that `add_mode_field` has named, if that still fits its signature."""
    mode = " ".join(score.findtext(_MODE_PATH, "").split())
    if key and mode in MODES and MODES[mode].signature == MODES[key.mode].signature:
        return Key(key.tonic, mode)
    return key


def add_signature(attributes: Element, key: Key) -> None:
    signature = add(attributes, "key")
    add(signature, "fifths", key.sharps)
    add(signature, "mode", _NEAREST_MODES.get(key.mode, key.mode))


def add_mode_field(identification: Element, key: Key) -> None:
    """Name the key's mode, if <mode> has no word for it."""
    if key.mode in _NEAREST_MODES:
        fields = add(identification, "miscellaneous")
        add(fields, "miscellaneous-field", key.mode, name=_MODE_FIELD)
