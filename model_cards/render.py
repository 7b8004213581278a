"""Each checkpoint's card and the results pages, from their templates."""

import json
from pathlib import Path
from string import Template

import yaml

from datasets_scripts.corpora import BUILDERS
from evaluate_suite.report import read_json, table
from model_cards.tables import paper_tables, shipped_tables

_USE = {
    "gpt2": 'chordsmith suggest "Dm7 G7" --model {}',
    "chordsmith-harmonizer": "chordsmith harmonize tune.mxl --model {}",
}


def _filled(template: str, fields: dict[str, str]) -> str:
    text = Path(__file__).with_name(template).read_text(encoding="utf-8")
    return Template(text).substitute(fields)


def card(checkpoint: Path) -> str:
    recipe = yaml.safe_load((checkpoint / "recipe.yaml").read_bytes())
    kind = json.loads((checkpoint / "config.json").read_bytes())["model_type"]
    corpora = {name.partition("/")[0] for stage in recipe["stages"] for name in stage["data"]}
    sources = [
        (f"[{name}](https://github.com/{builder.PIN.repository})", builder.TERMS)
        for name, builder in BUILDERS.items()
        if name in corpora and builder.PIN
    ]
    fields = {
        "name": checkpoint.name,
        "description": recipe["description"],
        "command": _USE[kind].format(checkpoint.name),
        "sources": table(["corpus", "terms stated there"], sources),
    }
    return _filled("card.md", fields)


def pages(repository: Path) -> dict[Path, str]:
    docs = repository / "docs"
    results = {path.stem: read_json(path) for path in (docs / "results").glob("*.json")}
    cards = {c / "README.md": card(c) for c in (repository / "chordsmith/checkpoints").iterdir()}
    return cards | {
        docs / "results.md": _filled("results.md", shipped_tables(results)),
        docs / "papers.md": _filled("papers.md", paper_tables(results)),
    }
