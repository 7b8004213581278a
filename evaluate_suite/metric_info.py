"""What `evaluate` wants to know of a metric, taken from the plain function that it wraps."""

from collections.abc import Callable
from typing import Any

import datasets
import evaluate


def metric_info(function: Callable[..., Any], **features: Any) -> evaluate.MetricInfo:
    return evaluate.MetricInfo(
        description=function.__doc__ or "", citation="", features=datasets.Features(features)
    )
