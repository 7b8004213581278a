"""The training state on disk, from which a stopped run goes on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from lead_sheet.errors import InputError
from lead_sheet.storage import staged

FORMAT_VERSION = 1


@dataclass
class State:
    recipe: dict[str, Any]
    stage: int = 0
    step: int = 0
    best_loss: float = float("inf")
    misses: int = 0  # validations since the best
    model: dict[str, torch.Tensor] = field(default_factory=dict)
    # These four belong to the stage that is under way, and are empty between stages.
    module: dict[str, torch.Tensor] = field(default_factory=dict)
    best: dict[str, torch.Tensor] = field(default_factory=dict)
    average: list[torch.Tensor] = field(default_factory=list)
    optimizers: list[dict[str, Any]] = field(default_factory=list)

    def save(self, path: Path) -> None:
        with staged(path) as draft:
            torch.save({"format_version": FORMAT_VERSION, **vars(self)}, draft)

    @classmethod
    def load(cls, path: Path, recipe: dict[str, Any]) -> "State":
        """The saved state, or a fresh one if there is none."""
        if not path.exists():
            return cls(recipe)
        fields = torch.load(path, map_location="cpu", weights_only=True)
        if fields.pop("format_version") > FORMAT_VERSION:
            raise InputError(f"{path} was saved by a newer chordsmith; upgrade to go on from it")
        # Settings that a later release adds are not in the saved recipe, and are not compared.
        if not _agrees(fields["recipe"], recipe):
            raise InputError(
                f"{path.parent} holds a run of another recipe; choose another --output"
            )
        return cls(**fields)


def _agrees(saved: dict[str, Any], current: dict[str, Any]) -> bool:
    olds, news = ([recipe | {"stages": None}, *recipe["stages"]] for recipe in (saved, current))
    pairs = zip(olds, news, strict=False)
    return len(olds) == len(news) and all(old.items() <= new.items() for old, new in pairs)
