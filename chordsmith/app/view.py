"""All that the page draws for a tune. Only `score` is markup; the rest is shown as text."""

from typing import Any

from chordsmith.app.chart_text import box_text
from chordsmith.app.composing import suggestions
from chordsmith.app.outputs import is_unrolled, shown_setting, shown_sheet, sound_id
from chordsmith.app.spelling import moved_control, moved_symbol
from chordsmith.app.tune import Tune, place_of
from chordsmith.app.wording import reworded
from chordsmith.changes.surprise import complexity
from lead_sheet.beats import spread_stacked
from lead_sheet.formats.chart.analysed import difficulty_line
from lead_sheet.formats.engraving.diagrams import diagrams_html
from lead_sheet.formats.engraving.lines import layout_html
from lead_sheet.formats.engraving.score import playing_notes
from lead_sheet.playing.band import with_tempo
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.analysis.marks import marks_of
from lead_sheet.theory.chord import symbol_of
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import home_key
from lead_sheet.titles import plain

_STARTLING_BITS = 12  # a chord that has this many gets the strongest colour
_NEAREST_KEYS = range(-6, 6)  # semitones


def _keys(tune: Tune) -> list[tuple[str, str]]:
    """The Key menu, which is another way to set the transposition."""
    home = home_key(tune.current)
    now = tune.setting.transpose
    menu = []
    for step in sorted(_NEAREST_KEYS, key=lambda step: (home.tonic.pitch_class + step) % 12):
        key = Key.near(home.tonic.pitch_class + step, home.mode) if step else home
        semitones = now if (now - step) % 12 == 0 else step
        menu.append((str(semitones), str(key)))
    return menu


def _controls(tune: Tune) -> dict[str, str]:
    """What each control shows."""
    work = tune.work
    shown = {
        name: moved_control(name, work.controls[name], tune.to_fingered) for name in work.controls
    }
    return shown | {
        "transpose": str(tune.setting.transpose),
        "capo": str(tune.sounding.capo),
        "text": box_text(tune),
        "part": str(work.part or ""),
        "version": str(work.version),
    }


def _chords(tune: Tune, sheet: LeadSheet, printed: LeadSheet) -> list[dict[str, Any]]:
    """One for each symbol in the score. In written-out repeats, none has a place to pin."""
    pins = tune.work.pinned_chords
    chords = []
    for change, as_printed in zip(sheet.chords, printed.chords, strict=True):
        place = "" if is_unrolled(tune) else place_of(sheet, change.start)
        chords.append(
            {
                "symbol": symbol_of(as_printed.chord),
                "place": place,
                "isPinned": place in pins,
                "move": change.move or "",
                "heat": min((change.bits or 0) / _STARTLING_BITS, 1),
            }
        )
    return chords


def _pins(tune: Tune) -> list[tuple[str, str]]:
    pins = tune.work.pinned_chords
    return [(place, moved_symbol(symbol, tune.to_printed)) for place, symbol in pins.items()]


def _bar_texts(sheet: LeadSheet) -> list[str]:
    bars = (changes for _, changes in sheet.by_bar())
    return [" ".join(symbol_of(change.chord) for change in changes) or "·" for changes in bars]


def _comparison(tune: Tune) -> list[list[str]]:
    """A row for each bar in which the versions differ: its number, and each one's chords."""
    if len(tune.work.takes) < 2:
        return []
    columns = [_bar_texts(tune.printed(take)) for take in tune.work.takes]
    return [
        [str(tune.source.bar_number(index)), *texts]
        for index, texts in enumerate(zip(*columns, strict=True))
        if len(set(texts)) > 1
    ]


def _analysis(sheet: LeadSheet) -> list[str]:
    if not sheet.is_analysed:
        return []
    lines = [difficulty_line(marks_of(sheet))]
    surprise = complexity(sheet).summary()
    if surprise:
        lines.append(f"Surprise: {'; '.join(surprise)}")
    return lines


def _parts(sheet: LeadSheet) -> list[tuple[str, str]]:
    if len(sheet.part_names) < 2:
        return []
    numbered = enumerate(sheet.part_names, 1)
    return [(str(number), name or f"Part {number}") for number, name in numbered]


def view(tune: Tune, is_narrow: bool) -> dict[str, Any]:
    """`is_narrow` sets the score for a phone. page/types.d.ts says what each field is."""
    work = tune.work
    sheet = shown_sheet(tune)
    scoring = shown_setting(tune).scoring(sheet)
    spread = spread_stacked(sheet)
    score = layout_html(sheet, scoring, "narrow" if is_narrow else "wide")
    facts = [plain(sheet.style), playing_notes(sheet, scoring)]
    return {
        "isNarrow": is_narrow,
        "title": plain(sheet.title),
        "composer": plain(sheet.composer),
        "facts": " · ".join(filter(None, facts)),
        "score": diagrams_html(scoring.fingerings(sheet)) + score,
        "chords": _chords(tune, spread, scoring.as_read(spread)),
        "pins": _pins(tune),
        "versions": len(work.takes),
        "comparison": _comparison(tune),
        "controls": _controls(tune),
        "keys": _keys(tune),
        "parts": _parts(tune.source),
        "tempo": f"{with_tempo(sheet, tune.setting.accompaniment).tempo:.0f}",
        "fileName": work.source.name,
        "suggestions": suggestions(tune) if work.tool == "compose" else [],
        "analysis": _analysis(sheet),
        "notes": list(map(reworded, tune.source.remarks)),
        "soundId": sound_id(tune),
        "has": {
            "melody": bool(sheet.notes),
            "chords": sheet.has_chords,
            "ownChords": tune.source.has_chords,
            "newChords": tune.source.has_chords and bool(work.takes),
            "reharmonization": work.made_by == "reharmonize",
        },
    }
