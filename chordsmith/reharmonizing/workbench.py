"""One tune under one set of wishes: where it may change, and what the models think of an edit."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from chordsmith.changes.judging import ChartJudge, MelodyJudge
from chordsmith.changes.loaded_model import load_chord_model
from chordsmith.melody.loaded_model import load_harmonizer
from chordsmith.melody.steering import Steering, time_of
from chordsmith.reharmonizing.idioms import idiom_named, own_style
from chordsmith.reharmonizing.wishes import Wishes
from chordsmith.runtime.checkpoint import ModelName
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.key import Key
from lead_sheet.theory.moves.edit import Edit
from lead_sheet.theory.moves.melody_fit import Tune
from lead_sheet.theory.moves.outline import Outline
from lead_sheet.theory.moves.site import Site
from lead_sheet.theory.tonality import home_key, local_keys
from modeling.arrays import Floats

# What the chord model's gain counts for, beside the harmonizer's.
_CHART_WEIGHT = 0.2
_CHART_WEIGHT_ALONE = 0.4  # where there is no melody


def _with_pins(
    sheet: LeadSheet, wishes: Wishes
) -> tuple[LeadSheet, list[tuple[Fraction, Fraction]]]:
    """The sheet with the pinned chords in it, and the start and end of each."""
    spans = Steering(pins=wishes.pins).spans(sheet)
    changes = {change.start: change for change in sheet.chords}
    for span in spans:
        changes = {time: changes[time] for time in changes if not span.start <= time < span.end}
        changes[span.start] = Change(span.start, span.chord)
        if span.end < sheet.length:
            changes.setdefault(span.end, Change(span.end, sheet.chord_at(span.end)))
    return sheet.with_chords(changes.values()), [(span.start, span.end) for span in spans]


def _not_redone(sheet: LeadSheet, wishes: Wishes) -> list[tuple[Fraction, Fraction]]:
    """What lies before the bars to redo, and after them."""
    if not wishes.redo:
        return []
    first, last = wishes.redo
    end = sheet.bars[sheet.bar_at(time_of(sheet, last))].end
    return [(Fraction(0), time_of(sheet, first)), (end, sheet.length)]


class Workbench:
    """
    Attributes:
        given: the tune's own chords, with the pins in their places.
        first_draft: the same with one symbol for each site.
    """

    def __init__(
        self, sheet: LeadSheet, wishes: Wishes, model: ModelName, harmonizer: ModelName
    ) -> None:
        self.amount = wishes.amount
        self._model = model
        self._harmonizer = harmonizer
        style = wishes.style or own_style(sheet)
        self.idiom = idiom_named(style)
        self.home = home_key(sheet)
        keys = local_keys(sheet, self.home)
        if style.lower() == "blues":  # where I7 and IV7 are at rest
            keys = [Key(key.tonic, "blues") if key.mode == "major" else key for key in keys]
        self.outline = Outline(sheet, keys)

        self.given, pinned = _with_pins(sheet, wishes)
        self._fixed = pinned + _not_redone(sheet, wishes)
        self.tune = Tune(self.given)
        cuts = {time for span in self._fixed for time in span if time < sheet.length}
        self.first_draft = self.outline.in_sites(self.given, cuts)

    def is_open(self, time: Fraction) -> bool:
        """Whether the chord at this time may change."""
        return not any(start <= time < end for start, end in self._fixed)

    def open_sites(self, draft: LeadSheet) -> dict[int, Site]:
        """The sites that may change, by their indices in the draft's chords."""
        sites = self.outline.sites(draft, self.idiom.in_sevenths)
        return {index: site for index, site in sites.items() if self.is_open(site.start)}

    @cached_property
    def _chart_judge(self) -> ChartJudge:
        model = load_chord_model(self._model)
        style = self.idiom.chart_style
        header = model.header(style if style in model.styles else None, key=self.home)
        return ChartJudge(model, header)

    @cached_property
    def _melody_judge(self) -> MelodyJudge:
        harmonizer = load_harmonizer(self._harmonizer)
        return MelodyJudge(harmonizer, self.given, self.idiom.melody_style, self.home)

    def chart_gains(self, draft: LeadSheet, edits: Sequence[Edit]) -> Floats:
        """For each edit, how much better the chord model likes the draft with it."""
        weight = _CHART_WEIGHT if draft.notes else _CHART_WEIGHT_ALONE
        return weight * self._chart_judge.gains(draft, edits)

    def melody_gains(self, draft: LeadSheet, edits: Sequence[Edit]) -> Floats:
        """The same for the harmonizer. It has no opinion where there is no melody."""
        if not (draft.notes and edits):
            return np.zeros(len(edits))
        return self._melody_judge.gains(draft, edits)
