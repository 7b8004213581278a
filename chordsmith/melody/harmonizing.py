"""Chords for a melody."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from chordsmith.melody.loaded_model import Harmonizer, load_harmonizer
from chordsmith.melody.steering import Span, Steering
from chordsmith.runtime.checkpoint import ModelName
from lead_sheet.errors import InputError, located
from lead_sheet.formats.reading import Part, Source, path_of, read
from lead_sheet.formats.setting import Setting
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import home_key, settle, spelled, with_keys
from lead_sheet.theory.transposition import as_fingered, moved
from lead_sheet.times import exact
from modeling.arranging import Arrangement, Arranger
from modeling.arrays import Integers
from modeling.conditions import NOT_GIVEN
from modeling.controls import Controls, Pin, hinted_minor_tonic, settles_the_key

MAX_VERSIONS = 20
_ALTERNATIVES = 5
_SPARE_TRIES = 8  # further versions that are tried when some come out alike


def _given_key(sheet: LeadSheet) -> Key | None:
    """The key that is settled already, or that the file names in a mode such as dorian."""
    if sheet.home:
        return sheet.home
    if sheet.key and settles_the_key(sheet.key.mode):
        return sheet.key
    return None


def _minor_tonic(sheet: LeadSheet) -> int:
    if sheet.key is None:
        return NOT_GIVEN
    return hinted_minor_tonic(sheet.key.mode, sheet.key.tonic.pitch_class)


class SheetWriter:
    """Turns a musician's wishes into the model's numbers, and its answers into lead sheets."""

    def __init__(self, sheet: LeadSheet, harmonizer: Harmonizer, steering: Steering) -> None:
        self.sheet, self.harmonizer, self.steering = sheet, harmonizer, steering
        self.vocabulary = harmonizer.vocabulary
        self.spans, self.palette = steering.spans(sheet), steering.palette(self.vocabulary)
        self.arranger = Arranger(harmonizer.listen(sheet), harmonizer.config, self._controls())

    def _controls(self) -> Controls:
        steering = self.steering
        pins = [
            Pin(float(span.start), float(span.end), self.vocabulary.nearest(span.chord))
            for span in self.spans
            if span.chord and span.start < self.sheet.notes[-1].end
        ]
        numbers = np.arange(len(self.vocabulary))
        return Controls(
            density=steering.amount,
            per_bar=steering.per_bar,
            adventure=steering.adventure,
            allowed=np.isin(numbers, list(self.palette)) if self.palette else None,
            pins=pins,
            style=self.harmonizer.style_number(steering.style),
            key=self.harmonizer.key_number(_given_key(self.sheet)),
            minor_tonic=_minor_tonic(self.sheet),
            seed=steering.seed,
        )

    def _chord(self, number: int) -> Chord:
        return (self.palette or {}).get(number) or self.vocabulary.chords[number]

    def _span_at(self, time: Fraction) -> Span | None:
        index = bisect_right(self.spans, time, key=lambda span: span.start) - 1
        return self.spans[index] if index >= 0 and time < self.spans[index].end else None

    def _changes(self, path: Integers) -> Iterator[tuple[Change, bool]]:
        """Each symbol, and whether it is the musician's own."""
        beats, written = self.arranger.beats, self.arranger.span
        per_bar = self.steering.per_bar
        restated = beats.marks(per_bar) if per_bar else np.zeros(len(beats), bool)
        beat_at = {exact(float(beats.times[beat])): beat for beat in range(len(beats))[written]}
        sounding: Chord | None = None
        for time in sorted({*beat_at, *(span.start for span in self.spans)}, key=float):
            span = self._span_at(time)
            if span:
                if time == span.start and (span.written or span.chord != sounding):
                    sounding = span.chord
                    yield Change(time, sounding), True
                continue
            number = int(path[beat_at[time]])
            is_new = sounding is None or self.vocabulary.nearest(sounding) != number
            if is_new or restated[beat_at[time]]:
                sounding = self._chord(number)
                yield Change(time, sounding), False

    def _with_keys(self, draft: LeadSheet, arrangement: Arrangement) -> LeadSheet:
        """The draft with its keys settled: by the model, or else by its notes and new chords."""
        given = _given_key(self.sheet)
        if arrangement.keys is None:
            return settle(draft, given or home_key(draft))
        keys = [self.harmonizer.key_sound(number) for number in arrangement.keys]
        return with_keys(draft, keys, given or self.harmonizer.key_sound(self.arranger.home))

    def _sheet(self, arrangement: Arrangement) -> LeadSheet:
        changes = list(self._changes(arrangement.chords))
        draft = self._with_keys(
            self.sheet.with_chords(change for change, _ in changes), arrangement
        )
        keeps_names = self.steering.names_chords
        named = draft.chords if keeps_names else spelled(draft).chords
        finished = []
        for (change, is_own), new, end in zip(changes, named, draft.chord_ends, strict=True):
            key = draft.bars[draft.bar_at(change.start)].key
            options = []
            for number, share in self.arranger.alternatives(
                float(change.start), float(end), _ALTERNATIVES
            ):
                chord = self._chord(number)
                options.append((key.spell(chord) if key and not keeps_names else chord, share))
            finished.append(
                Change(change.start, change.chord if is_own else new.chord, tuple(options))
            )
        style = self.arranger.style
        name = "" if style == NOT_GIVEN else self.harmonizer.styles[style]
        return replace(draft, chords=tuple(finished), style=name)

    def versions(self, count: int) -> list[LeadSheet]:
        """Up to `count` different lead sheets; fewer if the wishes leave no more room."""

        def sound(sheet: LeadSheet) -> tuple[object, ...]:
            return tuple((c.start, c.chord and c.chord.sound) for c in sheet.chords)

        found: dict[tuple[object, ...], LeadSheet] = {}
        for arrangement in islice(self.arranger.arrangements(), count + _SPARE_TRIES):
            sheet = self._sheet(arrangement)
            # Whoever asks to redo some bars does not want the same chords back.
            if not (self.steering.redo and sound(sheet) == sound(self.sheet)):
                found.setdefault(sound(sheet), sheet)
            if len(found) == count:
                break
        return list(found.values()) or [sheet]


def _versions(
    sheet: LeadSheet, count: int, harmonizer: Harmonizer, steering: Steering
) -> Iterator[LeadSheet]:
    if steering.home:
        sheet = settle(sheet, steering.home)
    fingered, fifths = as_fingered(sheet)  # with a capo, pins and vocabulary are as fingered
    for version in SheetWriter(fingered, harmonizer, steering).versions(count):
        sounding = moved(version, sheet.capo, fifths)
        yield replace(sounding, notes=sheet.notes, key=sheet.key, capo=sheet.capo)


def harmonize_versions(
    melody: Source,
    count: int,
    *,
    model: ModelName = "harmonizer",
    part: Part = None,
    title: str | None = None,
    **steering: Any,
) -> list[LeadSheet]:
    """Up to `count` clearly different harmonizations. The other arguments are `harmonize`'s."""
    if not 1 <= count <= MAX_VERSIONS:
        raise InputError(f"ask for 1 to {MAX_VERSIONS} versions")
    wishes, sheet = Steering(**steering), read(melody, part=part, title=title, wanted="melody")
    harmonizer = load_harmonizer(model)
    with located(path_of(melody)):
        return list(_versions(sheet, count, harmonizer, wishes))


def harmonize(
    melody: Source,
    *,
    model: ModelName = "harmonizer",
    part: Part = None,
    title: str | None = None,
    **steering: Any,
) -> LeadSheet:
    """The melody with chords in place of any it had, and with its key and style named.

    `melody` is a file, typed notes, ABC text or a `LeadSheet`; `part` and `title` choose within a
    file. `model` is a shipped name, a folder or a Hub id. For `steering`, see `Steering`.
    """
    return harmonize_versions(melody, 1, model=model, part=part, title=title, **steering)[0]


def with_keys_named(
    melody: LeadSheet, wishes: Steering, model: ModelName = "harmonizer"
) -> LeadSheet:
    """The melody, settled in the keys in which the model hears it."""
    plain = harmonize(melody, model=model, style=wishes.style, keep=wishes.keeps_chords)
    return replace(melody, bars=plain.bars, home=plain.home)


def harmonize_in_setting(
    melody: LeadSheet, count: int, setting: Setting, model: ModelName, **steering: Any
) -> list[LeadSheet]:
    """Versions of the melody as `setting` moves it. Pins and vocabulary are in the new key.

    The model names the key before the melody is moved, so that it lands where it was sent.
    """
    wishes = Steering(**steering)
    if wishes.home:
        melody = settle(melody, wishes.home)
    elif setting.key or setting.transpose or setting.capo:
        melody = with_keys_named(melody, wishes, model)
    return harmonize_versions(
        setting.applied(melody), count, model=model, **steering | {"in_key": None}
    )
