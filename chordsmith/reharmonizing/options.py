"""The edits that can be made in a draft."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from chordsmith.reharmonizing.workbench import Workbench
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.moves.catalogue import keeps_outline
from lead_sheet.theory.moves.edit import Edit
from lead_sheet.theory.moves.kinds import is_inverted
from lead_sheet.theory.moves.site import Site

Twins = dict[int, Site]  # the sites of one passage wherever it comes, by their chords' indices


class Option(NamedTuple):
    """An edit as it is made at `site`, which is the first of the twins."""

    edit: Edit
    site: Site
    twins: Twins
    score: float = 0


def best_first(options: Iterable[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.score)


def bars_changed(bench: Workbench, option: Option) -> float:
    """For how many bars the edit has another chord than the site's."""
    bar = bench.given.bars[bench.given.bar_at(option.site.start)]
    spans = [
        (start, end) for chord, start, end in option.edit.spans() if chord != option.site.chord
    ]
    return sum(float(end - start) for start, end in spans) / float(bar.metre.length)


def _can_be_written(bench: Workbench, chord: Chord, start: Fraction, end: Fraction) -> bool:
    """Whether the style has the chord once it has its tensions. An inversion may need none."""
    full = bench.tune.with_tensions(chord, start, end)
    if is_inverted(chord) and full != chord:
        return False
    return bench.idiom.has(full)


def suits_melody(bench: Workbench, edit: Edit) -> bool:
    """Whether each new chord carries the melody, in a way that the style allows."""
    for change, span in zip(edit.changes, edit.spans(), strict=True):
        if change.move and not (bench.tune.carries(*span) and _can_be_written(bench, *span)):
            return False
    return True


def _keeps_mode(bench: Workbench, site: Site, edit: Edit) -> bool:
    """In a style of triads, a modal tune gets no note from outside its mode."""
    if bench.idiom.in_sevenths or site.key.mode in ("major", "minor"):
        return True
    new = [chord for chord in edit.chords if chord != site.chord]
    return all(site.key.has_note(note) for chord in new for note in chord.pitch_classes)


def _likeness(bench: Workbench, site: Site) -> object:
    """The same for the sites of a passage that comes again, with its melody."""
    _, beat = bench.given.place(site.start)
    chords = (site.chord_before, site.chord, site.after)
    rhythm = tuple(time - site.start for time in (*site.half_bars, site.end))
    notes = tuple((note.pitch_class, note.beats) for note in bench.tune.heard(site.start, site.end))
    return chords, beat, rhythm, notes, site.move, site.key, site.is_pillar


def options_in(
    bench: Workbench, draft: LeadSheet, propose: Callable[[Site], Iterable[Edit]]
) -> list[Option]:
    """Those of the proposed edits that are allowed. A repeated passage comes once."""
    passages: dict[object, Twins] = defaultdict(dict)
    for index, site in bench.open_sites(draft).items():
        passages[_likeness(bench, site)][index] = site
    found = []
    for twins in passages.values():
        site = twins[min(twins)]
        for edit in propose(site):
            is_in_key = keeps_outline(site, edit) and _keeps_mode(bench, site, edit)
            if is_in_key and suits_melody(bench, edit):
                found.append(Option(edit, site, twins))
    return found
