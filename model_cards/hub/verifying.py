"""Using each staged folder as its users will, before anything is uploaded."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable

import datasets
from huggingface_hub import DatasetCard, ModelCard, SpaceCard

import chordsmith
from chordsmith.runtime.checkpoint import HARMONIZER, Checkpoint
from chordsmith.runtime.onnx_runtime import FOLDER
from lead_sheet.errors import InputError
from lead_sheet.formats.record import from_record
from lead_sheet.sheet import LeadSheet
from model_cards.hub.repository import SPACE_SDK, Repository
from model_cards.links import PACKAGE, PROJECT

_PYTHON_BLOCK = re.compile(r"```python\n(.*?)```", re.DOTALL)
_ASK_HANDLER = "import handler, json; print(json.dumps(handler.EndpointHandler()({request!r})))"
_SEED = 0


def _sounds(sheet: LeadSheet) -> list[object]:
    return [change.chord.sound if change.chord else None for change in sheet.chords]


def _run(repository: Repository, code: str) -> str:
    """What the code prints when it runs in the repository's folder."""
    command = [sys.executable, "-B", "-c", code]  # -B leaves no bytecode in the folder
    done = subprocess.run(command, cwd=repository.folder, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"it does not run: {done.stderr.strip().splitlines()[-1]}")
    return done.stdout


def _verify_handler(repository: Repository, text: str, write: Callable[..., LeadSheet]) -> None:
    """`write` is the function of the package whose answer the handler has to give."""
    request = {"inputs": text, "parameters": {"seed": _SEED}}
    answer = json.loads(_run(repository, _ASK_HANDLER.format(request=request)))
    if _sounds(from_record(answer)) != _sounds(write(text, model=repository.folder, seed=_SEED)):
        raise InputError("its endpoint handler and chordsmith give different chords")


def _verify_model(repository: Repository) -> None:
    """The package and the handler run the card's first example, which the pipeline has answered."""
    folder = repository.folder
    checkpoint = Checkpoint.open(folder)
    if (folder / FOLDER).exists() and not checkpoint.is_exported:
        raise InputError(
            "its ONNX export is out of date; run `python -m chordsmith.exporting FOLDER`"
        )
    example = ModelCard.load(folder / "README.md").data["widget"][0]
    is_harmonizer = checkpoint.config["model_type"] == HARMONIZER
    if is_harmonizer:
        from_package = chordsmith.harmonize(example["text"], model=folder)
        from_pipeline = chordsmith.read(example["output"]["text"], wanted="chords")
        if _sounds(from_package) != _sounds(from_pipeline):
            raise InputError("its pipeline and chordsmith give different chords")
    else:
        chordsmith.suggest(example["text"], model=folder)
    if checkpoint.is_exported:
        write = chordsmith.harmonize if is_harmonizer else chordsmith.generate
        _verify_handler(repository, example["text"], write)


def _verify_dataset(repository: Repository) -> None:
    card = DatasetCard.load(repository.folder / "README.md")
    with tempfile.TemporaryDirectory() as cache:
        for config in card.data["configs"]:
            datasets.load_dataset(str(repository.folder), config["config_name"], cache_dir=cache)


def _verify_metric(repository: Repository) -> None:
    example = _PYTHON_BLOCK.findall(SpaceCard.load(repository.folder / "README.md").text)[0]
    _run(repository, example.replace(repository.id, f"./{repository.name}.py"))


def _verify_page(repository: Repository) -> None:
    """The Hub would serve it as it is. That it runs in a browser is for the tests to show."""
    metadata = SpaceCard.load(repository.folder / "README.md").data
    page = metadata.get("app_file") or "index.html"
    if metadata.get("sdk") != SPACE_SDK or not (repository.folder / page).is_file():
        raise InputError(f"it is no static Space that opens with {page}")


def _verify_source(repository: Repository) -> None:
    """The staged files alone make a package that works."""
    _run(repository, "import chordsmith; chordsmith.suggest('Dm7 G7')")


def verify(repository: Repository) -> None:
    if repository.type == "dataset":
        _verify_dataset(repository)
    elif repository.type == "space" and repository.name == PROJECT:
        _verify_page(repository)
    elif repository.type == "space":
        _verify_metric(repository)
    elif (repository.folder / PACKAGE).exists():
        _verify_source(repository)
    else:
        _verify_model(repository)
