"""Bars in which a melody repeats itself, so that they can be harmonized alike."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from .arrays import Floats, Integers
from .beats import Beats
from .chord_table import root_shares
from .melody import Melody
from .slots import Slots, make_slots

_PHRASE = 3  # bars that have to match, so that a lone whole note is no repeat
_FEWEST_NOTES = 5  # in such a phrase
_LOOP = 4  # bars
_LIKENESS_POWER = 4  # so that only phrases that are much alike count


def _first_bars(melody: Melody, slots: Slots) -> Integers:
    """For each bar, the first bar that stands at the same place of the same phrase.

    A bar is repeated if the bar after it is too: where the melody turns elsewhere, the chords
    that lead there may differ.
    """
    bounds = np.searchsorted(slots.bars, np.arange(len(melody.metres) + 1))
    pitches = np.where(slots.sounding, melody.pitches[slots.notes], -1)
    table = np.stack([slots.places.round(4), pitches, slots.onset], axis=1)
    contents = [table[start:end].tobytes() for start, end in pairwise(bounds)]
    notes = np.bincount(slots.bars[slots.onset], minlength=len(contents))

    phrases: dict[tuple[bytes, ...], list[int]] = defaultdict(list)
    for bar in range(len(contents) - _PHRASE + 1):
        if notes[bar : bar + _PHRASE].sum() >= _FEWEST_NOTES:
            phrases[tuple(contents[bar : bar + _PHRASE])].append(bar)

    first = np.arange(len(contents))
    for original, *copies in phrases.values():
        for step in range(_PHRASE - 1):
            places = np.array(copies, dtype=int) + step
            first[places] = np.minimum(first[places], original + step)
    for bar in range(len(first)):
        first[bar] = first[first[bar]]
    return first


def _twins(bars: Integers, first_bars: Integers) -> Integers:
    """`bars` is the bar of each slot or beat. A twin has the same place in the first such bar."""
    counts = np.bincount(bars, minlength=len(first_bars))
    starts = np.cumsum(counts) - counts
    own = np.arange(len(bars))
    twins = own - starts[bars] + starts[first_bars[bars]]
    return np.where(counts[bars] == counts[first_bars[bars]], twins, own)


def twin_slots(melody: Melody, slots: Slots) -> Integers:
    """For each slot, the first slot that stands at the same place of the same phrase."""
    return _twins(slots.bars, _first_bars(melody, slots))


def twin_beats(beats: Beats) -> Integers:
    """For each beat, the first beat that stands at the same place of the same phrase."""
    slots = make_slots(beats.melody, beat_slots=True)
    return _twins(beats.bars, _first_bars(beats.melody, slots))


def looped(chords: Floats, beats: Beats, weight: float) -> Floats:
    """(beats, chords): each beat's probabilities, drawn to those of the phrases before and after.

    Two phrases count for each other as far as the same roots are likely in both.
    """
    roots = root_shares(chords)
    phrases = np.unique(beats.bar_numbers // _LOOP, return_inverse=True)[1]
    totals = chords.copy()
    for distance in (-_LOOP, _LOOP):
        times = beats.times + distance * beats.metres
        exists = (times >= 0) & (times < beats.ends[-1])
        other = beats.at(times)
        overlap = np.sqrt(roots * roots[other]).sum(1) * exists
        likeness = np.bincount(phrases, overlap) / np.bincount(phrases)
        pull = weight * likeness[phrases] ** _LIKENESS_POWER * exists
        totals += pull[:, None].astype(chords.dtype) * chords[other]
    return np.asarray(totals / totals.sum(1, keepdims=True))


def shared(values: Floats, twins: Integers) -> Floats:
    """Each row, averaged with the rows that have the same twin."""
    copies = np.flatnonzero(twins != np.arange(len(twins)))
    if not len(copies):
        return values
    totals = values.copy()
    for copy in copies:
        totals[twins[copy]] += values[copy]
    counts = np.bincount(twins)[twins].astype(values.dtype)
    return np.asarray((totals[twins].T / counts).T)
