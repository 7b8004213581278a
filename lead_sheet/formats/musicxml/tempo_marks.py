"""The tempo marks of a MusicXML score, read and written."""

import re
from collections.abc import Sequence
from fractions import Fraction
from xml.etree.ElementTree import Element

from lead_sheet.formats.musicxml.elements import NOTE_VALUES, add, add_direction, type_of
from lead_sheet.formats.musicxml.measures import Measure
from lead_sheet.formats.xml_tree.editing import move_before, remove_children
from lead_sheet.sheet import Bar, LeadSheet

_NUMBER = re.compile(r"\d{1,4}(?:\.\d*)?")
_DOTTED = Fraction(3, 2)


def _quarters_a_minute(direction: Element) -> float | None:
    """What is to be played, or else what the metronome mark shows."""
    for sound in direction.iter("sound"):
        tempo = sound.get("tempo", "").strip()
        if _NUMBER.fullmatch(tempo):
            return float(tempo)
    for mark in direction.iter("metronome"):
        beat = NOTE_VALUES.get(mark.findtext("beat-unit", "").strip())
        count = _NUMBER.search(mark.findtext("per-minute", ""))
        if beat and count:
            dots = len(mark.findall("beat-unit-dot"))
            lengthening = 2 - 0.5**dots  # each dot adds half of what came before it
            return float(count[0]) * float(beat) * lengthening
    return None


def read_tempos(
    parts: Sequence[Sequence[Measure]], bars: Sequence[Bar]
) -> list[tuple[Fraction, float]]:
    """The time and the quarter notes a minute of each mark in any part, in order of time."""
    marks = []
    for measures in parts:
        for measure, bar in zip(measures, bars, strict=False):
            for event in measure.events:
                if event.note or event.element.tag not in ("direction", "sound"):
                    continue
                if quarters := _quarters_a_minute(event.element):
                    marks.append((bar.start + event.time, quarters))
    return sorted(marks, key=lambda mark: mark[0])


def _remove_tempos(score: Element) -> None:
    """Words that share a direction with a metronome mark stay."""
    for sound in score.iter("sound"):
        sound.attrib.pop("tempo", None)
    for measure in score.iterfind("part/measure"):
        emptied = []
        for direction in measure.findall("direction"):
            if direction.find("direction-type/metronome") is None:
                continue
            direction[:] = [child for child in direction if child.find("metronome") is None]
            if direction.find("direction-type") is None:
                emptied.append(direction)
        remove_children(measure, emptied)


def set_tempo(score: Element, sheet: LeadSheet) -> None:
    """Put the sheet's tempo at the start of the score, in place of all its marks."""
    _remove_tempos(score)
    if not sheet.tempo:
        return
    measure = score.findall("part/measure")[0]
    direction = add_direction(measure, "metronome", tempo=f"{sheet.quarters_a_minute:g}")
    mark = direction.findall("direction-type/metronome")[0]
    pulse = sheet.bars[0].metre.pulse
    is_dotted = pulse.numerator == _DOTTED.numerator
    if is_dotted:
        add(mark, "beat-unit", type_of(pulse / _DOTTED))
        add(mark, "beat-unit-dot")
    else:
        add(mark, "beat-unit", type_of(pulse))
    add(mark, "per-minute", f"{sheet.tempo:g}")
    first = next(child for child in measure if child.tag in ("note", "direction"))
    if first is not direction:
        move_before(measure, direction, first)
