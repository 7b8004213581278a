"""To and from music21, by way of MusicXML, since its own chord parser misreads `Bb7`."""

from typing import TYPE_CHECKING, Any

from lead_sheet.formats.musicxml.document import parse_score
from lead_sheet.formats.musicxml.elements import whole_number
from lead_sheet.formats.musicxml.read import read_musicxml
from lead_sheet.formats.musicxml.write import write_musicxml
from lead_sheet.formats.xml_tree.writing import xml_text
from lead_sheet.sheet import LeadSheet
from lead_sheet.system.extras import needs

if TYPE_CHECKING:
    from music21.stream import Score, Stream


def to_music21(sheet: LeadSheet) -> "Score":
    """The sheet as a music21 score. Needs the `music21` extra."""
    with needs("music21"):
        from music21 import converter, stream

    document = parse_score(write_musicxml(sheet))
    for degree in document.iterfind(".//degree[degree-type='add'][degree-value='7']"):
        # To music21 an added seventh is major, and to the standard minor.
        for alter in degree.iter("degree-alter"):
            alter.text = str(max(whole_number(degree, "degree-alter", 0) - 1, -1))
    score = converter.parseData(xml_text(document), format="musicxml")
    assert isinstance(score, stream.Score)
    return score


def from_music21(music: "Stream[Any]", part: str | int | None = None) -> LeadSheet:
    """A music21 stream as a sheet. Needs the `music21` extra."""
    with needs("music21"):
        from music21.musicxml.m21ToXml import GeneralObjectExporter

    document = parse_score(GeneralObjectExporter(music).parse())
    for element in (*document.iter("movement-title"), *document.iter("creator")):
        if element.text in ("Music21 Fragment", "Music21"):  # what it fills in for no metadata
            element.text = ""
    return read_musicxml(xml_text(document).encode(), part)
