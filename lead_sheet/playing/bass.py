"""Bass lines: a style's figure on each chord, or a line that walks from one chord to the next."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product
from math import inf
from random import Random
from typing import NamedTuple

from lead_sheet.playing.spans import Span, Stroke, with_following
from lead_sheet.sheet import Note
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key


class Compass(NamedTuple):
    """The MIDI pitches of an instrument's lowest note, its most comfortable, and its highest."""

    lowest: int
    middle: int
    highest: int


DOUBLE_BASS = Compass(lowest=28, middle=39, highest=52)  # E1, Eb2 and E3
LEFT_HAND = Compass(lowest=36, middle=44, highest=55)  # C2, Ab2 and G3

_PULL_TO_MIDDLE = 0.8  # what a note's distance from the middle costs, beside that of its leap
# For each degree, its usual semitones above the root, and those that a key may have instead.
_SCALE_STEPS = {2: (2, 1), 3: (4, 3), 4: (5, 6), 5: (7, 6), 6: (9, 8), 7: (10, 11)}

# What counts against a walking line.
_MOVE_COSTS = {0: 8, 1: 0, 2: 0, 3: 1, 4: 1, 5: 2, 7: 2.5}  # by the semitones of each move
_ODD_MOVE_COST = 6
_APPROACH_COSTS = {1: 0, 2: 0.5, 5: 0, 7: 0}  # more, by the semitones of the move to the next chord
_NO_APPROACH_COST = 4
_TURNING_BACK_COST = 1.5  # for a note that was played two beats before
_WEAK_THIRD_BEAT_COST = 1.2  # for a note there that is not in the chord
_FOREIGN_APPROACH_COST = 0.4  # for a semitone approach from outside the scale
_WRONG_THIRD_COST = 2  # for an approach that is the major third of a minor chord
_NEARLY_AS_GOOD = 1  # lines that cost this much more than the best are played too
_REACH = 7  # semitones that a walk may go beyond its first note and its goal


def _tone(chord: Chord, number: int) -> int | None:
    """The semitones from the root up to the chord's degree of this number, if it has one."""
    tones = [degree for degree in chord.quality.degrees if degree.number % 7 == number % 7]
    return min(tones).semitones if tones else None


def _interval(chord: Chord, sign: str) -> int:
    """The semitones above the bass note that a sign of a figure stands for."""
    if sign == "1" or chord.bass != chord.root:  # a slash chord keeps its bass
        return 0
    quality = chord.quality
    if sign == "6":
        takes_sixth = quality.has("3") and quality.has("5") and not quality.has("b13")
        return _SCALE_STEPS[6][0] if takes_sixth else _interval(chord, "7")
    if sign == "3":
        return _tone(chord, 3) or _tone(chord, 4) or _interval(chord, "5")
    if sign == "7":
        return _tone(chord, 7) or 12
    return _tone(chord, 5) or 0


@lru_cache(maxsize=4096)
def _scale(chord: Chord, key: Key) -> frozenset[int]:
    """The chord's pitch classes and the steps between them, from the key if its root is in it."""
    root = chord.root.pitch_class
    scale = set(chord.pitch_classes)
    for number, (usual, other) in _SCALE_STEPS.items():
        if _tone(chord, number) is None:
            key_differs = key.has_note(root + other) and not key.has_note(root + usual)
            scale.add((root + (other if key.has_note(root) and key_differs else usual)) % 12)
    return frozenset(scale)


def _moves_cost(line: tuple[int, ...]) -> float:
    """`line` ends on the first note of the next span."""
    cost: float = _APPROACH_COSTS.get(abs(line[-1] - line[-2]), _NO_APPROACH_COST)
    for earlier, later in pairwise(line):
        cost += _MOVE_COSTS.get(abs(later - earlier), _ODD_MOVE_COST)
    return cost


def _walk_cost(line: tuple[int, ...], chord: Chord, scale: frozenset[int]) -> float:
    """The cost of the line's moves, and of its notes against the chord."""
    cost = _moves_cost(line)
    for first, third in zip(line, line[2:], strict=False):
        if first == third:
            cost += _TURNING_BACK_COST
    *own, approach, _ = line
    if len(own) > 2 and own[2] % 12 not in chord.pitch_classes:
        cost += _WEAK_THIRD_BEAT_COST
    if approach % 12 not in scale:
        cost += _FOREIGN_APPROACH_COST
    if chord.quality.has("b3") and (approach - chord.root.pitch_class) % 12 == _SCALE_STEPS[3][0]:
        cost += _WRONG_THIRD_COST
    return cost


@lru_cache(maxsize=4096)
def _walks(
    first: int, goal: int, count: int, chord: Chord, key: Key, room: range
) -> list[tuple[int, ...]]:
    """The best lines of `count` notes from `first`, whose last note leads to `goal`."""
    if count == 1:
        return [(first,)]
    scale = _scale(chord, key)
    near = range(min(first, goal) - _REACH, max(first, goal) + _REACH + 1)
    steps = [pitch for pitch in near if pitch in room and pitch % 12 in scale]
    approaches = [pitch for pitch in room if abs(pitch - goal) == 1]
    approaches += [pitch for pitch in steps if abs(pitch - goal) in (2, 5, 7)]
    lines = product([first], *[steps] * (count - 2), approaches or steps)
    costs = {}
    enough = inf  # the most that a line may cost, given the best so far
    for line in lines:
        walk = (*line, goal)
        if _moves_cost(walk) <= enough:  # most lines leap too much to be worth a closer look
            costs[line] = _walk_cost(walk, chord, scale)
            enough = min(enough, costs[line] + _NEARLY_AS_GOOD)
    return [line for line, cost in costs.items() if cost <= enough]


def _nearest(pitch_class: int, before: int, room: range, compass: Compass) -> int:
    """The octave that is near both the note before and the middle."""
    options = [pitch for pitch in room if pitch % 12 == pitch_class % 12]
    return min(
        options,
        key=lambda pitch: abs(pitch - before) + _PULL_TO_MIDDLE * abs(pitch - compass.middle),
    )


def _figure(
    span: Span, signs: list[str], before: int, room: range, compass: Compass
) -> tuple[int, ...]:
    """A figure rises from its bass note. A fifth alone may also lie below it."""
    intervals = [_interval(span.chord, sign) for sign in signs]
    bass = span.chord.bass.pitch_class
    if set(signs) <= {"1", "5"}:
        root = _nearest(bass, before, room, compass)
        return tuple(_nearest(root + interval, root, room, compass) for interval in intervals)
    low_enough = range(room.start, max(room.stop - max(intervals), room.start + 12))
    root = _nearest(bass, before - intervals[0], low_enough, compass)
    rising = [root + interval for interval in intervals]
    return tuple(pitch if pitch in room else pitch - 12 for pitch in rising)


def _walk_start(span: Span, before: int, room: range, compass: Compass) -> int:
    """A walk starts on the bass note, or on the fifth in every other bar of one chord."""
    sign = "5" if span.turn % 2 and not span.is_held else "1"
    pitch_class = span.chord.bass.pitch_class + _interval(span.chord, sign)
    return _nearest(pitch_class, before, room, compass)


def _strokes(span: Span, grid: str) -> list[Stroke]:
    """A new chord starts the figure's notes again, wherever in its rhythm it comes."""
    if span.is_held:
        return span.opened([], "1")
    strokes = span.opened(span.strokes(grid, span.turn), "1")
    signs = [stroke.sign for stroke in span.group.strokes(grid, span.turn)] or ["1"]
    return [stroke._replace(sign=signs[index % len(signs)]) for index, stroke in enumerate(strokes)]


def _rooms(spans: list[Span], compass: Compass) -> list[range]:
    """The pitches under each span's voicing, and under the next one, which may come early."""
    rooms = []
    for span, following in with_following(spans):
        ceiling = min(span.voicing[0], (following or span).voicing[0], compass.highest + 1)
        rooms.append(range(compass.lowest, ceiling))
    return rooms


def bass_line(spans: list[Span], compass: Compass = DOUBLE_BASS) -> Iterator[tuple[Note, Span]]:
    """The bass notes, each with its span. They lie under the chords, one at a time."""
    random = Random(0)
    rooms = _rooms(spans, compass)
    before = compass.middle
    for index, (span, following) in enumerate(with_following(spans)):
        groove = span.group.groove
        grid = (groove.left_hand or groove.bass) if compass == LEFT_HAND else groove.bass
        strokes = _strokes(span, grid)
        signs = [stroke.sign for stroke in strokes]
        room = rooms[index]
        if "w" in signs:
            first = _walk_start(span, before, room, compass)
            goal = _walk_start(following, first, rooms[index + 1], compass) if following else first
            lines = _walks(first, goal, len(strokes), span.chord, span.key, room)
            pitches = lines[int(random.random() * len(lines))]
            before = goal
        else:
            pitches = _figure(span, signs, before, room, compass)
            before = pitches[-1]
        for stroke, pitch in zip(strokes, pitches, strict=True):
            if following and span.leads_out(stroke):  # it is a pickup to the next bass note
                before = _nearest(following.chord.bass.pitch_class, pitch, room, compass)
                yield Note(stroke.time, stroke.length, before), following
            else:
                yield Note(stroke.time, stroke.length, pitch), span
