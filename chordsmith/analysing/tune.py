"""Analysing a tune."""

from dataclasses import dataclass, replace
from statistics import mode
from typing import Any

from chordsmith.changes.loaded_model import load_chord_model
from chordsmith.changes.surprise import measure
from chordsmith.runtime.checkpoint import ModelName
from lead_sheet.errors import InputError, located
from lead_sheet.formats.reading import Part, Source, path_of, read
from lead_sheet.formats.record import to_record
from lead_sheet.remarks import remark
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.analysis.brackets import Bracket
from lead_sheet.theory.analysis.marks import ChordMarks, marks_of
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import estimate_key, home_key, local_keys, settle, with_keys


@dataclass(frozen=True)
class Analysis:
    """A chart as a teacher would mark it. Printed, it is what the command shows.

    Attributes:
        sheet: the tune, which `write` and `render` now set out with its marks, in any key.
        key: the home key.
        difficulty: from 1 to 10.
        chords: the `local_key`, `numeral`, `function` and `scale` of each of `sheet.chords`.
        brackets: each ii-V and cadence: its `name`, and the index of its `first` and `last` chord.
    """

    sheet: LeadSheet
    key: Key
    difficulty: float
    chords: tuple[ChordMarks, ...]
    brackets: tuple[Bracket, ...]

    @property
    def chord_bits(self) -> tuple[float | None, ...]:
        """The surprise curve, as `complexity` gives it."""
        return tuple(change.bits for change in self.sheet.chords)

    def record(self) -> dict[str, Any]:
        """What `--json` prints."""
        return to_record(self.sheet)

    def __str__(self) -> str:
        return str(self.sheet)


def _believable_home(sheet: LeadSheet) -> Key:
    """Many charts state C because no one set their key. Such a key is heard in no bar."""
    home = home_key(sheet)
    if sheet.home or not sheet.key or home in local_keys(sheet, home):
        return home
    heard = estimate_key(sheet)
    if heard != home:
        remark(f"no bar is in its stated key of {sheet.key}, so it is analysed in {heard}")
    return heard


def _in_given_key(sheet: LeadSheet, home: Key) -> LeadSheet:
    """If no bar is heard in it, it takes the place of the key that most bars are heard in."""
    keys = local_keys(sheet, home)
    if home in keys:
        return settle(sheet, home)
    commonest = mode(keys)
    keys = [home if key == commonest else key for key in keys]
    return with_keys(sheet, [(key.tonic.pitch_class, key.mode) for key in keys], home)


def analyse(
    chart: Source,
    *,
    in_key: str | None = None,
    model: ModelName = "chords",
    part: Part = None,
    title: str | None = None,
) -> Analysis:
    """Key centres, numerals, cadences, scales, surprise and difficulty.

    Args:
        in_key: the home key as it sounds, such as "Eb" or "D dorian", in place of the one found.
        model: the chord model that measures surprise: a shipped name, a folder or a Hub id.
        part, title: choose the chart within a file.
    """
    given = None if in_key is None else Key.parse(in_key).simplified()
    sheet = read(chart, part=part, title=title, wanted="chords")
    with located(path_of(chart)):
        if not sheet.has_chords:
            raise InputError("it has no chords to analyse; harmonize it first")
    loaded = load_chord_model(model)
    curve = measure(loaded, sheet, loaded.header()).chord_bits
    changes = (replace(change, bits=bits) for change, bits in zip(sheet.chords, curve, strict=True))
    sheet = _in_given_key(sheet, given) if given else settle(sheet, _believable_home(sheet))
    sheet = replace(sheet, chords=tuple(changes), is_analysed=True)
    marks = marks_of(sheet)
    return Analysis(sheet, marks.key, marks.difficulty.grade, marks.chords, marks.brackets)
