"""From each slot's chord probabilities to a whole progression, by a Viterbi search on the beats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from .beat_grid import BeatGrid
from .chord_table import ChordTable
from .melody import Flags, Floats, Integers
from .numerics import safe_log

_NEVER = -1e6
_CANDIDATES = 12  # of each beat


@dataclass(frozen=True)
class Weights:
    """What each consideration counts for, beside a beat's log-probability of the chord."""

    root: float = 0.0  # the log-probability of its root
    timing: float = 1.0  # the model's log-odds that the chord changes on this beat
    change: float = 0.0  # a bonus for any change
    transition: float = 0.3  # the log-probability of the move, counted in the training tunes
    colour: float = 0.2  # how much likelier the chord is here than in the tune as a whole
    clash: float = 2.0  # for each beat of a long note that rubs against the chord
    cadence: float = 3.0  # for reaching the final tonic from a dominant


@dataclass(frozen=True)
class Pin:
    start: float
    end: float
    chord: int


@dataclass(frozen=True)
class Controls:
    density: float = 0  # from -1, fewer changes, to 1, more
    per_bar: int | None = None
    adventure: float = 0  # from -1, plain, to 1, reharmonized
    allowed: Flags | None = None
    pins: Sequence[Pin] = field(default=())
    seed: int | None = None


def _viterbi(scores: Floats, moves: Floats, change: Floats, stay: Floats, ends: Floats) -> Integers:
    """`ends` is added to `moves` over the last beats, for as many as it has rows."""
    best, steps = scores[0], []
    everyone = np.arange(scores.shape[1])
    for beat in range(1, len(scores)):
        left = len(scores) - beat
        moved = best[:, None] + (moves + ends[-left] if left <= len(ends) else moves)
        source = moved.argmax(0)
        by_moving, by_staying = moved[source, everyone] + change[beat], best + stay[beat]
        steps.append(np.where(by_staying >= by_moving, everyone, source))
        best = np.maximum(by_staying, by_moving) + scores[beat]
    path = [int(best.argmax())]
    for step in reversed(steps):
        path.append(int(step[path[-1]]))
    return np.array(path[::-1])


class Search:
    """`transitions` is (shapes, chords): from each shape on C, the log-probability of each chord."""

    def __init__(
        self,
        grid: BeatGrid,
        table: ChordTable,
        transitions: Floats,
        weights: Weights,
        controls: Controls,
    ) -> None:
        self.grid, self.table, self.transitions = grid, table, transitions
        self.weights, self.controls = weights, controls
        self.allowed = (
            np.ones(len(table.roots), bool) if controls.allowed is None else controls.allowed
        )
        self.probabilities = grid.chords
        if controls.allowed is not None:
            self.probabilities = table.folded(grid.chords, controls.allowed)
        self.pinned = np.full(len(grid.times), -1)
        for pin in controls.pins:
            self.pinned[grid.span(pin.start, pin.end)] = pin.chord
        self.tonic = grid.closing_tonic(table)

    def _scores(self) -> Floats:
        grid, weights, adventure = self.grid, self.weights, self.controls.adventure
        chords = self.probabilities
        roots = chords.reshape(len(chords), -1, 12).sum(1)[:, self.table.roots]
        # The floor keeps a chord that is nowhere likely from seeming special anywhere.
        usual = np.log(grid.usual(chords) + 0.002)
        colour = weights.colour + adventure * (0.85 - weights.colour if adventure > 0 else 0.6)
        scores = safe_log(chords) + weights.root * safe_log(roots) - colour * usual
        if adventure > 0:  # and the obvious root loses some of its lead
            scores -= 1.5 * adventure * roots
        scores = scores * grid.weights[:, None]
        scores -= weights.clash * (1 + max(adventure, 0)) * grid.held @ self.table.clashes.T
        home = self.table.at_rest & (self.table.roots == self.tonic)
        scores[-1, home] += 50
        scores[:, ~self.allowed] = _NEVER
        return np.asarray(scores)

    def _timing(self) -> tuple[Floats, Floats]:
        """The scores of changing and of staying on each beat."""
        grid, controls = self.grid, self.controls
        odds = safe_log(grid.changes) - safe_log(1 - grid.changes)
        density = 3 * controls.density + max(controls.adventure, 0) * 0.5
        change = self.weights.timing * odds + self.weights.change + density
        stay = np.zeros_like(change)
        if controls.per_bar:
            marks = grid.marks(controls.per_bar)
            change = np.where(marks, self.weights.change, _NEVER)
            inner = marks & ~grid.downbeats & (grid.bars < grid.bars[grid.last_note])
            stay = np.where(inner & (self.pinned < 0), -1000.0, 0)
        edges = np.diff(self.pinned, prepend=-1) != 0
        entering = edges & (self.pinned >= 0)
        return np.where(entering, np.maximum(change, 0), change), stay

    def _best(self, scores: Floats) -> Integers:
        fixed = self.pinned >= 0
        scores = scores.copy()
        scores[fixed] = 10 * _NEVER
        scores[fixed, self.pinned[fixed]] = 0
        top = np.argpartition(-scores[~fixed], _CANDIDATES - 1, axis=1)[:, :_CANDIDATES]
        chords = np.union1d(top, self.pinned[fixed])
        roots = chords % 12
        moved = chords - roots + (roots - roots[:, None]) % 12
        moves = self.weights.transition * (self.transitions[chords[:, None] // 12, moved] + 2.5)
        np.fill_diagonal(moves, _NEVER)
        ends = np.zeros((0, *moves.shape))
        if self.tonic is not None:
            arrival = (self.table.roots == self.tonic) & self.table.at_rest
            # A last chord that is not reached by a cadence pays; an extra cadence earns nothing.
            abrupt = np.outer(~self.table.leading_to(self.tonic)[chords], arrival[chords])
            ends = np.broadcast_to(
                -self.weights.cadence * abrupt, (self.grid.closing, *moves.shape)
            )
        return chords[_viterbi(scores[:, chords], moves, *self._timing(), ends)]  # type: ignore[no-any-return]

    def _consistent(self, scores: Floats) -> Integers:
        """A second pass, in which a repeated phrase is drawn to the chords it had at first."""
        path, twins = self._best(scores), self.grid.twins
        if np.array_equal(path, path[twins]):
            return path
        repeated = np.flatnonzero(np.bincount(twins)[twins] > 1)
        scores = scores.copy()
        scores[repeated, path[twins[repeated]]] += 10
        return self._best(scores)

    def progressions(self) -> Iterator[Integers]:
        """The chord on each beat: first the best progression, then ever different ones."""
        grid, scores, seed = self.grid, self._scores(), self.controls.seed
        rng = np.random.default_rng(seed or 0)
        beats, roots = np.arange(len(scores)), self.table.roots
        from_last = np.arange(len(roots)) - roots + (roots - grid.last_pitch) % 12
        used = np.zeros((len(scores), 12))
        while True:
            varied = scores - 1.2 * grid.weights[:, None] * np.sqrt(used[:, roots])
            if seed is not None or used.any():
                noise = rng.gumbel(size=(grid.bars[-1] + 1, len(roots)))[:, from_last]
                varied = varied + 0.5 * grid.weights[:, None] * noise[grid.bars[grid.twins]]
            path = self._consistent(varied)
            yield path
            used[beats, path % 12] += 1

    def alternatives(self, start: float, end: float, count: int) -> list[tuple[int, float]]:
        """The likeliest chords over a span, with their mean probabilities."""
        mean = self.probabilities[self.grid.span(start, end)].mean(0)
        return [(int(c), float(mean[c])) for c in np.argsort(-mean)[:count] if mean[c] > 0]
