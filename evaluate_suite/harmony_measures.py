"""The usual measures of a harmonization (Yeh and others, 2021), on plain numbers.

A chord is a list of pitch classes. `chords` are a tune's chords in order with repeats merged.
`sounding` gives for each melody note the chord at its onset, or an empty list for none.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Tones = Sequence[int]
_ANGLES = np.outer(np.arange(12), [7 * np.pi / 6, 3 * np.pi / 2, 2 * np.pi / 3])
_CIRCLES = np.hstack([np.sin(_ANGLES), np.cos(_ANGLES)]) * np.tile([1, 1, 0.5], 2)
_CONSONANCE = (1, -1, -1, 1, 1, 0, -1, 1, 1, 1, -1, -1)  # by semitones above a chord tone


def _centroid(tones: Tones) -> NDArray[np.float64]:
    """Harte's tonal centroid: the mean place on the circles of fifths and of both thirds."""
    return np.asarray(_CIRCLES[np.asarray(tones) % 12].mean(0))


def _distance(first: Tones, second: Tones) -> float:
    return float(np.linalg.norm(_centroid(first) - _centroid(second)))


def _over_time(values: Sequence[float | None], lengths: Sequence[float]) -> float:
    pairs = [(v, length) for v, length in zip(values, lengths, strict=True) if v is not None]
    total = sum(length for _, length in pairs)
    return sum(value * length for value, length in pairs) / total if total else float("nan")


def chord_histogram_entropy(chords: Sequence[Tones]) -> float:
    """In nats."""
    shares = np.array(list(Counter(map(frozenset, chords)).values())) / max(len(chords), 1)
    return float(-(shares * np.log(shares)).sum())


def chord_coverage(chords: Sequence[Tones]) -> float:
    """The number of different chords."""
    return len(set(map(frozenset, chords)))


def chord_tonal_distance(chords: Sequence[Tones]) -> float:
    """The mean distance between the centroids of neighbouring chords."""
    return float(np.mean([_distance(*pair) for pair in pairwise(chords)] or [0]))


def chord_tone_ratio(pitches: Tones, sounding: Sequence[Tones]) -> float:
    """The share of notes that are chord tones, or step by a tone or less to the next note."""
    good = [
        pitch % 12 in chord or (after is not None and abs(after - pitch) <= 2)
        for pitch, after, chord in zip(pitches, [*pitches[1:], None], sounding, strict=True)
        if len(chord)
    ]
    return float(np.mean(good)) if good else float("nan")


def pitch_consonance(pitches: Tones, lengths: Sequence[float], sounding: Sequence[Tones]) -> float:
    """Over time and chord tones: 1 for a unison, third, fifth or sixth, 0 for a fourth, else -1."""
    scores = [
        float(np.mean([_CONSONANCE[(pitch - tone) % 12] for tone in chord])) if len(chord) else None
        for pitch, chord in zip(pitches, sounding, strict=True)
    ]
    return _over_time(scores, lengths)


def melody_chord_tonal_distance(
    pitches: Tones, lengths: Sequence[float], sounding: Sequence[Tones]
) -> float:
    """Over time, the distance between the centroids of the note and of its chord."""
    pairs = zip(pitches, sounding, strict=True)
    return _over_time(
        [_distance([p], chord) if len(chord) else None for p, chord in pairs], lengths
    )


def harmony_measures(
    chords: Sequence[Tones], pitches: Tones, lengths: Sequence[float], sounding: Sequence[Tones]
) -> dict[str, float]:
    """All six, for one tune."""
    return {
        "chord_histogram_entropy": chord_histogram_entropy(chords),
        "chord_coverage": chord_coverage(chords),
        "chord_tonal_distance": chord_tonal_distance(chords),
        "chord_tone_ratio": chord_tone_ratio(pitches, sounding),
        "pitch_consonance": pitch_consonance(pitches, lengths, sounding),
        "melody_chord_tonal_distance": melody_chord_tonal_distance(pitches, lengths, sounding),
    }
