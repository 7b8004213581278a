"""From a model's probabilities of the key on each beat to one home key, and one for each bar."""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats, Integers
from .beats import Beats
from .conditions import NOT_GIVEN
from .numerics import safe_log
from .viterbi import viterbi

_MODULATION_COST = 6.0  # in log-probability; a shorter stay in another key is no modulation
_OPENING_WEIGHT = 1.5  # what the first beat counts for in the home key, beside 1 for the last
# In semitones above the tonic: the note that marks a mode, and those that would contradict it.
_MARKS = {
    "dorian": (9, {8, 11}),
    "mixolydian": (10, {11}),
    "phrygian": (1, {2}),
    "lydian": (6, {5}),
    "phrygian dominant": (1, {2, 3}),
}
# Modal tunes are rare in the corpora, so the model doubts a mode even where the notes spell it out.
_MARKED_ODDS = 30.0
# A file that says minor may mean any mode with a minor third, or only the key signature.
_MINOR_MODES = ("minor", "dorian", "phrygian")
_STATED_ODDS = 30.0


def _is_marked(mode: str, steps: set[int]) -> bool:
    if mode not in _MARKS:
        return False
    mark, contradictions = _MARKS[mode]
    return mark in steps and not contradictions & steps


def home_key(
    keys: Floats, modes: Sequence[str], pitches: Integers, minor_tonic: int = NOT_GIVEN
) -> int:
    """The likeliest tonic in its likeliest mode, as `12 * mode + tonic`.

    Args:
        keys: (beats, keys), the model's probabilities.
        modes: the names of its modes.
        pitches: the melody's MIDI numbers.
        minor_tonic: the tonic of the minor key that the file states, if it states one.
    """
    weights = np.linspace(_OPENING_WEIGHT, 1, len(keys))
    by_mode = (weights @ keys).reshape(-1, 12)
    if minor_tonic != NOT_GIVEN:
        by_mode[np.isin(modes, _MINOR_MODES), minor_tonic] *= _STATED_ODDS
    tonic = int(by_mode.sum(0).argmax())
    steps = set(((pitches - tonic) % 12).tolist())
    odds = [_MARKED_ODDS if _is_marked(mode, steps) else 1 for mode in modes]
    return 12 * int((by_mode[:, tonic] * odds).argmax()) + tonic


def bar_keys(keys: Floats, beats: Beats, home: int) -> Integers:
    """The key of each written bar, which leaves `home` only for a modulation that lasts."""
    bars = len(beats.melody.metres)
    by_bar = np.full((bars, keys.shape[1]), 1e-9)
    first_beats = np.flatnonzero(beats.opens_bar)
    by_bar[beats.bars[first_beats]] += np.add.reduceat(keys, first_beats)
    scores = safe_log(by_bar / by_bar.sum(1, keepdims=True))
    candidates = np.union1d(scores.argmax(1), [home])
    scores = scores[:, candidates]
    scores[0, candidates != home] -= _MODULATION_COST
    change = np.full(bars, -_MODULATION_COST)
    path = candidates[viterbi(scores, change, stay=np.zeros(bars))]
    if home not in path:  # it was given, or marked by the notes, and overrules the model
        path[path == np.bincount(path).argmax()] = home
    return np.asarray(path)
