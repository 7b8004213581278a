"""MusicXML files: the user's own score with new chords and parts, or else a new score."""

from dataclasses import replace
from xml.etree.ElementTree import Element, indent

from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.archive import zip_score
from lead_sheet.formats.musicxml.arranged import (
    had_arranged_parts,
    has_arranged_parts,
    is_arranged,
    remove_arranged_parts,
)
from lead_sheet.formats.musicxml.arrangement import add_to_own_score
from lead_sheet.formats.musicxml.document import parse_document
from lead_sheet.formats.musicxml.frames import add_frames
from lead_sheet.formats.musicxml.marks import add_marks, remove_marks
from lead_sheet.formats.musicxml.rewrite import replace_chords
from lead_sheet.formats.musicxml.score import new_score
from lead_sheet.formats.musicxml.tempo_marks import set_tempo
from lead_sheet.formats.musicxml.transposing import transpose_score
from lead_sheet.formats.musicxml.written_pitch import rewrite_for_instrument
from lead_sheet.formats.scoring import LEAD_SHEET, Scoring
from lead_sheet.formats.xml_tree.parsing import Document
from lead_sheet.formats.xml_tree.writing import xml_file
from lead_sheet.part_order import order_of
from lead_sheet.remarks import remark
from lead_sheet.sheet import LeadSheet, Origin
from lead_sheet.theory.transposition import melody_interval, moved
from lead_sheet.titles import plain

_DOCTYPE = (
    '<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" '
    '"http://www.musicxml.org/dtds/partwise.dtd">\n'
)


def _music(sheet: LeadSheet) -> tuple[object, ...]:
    return sheet.bars, sheet.notes, sheet.key, sheet.capo


def _rename(score: Element, old_title: str, new_title: str) -> None:
    for title in (*score.iter("work-title"), *score.iter("movement-title")):
        if title.text and title.text.strip() == old_title:
            title.text = plain(new_title)


def _in_key_of(score: Element, before: LeadSheet, sheet: LeadSheet) -> LeadSheet:
    """Transpose the score from `before` to the key of `sheet`, and return what it then holds."""
    semitones, fifths = 0, 0
    if before.notes and sheet.notes:
        semitones, fifths = melody_interval(before, sheet)
    if semitones or fifths:
        transpose_score(score, semitones, fifths)
    return moved(before, semitones, fifths)


def _own_score(sheet: LeadSheet, origin: Origin, scoring: Scoring) -> Document | None:
    """The score that it came from, unless its music has changed by more than a transposition."""
    document = parse_document(origin.document)
    score = document.root
    melody = score.findall("part")[origin.part]
    try:
        before = _in_key_of(score, origin.as_read, sheet)
        if scoring.instrument:
            rewrite_for_instrument(melody, sheet, scoring)
    except InputError:
        return None
    needs_new_part = bool(scoring.part) or sheet.chords != before.chords
    is_bound_to_part = is_arranged(melody) and (needs_new_part or scoring.instrument)
    if _music(sheet) != _music(before) or is_bound_to_part:
        return None

    if needs_new_part:
        remove_arranged_parts(score)
    if sheet.title != before.title:
        _rename(score, before.title, sheet.title)
    if sheet.tempo != before.tempo:
        set_tempo(score, sheet)
    if sheet.chords != before.chords:
        replace_chords(score, origin.part, sheet)
    if sheet.is_analysed or scoring.instrument or sheet.chords != origin.as_read.chords:
        remove_marks(score)  # those of an earlier analysis
    if sheet.is_analysed:
        add_marks(score, origin.part, sheet)
    if scoring.part:
        add_to_own_score(score, melody, scoring.part, sheet)
    return document


def _edited_score(sheet: LeadSheet, scoring: Scoring) -> Document | None:
    """The user's own score if there is one that can be kept. Remarks name what is lost."""
    origin = sheet.origin
    if not origin or origin.format != "musicxml":
        return None
    own = _own_score(sheet, origin, scoring)
    is_ours = b"<software>chordsmith<" in origin.document
    if own is None and not is_ours:
        remark(
            "the score is written anew as a lead sheet, "
            "without any other parts, voices, markings or layout"
        )
    is_still_arranged = scoring.part or (own is not None and has_arranged_parts(own.root))
    if not is_still_arranged and had_arranged_parts(origin.document):
        remark("its old arrangement no longer fits and is left out; --arrange writes a new one")
    return own


def _new_score(sheet: LeadSheet, scoring: Scoring) -> Element:
    if order_of(sheet.bars):
        remark("other programs print the order of parts but do not play it; --unroll writes it out")
    score = new_score(sheet, replace(scoring, is_read_back=True))
    if sheet.is_analysed:
        add_marks(score, 0, sheet)
    return score


def write_musicxml(sheet: LeadSheet, scoring: Scoring = LEAD_SHEET) -> bytes:
    if scoring.instrument:
        sheet = replace(sheet, capo=0)
    own = _edited_score(sheet, scoring)
    document = own or Document(_new_score(sheet, scoring), _DOCTYPE)
    if scoring.diagrams and scoring.fingerings(sheet):  # which names any tones left out
        add_frames(document.root, sheet, scoring.diagrams)
    if own is None:
        indent(document.root)
    return xml_file(document)


def write_mxl(sheet: LeadSheet, scoring: Scoring = LEAD_SHEET) -> bytes:
    attachments = sheet.origin.attachments if sheet.origin else ()
    return zip_score(write_musicxml(sheet, scoring), attachments)
