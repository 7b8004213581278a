"""The two array functions that scoring and sampling share."""

import numpy as np

from .arrays import Floats


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return np.asarray(weights)


def safe_log(probabilities: Floats) -> Floats:
    return np.asarray(np.log(probabilities + 1e-12))
