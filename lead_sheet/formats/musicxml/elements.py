"""Reads and writes the small elements of MusicXML: numbers, note names and note values."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from xml.etree.ElementTree import Element, SubElement

from lead_sheet.errors import InputError
from lead_sheet.theory.pitch import STEPS, Spelling

Children = dict[str, Element]  # by tag

# The length of each <type> in quarter notes, from the longest down.
_TYPES = "maxima long breve whole half quarter eighth 16th 32nd 64th".split()
NOTE_VALUES = {name: Fraction(32, 2**index) for index, name in enumerate(_TYPES)}
ACCIDENTALS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}

_TOO_MANY_DIGITS = 24
_TRIPLE_ACCIDENTAL = 3


@lru_cache(maxsize=4096)
def number(text: str | None, tag: str) -> Fraction:
    """The number in the text of an element. `tag` names the element in an error."""
    digits = (text or "").strip()
    # An exponent could make a number too large to work with.
    if len(digits) < _TOO_MANY_DIGITS and "e" not in digits.lower():
        with suppress(ValueError, ZeroDivisionError):
            return Fraction(digits)
    raise InputError(f"<{tag}> should be a number, not {digits[:_TOO_MANY_DIGITS]!r}")


def children_of(parent: Element) -> Children:
    return {child.tag: child for child in parent[:]}  # a list is walked faster


def text_of(children: Children, tag: str) -> str | None:
    return children[tag].text if tag in children else None


def contains(element: Element, tag: str) -> bool:
    """Whether this tag stands at any depth in the element."""
    return next(element.iter(tag), None) is not None


def first_measure(part: Element) -> Element:
    """For a part that has measures."""
    return next(child for child in part if child.tag == "measure")


def whole_number(parent: Element, tag: str, default: int | None = None) -> int:
    """The number in a child. Without a `default`, a missing or empty child is an error."""
    text = parent.findtext(tag)
    if default is not None and not (text or "").strip():
        return default
    value = number(text, tag)
    if value.denominator != 1:
        cause = "microtones cannot be harmonized" if "alter" in tag else "it must be whole"
        raise InputError(f"<{tag}> is {text}: {cause}")
    return int(value)


def read_spelling(parent: Element, prefix: str = "") -> Spelling:
    """The note name in the children <step> and <alter>, whose tags may have a `prefix`."""
    step = (parent.findtext(f"{prefix}step") or "").strip().upper()
    if len(step) != 1 or step not in STEPS:
        raise InputError(f"<{prefix}step> should be a letter from A to G, not {step[:20]!r}")
    alter = whole_number(parent, f"{prefix}alter", 0)
    if abs(alter) > _TRIPLE_ACCIDENTAL:
        raise InputError(f"<{prefix}alter> of {alter} is more than a triple accidental")
    return Spelling.of(step, alter)


@lru_cache(maxsize=256)
def type_of(length: Fraction) -> str:
    """The longest <type> that fits into so many quarter notes, or else the shortest there is."""
    for name, value in NOTE_VALUES.items():
        if value <= length:
            return name
    return _TYPES[-1]


def add(parent: Element, tag: str, value: object = None, /, **attributes: str) -> Element:
    """Append a child whose text is `value`. Underscores in attribute names become hyphens."""
    child = SubElement(parent, tag)
    for name, text in attributes.items():
        child.set(name.replace("_", "-"), text)
    if value is not None:
        child.text = str(value)
    return child


def add_direction(measure: Element, tag: str, text: str | None = None, **sound: str) -> Element:
    """Append a <direction> that prints a `tag` above the staff. `sound` says how it is played."""
    direction = add(measure, "direction", placement="above")
    direction_type = add(direction, "direction-type")
    add(direction_type, tag, text)
    if sound:
        add(direction, "sound", **sound)
    return direction
