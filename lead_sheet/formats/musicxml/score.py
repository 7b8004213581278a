"""A new MusicXML score from a lead sheet."""

from xml.etree.ElementTree import Element

from lead_sheet.formats.musicxml.arrangement import add_arrangement
from lead_sheet.formats.musicxml.elements import add
from lead_sheet.formats.musicxml.keys import add_mode_field
from lead_sheet.formats.musicxml.rewrite import replace_chords
from lead_sheet.formats.musicxml.staves import add_measures
from lead_sheet.formats.musicxml.tempo_marks import set_tempo
from lead_sheet.formats.musicxml.written_pitch import mark_written_pitch
from lead_sheet.formats.scoring import LEAD_SHEET, Scoring
from lead_sheet.playing.parts import Clef, Staff
from lead_sheet.sheet import LeadSheet, Note
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import written_key
from lead_sheet.theory.transposition import in_writable_key
from lead_sheet.titles import plain

_LOWEST_IN_TREBLE_CLEF = 57  # A3, for the melody's mean pitch


def _usual_clef(notes: tuple[Note, ...]) -> Clef:
    is_low = sum(note.pitch for note in notes) < _LOWEST_IN_TREBLE_CLEF * len(notes)
    return "bass" if is_low else "treble"


def _add_header(score: Element, sheet: LeadSheet, home: Key) -> None:
    work = add(score, "work")
    add(work, "work-title", plain(sheet.title))
    identification = add(score, "identification")
    if sheet.composer:
        add(identification, "creator", plain(sheet.composer), type="composer")
    encoding = add(identification, "encoding")
    add(encoding, "software", "chordsmith")
    add_mode_field(identification, home)
    add(score, "part-list")


def _add_lead_staff(score: Element, sheet: LeadSheet, home: Key, scoring: Scoring) -> None:
    """`sheet` is as it is read."""
    entry = add(score.findall("part-list")[0], "score-part", id="P1")
    add(entry, "part-name", "Melody" if scoring.part else None, print_object="no")
    clef = scoring.instrument.clef if scoring.instrument else _usual_clef(sheet.notes)
    part = add(score, "part", id="P1")
    add_measures(part, [Staff(clef, (sheet.notes,))], sheet, home, is_top=True)


def new_score(sounding: LeadSheet, scoring: Scoring = LEAD_SHEET) -> Element:
    """A staff with the melody, chord symbols and lyrics, and under it any arranged part.

    That staff is as fingered under a capo, and as the scoring's instrument reads it.
    """
    sheet = scoring.as_read(sounding)
    home = written_key(sheet)
    score = Element("score-partwise", version="4.0")
    _add_header(score, sheet, home)
    if scoring.has_lead_staff(sounding):
        _add_lead_staff(score, sheet, home, scoring)
    if scoring.part:
        concert = in_writable_key(sounding)
        add_arrangement(score, scoring.part, concert, written_key(concert))
    set_tempo(score, sheet)
    replace_chords(score, 0, sheet)
    if sounding.capo or scoring.instrument:
        mark_written_pitch(score.findall("part")[0], sounding, scoring)
    return score
