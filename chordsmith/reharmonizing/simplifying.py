"""Simpler changes: plainer chords, and fewer of them."""

from dataclasses import replace
from itertools import groupby, pairwise
from math import ceil

import numpy as np

from chordsmith.reharmonizing.taste import Taste
from chordsmith.reharmonizing.workbench import Workbench
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.moves.edit import SIMPLIFICATION, Edit, edited
from lead_sheet.theory.moves.simpler import Level, merges, plainer_chords

# The amount from which each level applies.
_LEVELS = ((-0.75, Level.TRIADS), (-0.35, Level.TRIADS_AND_DOMINANTS), (0.0, Level.SEVENTHS))
_MOST_ROUNDS = 4  # each of which can halve the chords of a bar


def _plainer(bench: Workbench, draft: LeadSheet, level: Level) -> LeadSheet:
    """Each chord as plain as the level asks and the melody allows."""
    changes = list(draft.chords)
    for index, site in bench.open_sites(draft).items():
        for chord in plainer_chords(site, level):
            if chord == site.chord:
                break
            if bench.tune.rubs_no_more(chord, site.start, site.end):
                changes[index] = replace(changes[index], chord=chord, move=SIMPLIFICATION)
                break
    return _joined(bench, draft.with_chords(changes))


def _joined(bench: Workbench, draft: LeadSheet) -> LeadSheet:
    """Without the symbols that have come to repeat the one before them in their bar."""
    runs = groupby(
        draft.chords,
        key=lambda change: (draft.bar_at(change.start), change.chord, bench.is_open(change.start)),
    )
    return draft.with_chords(next(run) for _, run in runs)


def _merges(bench: Workbench, draft: LeadSheet) -> list[tuple[int, Edit]]:
    """Each way to make one chord of two, with the index of the first."""
    found = []
    for (index, first), (_, second) in pairwise(bench.open_sites(draft).items()):
        if first.end != second.start:
            continue
        share_a_bar = draft.bars[draft.bar_at(second.start)].start != second.start
        for edit in merges(first, second, share_a_bar):
            if bench.tune.rubs_no_more(edit.chords[0], edit.start, edit.end):
                found.append((index, edit))
    return found


def _thinned(bench: Workbench, draft: LeadSheet, taste: Taste) -> LeadSheet:
    """The amount is the share of the passing chords that go, the least missed first."""
    options = _merges(bench, draft)
    wanted = ceil(-bench.amount * len({index for index, _ in options}))
    for _ in range(_MOST_ROUNDS):
        edits = [edit for _, edit in options]
        gains = bench.chart_gains(draft, edits) + bench.melody_gains(draft, edits)
        scores = gains + np.array([taste.bias(edit) for edit in edits])
        made: dict[int, Edit] = {}
        for best in np.argsort(-scores, kind="stable"):
            index, edit = options[best]
            if len(made) < wanted and not made.keys() & {index - 1, index, index + 1}:
                made[index] = edit
                taste.note(edit)
        draft = _joined(bench, edited(draft, made.values()))
        wanted -= len(made)
        if not (wanted and made):
            break
        options = _merges(bench, draft)
    return draft


def simplified(bench: Workbench, taste: Taste) -> LeadSheet:
    """One version. Chords are dropped while their sevenths still show what they are for."""
    level = next(level for limit, level in _LEVELS if bench.amount <= limit)
    draft = _plainer(bench, bench.first_draft, Level.SEVENTHS)
    draft = _thinned(bench, draft, taste)
    return _plainer(bench, draft, level)
