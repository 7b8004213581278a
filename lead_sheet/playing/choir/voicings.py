"""The ways in which four voices can share a chord at one moment, and what speaks against each."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lead_sheet.playing.choir.cheapest_path import Costs
from lead_sheet.playing.choir.moments import Situation
from lead_sheet.playing.choir.singers import ALTO, BASS, COMPASSES, OCTAVE, SOPRANO, STEP, TENOR
from lead_sheet.playing.choir.tones import falling_tone, leading_note, tone_of
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.tone_needs import Need, tone_needs

SILENT = 0  # in place of the pitch of a soprano who rests

_KEPT_FOR_EACH_BASS = 24  # the best voicings over each bass note go on to the search
_FREE_SOPRANO = range(64, 77)  # E4 to E5, for a tune with no melody
_WIDEST_OVER_BASS = 19  # semitones from bass to tenor: a twelfth
_MUDDY_BELOW = 46  # Bb2; a lower bass wants a fifth of room
_FIFTH = 7
_FLEETING = 0.35  # how much the tones of a fleeting moment matter, beside those of another

# Costs. A step in one voice costs about 0.5, and parallel fifths cost 200.
_MISSING = {
    Need.AVOIDED: 0.0,
    Need.SPARE: 1.0,
    Need.ROOT: 14.0,
    Need.FIFTH: 4.0,
    Need.COLOUR: 9.0,
    Need.ESSENTIAL: 22.0,
}
_DOUBLED_TENDENCY = 16.0  # a leading note or seventh, of which one could not then resolve
_DOUBLED_COLOUR = 6.0
_DOUBLED_MAJOR_THIRD = 2.5
_DOUBLED_MINOR_THIRD = 1.0
_DOUBLED_FIFTH = 0.8
_UNDOUBLED_SIX_FOUR = 1.5
_STRAIN = 0.9  # for each semitone outside a voice's easy notes
_UNISON = 1.5
_OVER_AN_OCTAVE = 12.0  # between two neighbours above the bass
_OCTAVE_GAP = 0.7  # just an octave between them, which is a little hollow
_FAR_FROM_BASS = 1.5
_MUDDY = 3.0
_SEMITONE_CLASH = 9.0
_MINOR_NINTH_CLASH = 5.0
_FALSE_RELATION = 30.0  # more, for a minor third or seventh under the melody's major one
_SECOND_UNDER_MELODY = 1.5
_PASSING_CLASH = 0.25  # how much a clash with a later note of the melody matters
# For a bass that is not the chord symbol's.
_THIRD_IN_BASS = 14.0
_OTHER_IN_BASS = 30.0
_SLASH_BASS_DROPPED = 40.0
_WITHIN_THE_CHORD = 0.3  # how much that matters once the chord's own bass has been heard
_AT_THE_END = 3.0
_ENDING_OFF_THE_ROOT = 4.0  # for a soprano that is chosen


class Voicings(NamedTuple):
    pitches: NDArray[np.int64]  # (voicings, 4), from the soprano's first note down to the bass
    costs: Costs  # (voicings,)


def _pitches(tones: set[int], voice: int, ceiling: int) -> list[int]:
    """What a voice can sing up to the ceiling. If no tone is there, it joins the voice above."""
    found = [pitch for pitch in COMPASSES[voice].whole if pitch <= ceiling and pitch % 12 in tones]
    return found or [ceiling]


def _uncrossed(situation: Situation) -> Iterator[tuple[int, int, int, int]]:
    chord = situation.chord
    tones = {name.pitch_class for name, need in tone_needs(chord).items() if need}
    in_the_bass = {tone_of(chord, "1"), tone_of(chord, "3", "b3"), tone_of(chord, "5", "b5")}
    basses = {chord.bass.pitch_class} | (tones & in_the_bass)
    if situation.melody is None:
        tops = [(pitch, pitch) for pitch in _FREE_SOPRANO if pitch % 12 in tones]
    elif situation.melody:
        tops = [(situation.melody[0], min(situation.melody))]
    else:
        tops = [(SILENT, COMPASSES[ALTO].whole[-1])]
    for soprano, ceiling in tops:
        for alto in _pitches(tones, ALTO, ceiling):
            for tenor in _pitches(tones, TENOR, alto):
                for bass in _pitches(basses, BASS, tenor):
                    yield soprano, alto, tenor, bass


@lru_cache(maxsize=4096)
def _doubling_costs(chord: Chord, leading: int | None) -> dict[int, float]:
    """For each pitch class, the cost of every voice after the first that sings it."""
    costs: dict[int | None, float] = dict.fromkeys(range(12), _DOUBLED_COLOUR)
    costs[tone_of(chord, "1")] = 0.0
    costs[tone_of(chord, "5")] = _DOUBLED_FIFTH
    costs[tone_of(chord, "b3")] = _DOUBLED_MINOR_THIRD
    costs[tone_of(chord, "3")] = _DOUBLED_MAJOR_THIRD
    costs[falling_tone(chord)] = _DOUBLED_TENDENCY
    costs[leading] = _DOUBLED_TENDENCY
    return {tone: costs[tone] for tone in range(12)}


@lru_cache(maxsize=65536)
def _tones_cost(chord: Chord, leading: int | None, upper: tuple[int, ...], bass: int) -> float:
    """For the pitch classes that are missing or doubled."""
    sung = (*upper, bass)
    needs = tone_needs(chord).items()
    cost = sum(_MISSING[need] for name, need in needs if name.pitch_class not in sung)
    doubling = _doubling_costs(chord, leading)
    cost += sum(doubling[tone] * (sung.count(tone) - 1) for tone in set(sung))
    if bass == tone_of(chord, "5") and bass not in upper and falling_tone(chord) is None:
        cost += _UNDOUBLED_SIX_FOUR
    return cost


def _bass_cost(situation: Situation, bass: int) -> float:
    chord = situation.chord
    if bass == chord.bass.pitch_class:
        return 0
    if chord.bass != chord.root:
        cost = _SLASH_BASS_DROPPED
    elif bass == tone_of(chord, "3", "b3"):
        cost = _THIRD_IN_BASS
    else:
        cost = _OTHER_IN_BASS
    if situation.is_last:
        return cost * _AT_THE_END
    return cost if situation.is_change else cost * _WITHIN_THE_CHORD


def _gap(interval: int) -> float:
    if interval > OCTAVE:
        return _OVER_AN_OCTAVE
    return _OCTAVE_GAP if interval == OCTAVE else 0


def _clash(interval: int) -> float:
    if interval == 1:
        return _SEMITONE_CLASH
    return _MINOR_NINTH_CLASH if interval % OCTAVE == 1 else 0


@lru_cache(maxsize=65536)
def _lower_voices_cost(alto: int, tenor: int, bass: int) -> float:
    strain = sum(
        COMPASSES[voice].strain(pitch) for voice, pitch in enumerate((alto, tenor, bass), ALTO)
    )
    cost = _STRAIN * strain
    cost += _UNISON * (alto == tenor) + _UNISON * (tenor == bass)
    cost += sum(_clash(high - low) for high, low in combinations((alto, tenor, bass), 2))
    cost += _gap(alto - tenor)
    if tenor - bass > _WIDEST_OVER_BASS:
        cost += _FAR_FROM_BASS
    if bass < _MUDDY_BELOW and 0 < tenor - bass < _FIFTH:
        cost += _MUDDY
    return cost


@lru_cache(maxsize=65536)
def _under_melody_cost(melody: tuple[int, ...], alto: int, tenor: int, weight: float) -> float:
    first, *later = melody
    rubbing = _clash(first - alto) + _clash(first - tenor)
    if first - alto == STEP:
        rubbing += _SECOND_UNDER_MELODY
    if first == alto:
        rubbing += _UNISON
    passing = max((_clash(pitch - alto) + _clash(pitch - tenor) for pitch in later), default=0)
    cost = weight * rubbing + _PASSING_CLASH * passing
    return cost + _gap(max(melody) - alto)


@lru_cache(maxsize=4096)
def _false_relation(chord: Chord, soprano: int) -> int | None:
    """A pitch class to avoid, such as the F of Gm7 while the sopranos pass through F-sharp."""
    if soprano == SILENT or soprano % 12 in chord.pitch_classes:
        return None
    under = (soprano - 1) % 12
    return under if under in (tone_of(chord, "b3"), tone_of(chord, "b7")) else None


def _scored(situation: Situation) -> Iterator[tuple[float, tuple[int, int, int, int]]]:
    """Each voicing after its cost."""
    chord = situation.chord
    leading = leading_note(chord, situation.key)
    weight = _FLEETING if situation.is_fleeting else 1
    bass_costs = [_bass_cost(situation, tone) for tone in range(12)]
    for voicing in _uncrossed(situation):
        soprano, alto, tenor, bass = voicing
        top_tone = soprano % 12 if situation.melody is None else situation.melody_tone
        upper = [alto % 12, tenor % 12] if top_tone is None else [top_tone, alto % 12, tenor % 12]

        cost = weight * _tones_cost(chord, leading, tuple(sorted(upper)), bass % 12)
        cost += bass_costs[bass % 12] + _lower_voices_cost(alto, tenor, bass)
        if soprano != SILENT:
            cost += _under_melody_cost(situation.melody or (soprano,), alto, tenor, weight)
        if _false_relation(chord, soprano) in (alto % 12, tenor % 12, bass % 12):
            cost += _FALSE_RELATION
        if situation.melody is None and situation.is_last and top_tone != tone_of(chord, "1"):
            cost += _ENDING_OFF_THE_ROOT
        yield cost, voicing


@lru_cache(maxsize=4096)
def voicings_for(situation: Situation) -> Voicings:
    """The voicings worth trying. Each is within the singers' compasses, and has no crossing."""
    by_outer_voices: dict[tuple[int, int], list[tuple[float, tuple[int, ...]]]] = {}
    for cost, voicing in sorted(_scored(situation)):
        by_outer_voices.setdefault((voicing[SOPRANO], voicing[BASS]), []).append((cost, voicing))
    most = _KEPT_FOR_EACH_BASS // len({soprano for soprano, _ in by_outer_voices})
    kept = [each for alike in by_outer_voices.values() for each in alike[: max(most, 1)]]
    costs, pitches = zip(*kept, strict=True)
    return Voicings(np.array(pitches, dtype=np.int64), np.array(costs, dtype=float))
