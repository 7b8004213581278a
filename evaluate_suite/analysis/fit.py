"""Fit the weights of the key finder's cues to the keys that training tunes state."""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evaluate_suite.reporting.fitted_weights import fit_and_write
from lead_sheet.errors import command
from lead_sheet.formats.record import from_record
from lead_sheet.sheet import LeadSheet
from lead_sheet.system.extras import script_needs
from lead_sheet.theory.key import Key
from lead_sheet.theory.key_finding.cues import cues, texture
from lead_sheet.theory.key_finding.home import RARITIES
from lead_sheet.theory.key_finding.modes import candidate_keys
from lead_sheet.theory.key_finding.tally import Floats, tally
from lead_sheet.whole_bars import excerpt

with script_needs("evaluate"):
    from scipy.optimize import minimize
    from scipy.special import logsumexp, softmax

    from datasets_scripts.store import iter_rows

SPLIT = "train"
# How much each chart counts. The pop charts are few, and would be outvoted by the jazz ones.
_CHARTS = {"ireal/jazz1460": 1, "ireal/pop400": 3, "ireal/blues50": 1, "ireal/country": 1}
_FRAGMENTS = ((0, 2), (0, 4), (4, 8))  # the bars of a chart that stand for a few typed chords
_LEAD_SHEETS = ("openewld", "nottingham", "open-hymnal", "cocopops", "pop909-cl")
_STATE_ONLY_A_SIGNATURE = ("openewld", "open-hymnal")
_MOST_LEAD_SHEETS = 300  # of each corpus, so that none outvotes the others
_PENALTY = 0.25  # on the square of each weight
_HEADING = '''"""How much each cue counts towards the home key, for each texture.

`python -m evaluate_suite.analysis.fit` writes this file.
"""
'''


@dataclass(frozen=True)
class Example:
    """A tune's 24 candidate keys."""

    texture: str
    cues: dict[str, Floats]  # each (24,)
    rarities: Floats  # (24,)
    is_right: NDArray[np.bool_]  # (24,)
    weight: float


def example(sheet: LeadSheet, right: Sequence[Key], weight: float = 1) -> Example:
    """`right` are the keys that the tune may be in. Only their tonics and thirds count."""
    heard = tally(sheet, range(len(sheet.bars)))
    candidates = candidate_keys(heard.notes.sum(axis=0), heard.chords.sum(axis=0))
    places = [12 * key.minor + (key.tonic.pitch_class - heard.zero) % 12 for key in right]
    return Example(
        texture=texture(heard),
        cues={name: cue[candidates] for name, cue in cues(heard).items()},
        rarities=RARITIES[candidates],
        is_right=np.isin(np.arange(len(candidates)), places),
        weight=weight,
    )


def _chart_examples(data: Path) -> Iterator[Example]:
    for name, weight in _CHARTS.items():
        for sheet in map(from_record, iter_rows(data, name, SPLIT)):
            if not sheet.key:
                continue
            fragments = [excerpt(sheet, *bars) for bars in _FRAGMENTS if bars[1] < len(sheet.bars)]
            for chart in (sheet, *fragments):
                if chart.has_chords:
                    yield example(chart, [sheet.key], weight)


def _lead_sheet_examples(data: Path) -> Iterator[Example]:
    for name in _LEAD_SHEETS:
        for sheet in map(from_record, islice(iter_rows(data, name, SPLIT), _MOST_LEAD_SHEETS)):
            if not (sheet.key and sheet.notes and sheet.chords):
                continue
            right = [sheet.key]
            if name in _STATE_ONLY_A_SIGNATURE and not sheet.key.names_mode:
                right.append(Key.from_signature(sheet.key.sharps, "minor"))
            yield example(sheet, right)
            yield example(replace(sheet, chords=()), right)


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """The weights under which the right keys are likeliest, for examples of one texture.

    None is below zero, so that no cue ever counts against the key that it points to.
    """
    names = list(examples[0].cues)
    values = np.array([list(each.cues.values()) for each in examples])  # (tunes, cues, 24)
    rarities = np.array([each.rarities for each in examples])  # (tunes, 24)
    is_right = np.array([each.is_right for each in examples])  # (tunes, 24)
    counts = np.array([each.weight for each in examples])  # (tunes,)

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        scores = weights @ values - rarities  # (tunes, 24)
        right_scores = np.where(is_right, scores, -np.inf)
        losses = logsumexp(scores, axis=1) - logsumexp(right_scores, axis=1)  # (tunes,)
        errors = softmax(scores, axis=1) - softmax(right_scores, axis=1)  # (tunes, 24)
        slope = np.einsum("t,tck,tk->c", counts, values, errors)
        return counts @ losses + _PENALTY * weights @ weights, slope + 2 * _PENALTY * weights

    start = np.ones(len(names))
    best = minimize(loss_and_slope, start, jac=True, bounds=[(0, None)] * len(names))
    return {name: round(float(weight), 1) for name, weight in zip(names, best.x, strict=True)}


def _as_module(weights: dict[str, dict[str, float]]) -> str:
    lines = [_HEADING, "WEIGHTS = {"]
    for name, by_cue in weights.items():
        lines.append(f"    {json.dumps(name)}: {{")
        lines += [f"        {json.dumps(cue)}: {weight}," for cue, weight in by_cue.items()]
        lines.append("    },")
    return "\n".join([*lines, "}\n"])


def _fitted_module(data: Path) -> str:
    by_texture = defaultdict(list)
    for each in chain(_chart_examples(data), _lead_sheet_examples(data)):
        by_texture[each.texture].append(each)
    return _as_module({name: fit(examples) for name, examples in by_texture.items()})


@command
def main(argv: list[str] | None = None) -> None:
    name = "python -m evaluate_suite.analysis.fit"
    fit_and_write(argparse.ArgumentParser(name, description=__doc__), argv, _fitted_module)


if __name__ == "__main__":
    sys.exit(main())
