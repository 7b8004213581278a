"""Next chords, chords for a gap, and substitutes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chordsmith.changes.judging import log_probabilities
from chordsmith.changes.loaded_model import ChordModel, load_chord_model
from chordsmith.changes.substituting import Scored, Substitution
from chordsmith.melody.steering import time_of
from chordsmith.runtime.checkpoint import ModelName
from lead_sheet.beats import spread_stacked
from lead_sheet.errors import InputError, located
from lead_sheet.formats.reading import Part, Source, path_of, read_with_gaps
from lead_sheet.formats.record import chord_record
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.analysis.numerals import numeral
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.functions import Role, role_in
from lead_sheet.theory.harmonies import Context, spans
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import local_keys
from lead_sheet.theory.transposition import as_fingered
from modeling.numerics import softmax

MAX_TOP = 100
_SPARE_CHORDS = 4  # looked at beyond those asked for, since the last chord is ruled out

# For a gap, the likeliest chords after what precedes it are tried, and the commonest of all.
_LIKELY_CANDIDATES = 60
_COMMON_CANDIDATES = 72  # a vocabulary's first six shapes, on every root
_WORDS_AFTER = 16  # that are taken into account after a gap
_BARS_BEFORE = 128  # more than any model can see


@dataclass(frozen=True)
class Suggestion:
    """A chord that could come, spelled for the key that it is heard in.

    `move` names the move that gives a substitute, such as "secondary dominant", if one does.
    `role` is what the chord would do in the key, given the chords that follow it.
    """

    chord: Chord
    probability: float
    key: Key
    move: str | None = None
    role: Role | None = None

    @property
    def symbol(self) -> str:
        return str(self.chord)

    @property
    def numeral(self) -> str:
        """As `analyse` writes it, so that A7 in C is `V7/ii`."""
        if self.role is None:
            return self.key.numeral(self.chord)
        return numeral(self.chord, self.key, self.role)

    def record(self) -> dict[str, Any]:
        facts = {"probability": self.probability, "numeral": self.numeral, "key": str(self.key)}
        return chord_record(self.chord) | facts | {"move": self.move}


def _following(model: ChordModel, header: list[int], sheet: LeadSheet, top: int) -> Scored:
    """The probabilities of the next chord that differs from the last, likeliest first."""
    body, _ = model.encode(sheet)
    last = model.encoder.chord_words(sheet.chords[-1].chord)
    return model.next_chords(header, body, top + _SPARE_CHORDS, unlike=last)


def _with_chord(sheet: LeadSheet, index: int, chord: Chord) -> LeadSheet:
    changes = list(sheet.chords)
    changes[index] = Change(changes[index].start, chord)
    return sheet.with_chords(changes)


def _around(sheet: LeadSheet, index: int) -> tuple[LeadSheet, int]:
    """Only the bars that the model could see from a chord, and that chord's index in them."""
    middle = sheet.bar_at(sheet.chords[index].start)
    bars = sheet.bars[max(middle - _BARS_BEFORE, 0) : middle + _WORDS_AFTER]
    changes = [change for change in sheet.chords if bars[0].start <= change.start <= bars[-1].end]
    dropped = sum(change.start < bars[0].start for change in sheet.chords)
    return replace(sheet, bars=bars, chords=tuple(changes), notes=()), index - dropped


def _between(
    model: ChordModel, header: list[int], sheet: LeadSheet, index: int, also: Iterable[Chord] = ()
) -> Scored:
    """Log-probabilities of chords at `index`, given what comes before and after.

    The candidates are the likely chords, the common ones and `also`, but not those on either side.
    """
    words_of = model.encoder.chord_words
    neighbours = sheet.chords[max(index - 1, 0) : index] + sheet.chords[index + 1 : index + 2]
    taken = {words_of(change.chord) for change in neighbours}

    # Any other chord shows where in the text the gap lies.
    stand_in = next(chord for chord in model.vocabulary.chords if words_of(chord) not in taken)
    body, encoding = model.encode(_with_chord(sheet, index, stand_in))
    place = encoding.places[index]
    unread = max(len(body) - place - _WORDS_AFTER, 0)

    count = _LIKELY_CANDIDATES
    if index <= 1:  # with little before the gap to go by, more chords have to be tried
        count *= 2
    likely = [chord for chord, _ in model.next_chords(header, body[:place], count)]
    common = model.vocabulary.chords[:_COMMON_CANDIDATES]
    distinct = {words_of(chord): chord for chord in [*common, *likely, *also]}
    candidates = [chord for words, chord in distinct.items() if words and words not in taken]

    bodies = []
    for chord in candidates:
        filled, _ = model.encode(_with_chord(sheet, index, chord))
        bodies.append(filled[: len(filled) - unread])
    totals = log_probabilities(model.reader(), header, bodies, place)
    return list(zip(candidates, totals, strict=True))


def _with_role(found: Suggestion, sheet: LeadSheet, index: int | None) -> Suggestion:
    """The suggestion as it is heard at `index`. With None, no chord is known to follow it."""
    place = len(sheet.chords) - 1 if index is None else index
    nearby, place = _around(sheet, place)
    harmonies = spans(_with_chord(nearby, place, found.chord))
    context = next(span.context for span in harmonies if place in span.changes)
    if index is None:
        context = Context(context.own, None, None, None)
    return replace(found, role=role_in(context, found.key.tonic.pitch_class, found.key.mode))


def _with_shares(scored: Scored) -> Scored:
    """Probabilities in place of scores, likeliest first."""
    chords = [chord for chord, _ in scored]
    shares = softmax(np.array([score for _, score in scored]))
    return sorted(zip(chords, shares.tolist(), strict=True), key=lambda pair: -pair[1])


def _substitutes(
    model: ChordModel, header: list[int], substitution: Substitution, harmonizer: ModelName
) -> list[Suggestion]:
    sheet = substitution.sheet
    site = substitution.site
    words_of = model.encoder.chord_words
    scored = _between(model, header, *_around(sheet, substitution.index), substitution.moves)
    others = [pair for pair in scored if words_of(pair[0]) != words_of(site.chord)]
    rescored = substitution.rescored(others, harmonizer)
    if not rescored:
        raise InputError("no other chord suits the melody there")
    return [
        Suggestion(chord, share, site.key, substitution.move_of(chord))
        for chord, share in _with_shares(rescored)
    ]


def _index_of(sheet: LeadSheet, place: int | str) -> int:
    """The index of the chord that sounds at a bar or at "bar:beat"."""
    time = time_of(sheet, place)
    index = sum(change.start <= time for change in sheet.chords) - 1
    if index < 0 or sheet.chords[index].chord is None:
        raise InputError(f"no chord sounds at {place}")
    return index


def _asked_about(
    model: ChordModel, sheet: LeadSheet, gaps: list[int], substitute: int | str | None
) -> int | None:
    """The index of the gap or of the chord to replace; None if the next chord is wanted."""
    if len(gaps) > 1 or (gaps and substitute is not None):
        raise InputError("ask about one place at a time: one '?', or one chord to substitute")
    if not any(change.chord and model.encoder.chord_words(change.chord) for change in sheet.chords):
        raise InputError("it has no chords that this model can go on")
    if substitute is not None:
        return _index_of(sheet, substitute)
    return gaps[0] if gaps else None


def _key_with_answer(sheet: LeadSheet, index: int | None, likeliest: Chord) -> Key:
    """The key at the place that was asked about. "Dm7 G7" is in C, which only the answer shows."""
    if index is None:
        asked = sheet.chords[-1]
        sheet = sheet.with_chords([*sheet.chords, Change(sheet.length, likeliest)])
    else:
        asked = sheet.chords[index]
        sheet = _with_chord(sheet, index, likeliest)
    return local_keys(sheet)[sheet.bar_at(asked.start)]


def suggest(
    chart: Source,
    top: int = 5,
    *,
    substitute: int | str | None = None,
    style: str | None = None,
    composer: str | None = None,
    key: str | None = None,
    model: ModelName = "chords",
    part: Part = None,
    title: str | None = None,
    harmonizer: ModelName = "harmonizer",
) -> list[Suggestion]:
    """The likeliest chords to follow `chart`, or to stand where it has a `?`.

    If the chart has a capo, the suggestions are named as they are fingered, like its own chords.

    Args:
        top: how many to give.
        substitute: a bar or "bar:beat", to ask what else could be played there. In a list with
            no bar lines, each chord is a bar.
        style, composer: whose habits to follow, such as "bossa" and "Jobim".
        key: the key that the chart is in. The model is told it, and it sets the spelling, the
            numerals and the moves. By default those use an estimate.
        model: a shipped name, a folder or a Hub id.
        part, title: choose the chart within a file.
        harmonizer: the model that hears the melody under a substitute, if there is a melody.
    """
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"ask for 1 to {MAX_TOP} suggestions")
    sounding, gaps = read_with_gaps(chart, part=part, title=title)
    loaded = load_chord_model(model)
    given_key = Key.parse(key) if key else None
    header = loaded.header(style, composer, given_key)
    fingered, _ = as_fingered(sounding)
    sheet = spread_stacked(fingered)
    with located(path_of(chart)):
        index = _asked_about(loaded, sheet, gaps, substitute)
    if index is not None and substitute is not None:
        substitution = Substitution(sheet, index, given_key, style)
        found = _substitutes(loaded, header, substitution, harmonizer)
    else:
        if index is None:
            scored = _following(loaded, header, sheet, top)
        else:
            scored = _with_shares(_between(loaded, header, *_around(sheet, index)))
        likeliest, _ = scored[0]
        home = given_key or _key_with_answer(sheet, index, likeliest)
        found = [Suggestion(home.spell(chord), share, home) for chord, share in scored]
    return [_with_role(each, sheet, index) for each in found[:top]]
