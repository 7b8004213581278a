"""Notes added to chords that keep their roots: sevenths first of all, and tensions last."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np

from chordsmith.reharmonizing.options import Option, best_first, options_in, suits_melody
from chordsmith.reharmonizing.precedent import log_odds
from chordsmith.reharmonizing.workbench import Workbench
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.harmonies import Colour
from lead_sheet.theory.moves.edit import EXTENSION, edited
from lead_sheet.theory.moves.extensions import sevenths
from lead_sheet.theory.moves.kinds import is_inverted
from lead_sheet.theory.moves.site import Site

# The least log-odds that a seventh chord needs against its triad, at each amount and in between.
_LEAST_ODDS = {0.0: 1.5, 0.25: 0.2, 0.5: -0.5}
_SEVENTHS_FROM = 0.4  # the amount from which only a minor tonic or a slash chord needs those odds
_ALL_NOTES_FROM = 0.7  # from which no triad does, and every held tension is written
_SUSTAINED = 3.0  # beats,
_SUSTAINED_SHARE = 0.7  # which are this much of the chord's length


def _best_sevenths(bench: Workbench, draft: LeadSheet) -> list[Option]:
    """For each triad the likeliest chord of four notes, with its log-odds against the triad.

    One that has the melody's held notes comes first, so that C under a long A is C6, not Cmaj13.
    """
    options = options_in(bench, draft, sevenths)
    gains = bench.melody_gains(draft, [option.edit for option in options])
    scored = [
        option._replace(score=log_odds(bench, option, gain))
        for option, gain in zip(options, gains.tolist(), strict=True)
    ]

    def lacks_a_note(option: Option) -> bool:
        (chord,) = option.edit.chords
        return bench.tune.with_tensions(chord, option.site.start, option.site.end) != chord

    best: dict[Fraction, Option] = {}
    for option in sorted(best_first(scored), key=lacks_a_note):
        best.setdefault(option.site.start, option)
    return list(best.values())


def _may_stay_plain(bench: Workbench, site: Site) -> bool:
    """Among seventh chords, a minor tonic and a slash chord still sound right as triads."""
    if bench.amount < _SEVENTHS_FROM:
        return True
    is_minor_tonic = site.is_on("1") and site.colour is Colour.MINOR
    return bench.amount < _ALL_NOTES_FROM and (is_minor_tonic or is_inverted(site.chord))


def with_sevenths(bench: Workbench, draft: LeadSheet) -> LeadSheet:
    """Triads get sevenths or sixths: the more of them, the higher the amount.

    A triad is enriched wherever it comes, or nowhere, so that the chart has one sound throughout.
    """
    if not bench.idiom.in_sevenths:
        return draft
    by_triad: dict[Chord, list[tuple[Option, Site]]] = defaultdict(list)
    for option in _best_sevenths(bench, draft):
        by_triad[option.site.chord] += [(option, site) for site in option.twins.values()]
    least_odds = np.interp(bench.amount, list(_LEAST_ODDS), list(_LEAST_ODDS.values()))
    edits = []
    for places in by_triad.values():
        odds = [option.score for option, _ in places]
        lengths = [float(site.end - site.start) for _, site in places]
        is_usual = np.average(odds, weights=lengths) >= least_odds
        if is_usual or not all(_may_stay_plain(bench, site) for _, site in places):
            edits += [option.edit.at(site.start) for option, site in places]
    return edited(draft, [edit for edit in edits if suits_melody(bench, edit)])


def _full_chord(bench: Workbench, site: Site) -> Chord:
    """The site's chord with the tensions that its symbol should show.

    A new chord shows all, since its player has to be warned of them. A kept chord shows those that
    are altered, which a usual voicing would clash with, and those that are sustained. The melody
    sounds these notes anyway, so they are written however low the amount is.
    """
    chord = site.chord
    full = bench.tune.with_tensions(chord, site.start, site.end)
    if site.move not in (None, EXTENSION):
        return full
    is_altered = full.quality.alterations != chord.quality.alterations
    if not is_altered and bench.amount < _ALL_NOTES_FROM:
        pulse = bench.given.bars[bench.given.bar_at(site.start)].metre.pulse
        least = max(_SUSTAINED, _SUSTAINED_SHARE * float((site.end - site.start) / pulse))
        full = bench.tune.with_tensions(chord, site.start, site.end, least_beats=least)
    return full if bench.idiom.has(full) and not is_inverted(chord) else chord


def with_tensions(bench: Workbench, draft: LeadSheet) -> LeadSheet:
    """The draft with the melody's held notes written into its symbols."""
    changes = list(draft.chords)
    for index, site in bench.open_sites(draft).items():
        chord = _full_chord(bench, site)
        if chord != site.chord:
            changes[index] = replace(changes[index], chord=chord, move=site.move or EXTENSION)
    return draft.with_chords(changes)
