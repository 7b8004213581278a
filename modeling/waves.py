"""The values of a channel on the twelve pitch classes, as a sum of waves around their circle.

Transposing shifts each wave and never turns it into another. So a map that treats all keys alike
mixes only waves of the same frequency, which takes a small part of the multiplications.
"""

import numpy as np
import torch
from torch import Tensor, nn

PAIRS = 6  # of waves


def waves() -> Tensor:
    """(waves, pitch classes), an orthogonal matrix in double precision.

    The first pair is the constant and the wave that alternates. Each later pair is the cosine and
    the sine of one frequency.
    """
    angles = 2 * np.pi * np.arange(12) / 12
    rows = [np.ones(12), np.cos(PAIRS * angles)]
    for frequency in range(1, PAIRS):
        rows += [np.cos(frequency * angles), np.sin(frequency * angles)]
    return torch.from_numpy(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _products() -> tuple[list[list[float]], ...]:
    """Three tables of (17 products, 12): what each product reads, weighs by and writes.

    The first two waves take one product each. For a later pair, the map is a multiplication of
    complex numbers, which Gauss's method does in three products that need nothing of each other.
    """
    first, *later = waves().numpy().reshape(PAIRS, 2, 12)
    reads, weighs, writes = list(first), list(first * 12**0.5), list(first)
    for cosine, sine in later:
        reads += [cosine + sine, sine, cosine]
        weighs += [6**0.5 * wave for wave in (cosine, sine - cosine, -sine - cosine)]
        writes += [cosine + sine, cosine, sine]
    return tuple(np.array(table).tolist() for table in (reads, weighs, writes))


_READS, _WEIGHS, _WRITES = _products()


class IntervalLinear(nn.Module):
    """Each pitch class reads all twelve, with weights that depend only on the interval."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.inputs, self.outputs, self.gain = inputs, outputs, gain
        self.weight = nn.Parameter(torch.empty(outputs, 12 * inputs))

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=self.gain / (12 * self.inputs) ** 0.5)

    def forward(self, pitched: Tensor) -> Tensor:
        """(12, batch, beats, inputs) -> (12, batch, beats, outputs)"""
        table = self.weight.new_tensor
        by_interval = self.weight.view(self.outputs, 12, self.inputs).permute(1, 2, 0)
        weights = (table(_WEIGHS) @ by_interval.flatten(1)).view(-1, self.inputs, self.outputs)
        read = (table(_READS) @ pitched.flatten(1)).view(len(weights), -1, self.inputs)
        products = read @ weights  # (17, batch * beats, outputs)
        written = table(_WRITES).T @ products.flatten(1)
        return written.view(*pitched.shape[:-1], self.outputs)
