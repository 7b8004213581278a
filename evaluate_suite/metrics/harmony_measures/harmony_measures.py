"""The six usual measures of a harmonization, for `evaluate.load`."""

from typing import Any

import datasets
import evaluate
import numpy as np

from evaluate_suite.harmony_measures import harmony_measures

_INPUTS = """
Args, each with one entry for each tune:
    chords: the tune's chords in order with repeats merged, each a list of pitch classes.
    pitches: the melody's MIDI numbers.
    lengths: the notes' lengths.
    sounding: for each note, the pitch classes of the chord at its onset; empty for none.
Returns:
    The mean over the tunes of each measure.
"""


class HarmonyMeasures(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        numbers = datasets.List(datasets.Value("int32"))
        features = {
            "chords": datasets.List(numbers),
            "pitches": numbers,
            "lengths": datasets.List(datasets.Value("float64")),
            "sounding": datasets.List(numbers),
        }
        return evaluate.MetricInfo(
            description="How varied a harmonization's chords are, and how they fit its melody.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features(features),
        )

    def _compute(self, **columns: Any) -> dict[str, float]:
        names = ("chords", "pitches", "lengths", "sounding")
        tunes = [harmony_measures(*row) for row in zip(*(columns[n] for n in names), strict=True)]
        return {name: float(np.nanmean([tune[name] for tune in tunes])) for name in tunes[0]}
