"""Hits@k, for `evaluate.load`."""

from typing import Any

import datasets
import evaluate

from evaluate_suite.measures import hits_at_k
from evaluate_suite.metric_info import metric_info


class HitsAtK(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return metric_info(
            hits_at_k,
            predictions=datasets.List(datasets.Value("float64")),
            references=datasets.Value("int64"),
        )

    def _compute(self, predictions: Any, references: Any, **options: Any) -> dict[str, Any]:
        return hits_at_k(predictions, references, **options)
