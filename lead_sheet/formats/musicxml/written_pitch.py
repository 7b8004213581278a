"""A part that is not read at concert pitch: under a capo, or by a transposing instrument."""

from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.elements import add, add_direction, contains, first_measure
from lead_sheet.formats.musicxml.measures import walk
from lead_sheet.formats.musicxml.staves import add_clef
from lead_sheet.formats.musicxml.transposing import transpose_part
from lead_sheet.formats.scoring import Scoring
from lead_sheet.formats.xml_tree.editing import move_after, remove_all, remove_children
from lead_sheet.remarks import collected_remarks
from lead_sheet.sheet import LeadSheet

LABEL_ID = "chordsmith-label"  # of the words that say how the part is read
_STEPS_AN_OCTAVE = 7
# The children of <attributes>, in the order that the standard asks for.
_ATTRIBUTES = (
    *("footnote", "level", "divisions", "key", "time", "staves", "part-symbol", "instruments"),
    *("clef", "staff-details", "transpose", "for-part", "directive", "measure-style"),
)


def _add_transpose(attributes: Element, semitones: int, fifths: int) -> None:
    """The interval leads from what is written to what sounds."""
    steps = (7 * semitones - fifths) // 12  # a fifth has 7 semitones and 4 steps of the scale
    octaves = int(semitones / 12)
    transpose = add(attributes, "transpose")
    add(transpose, "diatonic", steps - _STEPS_AN_OCTAVE * octaves)
    add(transpose, "chromatic", semitones - 12 * octaves)
    if octaves:
        add(transpose, "octave-change", octaves)


def mark_written_pitch(part: Element, sounding: LeadSheet, scoring: Scoring) -> None:
    """Say how the part is read, in words for its player and so that programs play it in tune."""
    measure = first_measure(part)
    attributes = measure.findall("attributes")[0]
    semitones, fifths = scoring.written_interval(sounding)
    if semitones:
        _add_transpose(attributes, -semitones, -fifths)
    label = scoring.instrument.label if scoring.instrument else f"Capo {sounding.capo}"
    words = add_direction(measure, "words", label)
    words.set("id", LABEL_ID)
    move_after(measure, words, attributes)


def remove_label(part: Element) -> None:
    measure = first_measure(part)
    remove_children(measure, measure.findall(f"direction[@id='{LABEL_ID}']"))


def rewrite_for_instrument(part: Element, sounding: LeadSheet, scoring: Scoring) -> None:
    """Put a user's own part, with all its markings, into the instrument's key and clef."""
    assert scoring.instrument
    with collected_remarks():  # they were made when the score was first read
        transpositions = {measure.transposition for measure in walk(part)}
    has_staves = part.findtext("measure/attributes/staves", "1").strip() != "1"
    has_shifts = contains(part, "octave-shift") or contains(part, "for-part")
    if has_staves or len(transpositions) > 1 or has_shifts:
        raise InputError("the part is not one that a single instrument could read")
    [own] = transpositions
    semitones, fifths = scoring.written_interval(sounding)
    transpose_part(part, own.semitones + semitones, own.fifths + fifths)

    remove_label(part)
    remove_all(part, "clef", "transpose")
    measure = first_measure(part)
    attributes = next((child for child in measure if child.tag in ("attributes", "note")), None)
    if attributes is None or attributes.tag == "note":
        attributes = Element("attributes")
        measure.insert(0, attributes)
    add_clef(attributes, scoring.instrument.clef)
    mark_written_pitch(part, sounding, scoring)
    known = [child for child in attributes if child.tag in _ATTRIBUTES]
    others = [child for child in attributes if child.tag not in _ATTRIBUTES]
    attributes[:] = others + sorted(known, key=lambda child: _ATTRIBUTES.index(child.tag))
