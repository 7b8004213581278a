"""Train a model: `accelerate launch train.py RECIPE`. With no recipe, list them."""

import argparse
import shutil
import sys
from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import DistributedDataParallelKwargs
from tqdm.auto import tqdm

from lead_sheet.errors import InputError
from lead_sheet.storage import staged
from modeling.features import IGNORE, Inputs
from training.chord_model_task import ChordModelTask
from training.harmonizer_task import HarmonizerTask
from training.optimizers import Average, learning_rate, make_optimizers
from training.recipe import Recipe, Stage, describe_recipes, load_recipe, recipe_path
from training.state import State
from training.task import Task

TASKS: dict[str, Callable[[Recipe, Path, list[Path]], Task]] = {
    "harmonizer": HarmonizerTask,
    "chord-model": ChordModelTask,
}


def tensors(batch: Inputs, rows: slice, device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(array[rows], device=device) for name, array in batch.items()}


@torch.no_grad()
def validate(accelerator: Accelerator, task: Task, stage: Stage, module: torch.nn.Module) -> float:
    """The mean loss of a label. Each batch goes to one process, so none counts twice."""
    totals = torch.zeros(2, device=accelerator.device)
    module.eval()
    for index, batch in enumerate(task.validation_batches(stage)):
        if index % accelerator.num_processes == accelerator.process_index:
            inputs = tensors(batch, slice(None), accelerator.device)
            totals[0] += module(**inputs, num_items_in_batch=totals.new_ones(())).loss
            totals[1] += (inputs["labels"] != IGNORE).sum()
    module.train()
    loss, labels = accelerator.reduce(totals, "sum").tolist()
    return float(loss / max(labels, 1))


def run_stage(
    accelerator: Accelerator, task: Task, recipe: Recipe, state: State, path: Path
) -> None:
    """Train one stage from where `state` stands, and leave the model at its best weights."""
    stage, rank = recipe.stages[state.stage], accelerator.process_index
    pieces = accelerator.num_processes * stage.accumulation
    if stage.batch_size < pieces:
        raise InputError(f"a batch_size of {stage.batch_size} cannot be cut into {pieces} pieces")
    torch.manual_seed(recipe.seed + state.stage)
    module = task.module(stage).train()
    prepared, *optimizers = accelerator.prepare(module, *make_optimizers(module, stage))
    average = Average(module, stage.averaging)
    if state.step:
        module.load_state_dict(state.module)
        for weight, saved in zip(average.weights, state.average, strict=True):
            weight.copy_(saved)
        for optimizer, settings in zip(optimizers, state.optimizers, strict=True):
            optimizer.load_state_dict(settings)

    name = f"{state.stage + 1}-{stage.objective}"
    quiet = not accelerator.is_main_process
    progress = tqdm(desc=name, initial=state.step, total=stage.steps, disable=quiet, mininterval=2)
    losses = []
    while state.step < stage.steps and state.misses < stage.patience:
        state.step += 1
        # Batches and dropout derive from the step, so a resumed run equals an unbroken one.
        rng = np.random.default_rng([recipe.seed, state.stage, state.step])
        torch.manual_seed(int(rng.integers(2**62)) + rank)
        batch = task.batch(stage, rng)
        labels = torch.tensor(max((batch["labels"] != IGNORE).sum(), 1), device=accelerator.device)
        for piece in range(rank, pieces, accelerator.num_processes):
            inputs = tensors(batch, slice(piece, None, pieces), accelerator.device)
            # Processes average their gradients, so each one's share is scaled up to match.
            loss = prepared(**inputs, num_items_in_batch=labels).loss * accelerator.num_processes
            accelerator.backward(loss)
            losses.append(loss.detach() * stage.accumulation)
        task.constrain(gradients=True)
        accelerator.clip_grad_norm_(module.parameters(), 1.0)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = learning_rate(stage, state.step)
            optimizer.step()
            optimizer.zero_grad()
        task.constrain(gradients=False)
        average.update(state.step)
        progress.update()

        if state.step % stage.validate_every == 0 or state.step == stage.steps:
            with average.applied():
                held_out = validate(accelerator, task, stage, module)
                state.misses += 1
                if held_out < state.best_loss:
                    state.best_loss, state.misses = held_out, 0
                    state.best = deepcopy(module.state_dict())
            if not state.best:
                raise InputError("the loss is not a number; lower the learning_rate")
            trained, losses = float(torch.stack(losses).mean()), []
            accelerator.log({f"{name}/train": trained, f"{name}/validation": held_out}, state.step)
            if accelerator.is_main_process:
                progress.write(f"{name} step {state.step}: train {trained:.4f}, val {held_out:.4f}")
                state.model, state.module = task.model.state_dict(), module.state_dict()
                state.average = average.weights
                state.optimizers = [optimizer.state_dict() for optimizer in optimizers]
                state.save(path)
    progress.close()
    module.load_state_dict(state.best)
    accelerator.free_memory()


def train(source: Path, data: Path, output: Path, tracker: str) -> None:
    recipe, path = load_recipe(source), output / "state.pt"
    if recipe.task not in TASKS:
        raise InputError(f"{source}: no task {recipe.task!r}; there are {', '.join(TASKS)}")
    if (output / "checkpoint").exists() and not path.exists():
        raise InputError(f"{output} already holds a checkpoint; choose another --output")
    state = State.load(path, asdict(recipe))
    teachers = [output / Path(name).stem / "checkpoint" for name in recipe.teachers]
    for name, teacher in zip(recipe.teachers, teachers, strict=True):
        if not teacher.exists():
            train(recipe_path(name), data, teacher.parent, tracker)
    accelerator = Accelerator(
        log_with=tracker,
        project_dir=str(output),
        kwargs_handlers=[DistributedDataParallelKwargs(broadcast_buffers=False)],
    )
    torch.manual_seed(recipe.seed)
    try:
        task = TASKS[recipe.task](recipe, data, teachers)
    except TypeError as error:
        raise InputError(f"{source}: not a valid recipe ({error})") from None
    if accelerator.device.type == "cpu":  # where the fused kernel's backward pass is the slower
        task.model.set_attn_implementation("eager")
    if state.model:
        task.model.load_state_dict(state.model)
    accelerator.init_trackers("logs")
    size, processes = task.model.num_parameters(), accelerator.num_processes
    accelerator.print(f"{size:,} parameters on {processes} x {accelerator.device.type}")

    while state.stage < len(recipe.stages):
        run_stage(accelerator, task, recipe, state, path)
        state = State(state.recipe, state.stage + 1, model=task.model.state_dict())
        if accelerator.is_main_process:
            state.save(path)

    if accelerator.is_main_process:
        with staged(output / "checkpoint") as folder:
            task.save(folder)
            shutil.copy(source, folder / "recipe.yaml")
        print(f"Saved {output / 'checkpoint'}")
    for tracker_in_use in accelerator.trackers:
        tracker_in_use.finish()
    accelerator.wait_for_everyone()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", nargs="?", help="a recipe's name, or a YAML file")
    parser.add_argument("--data", type=Path, default=Path("data"), help="the built datasets")
    parser.add_argument("--output", type=Path, help="default: runs/RECIPE; a stopped run goes on")
    parser.add_argument("--tracker", default="tensorboard", help="any that Accelerate supports")
    args = parser.parse_args()
    if args.recipe is None:
        print(describe_recipes())
        return 0
    try:
        source = recipe_path(args.recipe)
        train(source, args.data, args.output or Path("runs", source.stem), args.tracker)
        PartialState().destroy_process_group()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
