"""Complexity correlation, for `evaluate.load`."""

from typing import Any

import datasets
import evaluate

from evaluate_suite.correlation import complexity_correlation
from evaluate_suite.metric_info import metric_info


class ComplexityCorrelation(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return metric_info(
            complexity_correlation,
            predictions=datasets.Value("float64"),
            references=datasets.Value("float64"),
        )

    def _compute(self, predictions: Any, references: Any) -> dict[str, Any]:
        return complexity_correlation(predictions, references)
