"""The choices in the page's menus, taken from the tables that define them."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from chordsmith.app.controls import MAX_VERSIONS
from chordsmith.app.sources import Entry, Source, entries_in
from chordsmith.changes.loaded_model import load_chord_model
from chordsmith.melody.loaded_model import load_harmonizer
from chordsmith.reharmonizing.idioms import IDIOMS
from lead_sheet.formats.chart.write import NUMBERS
from lead_sheet.formats.pdf.paper import PAPERS
from lead_sheet.formats.table import FORMATS
from lead_sheet.limits import MAX_CAPO, MAX_CHORUSES
from lead_sheet.playing.instruments import MELODY_INSTRUMENTS
from lead_sheet.playing.styles import ACCOMPANIMENTS
from lead_sheet.theory.fingering.instruments import INSTRUMENTS

Options = list[tuple[str, str]]  # each has its value and its label

_CHART = """Side Door
Style: Medium Swing
[A]
| Cmaj7 | Em7 A7 | Dm7 | G7 |
| Cmaj7 | Gm7 C7 | Fmaj7 | Bb7 |
[B]
| Abmaj7 | Bm7 E7 | Amaj7 | Dm7 G7 |
| Em7 | Ebdim7 | Dm7 Db7 | Cmaj7 |"""


def examples() -> list[Entry]:
    """The page opens on the first."""
    book = Path(__file__).with_name("examples.abc").read_text(encoding="utf-8")
    melodies, _ = entries_in(Source(book))
    return [*melodies, Entry("Side Door (chords)", Source(_CHART))]


def _named(names: Iterable[object]) -> Options:
    return [(str(name), str(name)[:1].upper() + str(name)[1:]) for name in names]


def _formats() -> Options:
    numbered = [(name, f"Chart in {name.capitalize()} numbers") for name in NUMBERS]
    return [(name, kind.label) for name, kind in FORMATS.items()] + numbered


def menus() -> dict[str, Any]:
    """`options` follow those that index.html has in the menu of that name."""
    chord_model = load_chord_model()
    options = {
        "style": _named(load_harmonizer().styles),
        "idiom": _named(sorted(IDIOMS)),
        "feel": _named(chord_model.styles),
        "composer": _named(sorted(chord_model.composers)),
        "versions": _named(range(1, MAX_VERSIONS + 1)),
        "capo": [(str(fret), f"Fret {fret}") for fret in range(1, MAX_CAPO + 1)],
        "choruses": _named(range(1, MAX_CHORUSES + 1)),
        "accompaniment": _named(name for name in ACCOMPANIMENTS if name != "auto"),
        "diagrams": _named(INSTRUMENTS),
        "instrument": [(name, each.label) for name, each in MELODY_INSTRUMENTS.items()],
        "paper": _named(PAPERS),
        "format": _formats(),
    }
    listed = [{"title": title, "source": asdict(source)} for title, source in examples()]
    return {"options": options, "examples": listed}
