"""The facts about an edit and its place from which `precedent` tells how usual it is.

A cue is a short text, in which every chord is written as if the old chord's root were C. So
"major > = Dbdim7, before D minor" is a major chord that is kept, and then gives way to a diminished
chord on the way to a minor chord a whole step higher.
"""

from collections import defaultdict
from functools import lru_cache

from lead_sheet.theory.chord import Chord
from lead_sheet.theory.moves.edit import Edit
from lead_sheet.theory.moves.kinds import colour, is_inverted, job_of
from lead_sheet.theory.moves.melody_fit import Tune
from lead_sheet.theory.moves.site import Site
from lead_sheet.theory.pitch import Spelling, nearest_fifths

Cues = dict[str, float]  # each with how far it applies, from 0 to 1

_NAMES = [str(Spelling(nearest_fifths(semitones))) for semitones in range(12)]
_MOST_HALF_BARS = 5  # a longer chord counts as this long


def _name(pitch_class: int, zero: Spelling) -> str:
    """A note's name, if `zero` were C."""
    return _NAMES[(pitch_class - zero.pitch_class) % 12]


@lru_cache(maxsize=4096)
def _symbol(chord: Chord, zero: Spelling) -> str:
    slash = f"/{_name(chord.bass.pitch_class, zero)}" if is_inverted(chord) else ""
    return f"{_name(chord.root.pitch_class, zero)}{chord.quality}{slash}"


def _job(chord: Chord | None, zero: Spelling) -> str:
    if chord is None:
        return "nothing"
    return f"{_name(chord.root.pitch_class, zero)} {colour(chord).value}"


def _melody_cues(site: Site, edit: Edit, tune: Tune) -> Cues:
    """Each note's share of the melody, as it lies over its new chord and over the old one."""
    old = site.chord
    beats: Cues = defaultdict(float)
    total = 0.0
    for chord, start, end in edit.spans():
        if chord == old:
            continue
        fate = "enriched" if job_of(chord) == job_of(old) else "replaced"
        for heard in tune.heard(start, end):
            over_new = _name(heard.pitch_class, chord.root)
            over_old = _name(heard.pitch_class, old.root)
            beats[f"new {_symbol(chord, chord.root)}, under {over_new}"] += heard.beats
            beats[f"{site.colour.value} {fate}, under {over_old}"] += heard.beats
            total += heard.beats
    return {cue: share / total for cue, share in beats.items()}


def cues_of(site: Site, edit: Edit, written: Chord, tune: Tune | None) -> Cues:
    """
    Args:
        written: the site's chord as the tune has it, before any notes were added to it.
        tune: the melody, or None if there is none.
    """
    zero = site.chord.root
    new = " ".join("=" if chord == site.chord else _symbol(chord, zero) for chord in edit.chords)
    change = f"{site.colour.value} > {new}"
    key = _name(site.key.tonic.pitch_class, zero) + ("m" if site.key.minor else "")
    facts = [
        edit.move,
        change,
        f"{_symbol(written, zero)} > {new}",
        f"{change}, in {key}",
        f"{change}, after {_job(site.chord_before, zero)}",
        f"{change}, before {_job(site.after, zero)}",
        f"{change}, over {min(len(site.half_bars), _MOST_HALF_BARS)} half bars",
    ]
    if tune is None:
        return dict.fromkeys([*facts, f"{change}, with no melody"], 1.0)
    return dict.fromkeys(facts, 1.0) | _melody_cues(site, edit, tune)
