"""Li and Sung's three baselines, on the embeddings and chord head of their harmonizer."""

from typing import cast

import torch
from torch import Tensor, nn
from transformers import GPT2Config, GPT2Model, PreTrainedModel

from .configuration_li_sung import LiSungConfig
from .li_sung_layers import ChordHead, MelodyEmbeddings
from .modeling_li_sung import LiSungModel, LiSungOutput, bert_stack, mean_loss, summed_loss
from .precision import has_bf16


def _run_lstm(lstm: nn.Module, states: Tensor) -> Tensor:
    """Under mixed precision, oneDNN raises an error for an LSTM in a type that the CPU lacks."""
    if states.device.type != "cpu" or not torch.is_autocast_enabled("cpu"):
        return lstm(states)[0]
    if torch.get_autocast_dtype("cpu") == torch.bfloat16 and has_bf16(states.device):
        return lstm(states)[0]
    with torch.autocast("cpu", enabled=False):
        return lstm(states.float())[0]


class BidirectionalLSTM(nn.Module):
    """Each row is reversed within its own length, which a CPU runs far faster than packed rows."""

    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        # Each layer after the first reads both directions of the one before.
        inputs = [width] + [2 * width] * (layers - 1)
        self.ahead = nn.ModuleList(nn.LSTM(size, width, batch_first=True) for size in inputs)
        self.back = nn.ModuleList(nn.LSTM(size, width, batch_first=True) for size in inputs)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, attention_mask: Tensor) -> Tensor:
        """From (batch, slots, width) to (batch, slots, 2 * width)."""
        slots = torch.arange(states.shape[1], device=states.device)
        last_slots = attention_mask.sum(1, keepdim=True) - 1  # (batch, 1)
        mirror = (last_slots - slots) % states.shape[1]  # (batch, slots); padding stays at the end

        def reversed_rows(rows: Tensor) -> Tensor:
            return rows.gather(1, mirror[..., None].expand_as(rows))

        for ahead, back in zip(self.ahead, self.back, strict=True):
            backwards = reversed_rows(_run_lstm(back, reversed_rows(states)))
            forwards = _run_lstm(ahead, states)
            states = self.dropout(torch.cat([forwards, backwards], dim=-1))
        return states


def _gpt2_stack(config: LiSungConfig) -> GPT2Model:
    """A GPT-2 of the encoder's sizes, without the unused word table, which would break DDP."""
    sizes = config.encoder
    gpt2_config = GPT2Config(
        vocab_size=1,
        bos_token_id=None,
        eos_token_id=None,
        n_positions=config.window,
        n_embd=sizes.hidden_size,
        n_inner=sizes.intermediate_size,
        n_layer=sizes.num_hidden_layers,
        n_head=sizes.num_attention_heads,
        resid_pdrop=sizes.hidden_dropout_prob,
        embd_pdrop=sizes.hidden_dropout_prob,
        attn_pdrop=sizes.attention_probs_dropout_prob,
        initializer_range=sizes.initializer_range,
        use_cache=False,
    )
    model = GPT2Model(gpt2_config)
    model.wte = None
    return model


class BaselineModel(PreTrainedModel):
    """One stack, sized by `config.encoder`, in place of encoder and decoder."""

    config: LiSungConfig
    config_class = LiSungConfig
    _supports_sdpa = True
    _no_split_modules = ["LSTM"]  # what FSDP shards as one; the other stacks name their own layers

    def __init__(self, config: LiSungConfig) -> None:
        super().__init__(config)
        sizes = config.encoder
        width = sizes.hidden_size
        self.embeddings = MelodyEmbeddings(config, width)
        if config.backbone == "blstm":
            layers = sizes.num_hidden_layers // 2  # each direction counts as a layer
            self.stack = BidirectionalLSTM(width, layers, sizes.hidden_dropout_prob)
            width *= 2
        elif config.backbone == "bert":
            self.stack = bert_stack(sizes, learned_positions=True)
        else:
            self.stack = _gpt2_stack(config)
        self.chord_head = ChordHead(config, width)
        self.register_buffer("transitions", torch.zeros(config.transitions_shape))
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        # An LSTM has no normalization to make up for small inputs, so it keeps torch's defaults.
        if self.config.backbone != "blstm":
            cast(PreTrainedModel, self.stack)._init_weights(module)

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings

    def forward(
        self,
        input_ids: Tensor,
        beat_ids: Tensor,
        attention_mask: Tensor,
        labels: Tensor | None = None,
        num_items_in_batch: Tensor | None = None,
    ) -> LiSungOutput:
        """The arguments are those of `LiSungModel.forward`."""
        embedded = self.embeddings(1, input_ids, beat_ids, None, None)[:, 0]
        if self.config.backbone == "blstm":
            states = self.stack(embedded, attention_mask)
        else:
            states = self.stack(inputs_embeds=embedded, attention_mask=attention_mask)[0]
        logits = self.chord_head(states[:, None])
        if labels is None:
            return LiSungOutput(None, logits)
        loss = mean_loss(summed_loss(logits, labels), labels, num_items_in_batch)
        return LiSungOutput(loss, logits)


def model_class(backbone: str) -> type[PreTrainedModel]:
    return LiSungModel if backbone == "seq2seq" else BaselineModel
