"""Layers under which a transposed melody gives exactly the transposed result.

A beat's state has two parts. The pitched part has the same channels for each of the twelve pitch
classes, and transposing turns it like a wheel. The unpitched part does not change with the key.
The pitch classes lie on the first axis, where they can be mixed without moving any values.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, linear, silu

from .waves import IntervalLinear

REACH = 3  # the beats on each side that a convolution reads
_FARTHEST = 72  # beats; attention does not tell greater distances apart
_MATCH_SIZE = 2  # the channels of a pitch class by which one head compares two beats
_BIAS_SCALE = 4.0  # lets the distance biases move faster than the optimizer's small steps
_NEVER = -1e4
_EPSILON = 1e-6


class State(NamedTuple):
    pitched: Tensor  # (12, batch, beats, pitched size)
    unpitched: Tensor  # (batch, beats, unpitched size)

    @classmethod
    def split(cls, joined: Tensor, pitched_size: int) -> "State":
        unpitched_size = joined.shape[-1] - 12 * pitched_size
        *pitched, unpitched = joined.split([pitched_size] * 12 + [unpitched_size], dim=-1)
        return cls(torch.stack(pitched), unpitched)

    def joined(self) -> Tensor:
        """(batch, beats, hidden size), which is how transformers passes states around."""
        return torch.cat([*self.pitched.unbind(), self.unpitched], dim=-1)

    def plus(self, other: "State") -> "State":
        return State(self.pitched + other.pitched, self.unpitched + other.unpitched)

    def normalized(self, present: Tensor | float = 1.0) -> "State":
        """Each part of each beat, scaled to a mean square of 1, and then by `present`."""
        pitched_scale = torch.rsqrt(_power(self.pitched).mean(0) + _EPSILON) * present
        unpitched_scale = torch.rsqrt(_power(self.unpitched) + _EPSILON) * present
        return State(
            self.pitched * pitched_scale.to(self.pitched.dtype),
            self.unpitched * unpitched_scale.to(self.unpitched.dtype),
        )

    def as_multiplied(self) -> "State":
        return State(_as_multiplied(self.pitched), _as_multiplied(self.unpitched))


def _power(values: Tensor) -> Tensor:
    """The mean square along the last axis, in float32."""
    if values.dtype == torch.float16:  # whose squares would overflow
        values = values.float()
    return (values * values).sum(-1, keepdim=True).float() / values.shape[-1]


def _as_multiplied(values: Tensor) -> Tensor:
    """In the type that autocast gives to products, so that several can share one conversion."""
    device = values.device.type
    if not torch.is_autocast_enabled(device):
        return values
    return values.to(torch.get_autocast_dtype(device))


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

    def taps(self) -> Tensor:
        """(channels, taps). The middle one is greater by 1, which adds the input to the result."""
        taps = self.weight.view(2 * REACH + 1, -1).T
        return taps + (torch.arange(2 * REACH + 1, device=taps.device) == REACH)

    def forward(self, values: Tensor) -> Tensor:
        """`values` is (..., beats, channels)."""
        beats, channels = values.shape[-2:]
        picture = values.reshape(-1, beats, 1, channels)
        picture = picture.permute(0, 3, 1, 2)  # a view, whose channels still lie last in memory
        mixed = conv2d(picture, self.taps()[:, None, :, None], padding=(REACH, 0), groups=channels)
        return mixed.permute(0, 2, 3, 1).reshape(values.shape)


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

    def _by_head(self, layer: nn.Linear, values: Tensor, parts: int) -> tuple[Tensor, ...]:
        """The layer's output for `values` (..., batch, beats, channels), in equal parts.

        The product puts the beats last, so that the heads are split off by moving whole rows.
        """
        batch, beats, channels = values.shape[-3:]
        outputs = layer.weight @ values.reshape(-1, channels).T
        outputs = outputs.view(parts, self.heads, -1, batch, beats)
        return outputs.movedim(3, 1).contiguous().unbind()

    def _from_heads(self, layer: nn.Linear, heard: Tensor) -> Tensor:
        """(batch, heads, channels of a head, beats) -> (all the layer's rows, its outputs)"""
        by_channel = heard.movedim(0, 2).reshape(layer.in_features, -1)
        return by_channel.T @ layer.weight.T

    def forward(self, state: State, visible: Tensor) -> tuple[State, Tensor]:
        """What to add to the state, and the weights (batch, heads, queries, keys).

        `visible` is (batch, 1, beats, beats), and true for two beats that see each other.
        """
        pitched, unpitched = state.as_multiplied().normalized()
        beats = unpitched.shape[1]

        # Each of these is (batch, heads, channels of a head, beats).
        pitched_query, pitched_key = self._by_head(self.pitched_match, pitched, parts=2)
        (pitched_value,) = self._by_head(self.pitched_value, pitched, parts=1)
        query, key, value = self._by_head(self.unpitched_in, unpitched, parts=3)
        query = torch.cat([pitched_query, query], dim=2)
        key = torch.cat([pitched_key, key], dim=2)

        # These are (batch, heads, keys, queries), as the values have their beats last.
        bias = self.position_bias(beats, self.distance_bias).mT.contiguous().to(query.dtype)
        hiding = (_NEVER * ~visible).to(query.dtype)  # unlike `masked_fill`, free on the way back
        scores = key.mT @ (query * query.shape[2] ** -0.5) + bias + hiding
        weights = scores.softmax(2).to(value.dtype)

        pitched = self._from_heads(self.pitched_out, pitched_value @ weights).view_as(pitched)
        unpitched = self._from_heads(self.unpitched_out, value @ weights).view_as(unpitched)
        return State(pitched, unpitched), weights.mT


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
        batch, _, channels = values.shape[-3:]
        return values * nn.functional.dropout(values.new_ones(batch, 1, channels), self.dropout)

    def forward(self, state: State, present: Tensor) -> State:
        """What to add to the state. `present` is (batch, beats, 1), and 0 on padding."""
        pitched, unpitched = state.as_multiplied().normalized(present)
        pitched = self.pitched_convolution(pitched)
        unpitched = self.unpitched_convolution(unpitched)

        shift, gain, own = self.unpitched_in(unpitched).split(self.sizes, dim=-1)
        # The gate's constant terms are added once with its gain, not once for each pitch class.
        gain = gain + _as_multiplied(1 + self.pitched_gate.bias)
        gate = linear(pitched, self.pitched_gate.weight) + gain
        inner = self._dropped(silu(self.pitched_in(pitched) + shift.contiguous()) * gate)
        summary = torch.cat([inner.sum(0) / 12, self._dropped(silu(own))], dim=-1)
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
