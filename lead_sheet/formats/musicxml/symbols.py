"""Finds the chord symbols of a MusicXML part, and when each sounds."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.elements import number
from lead_sheet.formats.musicxml.harmony import content_of, names_a_chord, read_harmony
from lead_sheet.formats.musicxml.keys import read_signature
from lead_sheet.formats.musicxml.measures import Event, Measure
from lead_sheet.formats.musicxml.melody import staff_of
from lead_sheet.remarks import remark
from lead_sheet.sheet import Bar, Change
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key
from lead_sheet.times import ZERO, plus


def _symbol_time(event: Event, bar: Bar, end: Fraction) -> Fraction:
    time = plus(bar.start, event.time)
    if offset := event.element.findtext("offset"):
        time = max(time + number(offset, "offset") / event.divisions, ZERO)
    return time if float(time) < float(end) else end


def _concert_chord(event: Event, key: Key) -> Chord | None:
    chord = read_harmony(event.element, key)
    if chord is None or not event.transposition.fifths:
        return chord
    return chord.shifted(event.transposition.fifths)


def symbols(measures: Sequence[Measure], bars: Sequence[Bar]) -> Iterator[tuple[Element, Change]]:
    """Each <harmony> of a part that names a chord, with its time and concert pitch."""
    key = Key.from_signature(0)
    end = bars[-1].end
    # A score has few different symbols, so each is read once while the key stays the same.
    known: dict[Hashable, Chord | None] = {}
    for measure, bar in zip(measures, bars, strict=False):
        for event in measure.events:
            if event.note:
                continue
            element = event.element
            if element.tag == "attributes":
                new_key = read_signature(element) or key
                if new_key != key or element.find("transpose") is not None:
                    known = {}
                key = new_key
            elif element.tag == "harmony":
                content = content_of(element)
                try:
                    if content not in known:
                        if not names_a_chord(element):
                            continue
                        known[content] = _concert_chord(event, key)
                    yield element, Change(_symbol_time(event, bar, end), known[content])
                except InputError as error:
                    remark(f"{measure}: a symbol is left out, as {error}")


def read_chords(measures: Sequence[Measure], bars: Sequence[Bar]) -> tuple[Change, ...]:
    """The chords of a part in order of time. A symbol that several staves carry counts once."""
    changes: dict[tuple[float, Chord | None, int], Change] = {}
    copies = Counter[tuple[float, Chord | None, str]]()  # of a symbol at one time on one staff
    for element, change in symbols(measures, bars):
        time = float(change.start)
        place = (time, change.chord, staff_of(element))
        copies[place] += 1
        changes[time, change.chord, copies[place]] = change
    in_order = sorted(changes, key=lambda place: place[0])
    return tuple(changes[place] for place in in_order)
