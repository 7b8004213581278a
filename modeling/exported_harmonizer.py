"""The harmonizer, rearranged for export: the same arithmetic as in `blocks.py`, in less time.

It reads one window of one melody, with no padding. The beats lie on the last axis, so that heads
and waves are split off without moving any values. An export is always checked against the model.
"""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import TypeVar, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, silu

from .blocks import REACH, Attention, BeatConvolution, Block, FeedForward
from .exported_layers import RowMean, UnitPower, WaveLinear
from .graphs import Tensors, TorchGraph
from .modeling_harmonizer import HarmonizerModel
from .stacks import Stack
from .waves import IntervalLinear

Module = TypeVar("Module", bound=nn.Module)
_EPSILON = 1e-6
_LEAST_BEATS = 16  # that a graph can read, however short the model's window is


class _Convolution(nn.Module):
    def __init__(self, layer: BeatConvolution) -> None:
        super().__init__()
        taps = layer.taps().detach()  # (channels, taps)
        self.channels = len(taps)
        self.taps = nn.Buffer(taps[:, None, None].contiguous())

    def forward(self, values: Tensor, rows: int) -> Tensor:
        """(rows * channels, beats) -> (rows, channels, 1, beats)

        It goes as a picture of height 1, for which ONNX Runtime has its fastest code.
        """
        picture = values.view(rows, self.channels, 1, -1)
        return conv2d(picture, self.taps, padding=(0, REACH), groups=self.channels)


class _Attention(nn.Module):
    def __init__(self, layer: Attention, longest: int) -> None:
        super().__init__()
        self.layer, self.heads, self.longest = layer, layer.heads, longest
        self.pitched_size = layer.pitched_out.in_features
        self.unpitched_size = layer.unpitched_out.in_features
        self.places = nn.Buffer(torch.arange(longest))
        # The bias depends only on the distance, so its first row and column hold all of it.
        bias = layer.position_bias(longest, layer.distance_bias).detach()  # (heads, beats, beats)
        self.by_distance = nn.Buffer(torch.cat([bias[:, 0, 1:].flip(1), bias[:, :, 0]], dim=1))

    def _bias(self, beats: int) -> Tensor:
        """(heads, beats, beats): a corner of a table that a graph makes once, on loading."""
        distances = self.places[:, None] - self.places
        table = self.by_distance[:, distances + (self.longest - 1)]
        return table[:, :beats, :beats]

    def forward(self, pitched: Tensor, unpitched: Tensor) -> tuple[Tensor, Tensor]:
        """What to add to the state, from its normalized parts (channels, beats)."""
        layer, heads = self.layer, self.heads
        by_channel = pitched.view(12, self.pitched_size, -1).transpose(0, 1)
        by_channel = by_channel.reshape(self.pitched_size, -1)  # (pitched size, 12 * beats)

        # Each of these ends in (heads, channels of a head, beats).
        match_size = 12 * layer.pitched_match.out_features // (2 * heads)
        own_size = self.unpitched_size // heads
        pitched_match = (layer.pitched_match.weight @ by_channel).view(2, heads, match_size, -1)
        pitched_value = layer.pitched_value.weight @ by_channel
        pitched_value = pitched_value.view(1, heads, 12 * self.pitched_size // heads, -1)
        projected = layer.unpitched_in.weight @ unpitched
        match, value = projected.view(3, heads, own_size, -1).split([2, 1])
        query, key = torch.cat([pitched_match, match], dim=2).split([1, 1])

        scores = query.transpose(2, 3) @ key * (match_size + own_size) ** -0.5
        weights = (scores + self._bias(unpitched.shape[1])).softmax(-1).transpose(2, 3)

        heard = layer.pitched_out.weight @ (pitched_value @ weights).view(self.pitched_size, -1)
        heard = heard.view(self.pitched_size, 12, -1).transpose(0, 1)
        own = layer.unpitched_out.weight @ (value @ weights).view(self.unpitched_size, -1)
        return heard.reshape(12 * self.pitched_size, -1), own


class _FeedForward(nn.Module):
    def __init__(self, layer: FeedForward) -> None:
        super().__init__()
        self.layer = layer
        self.pitched_size = layer.pitched_gate.in_features
        self.unpitched_size = layer.unpitched_in.in_features
        self.pitched_convolution = _Convolution(layer.pitched_convolution)
        self.unpitched_convolution = _Convolution(layer.unpitched_convolution)
        self.pitched_in = WaveLinear(layer.pitched_in)
        self.mean = RowMean(12)
        # The gate's constant terms are added once with its gain, not once for each pitch class.
        shift, gain, own = layer.unpitched_in.bias.detach().split(layer.sizes)
        gain = gain + 1 + layer.pitched_gate.bias.detach()
        self.bias = nn.Buffer(torch.cat([shift, gain, own])[:, None])

    def forward(self, pitched: Tensor, unpitched: Tensor) -> tuple[Tensor, Tensor]:
        """What to add to the state, from its normalized parts (channels, beats)."""
        layer = self.layer
        pitched = self.pitched_convolution(pitched, rows=12)
        pitched = pitched.view(12, self.pitched_size, -1)
        unpitched = self.unpitched_convolution(unpitched, rows=1)
        unpitched = unpitched.view(self.unpitched_size, -1)

        projected = torch.addmm(self.bias, layer.unpitched_in.weight, unpitched)
        shift, gain, own = projected.split(layer.sizes)
        gate = layer.pitched_gate.weight @ pitched + gain
        inner = silu(self.pitched_in(pitched) + shift) * gate  # (12, inner size, beats)
        mean = self.mean(inner.view(12, -1)).view(layer.pitched_gate.out_features, -1)
        summary = torch.cat([mean, silu(own)])
        pitched = (layer.pitched_out.weight @ inner).view(12 * self.pitched_size, -1)
        return pitched, layer.unpitched_out.weight @ summary


class _Blocks(nn.Module):
    def __init__(self, blocks: Iterable[Block], sizes: list[int], longest: int) -> None:
        super().__init__()
        self.sizes = sizes
        self.pitched_norm, self.unpitched_norm = (UnitPower(size, _EPSILON) for size in sizes)
        self.layers = nn.ModuleList()
        for block in blocks:
            self.layers.append(_Attention(block.attention, longest))
            self.layers.append(_FeedForward(block.feed_forward))

    def forward(self, joined: Tensor) -> Tensor:
        """(1, beats, hidden size), both in and out."""
        pitched, unpitched = joined.squeeze(0).T.split(self.sizes)
        for layer in self.layers:
            normed = (self.pitched_norm(pitched), self.unpitched_norm(unpitched))
            more_pitched, more_unpitched = layer(*normed)
            pitched, unpitched = pitched + more_pitched, unpitched + more_unpitched
        return torch.cat([pitched, unpitched]).T[None]


class _ChannelsLast(WaveLinear):
    """Stands in for an `IntervalLinear` outside the blocks."""

    def forward(self, pitched: Tensor) -> Tensor:
        """(12, 1, beats, inputs) -> (12, 1, beats, outputs)"""
        return super().forward(pitched.squeeze(1).transpose(1, 2)).transpose(1, 2)[:, None]


def _with_waves(module: Module) -> Module:
    """A copy, in which each `IntervalLinear` that is a direct part of it is replaced."""
    module = deepcopy(module)
    for name, part in module.named_children():
        if isinstance(part, IntervalLinear):
            setattr(module, name, _ChannelsLast(part))
    return module


class _ExportedStack(TorchGraph):
    def __init__(self, model: HarmonizerModel, names: Sequence[str], stack: Stack) -> None:
        super().__init__(model, names)
        config = model.config
        self.embed = _with_waves(stack)
        self.embed.blocks = nn.ModuleList()  # without them, a stack only embeds its inputs
        sizes = [12 * config.pitched_size, config.unpitched_size]
        blocks = cast(Iterable[Block], stack.blocks)
        self.blocks = _Blocks(blocks, sizes, longest=max(config.window, _LEAST_BEATS))


class ExportedEncoder(_ExportedStack):
    """Gives what `graphs.EncoderGraph` gives."""

    def __init__(self, model: HarmonizerModel, names: Sequence[str]) -> None:
        super().__init__(model, names, model.encoder)

    def run(self, inputs: Tensors) -> Tensors:
        return {"encoded": self.blocks(self.embed(**inputs).last_hidden_state)}


class ExportedDecoder(_ExportedStack):
    """Gives what `graphs.DecoderGraph` gives."""

    def __init__(self, model: HarmonizerModel, names: Sequence[str]) -> None:
        super().__init__(model, names, model.decoder)
        self.heads = _with_waves(model.heads)

    def run(self, inputs: Tensors) -> Tensors:
        given = dict(inputs)
        given["encoder_hidden_states"] = given.pop("encoded")
        return dict(self.heads(self.blocks(self.embed(**given).last_hidden_state)))
