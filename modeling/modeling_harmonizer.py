"""The harmonizer: a chord for each beat of a melody, given any of its other chords."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear, silu
from transformers import EncoderDecoderModel, PreTrainedModel
from transformers.utils import ModelOutput

from .arrays import IGNORE
from .blocks import State
from .conditions import HABITS, NOT_GIVEN
from .configuration_harmonizer import HarmonizerConfig
from .modeling_baselines import model_class
from .stacks import ChordDecoder, MelodyEncoder, shape_parts
from .waves import IntervalLinear

# What each further loss counts for, beside that of the chords.
_CHANGE_WEIGHT = 1.0
_KEY_WEIGHT = 0.2
_STYLE_WEIGHT = 0.1
_HABIT_WEIGHT = 0.5
_PARTS_GAIN = 0.5


@dataclass
class HarmonizerOutput(ModelOutput):
    """
    Args:
        logits: (batch, beats, chords); `config.id2label` names the chords.
        change_logits: (batch, beats, 2); the chord stays as on the beat before, or changes.
        key_logits: (batch, beats, keys); the key in force, as `12 * mode + tonic`.
        style_logits: (batch, beats, styles)
        expected_habits: (batch, beats, habits); those of a likely arranger of this melody.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    change_logits: Tensor | None = None
    key_logits: Tensor | None = None
    style_logits: Tensor | None = None
    expected_habits: Tensor | None = None
    encoder_hidden_states: tuple[Tensor, ...] | None = None
    encoder_attentions: tuple[Tensor, ...] | None = None
    decoder_hidden_states: tuple[Tensor, ...] | None = None
    decoder_attentions: tuple[Tensor, ...] | None = None


class Heads(nn.Module):
    """Each pitch class scores the chords that have it as root, and the keys with it as tonic."""

    def __init__(self, config: HarmonizerConfig) -> None:
        super().__init__()
        self.pitched_size, self.parts = config.pitched_size, shape_parts(config.shapes or [])
        width = 3 * config.pitched_size
        self.pitched_in = IntervalLinear(config.pitched_size, width)
        self.unpitched_in = nn.Linear(config.unpitched_size, width)
        self.shape_head = nn.Linear(width, len(self.parts))
        self.parts_head = nn.Linear(width, 24, bias=False)
        self.key_head = nn.Linear(width, len(config.modes or ()))
        self.sizes = [2, len(config.styles or ()), len(HABITS)]
        self.unpitched_head = nn.Linear(width + config.unpitched_size, sum(self.sizes))

    def forward(self, decoded: Tensor) -> dict[str, Tensor]:
        pitched, unpitched = State.split(decoded, self.pitched_size).as_multiplied().normalized()
        by_root = silu(self.pitched_in(pitched) + self.unpitched_in(unpitched))
        # A rare shape borrows from the common ones that share its tones or its bass.
        shared = self.parts_head.weight.new_tensor(self.parts) @ self.parts_head.weight
        weight = self.shape_head.weight + _PARTS_GAIN * shared
        chords = linear(by_root, weight, self.shape_head.bias)  # (12, batch, beats, shapes)
        summary = torch.cat([by_root.sum(0) / 12, unpitched], dim=-1)
        changes, styles, habits = self.unpitched_head(summary).split(self.sizes, dim=-1)
        return {
            "logits": chords.movedim(0, 3).flatten(2),
            "change_logits": changes,
            "key_logits": self.key_head(by_root).movedim(0, 3).flatten(2),
            "style_logits": styles,
            "expected_habits": habits,
        }


def _summed_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), reduction="sum")


def _change_labels(labels: Tensor) -> Tensor:
    before = nn.functional.pad(labels[:, :-1], (1, 0), value=IGNORE)
    both_known = (labels != IGNORE) & (before != IGNORE)
    return torch.where(both_known, (labels != before).long(), IGNORE)


def _check_given(**inputs: Tensor | None) -> None:
    for name, tensor in inputs.items():
        if tensor is None:
            raise TypeError(f"the harmonizer needs `{name}`, which `HarmonizerProcessor` makes")


class HarmonizerModel(EncoderDecoderModel):
    """`HarmonizerProcessor` makes its inputs, and the pipeline a progression from its outputs."""

    config: HarmonizerConfig
    config_class = HarmonizerConfig
    supports_gradient_checkpointing = False
    _supports_flash_attn = False
    _supports_sdpa = False

    def __init__(self, config: HarmonizerConfig) -> None:
        super().__init__(config, MelodyEncoder(config), ChordDecoder(config))
        self.heads = Heads(config)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        self.encoder._init_weights(module)

    @classmethod
    def from_pretrained(cls, name: Any, *arguments: Any, **options: Any) -> PreTrainedModel:
        """Any harmonizer's folder: those of Li and Sung's design open as their own class."""
        settings, _ = HarmonizerConfig.get_config_dict(name, **options)
        if settings.get("backbone", HarmonizerConfig.backbone) == HarmonizerConfig.backbone:
            return super().from_pretrained(name, *arguments, **options)
        return model_class(settings["backbone"]).from_pretrained(name, *arguments, **options)

    @classmethod
    def can_generate(cls) -> bool:
        return False

    def generate(self, *arguments: Any, **options: Any) -> Any:
        raise TypeError(
            "the harmonizer writes all its chords at once, not token by token; "
            "use `pipeline(model=..., trust_remote_code=True)` for a progression"
        )

    def forward(
        self,
        input_ids: Tensor,
        beat_ids: Tensor,
        chroma: Tensor,
        rhythm: Tensor,
        attention_mask: Tensor,
        decoder_input_ids: Tensor | None = None,
        key_ids: Tensor | None = None,
        style_ids: Tensor | None = None,
        habits: Tensor | None = None,
        labels: Tensor | None = None,
        true_keys: Tensor | None = None,
        true_styles: Tensor | None = None,
        true_habits: Tensor | None = None,
        num_items_in_batch: Tensor | None = None,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        return_dict: bool | None = None,
    ) -> HarmonizerOutput | tuple[Any, ...]:
        """
        Args:
            input_ids: (batch, beats, ticks); the pitch tokenizer's id for what sounds at each tick.
            beat_ids: (batch, beats); the beat tokenizer's id for each beat's place in its bar.
            chroma: (batch, beats, features, 12); the pitch classes in and around each beat.
            rhythm: (batch, beats, features); note lengths, contour, and the place in the form.
            attention_mask: (batch, beats); 1 on the melody and 0 on padding. Several melodies can
                share a row, numbered 1, 2 and so on, with three beats of padding between them.
            decoder_input_ids: (batch, beats); the chords that are settled, and -1 elsewhere.
            key_ids: (batch, beats); the home key, or -1 to leave it open.
            style_ids: (batch, beats); an index into `config.styles`, or -1 to leave it open.
            habits: (batch, beats, habits); a value for each of `conditions.HABITS`, or -1.
            labels: (batch, beats); the true chords, or -100. Settled ones add nothing to the loss.
            true_keys: like `labels`, for the key in force on each beat.
            true_styles: like `labels`, for the style.
            true_habits: (batch, beats, habits), or -100.
            num_items_in_batch: what the summed loss is divided by; by default the labels' count.
        """
        _check_given(
            input_ids=input_ids,
            beat_ids=beat_ids,
            chroma=chroma,
            rhythm=rhythm,
            attention_mask=attention_mask,
        )
        if output_attentions is None:
            output_attentions = self.config.output_attentions
        if output_hidden_states is None:
            output_hidden_states = self.config.output_hidden_states
        wanted = (output_attentions, output_hidden_states)

        not_given = torch.full_like(beat_ids, NOT_GIVEN)
        settled = not_given if decoder_input_ids is None else decoder_input_ids
        encoded = self.encoder(input_ids, beat_ids, chroma, rhythm, attention_mask, *wanted)
        decoded = self.decoder(
            settled,
            not_given if key_ids is None else key_ids,
            not_given if style_ids is None else style_ids,
            not_given[..., None].expand(-1, -1, len(HABITS)) if habits is None else habits,
            encoded.last_hidden_state,
            attention_mask,
            *wanted,
        )
        heads = self.heads(decoded.last_hidden_state)

        loss = None
        if labels is not None:
            loss = _summed_loss(heads["logits"], torch.where(settled == labels, IGNORE, labels))
            loss = loss + _CHANGE_WEIGHT * _summed_loss(
                heads["change_logits"], _change_labels(labels)
            )
            if true_keys is not None:
                loss = loss + _KEY_WEIGHT * _summed_loss(heads["key_logits"], true_keys)
            if true_styles is not None:
                loss = loss + _STYLE_WEIGHT * _summed_loss(heads["style_logits"], true_styles)
            if true_habits is not None:
                errors = (heads["expected_habits"] - true_habits) * (true_habits != IGNORE)
                loss = loss + _HABIT_WEIGHT * errors.square().sum()
            if num_items_in_batch is None:
                num_items_in_batch = (labels != IGNORE).sum().clamp(min=1)
            loss = loss / num_items_in_batch

        output = HarmonizerOutput(
            loss=loss,
            **heads,
            encoder_hidden_states=encoded.hidden_states,
            encoder_attentions=encoded.attentions,
            decoder_hidden_states=decoded.hidden_states,
            decoder_attentions=decoded.attentions,
        )
        if return_dict is None:
            return_dict = self.config.return_dict
        return output if return_dict else output.to_tuple()
