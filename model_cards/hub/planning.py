"""Choosing the repositories to publish."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from chordsmith.runtime.checkpoint import SHIPPED
from datasets_scripts.corpora import BUILDERS
from datasets_scripts.store import OWN_TUNES, RATINGS, is_built, load_report
from lead_sheet.errors import InputError
from model_cards.dataset_card import corpus_of
from model_cards.hub import staging
from model_cards.hub.repository import Kind, Repository
from model_cards.hub.source import stage_source
from model_cards.links import PROJECT, Links
from model_cards.space.staging import stage_space
from model_cards.terms import is_free_to_republish

KINDS = ("models", "datasets", "metrics", "space", "source")
RESULTS = Path("docs/results")


class Job(NamedTuple):
    repository: Repository  # its folder is relative to the staging folder
    fill: Callable[[Repository], None]  # writes the repository's files into its folder


def _check_republishable(data: Path, name: str) -> None:
    """A dataset's report says what it was built from, whatever its folder is called."""
    if BUILDERS[corpus_of(name, load_report(data, name))].NEVER_REPUBLISH:
        raise InputError(f"dataset {name} holds Wikifonia's songs, which may not be republished")


def _reason_to_leave_out(data: Path, name: str) -> str | None:
    """None for a corpus that may go up without being named."""
    builder = BUILDERS[name]
    if builder.NEVER_REPUBLISH:
        return "which is never republished"
    if not is_free_to_republish(name):
        return f"for its terms ({builder.TERMS}); --include sends it"
    if not is_built(data, name):
        return f"which `python -m datasets_scripts {name}` builds"
    if builder.PIN and load_report(data, name)["content"] != builder.PIN.digest:
        return "which is not the pinned corpus; --include sends it"
    return None


def _dataset_names(data: Path, included: Sequence[str]) -> Iterator[str]:
    """Those whose terms allow it, and the included ones. It prints why any other is left out."""
    for name in included:
        _check_republishable(data, name)
    for name in BUILDERS:
        if name in (OWN_TUNES, RATINGS, *included):
            continue
        reason = _reason_to_leave_out(data, name)
        if reason:
            print(f"left out dataset {name}, {reason}")
        else:
            yield name
    yield from dict.fromkeys(included)


def plan(
    namespace: str, kinds: Sequence[str], data: Path, included: Sequence[str]
) -> Iterator[Job]:
    """A job for each repository.

    Args:
        namespace: the user or organization on the Hub.
        kinds: those of `KINDS` to publish.
        data: the folder of the built datasets.
        included: datasets to publish although their terms are unclear.
    """

    def repository(kind: Kind, name: str) -> Repository:
        return Repository(f"{namespace}/{name}", kind, Path(f"{kind}s", name))

    if "space" in kinds:  # first, so that it leads the collection
        yield Job(repository("space", PROJECT), stage_space)
    if "models" in kinds:
        if not RESULTS.is_dir():
            raise InputError(f"the cards need {RESULTS}; run this in the repository's top folder")
        for folder in sorted(SHIPPED.iterdir()):
            fill = partial(
                staging.stage_model, checkpoint=folder, results=RESULTS, links=Links(namespace)
            )
            yield Job(repository("model", folder.name), fill)
    if "datasets" in kinds:
        for name in _dataset_names(data, included):
            yield Job(repository("dataset", name), partial(staging.stage_dataset, data=data))
    if "metrics" in kinds:
        for card in sorted(staging.METRICS.glob("*/README.md")):
            yield Job(repository("space", card.parent.name), staging.stage_metric)
    if "source" in kinds:
        yield Job(repository("model", PROJECT), stage_source)
