"""Finding a checkpoint by name, folder or Hub id, and its forward pass on NumPy arrays."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from chordsmith.runtime.onnx_runtime import exported_forward, exported_network
from lead_sheet.errors import InputError, located
from lead_sheet.system.extras import needs
from modeling.arrays import Forward
from modeling.prediction import Network

SHIPPED = Path(__file__).parent.with_name("checkpoints")
FORMAT_VERSION = 2  # the newest that can be opened
# The two values of `model_type` in config.json.
HARMONIZER = "chordsmith-harmonizer"
CHORD_MODEL = "gpt2"
ModelName = str | os.PathLike[str]
Model = TypeVar("Model")

_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+")  # owner/name
# The settings in config.json that have no bearing on a forward pass.
_BESIDE_THE_MODEL = ("auto_map", "chordsmith", "custom_pipelines", "search", "transformers_version")


@cache
def _shipped_names() -> list[str]:
    return sorted(os.listdir(SHIPPED))


def locate(model: ModelName) -> Path:
    """The folder of a shipped name, a training run, a checkpoint or a Hub id, in that order."""
    shipped = _shipped_names()
    if model in shipped:
        return SHIPPED / model
    if Path(model, "state.pt").is_file():  # a training run's folder
        return Path(model, "checkpoint").resolve()
    if Path(model).is_dir():
        return Path(model).resolve()
    if not isinstance(model, str) or not _HUB_ID.fullmatch(model):
        raise InputError(
            f"no model {str(model)!r}; give {', '.join(shipped)}, a folder or a Hub id"
        )
    return _downloaded(model)


@lru_cache
def _downloaded(model: str) -> Path:
    """The Hub is asked once in a process, not once for each tune."""
    from huggingface_hub import snapshot_download

    wanted = ["*.json", "*.safetensors", "*.onnx", "recipe.yaml"]
    try:
        return Path(snapshot_download(model, allow_patterns=wanted))
    except Exception as error:  # the client raises those of several HTTP libraries
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{model}: no such folder, and not found on the Hub ({cause})") from None


@dataclass
class Checkpoint:
    folder: Path
    config: dict[str, Any]
    tokens: list[str]  # in the order of their ids

    @classmethod
    def open(cls, folder: Path, model_type: str | None = None) -> "Checkpoint":
        """Reads its settings and words. With a `model_type`, any other kind is an error."""
        with located(folder):
            try:
                config = json.loads((folder / "config.json").read_bytes())
                tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
                ids = tokenizer["model"]["vocab"]
                own_settings = config.get("chordsmith", config)  # a stock GPT-2 keeps ours apart
                version = own_settings["format_version"]
            except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError) as error:
                raise InputError(
                    f"not a chordsmith checkpoint, or a damaged one ({error})"
                ) from None
            if version > FORMAT_VERSION:
                raise InputError("saved by a newer chordsmith; upgrade to use it")
            if model_type not in (None, config.get("model_type")):
                needed = "a harmonizer" if model_type == HARMONIZER else "a chord model"
                raise InputError(f"this job needs {needed}, which that checkpoint is not")
        return cls(folder, config, sorted(ids, key=ids.get))

    @cached_property
    def digest(self) -> str:
        """A hash of the weights, and of the settings that bear on the forward pass."""
        settings = {
            name: value for name, value in self.config.items() if name not in _BESIDE_THE_MODEL
        }
        digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
        for path in sorted(self.folder.glob("*.safetensors")):
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, digest.copy)  # goes on from the digest so far
        return digest.hexdigest()

    @cached_property
    def forward(self) -> Forward:
        """A chord model's forward pass."""
        with located(self.folder):
            exported = exported_forward(self.folder, self.digest)
            return exported or _torch_runtime().torch_forward(self.folder, self.config)

    @cached_property
    def network(self) -> Network:
        """A harmonizer's two steps."""
        with located(self.folder):
            exported = exported_network(self.folder, self.config, self.digest)
            return exported or _torch_runtime().torch_network(self.folder, self.config)

    @property
    def is_exported(self) -> bool:
        """Whether it has an ONNX export of its present weights."""
        if self.config["model_type"] == HARMONIZER:
            return exported_network(self.folder, self.config, self.digest) is not None
        return exported_forward(self.folder, self.digest) is not None


def _torch_runtime() -> Any:
    """Imported only when it is needed, as torch takes seconds."""
    with located("it has no ONNX export of these weights"), needs("torch"):
        from chordsmith.runtime import torch_runtime
    return torch_runtime


def loaded(kind: Callable[[Path], Model], model: ModelName) -> Model:
    """`kind` made from the model's folder. It is kept until a file there is saved again."""
    folder = locate(model)
    stamp: tuple[int, ...] = ()
    if model not in _shipped_names():  # those stay as they were installed
        stamp = tuple(entry.stat().st_mtime_ns for entry in os.scandir(folder))
    return cast(Model, _cached(kind, folder, stamp))


@lru_cache(maxsize=6)
def _cached(kind: Callable[[Path], object], folder: Path, _stamp: tuple[int, ...]) -> object:
    return kind(folder)
