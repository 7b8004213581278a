"""The corpora that a model learned from, with their credit and terms."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from chordsmith.runtime.checkpoint import locate
from datasets_scripts.corpora import BUILDERS
from evaluate_suite.reporting.report import table
from lead_sheet.errors import InputError
from model_cards.terms import cautions, is_free_to_republish

Recipe = Mapping[str, Any]  # the content of a recipe.yaml

_RECIPES = Path(__file__).parent.with_name("recipes")  # which only a checkout has
_UNKNOWN = "another model"  # stands for the corpora of a model whose recipe cannot be found


def _own_corpora(recipe: Recipe) -> set[str]:
    """Those that the recipe names, and those that they were made from."""
    datasets = [name for stage in recipe["stages"] for name in stage["data"]]
    datasets += recipe.get("settings", {}).get("donors", ())
    corpora = {name.partition("/")[0] for name in datasets}  # a dataset is CORPUS or CORPUS/CONFIG
    for name in corpora & BUILDERS.keys():
        corpora.update(BUILDERS[name].MADE_FROM)
    return corpora


def _corpora(recipe: Recipe, seen: tuple[Path, ...] = ()) -> set[str]:
    """All that the weights learned from, also through their teachers and their base model."""
    found = _own_corpora(recipe)
    others = [_RECIPES / f"{name}.yaml" for name in recipe.get("teachers", ())]
    if recipe.get("base"):
        try:
            others.append(locate(recipe["base"]) / "recipe.yaml")
        except InputError:
            found.add(_UNKNOWN)
    for path in others:
        if not path.is_file():
            found.add(_UNKNOWN)
        elif path not in seen:
            found |= _corpora(yaml.safe_load(path.read_bytes()), (*seen, path))
    return found


def republished_corpora(recipe: Recipe) -> list[str]:
    """Those that the weights learned from, and that are published beside the shipped models."""
    return sorted(filter(is_free_to_republish, _corpora(recipe)))


def sources_and_terms(recipe: Recipe) -> str:
    """A table of the corpora, and what stands in the way of reusing them, in Markdown."""
    corpora = _corpora(recipe)
    rows = []
    for name, builder in BUILDERS.items():
        repository = builder.repository()
        if name in corpora and repository:
            link = f"[`{name}`](https://github.com/{repository})"
            rows.append((link, builder.CREDIT, builder.TERMS))
    sentences = cautions(corpora)
    if len(rows) < len(corpora):
        rows.append(("other tunes or models", "supplied by whoever trained it", "not known"))
        sentences.append("**The terms are not known** for what its trainer supplied.")
    points = "\n".join(f"- {sentence}" for sentence in sentences)
    return f"{table(['corpus', 'content', 'terms stated there'], rows)}\n\n{points}".rstrip()
