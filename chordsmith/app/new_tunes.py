"""Opening a tune, and editing its text."""

from dataclasses import replace

from chordsmith.app.chart_text import follows_the_score
from chordsmith.app.chord_writing import harmonized
from chordsmith.app.controls import OF_ONE_TUNE
from chordsmith.app.sources import Source
from chordsmith.app.tune import Tune, has_chords
from chordsmith.app.work import Work
from lead_sheet.sheet import LeadSheet

_SAME_TUNE_SHARE = 0.5  # of its bars are unchanged, if a text is still the same tune


def _with_chords(tune: Tune) -> Tune:
    """A melody that has no chords gets some at once."""
    if tune.source.notes and not has_chords(tune.source):
        return tune.after(harmonized(tune))
    return tune


def _clean(work: Work, source: Source) -> Work:
    return Work(source, controls=work.controls).with_defaults(*OF_ONE_TUNE)


def opened(work: Work, source: Source) -> Tune:
    """A new tune, with nothing that was said of the old one, under a tool that suits it."""
    tune = Tune(_clean(work, source))
    if tune.source.notes and not has_chords(tune.source):
        tune = tune.after(tune.work.with_controls(tool="harmonize"))
    elif not tune.source.notes and work.tool == "harmonize":
        tool = "reharmonize" if has_chords(tune.source) else "compose"
        tune = tune.after(tune.work.with_controls(tool=tool))
    return _with_chords(tune)


def with_part(work: Work, part: int | None) -> Tune:
    """The same tune in the same key, with another part as its melody."""
    clean = Work(work.source, part, controls=work.controls)
    return _with_chords(Tune(clean.with_defaults("redo", "keep")))


def _bar_contents(sheet: LeadSheet) -> dict[int, list[object]]:
    """By the bar's number: its notes, or in a chart its chords."""
    contents: dict[int, list[object]] = {}
    notes = [(note.start, note.pitch) for note in sheet.notes]
    chords = [(change.start, change.chord) for change in sheet.chords]
    for start, sound in notes or chords:
        number, beat = sheet.place(start)
        contents.setdefault(number, []).append((beat, sound))
    return contents


def _unchanged_bars(old: LeadSheet, new: LeadSheet) -> set[int] | None:
    """Their numbers; None if so much has changed that it is another tune."""
    before = _bar_contents(old)
    after = _bar_contents(new)
    same = {number for number in before if before[number] == after.get(number)}
    return same if len(same) >= _SAME_TUNE_SHARE * len(before) else None


def edited(tune: Tune, source: Source) -> Tune:
    """The tune as its text now has it. Pins stay in the bars that the edit has not touched."""
    work = tune.work
    sheet = source.read()
    follows = follows_the_score(tune)
    same_bars = _unchanged_bars(tune.sounding if follows else tune.source, sheet)
    if same_bars is None or (sheet.notes and not tune.source.notes):
        return _with_chords(Tune(_clean(work, source), sheet))

    new = Work(source, controls=work.controls).with_defaults("redo", "keep")
    if follows:  # the text was in the key that is shown, and had the chords that are shown
        return Tune(new.with_defaults("transpose", "capo", "in_key"), sheet)

    if work.part and work.part <= len(sheet.part_names):
        new = replace(new, part=work.part)
        sheet = source.read(work.part)
    if not has_chords(sheet):
        bar_of = {place: int(place.partition(":")[0]) for place in work.pins}
        pins = {place: work.pins[place] for place in work.pins if bar_of[place] in same_bars}
        new = replace(new, pins=pins)
    return _with_chords(Tune(new, sheet))
