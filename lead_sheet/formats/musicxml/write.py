"""A MusicXML score from a lead sheet."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm

from lxml import etree
from lxml.etree import _Element as Element

from lead_sheet.form import jump_words
from lead_sheet.formats.musicxml.document import parse_score, zip_score
from lead_sheet.formats.musicxml.harmony import add
from lead_sheet.formats.musicxml.rewrite import replace_chords
from lead_sheet.key import Key
from lead_sheet.notation import Written, written_bars
from lead_sheet.pitch import Spelling
from lead_sheet.sheet import Bar, LeadSheet
from lead_sheet.tonality import estimate_key

_TYPES = ("maxima", "long", "breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th")
_DOCTYPE = (
    '<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" '
    '"http://www.musicxml.org/dtds/partwise.dtd">'
)


def _legal(text: str) -> str:
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)


def _add_note(measure: Element, written: Written, key: Key, divisions: int) -> None:
    element, note = add(measure, "note"), written.note
    if note is None:
        add(element, "rest", **({} if written.value else {"measure": "yes"}))
    else:
        name, pitch = note.spelling or key.spell_note(note.pitch), add(element, "pitch")
        add(pitch, "step", name.step)
        if name.alter:
            add(pitch, "alter", name.alter)
        natural = note.pitch - name.alter - Spelling.of(name.step).pitch_class
        add(pitch, "octave", natural // 12 - 1)
    add(element, "duration", written.length * divisions)
    for tie in written.ties:
        add(element, "tie", type=tie)
    add(element, "voice", 1)
    if written.value >= Fraction(1, 16):
        add(element, "type", _TYPES[int(32 / written.value).bit_length() - 1])
    for _ in range(written.dots):
        add(element, "dot")
    if written.tuplet:
        ratio = add(element, "time-modification")
        add(ratio, "actual-notes", written.tuplet[0])
        add(ratio, "normal-notes", written.tuplet[1])
    if written.ties or written.bracket:
        notations = add(element, "notations")
        for tie in written.ties:
            add(notations, "tied", type=tie)
        for end in written.bracket:
            add(notations, "tuplet", type=end)


def _add_direction(measure: Element, tag: str, text: str | None, **sound: str) -> None:
    direction = add(measure, "direction", placement="above")
    add(add(direction, "direction-type"), tag, text)
    if sound:
        add(direction, "sound", **sound)


def _add_opening(measure: Element, bar: Bar, before: Bar | None) -> None:
    opens_ending = bar.endings and (before is None or before.endings != bar.endings)
    if bar.repeat_start or opens_ending:
        barline = add(measure, "barline", location="left")
        if opens_ending:
            add(barline, "ending", number=", ".join(map(str, bar.endings)), type="start")
        if bar.repeat_start:
            add(barline, "repeat", direction="forward")
    if bar.section is not None:
        _add_direction(measure, "rehearsal", _legal(bar.section))
    if bar.segno:
        _add_direction(measure, "segno", None, segno="segno")
    if bar.coda:
        _add_direction(measure, "coda", None, coda="coda")


def _add_closing(measure: Element, bar: Bar, after: Bar | None) -> None:
    if bar.to_coda:
        _add_direction(measure, "words", "To Coda", tocoda="coda")
    if bar.fine:
        _add_direction(measure, "words", "Fine", fine="yes")
    if bar.jump:
        target = {"dalsegno": "segno"} if bar.jump.to_segno else {"dacapo": "yes"}
        _add_direction(measure, "words", jump_words(bar.jump), **target)
    closes_ending = bar.endings and (after is None or after.endings != bar.endings)
    final = after is None or bar.repeat_times
    if final or closes_ending or (after and after.section is not None):
        barline = add(measure, "barline", location="right")
        if final or (after and after.section is not None):
            add(barline, "bar-style", "light-heavy" if final else "light-light")
        if closes_ending:
            kind = "stop" if bar.repeat_times else "discontinue"
            add(barline, "ending", number=", ".join(map(str, bar.endings)), type=kind)
        if bar.repeat_times:
            times = {"times": str(bar.repeat_times)} if bar.repeat_times != 2 else {}
            add(barline, "repeat", direction="backward", **times)


def _add_attributes(measure: Element, bar: Bar, first: tuple[int, Key, bool] | None) -> None:
    attributes = add(measure, "attributes")
    if first:
        add(attributes, "divisions", first[0])
        key = add(attributes, "key")
        add(key, "fifths", first[1].sharps)
        add(key, "mode", "minor" if first[1].minor else "major")
    time = add(attributes, "time")
    add(time, "beats", bar.metre.beats)
    add(time, "beat-type", bar.metre.unit)
    if first:
        clef = add(attributes, "clef")
        add(clef, "sign", "F" if first[2] else "G")
        add(clef, "line", 4 if first[2] else 2)


def _neighbours(bars: Sequence[Bar]) -> Iterator[tuple[Bar | None, Bar, Bar | None]]:
    return zip([None, *bars], bars, [*bars[1:], None], strict=False)


def _new_score(sheet: LeadSheet) -> Element:
    score = etree.Element("score-partwise", version="4.0")
    add(add(score, "work"), "work-title", _legal(sheet.title))
    identification = add(score, "identification")
    if sheet.composer:
        add(identification, "creator", _legal(sheet.composer), type="composer")
    add(add(identification, "encoding"), "software", "chordsmith")
    add(add(add(score, "part-list"), "score-part", id="P1"), "part-name", print_object="no")
    part, key = add(score, "part", id="P1"), sheet.key or estimate_key(sheet)
    content = written_bars(sheet)
    divisions = lcm(*(written.length.denominator for bar in content for written in bar))
    low = sum(note.pitch - 57 for note in sheet.notes) < 0
    for index, (before, bar, after) in enumerate(_neighbours(sheet.bars)):
        measure = add(part, "measure", number=str(sheet.bar_number(index)))
        if sheet.lead_ins[index]:
            measure.set("implicit", "yes")
        if before is None or before.metre != bar.metre:
            _add_attributes(measure, bar, None if before else (divisions, key, low))
        _add_opening(measure, bar, before)
        for written in content[index]:
            _add_note(measure, written, key, divisions)
        _add_closing(measure, bar, after)
    return score


def _music(sheet: LeadSheet) -> tuple[object, ...]:
    return sheet.bars, sheet.notes, sheet.key


def write_musicxml(sheet: LeadSheet) -> bytes:
    """The score it came from if bars, notes and key are as they were; else a new one."""
    origin = sheet.origin
    if origin and _music(sheet) == _music(origin.as_read):
        score = parse_score(origin.document)
        for title in score.iter("work-title", "movement-title"):
            if title.text and title.text.strip() == origin.as_read.title != sheet.title:
                title.text = _legal(sheet.title)
        if sheet.chords != origin.as_read.chords:
            replace_chords(score, origin.part, sheet)
        return etree.tostring(score.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"
    score = _new_score(sheet)
    replace_chords(score, 0, sheet)
    return etree.tostring(
        score, encoding="UTF-8", xml_declaration=True, doctype=_DOCTYPE, pretty_print=True
    )


def write_mxl(sheet: LeadSheet) -> bytes:
    return zip_score(write_musicxml(sheet), sheet.origin.attachments if sheet.origin else ())
