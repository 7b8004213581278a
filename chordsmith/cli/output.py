"""Where sheets go: a file, a folder or standard output."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from chordsmith.cli.batch import Batch, UsageError, tell
from chordsmith.cli.destination import File, Folder, Inputs, names_a_file
from chordsmith.cli.text import printable
from lead_sheet.errors import InputError, located
from lead_sheet.formats.pdf.paper import paper_named
from lead_sheet.formats.plain_chart import shown_chart
from lead_sheet.formats.reading import read_all
from lead_sheet.formats.record import to_record
from lead_sheet.formats.setting import Setting
from lead_sheet.formats.table import FORMATS, Binder, format_named
from lead_sheet.formats.writing import (
    format_of,
    ready_to_write,
    remark_on_unmet,
    rendered,
    rendered_blocks,
)
from lead_sheet.remarks import remark
from lead_sheet.sheet import LeadSheet

if TYPE_CHECKING:
    from lead_sheet.formats.books import Book


@contextmanager
def as_usage() -> Iterator[None]:
    """For checking options, where an error is the caller's and no tune's."""
    try:
        yield
    except InputError as error:
        raise UsageError(error) from None


def _setting(args: Namespace) -> Setting:
    return Setting(
        transpose=args.transpose,
        key=args.to_key,
        capo=args.capo,
        tempo=args.tempo,
        choruses=args.choruses,
        accompaniment=args.accompaniment,
        numbers=args.numbers,
        mute=args.mute,
        paper=args.paper,
        arrange=args.arrange,
        diagrams=args.diagrams,
        instrument=args.instrument,
    )


class Output:
    """What a command's output options ask for. `sources` are the inputs that it reads.

    Tunes that go into one PDF are gathered, and `main` calls `write_books` after the command.
    """

    def __init__(self, args: Namespace, sources: Sequence[str | None]) -> None:
        self.args = args
        self.inputs = Inputs(sources)
        self.destination: File | Folder | None = None  # None is standard output
        self.has_shown_a_chart = False
        self.books: dict[Path, Binder] = {}  # one for each version
        args.opened_output = self
        name = (args.format or "musicxml").lower()  # a format's name, or one of its suffixes
        with as_usage():
            self.setting = _setting(args)
            paper_named(args.paper)  # raises if there is no such paper
            self.format = format_named(name)
            if args.output is not None and names_a_file(args.output):
                self.format = format_of(Path(args.output), args.format)
                self.destination = File(Path(args.output), args.overwrite)
            elif args.output is not None:
                suffix = self.format.suffixes[0] if name in FORMATS else name
                self.destination = Folder(Path(args.output), suffix, args.overwrite)
        self._check_options()

    def _check_options(self) -> None:
        args = self.args
        prints_format = args.format and not self.destination
        if prints_format and (args.json or not self.format.is_text):
            raise UsageError(f"--format {args.format} needs a file or folder, given with -o")
        uses_format = args.format or self.destination
        if args.numbers and uses_format and self.format != FORMATS["txt"]:
            raise UsageError("--numbers is for a plain chart: the terminal, or a .txt file")
        if args.paper and self.format != FORMATS["pdf"]:
            raise UsageError("--paper is for a PDF: give -o a .pdf file, or use --format pdf")

    def claim(self, versions: Sequence[int | None] = (None,)) -> None:
        """Settles, before any work is done, whether files that exist may be replaced."""
        if isinstance(self.destination, File):
            self.destination.claim(versions)

    def expect(self, batch: Batch, versions: Sequence[int | None] = (None,)) -> None:
        """Checks that the batch has somewhere to go, and claims its files."""
        if batch.is_many and isinstance(self.destination, File) and not self.format.binder:
            raise UsageError(
                "there are several tunes; give -o a folder or a .pdf file, or choose with --title"
            )
        if batch.jobs:
            self.claim(versions)

    def _written_back(self, sheet: LeadSheet, path: Path, book: "Book") -> bytes:
        """The input at `path`, with `sheet` in place of the tune that it was made from."""
        args = self.args
        title = sheet.title
        if args.title or len(book.tunes) == 1:
            title = read_all(path, part=args.part, title=args.title)[0].title
        asked_format = self.format if args.format or args.numbers else None
        with located(path):
            return book.with_tune(title, sheet, self.setting.unmoved, asked_format)

    def _content(self, sheet: LeadSheet, path: Path) -> Iterable[bytes]:
        """An input that is written over keeps its other tunes."""
        if path in self.inputs:
            from lead_sheet.formats.books import Book

            with located(path):
                book = Book.open(path, self.args.part)
            if book.has_more_to_keep(self.format):
                return [self._written_back(sheet, path, book)]
        return rendered_blocks(sheet, self.format, self.setting.unmoved)

    def _write(self, sheet: LeadSheet, destination: File | Folder, path: Path) -> None:
        if isinstance(destination, File) and self.format.binder:
            book = self.books.get(path) or self.format.binder(self.setting.unmoved)
            book.add(ready_to_write(sheet, self.setting.unmoved))
            self.books[path] = book  # only now, since a book with no tune is not written
        else:
            destination.write(path, self._content(sheet, path))
            tell(f"wrote {path}")

    def write_books(self) -> None:
        """Writes the files whose tunes have been gathered."""
        for path, book in self.books.items():
            assert self.destination
            self.destination.write(path, [book.finished()])
            tell(f"wrote {path}")

    def show_chart(
        self, sheet: LeadSheet, version: int | None = None, more: str = "", in_full: bool = False
    ) -> None:
        """Prints the chart, with its whole heading if `in_full`. See `emit` for the rest."""
        if self.setting.arrange:
            remark("a chart cannot show the arrangement; give -o a .pdf, .musicxml or .mid file")
        if not sheet.chords:
            remark("it has no chords, so its chart is empty; harmonize it first")
        if self.has_shown_a_chart:
            print()
        if version:
            print(f"Version {version}")
        print(printable(shown_chart(sheet, self.setting, in_full)))
        if more and self.setting.instrument:
            print("\nAt concert pitch:", end="")
        if more:
            print(printable(more))
        self.has_shown_a_chart = True

    def emit(self, sheet: LeadSheet, stem: str, version: int | None = None, more: str = "") -> None:
        """Writes or prints one sheet.

        Args:
            sheet: with the setting applied already.
            stem: what its file is called in a folder.
            version: its number, if there are several.
            more: text to go under a chart in the terminal.
        """
        if self.destination:
            self._write(sheet, self.destination, self.destination.path_for(stem, version))
        if self.args.json:
            record = to_record(sheet)
            if version:
                record["version"] = version
            print(json.dumps(record))
            if not self.destination:
                remark_on_unmet(FORMATS["json"], self.setting)
        elif not self.destination and self.args.format:
            sys.stdout.buffer.write(rendered(sheet, self.format, self.setting.unmoved))
        elif not self.destination:
            self.show_chart(sheet, version, more)
