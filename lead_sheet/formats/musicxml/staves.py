"""The measures of a new part, which has one or more staves."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import lcm
from xml.etree.ElementTree import Element

from lead_sheet.form import neighbours
from lead_sheet.formats.common.notation import bar_key
from lead_sheet.formats.common.staff_notation import VoiceInBar, written_staff
from lead_sheet.formats.musicxml.bar_signs import (
    add_closing_line,
    add_closing_words,
    add_opening_line,
    add_opening_words,
)
from lead_sheet.formats.musicxml.elements import add, add_direction
from lead_sheet.formats.musicxml.keys import add_signature
from lead_sheet.formats.musicxml.notes import VoiceWriter
from lead_sheet.part_order import ORDER_WORDS, order_of
from lead_sheet.playing.parts import Clef, Staff
from lead_sheet.sheet import Bar, LeadSheet, Metre
from lead_sheet.theory.key import Key

_CLEFS = {"treble": ("G", 2), "bass": ("F", 4)}  # the sign, and its line


def add_clef(attributes: Element, name: Clef) -> Element:
    sign, line = _CLEFS[name]
    clef = add(attributes, "clef")
    add(clef, "sign", sign)
    add(clef, "line", line)
    return clef


def _add_metre(attributes: Element, metre: Metre) -> None:
    time = add(attributes, "time")
    add(time, "beats", metre.beats)
    add(time, "beat-type", metre.unit)


def _begin_part(
    measure: Element, bar: Bar, home: Key, staves: Sequence[Staff], divisions: int
) -> None:
    attributes = add(measure, "attributes")
    add(attributes, "divisions", divisions)
    add_signature(attributes, bar_key(bar, home))
    _add_metre(attributes, bar.metre)
    if len(staves) == 1:
        add_clef(attributes, staves[0].clef)
        return
    add(attributes, "staves", len(staves))
    for number, staff in enumerate(staves, 1):
        add_clef(attributes, staff.clef).set("number", str(number))


def _add_new_key_or_metre(measure: Element, bar: Bar, before: Bar, home: Key) -> None:
    key = bar_key(bar, home)
    has_new_key = key != bar_key(before, home)
    has_new_metre = bar.metre != before.metre
    if not has_new_key and not has_new_metre:
        return
    attributes = add(measure, "attributes")
    if has_new_key:
        add_signature(attributes, key)
    if has_new_metre:
        _add_metre(attributes, bar.metre)


def _writers(staves: Sequence[Staff], divisions: int) -> Iterator[list[VoiceWriter]]:
    """For each staff, a writer for each of its voices. Of two, the upper has its stems up."""
    numbers = count(1)
    for number, staff in enumerate(staves, 1):
        on_staff = number if len(staves) > 1 else None
        stems = ("up", "down") if len(staff.voices) > 1 else (None,)
        yield [VoiceWriter(next(numbers), divisions, on_staff, stem) for stem in stems]


def _add_staff(
    measure: Element, bar: Bar, writers: Sequence[VoiceWriter], voices: Sequence[VoiceInBar]
) -> None:
    """A rest that two voices share is printed once."""
    rests: set[tuple[Fraction, Fraction]] = set()
    for writer, stems in zip(writers, voices, strict=True):
        if writer.number > 1:
            add(add(measure, "backup"), "duration", bar.length * writer.divisions)
        notes = writer.add_bar(measure, stems)
        if len(voices) == 1:
            return
        time = Fraction(0)
        for note, (written, *_) in zip(notes, stems, strict=True):
            if not written.note:
                if (time, written.length) in rests:
                    note.set("print-object", "no")
                rests.add((time, written.length))
            time += written.length


def add_measures(
    part: Element, staves: Sequence[Staff], sheet: LeadSheet, home: Key, is_top: bool
) -> None:
    """Fill an empty <part>.

    Args:
        part: the element.
        staves: its music, with one or two voices on each staff.
        sheet: gives the bars and their signs.
        home: the key whose signature the tune opens with.
        is_top: whether it heads the score, and so gets the words and will get the chord symbols.
    """
    without_chords = sheet.with_chords(())
    contents = [  # by staff, bar and voice
        written_staff(sheet if is_top and index == 0 else without_chords, staff.voices, home)
        for index, staff in enumerate(staves)
    ]
    voices = (voice for staff in contents for bar in staff for voice in bar)
    divisions = lcm(*{stem[0].length.denominator for voice in voices for stem in voice})
    writers = list(_writers(staves, divisions))

    for index, (before, bar, after) in enumerate(neighbours(sheet.bars)):
        measure = add(part, "measure", number=str(sheet.bar_number(index)))
        if sheet.lead_ins[index]:
            measure.set("implicit", "yes")
        if before is None:
            _begin_part(measure, bar, home, staves, divisions)
            if is_top and (order := order_of(sheet.bars)):
                add_direction(measure, "words", ORDER_WORDS + order)
        else:
            _add_new_key_or_metre(measure, bar, before, home)
        add_opening_line(measure, bar, before)
        if is_top:
            add_opening_words(measure, bar)
        for staff_writers, staff in zip(writers, contents, strict=True):
            _add_staff(measure, bar, staff_writers, staff[index])
        if is_top:
            add_closing_words(measure, bar)
        add_closing_line(measure, bar, after)
