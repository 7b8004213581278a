"""The training state on disk, from which a stopped run goes on."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from time import monotonic
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.optimizer import AcceleratedOptimizer
from torch import Tensor, nn
from torch.distributed.checkpoint import state_dict as sharding

from lead_sheet.errors import InputError, located
from lead_sheet.system.storage import staged
from training.averaging import Average
from training.optimizers import parts_of
from training.processes import any_process

FORMAT_VERSION = 2
STATE_FILE = "state.pt"
# Whole tensors, so that a run can go on with another number of processes, sharded or not.
_WHOLE = sharding.StateDictOptions(full_state_dict=True)
# They are gathered one at a time, and only the main process keeps them, on its CPU.
_WHOLE_ON_MAIN = sharding.StateDictOptions(full_state_dict=True, cpu_offload=True)
_FRESH_SCALER = torch.amp.GradScaler("cpu").state_dict()
_LARGE_MODEL = 20_000_000  # parameters, each of which takes 20 bytes of the state
_SECONDS_BETWEEN_LARGE_SAVES = 600


def whole_weights(module: nn.Module) -> dict[str, Tensor]:
    """A copy of the module's weights. Every process must ask, and only the main one gets any."""
    weights = {}
    for name, weight in sharding.get_model_state_dict(module, options=_WHOLE_ON_MAIN).items():
        if isinstance(weight, Tensor):
            weights[name] = weight.clone()
    return weights


class SaveTimer:
    """Says at which validations the state is saved: all of them, unless the model is large."""

    def __init__(self, accelerator: Accelerator, parameters: int) -> None:
        self.accelerator = accelerator
        self.pause = _SECONDS_BETWEEN_LARGE_SAVES if parameters > _LARGE_MODEL else 0
        self.last_save = monotonic()

    def is_due(self) -> bool:
        """Every process must ask. After a yes, the pause starts again."""
        if not any_process(self.accelerator, monotonic() - self.last_save >= self.pause):
            return False
        self.last_save = monotonic()
        return True


@dataclass
class State:
    """Only the main process, which saves it, keeps its tensors up to date."""

    recipe: dict[str, Any]  # its fields, and under "datasets" the digest of each source
    history: list[dict[str, Any]] = field(default_factory=list)  # the losses at each validation
    stage: int = 0  # the index of the stage that is under way
    model: dict[str, Tensor] = field(default_factory=dict)  # as the stage before left it
    first_format: int = FORMAT_VERSION  # the one in which the run began; see `migration`
    # The rest belongs to the stage that is under way.
    step: int = 0
    best_loss: float = float("inf")
    misses: int = 0  # validations since the best
    best: dict[str, Tensor] = field(default_factory=dict)
    module: dict[str, Any] = field(default_factory=dict)
    average: list[Tensor] = field(default_factory=list)
    optimizers: list[dict[str, Any]] = field(default_factory=list)
    scaler: dict[str, Any] = field(default_factory=dict)  # of the loss, under fp16

    def next_stage(self, model: nn.Module) -> "State":
        """The state at the start of the next stage, which begins from `model`."""
        weights = whole_weights(model)
        return State(self.recipe, self.history, self.stage + 1, weights, self.first_format)

    def keep_if_best(self, module: nn.Module, validation_loss: float | None) -> None:
        """With no validation tunes the loss is None, and the latest weights count as the best."""
        if validation_loss is None or validation_loss < self.best_loss:
            self.best_loss = validation_loss or float("inf")
            self.best = whole_weights(module)
            self.misses = 0
        else:
            self.misses += 1

    def capture(self, module: nn.Module, optimizer: AcceleratedOptimizer, average: Average) -> None:
        """Take in all that a step changes. Every process must call this, to give its shards."""
        self.module = sharding.get_model_state_dict(module, options=_WHOLE_ON_MAIN)
        self.average = average.weights
        self.optimizers = [
            sharding.get_optimizer_state_dict(module, part, options=_WHOLE_ON_MAIN)
            for part in parts_of(optimizer.optimizer)
        ]
        self.scaler = optimizer.scaler.state_dict() if optimizer.scaler else {}

    def restore(self, module: nn.Module, optimizer: AcceleratedOptimizer, average: Average) -> None:
        """Put back what `capture` took, if the stage has begun."""
        if optimizer.scaler:
            # Accelerate's scaler outlives a stage. Each starts afresh, as it would after a stop.
            optimizer.scaler.load_state_dict(self.scaler or _FRESH_SCALER)
        if not self.step:
            return
        for part, saved in zip(parts_of(optimizer.optimizer), self.optimizers, strict=True):
            sharding.set_optimizer_state_dict(module, part, saved, options=_WHOLE)
        sharding.set_model_state_dict(module, self.module, options=_WHOLE)
        for weight, value in zip(average.weights, self.average, strict=True):
            weight.copy_(value)

    def save(self, path: Path) -> None:
        with located(path), staged(path) as draft:
            torch.save({"format_version": FORMAT_VERSION, **vars(self)}, draft)

    def write_history(self, path: Path, parameters: int) -> None:
        facts = {"parameters": parameters, "seed": self.recipe["seed"], "history": self.history}
        path.write_text(json.dumps(facts) + "\n")

    @classmethod
    def read(cls, path: Path) -> "State":
        """The state in a file of this format or an earlier one."""
        try:
            fields = torch.load(path, map_location="cpu", weights_only=True)
        except (RuntimeError, UnpicklingError, EOFError, OSError):
            raise InputError(f"{path} is damaged; choose another --output") from None
        version = fields.pop("format_version")
        if version > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a newer chordsmith; upgrade to go on from it")
        if version == 1:
            fields["first_format"] = 1
        return cls(**fields)

    @classmethod
    def load(cls, path: Path, recipe: dict[str, Any]) -> "State":
        """The saved state of a run of `recipe`, or a fresh one if there is none."""
        if not path.exists():
            return cls(recipe)
        state = cls.read(path)
        changed = _changed_field(state.recipe, recipe)
        if changed:
            raise InputError(
                f"{path.parent} holds a run that differs in its {changed}; use another --output"
            )
        return state


def _changed_field(saved: dict[str, Any], current: dict[str, Any]) -> str | None:
    """The name of the first field of the recipe or of a stage that is no longer as it was saved.

    Fields that a later release adds are not in the saved recipe, and are not compared.
    """
    for name, value in saved.items():
        if name == "stages":
            if len(value) != len(current["stages"]):
                return name
        elif name != "description" and value != current.get(name):
            return name
    for saved_stage, stage in zip(saved["stages"], current["stages"], strict=True):
        for name, value in saved_stage.items():
            if value != stage.get(name):
                return str(name)
    return None
