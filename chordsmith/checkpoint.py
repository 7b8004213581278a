"""Finding a checkpoint by name, folder or Hub id, and its forward pass on NumPy arrays."""

import json
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lead_sheet.errors import InputError, located
from modeling.features import Forward

SHIPPED = Path(__file__).with_name("checkpoints")
FORMAT_VERSION = 1
HARMONIZER, CHORD_MODEL = "chordsmith-harmonizer", "gpt2"
ModelName = str | os.PathLike[str]


def locate(model: ModelName) -> Path:
    shipped = sorted(path.parent.name for path in SHIPPED.glob("*/config.json"))
    if model in shipped:
        return SHIPPED / model
    if Path(model).is_dir():
        return Path(model).resolve()
    if not isinstance(model, str) or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", model):
        raise InputError(
            f"no model {str(model)!r}; give {', '.join(shipped)}, a folder or a Hub id"
        )
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=["*.json", "*.safetensors"]))
    except Exception as error:  # the client raises those of several HTTP libraries
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{model}: no such folder, and not found on the Hub ({cause})") from None


@dataclass
class Checkpoint:
    folder: Path
    config: dict[str, Any]
    tokens: list[str]  # in the order of their ids

    @classmethod
    def open(cls, folder: Path, model_type: str) -> "Checkpoint":
        with located(folder):
            try:
                config = json.loads((folder / "config.json").read_bytes())
                ids = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
                version = config.get("chordsmith", config)["format_version"]
            except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError) as error:
                raise InputError(
                    f"not a chordsmith checkpoint, or a damaged one ({error})"
                ) from None
            if version > FORMAT_VERSION:
                raise InputError("saved by a newer chordsmith; upgrade to use it")
            if config.get("model_type") != model_type:
                needed = "a harmonizer" if model_type == HARMONIZER else "a chord model"
                raise InputError(f"this job needs {needed}, which that checkpoint is not")
        return cls(folder, config, sorted(ids, key=ids.get))

    @cached_property
    def forward(self) -> Forward:
        from chordsmith import torch_runtime  # torch takes seconds to import

        with located(self.folder):
            if self.config["model_type"] == HARMONIZER:
                return torch_runtime.harmonizer_forward(self.folder, self.config["backbone"])
            return torch_runtime.chord_model_forward(self.folder)


def stamp(folder: Path) -> tuple[int, ...]:
    """Changes when the checkpoint is saved again, so that a cached model is never stale."""
    return tuple(path.stat().st_mtime_ns for path in sorted(folder.glob("*.*")))
