"""New takes for the current tune, from the harmonizer or by reharmonizing."""

from collections.abc import Iterable
from dataclasses import replace

from chordsmith.app.controls import harmonize_keywords, reharmonize_keywords, version_count
from chordsmith.app.spelling import moved_control, moved_symbol
from chordsmith.app.takes import take_of, with_take
from chordsmith.app.tune import Tune
from chordsmith.app.work import Work
from chordsmith.melody.harmonizing import harmonize_versions, with_keys_named
from chordsmith.melody.steering import Steering, time_of
from chordsmith.reharmonizing.versions import reharmonize_versions
from lead_sheet.errors import InputError
from lead_sheet.remarks import remark
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.tonality import settle


def _ready(tune: Tune, sheet: LeadSheet) -> LeadSheet:
    """As the command line would give it to a model: in the key that is asked for."""
    if tune.given_key:
        sheet = settle(sheet, tune.given_key)
    return tune.fingered(sheet)


def _pins(tune: Tune) -> dict[str, str]:
    pins = tune.work.pins
    return {place: moved_symbol(pins[place], tune.to_fingered) for place in pins}


def _with_versions(tune: Tune, versions: Iterable[LeadSheet], asked_for: int) -> Work:
    takes = tuple(take_of(tune.moved_back(version)) for version in versions)
    if len(takes) < asked_for:
        remark(f"these settings leave room for only {len(takes)} of the {asked_for} versions")
    return replace(tune.work, takes=takes, version=min(tune.work.version, len(takes) - 1))


def harmonized(tune: Tune) -> Work:
    if not tune.source.notes:
        raise InputError("this tune has no melody; type one, play one in or open a file")
    controls = tune.work.controls
    keywords = harmonize_keywords(controls)
    melody = tune.current if keywords["redo"] else tune.source
    if not tune.given_key and (tune.setting.transpose or tune.setting.capo):
        melody = with_keys_named(melody, Steering(**keywords))  # as on the command line
    vocabulary = moved_control("vocabulary", controls["vocabulary"], tune.to_fingered)
    count = version_count(controls)
    versions = harmonize_versions(
        _ready(tune, melody), count, pins=_pins(tune), vocabulary=vocabulary or "all", **keywords
    )
    return replace(_with_versions(tune, versions, count), made_by="harmonize", harmonized=None)


def _with_bars_of(other: LeadSheet, bars: tuple[int, int], sheet: LeadSheet) -> LeadSheet:
    """The sheet, with the chords of `other` from the first to the last of these bars."""
    first, last = bars
    start = time_of(sheet, first)
    end = sheet.bars[sheet.bar_at(time_of(sheet, last))].end
    inside = [change for change in other.chords if start <= change.start < end]
    outside = [change for change in sheet.chords if not start <= change.start < end]
    mixed = sheet.with_chords(inside + outside)
    for seam, owner in ((start, other), (end, sheet)):  # a chord may be held over it
        if seam < sheet.length and mixed.chord_at(seam) != owner.chord_at(seam):
            mixed = mixed.with_chords([*mixed.chords, Change(seam, owner.chord_at(seam))])
    return mixed


def _with_moves_of(old: LeadSheet, sheet: LeadSheet) -> LeadSheet:
    """A chord that has stayed keeps the name of the move that once gave it."""
    moves = {(change.start, change.chord): change.move for change in old.chords}
    return sheet.with_chords(
        replace(change, move=change.move or moves.get((change.start, change.chord)))
        for change in sheet.chords
    )


def _symbols(sheet: LeadSheet) -> list[object]:
    return [(change.start, change.chord) for change in sheet.chords]


def reharmonized(tune: Tune) -> Work:
    """It always grows from the same chords, so that moving a slider back restores the result."""
    work = tune.work
    origin = work.take if work.made_by == "harmonize" else work.harmonized
    sheet = with_take(tune.source, origin)
    if not sheet.has_chords:
        raise InputError("this tune has no chords yet; compose some, or harmonize a melody")
    keywords = reharmonize_keywords(work.controls)
    count = version_count(work.controls)
    if keywords["redo"]:
        sheet = _with_bars_of(sheet, keywords["redo"], tune.current)
    ready = _ready(tune, sheet)
    versions = reharmonize_versions(ready, count, pins=_pins(tune), **keywords)
    if keywords["amount"] and _symbols(versions[0]) == _symbols(ready):
        remark("no move suits these chords at this amount, so they are as they were")
    versions = [_with_moves_of(ready, version) for version in versions]
    return replace(_with_versions(tune, versions, count), made_by="reharmonize", harmonized=origin)


def _own_chords_with_pins(tune: Tune) -> Work:
    if not tune.work.pins:
        return replace(tune.work, takes=(), version=0)
    versions = reharmonize_versions(_ready(tune, tune.source), 1, amount=0, pins=_pins(tune))
    return _with_versions(tune, versions, 1)


def written_again(tune: Tune) -> Work:
    """By whatever wrote the chords that are shown, as after a change of pins."""
    if tune.work.made_by == "harmonize":
        return harmonized(tune)
    if tune.work.made_by == "reharmonize":
        return reharmonized(tune)
    return _own_chords_with_pins(tune)
