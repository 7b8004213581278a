"""What a musician can do on the page. A wish has a name and a value, and gives a new tune."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from chordsmith.app import composing, controls
from chordsmith.app.chord_writing import harmonized, reharmonized, written_again
from chordsmith.app.editing import edited
from chordsmith.app.new_tunes import opened, with_part
from chordsmith.app.pinning import pinned, restored, unpinned
from chordsmith.app.recording import written_down
from chordsmith.app.sources import Entry, Source, entries_in
from chordsmith.app.spelling import moved_control
from chordsmith.app.takes import with_take
from chordsmith.app.tune import Tune
from chordsmith.app.work import Work
from chordsmith.melody.steering import time_of
from lead_sheet.errors import InputError
from lead_sheet.remarks import remark
from lead_sheet.sheet import Metre

_WRITERS = {"harmonize": harmonized, "reharmonize": reharmonized}
_OWN_CONTROLS = {"harmonize": controls.HARMONIZE, "reharmonize": controls.REHARMONIZE}


def _can_write(tune: Tune) -> bool:
    """Whether the tool in use writes chords, and the tune has what it starts from."""
    if tune.work.tool == "harmonize":
        return bool(tune.source.notes)
    return tune.work.tool == "reharmonize" and tune.current.has_chords


def _check_bars_to_redo(tune: Tune) -> None:
    bars = controls.bars_to_redo(tune.work.controls)
    for number in bars or ():
        time_of(tune.source, number)  # raises if there is no such bar


def _with_control(tune: Tune, name: str, text: str) -> Tune:
    """A control of the tool that is in use also writes the chords anew."""
    value = moved_control(name, text, -tune.to_fingered)
    tune = tune.after(tune.work.with_controls(**{name: value}))
    tool = tune.work.tool
    if name == "redo":  # it writes nothing, or bar 1 would change while "13-16" is being typed
        _check_bars_to_redo(tune)
    elif _can_write(tune) and name in _OWN_CONTROLS[tool] | controls.EITHER:
        return tune.after(_WRITERS[tool](tune))
    elif name in controls.COMPOSE:
        controls.generate_keywords(tune.work.controls)  # raises if a box holds no number
    return tune


def _another_take(tune: Tune, _: None) -> Tune:
    seed = controls.whole(tune.work.controls["seed"], "a seed") or 0
    tune = tune.after(tune.work.with_controls(seed=str(seed + 1)))
    write = _WRITERS.get(tune.work.tool, written_again)
    return tune.after(write(tune))


def _version(tune: Tune, number: str) -> Tune:
    last = max(len(tune.work.takes) - 1, 0)
    return tune.after(replace(tune.work, version=min(int(number), last)))


def _played_in(tune: Tune, recording: dict[str, Any]) -> Tune:
    metre = Metre.parse(recording["metre"])
    return opened(tune.work, Source(written_down(recording["presses"], metre, recording["tempo"])))


_WISHES: dict[str, Callable[[Tune, Any], Tune]] = {
    "draw": lambda tune, _: tune,
    "harmonize": lambda tune, _: tune.after(harmonized(tune)),
    "reharmonize": lambda tune, _: tune.after(reharmonized(tune)),
    "restore": lambda tune, _: restored(tune),
    "another": _another_take,
    "pin": pinned,
    "unpin": unpinned,
    "version": _version,
    "part": lambda tune, number: with_part(tune.work, controls.whole(number, "a part")),
    "played": _played_in,
    "add": composing.with_chord_added,
    "generate": lambda tune, _: composing.with_new_chorus(tune),
    "finish": lambda tune, _: composing.finished(tune),
}
# These bring a tune of their own: typed text, a file, an example, or a tune of the open book.
_NEW_SOURCES = ("text", "open", "example", "tune")


def _first_that_opens(work: Work, entries: list[Entry]) -> Tune:
    """A playlist opens even if its first chart is broken."""
    for entry in entries[:-1]:
        try:
            return opened(work, entry.source)
        except InputError as error:
            remark(f"passed over {error}")
    return opened(work, entries[-1].source)


def _with_source(work: Work, name: str, value: Any) -> tuple[Tune, list[Entry]]:
    if name == "text":
        tune = Tune(work)
        # Text such as "C5 G5" could be notes or chords, and stays what it was.
        is_melody = work.tool == "harmonize" or bool(tune.source.notes)
        source = Source(value, "melody" if is_melody else None)
    else:
        source = Source(**value)
    entries, notes = entries_in(source)
    for note in notes:
        remark(note)
    if len(entries) > 1:
        return _first_that_opens(work, entries), entries
    if name == "text":
        return edited(tune, source), []
    return opened(work, entries[0].source), []


def _linked(data: Any) -> Tune:
    try:
        tune = Tune(Work.from_data(data))
        with_take(tune.source, tune.work.take)  # raises if its chords are damaged
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError("the link is damaged") from None
    return tune


def granted(work: Work, name: str, value: Any) -> tuple[Tune, list[Entry]]:
    """The tune after a wish, and all the tunes of a playlist or book if the wish opened one."""
    if name in _NEW_SOURCES:
        return _with_source(work, name, value)
    if name == "link":
        return _linked(value), []
    if name in controls.DEFAULTS:
        return _with_control(Tune(work), name, value), []
    if name not in _WISHES:
        raise InputError("the page and the program differ; reload the page")
    return _WISHES[name](Tune(work), value), []
