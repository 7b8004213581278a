"""Fit how usual each edit is in jazz charts, on the training pairs of plain and jazz changes."""

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from evaluate_suite.reporting.fitted_weights import fit_and_write
from lead_sheet.errors import command
from lead_sheet.system.extras import script_needs

with script_needs("evaluate"):
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    from chordsmith.reharmonizing.cues import Cues, cues_of
    from chordsmith.reharmonizing.options import Option, options_in
    from chordsmith.reharmonizing.wishes import Wishes
    from chordsmith.reharmonizing.workbench import Workbench
    from evaluate_suite.reharmonizing.scoring import Pair, load_pairs
    from lead_sheet.beats import spread_stacked
    from lead_sheet.sheet import LeadSheet
    from lead_sheet.theory.chord import Chord
    from lead_sheet.theory.moves.catalogue import edits_at
    from lead_sheet.theory.moves.kinds import job_of

_FEWEST_SONGS = 20  # that have a cue, for it to get a weight
_LOOSENESS = 0.03  # the inverse of the penalty on large weights
_LEAST_WEIGHT = 0.15  # a smaller one is left out
_HEADING = '''"""What each cue adds to the log-odds that a jazz chart makes an edit.

`python -m evaluate_suite.reharmonizing.fit` writes this file, and `cues.py` explains the cues.
"""
'''


class Example(NamedTuple):
    """An edit, with how long the jazz charts of its song have its new chords, and the old one."""

    song: str
    cues: Cues
    made: float  # in quarter notes
    not_made: float


def _sides_with(found: Chord | None, chord: Chord, rival: Chord) -> bool:
    """Added notes and basses count only where nothing else tells the two chords apart."""
    if found is None:
        return False
    if job_of(chord) == job_of(rival):
        return found.sound == chord.sound
    return job_of(found) == job_of(chord)


def _verdict(option: Option, charts: Sequence[LeadSheet]) -> tuple[float, float]:
    """For how long the charts make the edit, and for how long they keep the old chord."""
    old = option.site.chord
    made = 0.0
    not_made = 0.0
    for site in option.twins.values():
        for new, start, end in option.edit.at(site.start).spans():
            if new == old:
                continue
            half = (end - start) / 2
            found = [chart.chord_at(time) for chart in charts for time in (start, start + half)]
            made += float(half) * sum(_sides_with(each, new, old) for each in found)
            not_made += float(half) * sum(_sides_with(each, old, new) for each in found)
    return made, not_made


def examples(pairs: Sequence[Pair]) -> Iterator[Example]:
    """Each edit that the plain changes allow, once with the melody and once without it."""
    charts = defaultdict(list)
    for pair in pairs:
        charts[pair.song, pair.plain].append(pair.jazz)
    for (song, plain), jazz in charts.items():
        bench = Workbench(spread_stacked(plain), Wishes(style="jazz"), "chords", "harmonizer")
        for option in options_in(bench, bench.first_draft, edits_at):
            made, not_made = _verdict(option, jazz)
            if made or not_made:
                for tune in (bench.tune, None):
                    cues = cues_of(option.site, option.edit, option.site.chord, tune)
                    yield Example(song, cues, made, not_made)


def fit(found: Sequence[Example]) -> dict[str, float]:
    """The weights of a logistic regression, by cue."""
    in_songs = {(cue, each.song) for each in found for cue in each.cues}
    songs = Counter(cue for cue, _ in in_songs)
    rows = []
    outcomes = []
    counts = []
    for each in found:
        common = {cue: share for cue, share in each.cues.items() if songs[cue] >= _FEWEST_SONGS}
        for outcome, time in ((True, each.made), (False, each.not_made)):
            if time:
                rows.append(common)
                outcomes.append(outcome)
                # The beats of one passage are far from independent, so they count for less.
                counts.append(time / sqrt(each.made + each.not_made))
    columns = DictVectorizer()
    regression = LogisticRegression(C=_LOOSENESS, fit_intercept=False, max_iter=500)
    regression.fit(columns.fit_transform(rows), outcomes, sample_weight=counts)
    weights = zip(columns.feature_names_, regression.coef_[0].tolist(), strict=True)
    return {cue: round(weight, 1) for cue, weight in weights if abs(weight) >= _LEAST_WEIGHT}


def _as_module(weights: dict[str, float]) -> str:
    quoted = {json.dumps(cue, ensure_ascii=False): weight for cue, weight in weights.items()}
    lines = [f"    {cue}: {weight}," for cue, weight in quoted.items()]
    return "\n".join([_HEADING, "WEIGHTS = {", *lines, "}\n"])


def _fitted_module(data: Path) -> str:
    return _as_module(fit(list(examples(load_pairs(data, "train")))))


@command
def main(argv: list[str] | None = None) -> None:
    name = "python -m evaluate_suite.reharmonizing.fit"
    fit_and_write(argparse.ArgumentParser(name, description=__doc__), argv, _fitted_module)


if __name__ == "__main__":
    sys.exit(main())
