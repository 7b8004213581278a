"""The formats: an entry in `READERS` for each that is read, and in `FORMATS` if it is written.

The command line, the app and the corpus of a user's own folder all take their formats from here.
Each reader and writer imports its own format, so that a program waits only for those that it uses.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from lead_sheet.errors import InputError
from lead_sheet.formats import musescore, recognizing
from lead_sheet.formats.chart.read import read_chart
from lead_sheet.formats.chordpro.detect import is_chordpro
from lead_sheet.formats.common.content import Content
from lead_sheet.formats.lab.rows import is_lab
from lead_sheet.formats.typed_melody import read_typed_melody
from lead_sheet.sheet import LeadSheet

if TYPE_CHECKING:
    from lead_sheet.formats.setting import Setting

_XML_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_CHORDPRO_SUFFIXES = ("cho", "chordpro", "chopro", "crd", "pro")
# Which of a setting's options for players a format can follow.
_IN_A_SCORE = ("arrange", "diagrams", "instrument", "analysis")
_IN_A_CHART = ("diagrams", "instrument")
_IN_SOUND = ("arrange",)


@dataclass(frozen=True)
class Reader:
    """How a format is read. It takes a file with one of its suffixes, or content that it knows.

    Args:
        read: gives each tune of the content. In a book, a broken tune is given as its error.
        suffixes: of the files that are always in this format, without the dot.
        recognizes: whether typed text, or a file with another suffix, is in this format.
    """

    read: Callable[[Content], Iterable[LeadSheet | InputError]]
    suffixes: tuple[str, ...] = ()
    recognizes: Callable[[Content], bool] | None = None

    def takes(self, content: Content) -> bool:
        if content.suffix and content.suffix.removeprefix(".") in self.suffixes:
            return True
        return self.recognizes is not None and self.recognizes(content)


class Binder(Protocol):
    """A file that takes tunes one by one, each with the setting's key, capo and tempo."""

    def add(self, sheet: LeadSheet) -> None: ...

    def finished(self) -> bytes: ...


@dataclass(frozen=True)
class Format:
    """How a format is written.

    Args:
        label: its name in the app's list of downloads.
        suffixes: without the dot. New files get the first.
        write: gives the file's content, for a sheet that has the setting's key, capo and tempo.
        is_text: whether it can be printed in a terminal.
        binder: starts a file of many tunes, in a format that has such files.
        follows: those of the options `arrange`, `diagrams` and `instrument` that it can hold, and
            `analysis` if it shows the marks of one.
    """

    label: str
    suffixes: tuple[str, ...]
    write: Callable[[LeadSheet, Setting], bytes | str | Iterator[bytes]]
    is_text: bool = True
    binder: Callable[[Setting], Binder] | None = None
    follows: tuple[str, ...] = ()


def _read_musescore(content: Content) -> list[LeadSheet]:
    from lead_sheet.formats.musicxml.read import read_musicxml

    return [read_musicxml(musescore.exported_musicxml(content.data), content.part)]


def _read_mxl(content: Content) -> list[LeadSheet]:
    from lead_sheet.formats.musicxml.archive import unzip
    from lead_sheet.formats.musicxml.read import read_musicxml

    score, attachments = unzip(content.data)
    return [read_musicxml(score, content.part, attachments)]


def _read_midi(content: Content) -> list[LeadSheet]:
    from lead_sheet.formats.midi.read import read_midi

    return [read_midi(content.data, content.part)]


def _read_musicxml(content: Content) -> list[LeadSheet]:
    from lead_sheet.formats.musicxml.read import read_musicxml

    return [read_musicxml(content.data, content.part)]


def _read_musicxml_text(content: Content) -> list[LeadSheet]:
    """The text is decoded already, so the encoding that it declares no longer holds."""
    from lead_sheet.formats.musicxml.read import read_musicxml

    score = _XML_DECLARATION.sub("", content.text)
    return [read_musicxml(score.encode(errors="replace"), content.part)]


def _read_songs(content: Content) -> Iterable[LeadSheet | InputError]:
    from lead_sheet.formats.chordpro.read import read_chordpro

    return read_chordpro(content.text, content.is_file)


def _read_ireal(content: Content) -> Iterable[LeadSheet | InputError]:
    from lead_sheet.formats.ireal.read import read_ireal

    return read_ireal(content.text)


def _refuse_web_page(content: Content) -> list[LeadSheet]:
    raise InputError("this page holds no iReal Pro link")


def _read_abc(content: Content) -> Iterable[LeadSheet | InputError]:
    from lead_sheet.formats.abc.read import read_abc

    return read_abc(content.text, content.part)


def _read_lab(content: Content) -> list[LeadSheet]:
    from lead_sheet.formats.lab.read import read_lab

    return [read_lab(content.text, content.is_file)]


# The first reader that takes the content reads it, so the surest signs come first. A format that
# is not text comes before all that look at `content.text`, which refuses anything else.
READERS = (
    Reader(
        _read_musescore,
        recognizes=lambda content: musescore.is_musescore(content.data, content.suffix or ""),
    ),
    Reader(_read_mxl, recognizes=recognizing.is_zip),
    Reader(_read_midi, suffixes=("mid", "midi", "kar", "rmi"), recognizes=recognizing.is_midi),
    Reader(
        _read_musicxml, suffixes=("musicxml", "xml", "mxl"), recognizes=recognizing.is_musicxml_file
    ),
    Reader(_read_songs, suffixes=(*_CHORDPRO_SUFFIXES, "onsong")),
    Reader(_read_ireal, recognizes=recognizing.has_ireal_link),
    Reader(_read_musicxml_text, recognizes=recognizing.is_musicxml_text),
    Reader(_refuse_web_page, recognizes=recognizing.is_web_page),
    Reader(_read_abc, suffixes=("abc",), recognizes=recognizing.is_abc),
    Reader(_read_lab, suffixes=("lab",), recognizes=lambda content: is_lab(content.text)),
    Reader(_read_songs, recognizes=lambda content: is_chordpro(content.text)),
    Reader(
        lambda content: [read_typed_melody(content.text)],
        recognizes=recognizing.is_typed_melody,
    ),
    Reader(
        lambda content: [read_chart(content.text, content.is_file)],
        recognizes=lambda content: True,  # any other text is taken for a chart
    ),
)
# The suffixes of the files that are read. For the last ones, the content decides the format.
SUFFIXES = (
    *(f".{suffix}" for reader in READERS for suffix in reader.suffixes),
    *musescore.SUFFIXES,
    *(".irealb", ".irealbook", ".html", ".htm", ".txt"),
)


def _write_musicxml(sheet: LeadSheet, setting: Setting) -> bytes:
    from lead_sheet.formats.musicxml.write import write_musicxml

    return write_musicxml(sheet, setting.scoring(sheet))


def _write_mxl(sheet: LeadSheet, setting: Setting) -> bytes:
    from lead_sheet.formats.musicxml.write import write_mxl

    return write_mxl(sheet, setting.scoring(sheet))


def _write_html(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.sound import player_page

    return player_page(sheet, setting)


def _pdf_book(setting: Setting) -> Binder:
    from lead_sheet.formats.pdf.book import PdfBook

    return PdfBook(setting)


def _write_pdf(sheet: LeadSheet, setting: Setting) -> bytes:
    book = _pdf_book(setting)
    book.add(sheet)
    return book.finished()


def _write_svg(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.engraving.svg import write_svg

    return write_svg(sheet, setting.scoring(sheet))


def _write_midi(sheet: LeadSheet, setting: Setting) -> bytes:
    from lead_sheet.formats.sound import played_midi

    return played_midi(sheet, setting)


def _write_wav(sheet: LeadSheet, setting: Setting) -> Iterator[bytes]:
    from lead_sheet.formats.sound import played_wav

    return played_wav(sheet, setting)


def _write_abc(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.abc.write import write_abc

    return write_abc(sheet, setting.chart_scoring(sheet).instrument)


def _write_chordpro(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.chordpro.write import write_chordpro

    return write_chordpro(sheet, setting.chart_scoring(sheet))


def _write_chart(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.plain_chart import chart_file

    return chart_file(sheet, setting)


def _write_ireal_page(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.ireal.write import ireal_page

    return ireal_page(sheet)


def _write_irealb(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.ireal.write import write_ireal

    return write_ireal(sheet, "irealb")


def _write_irealbook(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.ireal.write import write_ireal

    return write_ireal(sheet, "irealbook")


def _write_lab(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.lab.write import write_lab
    from lead_sheet.playing.choruses import as_played

    return write_lab(as_played(sheet, setting.choruses))


def _write_json(sheet: LeadSheet, setting: Setting) -> str:
    from lead_sheet.formats.record import to_record

    return json.dumps(to_record(sheet)) + "\n"


# By the names that `--format` takes.
FORMATS = {
    "musicxml": Format("MusicXML", ("musicxml", "xml"), _write_musicxml, follows=_IN_A_SCORE),
    "mxl": Format("Compressed MusicXML", ("mxl",), _write_mxl, is_text=False, follows=_IN_A_SCORE),
    "html": Format("Page to print and play", ("html", "htm"), _write_html, follows=_IN_A_SCORE),
    "pdf": Format(
        "PDF", ("pdf",), _write_pdf, is_text=False, binder=_pdf_book, follows=_IN_A_SCORE
    ),
    "svg": Format("SVG picture", ("svg",), _write_svg, follows=_IN_A_SCORE),
    "midi": Format("MIDI", ("mid", "midi"), _write_midi, is_text=False, follows=_IN_SOUND),
    "wav": Format("WAV", ("wav",), _write_wav, is_text=False, follows=_IN_SOUND),
    "abc": Format("ABC", ("abc",), _write_abc, follows=("instrument",)),
    "chordpro": Format("ChordPro", _CHORDPRO_SUFFIXES, _write_chordpro, follows=_IN_A_CHART),
    "txt": Format("Plain chart", ("txt",), _write_chart, follows=(*_IN_A_CHART, "analysis")),
    "ireal": Format("iReal Pro page", ("ireal.html",), _write_ireal_page),
    "irealb": Format("irealb:// link", ("irealb",), _write_irealb),
    "irealbook": Format("irealbook:// link", ("irealbook",), _write_irealbook),
    "lab": Format("Harte labels", ("lab",), _write_lab),
    "json": Format("JSON", ("json",), _write_json, follows=("analysis",)),
}
BY_SUFFIX = {suffix: kind for kind in FORMATS.values() for suffix in kind.suffixes}


def format_named(name: str) -> Format:
    """The format to write, by its own name or any of its suffixes."""
    kind = FORMATS.get(name.lower()) or BY_SUFFIX.get(name.lower())
    if kind is None:
        raise InputError(f"cannot write {name!r}; the formats are {', '.join(FORMATS)}")
    return kind
