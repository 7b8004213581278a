"""The layers that the exported models share. They keep time on the last axis."""

import torch
from torch import Tensor, nn

from .waves import PAIRS, IntervalLinear, waves


def _interval_effects() -> Tensor:
    """(pairs, 2, 2, intervals): what reading the pitch class an interval up does to each pair."""
    pairs = waves().view(PAIRS, 2, 12)
    return torch.stack([pairs.roll(interval, 2) @ pairs.mT for interval in range(12)], dim=-1)


class RowMean(nn.Module):
    """(rows, columns) -> (1, columns), as a product: ONNX Runtime's mean is slow on this axis."""

    def __init__(self, rows: int) -> None:
        super().__init__()
        self.weight = nn.Buffer(torch.full((1, rows), 1 / rows))

    def forward(self, values: Tensor) -> Tensor:
        return self.weight @ values


class UnitPower(nn.Module):
    """Scales each column of (channels, columns) to a mean square of 1."""

    def __init__(self, channels: int, epsilon: float) -> None:
        super().__init__()
        self.mean, self.epsilon = RowMean(channels), epsilon

    def forward(self, values: Tensor) -> Tensor:
        return values * (self.mean(values * values) + self.epsilon) ** -0.5


class WaveLinear(nn.Module):
    """Gives what an `IntervalLinear` gives, with the beats on the last axis.

    There the two waves of a pair lie side by side, so one product mixes both.
    """

    def __init__(self, layer: IntervalLinear) -> None:
        super().__init__()
        self.inputs, self.outputs = layer.inputs, layer.outputs
        by_interval = layer.weight.detach().view(self.outputs, 12, self.inputs).transpose(0, 1)
        self.by_interval = nn.Buffer(by_interval.flatten(1))
        self.effects = nn.Buffer(_interval_effects().float())
        self.to_waves = nn.Buffer(waves().float())
        self.from_waves = nn.Buffer(waves().T.contiguous().float())

    def _weight(self) -> Tensor:
        """(pairs, 2 * outputs, 2 * inputs). A graph makes it on loading, to stay small."""
        parts = (self.effects @ self.by_interval).view(PAIRS, 2, 2, self.outputs, self.inputs)
        return parts.transpose(2, 3).reshape(PAIRS, 2 * self.outputs, 2 * self.inputs)

    def forward(self, pitched: Tensor) -> Tensor:
        """(12, inputs, beats) -> (12, outputs, beats)"""
        pairs = (self.to_waves @ pitched.reshape(12, -1)).view(PAIRS, 2 * self.inputs, -1)
        mixed = (self._weight() @ pairs).view(12, -1)
        return (self.from_waves @ mixed).view(12, self.outputs, -1)
