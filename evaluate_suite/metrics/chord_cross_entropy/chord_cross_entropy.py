"""Chord cross-entropy and accuracy, for `evaluate.load`."""

from typing import Any

import datasets
import evaluate

from evaluate_suite.measures import chord_cross_entropy
from evaluate_suite.metric_info import metric_info


class ChordCrossEntropy(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return metric_info(
            chord_cross_entropy,
            predictions=datasets.List(datasets.Value("float64")),
            references=datasets.Value("int64"),
        )

    def _compute(self, predictions: Any, references: Any) -> dict[str, Any]:
        return chord_cross_entropy(predictions, references)
