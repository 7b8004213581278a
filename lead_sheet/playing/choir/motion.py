"""The rules of part-writing: what it costs to go from one voicing to the next."""

from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from lead_sheet.playing.choir.cheapest_path import Costs
from lead_sheet.playing.choir.moments import Situation
from lead_sheet.playing.choir.singers import ALTO, BASS, OCTAVE, SOPRANO, STEP, TENOR
from lead_sheet.playing.choir.tones import falling_tone, leading_note, tone_names, tone_of
from lead_sheet.playing.choir.voicings import SILENT, voicings_for
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key

Pitches = NDArray[np.int64]

_FIFTH = 7  # semitones
_WIDEST = 3 * OCTAVE  # no voice's compass is as wide
# Intervals on the line of fifths: 6 is a tritone, 7 a chromatic semitone, and more are augmented.
_TRITONE = 6
_CHROMATIC_SEMITONE = 7

# The cost of a move by each number of semitones, up to an octave.
_UPPER_MOVES = (0, 0.5, 0.5, 1.5, 1.8, 3, 5, 4.5, 7, 8, 16, 20, 10)
_BASS_MOVES = (0, 0.3, 0.3, 1, 1, 1, 3, 1.2, 3.5, 4, 12, 16, 2.5)
_BEYOND_AN_OCTAVE = 40.0
_SOPRANO_STANDS_STILL = 2.0  # at a new chord, where the soprano is chosen
_FLEETING_MOVE = 2.0  # for any move on to a fleeting moment
_AWKWARD_INTERVAL = 7.0
_PARALLEL = 200.0
_CONTRARY_PERFECT = 60.0  # fifths or octaves that follow each other in contrary motion
_PARALLEL_ON_BEATS = 4.0  # with only a passing note of the melody between them
_HIDDEN = 4.0  # the outer voices reach a fifth or octave in one direction, as the soprano leaps
_OVERLAP = 2.5  # a voice goes past the note that its neighbour has just left
_UNRESOLVED = 20.0
_HANDED_ON = 5.0  # a voice leaves a leading note or seventh before the chord changes


def _moves_table(moves: tuple[float, ...]) -> Costs:
    return np.array([*moves, *[_BEYOND_AN_OCTAVE] * (_WIDEST - OCTAVE)])


_MOVES = [_moves_table(_BASS_MOVES if voice == BASS else _UPPER_MOVES) for voice in range(4)]


@lru_cache(maxsize=4096)
def _fifths(chord: Chord, key: Key) -> Pitches:
    """(12,): the place of each pitch class's name on the line of fifths."""
    names = tone_names(chord)
    return np.array([(names.get(tone) or key.spell_note(tone)).fifths for tone in range(12)])


def _resolutions(before: Situation, after: Situation) -> dict[int, list[int]]:
    """For each pitch class that is bound to move, the semitones by which it may."""
    old, new = before.chord, after.chord
    if old.root == new.root:
        return {}
    allowed = {}
    leading = leading_note(old, before.key)
    if leading is not None and (leading + 1) % 12 in new.pitch_classes:
        allowed[leading] = [1]
        # In a chain of sevenths, it may become the next one.
        next_seventh = tone_of(new, "b7", "7")
        allowed[leading] += [move for move in (0, -1) if (leading + move) % 12 == next_seventh]
    seventh = falling_tone(old)
    if seventh is not None:
        moves = [move for move in (0, -1, -STEP) if (seventh + move) % 12 in new.pitch_classes]
        if moves:
            allowed[seventh] = moves
    return allowed


def _line_costs(
    before: Situation, after: Situation, old: Pitches, new: Pitches, voice: int
) -> Costs:
    """For one voice by itself. `old` is (voicings before, 1) and `new` is (1, voicings after)."""
    move = new - old
    costs = _MOVES[voice][np.abs(move)]
    old_names = _fifths(before.chord, before.key)[old % 12]
    new_names = _fifths(after.chord, after.key)[new % 12]
    interval = np.abs(new_names - old_names)
    is_awkward = (interval >= _TRITONE) & (interval != _CHROMATIC_SEMITONE) & (np.abs(move) > STEP)
    costs += _AWKWARD_INTERVAL * is_awkward
    if after.is_fleeting:
        costs += _FLEETING_MOVE * (move != 0)
    if voice == SOPRANO and after.is_change:
        costs += _SOPRANO_STANDS_STILL * (move == 0)

    for tone, moves in _resolutions(before, after).items():
        resolves = np.logical_or.reduce([move == allowed for allowed in moves])
        if voice == BASS and tone == before.chord.bass.pitch_class:
            resolves |= new % 12 == after.chord.bass.pitch_class  # as written, as in C G/B Am
        costs += _UNRESOLVED * ((old % 12 == tone) & ~resolves)
    if before.chord.root == after.chord.root:
        for bound in (leading_note(before.chord, before.key), falling_tone(before.chord)):
            costs += _HANDED_ON * ((old % 12 == bound) & (move != 0))
    return costs


def _is_perfect(interval: Pitches) -> NDArray[np.bool_]:
    """Whether it is a unison, fifth or octave, in any register."""
    within_octave = interval % OCTAVE
    return np.asarray((within_octave == 0) | (within_octave == _FIFTH))


def _consecutive(old: Pitches, new: Pitches, high: list[int], low: list[int]) -> Pitches:
    """1 where two voices make parallel fifths or octaves, -1 where they make contrary ones.

    `old` is (4, voicings before, 1) and `new` is (4, 1, voicings after). `high` and `low` have the
    two voices of each pair, and the result is (pairs, voicings before, voicings after).
    """
    was = (old[high] - old[low]) % OCTAVE
    repeats = _is_perfect(was) & (was == (new[high] - new[low]) % OCTAVE)
    return np.asarray(repeats * np.sign((new[high] - old[high]) * (new[low] - old[low])))


def _pair_costs(old: Pitches, new: Pitches, voices: list[int]) -> Costs:
    """For voices that are heard together."""
    high, low = map(list, zip(*combinations(voices, 2), strict=True))
    consecutive = _consecutive(old, new, high, low)
    costs: Costs = _PARALLEL * (consecutive > 0).sum(axis=0)
    costs += _CONTRARY_PERFECT * (consecutive < 0).sum(axis=0)
    high, low = voices[:-1], voices[1:]  # neighbours
    costs += _OVERLAP * ((new[low] > old[high]) | (new[high] < old[low])).sum(axis=0)
    if SOPRANO in voices:
        leap = new[SOPRANO] - old[SOPRANO]
        is_similar = leap * (new[BASS] - old[BASS]) > 0
        arrives = _is_perfect(new[SOPRANO] - new[BASS])
        costs += _HIDDEN * (is_similar & arrives & (np.abs(leap) > STEP))
    return costs


@lru_cache(maxsize=512)
def motion_costs(before: Situation, after: Situation) -> Costs:
    """(voicings before, voicings after)"""
    on_the_beat = voicings_for(before).pitches.T[:, :, None]  # (4, voicings before, 1)
    new = voicings_for(after).pitches.T[:, None, :]  # (4, 1, voicings after)
    old = on_the_beat.copy()
    if before.melody:
        old[SOPRANO] = before.melody[-1]

    lower = [ALTO, TENOR, BASS]
    soprano_sings = SILENT not in (old[SOPRANO, 0, 0], new[SOPRANO, 0, 0])
    costs = _pair_costs(old, new, [SOPRANO, *lower] if soprano_sings else lower)
    chosen = [SOPRANO, *lower] if after.melody is None else lower
    for voice in chosen:
        costs += _line_costs(before, after, old[voice], new[voice], voice)
    if soprano_sings and before.melody and len(before.melody) > 1:
        for consecutive in _consecutive(on_the_beat, new, [SOPRANO] * len(lower), lower):
            costs += _PARALLEL_ON_BEATS * (consecutive > 0)
    return costs
