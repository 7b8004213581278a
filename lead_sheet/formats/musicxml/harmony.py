"""The <harmony> element, read and written."""

import re
from collections.abc import Hashable
from contextlib import suppress
from itertools import takewhile
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.elements import add, read_spelling, whole_number
from lead_sheet.formats.xml_tree.editing import index_of
from lead_sheet.theory.chord import NO_CHORD, Chord
from lead_sheet.theory.key import Key
from lead_sheet.theory.pitch import Degree, Spelling
from lead_sheet.theory.quality import KINDS, Degrees, Quality, closest_kind

_KINDS = {kind.musicxml: kind.degrees for kind in KINDS if kind.musicxml}
# Kinds that are read but never written: classical ones, and those of older programs.
_OTHER_KINDS = {
    "neapolitan": "1 3 5",
    "italian": "1 3 #6",
    "french": "1 3 #4 #6",
    "german": "1 3 5 #6",
    "tristan": "1 #4 #6 #9",
    "dominant-seventh": "1 3 5 b7",
    "half-diminished-seventh": "1 b3 b5 b7",
    "minor-major": "1 b3 5 7",
    "minor-major-seventh": "1 b3 5 7",
    "augmented-ninth": "1 3 #5 b7 9",
    "augmented-major-seventh": "1 3 #5 7",
    "suspended-fourth-seventh": "1 4 5 b7",
}
# Older programs save the suffix as it was typed, in place of a kind. These are orders of
# writing that a chart does not use, each with the usual one.
_TYPED_ORDERS = (
    (r"^sus([24])(7|9|13)", r"\2sus\1"),  # sus47 is 7sus4
    (r"(5|9|11|13)([b#])$", r"\2\1"),  # 79b is 7b9
)
_TYPED_BASS = re.compile(r"(.*)/([A-G][#b]?)")  # as in min/G

_ROOT_ALONE = frozenset({Degree(1)})
_DIMINISHED_TRIAD = {Degree(3, -1), Degree(5, -1)}
_HIGHEST_DEGREE = 15
_DOUBLE_ACCIDENTAL = 2
_AN_OCTAVE_LOWER = {8: 1, 10: 3, 12: 5, 14: 7, 15: 1}  # degrees that no symbol names
_LOWERED_IN_MINOR = (3, 6, 7)


def _at_most_double(alter: int) -> int:
    return max(-_DOUBLE_ACCIDENTAL, min(alter, _DOUBLE_ACCIDENTAL))


def _typed_kind(suffix: str) -> tuple[Degrees, Spelling | None]:
    bass = None
    if slash := _TYPED_BASS.fullmatch(suffix):
        suffix, bass = slash[1], Spelling.parse(slash[2])
    for pattern, replacement in _TYPED_ORDERS:
        suffix = re.sub(pattern, replacement, suffix)
    return Quality.parse(suffix).degrees, bass


def _read_kind(name: str, text: str, has_degrees: bool) -> tuple[Degrees, Spelling | None]:
    """The degrees of a <kind> before any <degree> is applied, and a bass typed into it.

    `name` is the element's content, and `text` the attribute that says how it is printed.
    """
    if name in _KINDS:
        return _KINDS[name], None
    if name.lower() in _OTHER_KINDS:
        degrees = _OTHER_KINDS[name.lower()].split()
        return frozenset(Degree.parse(degree) for degree in degrees), None
    if name == "other" and has_degrees:
        return _ROOT_ALONE, None
    suffix = text if name in ("", "other") else name
    for typed in (suffix, text or suffix):
        with suppress(KeyError):
            return _typed_kind(typed)
    raise InputError(f"unknown chord kind {suffix[:40]!r}")


def _with_added(degrees: Degrees, number: int, alter: int) -> Degrees:
    if number == 7:
        # An added seventh is minor by the standard; programs that write -1 for it mean the same.
        lowest = -2 if degrees >= _DIMINISHED_TRIAD else -1
        alter = max(alter - 1, lowest)
    elif number == 2 and not alter and any(degree.number == 3 for degree in degrees):
        number = 9
    elif number > 7:  # 13(b9) has no natural ninth, though programs write it as an addition
        degrees -= {Degree(number)}
    return degrees | {Degree(number, alter)}


def _with_change(degrees: Degrees, change: Element) -> Degrees:
    """The degrees after a <degree> has added, altered or subtracted one."""
    number = whole_number(change, "degree-value")
    alter = whole_number(change, "degree-alter", 0)
    if not 1 <= number <= _HIGHEST_DEGREE or abs(alter) > _DOUBLE_ACCIDENTAL:
        raise InputError(f"impossible chord degree {number}, altered by {alter}")
    number = _AN_OCTAVE_LOWER.get(number, number)
    same_number = {degree for degree in degrees if degree.number == number}
    verb = (change.findtext("degree-type") or "").strip()
    if verb == "subtract":
        return degrees - same_number
    if verb == "alter" and same_number:
        altered = Degree(number, _at_most_double(max(same_number).alter + alter))
        return (degrees - same_number) | {altered}
    return _with_added(degrees, number, alter)


def _numeral_root(numeral: Element, key: Key) -> Spelling:
    local = numeral.find("numeral-key")
    if local is not None:
        minor = "minor" in (local.findtext("numeral-mode") or "")
        key = Key.from_signature(whole_number(local, "numeral-fifths"), minor)
    step = whole_number(numeral, "numeral-root")
    alter = whole_number(numeral, "numeral-alter", 0)
    if key.minor and step in _LOWERED_IN_MINOR:
        alter -= 1
    return key.tonic.shifted(Degree(step, _at_most_double(alter)).fifths)


def names_a_chord(harmony: Element) -> bool:
    """False for an alternative reading, or an analysis that gives no root."""
    has_root = harmony.find("root") is not None or harmony.find("numeral") is not None
    return harmony.get("type") != "alternate" and (has_root or harmony.findtext("kind") == "none")


def content_of(harmony: Element) -> Hashable:
    """All that decides which chord it names, and nothing of its place on the page."""
    elements = [(each.tag, each.text, each.get("text"), len(each)) for each in harmony.iter()]
    return harmony.get("type"), *elements


def _read_root(harmony: Element, key: Key) -> Spelling:
    root = harmony.find("root")
    if root is not None:
        return read_spelling(root, "root-")
    numeral = harmony.find("numeral")
    assert numeral is not None
    return _numeral_root(numeral, key)


def _first_chord_details(harmony: Element, kind: Element | None) -> list[Element]:
    """The children after the first <kind>, up to the next one in a polychord."""
    following = harmony[:] if kind is None else harmony[index_of(harmony, kind) + 1 :]
    return list(takewhile(lambda element: element.tag != "kind", following))


def read_harmony(harmony: Element, key: Key) -> Chord | None:
    """The chord as written, or None for N.C. Of a polychord, it is the first.

    `key` is the one in which a Roman numeral counts.
    """
    kind = harmony.find("kind")
    name = ""
    text = ""
    if kind is not None:
        name = (kind.text or "").strip()
        text = kind.get("text", "").strip()
    if name == "none" or text == NO_CHORD:
        return None
    root = _read_root(harmony, key)

    details = _first_chord_details(harmony, kind)
    changes = [element for element in details if element.tag == "degree"]
    degrees, typed_bass = _read_kind(name, text, has_degrees=bool(changes))
    for change in changes:
        degrees = _with_change(degrees, change)
    if text in ("alt", "7alt") and name == "dominant":
        degrees = Quality.parse(text).degrees
    degrees = degrees or _ROOT_ALONE

    bass = typed_bass or root
    for element in details:
        if element.tag == "bass":
            bass = read_spelling(element, "bass-")
        elif element.tag == "inversion":
            inversion = whole_number(harmony, "inversion", 0)
            if 0 < inversion < len(degrees):
                bass = root.shifted(sorted(degrees)[inversion].fifths)
    return Chord(root, Quality(degrees), bass)


def _add_spelling(harmony: Element, tag: str, name: Spelling) -> None:
    element = add(harmony, tag)
    add(element, f"{tag}-step", name.step)
    if name.alter:
        add(element, f"{tag}-alter", name.alter)


def _add_change(harmony: Element, verb: str, number: int, alter: int) -> None:
    element = add(harmony, "degree", print_object="no")  # the kind's text has it already
    add(element, "degree-value", number)
    add(element, "degree-alter", alter)
    add(element, "degree-type", verb)


def _add_changes(harmony: Element, kind: Degrees, target: Degrees) -> None:
    """Add the <degree> elements that lead from the degrees of the kind to those of the chord."""
    unwanted = {degree.number: degree for degree in kind - target}
    for degree in sorted(target - kind):
        if degree.number in unwanted:
            old = unwanted.pop(degree.number)
            _add_change(harmony, "alter", degree.number, degree.alter - old.alter)
        elif degree.number == 7:  # an added seventh counts from the minor one
            _add_change(harmony, "add", degree.number, degree.alter + 1)
        else:
            _add_change(harmony, "add", degree.number, degree.alter)
    for number in sorted(unwanted):
        _add_change(harmony, "subtract", number, 0)


def harmony_element(chord: Chord | None) -> Element:
    """A new <harmony> for a chord, or for N.C. if it is None."""
    harmony = Element("harmony")
    if chord is None:
        root = add(harmony, "root")  # the standard asks for one, so it is hidden
        add(root, "root-step", "C", text="")
        add(harmony, "kind", "none", text=NO_CHORD)
        return harmony
    kind = closest_kind(chord.quality.degrees, in_musicxml=True)
    _add_spelling(harmony, "root", chord.root)
    add(harmony, "kind", kind.musicxml, text=str(chord.quality))
    if chord.bass != chord.root:
        _add_spelling(harmony, "bass", chord.bass)
    _add_changes(harmony, kind.degrees, chord.quality.degrees)
    return harmony
