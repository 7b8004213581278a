"""Perceived surprise: a model's bits, together with what a listener hears in the chord itself."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lead_sheet.chord import Chord
from lead_sheet.errors import InputError

FILE = "perceived.json"
MEMORY = 5  # chords, as many as the listeners heard
FEATURES = (
    "bits",
    "log_bits",
    "log_rank",
    "new_chord",
    "new_root",
    "two_back",
    "new_tones",
    "from_last",
    "from_context",
    "out_of_scale",
    "roughness",
    "last_roughness",
    "context_roughness",
    "size",
    "minor",
    "inverted",
    "fifth_move",
    "half_step_or_tritone",
    "context_variety",
)
_ROUGHNESS = (0, 1.0, 0.4, 0.1, 0.1, 0, 0.6)  # of each interval class
_PARTIALS = {0: 1.9, 7: 0.5, 4: 0.2, 10: 0.15, 2: 0.1}  # a note's harmonics, as pitch classes
_SCALES = np.array([np.roll([1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1], tonic) for tonic in range(12)])


@lru_cache(maxsize=4096)
def _heard(tones: tuple[int, ...]) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
    """The chord's pitch classes as a vector, its spectrum, and its roughness."""
    vector = np.isin(np.arange(12), tones).astype(float)
    spectrum = np.sum([weight * np.roll(vector, step) for step, weight in _PARTIALS.items()], 0)
    roughness = sum(_ROUGHNESS[min(b - a, 12 - b + a)] for a, b in combinations(tones, 2))
    return vector, spectrum / np.linalg.norm(spectrum), roughness / len(tones)


def features(chords: Sequence[Chord], bits: float, rank: int) -> list[float]:
    """Those of the last chord, after the ones before it."""
    *before, chord = chords[-MEMORY - 1 :]
    vector, spectrum, roughness = _heard(chord.pitch_classes)
    vectors, spectra, roughnesses = map(
        np.array, zip(*(_heard(c.pitch_classes) for c in before), strict=True)
    )
    echo = 0.7 ** np.arange(len(before))[::-1] @ spectra
    fit = _SCALES @ vectors.sum(0)
    scales = np.exp(fit - fit.max())
    step = (chord.root.pitch_class - before[-1].root.pitch_class) % 12
    values = (
        min(bits, 16),
        np.log1p(bits),
        np.log(rank),
        all(other.pitch_classes != chord.pitch_classes for other in before),
        all(other.root.pitch_class != chord.root.pitch_class for other in before),
        any(other.sound == chord.sound for other in before[-2:-1]),
        (vector * (vectors.sum(0) == 0)).sum(),
        1 - spectra[-1] @ spectrum,
        1 - echo @ spectrum / np.linalg.norm(echo),
        scales @ (1 - _SCALES) @ vector / scales.sum(),
        roughness,
        roughnesses[-1],
        roughnesses.mean(),
        vector.sum(),
        chord.quality.has("b3"),
        chord.bass.pitch_class != chord.root.pitch_class,
        step in (5, 7),
        step in (1, 6, 11),
        len({other.sound for other in before}) / len(before),
    )
    return [float(value) for value in values]


def load_weights(checkpoint: Path) -> dict[str, float]:
    """Empty for a model that has not been calibrated."""
    path = checkpoint / FILE
    try:
        weights = json.loads(path.read_bytes()) if path.exists() else {}
        return {name: float(weight) for name, weight in weights.items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged ({error})") from None


def perceived(
    weights: Mapping[str, float], chords: Sequence[Chord], bits: float, rank: int
) -> float:
    """On the listeners' scale: -0.5 is expected, 0 average and 1 very surprising."""
    values = dict(zip(FEATURES, features(chords, bits, rank), strict=True), intercept=1.0)
    return sum(weight * values[name] for name, weight in weights.items())
