"""Richer changes: the best moves are made in rounds, each of which builds on the one before."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from chordsmith.reharmonizing.added_notes import with_sevenths, with_tensions
from chordsmith.reharmonizing.merit import with_merits
from chordsmith.reharmonizing.options import Option, best_first, options_in, suits_melody
from chordsmith.reharmonizing.taste import Taste
from chordsmith.reharmonizing.workbench import Workbench
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.moves.catalogue import APPROACHES, edits_at
from lead_sheet.theory.moves.edit import (
    EXTENSION,
    INVERSION,
    LINE_CLICHE,
    RELATIVE_SUBSTITUTE,
    SECONDARY_DOMINANT,
    Edit,
    edited,
)
from lead_sheet.theory.moves.kinds import is_triad
from lead_sheet.theory.moves.site import Site

# An amount sets the most moves that are made. Fewer are made where few places have a good one.
_MOST_MOVES_A_BAR = 1.1  # at an amount of 1
_GROWTH = 2.0  # they grow as this power of the amount
_LEAST_SHARE = 0.35  # of those are made in any case
_LEAST_SHARE_IN_SEVENTHS = 0.3  # where the triads have been enriched already
_LEAST_SHARE_ALONE = 0.7  # with no melody to speak for a new chord, few seem good
_GOOD_MERIT = -3.6  # at an amount of 1, and nearer to 0 as the square of the amount
_WORST_MERIT = -5.0  # a move below this is never made
_MOVES_A_BAR_A_ROUND = 0.45
_MOST_ROUNDS = 4
_SAMENESS = -3.0  # against a move that has been made once in every bar already
_OPEN_TO_MORE = (SECONDARY_DOMINANT, RELATIVE_SUBSTITUTE, EXTENSION)  # their chords may change


def _compatible_edits(
    bench: Workbench, ranked: Iterable[Option], wanted: int, taste: Taste
) -> list[Edit]:
    """About `wanted` edits. None changes the chord that another leads to."""
    made: dict[int, Edit] = {}
    opens_anew: set[int] = set()  # the sites whose first chord is no longer the same

    def is_free(index: int, changes_opening: bool) -> bool:
        if index in made or index + 1 in opens_anew:
            return False
        return not (changes_opening and index - 1 in made)

    for option in ranked:
        if len(made) >= wanted:
            break
        changes_opening = option.edit.chords[0] != option.site.chord
        if not all(is_free(index, changes_opening) for index in option.twins):
            continue
        taste.note(option.edit)
        for index, site in option.twins.items():
            edit = option.edit.at(site.start)
            if is_free(index, changes_opening) and suits_melody(bench, edit):
                made[index] = edit
                if changes_opening:
                    opens_anew.add(index)
    return list(made.values())


class _Rounds:
    """The making of one version's moves."""

    def __init__(self, bench: Workbench, taste: Taste, draft: LeadSheet) -> None:
        self.bench = bench
        self.taste = taste
        self.draft = draft
        self._made = Counter[str]()  # by move
        # The starts of the chords that no later round may change, and of those it may not approach.
        self._finished: set[Fraction] = set()
        self._put_in: set[Fraction] = set()
        self._bars = max(sum(bench.is_open(bar.start) for bar in draft.bars), 1)

    def _proposals(self, site: Site) -> list[Edit]:
        """A chord that a move has put in is not approached in its turn: the key would be lost."""
        if site.start in self._finished:
            return []
        moves = set(self.bench.idiom.likings)
        if site.end in self._put_in:
            moves -= APPROACHES
        if self.bench.idiom.in_sevenths and is_triad(site.chord):
            moves.discard(EXTENSION)  # it was left a triad on purpose
        return edits_at(site, moves)

    def _options(self, most_moves: int) -> list[Option]:
        allowed = options_in(self.bench, self.draft, self._proposals)
        options = with_merits(self.bench, self.draft, allowed, most_moves)
        return [option for option in options if option.score >= _WORST_MERIT]

    def _good_places(self, options: Iterable[Option]) -> int:
        limit = _GOOD_MERIT * self.bench.amount**2
        return len({index for each in options if each.score >= limit for index in each.twins})

    def _ranked(self, options: Iterable[Option]) -> list[Option]:
        """To this version's taste. A move counts for less the more often it ranks higher up."""
        biased = [each._replace(score=each.score + self.taste.bias(each.edit)) for each in options]
        uses = self._made.copy()
        counted = set()
        ranked = []
        for option in best_first(biased):
            move = option.edit.move
            ranked.append(option._replace(score=option.score + _SAMENESS * uses[move] / self._bars))
            if (move, option.site.start) not in counted:
                counted.add((move, option.site.start))
                uses[move] += len(option.twins)
        return best_first(ranked)

    def _make(self, edits: list[Edit]) -> None:
        self.draft = edited(self.draft, edits)
        for edit in edits:
            self._made[edit.move] += 1
            is_suspension = edit.move == EXTENSION and len(edit.changes) > 1
            is_one_figure = is_suspension or edit.move in (LINE_CLICHE, INVERSION)
            for change in edit.changes:
                is_new = change.move == edit.move
                if is_one_figure or (is_new and edit.move not in _OPEN_TO_MORE):
                    self._finished.add(change.start)
                if is_new and edit.move not in (RELATIVE_SUBSTITUTE, EXTENSION):
                    self._put_in.add(change.start)

    def _least_share(self) -> float:
        if not self.draft.notes:
            return _LEAST_SHARE_ALONE
        return _LEAST_SHARE_IN_SEVENTHS if self.bench.idiom.in_sevenths else _LEAST_SHARE

    def run(self) -> LeadSheet:
        """The draft after all its moves."""
        most = ceil(self._bars * _MOST_MOVES_A_BAR * self.bench.amount**_GROWTH)
        least = ceil(most * self._least_share())
        most_a_round = ceil(self._bars * _MOVES_A_BAR_A_ROUND)
        for _ in range(_MOST_ROUNDS):
            options = self._options(min(most, most_a_round))
            done = self._made.total()
            wanted = min(max(self._good_places(options), least - done), most - done)
            ranked = self._ranked(options)
            edits = _compatible_edits(self.bench, ranked, min(wanted, most_a_round), self.taste)
            self._make(edits)
            if not edits or len(edits) >= wanted:
                break
        return self.draft


def enriched(bench: Workbench, taste: Taste) -> LeadSheet:
    """One version."""
    draft = with_sevenths(bench, bench.first_draft)
    draft = _Rounds(bench, taste, draft).run()
    return with_tensions(bench, draft)
