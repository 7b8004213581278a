"""A dataset's card: its source and terms, its sizes, and how to load it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from huggingface_hub import RepoCard

from datasets_scripts.corpora import BUILDERS
from datasets_scripts.corpora.base import CorpusBuilder
from datasets_scripts.store import LICENCE, OWN_TUNES
from evaluate_suite.reporting.report import table
from lead_sheet.errors import InputError
from model_cards.links import Links
from model_cards.templates import filled, with_metadata
from model_cards.terms import IN_COPYRIGHT, TEXT_MUST_GO_ALONG

Report = Mapping[str, Any]  # the content of a dataset's report.json

_CC0, _CC0_TEXT = "cc0-1.0", "https://creativecommons.org/publicdomain/zero/1.0/legalcode"
_LEFT_OUT = " It left out training tunes that repeat a held-out one, which `report.json` names."


def corpus_of(name: str, report: Report) -> str:
    """The corpus that a built dataset holds, even if its folder has been renamed."""
    for corpus, builder in BUILDERS.items():
        if builder.PIN and builder.PIN.digest == report["content"]:
            return corpus
    corpus = report.get("corpus", name)
    return corpus if corpus in BUILDERS else OWN_TUNES


def _source(builder: type[CorpusBuilder]) -> str:
    if not builder.repository():
        return "Lead sheets that the owner of this repository supplied."
    address = f"https://github.com/{builder.repository()}"
    if builder.PIN:
        address += f"/tree/{builder.PIN.commit}"
    return f"{builder.CREDIT}. The source is <{address}>."


def _terms(corpus: str) -> str:
    builder = BUILDERS[corpus]
    if not builder.repository():
        return "Their terms are not known, and the songs may be in copyright."
    verdict = "They do not clearly allow republishing or reuse."
    if builder.LICENSE:
        verdict = "They hold for this copy too."
    if corpus in IN_COPYRIGHT.corpora:
        verdict += " **It holds songs in copyright**, in which those terms give no rights."
    return f"The source's terms: {builder.TERMS}. {verdict}"


def dataset_licence(folder: Path, report: Report) -> bytes:
    """The LICENSE of the dataset that is built in `folder`. It has the source's own, unchanged."""
    corpus = corpus_of(folder.name, report)
    theirs = b""
    if (folder / LICENCE).is_file():
        theirs = (folder / LICENCE).read_bytes()
    elif corpus in TEXT_MUST_GO_ALONG:
        raise InputError(
            "its licence's text has to go with it, and is missing; "
            f"run `python -m datasets_scripts {corpus} --data {folder.parent}` again"
        )
    builder = BUILDERS[corpus]
    if builder.LICENSE and theirs:
        return theirs
    fields = {"name": folder.name, "source": _source(builder), "terms": _terms(corpus)}
    ours = filled("dataset-licence.md", fields)
    if builder.LICENSE == _CC0:
        ours += f"\nThe text of CC0 is at <{_CC0_TEXT}>.\n"
    if theirs:
        ours += "\nThe source's own licence file follows.\n\n"
    return ours.encode() + theirs


def _sizes(folder: Path) -> str:
    paths = sorted(folder.glob("*/*.parquet"))
    rows = [(path.parent.name, path.stem, pq.read_metadata(path).num_rows) for path in paths]
    return table(["config", "split", "rows"], rows)


def dataset_card(folder: Path, report: Report, repository: str, links: Links) -> str:
    """The card of the dataset that is built in `folder`, for the Hub id `repository`."""
    corpus = corpus_of(folder.name, report)
    builder = BUILDERS[corpus]
    fields = {
        "name": folder.name,
        "repository": repository,
        "source": _source(builder),
        "left_out": _LEFT_OUT if builder.repository() else "",
        "terms": _terms(corpus),
        "project": links.source,
        "manual": links.source_file("docs/datasets.md"),
        "sizes": _sizes(folder),
        "split": next(split for split, count in report["tunes"].items() if count),
    }
    licence = {"license": "other", "license_name": "terms-of-the-source", "license_link": LICENCE}
    if builder.LICENSE:
        licence = {"license": builder.LICENSE}
    metadata = {
        **licence,
        "tags": ["music", "chords", "chordsmith"],
        "configs": RepoCard.load(folder / "README.md").data.to_dict()["configs"],
    }
    return with_metadata(metadata, filled("dataset.md", fields))
