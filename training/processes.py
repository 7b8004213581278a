"""What it takes for several processes to train one model, each on a device of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from datetime import timedelta
from pathlib import Path

import torch
from accelerate import Accelerator, DistributedType
from accelerate.utils import DistributedDataParallelKwargs, broadcast
from torch import Tensor, distributed, nn

from lead_sheet.errors import InputError
from training.recipe import Recipe

_LONGEST_WAIT = timedelta(days=1)


def make_accelerator(tracker: str, output: Path) -> Accelerator:
    """The accelerator that `accelerate launch` asked for, which logs to `tracker` in `output`."""
    ddp = DistributedDataParallelKwargs(broadcast_buffers=False)  # training changes no buffer
    accelerator = Accelerator(log_with=tracker, project_dir=output, kwargs_handlers=[ddp])
    if accelerator.is_fsdp2:
        # This policy would round every weight, input and gradient to 16 bits, even the times of
        # notes. Without it, autocast mixes the precisions just as it does on one process.
        accelerator.state.fsdp_plugin.mixed_precision_policy = None
    return accelerator


def check_processes(accelerator: Accelerator, recipe: Recipe) -> None:
    """Refuse a recipe that cannot run on the processes that were launched."""
    if accelerator.distributed_type == DistributedType.FSDP and not accelerator.is_fsdp2:
        raise InputError("FSDP has to be of version 2; launch with recipes/accelerate/fsdp.yaml")
    ties_keys = recipe.settings.get("pitched_channels")
    for stage in recipe.stages:
        pieces = accelerator.num_processes * stage.accumulation
        if stage.batch_size < pieces:
            size = stage.batch_size
            raise InputError(f"a batch_size of {size} cannot be cut into {pieces} pieces")
        if accelerator.is_fsdp2 and (stage.averaging or stage.optimizer != "adamw" or ties_keys):
            raise InputError("FSDP goes with adamw, no averaging and no pitched_channels")


def copy_for_sharding(module: nn.Module) -> nn.Module:
    """FSDP shards a module in place, and the next stage needs the whole model."""
    copy = deepcopy(module)
    for layer in copy.modules():
        if isinstance(layer, nn.LSTM):
            # On a GPU this would move the weights out of the buffers that FSDP gathers them into,
            # and the layer would never see them change.
            layer.flatten_parameters = lambda: None  # type: ignore[method-assign]
    return copy


def load_everywhere(
    accelerator: Accelerator, module: nn.Module, weights: dict[str, Tensor]
) -> None:
    """Load `weights`, which only the main process needs to have, into every process's `module`."""
    if accelerator.is_main_process:
        module.load_state_dict(weights)
    for weight in module.state_dict().values():
        weight.copy_(broadcast(weight.to(accelerator.device)))


def any_process(accelerator: Accelerator, says_yes: bool) -> bool:
    """One answer for all processes, to a question on which their clocks may disagree."""
    votes = torch.tensor(int(says_yes), device=accelerator.device)
    return bool(accelerator.reduce(votes, "sum"))


@contextmanager
def others_waiting() -> Iterator[None]:
    """No process leaves this block before all have finished it, even if one works for hours.

    Accelerate's `wait_for_everyone` waits on the GPUs, where NCCL gives up after ten minutes.
    """
    if not distributed.is_initialized():
        yield
        return
    on_cpus = distributed.new_group(backend="gloo", timeout=_LONGEST_WAIT)
    yield
    distributed.barrier(on_cpus)
    distributed.destroy_process_group(on_cpus)
