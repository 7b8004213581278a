"""Built datasets on disk, read with pyarrow alone so that training needs no `datasets`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lead_sheet.errors import InputError
from lead_sheet.formats.record import from_record
from lead_sheet.sheet import LeadSheet

FORMAT_VERSION = 1
REPORT = "report.json"
LICENCE = "LICENSE"  # as the Hub names it; a dataset has that of its source, if there is one
TUNES = "tunes"  # the config that holds whole lead sheets
JAZZ = "jazz1460"  # the iReal playlist on which chord models are scored
FREE_HYMNS = "open-hymnal/public-domain"  # the hymns that are wholly in the public domain
OWN_TUNES = "folder"  # the corpus of a user's own tunes
RATINGS = "harmonic-surprise"  # the corpus of listeners' ratings


def is_built(data: Path, corpus: str) -> bool:
    return (data / corpus / REPORT).is_file()


def load_report(data: Path, corpus: str) -> dict[str, Any]:
    """The content of `report.json`. If the corpus is not built, the error says how to build it."""
    if not is_built(data, corpus):
        command = f"python -m datasets_scripts {corpus} --data {data}"
        raise InputError(f"{data / corpus} is not built yet; run `{command}`")
    report: dict[str, Any] = json.loads((data / corpus / REPORT).read_bytes())
    if report["format_version"] > FORMAT_VERSION:
        raise InputError(f"{data / corpus} was built by a newer chordsmith; upgrade to read it")
    return report


def table_rows(table: pa.Table) -> Iterator[dict[str, Any]]:
    """The rows, converted a few at a time: as Python objects they are many times the size."""
    for batch in table.to_batches(max_chunksize=100):
        yield from batch.to_pylist()


def load_table(data: Path, name: str, split: str, config: str = TUNES) -> pa.Table | None:
    """One split of a dataset in the folder `data`, or None if the corpus has no such split.

    `name` is a corpus, one playlist of it, as in `ireal/jazz1460`, or `open-hymnal/public-domain`.
    """
    corpus, _, part = name.partition("/")
    load_report(data, corpus)
    path = data / corpus / config / f"{split}.parquet"
    if not path.exists():
        return None
    table = pq.read_table(path)
    if not part:
        return table
    if name == FREE_HYMNS:  # a notice that opens otherwise reserves the words, music or setting
        return table.filter(pc.starts_with(table["copyright"], "public domain"))
    if "playlist" not in table.column_names:
        raise InputError(f"{corpus} has no part {part!r}")
    return table.filter(pc.equal(table["playlist"], part))


def iter_rows(data: Path, name: str, split: str, config: str = TUNES) -> Iterator[dict[str, Any]]:
    """The rows of `load_table`, one at a time."""
    table = load_table(data, name, split, config)
    if table is not None:
        yield from table_rows(table)


def load_rows(data: Path, corpus: str, split: str, config: str = TUNES) -> list[dict[str, Any]]:
    return list(iter_rows(data, corpus, split, config))


def load_sheets(data: Path, name: str, split: str) -> list[LeadSheet]:
    return [from_record(row) for row in iter_rows(data, name, split)]
