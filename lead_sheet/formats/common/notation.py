"""A melody as it is engraved: note values, dots, ties, rests, tuplets, accidentals and beams."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, pairwise
from math import floor

from lead_sheet.melody_line import notes_between
from lead_sheet.sheet import Bar, Change, LeadSheet, Note
from lead_sheet.theory.key import Key
from lead_sheet.theory.pitch import Spelling, signature
from lead_sheet.times import plus

_LONGEST_VALUE = 16  # quarter notes
_HALVINGS = 14  # from there to the shortest
# Each note value with its dots, from the longest down.
_VALUES = [
    (Fraction(_LONGEST_VALUE, 2**halvings), dots)
    for halvings in range(_HALVINGS + 1)
    for dots in (1, 0)
]
_DOTTED = Fraction(3, 2)
_ONE_HEAD_NUMERATORS = (1, 2, 3, 4, 6)  # of the lengths that a plain or dotted note can have

Span = tuple[Fraction, Fraction, Note | None]  # a start, an end, and the note or None for a rest


@dataclass(frozen=True)
class Written:
    """One note head or rest."""

    length: Fraction
    note: Note | None
    value: Fraction  # undotted, in quarter notes; 0 for a whole bar's rest
    dots: int = 0
    tuplet: tuple[int, int] | None = None  # (3, 2) for a triplet
    ties: tuple[str, ...] = ()  # "stop", "start" or both
    bracket: tuple[str, ...] = ()  # likewise, of its tuplet
    name: Spelling | None = None
    accidental: bool = False  # one is printed
    beam: str = ""  # "begin", "continue" or "end"

    @property
    def octave(self) -> int:
        assert self.note and self.name
        return self.name.octave_of(self.note.pitch)

    @property
    def lyrics(self) -> tuple[str, ...]:
        return self.note.lyrics if self.note and "stop" not in self.ties else ()


def _odd_part(number: int) -> int:
    """What is left of a number that has been halved as often as it can be: 3 of 12."""
    return number // (number & -number)


def _is_in_tuplet(time: Fraction) -> bool:
    """Whether no plain or dotted values add up to this time."""
    return _odd_part(time.denominator) > 1


@lru_cache(maxsize=1024)
def _values(length: Fraction) -> tuple[Written, ...]:
    """The longest values that add up to `length`, as rests."""
    values = []
    tuplet = None
    scale = Fraction(1)
    if _is_in_tuplet(length):
        count = _odd_part(length.denominator)
        in_time_of = 1 << (count.bit_length() - 1)  # the power of two below it
        tuplet = (count, in_time_of)
        scale = Fraction(in_time_of, count)
    for value, dots in _VALUES:
        span = value * scale
        if dots:
            span *= _DOTTED
        while span <= length:
            values.append(Written(span, None, value, dots, tuplet))
            length -= span
        if not length:
            return tuple(values)
    shortest, _ = _VALUES[-1]
    return (*values, Written(length, None, shortest))


@lru_cache(maxsize=4096)
def _cuts(start: Fraction, end: Fraction, pulse: Fraction, is_rest: bool) -> tuple[Fraction, ...]:
    """Where to split a span, in time from the downbeat, so that the beats stay visible."""
    length = end - start
    if not is_rest and pulse == 1 and length.numerator in _ONE_HEAD_NUMERATORS:
        if _is_in_tuplet(start) or _is_in_tuplet(end):
            stays_whole = length <= 1  # as a quarter-note triplet does
        else:
            is_syncopation = start.denominator == 2 and length < 2
            stays_whole = is_syncopation or start.denominator == 1
        if stays_whole:
            return start, end
    cuts = {start, end}
    next_beat = floor(start / pulse + 1) * pulse
    if start % pulse and next_beat < end:
        cuts.add(next_beat)
    last_beat = floor(end / pulse) * pulse
    if start < last_beat:
        cuts.add(last_beat)
    return tuple(sorted(cuts))


def _with_brackets(bar: list[Written]) -> list[Written]:
    """A tuplet's bracket runs for as long as the time is one that only a tuplet reaches."""
    time = Fraction(0)
    for index, written in enumerate(bar):
        end = time + written.length
        if written.tuplet:
            bracket = []
            if not _is_in_tuplet(time):
                bracket.append("start")
            if not _is_in_tuplet(end) or index + 1 == len(bar):
                bracket.append("stop")
            bar[index] = replace(written, bracket=tuple(bracket))
        time = end
    return bar


def _rests(start: Fraction, end: Fraction, changes: list[Change]) -> Iterator[Span]:
    """A rest for each chord gives each symbol something to stand over."""
    if start < end:
        inner = {change.start for change in changes if start < change.start < end}
        for rest_start, rest_end in pairwise([start, *sorted(inner), end]):
            yield rest_start, rest_end, None


def _spans(bar: Bar, notes: tuple[Note, ...], changes: list[Change]) -> Iterator[Span]:
    """The whole bar, as rests and as the pieces into which its notes' own ties cut them."""
    time = bar.start
    for note in notes:
        start, end = max(note.start, bar.start), min(note.end, bar.end)
        yield from _rests(time, start, changes)
        ties = note.ties[bisect_right(note.ties, start) : bisect_left(note.ties, end)]
        for piece_start, piece_end in pairwise([start, *ties, end]):
            yield piece_start, piece_end, note
        time = end
    yield from _rests(time, bar.end, changes)


def _ties(note: Note | None, start: Fraction, end: Fraction) -> tuple[str, ...]:
    """Those of the head that holds this part of a note."""
    ties = []
    if note and start > note.start:
        ties.append("stop")
    if note and end < note.end:
        ties.append("start")
    return tuple(ties)


def _heads(span: Span, downbeat: Fraction, pulse: Fraction) -> Iterator[Written]:
    """The tied heads, or the rests, in which a span is written."""
    time, end, note = span
    cuts = _cuts(time - downbeat, end - downbeat, pulse, is_rest=note is None)
    for cut, next_cut in pairwise(cuts):
        for written in _values(next_cut - cut):
            head_end = plus(time, written.length)
            yield replace(written, note=note, ties=_ties(note, time, head_end))
            time = head_end


def tied_at_chords(sheet: LeadSheet) -> LeadSheet:
    """Each note cut into tied pieces where a chord changes, for formats that need a note there."""
    times = [change.start for change in sheet.chords]
    notes = []
    for note in sheet.notes:
        inner = times[bisect_right(times, note.start) : bisect_left(times, note.end)]
        notes.append(replace(note, ties=tuple(sorted({*note.ties, *inner}))))
    return replace(sheet, notes=tuple(notes))


def bar_key(bar: Bar, home: Key) -> Key:
    """The key whose signature the bar has."""
    if bar.sharps is None or bar.sharps == home.sharps:
        return home
    return Key.from_signature(bar.sharps)


def with_names(bar: list[Written], key: Key) -> list[Written]:
    """Each head with its name, and with an accidental where one is needed.

    Readers differ on whether an accidental holds in other octaves, so this suits both kinds.
    """
    in_signature = signature(key.sharps)
    in_any_octave = dict(in_signature)  # what is in force for each letter
    in_own_octave: dict[int, int] = {}  # the same, by the pitch of the natural note
    for index, written in enumerate(bar):
        if not written.note:
            continue
        name = written.note.spelling or key.spell_note(written.note.pitch)
        natural = written.note.pitch - name.alter
        expected = {in_any_octave[name.step], in_own_octave.get(natural, in_signature[name.step])}
        is_printed = expected != {name.alter} and "stop" not in written.ties
        if is_printed:
            in_any_octave[name.step] = name.alter
            in_own_octave[natural] = name.alter
        bar[index] = replace(written, name=name, accidental=is_printed)
    return bar


def _with_beams(bar: list[Written], pulse: Fraction, time: Fraction) -> list[Written]:
    """Short notes are joined within a beat. `time` is where the bar's content starts."""
    beats = []  # the beat of each note that can take a beam, and None for the others
    for written in bar:
        is_short_note = written.note is not None and written.value < 1
        beats.append(time // pulse if is_short_note else None)
        time += written.length
    for beat, run in groupby(range(len(bar)), key=lambda index: beats[index]):
        indices = list(run)
        if beat is not None and len(indices) > 1:
            ends = {indices[0]: "begin", indices[-1]: "end"}
            for index in indices:
                bar[index] = replace(bar[index], beam=ends.get(index, "continue"))
    return bar


def written_bars(sheet: LeadSheet, home: Key) -> list[list[Written]]:
    """The heads and rests of each bar. `home` is the key whose signature the tune opens with."""
    bars = []
    for (bar, changes), lead_in in zip(sheet.by_bar(), sheet.lead_ins, strict=True):
        notes = notes_between(sheet.notes, bar.start, bar.end)
        spans = list(_spans(bar, notes, changes))
        is_whole_rest = not notes and len(spans) == 1 and bar.length == bar.metre.length
        if is_whole_rest:
            bars.append([Written(bar.length, None, Fraction(0))])
            continue
        content: list[Written] = []
        for span in spans:
            content += _heads(span, bar.start - lead_in, bar.metre.pulse)
        content = _with_brackets(content)
        content = with_names(content, bar_key(bar, home))
        bars.append(_with_beams(content, bar.metre.pulse, lead_in))
    return bars
