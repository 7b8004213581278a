"""Sampling bars of chords, word by word, under the rules that each bar has to keep."""

from collections.abc import Sequence
from math import log

import numpy as np

from chordsmith.changes.bar_grammar import Draft, Grammar, Rule
from lead_sheet.theory.chord import Chord
from modeling.arrays import Flags, Floats
from modeling.sampling import Sampler, aimed, drawn

_DRAFTS = 12  # of a phrase that has to lead somewhere
_TINY = 1e-30  # added to a probability, so that it can be drawn and has a logarithm
_RAREST_KIND = 0.02  # a kind of word is never drawn below this share of the likeliest kind

# A language model that has heard a figure twice would play it for ever. These are the bars of a
# figure, and the bars that it may fill before its first chord is made less likely.
_LOOPS = ((1, 4), (2, 4), (4, 8))
_LOOP_DAMPING = 0.03


def _looping(draft: Draft) -> Chord | None:
    """At the start of a bar, the chord that would begin a repeated figure yet again."""
    if draft.cells:
        return None
    for length, filled in _LOOPS:
        figure = draft.bars[-length:]
        if len(draft.bars) >= filled and draft.bars[-filled:] == figure * (filled // length):
            return figure[0][0] if figure[0] else None  # a prompt's bar of N.C. has no cells
    return None


class BarSampler:
    """Writes bars by a grammar. `header` opens every text that the model reads."""

    def __init__(
        self, grammar: Grammar, header: list[int], sampler: Sampler, rng: np.random.Generator
    ) -> None:
        self.model = grammar.model
        self.header = header
        self.sampler = sampler
        self.grammar = grammar
        self.rng = rng
        self.reader = self.model.reader()

    def _choose_mark(self, weights: Floats) -> int | None:
        """The next word if it is a bar line, a hold or a bass, and None if it is a chord.

        This is settled first, so that the sampling settings leave the rhythm alone.
        """
        marks = weights[self.model.size :]
        any_chord = weights[: self.model.size].sum()
        kinds = np.append(marks, any_chord)
        if self.sampler.is_random:
            kinds[kinds < _RAREST_KIND * kinds.max()] = 0
            kind = drawn(kinds, self.rng)
        else:
            kind = int(kinds.argmax())
        return self.model.size + kind if kind < len(marks) else None

    def _choose(self, distribution: Floats, allowed: Flags, rule: Rule) -> int:
        """The next word's id. Both arrays are over all of the model's words."""
        weights = (distribution + _TINY) * allowed
        mark = self._choose_mark(weights)
        if mark is not None:
            return mark
        chords = weights[: self.model.size]
        if rule.bits is not None:
            shares = self.model.chord_shares(distribution)
            chords = aimed(shares, rule.bits) * allowed[: self.model.size]
        return self.sampler.choose(chords, self.rng)

    def _add_word(self, draft: Draft, rule: Rule, distribution: Floats) -> None:
        allowed = self.grammar.allowed(draft, rule)
        if rule.single or rule.limits_chords:
            without_rule = self.grammar.allowed(draft, Rule())
            share_within_rule = (distribution @ allowed) / (distribution @ without_rule)
            draft.log_weight += log(float(share_within_rule) + _TINY)
        if self.sampler.is_random and rule.bits is None:
            looping = _looping(draft)
            if looping:
                distribution[self.model.vocabulary.nearest(looping)] *= _LOOP_DAMPING
        self.grammar.add(draft, self._choose(distribution, allowed, rule))

    def _sample_bar(self, drafts: list[Draft], rule: Rule) -> None:
        """Add one bar to each draft. The drafts share each pass of the model."""
        bars_before = len(drafts[0].bars)
        unfinished = drafts
        while unfinished:
            bodies = [draft.body for draft in unfinished]
            for draft in unfinished:  # the reader remembers these, which often saves the next pass
                bodies += [[*draft.body, word] for word in self.grammar.likely_next(draft)]
            distributions = self.reader.next(self.header, bodies)
            for draft, distribution in zip(unfinished, distributions, strict=False):
                self._add_word(draft, rule, distribution)
            unfinished = [draft for draft in drafts if len(draft.bars) == bars_before]

    def _copy_bar(self, drafts: list[Draft], original: int) -> None:
        """Repeat an earlier bar in each draft, and favour the drafts that lead into it."""
        if any(draft.body != drafts[0].body for draft in drafts):
            distributions = self.reader.next(self.header, [draft.body for draft in drafts])
            for draft, distribution in zip(drafts, distributions, strict=True):
                words = self.model.encoder.chord_words(draft.bars[original][0])
                if words:
                    draft.log_weight += log(distribution[self.model.ids[words[0]]] + _TINY)
        for draft in drafts:
            self.grammar.add_bar(draft, draft.bars[original])

    def _draft_count(self, rules: Sequence[Rule]) -> int:
        has_goal = any(rule.limits_chords or rule.original is not None for rule in rules[1:])
        has_free_bar = any(rule.original is None for rule in rules)
        return _DRAFTS if has_goal and has_free_bar and self.sampler.is_random else 1

    def phrase(self, before: Draft, rules: Sequence[Rule]) -> Draft:
        """`before` with one more bar for each rule.

        If a later bar is constrained, several drafts are written, and one that suits it is kept.
        """
        count = self._draft_count(rules)
        drafts = [Draft(list(before.body), list(before.bars)) for _ in range(count)]
        for rule in rules:
            for draft in drafts:
                if rule.is_fresh:
                    self.grammar.forget(draft)
                draft.body += self.grammar.heading(draft, rule)
            # A prompt's bar with an N.C. has no cells, and is written anew.
            if rule.original is not None and drafts[0].bars[rule.original]:
                self._copy_bar(drafts, rule.original)
            else:
                self._sample_bar(drafts, rule)
        # The largest log-weight after Gumbel noise is a draw in proportion to the weights.
        log_weights = np.array([draft.log_weight for draft in drafts])
        return drafts[int(np.argmax(log_weights + self.rng.gumbel(size=count)))]
