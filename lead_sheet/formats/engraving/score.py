"""The MusicXML score that is engraved for a lead sheet."""

import re
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element

from lead_sheet.beats import spread_stacked
from lead_sheet.formats.engraving.lettering import padded
from lead_sheet.formats.engraving.marks import leave_room, printed_marks
from lead_sheet.formats.musicxml.elements import add
from lead_sheet.formats.musicxml.harmony import read_harmony
from lead_sheet.formats.musicxml.score import new_score
from lead_sheet.formats.musicxml.written_pitch import remove_label
from lead_sheet.formats.scoring import LEAD_SHEET, Scoring
from lead_sheet.formats.xml_tree.editing import move_before, remove_all
from lead_sheet.limits import MAX_ENGRAVED_BARS, check_limit
from lead_sheet.playing.parts import Clef
from lead_sheet.sheet import LeadSheet, Note
from lead_sheet.theory.key import Key
from lead_sheet.theory.pitch import Spelling
from lead_sheet.theory.tonality import written_key
from lead_sheet.theory.transposition import in_writable_key
from lead_sheet.titles import plain

_MIDDLE_LINE = 71  # the B on it, as a MIDI pitch
_MIDDLE_LINES = {"treble": ("B", 4), "bass": ("D", 3)}
_MAX_NOTES = 16 * MAX_ENGRAVED_BARS


def _with_a_note_on_each_beat(chart: LeadSheet) -> LeadSheet:
    """The notes stand for rhythm slashes, so the key is settled before they are added."""
    times = {change.start for change in chart.chords} | {chart.length}
    for bar in chart.bars:
        beats = bar.length // bar.metre.pulse
        times.add(bar.start)
        times.update(bar.start + beat * bar.metre.pulse for beat in range(beats))
    pitch = _MIDDLE_LINE + chart.capo
    name = Spelling.of("B")
    notes = [Note(start, end - start, pitch, name) for start, end in pairwise(sorted(times))]
    return replace(chart, home=written_key(chart), notes=tuple(notes))


def _draw_as_slash(note: Element, clef: Clef) -> None:
    remove_all(note, "pitch", "accidental", "beam", "notations", "dot")
    pitch = add(note, "pitch")
    step, octave = _MIDDLE_LINES[clef]
    add(pitch, "step", step)
    add(pitch, "octave", octave)
    add(note, "stem", "none")
    add(note, "notehead", "slash")


def _spell_symbols(score: Element) -> None:
    """Chord symbols are printed as everywhere else in chordsmith."""
    for harmony in score.iter("harmony"):
        chord = read_harmony(harmony, Key.from_signature(0))
        if chord:
            remove_all(harmony, "degree")
            suffix = re.sub(r"b(?=\d)", "♭", str(chord.quality)).replace("#", "♯")
            harmony.findall("kind")[0].set("text", suffix)


def _remove_labels(score: Element) -> None:
    """The heading names the capo or the instrument, and the staves speak for themselves.

    A mark over the first bar would push its chords away.
    """
    remove_label(score.findall("part")[0])
    for name in score.iter("part-name"):
        name.text = None


def playing_notes(sounding: LeadSheet, scoring: Scoring = LEAD_SHEET) -> str:
    """The instrument, the tempo, the capo and the sum of an analysis, as the heading gives them."""
    sheet = scoring.for_instrument(sounding)
    notes = []
    if scoring.instrument:
        notes.append(scoring.instrument.label.replace("Bb", "B♭").replace("Eb", "E♭"))
    if sheet.tempo:
        notes.append(f"{sheet.tempo:.0f} beats a minute")
    if sheet.capo:
        notes.append(f"Capo {sheet.capo}")
    if sheet.is_analysed:
        notes.append(printed_marks(sheet).summary())
    return " · ".join(notes)


def _add_heading(score: Element, sheet: LeadSheet, notes: str) -> None:
    texts = {"center": sheet.title, "left": notes, "right": sheet.composer}
    for side, text in texts.items():
        is_title = side == "center"
        place = {"justify": side, "valign": "top" if is_title else "bottom"}
        size = "20" if is_title else "10"
        credit = add(score, "credit", page="1")
        add(credit, "credit-words", plain(text), default_y="1500", font_size=size, **place)
        move_before(score, credit, score.findall("part-list")[0])


def _score_of_slashes(chart: LeadSheet, scoring: Scoring) -> Element:
    score = new_score(_with_a_note_on_each_beat(in_writable_key(chart)), scoring)
    clef = scoring.instrument.clef if scoring.instrument else "treble"
    for note in score.findall("part")[0].findall("measure/note"):
        _draw_as_slash(note, clef)
    return score


def score_to_engrave(sheet: LeadSheet, scoring: Scoring = LEAD_SHEET) -> Element:
    """Always a score of our own making, so that verovio never parses a stranger's file."""
    check_limit(len(sheet.bars), MAX_ENGRAVED_BARS, "bars to engrave")
    check_limit(len(sheet.notes), _MAX_NOTES, "notes to engrave")
    shown = replace(spread_stacked(sheet), tempo=None)
    if not sheet.notes and scoring.has_lead_staff(sheet):
        score = _score_of_slashes(shown, scoring)
    else:
        score = new_score(shown, scoring)
    _remove_labels(score)
    for lower in score.findall("part")[1:]:
        remove_all(lower, "ending")  # verovio takes those of the top part for all
    _add_heading(score, sheet, playing_notes(sheet, scoring))
    _spell_symbols(score)
    if sheet.is_analysed:
        leave_room(score, printed_marks(scoring.for_instrument(sheet)))
    for mark in score.iter("rehearsal"):
        mark.set("halign", "left")  # a centred one would stick out of the start of a line
    for words in (*score.iter("text"), *score.iter("rehearsal")):
        words.text = padded(words.text or "")
    return score
