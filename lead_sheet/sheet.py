"""The lead sheet: music that remembers the file that it came from, and prints as a chart."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from lead_sheet.formats.chart.write import write_chart
from lead_sheet.music import Bar, Change, Jump, Metre, Music, Note, tempo_of

__all__ = ["Bar", "Change", "Jump", "LeadSheet", "Metre", "Note", "Origin", "tempo_of"]


@dataclass(frozen=True)
class Origin:
    """The file that a sheet was read from, kept so that chords can be written back into it."""

    format: Literal["musicxml", "abc", "chordpro", "lab"]
    document: bytes = field(repr=False)
    part: int
    as_read: LeadSheet = field(repr=False)
    attachments: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class LeadSheet(Music):
    """A tune. Time runs from the start of the first written bar, in written order."""

    origin: Origin | None = field(default=None, compare=False, repr=False)
    # The parts, tracks or voices of its file, of which one was read as the melody.
    part_names: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)

    @property
    def is_score(self) -> bool:
        """A MusicXML file is a score even if it has only chords."""
        is_musicxml = self.origin is not None and self.origin.format == "musicxml"
        return is_musicxml or super().is_score

    def __str__(self) -> str:
        return write_chart(self)
