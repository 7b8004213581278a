"""The move that keeps a chord's root and adds notes to it."""

from collections.abc import Iterator

from lead_sheet.theory.harmonies import Colour
from lead_sheet.theory.moves.edit import EXTENSION, Edit
from lead_sheet.theory.moves.kinds import (
    above,
    is_inverted,
    is_minor,
    is_triad,
    lies,
    with_quality,
)
from lead_sheet.theory.moves.site import Site


def _has_note(site: Site, degree: str) -> bool:
    """Whether the key has the note that is this interval above the chord's root."""
    return site.key.has_note(above(site.chord.root, degree).pitch_class)


def _falls_a_fifth(site: Site) -> bool:
    return site.after is not None and lies(site.chord.root, "5", over=site.after.root)


def _major_sevenths(site: Site) -> list[str]:
    if site.acts_as_dominant or (site.key.mode == "blues" and site.is_on("1 4 5")):
        return ["7"]
    if site.is_on("1"):
        return ["maj7", "6"] if _has_note(site, "7") else ["6", "7"]
    if _has_note(site, "3") and _has_note(site, "7"):
        return ["maj7", "6"]
    if site.is_on("5"):
        return ["7"]
    if _has_note(site, "1") and _has_note(site, "b7"):
        return ["7", "6"]
    return ["maj7", "6", "7"]  # from outside the key, it may be a dominant or another key's tonic


def _seventh_suffixes(site: Site) -> list[str]:
    """The four-note chords that a triad can become where it stands."""
    suffix = str(site.chord.quality)
    if suffix == "":
        return _major_sevenths(site)
    if suffix == "m":
        is_resting = site.is_on("1" if site.key.minor else "1 4")
        return ["m7", "m6"] if is_resting else ["m7"]
    if suffix == "dim":
        return ["m7b5"] if _falls_a_fifth(site) else ["dim7"]
    if suffix == "aug" and _falls_a_fifth(site):
        return ["7#5"]
    return ["7sus4"] if suffix == "sus4" and site.is_on("5") else []


def sevenths(site: Site) -> Iterator[Edit]:
    """A triad becomes a seventh chord or a sixth chord."""
    chord = site.chord
    tones = {(chord.root.pitch_class + step) % 12 for step in chord.quality.semitones}
    is_over_own_note = chord.bass.pitch_class in tones
    if is_triad(chord) and is_over_own_note:
        for suffix in _seventh_suffixes(site):
            yield from site.replaced_by(EXTENSION, with_quality(chord, suffix))


def _richer_suffixes(site: Site) -> list[str]:
    """Tensions that come from the key, or from the chord that follows."""
    suffix = str(site.chord.quality)
    has_ninth = _has_note(site, "9")
    if suffix == "7":
        if site.key.minor and site.is_on("5"):
            return ["7b9", "7b13"]
        is_blues_tonic = site.key.mode == "blues" and site.is_on("1")
        if is_blues_tonic or not _falls_a_fifth(site):
            return ["9", "13"] if site.is_on("1 4 5") else ["9", "7#11"]
        if site.after and is_minor(site.after) and not _has_note(site, "13"):
            return ["7b9", "7b13"]
        return ["7b9", "9", "13"] if has_ninth else ["7b9"]
    ninths = {"maj7": "maj9", "6": "6/9", "m7": "m9", "m6": "m6/9"}
    return [ninths[suffix]] if suffix in ninths and has_ninth else []


def _suspensions(site: Site) -> Iterator[Edit]:
    """The dominant's third comes late, as in G7sus4 G7."""
    is_plain = site.chord.quality.has("3") and site.chord.quality.has("5")
    if is_plain and site.acts_as_dominant and _falls_a_fifth(site) and _has_note(site, "4"):
        suspended = with_quality(site.chord, "sus4" if is_triad(site.chord) else "7sus4")
        yield from site.replaced_by(EXTENSION, suspended, site.chord)


def extensions(site: Site) -> Iterator[Edit]:
    """More notes on the same root: C becomes Cmaj7, and G7 becomes G7b9 or G7sus4 G7."""
    chord = site.chord
    if site.move and site.move != EXTENSION and is_triad(chord):
        return  # a line or an inversion has chosen its notes
    yield from sevenths(site)
    if is_inverted(chord):
        return
    yield from _suspensions(site)
    suffixes = _richer_suffixes(site) if site.in_sevenths else []
    is_plain_major = site.colour is Colour.MAJOR and is_triad(chord) and not site.acts_as_dominant
    if is_plain_major and not site.in_sevenths and _has_note(site, "9"):
        suffixes = ["add9"]
    for suffix in suffixes:
        yield from site.replaced_by(EXTENSION, with_quality(chord, suffix))
