"""Running a builder, and writing a folder that `load_dataset` opens."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
import yaml

from datasets_scripts.corpora import BUILDERS
from datasets_scripts.corpora.base import CorpusBuilder
from datasets_scripts.screens.training import (
    MELODY_CORPORA,
    TrainingScreen,
    chart_screen,
    melody_screen,
)
from datasets_scripts.sources import content_digest
from datasets_scripts.split import SPLITS
from datasets_scripts.store import (
    FORMAT_VERSION,
    LICENCE,
    OWN_TUNES,
    REPORT,
    TUNES,
    is_built,
    load_report,
)
from lead_sheet.errors import InputError, located
from lead_sheet.system.storage import staged


def _card_configs(builder: type[CorpusBuilder], folder: Path) -> list[dict[str, Any]]:
    """The card's `configs`, which tell `load_dataset` where each split lies."""
    # `load_dataset` keys its cache on this block, so the digest keeps it from serving old rows.
    contents = {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}
    digest = content_digest(contents)
    configs: list[dict[str, Any]] = []
    for config in builder.CONFIGS:
        files = []
        for split in SPLITS:
            path = f"{config}/{split}.parquet"
            if (folder / path).exists():
                files.append({"split": split, "path": path})
        if files:
            is_first = not configs
            configs.append(
                {
                    "config_name": config,
                    "data_files": files,
                    "default": is_first,
                    "description": digest,
                }
            )
    return configs


def _card(name: str, builder: type[CorpusBuilder], folder: Path) -> str:
    header = yaml.safe_dump({"configs": _card_configs(builder, folder)})
    lines = ["---", f"{header}---", "", f"# {name}", ""]
    if builder.CREDIT:
        lines += [f"{builder.CREDIT}.", f"Terms: {builder.TERMS}."]
    repository = builder.repository()
    if repository:
        lines.append(f"From https://github.com/{repository}.")
    return "\n".join([*lines, ""])


def _write_card_and_report(folder: Path, name: str, report: dict[str, Any]) -> None:
    card = _card(name, BUILDERS[report["corpus"]], folder)
    (folder / "README.md").write_text(card, encoding="utf-8")
    (folder / REPORT).write_text(json.dumps(report, indent=1), encoding="utf-8")


def is_screened_widely(corpus: str) -> bool:
    """Whether its training melodies are checked against every corpus.

    OpenEWLD's are not, since Li and Sung's recipes take them as they are.
    """
    return corpus != "openewld" and corpus in (*MELODY_CORPORA, OWN_TUNES)


def _remove_repeats(folder: Path, report: dict[str, Any], screen: TrainingScreen) -> None:
    """Take from the training split what `screen` finds, and name it in `report`."""
    path = folder / TUNES / "train.parquet"
    if not path.exists():
        return
    table = pq.read_table(path)
    originals = screen.originals(table)
    for title, original in zip(table["title"].to_pylist(), originals, strict=True):
        if original:
            report["removed"].append({"title": title, "repeats": original})
    kept = table.filter([original is None for original in originals])
    report["tunes"]["train"] = len(kept)
    if not any(report["tunes"].values()):
        raise InputError("no tune could be used; each repeats a held-out or rated song")
    if len(kept):
        pq.write_table(kept, path)
    else:
        path.unlink()


def screen_built(data: Path, name: str, screen: TrainingScreen) -> dict[str, Any]:
    """Replace a dataset with one whose training split has passed `screen`; returns its report."""
    report = load_report(data, name)
    with located(data / name), staged(data / name) as folder:
        shutil.copytree(data / name, folder)
        _remove_repeats(folder, report, screen)
        _write_card_and_report(folder, name, report)
    return report


def _write_tables(first: CorpusBuilder, folder: Path, cache: str) -> None:
    """Write each config that has rows. The source is read once, by the builder `first`."""
    kind = type(first)
    for config in kind.CONFIGS:
        builder = kind(first.files, first.screen, config, built=first.built, cache_dir=cache)
        builder.report = first.report
        # With no rows in the first config, `download_and_prepare` says why there are none.
        if config == kind.CONFIGS[0] or builder.splits():
            builder.download_and_prepare()
            (folder / config).mkdir(parents=True)
            for split, rows in builder.as_dataset().items():
                rows.to_parquet(folder / config / f"{split}.parquet")


def build(
    corpus: str,
    data: Path,
    source: Path | None = None,
    name: str = "",
    references: Path | None = None,
    screen_later: bool = False,
) -> dict[str, Any]:
    """Write `data/NAME` whole or not at all, and return its report.

    Args:
        corpus: one of `BUILDERS`.
        data: the folder of built datasets.
        source: a local archive, folder or file, in place of the download.
        name: the dataset's folder in `data`; by default the corpus's name.
        references: the folder of the corpora that it is screened against; by default `data`.
        screen_later: the caller will run `screen_built`, once the other corpora are there.
    """
    kind = BUILDERS[corpus]
    name = name or corpus
    target = data / name
    if target.exists() and not is_built(data, name):
        raise InputError(f"{target} exists and is not a built dataset; choose another --data")
    if source and source.resolve().is_relative_to(target.resolve()):
        raise InputError(f"{source} lies inside {target}, which would be replaced")
    if kind.REFERENCE and corpus != OWN_TUNES and not is_built(data, kind.REFERENCE):
        raise InputError(
            f"build {kind.REFERENCE} first: {corpus} is checked against its test tunes"
        )
    references = references or data
    screen = chart_screen(references) if kind.REFERENCE == "ireal" else melody_screen(references)
    with tempfile.TemporaryDirectory() as cache, located(target), staged(target) as folder:
        builder = kind(source, screen, built=references, cache_dir=cache)
        _write_tables(builder, folder, cache)
        if builder.licence:
            (folder / LICENCE).write_bytes(builder.licence)
        report: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "corpus": corpus,
            "content": builder.content,
            "tunes": {split: len(builder.report.tunes[split]) for split in SPLITS},
            "unreadable": builder.report.unreadable,
            "removed": builder.report.removed,
        }
        if is_screened_widely(corpus) and not screen_later:
            wide_screen = TrainingScreen(references)
            if corpus != OWN_TUNES:
                wide_screen.hold_out(folder)
            _remove_repeats(folder, report, wide_screen)
        _write_card_and_report(folder, name, report)
    return report


def describe(folder: Path, report: dict[str, Any]) -> str:
    """The counts, and every tune that was left out."""
    counts = ", ".join(f"{count} {split}" for split, count in report["tunes"].items())
    unreadable, removed = report["unreadable"], report["removed"]
    lines = [f"{folder}: {counts}; {len(unreadable)} unreadable, {len(removed)} removed"]
    lines += [f"  unreadable: {fault}" for fault in unreadable]
    lines += [f"  removed: {tune['title']} (repeats {tune['repeats']})" for tune in removed]
    return "\n".join(lines)
