"""How usual each note and chord is in each mode, as tables of scores for every key."""

from dataclasses import dataclass

import numpy as np

from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key_finding.tally import CHORDS, TRIAD_TONES, Floats, chord_number
from lead_sheet.theory.mode import MODES
from lead_sheet.theory.pitch import Spelling


@dataclass(frozen=True)
class Habits:
    """What music in one mode uses, written with C as the tonic.

    A chord stands for its kind: C7 for C9 and Caug as well, and Cmaj7 for C6.
    """

    tonic_chords: str
    main_chords: str
    other_chords: str
    borrowed_chords: str
    borrowed_notes: str = ""  # outside the scale, but no surprise


_HABITS = {
    "major": Habits(
        "C Cmaj7",
        "G7 G F Dm7",
        "Fmaj7 Dm Am Am7 Em Em7 Gsus4 C7 D7 A7",
        "E7 F7 Bb7 B7 Ab7 D E Bb Fm Fm7 Gm7 Csus4 Dm7b5 Em7b5 F#m7b5 Bm7b5 Cdim C#dim D#dim F#dim",
        "F# Bb",
    ),
    "minor": Habits(
        "Cm Cm7",
        "G7 Fm Fm7 Bb",
        "G Ab Abmaj7 Ab7 Eb Ebmaj7 Bb7 Dm7b5 Gm Gm7",
        "C C7 D7 Db7 Eb7 F F7 Db Dbmaj7 Dm7 Am7b5 Csus4 Gsus4 Ddim Bdim",
        "A B",
    ),
    "dorian": Habits("Cm Cm7", "Bb F F7", "Gm Gm7 Eb Ebmaj7 Dm Dm7 Bbmaj7", "G G7 Ab Csus4", "B"),
    "mixolydian": Habits("C C7", "Bb F", "Gm Gm7 Bbmaj7 Fmaj7 Dm Dm7 Am Csus4", "G G7 Am7", "B"),
    "phrygian": Habits("Cm Cm7", "Db Dbmaj7 Bbm Bbm7", "Eb Fm Fm7 Ab Csus4", "C Eb7 Abmaj7 Gm7b5"),
    "lydian": Habits("C Cmaj7", "D D7", "G Gmaj7 Bm Bm7 Em Em7 Am Am7", "F#m7b5 Csus4"),
    "phrygian dominant": Habits("C C7", "Bbm Db Fm", "Bbm7 Dbmaj7 Fm7", "Eb Ab Gm7b5 Gdim G7"),
    "blues": Habits("C7 C Cmaj7", "F7 G7", "F G Dm7 A7 F#dim", "D7 Ab7 Bb7 Em7 Gm7 Fm Fm7 Am7"),
}
KEYS = 12 * len(MODES)  # a key's number is 12 * mode + tonic
MODE_NAMES = tuple(MODES)


def key_number(tonic: int, mode: str) -> int:
    return 12 * MODE_NAMES.index(mode) + tonic % 12


def tonic_and_mode(number: int) -> tuple[int, str]:
    return number % 12, MODE_NAMES[number // 12]


# Scores are about the logarithm of how much likelier a note or chord is than a foreign one.
_TONIC_NOTE = 3.4
_FIFTH = 3.2
_THIRD = 3.0
_SCALE_NOTE = 2.6
_BORROWED_NOTE = 0.7
_TONIC_CHORD = 4.5
_MAIN_CHORD = 3.5
_OTHER_CHORD = 2.7
_BORROWED_CHORD = 1.3


def _note_scores(mode: str) -> Floats:
    """(12,), with C as the tonic."""
    scores = np.zeros(12)
    scores[list(MODES[mode].scale)] = _SCALE_NOTE
    for name in _HABITS[mode].borrowed_notes.split():
        scores[Spelling.parse(name).pitch_class] = _BORROWED_NOTE
    for third in (3, 4):  # minor and major, in semitones
        if third in MODES[mode].scale:
            scores[third] = _THIRD
    scores[0] = _TONIC_NOTE
    scores[7] = _FIFTH
    return scores


def _marked(symbols: str) -> Floats:
    """(CHORDS,): 1 for each of these chords, and 0 for the others."""
    marks = np.zeros(CHORDS)
    marks[[chord_number(Chord.parse(symbol)) for symbol in symbols.split()]] = 1
    return marks


def _chord_scores(mode: str) -> Floats:
    """(CHORDS,), with C as the tonic."""
    habits = _HABITS[mode]
    return (
        _TONIC_CHORD * _marked(habits.tonic_chords)
        + _MAIN_CHORD * _marked(habits.main_chords)
        + _OTHER_CHORD * _marked(habits.other_chords)
        + _BORROWED_CHORD * _marked(habits.borrowed_chords)
    )


def _chords_on_tonic(mode: str) -> Floats:
    return _marked("Cm Cm7 Csus4" if MODES[mode].minor else "C Cmaj7 C7 Csus4")


def _triads_in_scale(mode: str) -> Floats:
    outside = np.delete(TRIAD_TONES, MODES[mode].scale, axis=1)  # (CHORDS, notes outside it)
    return np.asarray(outside.sum(axis=1) == 0, dtype=float)


def _for_every_key(on_c: list[Floats]) -> Floats:
    """(notes or chords, KEYS), from each mode's scores with C as the tonic."""
    by_root = np.reshape(on_c, (len(MODES), -1, 12))  # (modes, kinds of chord or 1, roots)
    above_tonic = (np.arange(12) - np.arange(12)[:, None]) % 12  # (tonics, roots)
    moved = by_root[:, :, above_tonic]  # (modes, kinds, tonics, roots)
    return np.ascontiguousarray(moved.swapaxes(1, 2)).reshape(KEYS, -1).T


# Each is (12, KEYS).
NOTE_SCORES = _for_every_key([_note_scores(mode) for mode in MODES])
IS_TONIC = _for_every_key([np.eye(12)[0] for _ in MODES])
IN_TONIC_CHORD = (NOTE_SCORES >= _THIRD).astype(float)

# Each is (CHORDS, KEYS).
CHORD_SCORES = _for_every_key([_chord_scores(mode) for mode in MODES])
IS_TONIC_CHORD = _for_every_key([_marked(_HABITS[mode].tonic_chords) for mode in MODES])
IS_ON_TONIC = _for_every_key([_chords_on_tonic(mode) for mode in MODES])  # more kinds count here
IS_DOMINANT = _for_every_key([_marked("G G7 Gsus4") for _ in MODES])
IS_SUBDOMINANT = _for_every_key([_marked("F Fmaj7 F7 Fm Fm7") for _ in MODES])
IS_SUPERTONIC = _for_every_key([_marked("Dm Dm7 Dm7b5") for _ in MODES])
IS_IN_SCALE = _for_every_key([_triads_in_scale(mode) for mode in MODES])
