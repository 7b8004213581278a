"""Weights with which a stock GPT-2 treats all twelve keys exactly alike.

Transposing by a semitone permutes the tokens. If it also permutes the channels of every layer,
and each weight equals the one that it is moved onto, then a transposed input gives exactly the
transposed output. The checkpoint stays a plain `GPT2LMHeadModel`.

The entries of a weight that transpositions move onto one another are called an orbit.
"""

from math import prod
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import GPT2LMHeadModel

from .chord_table import transposed


def semitone_up(size: int, block: int, pitched: int) -> Tensor:
    """(size,): where a semitone takes each index of an axis.

    The axis is made of blocks. The first `pitched` indices of each block move like chord numbers,
    and the others stay where they are.
    """
    index = np.arange(size)
    place = index % block
    moved = index - place + transposed(place, 1)
    return torch.from_numpy(np.where(place < pitched, moved, index))


def _orbits(moves: list[Tensor]) -> Tensor:
    """(entries,): the orbit of each entry of a flattened weight, given the move of each axis."""
    sizes = [len(move) for move in moves]
    entries = torch.arange(prod(sizes)).reshape(sizes)
    lowest = entries  # the lowest entry that each has met so far, which names its orbit
    for _ in range(11):
        for axis, move in enumerate(moves):
            entries = entries.index_select(axis, move)
        lowest = torch.minimum(lowest, entries)
    _, orbits = lowest.flatten().unique(return_inverse=True)
    return orbits


class _Tied(NamedTuple):
    weight: Tensor
    orbits: Tensor  # (entries,)
    sizes: Tensor  # (orbits,): how many entries each has


class KeySymmetry:
    """Keeps a model's weights the same in all keys.

    Args:
        model: its weights are changed in place by `share`.
        tokens: how many of the first ids a transposition moves. They come in twelves.
        channels: how many of each attention head's channels it moves, also in twelves.
    """

    def __init__(self, model: GPT2LMHeadModel, tokens: int, channels: int) -> None:
        head_width = model.config.n_embd // model.config.n_head
        self.tied: list[_Tied] = []
        for name, weight in model.named_parameters():
            moves = [semitone_up(size, head_width, channels) for size in weight.shape]
            rows = len(weight)
            if ".wte." in name:  # its rows are tokens
                moves[0] = semitone_up(rows, rows, tokens)
            elif ".wpe." in name:  # its rows are positions, which do not move
                moves[0] = torch.arange(rows)
            orbits = _orbits(moves)
            self.tied.append(_Tied(weight, orbits, orbits.bincount()))

    @torch.no_grad()
    def share(self, gradients: bool = False, power: float = 1) -> None:
        """Give all entries of each orbit one value: their sum over their number to `power`.

        Args:
            gradients: act on the gradients rather than on the weights.
            power: 1 takes the mean, and 0.5 keeps the variance of random weights.
        """
        for tied in self.tied:
            values = tied.weight.grad if gradients else tied.weight
            if values is None:
                continue
            orbits = tied.orbits.to(values.device)
            sizes = tied.sizes.to(values.device)
            sums = values.new_zeros(len(sizes)).index_add_(0, orbits, values.flatten())
            shared = sums / sizes**power
            values.copy_(shared.index_select(0, orbits).view_as(values))
