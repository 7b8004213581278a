"""Harmonizing one melody: settle the key and style, write a draft, and revise it in context.

Pins, bars to redo and the revision are one mechanism: the model is told the chords that stand, and
is asked for the others.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Flags, Floats, Integers
from .choosing import chosen_key, chosen_style, habits_in_style, steered_habits
from .chord_table import chord_table, transposed
from .conditions import NOT_GIVEN, Conditions
from .controls import Controls
from .keys import bar_keys
from .prediction import Listener, Prediction
from .repeats import looped, shared, twin_beats
from .search import Search, Weights, written_beats

_ADVENTURE_COLOUR = 0.5  # what an adventure of 1 adds to the weight of colour
_URGES = (-30.0, 12.0)  # the bonuses for a change that give the fewest changes, and the most
_URGE_STEPS = 7
_NOISE = 0.7  # the scale of a seed's noise
_AVERSIONS = (1.0, 1.8, 3.0, 5.0)  # to the roots of earlier versions, tried in turn
_CLEARLY_DIFFERENT = 0.25  # the share of beats on which two versions have different roots


@dataclass(frozen=True)
class Arrangement:
    chords: Integers  # for each beat; `NOT_GIVEN` before the first chord and after the last
    keys: Integers | None  # for each written bar, if the model knows keys


class Arranger:
    """One melody under one set of wishes. `config` is the content of config.json."""

    def __init__(self, listener: Listener, config: Mapping[str, Any], controls: Controls) -> None:
        self.listener, self.controls, self.beats = listener, controls, listener.beats
        self.table = chord_table(config["shapes"])
        self.pinned = np.full(len(self.beats), NOT_GIVEN)
        for pin in controls.pins:
            self.pinned[self.beats.within(pin.start, pin.end)] = pin.chord

        # The key, the style and the habits come from the model's first impression of the melody.
        first = listener.predict(Conditions(self.pinned, controls.key, controls.style))
        key = chosen_key(first, config, controls, self.beats.melody)
        style = chosen_style(first, config, controls)
        weights = Weights.of(config, style)
        colour = weights.colour + _ADVENTURE_COLOUR * controls.adventure
        self.weights = replace(weights, colour=colour)
        in_style = habits_in_style(first, weights)
        self.usual = Conditions(self.pinned, key, style, in_style)
        self.conditions = replace(self.usual, habits=steered_habits(first, in_style, controls))

        self.twins = self._twins()
        self.prediction = self._predict(self.pinned)
        earliest = min((pin.start for pin in controls.pins), default=np.inf)
        self.span = written_beats(self.beats, earliest)
        self.search = Search(self.beats, self.span, self.table, self.weights, controls, self.home)
        self.scores = self.search.scores(self.prediction.chords)
        self.urge = self._urge() if controls.density else 0.0

    @property
    def home(self) -> int:
        """The home key as `12 * mode + tonic`, or `NOT_GIVEN` from a model that knows no keys."""
        return self.conditions.key

    @property
    def style(self) -> int:
        return self.conditions.style

    def _twins(self) -> Integers:
        """For each beat, the first that is like it. Bars at a pin are like no others."""
        if not self.weights.alike:
            return np.arange(len(self.beats))
        twins, bars = twin_beats(self.beats), self.beats.bars
        pinned_bars = bars[self.pinned != NOT_GIVEN]
        is_steered = np.isin(bars, pinned_bars) | np.isin(bars + 1, pinned_bars)
        return np.where(is_steered | is_steered[twins], np.arange(len(twins)), twins)

    def _predict(self, settled: Integers) -> Prediction:
        """Given these chords; in the allowed chords, and alike for a repeated phrase."""
        prediction = self.listener.predict(replace(self.conditions, chords=settled))
        chords, changes = prediction.chords, prediction.changes
        is_draft = np.array_equal(settled, self.pinned)
        if self.weights.loop and is_draft:
            chords = looped(chords, self.beats, self.weights.loop)
        if self.controls.allowed is not None:
            chords = self.table.folded(chords, self.controls.allowed)
        if self.listener.knows_chords:  # it was never taught to repeat what it is told
            known = np.flatnonzero(settled != NOT_GIVEN)
            chords[known] = 0
            chords[known, settled[known]] = 1
        return replace(
            prediction, chords=shared(chords, self.twins), changes=shared(changes, self.twins)
        )

    def _urge(self) -> float:
        """The bonus for a change that gives from half to twice the usual number of chords."""

        def count(scores: Floats, prediction: Prediction, urge: float) -> int:
            path = self.search.best(scores, prediction, self.pinned, urge)[self.span]
            return 1 + int(np.count_nonzero(np.diff(path)))

        usual = self.listener.predict(self.usual)
        wanted = count(self.search.scores(usual.chords), usual, 0) * 2**self.controls.density
        low, high = _URGES
        for _ in range(_URGE_STEPS):
            middle = (low + high) / 2
            if count(self.scores, self.prediction, middle) < wanted:
                low = middle
            else:
                high = middle
        return high if self.controls.density > 0 else low

    def _revisions(self) -> list[Flags]:
        """The beats of every other bar, and then the rest. A repeated bar goes with its twin."""
        if not (self.weights.context and self.listener.knows_chords):
            return []
        is_even = self.beats.bar_numbers[self.twins] % 2 == 0
        return [~is_even, is_even]

    def _alike(self, scores: Floats, prediction: Prediction, path: Integers) -> Integers:
        """The path again, with each repeated phrase drawn to the chords of its first occurrence."""
        is_repeated = np.bincount(self.twins)[self.twins] > 1
        repeated = np.flatnonzero(is_repeated & (path[self.twins] != NOT_GIVEN))
        if np.array_equal(path[repeated], path[self.twins[repeated]]):
            return path
        scores = scores.copy()
        scores[repeated, path[self.twins[repeated]]] += self.weights.alike
        return self.search.best(scores, prediction, self.pinned, self.urge)

    def _arrangement(self, bias: Floats) -> Arrangement:
        """A draft, then each half of its bars again, given the other half."""
        scores, prediction, keys = self.scores + bias, self.prediction, self.prediction.keys
        path = self.search.best(scores, prediction, self.pinned, self.urge)
        share = self.weights.context
        for is_open in self._revisions():
            second = self._predict(np.where(is_open, self.pinned, path))
            first_opinion, chords = self.prediction.chords[is_open], prediction.chords.copy()
            chords[is_open] = (1 - share) * first_opinion + share * second.chords[is_open]
            prediction, keys = replace(prediction, chords=chords), second.keys
            scores = self.search.scores(chords) + bias
            path = self.search.best(scores, prediction, self.pinned, self.urge)
        path = self._alike(scores, prediction, path)
        return Arrangement(path, None if keys is None else bar_keys(keys, self.beats, self.home))

    def _noise(self, rng: np.random.Generator) -> Floats:
        """(beats, chords): the same within a bar and its repeats. It moves with the key."""
        chords = np.arange(len(self.table.roots))
        noise = rng.gumbel(size=(self.beats.bars[-1] + 1, len(chords)))
        noise = noise[:, transposed(chords, -self.beats.melody.pitches[-1])]
        return np.asarray(_NOISE * noise[self.beats.bars[self.twins]])

    def arrangements(self) -> Iterator[Arrangement]:
        """First the best, then ever different ones."""
        rng = np.random.default_rng(self.controls.seed or 0)
        is_free = np.zeros(len(self.beats), bool)
        is_free[self.span] = self.pinned[self.span] == NOT_GIVEN
        earlier: list[Integers] = []  # the roots of each version so far
        while True:
            is_likeliest = self.controls.seed is None and not earlier
            noise = 0.0 if is_likeliest else self._noise(rng)
            used = np.sqrt(sum(roots[:, None] == self.table.roots for roots in earlier))
            for aversion in _AVERSIONS:
                bias = np.asarray(noise - aversion * used, np.float32)
                arrangement = self._arrangement(bias)
                roots = arrangement.chords % 12
                differing = [(roots != other)[is_free].sum() for other in earlier]
                if min(differing, default=np.inf) >= _CLEARLY_DIFFERENT * is_free.sum():
                    break
            yield arrangement
            earlier.append(roots)

    @cached_property
    def _likelihoods(self) -> Floats:
        """(beats, chords). A pinned beat gets what the model would have said without any pin."""
        is_pinned = self.pinned != NOT_GIVEN
        if not is_pinned.any():
            return self.prediction.chords
        free = self._predict(np.full(len(self.beats), NOT_GIVEN)).chords
        return np.where(is_pinned[:, None], free, self.prediction.chords)

    def alternatives(self, start: float, end: float, count: int) -> list[tuple[int, float]]:
        """The likeliest chords over a span of time, with their mean probabilities."""
        mean = self._likelihoods[self.beats.covering(start, end)].mean(0)
        return [(int(c), float(mean[c])) for c in np.argsort(-mean)[:count] if mean[c] > 0]
