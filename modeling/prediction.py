"""Chord probabilities for a melody of any length, from a forward pass on overlapping windows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .features import Forward, Inputs, cut, make_inputs, stack
from .melody import Floats, Melody, Slots, make_slots
from .numerics import softmax
from .repeats import share_repeats

_BATCH = 8


@dataclass(frozen=True)
class Prediction:
    slots: Slots
    chords: Floats  # (slots, chords)
    changes: Floats  # (slots,): that the chord differs from the one a beat before
    style: int  # the id that was used; 0 for a model without styles


def _probabilities(forward: Forward, inputs: Inputs, window: int) -> dict[str, Floats]:
    """Each output for each slot. A window's word counts most at its middle."""
    length = len(inputs["input_ids"])
    width = min(window, length)
    starts = sorted({*range(0, length - width, max(width // 3, 1)), length - width})
    taper = np.hanning(width + 2)[1:-1, None]
    weights = np.zeros((length, 1))
    totals: dict[str, Floats] = {}
    for first in range(0, len(starts), _BATCH):
        batch = starts[first : first + _BATCH]
        for name, logits in forward(stack([cut(inputs, start, width) for start in batch])).items():
            if name not in totals:
                totals[name] = np.zeros((length, logits.shape[-1]), np.float32)
            for start, probabilities in zip(batch, softmax(logits), strict=True):
                totals[name][start : start + width] += taper * probabilities
        for start in batch:
            weights[start : start + width] += taper
    return {name: np.asarray(total / weights, np.float32) for name, total in totals.items()}


def predict(
    forward: Forward, config: Mapping[str, Any], melody: Melody, style: int | None = None
) -> Prediction:
    """`config` is the content of config.json. With no `style`, the melody's own is picked."""
    slots = make_slots(melody, config["beat_slots"])
    inputs = make_inputs(melody, slots, config["beats"], config["context"])
    if style is None and config["styles"]:
        heard = _probabilities(forward, inputs, config["window"])["style_logits"][slots.onset]
        style = int(heard.mean(0).argmax()) + 1
    if style:
        inputs["style_ids"] = np.full(len(slots), style)
    outputs = _probabilities(forward, inputs, config["window"])
    changes = outputs.get("change_logits", np.tile([0.7, 0.3], (len(slots), 1)))
    chords, changes = (share_repeats(melody, slots, p) for p in (outputs["logits"], changes))
    return Prediction(slots, chords, changes[:, 1], style or 0)
