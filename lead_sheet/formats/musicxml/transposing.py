"""A whole score moved to another key, with all its parts and markings."""

from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.elements import (
    ACCIDENTALS,
    add,
    children_of,
    contains,
    first_measure,
    read_spelling,
    whole_number,
)
from lead_sheet.formats.musicxml.melody import is_rhythm_slash
from lead_sheet.formats.xml_tree.editing import move_after, remove_all
from lead_sheet.theory.key import MAX_SHARPS
from lead_sheet.theory.pitch import Spelling
from lead_sheet.theory.transposition import moved_name

# What would be wrong in another key, and cannot be worked out again.
_BOUND_TO_KEY = ("staff-tuning", "key-step", "numeral-key", "figured-bass", "harp-pedals")
_OCTAVES = range(10)  # that MusicXML has
_ENHARMONIC = 12  # fifths between two names of one pitch


def _respell(element: Element, prefix: str, name: Spelling) -> None:
    remove_all(element, f"{prefix}alter")
    step = element.findall(f"{prefix}step")[0]
    step.text = name.step
    if step.get("text"):  # its name in another language
        del step.attrib["text"]
    if name.alter:
        move_after(element, add(element, f"{prefix}alter", name.alter), step)


def _move_note(note: Element, semitones: int, fifths: int) -> None:
    """Its accidental is needed exactly where it was before, as the signature moves too."""
    pitch = note.find("pitch")
    if pitch is None or is_rhythm_slash(children_of(note)):
        return
    old = read_spelling(pitch)
    new = old.shifted(fifths)
    if new.alter not in ACCIDENTALS:
        new = new.simplified()
    old_pitch = old.in_octave(whole_number(pitch, "octave"))
    octave = new.octave_of(old_pitch + semitones)
    if octave not in _OCTAVES:
        raise InputError("a note would leave the staff")
    _respell(pitch, "", new)
    pitch.findall("octave")[0].text = str(octave)
    for accidental in note.findall("accidental"):
        accidental.text = ACCIDENTALS[new.alter]
    # Places on the page and on the instrument are left to the program and the player.
    note.attrib.pop("default-y", None)
    if note.findtext("stem") in ("up", "down"):
        remove_all(note, "stem")
    remove_all(note, "string", "fret")


def _move_symbol(harmony: Element, fifths: int) -> None:
    remove_all(harmony, "frame")
    for element in harmony.findall("root") + harmony.findall("bass"):
        prefix = f"{element.tag}-"
        _respell(element, prefix, moved_name(read_spelling(element, prefix), fifths))


def _add_signature_of_c(part: Element) -> None:
    """Spell out the signature in which a part that has none is read."""
    attributes = Element("attributes")
    first_measure(part).insert(0, attributes)
    key = add(attributes, "key")
    add(key, "fifths", 0)


def _move_signature(key: Element, fifths: int) -> int:
    """Move a <key>, and return by how many fifths. Past seven accidentals it is respelled."""
    sharps = whole_number(key, "fifths", 0)
    if sharps + fifths > MAX_SHARPS:
        fifths -= _ENHARMONIC
    elif sharps + fifths < -MAX_SHARPS:
        fifths += _ENHARMONIC
    key.findall("fifths")[0].text = str(sharps + fifths)
    remove_all(key, "cancel")
    return fifths


def transpose_part(part: Element, semitones: int, fifths: int) -> None:
    """`fifths` is the same interval on the line of fifths, for the spelling."""
    for tag in _BOUND_TO_KEY:
        if contains(part, tag):
            raise InputError(f"<{tag}> cannot be transposed")
    if part.find("measure/attributes/key") is None and contains(part, "pitch"):
        _add_signature_of_c(part)
    fifths_here = fifths  # as the latest signature has moved
    for element in [each for each in part.iter() if each.tag in ("key", "note", "harmony")]:
        if element.tag == "note":
            _move_note(element, semitones, fifths_here)
        elif element.tag == "harmony":
            _move_symbol(element, fifths_here)
        elif element.find("fifths") is not None:
            fifths_here = _move_signature(element, fifths)


def transpose_score(score: Element, semitones: int, fifths: int) -> None:
    """Move every part, as `transpose_part` does."""
    for part in score.findall("part"):
        transpose_part(part, semitones, fifths)
