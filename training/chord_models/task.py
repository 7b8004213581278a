"""Training a chord language model: its vocabulary, packed batches and checkpoint."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import torch
from accelerate import PartialState
from torch import nn
from transformers import GenerationConfig, GPT2Config, GPT2LMHeadModel

from chord_tokenizer.fast import progression_tokenizer
from chord_tokenizer.places import PLACES
from chord_tokenizer.progression import BAR, END, PAD, START, UNKNOWN, composer_word, style_word
from chord_tokenizer.styles import STYLES
from chord_tokenizer.views import ENCODERS, View
from chord_tokenizer.vocabulary import ChordVocabulary, Shape, common_shapes
from chordsmith.changes.loaded_model import ChordModel
from chordsmith.changes.surprise import reference_quantiles
from chordsmith.runtime.checkpoint import CHORD_MODEL, Checkpoint, locate
from datasets_scripts.screens.training import screened_charts
from datasets_scripts.store import JAZZ, is_built, iter_rows
from lead_sheet.errors import InputError
from lead_sheet.formats.record import from_record
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.families import FAMILIES
from modeling.arrays import IGNORE, Inputs, stack
from modeling.chord_table import transposed
from modeling.symmetry import KeySymmetry
from training.chord_models.chart_texts import OTHER, TEXTS, Text, Texts
from training.chord_models.packed_model import PackedLanguageModel, kinship
from training.chord_models.reharmonizing import reharmonized
from training.data import Data
from training.distillation import Ensemble, blend
from training.packing import joined
from training.recipe import Recipe, Stage
from training.sampling import Pool, draw_names

_FORMAT_VERSION = 1  # of a chord model's checkpoint
_NAMES_AT_ONCE = 64  # datasets are drawn for this many texts in one go
_VALIDATION_ROWS = 64  # in a batch


@dataclass(frozen=True)
class Settings:
    """The `settings` of a chord model's recipe."""

    view: View
    pitched_channels: int = 0  # of each head; 0 transposes the examples at random instead
    min_tunes: int = 8  # a quality is known if this many training tunes use it
    kinship: float = 0  # how much of its embedding a chord takes from chords with the same parts
    composers: int = 0  # how many of the best-represented get a word
    places: bool = False  # whether a new model gets words for each bar's place in the form
    memory: float | None = None  # the weight of short-term memory; by default the base's, or 0
    row_length: int | None = None  # of a batch; by default the model's context
    keep_out: str | None = None  # a dataset whose songs are not trained on


@lru_cache(maxsize=32)  # a student and its teachers learn from the same charts
def _charts(data: Data, name: str, split: str, keep_out: str | None) -> list[LeadSheet]:
    """A dataset's charts that pass the screens, without their melodies."""
    rows = iter_rows(data.holding(name), name, split)
    sheets = [from_record(row | {"notes": []}) for row in rows if row["chords"]]
    return screened_charts(data.built, name, sheets, keep_out)


class ChordModelTask:
    cpu_attention = "eager"

    def __init__(self, recipe: Recipe, data: Data, teachers: Sequence[Path] = ()) -> None:
        self.data = data
        self.settings = Settings(**recipe.settings)
        if self.settings.view not in ENCODERS:
            raise InputError(f"no view {self.settings.view!r}; there are {', '.join(ENCODERS)}")
        self.encoder_class = ENCODERS[self.settings.view]
        names = dict.fromkeys(name for stage in recipe.stages for name in stage.data)
        self.sheets = {name: self._load(name, "train") for name in names}
        self.composers = self._best_represented()

        base = self._open_base(recipe)
        self.words = base.tokens if base else self._new_words()
        self.ids = {word: index for index, word in enumerate(self.words)}
        self.encoder = self.encoder_class(ChordVocabulary.from_tokens(self.words))
        self.pitched = self.encoder.pitched_count
        # The label for each id. A place word is given, so a bar line is predicted in its stead.
        self.labels = np.array([self.ids[BAR if word in PLACES else word] for word in self.words])
        if base:
            self.model = GPT2LMHeadModel.from_pretrained(base.folder)
        else:
            self.model = self._new_model(recipe)

        self.kinship = kinship(self.encoder.vocabulary, len(self.words), self.settings.kinship)
        self.symmetry = None
        if self.settings.pitched_channels:
            self.symmetry = KeySymmetry(self.model, self.pitched, self.settings.pitched_channels)
            self.symmetry.share(power=1 if base else 0.5)  # 0.5 keeps a random start's variance
        self.pool = cache(self._pool)
        self.ensemble = self._ensemble(teachers)

    def _open_base(self, recipe: Recipe) -> Checkpoint | None:
        """The checkpoint that is fine-tuned, if any."""
        if not recipe.base:
            return None
        base = Checkpoint.open(locate(recipe.base), CHORD_MODEL)
        if ENCODERS[base.config["chordsmith"]["view"]] is not self.encoder_class:
            raise InputError(f"{recipe.base} does not read the view {self.settings.view!r}")
        return base

    def _ensemble(self, teachers: Sequence[Path]) -> Ensemble:
        models = [GPT2LMHeadModel.from_pretrained(folder) for folder in teachers]
        if any(ChordModel(folder).ids != self.ids for folder in teachers):
            raise InputError("a teacher differs from its student in its vocabulary")
        return Ensemble([PackedLanguageModel(model) for model in models])

    def _best_represented(self) -> list[str]:
        """The composers who get a word. Corpora spell names in many ways, so the first decides."""
        first_dataset = next(iter(self.sheets.values()))
        counts = Counter(sheet.composer for sheet in first_dataset if sheet.composer)
        return [name for name, _ in counts.most_common(self.settings.composers)]

    def _common_qualities(self) -> list[Shape]:
        """As shapes in root position, since a bass has a word of its own."""
        tunes = []
        for sheets in self.sheets.values():
            for sheet in sheets:
                chords = [change.chord for change in sheet.chords if change.chord]
                tunes.append([Shape(chord.quality) for chord in chords])
        return common_shapes(tunes, self.settings.min_tunes)

    def _new_words(self) -> list[str]:
        shapes = [Shape(family) for family in FAMILIES]
        tags = [OTHER]
        if self.encoder_class.full_symbols:
            shapes = list(dict.fromkeys(self._common_qualities() + shapes))
            composers = dict.fromkeys(map(composer_word, self.composers))
            tags = [*map(style_word, STYLES), *composers]
            if self.settings.places:
                tags += PLACES
        return self.encoder_class(ChordVocabulary(shapes)).all_words(tags)

    def _load(self, name: str, split: str) -> list[LeadSheet]:
        return _charts(self.data, name, split, self.settings.keep_out)

    def _new_model(self, recipe: Recipe) -> GPT2LMHeadModel:
        special = {"bos_token_id": START, "eos_token_id": END, "pad_token_id": PAD}
        special_ids = {name: self.ids[word] for name, word in special.items()}
        config = GPT2Config(vocab_size=len(self.words), **special_ids, **recipe.model)
        config.chordsmith = {
            "format_version": _FORMAT_VERSION,
            "view": self.settings.view,
            "styles": list(STYLES) if self.encoder.full_symbols else [],
            "composers": self.composers,
        }
        model = GPT2LMHeadModel(config)
        header_words = [word for word in self.words if word.startswith("<") and word != END]
        model.generation_config = GenerationConfig(
            do_sample=True,
            max_new_tokens=config.n_positions // 4,
            suppress_tokens=[self.ids[word] for word in header_words],
            **special_ids,
        )
        return model

    def _pool(self, name: str, split: str) -> Pool[Texts]:
        sheets = self.sheets[name] if split == "train" else self._load(name, split)
        texts_of = TEXTS[self.settings.view]
        known = set(self.words)
        charts: list[Texts] = [texts_of(sheet, name, self.encoder, known) for sheet in sheets]
        charts = [chart for chart in charts if chart.sections]
        return Pool(charts, [len(chart.sheet.chords) for chart in charts], f"{name} ({split})")

    def row(self, text: Text, semitones: int = 0) -> Inputs:
        """The text as inputs and labels, transposed up and cut to the model's context."""
        words = (text.header + text.body)[: self.model.config.n_positions + 1]
        ids = np.array([self.ids.get(word, self.ids[UNKNOWN]) for word in words])
        ids = np.where(ids < self.pitched, transposed(ids, semitones), ids)
        labels = self.labels[ids[1:]]
        unpredicted = len(text.header) + text.given
        labels[: unpredicted - 1] = IGNORE  # the first word has no label
        return {"input_ids": ids[:-1], "position_ids": np.arange(len(labels)), "labels": labels}

    def _packed(self, texts: Iterable[Inputs], rows: int) -> Inputs:
        """Each text goes into the emptiest row, and the last of a row is cut to fit."""
        width = self.settings.row_length or self.model.config.n_positions
        packs: list[list[Inputs]] = [[] for _ in range(rows)]
        room = np.full(rows, width)
        for text in texts:
            emptiest = room.argmax()
            packs[emptiest].append(text)
            room[emptiest] -= len(text["labels"])
            if room.max() <= 0:
                break
        return joined(packs, width)

    def module(self, stage: Stage) -> nn.Module:
        if stage.objective != "predict":
            raise InputError(f"no objective {stage.objective!r}; a chord model's is predict")
        return PackedLanguageModel(self.model, self.kinship if self.settings.kinship else None)

    def draw(self, name: str, stage: Stage, rng: np.random.Generator) -> Inputs:
        """One random text of a dataset, as a row."""
        chart = self.pool(name, "train").draw(rng)
        text = chart.draw(rng)
        if rng.random() < stage.reharmonized:
            text = Text([OTHER], reharmonized(text.body, rng))
        if self.symmetry:  # the model is the same in all keys already
            return self.row(text)
        return self.row(text, int(rng.integers(12)))

    def validation_texts(self, stage: Stage) -> Iterable[Text]:
        for name in stage.validation:
            for chart in self.pool(name, "validation").items:
                yield from chart.validation_texts()

    def _endless_rows(self, stage: Stage, rng: np.random.Generator) -> Iterator[Inputs]:
        while True:
            for name in draw_names(stage, rng, _NAMES_AT_ONCE):
                yield self.draw(name, stage, rng)

    def batch(self, stage: Stage, rng: np.random.Generator) -> Inputs:
        batch = self._packed(self._endless_rows(stage, rng), stage.batch_size)
        if stage.distillation:
            self._distil(batch, stage.distillation, rng)
        # Hiding some of the context keeps the model from recognising a tune and reciting it.
        ids = batch["input_ids"]
        is_hidden = (ids < self.pitched) & (rng.random(ids.shape) < stage.noise)
        ids[is_hidden] = self.ids[UNKNOWN]
        return batch

    def tightened(self, rows: Inputs) -> Inputs:
        return rows  # they are full already

    def _distil(self, batch: Inputs, share: float, rng: np.random.Generator) -> None:
        """Teachers answer for every text as if it were a jazz section, real or not."""
        ids = batch["input_ids"]
        ids[ids == self.ids.get(OTHER)] = self.ids[START]
        inputs = {"input_ids": ids, "position_ids": batch["position_ids"]}
        taught = self.ensemble.probabilities(inputs, PartialState().device, rng)["logits"]
        batch["soft_labels"] = blend(taught, batch["labels"], np.float32(1 - share))

    def validation_batches(self, stage: Stage) -> Iterator[Inputs]:
        rows = [self.row(text) for text in self.validation_texts(stage)]
        rows.sort(key=lambda row: len(row["labels"]))
        for start in range(0, len(rows), _VALIDATION_ROWS):
            batch = stack(rows[start : start + _VALIDATION_ROWS])
            ids = batch["input_ids"]
            ids[ids >= len(self.words)] = self.ids[PAD]  # `stack` pads with the melodies' id
            yield batch

    def constrain(self, gradients: bool) -> None:
        if self.symmetry:
            self.symmetry.share(gradients)

    def save(self, folder: Path) -> None:
        plain = deepcopy(self.model).cpu()
        with torch.no_grad():
            plain.transformer.wte.weight.copy_(self.kinship @ plain.transformer.wte.weight)
        plain.config.chordsmith.pop("standards", None)  # a base model's scale no longer holds
        if self.settings.memory is not None:
            plain.config.chordsmith["memory"] = self.settings.memory
        plain.save_pretrained(folder)
        length = self.model.config.n_positions
        progression_tokenizer(self.encoder.vocabulary, self.words, length).save_pretrained(folder)
        if is_built(self.data.built, "ireal"):
            plain.config.chordsmith["standards"] = self._standards(ChordModel(folder))
            plain.config.save_pretrained(folder)

    def _standards(self, saved: ChordModel) -> dict[str, dict[str, list[float]]]:
        """The scale on which `complexity` gives a percentile, with bars and without."""
        sheets = self.data.sheets(f"ireal/{JAZZ}", "validation")
        return {
            "timed": reference_quantiles(saved, (replace(sheet, timed=True) for sheet in sheets)),
            "bare": reference_quantiles(saved, (replace(sheet, timed=False) for sheet in sheets)),
        }
