"""What all builders share: their source, the split, the screens and the report."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

import datasets
from datasets import Features
from tqdm.auto import tqdm

from datasets_scripts.corpora.columns import SHEET_COLUMNS, Row
from datasets_scripts.screens.runs import MelodyScreen, Screen
from datasets_scripts.sources import (
    Files,
    Pin,
    content_digest,
    corpus_digest,
    downloaded_corpus,
    local_corpus,
    without_top_folder,
)
from datasets_scripts.split import SPLITS, split_of
from datasets_scripts.store import FORMAT_VERSION, TUNES, load_report
from lead_sheet.errors import InputError, located
from lead_sheet.formats.reading import title_of_file
from lead_sheet.formats.record import to_record
from lead_sheet.limits import MAX_FILE_BYTES, check_limit
from lead_sheet.sheet import LeadSheet
from lead_sheet.titles import title_key

_FAULTS_SHOWN = 5  # when no tune at all could be used


@dataclass
class Tune:
    """What a builder reads. A sheet with no title is given that of its file."""

    sheet: LeadSheet
    columns: Row = field(default_factory=dict)  # beyond those that every corpus has


@dataclass
class Report:
    """What became of each tune of the source."""

    tunes: dict[str, list[Tune]] = field(default_factory=lambda: defaultdict(list))  # by split
    unreadable: list[str] = field(default_factory=list)
    removed: list[dict[str, str]] = field(default_factory=list)


@dataclass
class CorpusConfig(datasets.BuilderConfig):
    content: str = ""  # a digest, so that a changed source is never served from the cache


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """A corpus of lead sheets. A subclass names its files and reads one of them.

    `source` is a local archive, folder or file; without it the pinned commit is downloaded.
    Training tunes that repeat one of the `screen`'s are left out. `built` is the folder that
    holds the datasets which this one is made from, if there are any.
    """

    BUILDER_CONFIG_CLASS = CorpusConfig
    CONFIGS: ClassVar[tuple[str, ...]] = (TUNES,)
    PATTERN: ClassVar[str]  # a regular expression for the paths of the files that are read
    PIN: ClassVar[Pin | None] = None  # where it is downloaded from
    CREDIT: ClassVar[str] = ""  # what it is and who made it, for the cards
    TERMS: ClassVar[str] = ""  # as its source states them
    LICENSE: ClassVar[str | None] = None  # as the Hub names it, if the terms allow republishing
    NEVER_REPUBLISH: ClassVar[bool] = False  # not even when its name is given
    MADE_FROM: ClassVar[tuple[str, ...]] = ()  # built datasets that it reads
    # The corpus whose held-out tunes must not be repeated, and which is therefore built first:
    # "openewld" for a corpus of melodies, and "ireal" for one of charts.
    REFERENCE: ClassVar[str | None] = None
    COLUMNS: ClassVar[dict[str, Any]] = {}  # beyond those that every corpus has

    def __init__(
        self,
        source: str | Path | Files | None = None,
        screen: Screen | None = None,
        config_name: str | None = None,
        built: str | Path = "data",
        **kwargs: Any,
    ) -> None:
        if config_name not in (None, *self.CONFIGS):
            raise InputError(f"no config {config_name!r}; there are {', '.join(self.CONFIGS)}")
        self.built = Path(built)
        self.licence: bytes | None = None  # the text that came with a pinned corpus's files
        made_from = [load_report(self.built, name) for name in self.MADE_FROM]
        if source is None:
            self.files = self.default_files()
        elif isinstance(source, dict):
            self.files = source
        else:
            self.files = self.files_in(Path(source))
        self.screen = screen or MelodyScreen([])
        ingredients = f"{FORMAT_VERSION} {self.content} {self.screen.digest} {made_from}"
        content = hashlib.sha256(ingredients.encode()).hexdigest()
        super().__init__(config_name=config_name or self.CONFIGS[0], content=content, **kwargs)

    @classmethod
    def repository(cls) -> str | None:
        """Where on GitHub its music comes from, for a card to link to."""
        return cls.PIN.repository if cls.PIN else None

    def default_files(self) -> Files:
        """The files that it is built from when no source is given."""
        if self.PIN is None:
            raise InputError("name the lead sheets with --source")
        files, self.licence = downloaded_corpus(self.PIN)
        return files

    def files_in(self, source: Path) -> Files:
        """Its files in a local archive, folder or file."""
        files, licence = local_corpus(source, self.PATTERN)
        if self.PIN is None:
            return files
        self.licence = licence
        return self.PIN.choose(files)

    @cached_property
    def content(self) -> str:
        """The digest of its source."""
        return corpus_digest(self.files) if self.PIN else content_digest(self.files)

    def music_files(self) -> Iterable[PurePosixPath]:
        """The files that are given to `read`, if some of the others are only tables."""
        return self.files

    def read(self, path: PurePosixPath) -> Iterable[Tune | InputError]:
        """The tunes in `self.files[path]`, with an error in place of each that is unreadable."""
        raise NotImplementedError

    def own_screen(self, held_out: list[Tune]) -> Callable[[Tune], str | None]:
        """A function that gives the title of the held-out tune that a training tune repeats.

        `held_out` are this corpus's own, which matter if it is the reference for others.
        """
        return lambda tune: self.screen.repeated_by(tune.sheet)

    def rows(self, tune: Tune, split: str) -> Iterable[Row]:
        """The tune's rows in the config that is being built."""
        row = to_record(tune.sheet)
        row["title_key"] = title_key(tune.sheet.title)
        return [row | tune.columns]

    def columns(self) -> dict[str, Any]:
        return SHEET_COLUMNS | self.COLUMNS

    def _add_file(self, path: PurePosixPath, report: Report) -> None:
        check_limit(len(self.files[path]), MAX_FILE_BYTES, "bytes a file")
        for tune in self.read(path):
            if isinstance(tune, InputError):
                report.unreadable.append(f"{path}: {tune}")
                continue
            if not tune.sheet.title:  # or all such tunes would fall on one side of the split
                tune.sheet = replace(tune.sheet, title=title_of_file(path.name))
            tune.columns.setdefault("file", without_top_folder(path).as_posix())
            tune.sheet = replace(tune.sheet, origin=None)  # or every document would stay in memory
            report.tunes[split_of(tune.sheet.title)].append(tune)

    @cached_property
    def report(self) -> Report:
        """Reads every file, splits the tunes, and screens those for training."""
        report = Report()
        for path in tqdm(list(self.music_files()), f"Reading {self.name}", unit="file"):
            try:
                with located(path):
                    self._add_file(path, report)
            except InputError as error:
                report.unreadable.append(str(error))
        repeated_by = self.own_screen(report.tunes["validation"] + report.tunes["test"])
        for tune in report.tunes.pop("train", []):
            original = repeated_by(tune)
            if original:
                report.removed.append({"title": tune.sheet.title, "repeats": original})
            else:
                report.tunes["train"].append(tune)
        return report

    def splits(self) -> list[str]:
        """The splits that have rows."""
        return [split for split in SPLITS if next(self._generate_examples(split), None)]

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=Features(self.columns()), license=self.TERMS)

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        splits = self.splits()
        if not splits:
            faults = self.report.unreadable[:_FAULTS_SHOWN]
            raise InputError("; ".join(["no tune could be used", *faults]))
        return [datasets.SplitGenerator(split, {"split": split}) for split in splits]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, Row]]:
        return enumerate(row for tune in self.report.tunes[split] for row in self.rows(tune, split))
