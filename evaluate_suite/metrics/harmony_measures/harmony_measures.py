"""The six usual measures of a harmonization, for `evaluate.load`."""

from typing import Any

import datasets
import evaluate
import numpy as np

from evaluate_suite.harmony_measures import harmony_measures
from evaluate_suite.metric_info import metric_info


class HarmonyMeasures(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        numbers = datasets.List(datasets.Value("int32"))
        features = {
            "chords": datasets.List(numbers),
            "pitches": numbers,
            "lengths": datasets.List(datasets.Value("float64")),
            "sounding": datasets.List(numbers),
        }
        return metric_info(harmony_measures, **features)

    def _compute(self, **columns: Any) -> dict[str, float]:
        names = ("chords", "pitches", "lengths", "sounding")
        tunes = [harmony_measures(*row) for row in zip(*(columns[n] for n in names), strict=True)]
        return {name: float(np.nanmean([tune[name] for tune in tunes])) for name in tunes[0]}
