"""train.py beside the stock Trainer, in real tokens a second: padding is not counted."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from benchmarks.timing import Row, as_figures, training_rates
from benchmarks.trial import Figures, Trial
from modeling.arrays import IGNORE, Inputs, stack
from training.chord_models.thesis_task import ThesisTask
from training.data import Data
from training.li_sung.task import LiSungTask
from training.recipe import Recipe, load_recipe, recipe_path

_CONTEXT = 512  # of both models, and what the slowest alternative pads every example to
_SECTIONS = 32  # in one of the thesis's batches
_ROW_LENGTH = 64  # of the rows that they are packed into
_LEARNING_RATE = 1e-4
_PADDED_STEPS = 6  # of the slowest alternative, which takes over a second for each
_WARM_UP_STEPS = 2  # of the Trainer, which are not timed
_OPERATIONS_A_WEIGHT = 6  # for each token, forward and back

# Examples as one batch, padded to a length or else to the longest of them.
Collate = Callable[[list[Inputs], int | None], Inputs]


class _Contest(NamedTuple):
    """One model, as a recipe for train.py and as what the Trainer needs."""

    name: str
    recipe: Recipe
    model: Any
    examples: list[Inputs]
    batch_size: int
    collate: Collate


class _Clock(TrainerCallback):
    def __init__(self) -> None:
        self.times: list[float] = []

    def on_step_end(self, *_: Any, **__: Any) -> None:
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        self.times.append(perf_counter())


def _stock(contest: _Contest, steps: int, length: int | None, folder: Path) -> float:
    """The Trainer's tokens a second, with batches padded to `length` or to their longest."""
    counts = []  # of each batch's real tokens

    def batch(examples: list[Inputs]) -> dict[str, torch.Tensor]:
        counts.append(sum(int((example["labels"] != IGNORE).sum()) for example in examples))
        arrays = contest.collate(examples, length)
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    clock = _Clock()
    examples = contest.examples[: steps * contest.batch_size]
    settings = TrainingArguments(
        str(folder),
        per_device_train_batch_size=contest.batch_size,
        max_steps=steps,
        bf16=torch.cuda.is_available(),
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        remove_unused_columns=False,
        dataloader_pin_memory=torch.cuda.is_available(),
    )
    trainer = Trainer(contest.model, settings, batch, examples, callbacks=[clock])
    trainer.remove_callback(PrinterCallback)
    trainer.train()
    seconds = clock.times[-1] - clock.times[_WARM_UP_STEPS - 1]
    return sum(counts[_WARM_UP_STEPS:steps]) / seconds


def _padded_texts(rows: list[Inputs], length: int | None) -> Inputs:
    """The stock model shifts its labels itself, so it reads one word more."""
    texts = []
    for row in rows:
        ids = np.append(row["input_ids"][:1], row["labels"])
        texts.append({"input_ids": ids, "attention_mask": np.ones_like(ids), "labels": ids})
    batch = stack(texts, length)
    batch["input_ids"] *= batch["attention_mask"]  # `stack` pads with an id that this model lacks
    return batch


def _last_stage(name: str, **model: Any) -> Recipe:
    """A paper's last stage with AdamW: at the paper's size on a GPU, and else at a CPU's."""
    if not torch.cuda.is_available():
        name += "-cpu"
    recipe = load_recipe(recipe_path(name))
    stage = replace(recipe.stages[-1], optimizer="adamw", learning_rate=_LEARNING_RATE)
    return replace(recipe, model=recipe.model | model, stages=[stage])


def _thesis(data: Path, steps: int, rng: np.random.Generator) -> _Contest:
    recipe = _last_stage("agosti-changes", n_positions=_CONTEXT)
    (stage,) = recipe.stages
    task = ThesisTask(recipe, Data(data))
    texts = [task.draw("", stage, rng) for _ in range(steps * _SECTIONS)]
    # train.py gets as many packed rows as hold the words of the Trainer's batch.
    mean_length = float(np.mean([len(text["labels"]) for text in texts]))
    rows = round(_SECTIONS * mean_length / _ROW_LENGTH)
    settings = recipe.settings | {"row_length": _ROW_LENGTH}
    recipe = replace(recipe, stages=[replace(stage, batch_size=rows)], settings=settings)
    return _Contest("Agosti's GPT-2", recipe, task.model, texts, _SECTIONS, _padded_texts)


def _li_sung(data: Path, steps: int, rng: np.random.Generator) -> _Contest:
    recipe = _last_stage("li-sung", window=_CONTEXT)
    (stage,) = recipe.stages
    task = LiSungTask(recipe, Data(data))
    one_at_a_time = replace(stage, batch_size=1)
    tunes = []
    for _ in range(steps * stage.batch_size):
        batch = task.batch(one_at_a_time, rng)
        tunes.append({name: array[0] for name, array in batch.items()})
    return _Contest("Li and Sung's harmonizer", recipe, task.model, tunes, stage.batch_size, stack)


def _rows(trial: Trial, contest: _Contest) -> Iterator[Row]:
    steps = trial.effort.training_steps
    folder = trial.scratch / f"run-{contest.recipe.task}"
    precision = "bf16" if torch.cuda.is_available() else "no"
    ours = training_rates(asdict(contest.recipe), steps, trial.data, folder, precision)["labels"]
    theirs = _stock(contest, steps, None, trial.scratch)
    padded = _stock(contest, min(steps, _PADDED_STEPS), _CONTEXT, trial.scratch)
    job = f"train {contest.name}"
    yield Row(job, "tokens/s", ours, padded, f"`Trainer`, padding to {_CONTEXT}", target=4)
    alternative = "`Trainer`, padding each batch to its longest"
    yield Row(job, "tokens/s", ours, theirs, alternative, target=1.5)
    if trial.peak_tflops:
        weights = contest.model.num_parameters(exclude_embeddings=True)
        percent = 100 * _OPERATIONS_A_WEIGHT * weights / (trial.peak_tflops * 1e12)  # for a token
        yield Row(job, "% of peak", ours * percent, theirs * percent, "the same", target=2)


def measure(trial: Trial) -> Figures:
    rng = np.random.default_rng(0)
    contests = (make(trial.data, trial.effort.training_steps, rng) for make in (_thesis, _li_sung))
    return as_figures(row for contest in contests for row in _rows(trial, contest))
