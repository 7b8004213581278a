"""From a model's probabilities on each beat to one progression, by a Viterbi search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from .arrays import Flags, Floats, Integers
from .beat_features import tick_pitches
from .beats import Beats
from .chord_table import ChordTable, root_shares, transposed
from .conditions import NOT_GIVEN
from .controls import Controls
from .listening import BEATS
from .melody import first_full_bar
from .numerics import safe_log
from .prediction import Prediction
from .viterbi import viterbi

_NEVER = -1e6
_UNLESS_NEEDED = -1e3
_CANDIDATES = 6  # of each beat
_NEIGHBOURHOOD = 128  # beats over which a chord is usual or not
_RARE = 0.002  # keeps a chord that is nowhere likely from seeming special anywhere
_TYPICAL_MOVE = -2.5  # the log-probability of a move that is neither rewarded nor punished
# The weights for Li and Sung's models, which count moves between chords and cannot revise a draft.
_FOR_COUNTED_MOVES = {"transition": 0.5, "context": 0.0, "ending": 4.0}


@dataclass(frozen=True)
class Weights:
    """What each consideration counts for, beside a beat's log-probability of the chord."""

    root: float = 0.5  # the log-probability of its root
    timing: float = 1.0  # the model's log-odds that the chord changes on this beat
    change: float = 0.0  # a bonus for any change
    same_note: float = 0.0  # the cost of a change on a weak beat that only repeats a note
    context: float = 0.5  # the share of the model's second opinion, given the chords around
    colour: float = 0.2  # how much likelier the chord is here than in the tune as a whole
    inversion: float = 0.0  # a bonus for a chord whose bass is not its root
    opening: float = 0.0  # a bonus for starting on a chord on the tonic
    ending: float = 0.0  # a bonus for the tonic chord under a last note that belongs to it
    alike: float = 10.0  # a bonus for a repeated phrase's earlier chord; at 0, repeats are ignored
    loop: float = 0.0  # the probabilities four bars before and after, where the phrases agree
    reluctance: float = 0.0  # taken from this style's log-probability when a style is picked
    transition: float = 0.0  # how often a move was counted, for a model that knows no chords
    # The least and the most that a style allows of some habits, by their names. Where the model
    # expects more or less of one for a melody, it is told to keep to the limit.
    habits: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @classmethod
    def of(cls, config: Mapping[str, Any], style: int) -> "Weights":
        """From the content of config.json, for an index into its styles or `NOT_GIVEN`."""
        settings: dict[str, dict[str, Any]] = {}
        if config["backbone"] != BEATS:
            settings["all"] = _FOR_COUNTED_MOVES
        if config["format_version"] > 1:  # the weights of format 1 are for a search of its own
            settings |= config["search"] or {}
        weights = settings.get("all", {})
        if style != NOT_GIVEN:
            weights = weights | settings.get(config["styles"][style], {})
        return cls(**weights)


def written_beats(beats: Beats, earliest: float) -> slice:
    """Those that get a chord: from the first full bar, or from `earliest`, to the last note."""
    melody = beats.melody
    start = min(melody.bar_lines[first_full_bar(melody)], earliest)
    return beats.covering(start, melody.ends[-1])


def _candidates(scores: Floats) -> Integers:
    """The chords that are among the best few on any beat. `scores` is (beats, chords)."""
    count = min(_CANDIDATES, scores.shape[1] - 1)
    best_of_the_rest = np.partition(scores, -count - 1, axis=1)[:, -count - 1, None]
    is_candidate = np.asarray((scores > best_of_the_rest).any(0))
    is_candidate[scores.argmax(1)] = True  # even if many tie for the first place
    return np.flatnonzero(is_candidate)


class Search:
    """`span` is the beats that get a chord, and `home` the key or `NOT_GIVEN`."""

    def __init__(
        self,
        beats: Beats,
        span: slice,
        table: ChordTable,
        weights: Weights,
        controls: Controls,
        home: int,
    ) -> None:
        self.beats, self.span, self.table = beats, span, table
        self.weights, self.controls, self.home = weights, controls, home
        self.lengths = ((beats.ends - beats.times) / np.sqrt(beats.pulses)).astype(np.float32)

    @cached_property
    def _repeats_weakly(self) -> Flags:
        """(beats,): a weak beat with the pitches of the strong beat before it."""
        pitches = tick_pitches(self.beats)
        is_same = (pitches == np.roll(pitches, 1, axis=0)).all(1)
        is_strong = self.beats.marks(2)
        return np.asarray(is_same & ~is_strong & np.roll(is_strong, 1))

    def _dullness(self, chords: Floats) -> Floats:
        """(beats, chords): what each chord loses for being likely all over the beats around."""
        width = min(_NEIGHBOURHOOD, len(chords))
        # The total of each neighbourhood is the last one's, with a beat more and a beat less.
        totals = np.vstack([chords[:width].sum(0), chords[width:] - chords[:-width]])
        for before, total in pairwise(totals):  # faster than `cumsum` on this axis
            total += before
        costs = self.weights.colour * np.log(totals.clip(0) / width + _RARE)
        starts = (np.arange(len(chords)) - width // 2).clip(0, len(chords) - width)
        return np.asarray(costs[starts])

    def _endings(self, chords: Floats) -> Flags:
        """The chords of rest on the tonic that hold the last note."""
        table, last_pitch = self.table, self.beats.melody.pitches[-1]
        if self.home == NOT_GIVEN:
            return table.at_rest & (table.roots == last_pitch % 12)
        return table.at_rest & (table.roots == self.home % 12) & table.tones[:, last_pitch % 12]

    def scores(self, chords: Floats) -> Floats:
        """(beats, chords): how good each chord is on each beat, from their probabilities."""
        table, weights = self.table, self.weights
        scores = safe_log(chords)
        scores += (weights.root * safe_log(root_shares(chords))).take(table.roots, axis=1)
        scores -= self._dullness(chords)
        scores += np.float32(weights.inversion) * table.is_inverted
        scores *= self.lengths[:, None]
        if self.home != NOT_GIVEN:
            is_tonic = (table.roots == self.home % 12) & ~table.is_inverted
            scores[self.span.start] += weights.opening * is_tonic
        scores[self.span.stop - 1] += weights.ending * self._endings(chords)
        return np.asarray(scores)

    def _timing(self, changes: Floats, pinned: Integers, urge: float) -> tuple[Floats, Floats]:
        """The scores of changing and of staying on each beat."""
        beats, per_bar = self.beats, self.controls.per_bar
        odds = safe_log(changes) - safe_log(1 - changes)
        change = self.weights.timing * odds + self.weights.change + urge
        change = change - self.weights.same_note * self._repeats_weakly
        stay = np.zeros_like(change)
        if per_bar:
            marks = beats.marks(per_bar)
            change = np.where(marks, self.weights.change, _NEVER)
            last_bar = beats.melody.bar_at(beats.melody.starts[-1:])[0]
            must_change = marks & ~beats.opens_bar & (beats.bars < last_bar)
            stay = np.where(must_change & (pinned == NOT_GIVEN), _UNLESS_NEEDED, 0)
        enters_pin = (pinned != NOT_GIVEN) & (np.diff(pinned, prepend=NOT_GIVEN) != 0)
        return np.where(enters_pin, np.maximum(change, 0), change), stay

    def _moves(self, prediction: Prediction, chords: Integers) -> Floats | None:
        """(chords, chords): the score of moving from each to each."""
        if prediction.moves is None:
            return None
        from_c = transposed(chords, -chords[:, None] % 12)
        counted = prediction.moves[chords[:, None] // 12, from_c]
        return np.asarray(self.weights.transition * (counted - _TYPICAL_MOVE))

    def best(
        self, scores: Floats, prediction: Prediction, pinned: Integers, urge: float = 0
    ) -> Integers:
        """The chord on each beat; `pinned` outside the span. `urge` is a bonus for each change."""
        change, stay = self._timing(prediction.changes, pinned, urge)
        scores, fixed = scores[self.span].copy(), pinned[self.span]
        if self.controls.allowed is not None:
            scores[:, ~self.controls.allowed] = _NEVER
        is_fixed = fixed != NOT_GIVEN
        chords = np.union1d(_candidates(scores[~is_fixed]), fixed[is_fixed])

        scores = scores[:, chords]
        scores[is_fixed] = np.where(chords == fixed[is_fixed, None], 0, 10 * _NEVER)
        moves = self._moves(prediction, chords)
        path = pinned.copy()
        path[self.span] = chords[viterbi(scores, change[self.span], stay[self.span], moves)]
        return path
