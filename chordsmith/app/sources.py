"""Where a tune comes from: typed text or an uploaded file. Neither is ever taken for a path."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from lead_sheet.errors import InputError, located
from lead_sheet.formats import musescore
from lead_sheet.formats.chart.read import read_chart
from lead_sheet.formats.chart.syntax import is_title
from lead_sheet.formats.common.content import Wanted
from lead_sheet.formats.common.fields import fields_in
from lead_sheet.formats.ireal.read import LINK, song_links
from lead_sheet.formats.reading import Tunes, tunes_in_file, tunes_in_text
from lead_sheet.limits import check_limit
from lead_sheet.sheet import LeadSheet
from lead_sheet.system.storage import decode

MAX_UPLOAD_BYTES = 10_000_000
MAX_SHOWN_BARS = 512
_MOST_HEADING_LINES = 12
_BROKEN_TUNES_TO_NAME = 3


@dataclass(frozen=True)
class Source:
    """Text, or else a file.

    Attributes:
        wanted: "melody" or "chords", for text that could be either.
        name: the file's.
        data: the file's content, in base64.
    """

    text: str = ""
    wanted: Wanted = None
    name: str = ""
    data: str = ""

    @classmethod
    def of_file(cls, name: str, content: bytes) -> "Source":
        return cls(name=name, data=b64encode(content).decode())

    @cached_property
    def content(self) -> bytes:
        return b64decode(self.data)

    @property
    def is_blank(self) -> bool:
        """Whether it has no music yet, but at most a title and lines such as `Key: G`."""
        lines = [line.strip() for line in self.text.splitlines() if line.strip()]
        if self.name or len(lines) > _MOST_HEADING_LINES or LINK.search(self.text):
            return False
        return all(map(fields_in, lines[1:])) and all(map(_is_heading, lines[:1]))

    def _tunes(self, part: int | None = None) -> Tunes:
        if self.is_blank:
            return iter([replace(read_chart(f"{self.text}\n| N.C. |"), chords=())])
        if self.name:
            return tunes_in_file(self.content, self.name, part)
        return tunes_in_text(self.text, part, self.wanted)

    def read(self, part: int | None = None) -> LeadSheet:
        """Its first tune that can be read. `part` is the number of the melody's part."""
        with located(self.name or None):
            sheets, _ = _sheets_and_errors(self._tunes(part))
            check_limit(len(sheets[0].bars), MAX_SHOWN_BARS, "bars on this page")
        return sheets[0]


def _sheets_and_errors(tunes: Tunes) -> tuple[list[LeadSheet], list[InputError]]:
    """Raises the first error if no tune can be read."""
    found = list(tunes)
    sheets = [tune for tune in found if isinstance(tune, LeadSheet)]
    errors = [tune for tune in found if isinstance(tune, InputError)]
    if not sheets:
        raise errors[0] if errors else InputError("it holds no tune")
    return sheets, errors


def _is_heading(line: str) -> bool:
    return bool(fields_in(line)) or is_title(line)


class Entry(NamedTuple):
    """A tune of a playlist or book, which can be read without the others."""

    title: str
    source: Source


def _playlist(source: Source) -> list[Entry]:
    """An iReal Pro playlist is only cut into its songs, and none of their charts is read."""
    text = source.text
    if b"irealb" in source.content:
        text = decode(source.content)
    return [Entry(title, Source(text=link)) for title, link in song_links(text)]


def _on_its_own(source: Source, tune: LeadSheet) -> Source:
    if not tune.origin:
        return source
    if source.name:
        return Source.of_file(source.name, tune.origin.document)
    return Source(text=tune.origin.document.decode())


def _exported(source: Source) -> Source:
    """MuseScore is slow to start, so its file is turned into MusicXML once."""
    path = PurePath(source.name)
    if not musescore.is_musescore(source.content, path.suffix.lower()):
        return source
    return Source.of_file(f"{path.stem}.musicxml", musescore.exported_musicxml(source.content))


def entries_in(source: Source) -> tuple[list[Entry], list[str]]:
    """Each tune of the source, and a note for those that cannot be read."""
    with located(source.name or None):
        check_limit(len(source.text) + len(source.content), MAX_UPLOAD_BYTES, "bytes")
        songs = _playlist(source)
        if len(songs) > 1:
            return songs, []
        source = _exported(source)
        sheets, errors = _sheets_and_errors(source._tunes())
    if len(sheets) == 1 and not errors:
        return [Entry(sheets[0].title, source)], []
    notes = [f"left out {error}" for error in errors[:_BROKEN_TUNES_TO_NAME]]
    if len(errors) > _BROKEN_TUNES_TO_NAME:
        notes.append(f"{len(errors) - _BROKEN_TUNES_TO_NAME} more tunes cannot be read")
    return [Entry(sheet.title, _on_its_own(source, sheet)) for sheet in sheets], notes
