"""A musician's wishes for a harmonization, checked and turned into chords and spans."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from chord_tokenizer.vocabulary import ChordVocabulary
from lead_sheet.beats import spread_stacked
from lead_sheet.errors import InputError, located
from lead_sheet.formats.chart.read import read_chart
from lead_sheet.formats.chart.syntax import GAP
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.chord import Chord, parse_symbol
from lead_sheet.theory.key import Key
from lead_sheet.theory.quality import Quality
from modeling.controls import Controls

_TRIADS = ("", "m", "dim", "aug")
_SEVENTHS = ("7", "maj7", "m7", "m7b5", "dim7", "m(maj7)", "7#5", "7sus4")
VOCABULARIES = {"triads": _TRIADS, "sevenths": _TRIADS + _SEVENTHS}
DENSITIES = {"fewer": -0.55, "more": 0.55}
_FINEST_PART_OF_A_BEAT = 48


@dataclass(frozen=True)
class Span:
    """A chord that the musician has settled. `written` is False where it only goes on."""

    start: Fraction
    end: Fraction
    chord: Chord | None
    written: bool = True


def parse_pin(text: str) -> tuple[str, str]:
    place, equals, symbol = text.partition("=")
    if not equals:
        raise InputError("write a pin like 5=Dm7 or 5:3=G7")
    return place, symbol


def parse_bars(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})(?: ?[-–] ?(\d{1,6}))?", text.strip())
    if not match:
        raise InputError("write the bars like 5-8")
    return int(match[1]), int(match[2] or match[1])


def time_of(sheet: LeadSheet, place: int | str) -> Fraction:
    """`5` is the start of bar 5 and `"5:3"` its third beat. A pickup is bar 0."""
    match = re.fullmatch(r"(\d{1,6})(?::(\d{1,3}(?:\.\d{1,3})?))?", str(place).strip())
    if not match:
        raise InputError(f"unknown place {place!r}; write a bar, like 5, or bar:beat, like 5:3")
    index = int(match[1]) - sheet.bar_number(0)
    if not 0 <= index < len(sheet.bars):
        first, last = sheet.bar_number(0), sheet.bar_number(len(sheet.bars) - 1)
        raise InputError(f"there is no bar {match[1]}; the bars are {first} to {last}")
    bar = sheet.bars[index]
    if not match[2]:
        return bar.start
    beat = Fraction(match[2]).limit_denominator(_FINEST_PART_OF_A_BEAT)  # 1.667 means a triplet
    offset = (beat - 1) * bar.metre.pulse - sheet.lead_ins[index]
    if not 0 <= offset < bar.length:
        raise InputError(f"bar {match[1]} has no beat {match[2]}")
    return bar.start + offset


def _with_melody(sheet: LeadSheet, start: Fraction, end: Fraction) -> tuple[Fraction, Fraction]:
    """The span less any bars before or after the melody, where no chords would be written."""
    for note in sheet.notes[:1]:
        start = max(start, sheet.bars[sheet.bar_at(note.start)].start)
        end = min(end, next(bar.end for bar in sheet.bars if bar.end >= sheet.notes[-1].end))
    if start >= end:
        raise InputError("the bars to redo have no melody")
    return start, end


@dataclass(frozen=True)
class Steering:
    """The keywords with which `harmonize` is steered.

    Args:
        style: "standards", "jazz", "pop", "folk", "blues" or "hymn"; by default picked from the
            melody.
        density: "fewer" or "more" changes, or from -1 (half as many) to 1 (twice).
        per_bar: a fixed number of chords in every bar, at most one a beat.
        vocabulary: "triads", "sevenths", "all", or the chords to choose from, as "G C D Em".
        adventure: from -1, plain, through 0 to 1, with more varied and chromatic chords.
        pins: chords to keep, by bar or "bar:beat". Each lasts until the next or its bar line.
            A "?" in place of a chord only ends the pin before it.
        keep: pin every chord that the melody already has.
        redo: the first and last bar to harmonize anew; the others keep the chords they have.
        seed: gives a different, repeatable take. Without one, the first version is the likeliest.
        in_key: the key that the melody is in, such as "Em" or "A mixolydian". By default it is
            taken from a file that names its mode, and otherwise inferred.
    """

    style: str | None = None
    density: float | str = 0
    per_bar: int | None = None
    vocabulary: str | Sequence[str] = "all"
    adventure: float = 0
    pins: Mapping[int | str, str] = field(default_factory=dict)
    keep: bool = False
    redo: tuple[int, int] | None = None
    seed: int | None = None
    in_key: str | Key | None = None

    def __post_init__(self) -> None:
        if isinstance(self.amount, str):
            raise InputError("density is 'fewer', 'more', or a number from -1 to 1")
        try:
            Controls(self.amount, self.per_bar, self.adventure, seed=self.seed)
        except ValueError as error:
            raise InputError(error) from None
        for symbol in self.pins.values():
            if symbol != GAP:
                parse_symbol(symbol)
        if isinstance(self.in_key, str):
            Key.parse(self.in_key)
        if self.redo and self.redo[0] > self.redo[1]:
            raise InputError("the bars to redo go from the first to the last, like 5-8")

    @property
    def amount(self) -> float:
        return DENSITIES.get(self.density, self.density)  # type: ignore[arg-type]

    @property
    def home(self) -> Key | None:
        key = Key.parse(self.in_key) if isinstance(self.in_key, str) else self.in_key
        return key and key.simplified()

    @property
    def keeps_chords(self) -> bool:
        return self.keep or self.redo is not None

    @property
    def names_chords(self) -> bool:
        return self.vocabulary not in ("all", *VOCABULARIES)

    def palette(self, known: ChordVocabulary) -> dict[int, Chord] | None:
        """The chords that may be written, by the model's number for each; None for all."""
        wanted = self.vocabulary
        if self.names_chords:
            with located("the vocabulary is triads, sevenths, all, or a list of chords"):
                typed = read_chart(wanted if isinstance(wanted, str) else " ".join(wanted))
            if not typed.has_chords:
                raise InputError("the vocabulary names no chord")
            return {known.nearest(c.chord): c.chord for c in typed.chords[::-1] if c.chord}
        if wanted == "all":
            return None
        qualities = set(map(Quality.parse, VOCABULARIES[str(wanted)]))
        chords = enumerate(known.chords)
        return {n: c for n, c in chords if c.quality in qualities and c.bass == c.root}

    def spans(self, sheet: LeadSheet) -> list[Span]:
        """What is settled, in order and without overlap."""
        sheet = spread_stacked(sheet)
        if self.keeps_chords and not sheet.chords:
            raise InputError("it has no chords to keep; harmonize it first, or pin some")
        written = {change.start: change.chord for change in sheet.chords if self.keeps_chords}
        settled = dict.fromkeys(written, True)
        gap = (Fraction(0), sheet.length)
        if self.redo:
            last = sheet.bar_at(time_of(sheet, self.redo[1]))
            gap = (time_of(sheet, self.redo[0]), sheet.bars[last].end)
            gap = _with_melody(sheet, *gap)
            written = {t: chord for t, chord in written.items() if not gap[0] <= t < gap[1]}
            for start in (Fraction(0), gap[1]):
                if start not in written and not gap[0] <= start < gap[1] and start < sheet.length:
                    written[start] = sheet.chord_at(start)
        symbols = {time_of(sheet, place): symbol for place, symbol in self.pins.items()}
        pins = {time: parse_symbol(symbol) for time, symbol in symbols.items() if symbol != GAP}
        pin_ends = symbols.keys() - pins.keys()
        changes = [Change(t, chord) for t, chord in sorted((written | pins).items())]
        spans = []
        for change, end in zip(changes, sheet.with_chords(changes).chord_ends, strict=True):
            start = change.start
            if gap[0] <= start < gap[1]:
                later_ends = (time for time in pin_ends if time > start)
                end = min(end, sheet.bars[sheet.bar_at(start)].end, *later_ends)
            elif start < gap[0]:
                end = min(end, gap[0])
            spans.append(Span(start, end, change.chord, start in settled or start in pins))
        return spans
