"""Complexity: how surprising each chord of a chart is, in bits."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import log
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from chord_tokenizer.views import ChordWords
from chordsmith.changes.loaded_model import ChordModel, load_chord_model
from chordsmith.changes.memory import MEMORY, recalled
from chordsmith.changes.perception import features, perceived
from chordsmith.runtime.checkpoint import ModelName
from lead_sheet.errors import InputError, located
from lead_sheet.formats.reading import Part, Source, path_of, read
from lead_sheet.formats.record import to_record
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.chord import Chord
from modeling.arrays import Floats, Integers

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_REFERENCE_LENGTHS = (2, 4, 8, 16, 32, 64)  # in chords: the openings that a tune is compared with
_REFERENCE_PERCENTILES = np.linspace(0, 100, 21)
_LEAST_PROBABILITY = 1e-30  # so that no chord costs infinitely many bits


@dataclass(frozen=True)
class Complexity:
    """How surprising a chart is. Each tuple has one entry for each of `sheet.chords`.

    Attributes:
        chord_bits: -log2 of each chord's probability; None for the first chord and for N.C.
        ranks: each chord's place among all that could have come, where 1 is the likeliest.
        percentile: where the mean lies among jazz standards that the model has not seen.
        unexpected_tones: how many of each chord's tones the model did not expect to hear.
        perception: the model's weights for `perceived`; empty unless it is calibrated.
    """

    sheet: LeadSheet
    chord_bits: tuple[float | None, ...]
    ranks: tuple[int | None, ...]
    percentile: float | None = None
    unexpected_tones: tuple[float, ...] = field(default=(), repr=False)
    perception: Mapping[str, float] = field(default_factory=dict, repr=False, hash=False)

    @cached_property
    def perceived(self) -> tuple[float | None, ...]:
        """What listeners would say of each chord; empty unless the model is calibrated."""
        return _perceived(self) if self.perception else ()

    @property
    def scored(self) -> list[float]:
        """The bits of the chords that have some."""
        return [bits for bits in self.chord_bits if bits is not None]

    @property
    def bits(self) -> float | None:
        """The mean over the chords that are scored."""
        return fmean(self.scored) if self.scored else None

    @property
    def bar_bits(self) -> dict[int, float]:
        """The mean of each bar that has a scored chord, by bar number."""
        bars: dict[int, list[float]] = {}
        for change, bits in zip(self.sheet.chords, self.chord_bits, strict=True):
            if bits is not None:
                number = self.sheet.bar_number(self.sheet.bar_at(change.start))
                bars.setdefault(number, []).append(bits)
        return {number: fmean(bits) for number, bits in bars.items()}

    def surprising_bars(self, count: int = 3) -> list[int]:
        """The numbers of the `count` bars with the most bits, the most surprising first."""
        bars = {number: bits for number, bits in self.bar_bits.items() if bits > 0}
        return sorted(bars, key=lambda number: -bars[number])[:count]

    def summary(self) -> list[str]:
        """The tune's figures, in words."""
        if self.bits is None:
            return []
        rating = f"{self.bits:.2f} bits a chord"
        if self.percentile is not None:
            rating += f", more surprising than {self.percentile:.0f}% of standards"
        bars = ", ".join(map(str, self.surprising_bars()))
        return [rating, f"most surprising bars: {bars}"]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the curve over the chart, as .png, .svg or .pdf."""
        path = Path(path)
        if path.suffix.lower() not in PLOT_SUFFIXES:
            raise InputError(f"{path}: a plot is one of {', '.join(PLOT_SUFFIXES)}")
        from chordsmith.changes.surprise_plot import save_plot  # the fonts are slow to load

        save_plot(self.sheet, self.chord_bits, path)

    def record(self) -> dict[str, Any]:
        """What `--json` prints."""
        record = to_record(self.sheet)
        for chord, bits, rank in zip(record["chords"], self.chord_bits, self.ranks, strict=True):
            chord.update(bits=bits, rank=rank)
        for chord, felt in zip(record["chords"], self.perceived, strict=False):
            chord.update(perceived=felt)
        record["bits"] = self.bits
        record["percentile"] = self.percentile
        record["surprising_bars"] = self.surprising_bars()
        return record


def _bass_probabilities(model: ChordModel, slashes: Floats, following: Integers) -> Floats:
    """(chords,): the probability of each chord's bass, or of its having none but its root.

    Args:
        slashes: (chords, basses), the probability of each bass's word after each chord's word.
        following: (chords,), the word that does come after it.
    """
    is_written = following[:, None] == model.basses
    written = (slashes * is_written).sum(1)
    on_root = 1 - slashes.sum(1)
    return np.where(is_written.any(1), written, on_root)


def _with_memory(
    model: ChordModel, chords: list[ChordWords], shares: Floats, probabilities: Floats
) -> tuple[Floats, Floats]:
    """The model's expectations mixed with those of short-term memory.

    Args:
        chords: all chords of a bare list.
        shares: (chords - 1, the model's chords), what is expected in place of each later one.
        probabilities: (chords - 1,), of each later chord itself, with its bass.
    """
    remembered_shares = np.zeros_like(shares)
    remembered = np.zeros_like(probabilities)
    for row, chord in enumerate(chords[1:]):
        expected, left = recalled(chords[max(row + 1 - MEMORY, 0) : row + 1])
        # What memory leaves open is shared out as the model would.
        remembered_shares[row] = left * shares[row]
        for (word, *_), share in expected.items():
            remembered_shares[row, model.ids[word]] += share
        remembered[row] = expected.get(chord, 0) + left * probabilities[row]
    mixed_shares = (1 - model.memory) * shares + model.memory * remembered_shares
    return mixed_shares, (1 - model.memory) * probabilities + model.memory * remembered


class _Surprises(NamedTuple):
    """Each list has an entry for every chord but the first."""

    bits: list[float]
    ranks: list[int]
    unexpected_tones: list[float]


def _surprises(
    model: ChordModel, header: list[int], body: list[int], places: Integers, bare: list[ChordWords]
) -> _Surprises:
    """Those of the chords whose words are at these places of the body.

    `bare` has all chords of a bare list, and is empty for a chart with bars.
    """
    (rows,) = model.reader().along(header, [body])  # (words + 1, vocabulary)
    words = np.array([*body, -1])  # nothing follows the last
    if not model.encoder.has_rhythm:  # such a model's texts never repeat a chord
        rows[places, words[places - 1]] = 0
    shares = model.chord_shares(rows[places])  # (places, chords)
    own = (np.arange(len(places)), words[places])
    basses = _bass_probabilities(model, rows[:, model.basses][places + 1], words[places + 1])
    probabilities = shares[own] * basses
    if bare and model.memory:
        shares, probabilities = _with_memory(model, bare, shares, probabilities)
    bits = -np.log2(probabilities.clip(_LEAST_PROBABILITY))
    likelier = (shares > shares[own][:, None]).sum(1)
    # `@` would wake the matrix library's threads, which then take the cores from `for_each`'s.
    expected_tones = np.einsum("pc,ct->pt", shares, model.tones)  # (places, 12)
    unexpected = (model.tones[words[places]] * (1 - expected_tones)).sum(1)
    return _Surprises(bits.tolist(), (likelier + 1).tolist(), unexpected.tolist())


def _percentile(model: ChordModel, sheet: LeadSheet, bits: list[float | None]) -> float | None:
    """Early chords have little context and cost more, so tunes of like length are compared."""
    reference = model.standards.get("timed" if sheet.timed else "bare")
    scored = [own for own in bits if own is not None]
    if not reference or not scored:
        return None
    nearest_length = min(reference, key=lambda length: abs(log(int(length) / len(scored))))
    quantiles = reference[nearest_length]
    place = np.interp(fmean(scored), quantiles, np.arange(len(quantiles)))
    return 100 * float(place) / (len(quantiles) - 1)


def measure(model: ChordModel, sheet: LeadSheet, header: list[int]) -> Complexity:
    """`header` is what `model.header` gives."""
    body, encoding = model.encode(sheet)
    bits: list[float | None] = [None] * len(sheet.chords)
    ranks: list[int | None] = [None] * len(sheet.chords)
    unexpected = [0.0] * len(sheet.chords)
    chords = [index for index, place in encoding.places.items() if body[place] < model.size]
    later = chords[1:]  # nothing leads up to the first
    if later:
        places = np.array([encoding.places[index] for index in later])
        bare = []
        if not sheet.timed and model.encoder.full_symbols:
            bare = [model.encoder.chord_words(sheet.chords[index].chord) for index in chords]
        surprises = _surprises(model, header, body, places, bare)
        for index, own_bits, rank, tones in zip(later, *surprises, strict=True):
            bits[index] = own_bits
            ranks[index] = rank
            unexpected[index] = tones
    for index in encoding.held:
        if sheet.chords[index].chord:
            bits[index] = 0.0
            ranks[index] = 1
    percentile = _percentile(model, sheet, bits)
    return Complexity(
        sheet, tuple(bits), tuple(ranks), percentile, tuple(unexpected), model.perception
    )


def _without_repeats(sheet: LeadSheet) -> dict[int, Chord]:
    """The chords that sound different from the one before, by their index."""
    heard = {}
    last_sound = None
    for index, change in enumerate(sheet.chords):
        if change.chord and change.chord.sound != last_sound:
            heard[index] = change.chord
            last_sound = change.chord.sound
    return heard


def _perceived(found: Complexity) -> tuple[float | None, ...]:
    """The listeners never heard a chord twice running, so a repeated chord gets no figure."""
    heard = _without_repeats(found.sheet)
    later = list(heard)[1:]
    bits = [found.chord_bits[index] or 0 for index in later]
    ranks = [found.ranks[index] or 1 for index in later]
    tones = [found.unexpected_tones[index] for index in later]
    ratings = perceived(found.perception, features(list(heard.values()), bits, ranks, tones))
    by_chord: list[float | None] = [None] * len(found.sheet.chords)
    for index, rating in zip(later, ratings, strict=True):
        if found.chord_bits[index]:
            by_chord[index] = rating
    return tuple(by_chord)


def reference_quantiles(model: ChordModel, sheets: Iterable[LeadSheet]) -> dict[str, list[float]]:
    """For each length, the spread of the mean bits of that many chords from a tune's start."""
    measured = (measure(model, sheet, model.header()).scored for sheet in sheets)
    tunes = [bits for bits in measured if bits]
    if not tunes:
        return {}
    quantiles = {}
    for length in _REFERENCE_LENGTHS:
        means = [np.mean(bits[:length]) for bits in tunes]
        quantiles[str(length)] = np.percentile(means, _REFERENCE_PERCENTILES).round(3).tolist()
    return quantiles


def complexity(
    chart: Source,
    *,
    style: str | None = None,
    composer: str | None = None,
    model: ModelName = "chords",
    part: Part = None,
    title: str | None = None,
) -> Complexity:
    """The surprise of each chord given those before it, in written order.

    Args:
        style, composer: whose habits the model expects, such as "bossa" and "Jobim".
        model: a shipped name, a folder or a Hub id.
        part, title: choose the chart within a file.
    """
    sheet = read(chart, part=part, title=title, wanted="chords")
    loaded = load_chord_model(model)
    header = loaded.header(style, composer)
    with located(path_of(chart)):
        if not sheet.has_chords:
            raise InputError("it has no chords to measure")
    return measure(loaded, sheet, header)
