"""The part of a model's card that shows how to use it."""

import json
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from chord_tokenizer.views import ENCODERS
from chordsmith.runtime.checkpoint import HARMONIZER, Checkpoint
from evaluate_suite.reporting.report import table
from lead_sheet.formats.chart.syntax import HOLD
from model_cards.control_words import control_words
from model_cards.links import Links, file_address
from model_cards.requirements import requirements
from model_cards.templates import filled
from modeling.listening import BEATS

_MELODY_REQUEST = {"inputs": "C4 C4 G4 G4 | A4 A4 G4:2", "parameters": {"per_bar": 2}}
_CHART_REQUEST = {"inputs": "Dm7 | G7", "parameters": {"bars": 8, "seed": 0}}


class Example(NamedTuple):
    """What the model's pipeline really answered."""

    title: str
    given: str
    written: str
    sound: str | None  # a file in the model's repository


def _examples(examples: Sequence[Example], repository: str) -> str:
    rows = []
    for example in examples:
        player = ""
        if example.sound:
            player = f'<audio controls src="{file_address(repository, example.sound)}"></audio>'
        rows.append((f"`{example.given}`", f"`{example.written}`", player))
    text = f"{table(['given', 'it wrote', 'listen'], rows)}\n"
    if any(HOLD in example.written.split() for example in examples):
        text += f"\nA `{HOLD}` is a beat on which the chord goes on.\n"
    return text


def _with_transformers(checkpoint: Checkpoint, model: str) -> str:
    config = checkpoint.config
    install = shlex.join(["pip", "install", *requirements(["torch", "transformers"])])
    fields = {"model": model, "install": install}
    if config["model_type"] == HARMONIZER:
        template = "use-harmonizer.md" if config["backbone"] == BEATS else "use-li-sung.md"
        return filled(template, fields | {"style": "`style`, " if config.get("styles") else ""})
    text = filled("use-chord-model.md", fields)
    if ENCODERS[config["chordsmith"]["view"]].full_symbols:
        text += control_words(checkpoint, model)
    return text


def _with_package(checkpoint: Checkpoint, model: str, links: Links | None) -> str:
    # The name is not on PyPI, so the package comes from its published source or from a checkout.
    install = "pip install .   # in a checkout of chordsmith\n"
    if links:
        install = f"pip install {links.package}\n"
    is_harmonizer = checkpoint.config["model_type"] == HARMONIZER
    template = "package-harmonizer.md" if is_harmonizer else "package-chord-model.md"
    return filled(template, {"model": model, "install": install})


def _on_an_endpoint(checkpoint: Checkpoint) -> str:
    request, command = _CHART_REQUEST, "generate"
    if checkpoint.config["model_type"] == HARMONIZER:
        request, command = _MELODY_REQUEST, "harmonize"
    return filled("endpoint.md", {"request": json.dumps(request), "command": command})


def usage_on_hub(
    checkpoint: Checkpoint, repository: str, links: Links | None, examples: Sequence[Example]
) -> str:
    """For the model with the Hub id `repository`. `links` is None if it is published alone."""
    parts = [
        _with_transformers(checkpoint, repository),
        _with_package(checkpoint, repository, links),
    ]
    if checkpoint.is_exported:
        parts.append(_on_an_endpoint(checkpoint))
    if examples:
        parts.insert(0, _examples(examples, repository))
    return "\n".join(parts)


def usage_in_package(checkpoint: Checkpoint) -> str:
    """For a shipped model, which chordsmith finds by its name and transformers by its folder."""
    name = checkpoint.folder.name
    parts = [
        _with_package(checkpoint, name, None),
        _with_transformers(checkpoint, f"chordsmith/checkpoints/{name}"),
    ]
    return "\n".join(parts)
