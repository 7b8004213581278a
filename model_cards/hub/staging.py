"""The folder of each kind of Hub repository, laid out as it is uploaded."""

import re
from html import escape
from importlib.resources import files
from pathlib import Path

from chordsmith.runtime.checkpoint import HARMONIZER, Checkpoint
from datasets_scripts.store import LICENCE, OWN_TUNES, RATINGS, REPORT, load_report
from lead_sheet.errors import InputError
from model_cards.cards import PLOT, card, licence
from model_cards.dataset_card import corpus_of, dataset_card, dataset_licence
from model_cards.examples import make_examples
from model_cards.figures import comparisons, plotted
from model_cards.hub.endpoint import add_endpoint
from model_cards.hub.repository import Repository
from model_cards.links import Links
from model_cards.templates import filled, with_metadata
from modeling.remote_code import add_remote_code

METRICS = Path(str(files("evaluate_suite")), "metrics")
_MODEL_FILES = ("*.json", "*.safetensors", "recipe.yaml", "onnx/*.onnx", "*_tokenizer/*.json")


def stage_model(
    repository: Repository, checkpoint: Path, results: Path, links: Links | None = None
) -> None:
    """
    Args:
        checkpoint: the model's folder.
        results: the folder that may have its test figures.
        links: the Space, source and datasets, if they are published beside it.
    """
    opened = Checkpoint.open(checkpoint)
    repository.copy(checkpoint, _MODEL_FILES)
    if opened.is_exported:
        add_endpoint(repository)
    else:
        print(f"{repository.id} gets no endpoint handler, as that needs a current ONNX export")
    if opened.config["model_type"] == HARMONIZER:
        add_remote_code(repository.folder)

    found = comparisons(checkpoint, results)
    in_plot = plotted(found)
    if in_plot:
        in_plot.plot(repository.folder / PLOT)
    examples = make_examples(repository.folder)
    repository.write("README.md", card(checkpoint, found, repository.id, links, examples))
    repository.write(LICENCE, licence(checkpoint, repository.name))


def stage_dataset(repository: Repository, data: Path) -> None:
    """`data` is the folder of the built datasets, one of which has the repository's name."""
    name = repository.name
    report = load_report(data, name)
    if name == RATINGS or (data / name / "ratings").exists():
        raise InputError("the listeners' ratings may not be republished")
    repository.copy(data / name, ["*/*.parquet"])
    # The report on the owner's own folder quotes files that are no tunes, and may be private.
    if corpus_of(name, report) != OWN_TUNES:
        repository.copy(data / name, [REPORT])
    (repository.folder / LICENCE).write_bytes(dataset_licence(data / name, report))
    links = Links(repository.namespace)
    repository.write("README.md", dataset_card(data / name, report, repository.id, links))


def stage_metric(repository: Repository) -> None:
    """A static Space, which is free: `evaluate.load` only fetches its two Python files."""
    name = repository.name
    repository.copy(METRICS / name, ("[a-z]*.py",))  # not the package's __init__.py
    text = (METRICS / name / "README.md").read_text(encoding="utf-8")
    text = text.replace(f"evaluate_suite/metrics/{name}", repository.id)
    text = filled("metric.md", {"text": text, "project": Links(repository.namespace).source})
    metadata = {"title": re.findall("# (.*)", text)[0], "sdk": "static", "license": "mit"}
    repository.write("README.md", with_metadata(metadata | {"tags": ["evaluate", "metric"]}, text))
    repository.write(
        "index.html", f"<!DOCTYPE html>\n<meta charset=utf-8><pre>{escape(text)}</pre>\n"
    )
