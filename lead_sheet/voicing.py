"""Four-part close voicings in which the soprano moves as little as it can."""

from collections.abc import Sequence

from lead_sheet.chord import Chord

Voicing = tuple[int, ...]  # MIDI notes, from the lowest
_SOPRANO = range(62, 80)
_MIDDLE = 71
_IMPORTANCE = {3: 0, 4: 0, 2: 0, 7: 1, 6: 1, 1: 2, 9: 4, 13: 4, 11: 5, 5: 6}


def _four_tones(chord: Chord) -> set[int]:
    """Third and seventh first; a plain fifth is the first to go."""
    degrees = sorted(
        chord.quality.degrees,
        key=lambda d: 3 if d.number == 5 and d.alter else _IMPORTANCE[d.number],
    )
    return {(chord.root.pitch_class + degree.semitones) % 12 for degree in degrees[:4]}


def voice(chords: Sequence[Chord]) -> list[Voicing]:
    """Each soprano is the chord tone nearest the last, over the next three chord tones down.

    >>> voice([Chord.parse("Dm7"), Chord.parse("G7")])
    [(62, 65, 69, 72), (62, 65, 67, 71)]
    """
    voicings, last = [], _MIDDLE
    for chord in chords:
        tones = _four_tones(chord)
        options = [pitch for pitch in _SOPRANO if pitch % 12 in tones]
        last = min((abs(pitch - last), abs(pitch - _MIDDLE), pitch) for pitch in options)[2]
        voicings.append(tuple(pitch for pitch in range(last + 1) if pitch % 12 in tones)[-4:])
    return voicings
