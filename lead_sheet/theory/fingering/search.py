"""The search for the grip that sounds a chord best and is easiest to hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product
from math import inf

from lead_sheet.errors import InputError
from lead_sheet.limits import MAX_CAPO
from lead_sheet.music import Music
from lead_sheet.remarks import remark
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.fingering.hand import Hand, Press, easiest_hand
from lead_sheet.theory.fingering.instruments import (
    Grip,
    Instrument,
    instrument_named,
    pressed_frets,
    sounding_strings,
)
from lead_sheet.theory.pitch import Spelling
from lead_sheet.theory.tone_needs import Need, named_tones, tone_needs

DIAGRAM_FRETS = 4  # no grip spans more
_HIGHEST_FRET = 13
_FEWEST_STRINGS = 3
_FULL_CHORD = 4  # strings
_MUDDY_BELOW = {2: 48, 4: 42}  # a second rumbles below C3, and a third below F#2
_LOWEST_COLOUR = 55  # G3

# Costs are in the hand's unit of effort, which is one finger put down.
_MISSING = {
    Need.AVOIDED: 0.0,
    Need.SPARE: 0.7,
    Need.ROOT: 9.0,
    Need.FIFTH: 8.0,
    Need.COLOUR: 20.0,
    Need.ESSENTIAL: 30.0,
}
_MISSING_BASS = 25.0  # of a slash chord, on an instrument that plays it among the other notes
_UP_THE_NECK = 0.8  # for each fret up to the highest
_WIDE = 1.5  # for a grip that spans all the frets of a diagram
_OPEN_STRING_FAR_AWAY = 2.0  # for each fret beyond the open position
_SILENT_BASS_STRING = 0.9
_SILENT_TREBLE_STRING = 1.8
_SILENT_INNER_STRING = 2.5  # beside the bass, whose finger damps it
_AWKWARD_SILENT_STRING = 6.0
_THIN = 4.0  # for fewer strings than make a full chord
_MUDDY = 3.0
_LOW_COLOUR = 3.0
_SEMITONE_CLASH = 1.0
_UNFAMILIAR = 1.5
_UNFAMILIAR_AND_CLOSED = 1.0  # more, for a grip with no open string
_OPEN_STRING_BETWEEN_FINGERS = 1.0  # which must arch over it
_OPEN_AND_CUSTOMARY = -2.0


@dataclass(frozen=True)
class Fingering:
    """How a chord is played. Strings are in the order of a diagram, so a guitar's low E is first.

    Args:
        frets: each string's fret, counted from the nut or capo. 0 is open and None is silent.
        fingers: each string's finger, from 1 for the index to 4, or None if it is not pressed.
        barres: the fingers that lie across several strings.
        left_out: the tones that the symbol names but there was no string or finger for.
    """

    frets: Grip
    fingers: tuple[int | None, ...]
    barres: tuple[Press, ...] = ()
    left_out: tuple[Spelling, ...] = ()

    @property
    def first_fret(self) -> int:
        """The fret at the top of a diagram of `DIAGRAM_FRETS` frets."""
        pressed = pressed_frets(self.frets)
        return min(pressed) if max(pressed, default=0) > DIAGRAM_FRETS else 1

    def __str__(self) -> str:
        return " ".join("x" if fret is None else str(fret) for fret in self.frets)


def _grips_from(lowest: int, tones: set[int], bass: int, instrument: Instrument) -> Iterator[Grip]:
    """The grips within a diagram's frets from `lowest` that sound only these pitch classes."""
    frets = [0, *range(lowest, lowest + DIAGRAM_FRETS)]
    choices = [
        [fret for fret in frets if (open_pitch + fret) % 12 in tones]
        for open_pitch in instrument.tuning
    ]
    if not instrument.has_bass:
        yield from product(*([*string, None] for string in choices))
        return
    for string, open_pitch in enumerate(instrument.tuning[: 1 - _FEWEST_STRINGS]):
        silent = [[None]] * string
        in_the_bass = [fret for fret in frets if (open_pitch + fret) % 12 == bass]
        above = [[*higher, None] for higher in choices[string + 1 :]]
        yield from product(*silent, in_the_bass, *above)


def _neck_cost(grip: Grip, instrument: Instrument) -> float:
    pressed = pressed_frets(grip)
    if not pressed:
        return 0
    cost = _UP_THE_NECK * max(pressed)
    if max(pressed) - min(pressed) + 1 == DIAGRAM_FRETS:
        cost += _WIDE
    if 0 in grip:
        cost += _OPEN_STRING_FAR_AWAY * max(max(pressed) - instrument.open_position, 0)
    return cost


def _silence_cost(grip: Grip) -> float:
    """For the strings above the bass that must be kept from sounding."""
    sounding = sounding_strings(grip)
    first, last = sounding[0], sounding[-1]
    cost = _SILENT_TREBLE_STRING * (len(grip) - 1 - last)
    for string in range(first, last):
        if grip[string] is None:
            is_damped_by_bass = string == first + 1 and grip[first] != 0
            cost += _SILENT_INNER_STRING if is_damped_by_bass else _AWKWARD_SILENT_STRING
    if len(sounding) < _FULL_CHORD:
        cost += _THIN
    return cost


def _spacing_cost(pitches: list[int], colours: set[int]) -> float:
    """What spoils the sound of notes that stand over a bass. They run from the lowest up."""
    cost = 0.0
    for low, high in pairwise(pitches):
        if any(low < limit and 0 < high - low <= size for size, limit in _MUDDY_BELOW.items()):
            cost += _MUDDY
        if high - low == 1:
            cost += _SEMITONE_CLASH
        if high < _LOWEST_COLOUR and high % 12 in colours:
            cost += _LOW_COLOUR
    return cost


def _oddness(grip: Grip, instrument: Instrument, colours: set[int]) -> float:
    """What counts against a grip that custom does not vouch for."""
    cost = _UNFAMILIAR
    if not instrument.has_bass:  # it is strummed across all its strings, and none is low
        return cost + _AWKWARD_SILENT_STRING * grip.count(None)
    if 0 not in grip:
        cost += _UNFAMILIAR_AND_CLOSED
    neighbours = zip(grip, grip[1:], grip[2:], strict=False)
    if any(left and middle == 0 and right for left, middle, right in neighbours):
        cost += _OPEN_STRING_BETWEEN_FINGERS
    return cost + _silence_cost(grip) + _spacing_cost(sorted(instrument.pitches(grip)), colours)


def _wanted_tones(chord: Chord) -> dict[int, float]:
    """The pitch classes that may sound, each with the cost of leaving it out."""
    needs = tone_needs(chord)
    wanted = {name.pitch_class: _MISSING[need] for name, need in needs.items() if need}
    if chord.bass != chord.root:
        bass = chord.bass.pitch_class
        wanted[bass] = max(wanted.get(bass, 0), _MISSING_BASS)
    return wanted


def _grip_costs(chord: Chord, instrument: Instrument, top_fret: int) -> dict[Grip, float]:
    """Every grip of the chord, with the cost of its missing tones and its place on the neck."""
    wanted = _wanted_tones(chord)
    bass = chord.bass.pitch_class
    costs: dict[Grip, float] = {}
    for lowest in range(1, top_fret - DIAGRAM_FRETS + 2):
        for grip in _grips_from(lowest, set(wanted), bass, instrument):
            if grip in costs or len(grip) - grip.count(None) < min(_FEWEST_STRINGS, len(wanted)):
                continue
            pitches = sorted(instrument.pitches(grip))
            if instrument.has_bass and pitches[0] % 12 != bass:
                continue
            heard = {pitch % 12 for pitch in pitches}
            cost = sum(missing for tone, missing in wanted.items() if tone not in heard)
            cost += _neck_cost(grip, instrument)
            if instrument.has_bass:
                cost += _SILENT_BASS_STRING * sounding_strings(grip)[0]
            costs[grip] = cost
    return costs


def _custom_cost(grip: Grip, instrument: Instrument, colours: set[int]) -> float:
    if not instrument.is_customary(grip):
        return _oddness(grip, instrument, colours)
    return _OPEN_AND_CUSTOMARY if 0 in grip else 0


def _best_grip(chord: Chord, instrument: Instrument, top_fret: int) -> tuple[Grip, Hand] | None:
    """Of two that cost the same in all, it is the one that costs less without the hand."""
    added = (degree for degree in chord.quality.degrees if degree.number not in (1, 3, 5, 7))
    colours = {chord.root.shifted(degree.fifths).pitch_class for degree in added}
    costs = _grip_costs(chord, instrument, top_fret)
    playable = {}  # each grip's cost with the hand's effort and without it, and the hand
    least = inf
    for grip in sorted(costs, key=lambda grip: costs[grip]):
        if costs[grip] + _OPEN_AND_CUSTOMARY > least:  # no later grip can win
            break
        cost = costs[grip] + _custom_cost(grip, instrument, colours)
        hand = easiest_hand(grip) if cost <= least else None
        if hand:
            playable[grip] = cost + hand.effort, cost, hand
            least = min(least, cost + hand.effort)
    up_the_neck = [grip for grip in costs if grip in playable]
    best = min(up_the_neck, key=lambda grip: playable[grip][:2], default=None)
    return None if best is None else (best, playable[best][2])


def _fingering(grip: Grip, hand: Hand, chord: Chord, instrument: Instrument) -> Fingering:
    fingers: list[int | None] = [None] * len(grip)
    for finger, press in hand.presses.items():
        for string in range(press.first_string, press.last_string + 1):
            if grip[string] == press.fret:
                fingers[string] = finger
    barres = tuple(press for press in hand.presses.values() if press.is_barre)

    heard = {pitch % 12 for pitch in instrument.pitches(grip)}
    named = named_tones(chord)
    if chord.bass != chord.root and chord.bass not in named:
        named.append(chord.bass)
    left_out = tuple(name.simplified() for name in named if name.pitch_class not in heard)
    return Fingering(grip, tuple(fingers), barres, left_out)


@lru_cache(maxsize=4096)
def find_fingering(chord: Chord, instrument: str = "guitar", capo: int = 0) -> Fingering:
    """The best way to play a chord on "guitar" or "ukulele".

    Under a `capo`, the chord is the one that is fingered, and the capo only shortens the neck.

    >>> fingering = find_fingering(Chord.parse("Bm"))
    >>> str(fingering), fingering.fingers, fingering.barres
    ('x 2 4 4 3 2', (None, 1, 3, 4, 2, 1), (Press(fret=2, first_string=1, last_string=5),))
    """
    played_on = instrument_named(instrument)
    if not 0 <= capo <= MAX_CAPO:
        raise InputError(f"a capo goes on fret 0 to {MAX_CAPO}")
    best = _best_grip(chord, played_on, min(played_on.frets - capo, _HIGHEST_FRET))
    if best is None:
        raise InputError(f"{chord} cannot be played on a {instrument} with a capo on fret {capo}")
    return _fingering(*best, chord, played_on)


def find_fingerings(sheet: Music, instrument: str, capo: int = 0) -> dict[Chord, Fingering]:
    """A fingering for each chord of a sheet, in the order in which the chords first appear.

    Under a `capo`, the sheet is the one that is fingered. A remark names any tone that is left out.
    """
    chords = dict.fromkeys(change.chord for change in sheet.chords if change.chord)
    fingerings = {chord: find_fingering(chord, instrument, capo) for chord in chords}
    for chord, fingering in fingerings.items():
        if fingering.left_out:
            names = " and ".join(map(str, fingering.left_out))
            remark(f"the {instrument} diagram of {chord} leaves out its {names}")
    return fingerings
