"""To and from music21, by way of MusicXML, since its own chord parser misreads `Bb7`."""

from typing import TYPE_CHECKING, Any

from lead_sheet.formats.musicxml.read import read_musicxml
from lead_sheet.formats.musicxml.write import write_musicxml
from lead_sheet.sheet import LeadSheet

if TYPE_CHECKING:
    from music21.stream import Score, Stream


def to_music21(sheet: LeadSheet) -> "Score":
    """Needs the `music21` extra."""
    from music21 import converter, stream

    score = converter.parseData(write_musicxml(sheet).decode(), format="musicxml")
    assert isinstance(score, stream.Score)
    return score


def from_music21(music: "Stream[Any]", part: str | int | None = None) -> LeadSheet:
    from music21.musicxml.m21ToXml import GeneralObjectExporter

    return read_musicxml(GeneralObjectExporter(music).parse(), part)
