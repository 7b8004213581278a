"""How usual an edit is: whether jazz charts make it, where a plain lead sheet has the old chord."""

from chordsmith.reharmonizing.cues import cues_of
from chordsmith.reharmonizing.options import Option, bars_changed
from chordsmith.reharmonizing.precedent_weights import WEIGHTS
from chordsmith.reharmonizing.workbench import Workbench
from lead_sheet.theory.moves.edit import EXTENSION

_MELODY_WEIGHT = 0.7  # of the harmonizer's gain for each bar that changes


def log_odds(bench: Workbench, option: Option, melody_gain: float) -> float:
    """The log of how many times likelier a jazz chart is to have the new chords than the old one.

    `melody_gain` is the harmonizer's opinion of the edit.
    """
    site = option.site
    written = bench.given.chord_at(site.start) if site.move == EXTENSION else None
    tune = bench.tune if bench.given.notes else None
    cues = cues_of(site, option.edit, written or site.chord, tune)
    from_cues = sum(WEIGHTS.get(cue, 0) * share for cue, share in cues.items())
    return from_cues + _MELODY_WEIGHT * melody_gain / bars_changed(bench, option)
