"""Opening a tune, or another part of it."""

from chordsmith.app.chord_writing import harmonized
from chordsmith.app.controls import OF_ONE_TUNE
from chordsmith.app.sources import Source
from chordsmith.app.tune import Tune
from chordsmith.app.work import Work


def with_chords(tune: Tune) -> Tune:
    """A melody that has no chords gets some at once."""
    if tune.source.notes and not tune.source.has_chords:
        return tune.after(harmonized(tune))
    return tune


def cleared(work: Work, source: Source) -> Work:
    """The source with the old controls, except those that said something of the old tune."""
    return Work(source, controls=work.controls).with_defaults(*OF_ONE_TUNE)


def opened(work: Work, source: Source) -> Tune:
    """A new tune, with nothing that was said of the old one, under a tool that suits it."""
    tune = Tune(cleared(work, source))
    if tune.source.notes and not tune.source.has_chords:
        tune = tune.after(tune.work.with_controls(tool="harmonize"))
    elif not tune.source.has_chords:
        tune = tune.after(tune.work.with_controls(tool="compose"))
    elif not tune.source.notes and work.tool == "harmonize":
        tune = tune.after(tune.work.with_controls(tool="reharmonize"))
    return with_chords(tune)


def with_part(work: Work, part: int | None) -> Tune:
    """The same tune in the same key, with another part as its melody."""
    clean = Work(work.source, part, controls=work.controls)
    return with_chords(Tune(clean.with_defaults("redo", "keep")))
