"""The moves that lead into the next chord."""

from collections.abc import Iterator

from lead_sheet.theory.chord import Chord
from lead_sheet.theory.harmonies import Colour
from lead_sheet.theory.moves.edit import (
    ADDED_TWO_FIVE,
    BACKDOOR_CADENCE,
    PASSING_DIMINISHED,
    SECONDARY_DOMINANT,
    TRITONE_SUBSTITUTE,
    Edit,
)
from lead_sheet.theory.moves.kinds import above, colour, is_inverted, is_minor, job_of, lies
from lead_sheet.theory.moves.site import Site

_MINOR_COLOURS = (Colour.MINOR, Colour.HALF_DIMINISHED)
_STABLE_COLOURS = (Colour.MAJOR, Colour.MINOR)


def _target(site: Site) -> Chord | None:
    """The next chord, if it is one that a dominant can resolve to."""
    after = site.after
    if after is None or is_inverted(after) or colour(after) is Colour.DIMINISHED:
        return None
    return after


def _dominant_of(site: Site, target: Chord) -> Chord:
    return site.new_chord(above(target.root, "5"), "7")


def _points_to_minor(site: Site, dominant: Chord) -> bool:
    """Whether the key's own chord a fifth below the dominant is minor."""
    goal = above(dominant.root, "4")
    is_dominant_of_minor_key = site.key.minor and lies(goal, "5", over=site.key.tonic)
    notes = [above(goal, degree).pitch_class for degree in ("1", "b3")]
    return all(map(site.key.has_note, notes)) and not is_dominant_of_minor_key


def _two_before(site: Site, dominant: Chord, target: Chord | None) -> Iterator[Chord]:
    """The ii chords of a dominant. Only a minor key's is half-diminished."""
    root = above(dominant.root, "5")
    if target and lies(dominant.root, "5", over=target.root):
        is_in_minor = is_minor(target)
    else:
        is_in_minor = _points_to_minor(site, dominant)
    if is_in_minor:
        yield site.new_chord(root, "m7b5")
    fifth = above(root, "5")
    if not is_in_minor or site.key.has_note(fifth.pitch_class):
        yield site.new_chord(root, "m7")


def secondary_dominants(site: Site) -> Iterator[Edit]:
    """The dominant of a chord other than the tonic: C Am7 Dm7 becomes C A7 Dm7."""
    target = _target(site)
    if target is None or site.goes_to("1") or site.acts_as_dominant:
        return
    dominant = _dominant_of(site, target)
    if site.colour is Colour.DIMINISHED:
        if lies(site.chord.root, "7 2 4 b6", over=target.root):  # it is that dominant's 7b9
            yield from site.replaced_by(SECONDARY_DOMINANT, site.new_chord(dominant.root, "7b9"))
    elif lies(site.chord.root, "5", over=target.root):
        if not site.is_on("1"):
            yield from site.replaced_by(SECONDARY_DOMINANT, dominant)
        yield from site.closed_by(SECONDARY_DOMINANT, dominant)
    elif not lies(site.chord.root, "1", over=target.root):
        yield from site.closed_by(SECONDARY_DOMINANT, dominant)
        if site.is_on("1") and site.is_restated:
            yield from site.replaced_by(SECONDARY_DOMINANT, dominant)


def _two_five_from_dominant(site: Site) -> Iterator[Edit]:
    dominant = site.chord
    after = site.after
    falls = after is not None and lies(dominant.root, "5", over=after.root)
    if not (falls or site.is_on("2 5")) or (site.is_on("5") and site.goes_to("4")):
        return
    before = site.chord_before
    has_its_two = before and is_minor(before) and lies(before.root, "5", over=dominant.root)
    for two in _two_before(site, dominant, after):
        if not has_its_two and not site.is_on("1"):
            yield from site.replaced_by(ADDED_TWO_FIVE, two, dominant)
            if after and job_of(after) == job_of(dominant):  # G7sus4 G7 becomes Dm7 G7
                yield from site.replaced_by(ADDED_TWO_FIVE, two)
        if len(site.bars) > 1:
            yield from site.closed_by(ADDED_TWO_FIVE, two, dominant)
        if site.is_on("1") and not site.is_pillar:
            yield from site.replaced_by(ADDED_TWO_FIVE, two, dominant)
    if site.key.mode == "blues" and site.is_on("1"):
        return  # its IV7 is at rest, and is no V to be given a ii
    is_own = site.move != SECONDARY_DOMINANT
    if is_own and after and falls and colour(after) is Colour.DOMINANT:  # D7 G7 becomes Dm7 G7
        two = next(_two_before(site, after, None))
        yield from site.given_to(ADDED_TWO_FIVE, two)


def added_two_fives(site: Site) -> Iterator[Edit]:
    """A ii before a V, a V after a ii, or both before the next chord: G7 becomes Dm7 G7."""
    if site.acts_as_dominant:
        yield from _two_five_from_dominant(site)
        return
    target = _target(site)
    if target is None:
        return
    dominant = _dominant_of(site, target)
    if site.colour is Colour.DIMINISHED:
        if colour(target) is Colour.DOMINANT and lies(site.chord.root, "5", over=target.root):
            # Ddim7 G7 is an old way to write Dm7b5 G7.
            yield from site.replaced_by(ADDED_TWO_FIVE, site.new_chord(dominant.root, "m7b5"))
    elif site.colour in _MINOR_COLOURS and lies(site.chord.root, "2", over=target.root):
        yield from site.closed_by(ADDED_TWO_FIVE, dominant)
    elif site.colour is Colour.MAJOR or not lies(site.chord.root, "5", over=target.root):
        for two in _two_before(site, dominant, target):
            yield from site.closed_by(ADDED_TWO_FIVE, two, dominant)
            if site.is_restated:
                yield from site.replaced_by(ADDED_TWO_FIVE, two, dominant)


def tritone_substitutes(site: Site) -> Iterator[Edit]:
    """The dominant a tritone away, which has the same third and seventh: G7 C becomes Db7 C."""
    target = _target(site)
    if target is None:
        return
    substitute = site.new_chord(above(target.root, "b2"), "7")
    falls = lies(site.chord.root, "5", over=target.root)
    if site.acts_as_dominant and falls:
        yield from site.given_to(TRITONE_SUBSTITUTE, substitute)
        two = site.new_chord(above(substitute.root, "5"), "m7")
        yield from site.replaced_by(TRITONE_SUBSTITUTE, two, substitute)
    elif site.colour in _MINOR_COLOURS and falls:  # for the dominant that the chord could have been
        if not site.chord.quality.has("6") and not site.is_on("1"):
            yield from site.given_to(TRITONE_SUBSTITUTE, substitute)
    elif site.colour in _STABLE_COLOURS and site.key.has_note(target.root.pitch_class):
        is_beside_target = lies(site.chord.root, "1 b2", over=target.root)
        if not is_beside_target:
            yield from site.closed_by(TRITONE_SUBSTITUTE, substitute)


def passing_diminished(site: Site) -> Iterator[Edit]:
    """A diminished chord that fills a whole step in the bass: C Dm7 becomes C C#dim7 Dm7."""
    after = site.after
    if after is None or Colour.DIMINISHED in (site.colour, colour(after)):
        return
    bass = site.chord.bass
    rising = site.new_chord(above(after.bass, "7"), "dim7")
    if lies(after.bass, "2", over=bass):
        yield from site.closed_by(PASSING_DIMINISHED, rising)
    if site.is_on("4") and site.goes_to("1") and not is_inverted(after) and not site.key.minor:
        # The bass goes on to the fifth of the tonic chord, as in bar 6 of a blues.
        yield from site.closed_by(PASSING_DIMINISHED, site.new_chord(above(bass, "#1"), "dim7"))
    if colour(after) is not Colour.MINOR or is_inverted(after):
        return
    falling = site.new_chord(above(after.root, "b2"), "dim7")
    if lies(bass, "2", over=after.root) and site.colour is not Colour.DOMINANT:
        yield from site.closed_by(PASSING_DIMINISHED, falling)
    before = site.chord_before
    if before and lies(site.chord.root, "5", over=after.root):  # it replaces the A7 in C A7 Dm7
        if lies(after.root, "2", over=before.bass):
            yield from site.replaced_by(PASSING_DIMINISHED, rising)
        if lies(before.bass, "2", over=after.root):
            yield from site.replaced_by(PASSING_DIMINISHED, falling)


def backdoor_cadences(site: Site) -> Iterator[Edit]:
    """A major tonic reached from the flat seventh degree: G7 C becomes Fm7 Bb7 C."""
    target = _target(site)
    if target is None or colour(target) is not Colour.MAJOR:
        return
    two = site.new_chord(above(target.root, "4"), "m7")
    door = site.new_chord(above(target.root, "b7"), "7" if site.in_sevenths else "")
    if site.acts_as_dominant and lies(site.chord.root, "5", over=target.root):
        if site.is_on("5"):
            yield from site.replaced_by(BACKDOOR_CADENCE, door)
            yield from site.replaced_by(BACKDOOR_CADENCE, two, door)
    elif site.goes_to("1") and site.is_on("4") and site.colour in _STABLE_COLOURS:
        yield from site.closed_by(BACKDOOR_CADENCE, door)
        if site.colour is Colour.MINOR:
            yield from site.replaced_by(BACKDOOR_CADENCE, door)
            yield from site.replaced_by(BACKDOOR_CADENCE, two, door)
        else:
            yield from site.closed_by(BACKDOOR_CADENCE, two, door)
