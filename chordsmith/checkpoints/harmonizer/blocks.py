"""Layers under which a transposed melody gives exactly the transposed result.

A beat's state has two parts. The pitched part has the same channels for each of the twelve pitch
classes, and transposing turns it like a wheel. The unpitched part does not change with the key.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, linear, silu

REACH = 3  # the beats on each side that a convolution reads
_FARTHEST = 72  # beats; attention does not tell greater distances apart
_MATCH_SIZE = 2  # the channels of a pitch class by which one head compares two beats
_BIAS_SCALE = 4.0  # lets the distance biases move faster than the optimizer's small steps
_NEVER = -1e4


class State(NamedTuple):
    pitched: Tensor  # (batch, beats, 12, pitched size)
    unpitched: Tensor  # (batch, beats, unpitched size)

    @classmethod
    def split(cls, joined: Tensor, pitched_size: int) -> "State":
        batch, beats, _ = joined.shape
        pitched = joined[..., : 12 * pitched_size].reshape(batch, beats, 12, pitched_size)
        return cls(pitched, joined[..., 12 * pitched_size :])

    def joined(self) -> Tensor:
        """(batch, beats, hidden size), which is how transformers passes states around."""
        return torch.cat([self.pitched.flatten(2), self.unpitched], dim=-1)

    def plus(self, other: "State") -> "State":
        return State(self.pitched + other.pitched, self.unpitched + other.unpitched)

    def normalized(self) -> "State":
        return State(_unit_power(self.pitched), _unit_power(self.unpitched))


def _unit_power(values: Tensor) -> Tensor:
    """Each beat's values, scaled to a mean square of 1."""
    flat = values.flatten(2)
    length = torch.linalg.vector_norm(flat.float(), dim=2, keepdim=True)  # faster than squaring all
    power = length.square() / flat.shape[2]
    return (flat * torch.rsqrt(power + 1e-6).to(flat.dtype)).view_as(values)


def _as_multiplied(values: Tensor) -> Tensor:
    """In the type that autocast gives to products, so that several can share one conversion."""
    device = values.device.type
    if not torch.is_autocast_enabled(device):
        return values
    return values.to(torch.get_autocast_dtype(device))


class IntervalLinear(nn.Module):
    """Each pitch class reads all twelve, with weights that depend only on the interval."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.inputs, self.outputs, self.gain = inputs, outputs, gain
        self.weight = nn.Parameter(torch.empty(outputs, 12 * inputs))

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=self.gain / (12 * self.inputs) ** 0.5)

    def forward(self, pitched: Tensor) -> Tensor:
        """(batch, beats, 12, inputs) -> (batch, beats, 12, outputs)"""
        batch, beats = pitched.shape[:2]
        turned = torch.cat([self.weight.roll(root * self.inputs, 1) for root in range(12)])
        return linear(pitched.flatten(2), turned).view(batch, beats, 12, self.outputs)


class SilentLinear(nn.Linear):
    """Starts at zero, so that a new layer leaves its input as it is."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, bias=False)

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.weight)


class BeatConvolution(nn.Module):
    """Mixes each channel with itself on the neighbouring beats."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        # Flat, because optimizers take a matrix for a linear map.
        self.weight = nn.Parameter(torch.empty((2 * REACH + 1) * channels))

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=0.2)

    def forward(self, values: Tensor) -> Tensor:
        """`values` is (batch, beats, pitch classes or 1, channels)."""
        channels = values.shape[-1]
        taps = self.weight.view(2 * REACH + 1, channels).T[:, None, :, None]
        picture = values.permute(0, 3, 1, 2)  # a view, whose channels still lie last in memory
        mixed = conv2d(picture, taps, padding=(REACH, 0), groups=channels)
        return values + mixed.permute(0, 2, 3, 1)


class Attention(nn.Module):
    """All pitch classes attend alike, so beats match where their notes do, in whatever key."""

    def __init__(self, pitched: int, unpitched: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.pitched_match = nn.Linear(pitched, 2 * heads * _MATCH_SIZE, bias=False)
        self.pitched_value = nn.Linear(pitched, pitched, bias=False)
        self.pitched_out = SilentLinear(pitched, pitched)
        self.unpitched_in = nn.Linear(unpitched, 3 * unpitched, bias=False)
        self.unpitched_out = SilentLinear(unpitched, unpitched)
        self.distance_bias = nn.Parameter(torch.empty(heads * (2 * _FARTHEST + 1)))

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.distance_bias)

    def position_bias(self, beats: int, like: Tensor) -> Tensor:
        """(heads, beats, beats). The first head starts out short-sighted, and the last not."""
        places = torch.arange(beats, device=like.device)
        distance = (places[:, None] - places).clamp(-_FARTHEST, _FARTHEST)
        learned = self.distance_bias.view(self.heads, -1)[:, distance + _FARTHEST]
        slopes = like.new_tensor(
            [2 - 2 * head / max(self.heads - 1, 1) for head in range(self.heads)]
        )
        return _BIAS_SCALE * learned - slopes[:, None, None] * (1.0 + distance.abs()).log()

    def forward(self, state: State, visible: Tensor) -> tuple[State, Tensor]:
        """What to add to the state, and the weights (batch, heads, beats, beats)."""
        pitched, unpitched = state.normalized()
        pitched = _as_multiplied(pitched)
        batch, beats = unpitched.shape[:2]

        # Each of these is (batch, heads, beats, channels of a head).
        match = self.pitched_match(pitched).view(batch, beats, 12, 2, self.heads, _MATCH_SIZE)
        pitched_query, pitched_key = match.permute(3, 0, 4, 1, 2, 5).flatten(4).unbind()
        pitched_value = self.pitched_value(pitched).view(batch, beats, 12, self.heads, -1)
        pitched_value = pitched_value.permute(0, 3, 1, 2, 4).flatten(3)
        projected = self.unpitched_in(unpitched).view(batch, beats, 3, self.heads, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind()
        query = torch.cat([pitched_query, query], dim=-1)
        key = torch.cat([pitched_key, key], dim=-1)

        head_size = 12 * _MATCH_SIZE + self.unpitched_out.in_features // self.heads
        bias = self.position_bias(beats, unpitched).to(query.dtype)
        hiding = (_NEVER * ~visible).to(query.dtype)  # unlike `masked_fill`, free on the way back
        scores = (query * head_size**-0.5) @ key.transpose(2, 3) + bias + hiding
        weights = scores.softmax(-1).to(value.dtype)

        pitched = (weights @ pitched_value).view(batch, self.heads, beats, 12, -1)
        pitched = pitched.permute(0, 2, 3, 1, 4).flatten(3)
        unpitched = (weights @ value).transpose(1, 2).flatten(2)
        return State(self.pitched_out(pitched), self.unpitched_out(unpitched)), weights


class FeedForward(nn.Module):
    """Mixes nearby beats, the twelve pitch classes, and the two parts of the state."""

    def __init__(self, pitched: int, unpitched: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.dropout, self.sizes = dropout, [inner, inner, 2 * unpitched]
        self.pitched_convolution = BeatConvolution(pitched)
        self.unpitched_convolution = BeatConvolution(unpitched)
        self.pitched_in = IntervalLinear(pitched, inner)
        self.pitched_gate = nn.Linear(pitched, inner)
        self.unpitched_in = nn.Linear(unpitched, sum(self.sizes))
        self.pitched_out = SilentLinear(inner, pitched)
        self.unpitched_out = SilentLinear(inner + 2 * unpitched, unpitched)

    def _dropped(self, values: Tensor) -> Tensor:
        """A channel is dropped from a whole row, or its neighbours would only make up for it."""
        if not self.training:
            return values
        shape = [len(values), *[1] * (values.dim() - 2), values.shape[-1]]
        return values * nn.functional.dropout(values.new_ones(shape), self.dropout)

    def forward(self, state: State, present: Tensor) -> State:
        """What to add to the state. `present` is (batch, beats, 1), and 0 on padding."""
        pitched, unpitched = state.normalized()
        present = _as_multiplied(present)[..., None]
        pitched = self.pitched_convolution(_as_multiplied(pitched) * present)
        unpitched = self.unpitched_convolution(_as_multiplied(unpitched)[:, :, None] * present)
        unpitched = unpitched.squeeze(2)

        shift, gain, own = self.unpitched_in(unpitched).split(self.sizes, dim=-1)
        gate = self.pitched_gate(pitched) + (1 + gain)[:, :, None]
        inner = self._dropped(silu(self.pitched_in(pitched) + shift[:, :, None]) * gate)
        summary = torch.cat([inner.mean(2), self._dropped(silu(own))], dim=-1)
        return State(self.pitched_out(inner), self.unpitched_out(summary))


class Block(nn.Module):
    def __init__(
        self, pitched: int, unpitched: int, inner: int, heads: int, dropout: float
    ) -> None:
        super().__init__()
        self.attention = Attention(pitched, unpitched, heads)
        self.feed_forward = FeedForward(pitched, unpitched, inner, dropout)

    def forward(self, state: State, visible: Tensor, present: Tensor) -> tuple[State, Tensor]:
        heard, weights = self.attention(state, visible)
        state = state.plus(heard)
        return state.plus(self.feed_forward(state, present)), weights
