"""An edit's merit: how usual it is, what the models think, and what the style and amount favour."""

from collections.abc import Sequence

from chordsmith.reharmonizing.options import Option, best_first
from chordsmith.reharmonizing.precedent import log_odds
from chordsmith.reharmonizing.workbench import Workbench
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.moves import edit
from lead_sheet.theory.moves.kinds import job_of

_PRECEDENT_FADES_FROM = 0.5  # up to this amount, a jazz style goes by precedent alone,
_MOST_PRECEDENT_ALONE = 0.7  # unless there is no melody, and so no harmonizer to hear the context
_SHORTLIST_FROM = 0.5  # of precedent's share
_SHORTLIST_A_MOVE = 3  # options, for each move that may be made
_SHORTEST_SHORTLIST = 24

_ALTERED_TENSION = -0.4  # for each note such as a #9 that the melody forces on a new chord
_DISTURBANCE = -3.0  # for each bar that is disturbed, at an amount of 0; it fades to nothing at 1
_DARING = {  # at an amount of 1, and less as the square of the amount
    edit.TRITONE_SUBSTITUTE: 1.6,
    edit.BACKDOOR_CADENCE: 1.2,
    edit.BORROWED_CHORD: 0.8,
    edit.LINE_CLICHE: 0.8,
    edit.PASSING_DIMINISHED: 0.5,
}


def _altered_tensions(bench: Workbench, option: Option) -> int:
    """How many the melody adds to the edit's chords."""
    count = 0
    for chord, start, end in option.edit.spans():
        full = bench.tune.with_tensions(chord, start, end)
        count += len(full.quality.alterations) - len(chord.quality.alterations)
    return count


def _bars_disturbed(bench: Workbench, option: Option) -> float:
    """The bars that get a chord with another job. Those that get another root count twice."""
    old = option.site.chord
    bar = bench.given.bars[bench.given.bar_at(option.site.start)]
    disturbed = 0.0
    for chord, start, end in option.edit.spans():
        bars = float((end - start) / bar.metre.length)
        if job_of(chord) != job_of(old):
            disturbed += bars
        if chord.root.pitch_class != old.root.pitch_class:
            disturbed += bars
    return disturbed


def _own_merit(bench: Workbench, option: Option, melody_gain: float) -> float:
    """What an edit is worth however seldom charts make it, before the chord model has its say."""
    move = option.edit.move
    score = melody_gain + bench.idiom.likings[move]
    score += _DARING.get(move, 0) * bench.amount**2
    score += _DISTURBANCE * (1 - bench.amount) * _bars_disturbed(bench, option)
    return score + _ALTERED_TENSION * _altered_tensions(bench, option)


def _share_of_precedent(bench: Workbench) -> float:
    """How much of a merit comes from what jazz charts do. In a rewrite, none does."""
    if not bench.idiom.in_sevenths:
        return 0
    most = 1 if bench.given.notes else _MOST_PRECEDENT_ALONE
    return min((1 - bench.amount) / (1 - _PRECEDENT_FADES_FROM), most)


def with_merits(
    bench: Workbench, draft: LeadSheet, options: Sequence[Option], most_moves: int
) -> list[Option]:
    """The options with their merits as scores. Of them, `most_moves` will be made at most."""
    share = _share_of_precedent(bench)
    melody_gains = bench.melody_gains(draft, [option.edit for option in options])
    scored = []
    for option, gain in zip(options, melody_gains.tolist(), strict=True):
        usual = log_odds(bench, option, gain) if share > 0 else 0
        own = _own_merit(bench, option, gain) if share < 1 else 0
        scored.append(option._replace(score=share * usual + (1 - share) * own))
    if share == 1:
        return scored
    if share >= _SHORTLIST_FROM:  # the chord model is slow, and its say is too small for the rest
        best = best_first(scored)[: max(_SHORTLIST_A_MOVE * most_moves, _SHORTEST_SHORTLIST)]
        scored = sorted(best, key=lambda option: option.site.start)
    chart_gains = (1 - share) * bench.chart_gains(draft, [option.edit for option in scored])
    return [
        option._replace(score=option.score + gain)
        for option, gain in zip(scored, chart_gains.tolist(), strict=True)
    ]
