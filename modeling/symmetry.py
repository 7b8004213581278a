"""Weights with which a stock GPT-2 treats all twelve keys exactly alike.

Transposing by a semitone permutes the tokens. If it also permutes the channels of every layer,
and each weight equals the one that it is moved onto, then a transposed input gives exactly the
transposed output. The checkpoint stays a plain `GPT2LMHeadModel`.
"""

import torch
from torch import Tensor
from transformers import GPT2LMHeadModel


def _turn(size: int, block: int, moving: int) -> Tensor:
    """Where a semitone takes each index: the first `moving` of each block turn in twelves."""
    index = torch.arange(size)
    place = index % block
    return torch.where(place < moving, index - place % 12 + (place + 1) % 12, index)


def _orbits(turns: list[Tensor]) -> Tensor:
    """For each entry of a weight, one number that it shares with all that it is moved onto."""
    sizes = [len(turn) for turn in turns]
    lowest = moved = torch.arange(int(torch.tensor(sizes).prod())).reshape(sizes)
    for _ in range(11):
        for axis, turn in enumerate(turns):
            moved = moved.index_select(axis, turn)
        lowest = torch.minimum(lowest, moved)
    return lowest.flatten().unique(return_inverse=True)[1]


class KeySymmetry:
    """The first `tokens` ids are pitched, in twelves, as are `channels` of each head's width."""

    def __init__(self, model: GPT2LMHeadModel, tokens: int, channels: int) -> None:
        head = model.config.n_embd // model.config.n_head
        self.tied: list[tuple[Tensor, Tensor, Tensor]] = []
        for name, weight in model.named_parameters():
            turns = [_turn(size, head, channels) for size in weight.shape]
            if ".wte." in name or ".wpe." in name:
                turns[0] = _turn(len(weight), len(weight), tokens if ".wte." in name else 0)
            orbits = _orbits(turns)
            self.tied.append((weight, orbits, orbits.bincount()))

    @torch.no_grad()
    def share(self, gradients: bool = False, power: float = 1) -> None:
        """Average the weights, or their gradients, over the twelve keys."""
        for weight, orbits, sizes in self.tied:
            values = weight.grad if gradients else weight
            if values is not None:
                orbits, sizes = orbits.to(values.device), sizes.to(values.device)
                sums = values.new_zeros(len(sizes)).index_add_(0, orbits, values.flatten())
                values.copy_((sums / sizes**power).index_select(0, orbits).view_as(values))
