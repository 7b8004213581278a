"""Working through many inputs: one bad tune is reported, and the others are still done."""

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from chordsmith.cli.text import printable
from lead_sheet.errors import InputError, located
from lead_sheet.form import unroll
from lead_sheet.formats.record import to_record
from lead_sheet.reading import path_of, tunes_in
from lead_sheet.sheet import LeadSheet
from lead_sheet.writing import WRITERS, write


class UsageError(Exception):
    """Options that do not go together."""


@dataclass(frozen=True)
class Job:
    sheet: LeadSheet
    label: str | None  # what an error calls it
    stem: str  # what its output is called


def tell(message: str) -> None:
    tqdm.write(printable(message), sys.stderr)


def _stem(title: str) -> str:
    """A title as a file name that cannot leave its folder."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", title).strip(". ")[:60] or "untitled"


class Batch:
    def __init__(self, sources: Sequence[str], args: Namespace, played: bool = False) -> None:
        self.failed = False
        self.jobs: list[Job] = []
        self.is_many = len(sources) > 1
        for source in sources:
            path, tunes = path_of(source), list(tunes_in(source, part=args.part, title=args.title))
            alone = len(tunes) == 1 and not args.title
            self.is_many |= len(tunes) > 1
            for tune in tunes:
                with self.reporting(None):
                    if isinstance(tune, InputError):
                        raise tune
                    label = ": ".join(filter(None, [str(path or ""), "" if alone else tune.title]))
                    stem = path.stem if path and alone else _stem(tune.title)
                    with located(label or None):
                        self.jobs.append(Job(unroll(tune) if played else tune, label or None, stem))

    @contextmanager
    def reporting(self, label: str | None) -> Iterator[None]:
        try:
            with located(label):
                yield
        except InputError as error:
            tell(f"error: {error}")
            self.failed = True

    def __iter__(self) -> Iterator[Job]:
        for job in tqdm(self.jobs, unit="tune", leave=False, delay=2, disable=None):
            for remark in job.sheet.remarks:
                tell(f"note: {job.label or job.stem}: {remark}")
            yield job


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of one file, through links or another case."""
    return (stat.st_dev, stat.st_ino) if os.path.exists(path) and (stat := path.stat()) else None


class Guard:
    """Keeps outputs off the inputs."""

    def __init__(self, sources: Sequence[str | None]) -> None:
        paths = (path_of(source) for source in sources if source)
        self.inputs = {_identity(path) for path in paths if path} - {None}

    def check(self, target: Path, advice: str = "") -> None:
        if _identity(target) in self.inputs:
            raise InputError(f"{target} is an input; write somewhere else{advice}")


class Output:
    """Where sheets go: a file, a folder, standard output as JSON, or the terminal."""

    def __init__(self, args: Namespace, sources: Sequence[str | None], is_many: bool) -> None:
        self.args, self.guard = args, Guard([] if args.overwrite else sources)
        self.target = None if args.output is None else Path(args.output)
        self.taken: set[str] = set()
        self.shown = 0
        if self.target is None:
            if args.format:
                raise UsageError("--format needs a folder to write into, given with -o")
            return
        suffix = self.target.suffix.lower().removeprefix(".")
        self.is_folder = (
            os.path.isdir(self.target) or args.output.endswith(("/", os.sep)) or not suffix
        )
        if self.is_folder:
            return
        if suffix not in WRITERS:
            raise UsageError(f"cannot write .{suffix}; the formats are {', '.join(WRITERS)}")
        if args.format not in (None, suffix):
            raise UsageError(f"--format {args.format} contradicts the name {self.target}")
        if is_many:
            raise UsageError("there are several tunes; give -o a folder, or choose with --title")

    def _path(self, target: Path, stem: str, version: str) -> Path:
        if not self.is_folder:
            return target.with_stem(target.stem + version)
        name, copy = stem + version, 1
        while name.casefold() in self.taken:
            name = f"{stem}{version} ({(copy := copy + 1)})"
        self.taken.add(name.casefold())
        return target / f"{name}.{self.args.format or 'musicxml'}"

    def emit(self, sheet: LeadSheet, stem: str, text: str, version: int | None = None) -> None:
        if self.target:
            path = self._path(self.target, stem, f"-{version}" if version else "")
            self.guard.check(path, ", or pass --overwrite")
            write(sheet, path)
            tell(f"wrote {path}")
        if self.args.json:
            print(json.dumps(to_record(sheet) | ({"version": version} if version else {})))
        elif not self.target:
            print("\n" * bool(self.shown) + printable(text))
            self.shown += 1
