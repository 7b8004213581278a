"""Train a model: `accelerate launch train.py RECIPE`. With no recipe, list them."""

import argparse
import sys
from dataclasses import asdict, replace
from pathlib import Path
from time import perf_counter

import numpy as np
from tqdm.auto import tqdm

from lead_sheet.errors import InputError, command, located
from lead_sheet.system.extras import needs, script_needs
from lead_sheet.system.storage import staged
from modeling.arrays import IGNORE, Inputs

with script_needs("train"):
    import torch
    from accelerate import Accelerator, PartialState
    from torch import Tensor, nn

    from datasets_scripts.store import OWN_TUNES
    from training.averaging import Average
    from training.choosing import check_task, is_skipped, make_task
    from training.data import Data
    from training.memory import keep_freed_memory
    from training.migration import recipe_of_run, resolved_base
    from training.optimizers import learning_rate, make_optimizer
    from training.processes import (
        check_processes,
        copy_for_sharding,
        load_everywhere,
        make_accelerator,
        others_waiting,
    )
    from training.recipe import Recipe, Stage, describe_recipes, load_recipe, save_recipe
    from training.state import STATE_FILE, SaveTimer, State
    from training.task import Task

MAX_GRADIENT_NORM = 1.0


def count_labels(batch: Inputs) -> int:
    return int((batch["labels"] != IGNORE).sum())


def loss_of(
    accelerator: Accelerator, task: Task, module: nn.Module, batch: Inputs, labels: Tensor
) -> Tensor:
    """The loss of the batch's labels, summed, and divided by `labels`."""
    inputs = {}
    for name, array in task.tightened(batch).items():
        inputs[name] = torch.tensor(array, device=accelerator.device)
    with accelerator.autocast():  # `prepare` adds this to every module but a sharded one
        loss: Tensor = module(**inputs, num_items_in_batch=labels).loss
    return loss


def backward(
    accelerator: Accelerator, task: Task, stage: Stage, module: nn.Module, seed: list[int]
) -> tuple[Tensor, Tensor]:
    """Add up one step's gradients. Returns this process's part of the loss, and the step's labels.

    A step's batch is made of pieces, `stage.accumulation` for each process. A piece's rows and its
    dropout derive from `seed` and its number, whichever process makes it.
    """
    processes = accelerator.num_processes
    count = processes * stage.accumulation
    pieces = []
    for number in range(accelerator.process_index, count, processes):
        rng = np.random.default_rng([*seed, number])
        dropout_seed = int(rng.integers(2**62))
        rows = len(range(number, stage.batch_size, count))
        pieces.append((task.batch(replace(stage, batch_size=rows), rng), dropout_seed))

    # Every label of the step weighs the same, however many its own piece has.
    own_labels = sum(count_labels(piece) for piece, _ in pieces)
    labels = accelerator.reduce(torch.tensor(own_labels, device=accelerator.device), "sum")
    losses = []
    for piece, dropout_seed in pieces:
        torch.manual_seed(dropout_seed)
        loss = loss_of(accelerator, task, module, piece, labels.clamp(min=1))
        accelerator.backward(loss * processes)  # since the processes average their gradients
        losses.append(loss.detach())
    return torch.stack(losses).sum(), labels


@torch.no_grad()
def validate(
    accelerator: Accelerator, task: Task, module: nn.Module, batches: list[Inputs]
) -> float | None:
    """The mean loss of a label, or None if there are no validation tunes."""
    total = torch.zeros((), device=accelerator.device)
    module.eval()
    for first in range(0, len(batches), accelerator.num_processes):
        # FSDP needs every process to run, so one with no batch left runs one and drops the result.
        index = first + accelerator.process_index
        batch = batches[index % len(batches)]
        with torch.compiler.set_stance("force_eager"):  # too few batches to be worth compiling for
            loss = loss_of(accelerator, task, module, batch, total.new_ones(()))
        if index < len(batches):
            total += loss
    module.train()
    labels = sum(count_labels(batch) for batch in batches)
    return float(accelerator.reduce(total, "sum")) / labels if labels else None


def save_state(accelerator: Accelerator, state: State, path: Path) -> None:
    with others_waiting():
        if accelerator.is_main_process:
            state.save(path)


def run_stage(
    accelerator: Accelerator, task: Task, recipe: Recipe, state: State, state_path: Path
) -> None:
    """Train one stage from where `state` stands, and leave the model at its best weights."""
    stage = recipe.stages[state.stage]
    torch.manual_seed(recipe.seed + state.stage)
    original = task.module(stage).train()
    module = copy_for_sharding(original) if accelerator.is_fsdp2 else original
    # Run only `prepared`, whose wrappers keep the processes in step. `module` has the same weights.
    prepared, optimizer = accelerator.prepare(module, make_optimizer(module, stage))
    average = Average(module, stage.averaging)
    state.restore(module, optimizer, average)
    validation_batches = list(task.validation_batches(stage))
    save_timer = SaveTimer(accelerator, task.model.num_parameters())

    name = f"{state.stage + 1}-{stage.objective}"
    quiet = not accelerator.is_main_process
    progress = tqdm(desc=name, initial=state.step, total=stage.steps, disable=quiet, mininterval=2)
    while state.step < stage.steps and state.misses < stage.patience:
        # Train up to the next validation.
        losses = []
        labels = torch.zeros((), dtype=torch.int64, device=accelerator.device)
        started = perf_counter()
        for _ in range(min(stage.validate_every, stage.steps - state.step)):
            state.step += 1
            # All chance derives from the step, so a resumed run equals an unbroken one.
            seed = [recipe.seed, state.stage, state.step]
            loss, step_labels = backward(accelerator, task, stage, prepared, seed)
            losses.append(loss)
            labels += step_labels
            task.constrain(gradients=True)
            accelerator.clip_grad_norm_(prepared.parameters(), MAX_GRADIENT_NORM)
            for group in optimizer.param_groups:
                group["lr"] = learning_rate(stage, state.step)
            optimizer.step()
            optimizer.zero_grad()
            task.constrain(gradients=False)
            average.update(state.step)
            progress.update()
        figures = {"train": float(accelerator.reduce(torch.stack(losses).mean(), "sum"))}
        speed = int(labels) / (perf_counter() - started)
        if not np.isfinite(figures["train"]):
            raise InputError("the loss is not a number; lower the learning_rate")

        # Validate the averaged weights.
        with average.applied():
            validation_loss = validate(accelerator, task, prepared, validation_batches)
            state.keep_if_best(module, validation_loss)
        if validation_loss is not None:
            figures["val"] = validation_loss

        # Log the losses, and save the state.
        accelerator.log({f"{name}/{side}": loss for side, loss in figures.items()}, state.step)
        state.history.append({"stage": name, "step": state.step, **figures})
        if save_timer.is_due():
            state.capture(module, optimizer, average)
            save_state(accelerator, state, state_path)
        if accelerator.is_main_process:
            shown = ", ".join(f"{side} {loss:.4f}" for side, loss in figures.items())
            progress.write(f"{name} step {state.step}: {shown}, {speed:.0f} labels/s")
    progress.close()
    load_everywhere(accelerator, original, state.best)
    accelerator.free_memory()


def export_if_possible(folder: Path) -> None:
    """A failed export must not cost the weights, which torch can run without one."""
    try:
        from chordsmith.exporting import export

        export(folder)
    except (Exception, SystemExit) as error:
        print(f"note: saved without an ONNX export: {error}", file=sys.stderr)


def train_teachers(recipe: Recipe, output: Path, args: argparse.Namespace) -> list[Path]:
    """Train each teacher in a folder inside `output`, and return their checkpoints."""
    checkpoints = []
    for name in recipe.teachers:
        folder = output / Path(name).stem
        if not (folder / "checkpoint").exists():
            train(recipe_of_run(name, folder), folder, args)
        checkpoints.append(folder / "checkpoint")
    return checkpoints


def train(source: Path, output: Path, args: argparse.Namespace) -> None:
    """Run the recipe in the file `source`, or go on with it, and save `output/checkpoint`."""
    recipe = load_recipe(source).adjusted(args.seed, args.steps)
    with located(source):
        check_task(recipe)
    state_path = output / STATE_FILE
    checkpoint = output / "checkpoint"
    if checkpoint.exists() and not state_path.exists():
        raise InputError(f"{output} already holds a checkpoint; choose another --output")
    accelerator = make_accelerator(args.tracker, output)
    check_processes(accelerator, recipe)

    # The data, and the state of a run on it that was stopped.
    data = Data(args.data, own=output / "data" if args.tunes else None)
    with others_waiting():
        if args.tunes and OWN_TUNES in recipe.corpora and accelerator.is_main_process:
            data.build_own(args.tunes, has_started=state_path.exists())
    state = State.load(state_path, asdict(recipe) | {"datasets": data.digests(recipe)})
    if state.stage == len(recipe.stages) and checkpoint.exists():
        accelerator.print(f"{checkpoint} is finished already, and is left as it is")
        return

    # The model, and the task that makes its batches.
    teachers = train_teachers(recipe, output, args)
    torch.manual_seed(recipe.seed)
    try:
        with resolved_base(recipe, state) as resolved:
            task = make_task(resolved, data, teachers)
    except TypeError as error:
        raise InputError(f"{source}: not a valid recipe ({error})") from None
    if accelerator.device.type == "cpu":
        task.model.set_attn_implementation(task.cpu_attention)
        keep_freed_memory()
    if state.model:
        task.model.load_state_dict(state.model)
    accelerator.init_trackers("logs")
    size = task.model.num_parameters()
    hardware = f"{accelerator.num_processes} x {accelerator.device.type}"
    accelerator.print(f"{size:,} parameters on {hardware}")

    for stage in recipe.stages[state.stage :]:
        if is_skipped(stage, recipe, task):
            accelerator.print(f"note: {recipe.base} needs no {stage.objective} stage; skipped it")
        else:
            run_stage(accelerator, task, recipe, state, state_path)
        state = state.next_stage(task.model)
        save_state(accelerator, state, state_path)

    with others_waiting():
        if accelerator.is_main_process:
            with located(output), staged(checkpoint) as folder:
                task.save(folder)
                save_recipe(recipe, source, folder / "recipe.yaml")
                state.write_history(folder / "training.json", size)
                export_if_possible(folder)
            print(f"Saved {checkpoint}")
    for tracker in accelerator.trackers:
        tracker.finish()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("recipe", nargs="?", help="a recipe's name, or a YAML file")
    add("--data", type=Path, default=Path("data"), help="the built datasets (default: data)")
    add("--tunes", type=Path, help="your own lead sheets, for a fine-tune recipe")
    add("--output", type=Path, help="default: runs/RECIPE; a stopped run goes on from there")
    add("--seed", type=int, help="in place of the recipe's")
    add("--steps", type=int, help="at most this many in each stage, to try a recipe out")
    add("--tracker", default="tensorboard", help="any that Accelerate supports")
    add("--push", metavar="NAMESPACE/NAME", help="upload the result to the Hub, with a card")
    add("--public", action="store_true", help="with --push; by default it is private")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    if args.recipe is None:
        print(describe_recipes())
        return
    output = args.output or Path("runs", Path(args.recipe).stem)
    source = recipe_of_run(args.recipe, output)
    if args.tunes and OWN_TUNES not in load_recipe(source).corpora:
        raise InputError(f"{args.recipe} does not train on --tunes; the fine-tune recipes do")
    if args.push:
        with needs("publish"):
            from model_cards.hub.releases import check_targets, checkpoint_job, push
        job = checkpoint_job(args.push, output / "checkpoint")
        check_targets([job], args.public)  # a bad token should not wait for the training

    train(source, output, args)

    is_main_process = PartialState().is_main_process
    PartialState().destroy_process_group()
    if args.push and is_main_process:
        push(job, args.public)


if __name__ == "__main__":
    run = command(main, "stopped; the same command goes on from the last saved state")
    sys.exit(run())
