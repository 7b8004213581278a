"""The page's one state: a tune, the chords that were written for it, and the controls.

The browser stores it and a link holds it, so a later release must still open `FORMAT` 1.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from chordsmith.app.controls import DEFAULTS, Controls
from chordsmith.app.sources import Source
from chordsmith.app.takes import Take
from lead_sheet.errors import InputError
from lead_sheet.formats.chart.syntax import GAP

FORMAT = 1


@dataclass(frozen=True)
class Work:
    """Every chord and key in it is in the source's key, whatever key the page shows.

    Attributes:
        part: the number of the part that has the melody; by default the likeliest.
        takes: the versions of the chords. With none, the tune has the source's own.
        version: the index of the take that is shown.
        made_by: "harmonize" or "reharmonize", if one of them wrote the takes.
        harmonized: the take that a reharmonization grew from, unless it grew from the source.
        pins: chords to keep, by "bar:beat". A "?" only ends the pin before it.
    """

    source: Source = Source()
    part: int | None = None
    takes: tuple[Take, ...] = ()
    version: int = 0
    made_by: str = ""
    harmonized: Take | None = None
    pins: Mapping[str, str] = field(default_factory=dict)
    controls: Controls = field(default_factory=DEFAULTS.copy)
    format: int = FORMAT

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Work":
        if data["format"] > FORMAT:
            raise InputError("it was saved by a newer chordsmith; upgrade to open it")
        controls = {name: str(data["controls"].get(name, DEFAULTS[name])) for name in DEFAULTS}
        parsed = {"source": Source(**data["source"]), "takes": tuple(data["takes"])}
        return cls(**{**data, **parsed, "controls": controls})

    def changes_from(self, old: "Work | None") -> dict[str, Any]:
        """The fields that differ, as plain data. A large file is thus not sent back each time."""
        fields = vars(self) | {"source": asdict(self.source)}
        if old is None:
            return fields
        return {name: fields[name] for name in fields if vars(self)[name] != vars(old)[name]}

    @property
    def take(self) -> Take | None:
        return self.takes[self.version] if self.takes else None

    @property
    def pinned_chords(self) -> dict[str, str]:
        return {place: symbol for place, symbol in self.pins.items() if symbol != GAP}

    @property
    def tool(self) -> str:
        return self.controls["tool"]

    def with_controls(self, **values: str) -> "Work":
        return replace(self, controls={**self.controls, **values})

    def with_defaults(self, *names: str) -> "Work":
        return self.with_controls(**{name: DEFAULTS[name] for name in names})
