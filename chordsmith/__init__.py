"""Harmony models for musicians: chords for a melody, new changes, analysis and choruses."""

# ruff: noqa: F401

from importlib import import_module
from typing import TYPE_CHECKING

from lead_sheet.errors import InputError

__version__ = "0.3.0"

# The module of each public name. It is imported when the name is first used, so that a program
# waits only for what it needs.
_MODULES = {
    "Analysis": "chordsmith.analysing.tune",
    "Chord": "lead_sheet.theory.chord",
    "Complexity": "chordsmith.changes.surprise",
    "Key": "lead_sheet.theory.key",
    "LeadSheet": "lead_sheet.sheet",
    "Setting": "lead_sheet.formats.setting",
    "Steering": "chordsmith.melody.steering",
    "Suggestion": "chordsmith.changes.suggesting",
    "analyse": "chordsmith.analysing.tune",
    "complexity": "chordsmith.changes.surprise",
    "convert": "lead_sheet.formats.writing",
    "estimate_key": "lead_sheet.theory.tonality",
    "for_each": "chordsmith.runtime.batching",
    "from_music21": "lead_sheet.formats.music21_bridge",
    "generate": "chordsmith.changes.generating",
    "harmonize": "chordsmith.melody.harmonizing",
    "harmonize_versions": "chordsmith.melody.harmonizing",
    "read": "lead_sheet.formats.reading",
    "read_all": "lead_sheet.formats.reading",
    "read_text": "lead_sheet.formats.reading",
    "reharmonize": "chordsmith.reharmonizing.versions",
    "reharmonize_versions": "chordsmith.reharmonizing.versions",
    "render": "lead_sheet.formats.writing",
    "suggest": "chordsmith.changes.suggesting",
    "to_music21": "lead_sheet.formats.music21_bridge",
    "transpose": "lead_sheet.theory.transposition",
    "unroll": "lead_sheet.form",
    "write": "lead_sheet.formats.writing",
}
__all__ = sorted(["InputError", *_MODULES])

if TYPE_CHECKING:  # the same names, for editors and type checkers
    from chordsmith.analysing.tune import Analysis, analyse
    from chordsmith.changes.generating import generate
    from chordsmith.changes.suggesting import Suggestion, suggest
    from chordsmith.changes.surprise import Complexity, complexity
    from chordsmith.melody.harmonizing import harmonize, harmonize_versions
    from chordsmith.melody.steering import Steering
    from chordsmith.reharmonizing.versions import reharmonize, reharmonize_versions
    from chordsmith.runtime.batching import for_each
    from lead_sheet.form import unroll
    from lead_sheet.formats.music21_bridge import from_music21, to_music21
    from lead_sheet.formats.reading import read, read_all, read_text
    from lead_sheet.formats.setting import Setting
    from lead_sheet.formats.writing import convert, render, write
    from lead_sheet.sheet import LeadSheet
    from lead_sheet.theory.chord import Chord
    from lead_sheet.theory.key import Key
    from lead_sheet.theory.tonality import estimate_key
    from lead_sheet.theory.transposition import transpose
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
