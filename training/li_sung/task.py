"""Training Li and Sung's model: its batches of windows, and its checkpoint."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from accelerate import PartialState
from torch import nn

from chord_tokenizer.fast import beat_tokenizer, chord_tokenizer, pitch_tokenizer
from chord_tokenizer.melody import chord_numbers, melody_arrays
from chord_tokenizer.vocabulary import ChordVocabulary, Shape, common_shapes
from chordsmith.runtime.checkpoint import HARMONIZER, Checkpoint, locate
from datasets_scripts.screens.training import melody_screen
from lead_sheet.beats import spread_stacked
from lead_sheet.errors import InputError
from lead_sheet.sheet import LeadSheet
from modeling.arrays import IGNORE, Inputs, cut, stack
from modeling.configuration_li_sung import LiSungConfig
from modeling.melody import Melody
from modeling.modeling_baselines import model_class
from modeling.modeling_li_sung import LiSungModel, MelodyRestorer
from modeling.noise import noisy_inputs, noisy_order
from modeling.slot_features import make_inputs
from modeling.slots import Slots, make_slots
from training.data import Data
from training.distillation import Ensemble, blend
from training.li_sung.counting import NO_STYLE, common_places, style_id, transitions
from training.li_sung.spliced_melodies import Splicer, segments
from training.packing import BY_EXAMPLE, in_masked_rows, in_one_row
from training.recipe import Recipe, Stage
from training.sampling import Pool, draw_names

# Windows up to this long are padded to one length, which torch.compile needs. Longer ones are
# padded only to the longest in their batch.
_SHORT_WINDOW = 128
_VALIDATION_ROWS = 8
_SHARED_WITH_TEACHERS = ("shapes", "beats", "styles", "beat_slots", "context")


@dataclass
class Example:
    """A whole tune. The arrays have an entry for each slot."""

    melody: Melody
    slots: Slots
    inputs: Inputs
    targets: Inputs


@dataclass(frozen=True)
class Settings:
    min_tunes: int = 3  # a chord shape or beat is known if this many training tunes use it
    style_dropout: float = 0.15  # the share of rows whose style is not given
    restyling: float = 0.3  # the share of distilled rows that is labelled in another style
    charts: Mapping[str, str] = field(default_factory=dict)  # datasets of chords alone -> style
    donors: Sequence[str] = ()  # the datasets from which their melodies are spliced


class LiSungTask:
    """Stages either `restore` noisy melodies or `harmonize` them."""

    def __init__(self, recipe: Recipe, data: Data, teachers: Sequence[Path] = ()) -> None:
        self.data = data
        self.settings = Settings(**recipe.settings)
        self.screen = melody_screen(data.built)
        self.sheets = cache(self._sheets)
        self.pool = cache(self._pool)
        sheets = [sheet for name in recipe.training_sets for sheet in self.sheets(name, "train")]
        if recipe.base:
            base = Checkpoint.open(locate(recipe.base), HARMONIZER)
            self.model = model_class(base.config["backbone"]).from_pretrained(base.folder)
            self.config = self.model.config
            self.vocabulary = ChordVocabulary.from_tokens(base.tokens)
        else:
            self._start_anew(recipe, sheets)
        self.ensemble = Ensemble([self._teacher(folder) for folder in teachers])

    def _start_anew(self, recipe: Recipe, sheets: list[LeadSheet]) -> None:
        """Make the vocabulary, the config and the model from the training tunes."""
        melodies = [sheet for sheet in sheets if sheet.notes]
        min_tunes = self.settings.min_tunes
        shapes = ([Shape.of(c.chord) for c in sheet.chords if c.chord] for sheet in melodies)
        self.vocabulary = ChordVocabulary(common_shapes(shapes, min_tunes))
        if not self.vocabulary.shapes:
            raise InputError(f"no chord occurs in {min_tunes} training melodies")
        self.config = LiSungConfig.from_sizes(
            shapes=[[shape.bass, *sorted(shape.tones)] for shape in self.vocabulary.shapes],
            beats=common_places(melodies, min_tunes),
            **recipe.model,
        )
        self.model = model_class(self.config.backbone)(self.config)
        counted = transitions(sheets, self.vocabulary, self.config)
        self.model.get_buffer("transitions").copy_(counted)

    def _teacher(self, folder: Path) -> nn.Module:
        teacher = LiSungModel.from_pretrained(folder)
        for name in _SHARED_WITH_TEACHERS:
            if getattr(teacher.config, name) != getattr(self.config, name):
                raise InputError(f"a teacher differs from its student in its {name}")
        return teacher

    def _sheets(self, name: str, split: str) -> list[LeadSheet]:
        sheets = self.data.sheets(name, split)
        chart_style = self.settings.charts.get(name)
        if chart_style:
            return [replace(sheet, style=chart_style) for sheet in sheets]
        melodies = [spread_stacked(sheet) for sheet in sheets if sheet.notes]
        if split == "train":
            return [sheet for sheet in melodies if not self.screen.repeated_by(sheet)]
        return melodies

    def _example(self, sheet: LeadSheet, melody: Melody) -> Example:
        slots = make_slots(melody, self.config.beat_slots)
        chords = chord_numbers(sheet, slots.times, self.vocabulary)
        targets = {"labels": np.where(chords < 0, IGNORE, chords)}
        if self.config.beat_slots:
            beats = np.flatnonzero(slots.on_beat & (chords >= 0))
            targets["change_labels"] = np.full(len(slots), IGNORE)
            targets["change_labels"][beats[1:]] = np.diff(chords[beats]) != 0
        if self.config.styles:
            style = style_id(self.config, sheet)
            # A chart's melody is spliced from other tunes, so it does not show the chart's style.
            shows_style = style != NO_STYLE and sheet.notes
            targets["style_ids"] = np.full(len(slots), style)
            targets["style_labels"] = np.full(len(slots), style - 1 if shows_style else IGNORE)
        inputs = make_inputs(melody, slots, self.config.beats or [], self.config.context)
        return Example(melody, slots, inputs, targets)

    def _pool(self, name: str, split: str) -> Pool[Example]:
        sheets = self.sheets(name, split)
        examples = [self._example(sheet, Melody(**melody_arrays(sheet))) for sheet in sheets]
        return Pool(examples, [len(example.slots) for example in examples], f"{name} ({split})")

    @cached_property
    def _splicer(self) -> Splicer:
        donors = self.settings.donors
        return Splicer(sheet for name in donors for sheet in self.sheets(name, "train"))

    def _draw(self, name: str, rng: np.random.Generator) -> Example:
        if name not in self.settings.charts:
            return self.pool(name, "train").draw(rng)
        sheets = self.sheets(name, "train")
        sheet = sheets[rng.integers(len(sheets))]
        bars = Melody(**melody_arrays(sheet))
        return self._example(sheet, self._splicer.melody(bars, segments(sheet), rng))

    def _noisy(self, stage: Stage, example: Example, rng: np.random.Generator) -> Inputs:
        melody = example.melody
        if self.config.symmetric and stage.objective == "restore":
            # Such an encoder restores from one root alone, so it has to meet every key.
            melody = replace(melody, pitches=(melody.pitches + rng.integers(12)).clip(0, 127))
        order = noisy_order(len(melody.pitches), rng, stage.noise)
        beats = self.config.beats or []
        return noisy_inputs(melody, example.slots, order, beats, self.config.context)

    def _window_start(self, example: Example, rng: np.random.Generator) -> int:
        """A window around a random note, so that long rests are rare and both ends are seen."""
        note = int(rng.choice(np.flatnonzero(example.slots.onset)))
        start = note - int(rng.integers(self.config.window))
        last_start = len(example.slots) - self.config.window
        return max(min(start, last_start), 0)

    def _given_style(self, style: int, rng: np.random.Generator) -> int:
        """The style id that the model is given for a tune of this style."""
        if style == NO_STYLE:  # a user's own tune teaches every style
            style = int(rng.integers(len(self.config.styles))) + 1
        return NO_STYLE if rng.random() < self.settings.style_dropout else style

    def _row(self, stage: Stage, name: str, rng: np.random.Generator) -> Inputs:
        """One window of a tune from the dataset `name`, with its targets."""
        example = self._draw(name, rng)
        row = self._noisy(stage, example, rng) if stage.noise else example.inputs
        if stage.objective == "harmonize":
            # The targets take the place of the labels for restoring, which a noisy row has.
            row = {key: row[key] for key in example.inputs} | example.targets
            if self.config.styles:
                style = self._given_style(row["style_ids"][0], rng)
                row["style_ids"] = np.full_like(row["style_ids"], style)
        return cut(row, self._window_start(example, rng), self.config.window)

    def module(self, stage: Stage) -> nn.Module:
        if stage.objective not in ("restore", "harmonize"):
            raise InputError(f"no objective {stage.objective!r}; there are restore and harmonize")
        return MelodyRestorer(self.model) if stage.objective == "restore" else self.model

    def _stacked(self, rows: list[Inputs]) -> Inputs:
        window = self.config.window
        return stack(rows, window if window <= _SHORT_WINDOW else None)

    def batch(self, stage: Stage, rng: np.random.Generator) -> Inputs:
        names = draw_names(stage, rng, stage.batch_size)
        batch = self._stacked([self._row(stage, name, rng) for name in names])
        return self._distilled(batch, stage.distillation, rng) if stage.distillation else batch

    @property
    def _packs(self) -> bool:
        """Whether the model can read several melodies in one row."""
        config = self.config
        return config.backbone == "seq2seq" and not (config.symmetric or config.attention_spans)

    @property
    def cpu_attention(self) -> str:
        return BY_EXAMPLE if self._packs else "eager"

    def tightened(self, rows: Inputs) -> Inputs:
        if self.config.encoder._attn_implementation == BY_EXAMPLE:
            return in_one_row(rows)
        return in_masked_rows(rows, self.config.encoder.hidden_size) if self._packs else rows

    def _distilled(self, batch: Inputs, share: float, rng: np.random.Generator) -> Inputs:
        """The batch with labels of which `share` comes from the teachers.

        Some rows are given another style. There, and under a spliced melody, the true chords do
        not apply, and the labels are the teachers' alone.
        """
        rows = len(batch["labels"])
        is_restyled = rng.random((rows, 1)) < self.settings.restyling
        style_count = len(self.config.styles or ())
        other_styles = rng.integers(1 + style_count, size=(rows, 1)).clip(1)
        batch["style_ids"] = np.where(is_restyled, other_styles, batch["style_ids"])
        inputs = {name: array for name, array in batch.items() if not name.endswith("labels")}
        taught = self.ensemble.probabilities(inputs, PartialState().device, rng)
        has_true_chords = (batch["style_labels"] != IGNORE) & ~is_restyled
        trust = np.where(has_true_chords, 1 - share, 0)
        return batch | {
            "soft_labels": blend(taught["logits"], batch["labels"], trust),
            "change_labels": blend(taught["change_logits"], batch["change_labels"], trust),
        }

    def _for_validation(self, stage: Stage, example: Example, rng: np.random.Generator) -> Inputs:
        if stage.objective == "restore":
            return self._noisy(stage, example, rng)
        # With no labels for changes and styles, the loss is that of the chords alone.
        kept = [name for name in ("labels", "style_ids") if name in example.targets]
        return example.inputs | {name: example.targets[name] for name in kept}

    def validation_batches(self, stage: Stage) -> Iterator[Inputs]:
        rng = np.random.default_rng(0)
        window = self.config.window
        rows = []
        for name in stage.validation:
            for example in self.pool(name, "validation").items:
                whole = self._for_validation(stage, example, rng)
                for start in range(0, len(example.slots), window):
                    rows.append(cut(whole, start, window))
        for start in range(0, len(rows), _VALIDATION_ROWS):
            yield self._stacked(rows[start : start + _VALIDATION_ROWS])

    def constrain(self, gradients: bool) -> None:
        """The symmetry is in the architecture, so the weights are free."""

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        chord_tokenizer(self.vocabulary).save_pretrained(folder)
        pitch_tokenizer().save_pretrained(folder / "pitch_tokenizer")
        beat_tokenizer(self.config.beats or []).save_pretrained(folder / "beat_tokenizer")
