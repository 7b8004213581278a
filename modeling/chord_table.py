"""A harmonizer's chords as arrays, and what can be said of them without the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from .arrays import Flags, Floats, Integers
from .numerics import softmax

# How far apart two chords sound, beside 1 for each tone that only one of them has.
_OTHER_ROOT = 1.5
_OTHER_BASS = 0.7
_SHARPNESS = 3  # how strongly the nearest allowed chord is preferred to the next


def transposed(chords: Integers, semitones: Integers | int) -> Integers:
    """Chord numbers, which are `12 * shape + root`, moved up by some semitones."""
    return np.asarray(chords - chords % 12 + (chords + semitones) % 12)


def root_shares(chords: Floats) -> Floats:
    """(beats, 12): the probability of each root, from (beats, chords)."""
    by_shape = chords.reshape(len(chords), -1, 12)
    return np.asarray(np.einsum("bsr->br", by_shape))  # faster than `sum` on so short an axis


@dataclass(frozen=True)
class ChordTable:
    roots: Integers
    basses: Integers  # semitones above the root
    intervals: Flags  # (chords, 12), above the root
    tones: Flags  # (chords, 12), as pitch classes

    @cached_property
    def is_inverted(self) -> Flags:
        return np.asarray(self.basses != 0)

    @cached_property
    def is_seventh(self) -> Flags:
        """Chords of four notes or more, unless the fourth is only a foreign bass."""
        return np.asarray(self.intervals.sum(1) - self._has_foreign_bass > 3)

    @cached_property
    def _has_foreign_bass(self) -> Flags:
        """Whether the bass is no third and no fifth."""
        return ~np.isin(self.basses, (0, 3, 4, 7))

    @cached_property
    def is_dominant(self) -> Flags:
        return np.asarray(self.intervals[:, 4] & self.intervals[:, 10])

    @cached_property
    def is_extended(self) -> Flags:
        """Chords of five notes or more, and dominants with an altered fifth."""
        is_altered = self.is_dominant & ~self.intervals[:, 7]
        return np.asarray((self.intervals.sum(1) - self._has_foreign_bass > 4) | is_altered)

    @cached_property
    def at_rest(self) -> Flags:
        """Major and minor chords in root position with no minor seventh: a tune can end on them."""
        has = self.intervals.T
        return np.asarray(has[7] & (has[3] ^ has[4]) & ~has[10] & (self.basses == 0))

    def leading_to(self, tonic: int) -> Flags:
        """The chords from which a cadence falls to the tonic: V, its tritone substitute, or IV."""
        degree, has = (self.roots - tonic) % 12, self.intervals.T
        dominant = (degree == 7) & ~has[3] | np.isin(degree, (1, 10)) & has[4] & has[10]
        return np.asarray(dominant | (degree == 5) & has[7])

    def folded(self, probabilities: Floats, allowed: Flags) -> Floats:
        """Each chord's probability, handed to the allowed chords that sound most like it."""
        tones = self.tones.astype(np.float32)
        others = tones[allowed]
        distance = tones.sum(1)[:, None] + others.sum(1) - 2 * tones @ others.T
        distance += _OTHER_ROOT * (self.roots[:, None] != self.roots[allowed])
        distance += _OTHER_BASS * (self.basses[:, None] != self.basses[allowed])
        shares = softmax(-_SHARPNESS * distance)  # (chords, allowed chords)
        shares[allowed] = np.eye(len(others))
        result = np.zeros_like(probabilities)
        result[:, allowed] = probabilities @ shares
        return result


def chord_table(shapes: Sequence[Sequence[int]]) -> ChordTable:
    """Each shape is its bass and then its tones, in semitones above the root."""
    return _chord_table(tuple(map(tuple, shapes)))


@lru_cache(maxsize=8)
def _chord_table(shapes: tuple[tuple[int, ...], ...]) -> ChordTable:
    intervals = np.repeat([[n in tones for n in range(12)] for _, *tones in shapes], 12, axis=0)
    roots = np.tile(np.arange(12), len(shapes))
    tones = np.take_along_axis(intervals, (np.arange(12) - roots[:, None]) % 12, axis=1)
    return ChordTable(roots, np.repeat([shape[0] for shape in shapes], 12), intervals, tones)
