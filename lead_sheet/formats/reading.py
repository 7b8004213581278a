"""Reading tunes from a file, a link or typed text, whatever the format."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from lead_sheet.errors import InputError, located
from lead_sheet.formats.chart.read import read_chart_with_gaps
from lead_sheet.formats.chart.syntax import GAP
from lead_sheet.formats.chordpro.detect import is_chordpro
from lead_sheet.formats.common.content import Content, NotText, Part, Wanted
from lead_sheet.formats.ireal.link import LINK
from lead_sheet.formats.recognizing import ABC_KEY_FIELD
from lead_sheet.formats.table import READERS, SUFFIXES
from lead_sheet.sheet import LeadSheet
from lead_sheet.system.storage import decode, read_bytes
from lead_sheet.titles import title_key

Source = LeadSheet | str | os.PathLike[str]
Tunes = Iterator[LeadSheet | InputError]  # a broken tune of a book is there as its error

_LONGEST_SUFFIX = 10  # with its dot
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,8}\Z")
_LIKE_A_FILE_NAME = re.compile(r"[\w/\\-]{4,}")  # though it has no suffix
_TITLES_TO_SUGGEST = 3
_PARTIAL_TITLES_TO_SUGGEST = 5


def path_of(source: Source) -> Path | None:
    """The file that `source` names, or None if it is a sheet, a link or typed music."""
    if isinstance(source, LeadSheet):
        return None
    if not isinstance(source, str):
        return Path(source)
    is_music = LINK.match(source) or "|" in source or "\n" in source
    if not is_music and _SUFFIX.search(source[-_LONGEST_SUFFIX:]):
        return Path(source)
    if os.path.isfile(source) or os.path.isdir(source):
        return Path(source)
    return None


def _tunes(content: Content) -> Tunes:
    try:
        reader = next(reader for reader in READERS if reader.takes(content))
        yield from reader.read(content)
    except NotText:
        known = ", ".join(SUFFIXES)
        raise InputError(f"not a format that can be read; those are {known}") from None


def tunes_in_text(text: str, part: Part = None, wanted: Wanted = None) -> Tunes:
    """The tunes in typed or pasted text. For `part` and `wanted`, see `read`."""
    return _tunes(Content(typed=text, part=part, wanted=wanted))


def title_of_file(name: str) -> str:
    """The title that a file's name stands for: "My Tune" for `My_Tune.abc`."""
    return Path(name).stem.replace("_", " ")


def tunes_in_file(data: bytes, name: str, part: Part = None, wanted: Wanted = None) -> Tunes:
    """The tunes in the content of a file called `name`. One with no title takes the file's."""
    if not data.strip():
        raise InputError("the file is empty")
    for tune in _tunes(Content(data, suffix=Path(name).suffix.lower(), part=part, wanted=wanted)):
        if isinstance(tune, LeadSheet) and not tune.title:
            tune = replace(tune, title=title_of_file(name))
        yield tune


def _every_tune(source: Source, path: Path | None, part: Part, wanted: Wanted) -> Tunes:
    if isinstance(source, LeadSheet):
        return iter([source])
    if path:
        return tunes_in_file(read_bytes(path), path.name, part, wanted)
    return tunes_in_text(str(source), part, wanted)


def tunes_in(
    source: Source, *, part: Part = None, title: str | None = None, wanted: Wanted = None
) -> Tunes:
    """Each tune of `source`, or in its place the error that names it. Raises nothing."""
    path = path_of(source)
    try:
        with located(path):
            tunes = _every_tune(source, path, part, wanted)
            if title is not None:
                tunes = _titled(list(tunes), title)
            for tune in tunes:
                if path and isinstance(tune, InputError):
                    tune = InputError(f"{path}: {tune}")
                yield tune
    except InputError as error:
        if isinstance(source, str) and not path and _LIKE_A_FILE_NAME.fullmatch(source):
            yield InputError(f"no such file, and as a chart: {error}")
        else:
            yield error


def _titled(tunes: list[LeadSheet | InputError], title: str) -> Tunes:
    """The tunes with that very title, or else one like it, or else the errors that name it."""
    sheets = [tune for tune in tunes if isinstance(tune, LeadSheet)]
    found = [sheet for sheet in sheets if sheet.title.casefold() == title.strip().casefold()]
    if not found:
        found = [sheet for sheet in sheets if title_key(sheet.title) == title_key(title)]
    if found:
        return iter(found)

    errors = [tune for tune in tunes if isinstance(tune, InputError)]
    broken = [error for error in errors if title.lower() in str(error).lower()]
    if broken:
        return iter(broken)

    titles = [sheet.title for sheet in sheets]
    containing = [name for name in titles if title.casefold() in name.casefold()]
    nearest = containing[:_PARTIAL_TITLES_TO_SUGGEST]
    if not nearest:
        nearest = get_close_matches(title, titles, n=_TITLES_TO_SUGGEST, cutoff=0)
    raise InputError(f"no tune is called {title!r}; nearest: {', '.join(nearest)}")


def read_all(
    source: Source, *, part: Part = None, title: str | None = None, wanted: Wanted = None
) -> list[LeadSheet]:
    """Every tune of a playlist or tune book. Raises if one is broken."""
    return _unbroken(tunes_in(source, part=part, title=title, wanted=wanted))


def read_text(text: str, *, part: Part = None, wanted: Wanted = None) -> list[LeadSheet]:
    """Every tune of typed or pasted text, which is never taken for a path."""
    return _unbroken(tunes_in_text(text, part, wanted))


def _unbroken(tunes: Tunes) -> list[LeadSheet]:
    sheets = []
    for tune in tunes:
        if isinstance(tune, InputError):
            raise tune
        sheets.append(tune)
    return sheets


def read(
    source: Source, *, part: Part = None, title: str | None = None, wanted: Wanted = None
) -> LeadSheet:
    """The one tune in a file, an iReal Pro link or typed text.

    `part` chooses the melody by name or number, and `title` a tune among several. `wanted`
    is "melody" or "chords", for typed text that could be either.
    """
    sheets = read_all(source, part=part, title=title, wanted=wanted)
    if len(sheets) != 1:
        titles = ", ".join(repr(sheet.title) for sheet in sheets[:_TITLES_TO_SUGGEST])
        with located(path_of(source)):
            raise InputError(f"holds {len(sheets)} tunes; choose one by its title, as in {titles}")
    return sheets[0]


def _is_chart_with_gaps(text: str) -> bool:
    if GAP not in text:
        return False
    return not (LINK.search(text) or ABC_KEY_FIELD.search(text) or is_chordpro(text))


def read_with_gaps(
    source: Source, *, part: Part = None, title: str | None = None
) -> tuple[LeadSheet, list[int]]:
    """As `read`, but a typed chart may have a `?` for a chord; gives each one's index too."""
    path = path_of(source)
    with located(path):
        text = ""
        if path and path.suffix.lower() == ".txt":
            text = decode(read_bytes(path))
        elif not path and isinstance(source, str):
            text = source
        if _is_chart_with_gaps(text):
            return read_chart_with_gaps(text, is_file=bool(path))
    return read(source, part=part, title=title, wanted="chords"), []
