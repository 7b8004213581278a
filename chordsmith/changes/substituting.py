"""What else could be played for one chord: the moves that apply there, and the melody's say."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from chordsmith.changes.judging import MelodyJudge
from chordsmith.melody.loaded_model import load_harmonizer
from chordsmith.runtime.checkpoint import ModelName
from lead_sheet.errors import InputError
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key
from lead_sheet.theory.moves.catalogue import edits_at
from lead_sheet.theory.moves.edit import EXTENSION, Edit
from lead_sheet.theory.moves.kinds import is_triad, job_of
from lead_sheet.theory.moves.melody_fit import Tune
from lead_sheet.theory.moves.outline import Outline
from lead_sheet.theory.tonality import home_key, local_keys

Scored = list[tuple[Chord, float]]

# What is added to a substitute's log-probability.
_MOVE_BONUS = 4  # for a chord that a named move gives
_GUIDE_DEGREES = (3, 4, 6, 7)  # a chord's third and seventh, or what stands in for them
_KEPT_GUIDES_BONUS = 3  # for keeping all of the original's
_SHARED_TONES_BONUS = 2  # for having just the original's tones
_SAME_JOB_PENALTY = 4  # the same chord with a note more or less is hardly a substitute
_VARIANT_PENALTY = 3  # for each better candidate that differs from it only in added notes
_RUBBING_PENALTY = 5  # if shorter notes rub against it more than against the original
_MELODY_WEIGHT = 1.5  # of the harmonizer's gain


def _kinship(chord: Chord, original: Chord) -> float:
    """A substitute keeps the tones that carry the original's sound, its third and seventh."""
    root = original.root.pitch_class
    tones = set(chord.pitch_classes)
    original_tones = set(original.pitch_classes)
    guides = [degree for degree in original.quality.degrees if degree.number in _GUIDE_DEGREES]
    kept_guides = [guide for guide in guides if (root + guide.semitones) % 12 in tones]
    kept = len(kept_guides) / max(len(guides), 1)
    shared = len(tones & original_tones) / len(tones | original_tones)
    score = _KEPT_GUIDES_BONUS * kept + _SHARED_TONES_BONUS * shared
    is_part_of_it = chord.root.pitch_class == root and tones <= original_tones
    if is_part_of_it or job_of(chord) == job_of(original):
        score -= _SAME_JOB_PENALTY
    return score


def _varied(scored: Iterable[tuple[Chord, float]]) -> Scored:
    """Without this, G9, G13 and G7#11 would fill the top of the list."""
    better = Counter[object]()
    varied = []
    for chord, score in sorted(scored, key=lambda pair: -pair[1]):
        varied.append((chord, score - _VARIANT_PENALTY * better[job_of(chord)]))
        better[job_of(chord)] += 1
    return varied


class Substitution:
    """The chord with that index in the sheet. `key` and `style` are the user's, if any.

    Attributes:
        moves: the chords that a move puts in its place, each with that move's name.
    """

    def __init__(self, sheet: LeadSheet, index: int, key: Key | None, style: str | None) -> None:
        self.sheet = sheet
        self.index = index
        self._home = key or home_key(sheet)
        self._tune = Tune(sheet)
        chords = [change.chord for change in sheet.chords if change.chord]
        is_in_triads = 2 * sum(map(is_triad, chords)) > len(chords)
        self._is_pop = style.lower() == "pop" if style else is_in_triads
        keys = [key] * len(sheet.bars) if key else local_keys(sheet)
        site = Outline(sheet, keys).sites(sheet, in_sevenths=not self._is_pop).get(index)
        if site is None:
            raise InputError("that chord lasts no time")
        if index == len(sheet.chords) - 1 and site.after is None and not site.is_on("1"):
            site = replace(site, after=chords[0])  # a chart that ends away from home goes round
        self.site = site
        self.moves: dict[Chord, str] = {}
        for edit in edits_at(site):
            if len(edit.changes) == 1:
                self.moves.setdefault(edit.chords[0], edit.move)

    def _with_tensions(self, chord: Chord) -> Chord:
        return self._tune.with_tensions(chord, self.site.start, self.site.end)

    def move_of(self, chord: Chord) -> str | None:
        """The move that gives this chord, once the melody's tensions are written into it."""
        for plain, move in self.moves.items():
            if self._with_tensions(plain).sound == chord.sound:
                return move
        return None

    def _melody_gains(self, chords: list[Chord], harmonizer: ModelName) -> list[float]:
        if not (self.sheet.notes and chords):
            return [0.0] * len(chords)
        style = "pop" if self._is_pop else "jazz"
        judge = MelodyJudge(load_harmonizer(harmonizer), self.sheet, style, self._home)
        site = self.site
        edits = [Edit(EXTENSION, (Change(site.start, chord),), site.end) for chord in chords]
        return list(judge.gains(self.sheet, edits))

    def rescored(self, scored: Scored, harmonizer: ModelName) -> Scored:
        """The chords that suit the melody, with their tensions. `scored` is the chord model's."""
        site = self.site
        suited = [pair for pair in scored if self._tune.holds(pair[0], site.start, site.end)]
        gains = self._melody_gains([chord for chord, _ in suited], harmonizer)
        best: dict[object, tuple[Chord, float]] = {}
        for (chord, score), gain in zip(suited, gains, strict=True):
            score += _kinship(chord, site.chord) + _MELODY_WEIGHT * gain
            if chord in self.moves:
                is_extension = self.moves[chord] == EXTENSION
                score += _MOVE_BONUS / 2 if is_extension else _MOVE_BONUS
            else:
                chord = site.key.spell(chord)
            full = self._with_tensions(chord)
            if not self._tune.rubs_no_more(full, site.start, site.end):
                score -= _RUBBING_PENALTY
            if full.sound not in best or score > best[full.sound][1]:
                best[full.sound] = (full, score)
        best.pop(site.chord.sound, None)
        return _varied(best.values())
