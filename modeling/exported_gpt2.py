"""A GPT-2 whose weights treat all keys alike, rearranged for export: a fifth of the products.

`symmetry.py` ties such a model's channels in twelves. Here each twelve is written as the waves of
`waves.py`, which leaves lengths and dot products as they are. So norms and attention
work as before, and only the activation needs the pitch classes back.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import GPT2Config, GPT2LMHeadModel
from transformers.models.gpt2.modeling_gpt2 import GPT2Block
from transformers.pytorch_utils import Conv1D

from .exported_layers import UnitPower
from .graphs import Tensors, TorchGraph
from .language import cache_names
from .symmetry import semitone_up
from .waves import PAIRS, waves

_TURNING_PAIRS = PAIRS - 1  # those of a cosine and a sine
_TIED = 1e-5  # weights that differ by less than this count as the same


class _Basis:
    """An axis in a new order: its unpitched channels, then all its twelves, wave by wave.

    The axis has `size` channels in heads of `head_width`, and the first `pitched` of each head
    come in twelves.
    """

    def __init__(self, size: int, head_width: int, pitched: int) -> None:
        is_pitched = torch.arange(size) % head_width < pitched
        identity = torch.eye(size, dtype=torch.float64)
        twelves = identity[is_pitched].view(-1, 12, size)
        by_wave = (waves() @ twelves).transpose(0, 1).flatten(0, 1)
        self.matrix = torch.cat([identity[~is_pitched], by_wave])  # (new channels, old channels)
        self.pitched = len(by_wave)
        self.pair = 2 * len(twelves)  # the channels of one pair of waves
        # The unpitched channels go with the first pair, since they mix with the constant wave.
        self.steady = size - _TURNING_PAIRS * self.pair
        heads = self.matrix.abs().argmax(1) // head_width
        self.by_head = heads.argsort(stable=True)  # the new channels, one head after another


def _bases(config: GPT2Config, pitched: int) -> tuple[_Basis, _Basis, _Basis]:
    """Those of the state, of the queries, keys and values, and of the feed-forward layer."""
    width, head_width = config.n_embd, config.n_embd // config.n_head
    return (
        _Basis(width, head_width, pitched),
        _Basis(3 * width, head_width, pitched),
        _Basis(config.n_inner or 4 * width, head_width, pitched),
    )


def pitched_channels(model: GPT2LMHeadModel) -> int:
    """How many channels of each head are tied in twelves, which is 0 for an ordinary GPT-2."""
    head_width = model.config.n_embd // model.config.n_head
    weights = [weight.detach() for weight in model.transformer.h.parameters()]
    if any(size % head_width for weight in weights for size in weight.shape):
        return 0
    for pitched in range(head_width // 12 * 12, 0, -12):
        if all(_is_tied(weight, head_width, pitched) for weight in weights):
            return pitched
    return 0


def _is_tied(weight: Tensor, head_width: int, pitched: int) -> bool:
    moved = weight
    for axis, size in enumerate(weight.shape):
        moved = moved.index_select(axis, semitone_up(size, head_width, pitched))
    return torch.allclose(moved, weight, rtol=0, atol=_TIED)


Affine = tuple[Tensor, Tensor]  # a weight (outputs, inputs) and a bias, in double precision


def _after_norm(norm: nn.LayerNorm, weight: Tensor, bias: Tensor | float) -> Affine:
    """A layer that takes over the gain and the bias of the norm before it."""
    weight = weight.detach().double()
    return weight * norm.weight.detach(), weight @ norm.bias.detach().double() + bias


def _reading(norm: nn.LayerNorm, layer: Conv1D) -> Affine:
    return _after_norm(norm, layer.weight.T, layer.bias.detach())


def _centred(values: Tensor) -> Tensor:
    """All that is added to the state has a mean of 0 on its first axis, so no norm need take it."""
    values = values.detach().double()
    return values - values.mean(0)


def _writing(layer: Conv1D) -> Affine:
    return _centred(layer.weight.T), _centred(layer.bias)


class _Linear(nn.Module):
    """A tied layer between two bases. All of its weight is 0 but for blocks on the diagonal."""

    def __init__(self, layer: Affine, inputs: _Basis, outputs: _Basis) -> None:
        super().__init__()
        weight, bias = layer
        weight = (outputs.matrix @ weight @ inputs.matrix.T).float()
        turning = weight[outputs.steady :, inputs.steady :]
        turning = turning.reshape(_TURNING_PAIRS, outputs.pair, _TURNING_PAIRS, inputs.pair)
        self.inputs, self.outputs = inputs, outputs
        self.steady = nn.Buffer(weight[: outputs.steady, : inputs.steady].clone())
        self.turning = nn.Buffer(turning.diagonal(dim1=0, dim2=2).permute(2, 0, 1).contiguous())
        self.bias = nn.Buffer((outputs.matrix @ bias)[: outputs.steady, None].float())

    def forward(self, values: Tensor) -> Tensor:
        """(inputs, words) -> (outputs, words)"""
        steady, turning = values.split([self.inputs.steady, _TURNING_PAIRS * self.inputs.pair])
        steady = torch.addmm(self.bias, self.steady, steady)
        turning = self.turning @ turning.view(_TURNING_PAIRS, self.inputs.pair, -1)
        return torch.cat([steady, turning.view(_TURNING_PAIRS * self.outputs.pair, -1)])


class _Attention(nn.Module):
    def __init__(self, block: GPT2Block, state: _Basis, projected: _Basis, scale: float) -> None:
        super().__init__()
        self.heads, self.head_width, self.scale = block.attn.num_heads, block.attn.head_dim, scale
        self.project = _Linear(_reading(block.ln_1, block.attn.c_attn), state, projected)
        self.by_head = nn.Buffer(projected.by_head)
        self.by_wave = nn.Buffer(state.by_head.argsort())
        self.write = _Linear(_writing(block.attn.c_proj), state, state)

    def forward(
        self, normed: Tensor, mask: Tensor, past_keys: Tensor, past_values: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """What to add to the state, and all keys and values as (1, heads, head width, words)."""
        projected = self.project(normed).index_select(0, self.by_head)
        queries, keys, values = projected.view(3, self.heads, self.head_width, -1).split([1, 1, 1])
        keys = torch.cat([past_keys, keys], dim=3)
        values = torch.cat([past_values, values], dim=3)
        weights = (queries.transpose(2, 3) @ keys * self.scale + mask).softmax(-1)
        heard = (values @ weights.transpose(2, 3)).view(self.heads * self.head_width, -1)
        return self.write(heard.index_select(0, self.by_wave)), keys, values


class _FeedForward(nn.Module):
    def __init__(self, block: GPT2Block, state: _Basis, inner: _Basis) -> None:
        super().__init__()
        self.activation = block.mlp.act
        self.sizes = [len(inner.matrix) - inner.pitched, inner.pitched]
        self.widen = _Linear(_reading(block.ln_2, block.mlp.c_fc), state, inner)
        self.write = _Linear(_writing(block.mlp.c_proj), inner, state)
        self.to_waves = nn.Buffer(waves().float())
        self.from_waves = nn.Buffer(waves().T.contiguous().float())

    def forward(self, normed: Tensor) -> Tensor:
        """What to add to the state."""
        unpitched, pitched = self.widen(normed).split(self.sizes)
        by_pitch_class = self.activation(self.from_waves @ pitched.view(12, -1))
        pitched = (self.to_waves @ by_pitch_class).view(self.sizes[1], -1)
        return self.write(torch.cat([self.activation(unpitched), pitched]))


def _attention_scale(config: GPT2Config, layer: int) -> float:
    scale = (config.n_embd // config.n_head) ** -0.5 if config.scale_attn_weights else 1.0
    return float(scale / (layer + 1) if config.scale_attn_by_inverse_layer_idx else scale)


class ExportedGPT2(TorchGraph):
    """Gives the logits that `graphs.ChordModelGraph` gives. Its cache is in its own basis."""

    def __init__(self, model: GPT2LMHeadModel, names: Sequence[str]) -> None:
        super().__init__(model, names)
        gpt2 = model.transformer
        state, projected, inner = _bases(model.config, pitched_channels(model))
        self.words = nn.Buffer((_centred(gpt2.wte.weight.T).T @ state.matrix.T).float())
        self.positions = nn.Buffer((_centred(gpt2.wpe.weight.T).T @ state.matrix.T).float())
        self.norm = UnitPower(model.config.n_embd, model.config.layer_norm_epsilon)
        self.attentions, self.feed_forwards = nn.ModuleList(), nn.ModuleList()
        for layer, block in enumerate(gpt2.h):
            scale = _attention_scale(model.config, layer)
            self.attentions.append(_Attention(block, state, projected, scale))
            self.feed_forwards.append(_FeedForward(block, state, inner))
        weight, bias = _after_norm(gpt2.ln_f, model.lm_head.weight, 0.0)
        self.head = nn.Buffer((state.matrix @ weight.T).float())  # (channels, vocabulary)
        self.head_bias = nn.Buffer(bias.float())

    def run(self, inputs: Tensors) -> Tensors:
        words = self.words[inputs["input_ids"].flatten()]
        state = (words + self.positions[inputs["position_ids"].flatten()]).T  # (channels, words)
        names = cache_names(len(self.attentions))
        pasts = [inputs[past] for past in names.values()]
        presents = []
        for layer, attention in enumerate(self.attentions):
            past = pasts[2 * layer : 2 * layer + 2]
            heard, *present = attention(self.norm(state), inputs["attention_mask"], *past)
            state = state + heard
            state = state + self.feed_forwards[layer](self.norm(state))
            presents += present
        logits = torch.addmm(self.head_bias, self.norm(state).T, self.head)
        return {"logits": logits[None], **dict(zip(names, presents, strict=True))}
