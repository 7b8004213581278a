"""Editing a tune's text, which keeps all that the edit has not touched."""

from collections.abc import Mapping
from dataclasses import replace

from chordsmith.app.chart_text import box_text, follows_the_score
from chordsmith.app.chord_writing import harmonized, written_again
from chordsmith.app.new_tunes import cleared, with_chords
from chordsmith.app.sources import Source
from chordsmith.app.spelling import moved_control, moved_symbol
from chordsmith.app.tune import Tune
from chordsmith.app.work import Work
from lead_sheet.sheet import LeadSheet

_SAME_TUNE_SHARE = 0.5  # of its bars are unchanged, if a text is still the same tune

Bars = list[list[object]]


def _notes_by_bar(sheet: LeadSheet) -> Bars:
    bars: Bars = [[] for _ in sheet.bars]
    for note in sheet.notes:
        index = sheet.bar_at(note.start)
        start = sheet.bars[index].start
        bars[index].append((note.start - start, note.end - start, note.pitch))
    return bars


def _chords_by_bar(sheet: LeadSheet) -> Bars:
    return [
        [(change.start - bar.start, change.chord) for change in changes]
        for bar, changes in sheet.by_bar()
    ]


def _music_by_bar(sheet: LeadSheet) -> Bars:
    """What a tune is known by: its melody, or in a chart its chords."""
    return _notes_by_bar(sheet) if sheet.notes else _chords_by_bar(sheet)


def _unchanged(before: Bars, after: Bars) -> dict[int, int]:
    """The new index of each bar that is as it was, by its old one.

    Bars that are added or removed shift those that follow the first change.
    """
    found = {}
    shift = 0  # from the first change on, the number of bars that were added
    for index, bar in enumerate(before):
        if after[index : index + 1] != [bar]:
            shift = len(after) - len(before)
        if 0 <= index + shift < len(after) and after[index + shift] == bar:
            found[index] = index + shift
    return found


def _is_same_tune(old: LeadSheet, new: LeadSheet) -> bool:
    if bool(old.notes) != bool(new.notes):
        return False
    before = _music_by_bar(old)
    unchanged = _unchanged(before, _music_by_bar(new))
    filled = [index for index, bar in enumerate(before) if bar]
    return sum(index in unchanged for index in filled) >= _SAME_TUNE_SHARE * len(filled)


def _whole_bars(sheet: LeadSheet) -> Bars:
    parts = zip(sheet.bars, _notes_by_bar(sheet), _chords_by_bar(sheet), strict=True)
    return [[bar.metre, bar.length, notes, chords] for bar, notes, chords in parts]


def _kept_pins(pins: Mapping[str, str], old: LeadSheet, new: LeadSheet) -> dict[str, str]:
    """Those in untouched bars, each under the number that its bar has now."""
    if not pins:
        return {}
    unchanged = _unchanged(_whole_bars(old), _whole_bars(new))
    numbers = {old.bar_number(index): new.bar_number(unchanged[index]) for index in unchanged}
    kept = {}
    for place, symbol in pins.items():
        bar, _, beat = place.partition(":")
        if int(bar) in numbers:
            kept[f"{numbers[int(bar)]}:{beat}"] = symbol
    return kept


def as_new_chart(tune: Tune, source: Source) -> Tune:
    """For a text that grew from the chords as they are shown, in their key and under their capo.

    Those two controls thus start anew, and the pins and the given key move into the text's key.
    """
    work = tune.work
    sheet = source.read()
    pins = {place: moved_symbol(symbol, tune.to_sounding) for place, symbol in work.pins.items()}
    pins = _kept_pins(pins, replace(tune.sounding, notes=()), sheet)
    in_key = moved_control("in_key", work.controls["in_key"], tune.to_sounding)
    new = Work(source, pins=pins, controls=work.controls).with_controls(in_key=in_key)
    return Tune(new.with_defaults("transpose", "capo", "redo", "keep"), sheet)


def _has_same_music(old: LeadSheet, new: LeadSheet) -> bool:
    """Whether only such things as its title, tempo or words differ."""
    is_same_heading = (old.key, old.style) == (new.key, new.style)
    return is_same_heading and _whole_bars(old) == _whole_bars(new)


def _own_symbols(sheet: LeadSheet) -> list[object]:
    return [change.chord for change in sheet.chords]


def _with_new_music(tune: Tune, new: Tune) -> Tune:
    """The tools that wrote the chords write them again, unless the edit was one of chords."""
    work = tune.work
    pins = _kept_pins(work.pins, tune.source, new.source)
    new = new.after(replace(new.work, pins=pins).with_defaults("redo"))
    if _own_symbols(tune.source) != _own_symbols(new.source):
        new = new.after(new.work.with_defaults("keep"))
        if new.source.has_chords:
            return new.after(written_again(new))
        return with_chords(new)

    if work.harmonized:  # the reharmonization grows from new chords for the new melody
        new = new.after(replace(new.work, harmonized=harmonized(new).take))
    new = new.after(replace(new.work, made_by=work.made_by, version=work.version))
    return new.after(written_again(new))


def _with_chosen_part(work: Work, source: Source) -> Tune:
    """The new text with the old controls, and the old part if it is still there."""
    new = Tune(Work(source, controls=work.controls))
    if work.part and work.part <= len(new.source.part_names):
        return new.after(replace(new.work, part=work.part))
    return new


def edited(tune: Tune, source: Source) -> Tune:
    """The tune as its text now has it. If most of its bars have changed, it is a new tune."""
    work = tune.work
    new = _with_chosen_part(work, source)
    was_chart = follows_the_score(tune)
    old_text = box_text(tune)
    is_only_longer = bool(old_text) and source.text.startswith(old_text)
    old = tune.sounding if was_chart else tune.source  # a chart's text is in the key that is shown
    is_same_tune = is_only_longer or _is_same_tune(old, new.source)
    if not is_same_tune or was_chart != follows_the_score(new):
        return with_chords(new.after(cleared(work, source)))
    if was_chart:
        return as_new_chart(tune, source)
    if _has_same_music(tune.source, new.source):
        return Tune(replace(work, source=source, part=new.work.part), new.source)
    return _with_new_music(tune, new)
