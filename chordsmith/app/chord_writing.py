"""New takes for the current tune, from the harmonizer or by reharmonizing."""

from collections.abc import Iterable
from dataclasses import replace

from chordsmith.app.controls import harmonize_keywords, reharmonize_keywords, version_count
from chordsmith.app.spelling import moved_control, moved_symbol
from chordsmith.app.takes import take_of, with_take
from chordsmith.app.tune import Tune, has_chords
from chordsmith.app.work import Work
from chordsmith.melody.harmonizing import harmonize_versions
from chordsmith.reharmonizing.versions import reharmonize_versions
from lead_sheet.errors import InputError
from lead_sheet.remarks import remark
from lead_sheet.sheet import LeadSheet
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
        remark(f"these settings leave room for only {len(takes)} version(s)")
    return replace(tune.work, takes=takes, version=min(tune.work.version, len(takes) - 1))


def harmonized(tune: Tune) -> Work:
    if not tune.source.notes:
        raise InputError("this tune has no melody; type one, play one in or open a file")
    controls = tune.work.controls
    keywords = harmonize_keywords(controls)
    melody = tune.current if keywords["redo"] else tune.source
    vocabulary = moved_control("vocabulary", controls["vocabulary"], tune.to_fingered)
    count = version_count(controls)
    versions = harmonize_versions(
        _ready(tune, melody), count, pins=_pins(tune), vocabulary=vocabulary or "all", **keywords
    )
    return replace(_with_versions(tune, versions, count), made_by="harmonize", harmonized=None)


def reharmonized(tune: Tune) -> Work:
    """It always grows from the same chords, so that moving a slider back restores the result."""
    work = tune.work
    origin = work.take if work.made_by == "harmonize" else work.harmonized
    sheet = with_take(tune.source, origin)
    if not has_chords(sheet):
        raise InputError("this tune has no chords yet; compose some, or harmonize a melody")
    keywords = reharmonize_keywords(work.controls)
    count = version_count(work.controls)
    ready = _ready(tune, sheet)
    versions = reharmonize_versions(ready, count, pins=_pins(tune), **keywords)
    if keywords["amount"] and versions[0].chords == ready.chords:
        remark("no move suits these chords at this amount, so they are as they were")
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


def restored(tune: Tune) -> Work:
    """With the chords that the shown ones grew from, or else with the source's own."""
    work = replace(tune.work, version=0, harmonized=None)
    if tune.work.harmonized:
        return replace(work, takes=(tune.work.harmonized,), made_by="harmonize")
    return replace(work, takes=(), made_by="", pins={})
