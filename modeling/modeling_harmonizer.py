"""Li and Sung's harmonizer, and the head with which its encoder is pre-trained."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import BertModel, EncoderDecoderModel
from transformers.utils import ModelOutput

from .configuration_harmonizer import HarmonizerConfig
from .features import IGNORE
from .layers import (
    ChordHead,
    MelodyEmbeddings,
    RootMixer,
    SharedDropout,
    attention_bias,
    pitch_classes,
)


@dataclass
class HarmonizerOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None  # (batch, slots, chords)
    change_logits: Tensor | None = None  # (batch, slots, 2): the chord stays, or changes
    style_logits: Tensor | None = None  # (batch, slots, styles)


def summed_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """`labels` are ids, or a probability for each id."""
    return cross_entropy(logits.flatten(0, 1).float(), labels.flatten(0, 1), reduction="sum")


def bert_stack(config: Any, learned_positions: bool) -> BertModel:
    """A BERT stack without the embeddings that nothing would use, which would break DDP."""
    model = BertModel(config, add_pooling_layer=False)
    model.embeddings.word_embeddings = None
    if not learned_positions:
        model.embeddings.position_embeddings = nn.Embedding(1, config.hidden_size)
    return model


def _run(stack: BertModel, embedded: Tensor, mask: Tensor, **cross: Tensor) -> Tensor:
    """Run a stack on (batch, roots, slots, width), with the roots folded into the batch."""
    batch, roots, slots, _ = embedded.shape
    positions = torch.arange(slots, device=embedded.device)[None]
    if mask.dim() == 4:
        positions = positions * 0
    states: Tensor = stack(
        inputs_embeds=embedded.flatten(0, 1),
        attention_mask=mask.repeat_interleave(roots, dim=0),
        position_ids=positions,
        **cross,
    ).last_hidden_state
    return states.unflatten(0, (batch, roots))


def _mask(config: HarmonizerConfig, attention_mask: Tensor, times: Tensor | None) -> Tensor:
    if config.attention_spans is None or times is None:
        return attention_mask
    return attention_bias(config.attention_spans, times, attention_mask)


class HarmonizerModel(EncoderDecoderModel):
    """A chord for each slot of a melody. The decoder reads the melody, never earlier chords.

    `modeling.features.make_inputs` makes the arguments of `forward`.
    """

    config: HarmonizerConfig
    config_class = HarmonizerConfig

    def __init__(self, config: HarmonizerConfig) -> None:
        learned = config.attention_spans is None
        super().__init__(
            config, bert_stack(config.encoder, learned), bert_stack(config.decoder, learned)
        )
        width, styles = self.encoder.config.hidden_size, len(config.styles or ())
        self.embeddings = MelodyEmbeddings(config, width)
        self.chord_head = ChordHead(config, width)
        self.bridge = RootMixer(width) if config.symmetric else None
        self.mixer = RootMixer(width) if config.symmetric else None
        self.change_head = nn.Linear(width, 2) if config.beat_slots else None
        self.style_embeddings = nn.Embedding(styles + 1, width) if styles else None
        self.style_head = nn.Linear(width, styles) if styles else None
        for module in [*self.modules()] if config.symmetric else []:
            if isinstance(dropout := getattr(module, "dropout", None), nn.Dropout):
                module.dropout = SharedDropout(dropout.p)
        # Log-probability of moving from a shape on C to each chord; counted, not learned.
        self.register_buffer("transitions", torch.zeros(config.transitions_shape))
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        self.encoder._init_weights(module)

    def forward(
        self,
        input_ids: Tensor,
        beat_ids: Tensor,
        attention_mask: Tensor,
        times: Tensor | None = None,
        chroma: Tensor | None = None,
        rhythm: Tensor | None = None,
        style_ids: Tensor | None = None,
        labels: Tensor | None = None,
        soft_labels: Tensor | None = None,
        change_labels: Tensor | None = None,
        style_labels: Tensor | None = None,
        num_items_in_batch: Tensor | None = None,
    ) -> HarmonizerOutput:
        roots = 12 if self.config.symmetric else 1
        embedded = self.embeddings(roots, input_ids, beat_ids, chroma, rhythm)
        mask = causal = _mask(self.config, attention_mask, times)
        encoded = _run(self.encoder, embedded, mask)
        if self.bridge is not None:
            encoded = self.bridge(encoded)
            embedded = embedded + encoded
        if self.style_embeddings is not None:
            given = torch.zeros_like(input_ids) if style_ids is None else style_ids
            embedded = embedded + 4 * self.style_embeddings(given)[:, None]
        if mask.dim() == 4:  # transformers adds the causal part to plain masks only
            causal = mask + torch.full_like(mask[:1, :1], -1e9).triu(1)
        decoded = _run(
            self.decoder,
            embedded,
            causal,
            encoder_hidden_states=encoded.flatten(0, 1),
            encoder_attention_mask=mask.repeat_interleave(roots, dim=0),
        )
        if self.mixer is not None:
            decoded = self.mixer(decoded)
        logits = self.chord_head(decoded)
        changes = self.change_head(decoded.mean(1)) if self.change_head else None
        styles = self.style_head(encoded.mean(1)) if self.style_head else None
        loss = None
        if labels is not None:
            loss = summed_loss(logits, labels if soft_labels is None else soft_labels)
            if changes is not None and change_labels is not None:
                loss = loss + summed_loss(changes, change_labels)
            if styles is not None and style_labels is not None:
                loss = loss + 0.1 * summed_loss(styles, style_labels)
            items = (labels != IGNORE).sum() if num_items_in_batch is None else num_items_in_batch
            loss = loss / items
        return HarmonizerOutput(loss, logits, changes, styles)


class MelodyRestorer(nn.Module):
    """A harmonizer's own embeddings and encoder, under heads that restore pitch and beat."""

    _no_split_modules = ["BertLayer"]  # what FSDP shards as one

    def __init__(self, harmonizer: HarmonizerModel) -> None:
        super().__init__()
        self.config = harmonizer.config
        self.embeddings, self.encoder = harmonizer.embeddings, harmonizer.encoder
        width = self.encoder.config.hidden_size
        self.pitch_head = nn.Linear(width, self.embeddings.pitch.num_embeddings)
        self.beat_head = nn.Linear(width, self.embeddings.beat.num_embeddings)

    def forward(
        self,
        input_ids: Tensor,
        beat_ids: Tensor,
        attention_mask: Tensor,
        labels: Tensor,
        beat_labels: Tensor,
        num_items_in_batch: Tensor,
        times: Tensor | None = None,
        chroma: Tensor | None = None,
        rhythm: Tensor | None = None,
    ) -> HarmonizerOutput:
        """A symmetric encoder hears each melody from one root alone, and restores pitch classes."""
        embedded = self.embeddings(1, input_ids, beat_ids, chroma, rhythm)
        encoded = _run(self.encoder, embedded, _mask(self.config, attention_mask, times))[:, 0]
        if self.config.symmetric:
            labels = torch.where(labels == IGNORE, labels, pitch_classes(labels))
        logits = self.pitch_head(encoded)
        loss = summed_loss(logits, labels) + summed_loss(self.beat_head(encoded), beat_labels)
        return HarmonizerOutput(loss / num_items_in_batch, logits)
