"""The harmonizer's encoder, which reads the melody, and its decoder, which reads the chords."""

import torch
from torch import Tensor, nn
from transformers import BertConfig, PreTrainedModel
from transformers.modeling_outputs import BaseModelOutput

from .arrays import PAD, UNKNOWN
from .beat_features import TICKS, feature_counts
from .blocks import Block, State
from .conditions import HABITS
from .configuration_harmonizer import HarmonizerConfig
from .waves import IntervalLinear

_INPUT_GAIN = 3.0  # inputs are mostly zeros, so their weights start larger


def one_hot(ids: Tensor, count: int, like: Tensor) -> Tensor:
    """A further axis of `count` entries, which are all 0 for an id outside that range."""
    return (ids[..., None] == torch.arange(count, device=ids.device)).to(like.dtype)


def shape_parts(shapes: list[list[int]]) -> list[list[float]]:
    """(shapes, 24): which intervals above the root each shape has, and which is its bass."""
    return [
        [float(step in tones) for step in range(12)] + [float(step == bass) for step in range(12)]
        for bass, *tones in shapes
    ]


class Stack(PreTrainedModel):
    """Blocks in a row. Every beat sees all others of its melody, both before and after it."""

    config_class = BertConfig
    _no_split_modules = ["Block"]

    def __init__(self, sizes: BertConfig, whole: HarmonizerConfig) -> None:
        super().__init__(sizes)
        self.pitched_size = whole.pitched_size
        widths = (whole.pitched_size, whole.unpitched_size, sizes.intermediate_size)
        self.blocks = nn.ModuleList(
            Block(*widths, sizes.num_attention_heads, sizes.hidden_dropout_prob)
            for _ in range(sizes.num_hidden_layers)
        )

    def _init_weights(self, module: nn.Module) -> None:
        reset = getattr(module, "reset_parameters", None)
        if reset:
            reset()

    def run(
        self, state: State, attention_mask: Tensor, keep_attentions: bool, keep_states: bool
    ) -> BaseModelOutput:
        visible = attention_mask[:, None, :, None] == attention_mask[:, None, None, :]
        present = (attention_mask > 0)[..., None].to(state.unpitched.dtype)
        states, attentions = [state], []
        for block in self.blocks:
            state, weights = block(state, visible, present)
            states.append(state)
            attentions.append(weights)
        return BaseModelOutput(
            last_hidden_state=state.joined(),
            hidden_states=tuple(each.joined() for each in states) if keep_states else None,
            attentions=tuple(attentions) if keep_attentions else None,
        )


class MelodyEncoder(Stack):
    def __init__(self, config: HarmonizerConfig) -> None:
        super().__init__(config.encoder, config)
        chroma_features, rhythm_features = feature_counts()
        places = len(config.beats or ()) + UNKNOWN - PAD + 1
        self.pitched_in = IntervalLinear(TICKS + chroma_features, config.pitched_size, _INPUT_GAIN)
        self.unpitched_in = nn.Linear(rhythm_features + places, config.unpitched_size)
        self.places = places
        self.post_init()

    def get_input_embeddings(self) -> nn.Module:
        return self.pitched_in

    def forward(
        self,
        input_ids: Tensor,
        beat_ids: Tensor,
        chroma: Tensor,
        rhythm: Tensor,
        attention_mask: Tensor,
        output_attentions: bool = False,
        output_hidden_states: bool = False,
    ) -> BaseModelOutput:
        """The arguments are those of `HarmonizerModel.forward`."""
        like = self.unpitched_in.weight
        pitch_classes = torch.where(input_ids < PAD, input_ids % 12, -1)
        pitched = torch.cat([one_hot(pitch_classes, 12, like), chroma.to(like.dtype)], dim=2)
        unpitched = torch.cat([rhythm.to(like.dtype), one_hot(beat_ids, self.places, like)], dim=2)
        state = State(
            self.pitched_in(pitched.permute(3, 0, 1, 2)).to(like.dtype),
            _INPUT_GAIN * self.unpitched_in(unpitched).to(like.dtype),
        )
        return self.run(state, attention_mask, output_attentions, output_hidden_states)


class ChordDecoder(Stack):
    """It reads each beat's encoded melody beside whatever is given of that beat's harmony."""

    def __init__(self, config: HarmonizerConfig) -> None:
        super().__init__(config.decoder, config)
        self.parts = shape_parts(config.shapes or [])
        self.modes, self.styles = len(config.modes or ()), len(config.styles or ())
        # A pitch class may be the root of a chord with these parts, or the tonic of a mode.
        self.chord_in = IntervalLinear(1, config.pitched_size, _INPUT_GAIN)
        self.parts_in = nn.Linear(24, config.pitched_size, bias=False)
        self.key_in = IntervalLinear(self.modes, config.pitched_size, _INPUT_GAIN)
        facts = 1 + self.modes + self.styles + 2 * len(HABITS)
        self.unpitched_in = nn.Linear(facts, config.unpitched_size, bias=False)
        self.post_init()

    def _given(self, chords: Tensor, keys: Tensor, styles: Tensor, habits: Tensor) -> State:
        like = self.unpitched_in.weight
        is_known = (chords >= 0) & (chords < 12 * len(self.parts))
        chords = torch.where(is_known, chords, 0)
        roots = one_hot(chords % 12, 12, like) * is_known[..., None]
        roots = roots.movedim(2, 0).contiguous()[..., None]  # (12, batch, beats, 1)
        parts = self.parts_in(like.new_tensor(self.parts))[chords // 12]
        tonics = one_hot(keys % 12, 12, like).movedim(2, 0).contiguous()[..., None]
        modes = one_hot(torch.where(keys >= 0, keys // 12, -1), self.modes, like)
        pitched = self.chord_in(roots) + self.key_in(tonics * modes) + _INPUT_GAIN * roots * parts

        facts = [is_known[..., None], modes, one_hot(styles, self.styles, like)]
        facts += [habits >= 0, 2 * habits.clamp(min=0)]
        unpitched = self.unpitched_in(torch.cat([fact.to(like.dtype) for fact in facts], dim=-1))
        return State(pitched, _INPUT_GAIN * unpitched)

    def forward(
        self,
        decoder_input_ids: Tensor,
        key_ids: Tensor,
        style_ids: Tensor,
        habits: Tensor,
        encoder_hidden_states: Tensor,
        attention_mask: Tensor,
        output_attentions: bool = False,
        output_hidden_states: bool = False,
    ) -> BaseModelOutput:
        """The arguments are those of `HarmonizerModel.forward`, and the encoder's last state."""
        melody = State.split(encoder_hidden_states.to(self.dtype), self.pitched_size).normalized()
        state = melody.plus(self._given(decoder_input_ids, key_ids, style_ids, habits))
        return self.run(state, attention_mask, output_attentions, output_hidden_states)
