"""Building a chart chord by chord, or a whole chorus at once."""

from dataclasses import replace
from typing import Any

from chordsmith.app.chart_text import appended, chart_text, follows_the_score, written_chart
from chordsmith.app.controls import generate_keywords, suggest_keywords
from chordsmith.app.editing import as_new_chart
from chordsmith.app.new_tunes import cleared
from chordsmith.app.sources import Source
from chordsmith.app.spelling import moved_symbol
from chordsmith.app.tune import Tune
from chordsmith.changes.generating import generate
from chordsmith.changes.suggesting import suggest
from lead_sheet.errors import InputError
from lead_sheet.remarks import remark
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import home_key, known_key

# What is offered before there is a chord to go on, in C.
_MAJOR_OPENINGS = "Cmaj7 C Dm7 Am7 Fmaj7 C7 Em7 G7"
_MINOR_OPENINGS = "Cm7 Cm Dm7b5 Fm7 Abmaj7 Cm6 Ebmaj7 G7"
_SUGGESTIONS = 8


def _key_to_write_in(tune: Tune) -> Key:
    """The tonic as it sounds, in the mode that is chosen. A blank tune is in C until moved."""
    sheet = tune.sounding
    if sheet.notes or sheet.chords or sheet.key:
        home = home_key(sheet)
    else:
        home = Key.near(tune.setting.transpose, "major")
    mode = tune.work.controls["mode"]
    is_minor = mode == "minor" if mode else home.minor
    return Key(home.tonic, minor=is_minor).simplified()


def _openings(tune: Tune) -> list[str]:
    key = _key_to_write_in(tune)
    key = Key.near(key.tonic.pitch_class - tune.sounding.capo, key.mode, key.sharps)
    symbols = _MINOR_OPENINGS if key.minor else _MAJOR_OPENINGS
    chords = (Chord.parse(symbol).shifted(key.tonic.fifths) for symbol in symbols.split())
    return [str(key.spell(chord)) for chord in chords]


def suggestions(tune: Tune) -> list[dict[str, Any]]:
    """The chords that could come next. Each `value` is in the source's key."""
    offers: list[tuple[str, str]]
    if tune.current.has_chords:
        sheet = tune.fingered(tune.current)
        key = known_key(sheet)
        keywords = suggest_keywords(tune.work.controls)
        found = suggest(sheet, _SUGGESTIONS, key=str(key) if key else None, **keywords)
        offers = [(each.symbol, f"{each.probability:.0%}") for each in found]
    else:
        offers = [(symbol, "") for symbol in _openings(tune)]
    return [
        {"symbol": symbol, "about": about, "value": moved_symbol(symbol, -tune.to_fingered)}
        for symbol, about in offers
    ]


def _continued(tune: Tune, text: str) -> Tune:
    if not follows_the_score(tune):
        remark("composing goes on from the chords alone; Undo brings back the melody or the words")
    return as_new_chart(tune, Source(text, "chords"))


def with_chord_added(tune: Tune, symbol: str) -> Tune:
    """`symbol` is in the source's key."""
    fingered = moved_symbol(symbol, tune.to_fingered)
    half = bool(tune.work.controls["half"])
    return _continued(tune, appended(chart_text(tune), fingered, half))


def with_new_chorus(tune: Tune) -> Tune:
    """In place of the tune, and in its key. A heading that has no chords yet is kept."""
    key = _key_to_write_in(tune)
    chorus = generate(key=str(key), **generate_keywords(tune.work.controls))
    if tune.work.source.is_blank:
        heading = tune.source
        chorus = replace(
            chorus,
            title=heading.title,
            composer=heading.composer,
            style=chorus.style or heading.style,
            tempo=heading.tempo,
        )
    text = written_chart(replace(chorus, capo=tune.sounding.capo))
    work = cleared(tune.work, Source(text, "chords"))
    return Tune(work.with_controls(tempo=tune.work.controls["tempo"]))


def finished(tune: Tune) -> Tune:
    """The tune's chords, and after them the rest of the form."""
    if not tune.current.has_chords:
        raise InputError("there is nothing to finish yet; add a chord or two first")
    prompt = replace(tune.sounding, tempo=tune.source.tempo)
    chorus = generate(prompt, **generate_keywords(tune.work.controls))
    return _continued(tune, written_chart(chorus))
