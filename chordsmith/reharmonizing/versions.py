"""Reharmonizing a tune."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from chordsmith.melody.harmonizing import MAX_VERSIONS
from chordsmith.reharmonizing.enriching import enriched
from chordsmith.reharmonizing.finishing import finished
from chordsmith.reharmonizing.simplifying import simplified
from chordsmith.reharmonizing.taste import Taste
from chordsmith.reharmonizing.wishes import DEFAULT_AMOUNT, Wishes
from chordsmith.reharmonizing.workbench import Workbench
from chordsmith.runtime.checkpoint import ModelName
from lead_sheet.beats import spread_stacked
from lead_sheet.errors import InputError, located
from lead_sheet.formats.reading import Part, Source, path_of, read
from lead_sheet.limits import check_limit
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import settle
from lead_sheet.theory.transposition import as_fingered, moved

MAX_BARS = 2_000
_SPARE_TRIES = 3  # further versions that are tried when some come out alike


def _takes(bench: Workbench, count: int, seed: int | None) -> list[LeadSheet]:
    """Up to `count` sheets that all differ."""
    if bench.amount == 0:
        return [bench.given]
    taste = Taste(seed)
    found: dict[object, LeadSheet] = {}
    for _ in range(count + _SPARE_TRIES):
        draft = enriched(bench, taste) if bench.amount > 0 else simplified(bench, taste)
        sheet = finished(bench.given, draft)
        found.setdefault(sheet.chords, sheet)
        if len(found) == count:
            break
        taste.start_next_version()
    return list(found.values())


def _versions(
    sheet: LeadSheet, count: int, wishes: Wishes, model: ModelName, harmonizer: ModelName
) -> Iterator[LeadSheet]:
    if not sheet.has_chords:
        raise InputError("it has no chords to start from; harmonize it first")
    check_limit(len(sheet.bars), MAX_BARS, "bars to reharmonize")
    if wishes.home:
        sheet = settle(sheet, wishes.home)
    plain = [replace(change, alternatives=(), move=None) for change in sheet.chords]
    # With a capo, pins and new chords are named as they are fingered.
    fingered, fifths = as_fingered(spread_stacked(sheet.with_chords(plain)))
    bench = Workbench(fingered, wishes, model, harmonizer)
    for take in _takes(bench, count, wishes.seed):
        sounding = moved(take, sheet.capo, fifths)
        yield replace(sheet, chords=sounding.chords, timed=take.timed, is_reharmonized=True)


def reharmonize_versions(
    sheet: Source,
    count: int,
    *,
    model: ModelName = "chords",
    harmonizer: ModelName = "harmonizer",
    part: Part = None,
    title: str | None = None,
    **wishes: Any,
) -> list[LeadSheet]:
    """Up to `count` different reharmonizations. The other arguments are `reharmonize`'s."""
    if not 1 <= count <= MAX_VERSIONS:
        raise InputError(f"ask for 1 to {MAX_VERSIONS} versions")
    checked = Wishes(**wishes)
    tune = read(sheet, part=part, title=title, wanted="chords")
    with located(path_of(sheet)):
        return list(_versions(tune, count, checked, model, harmonizer))


def reharmonize(
    sheet: Source,
    amount: float = DEFAULT_AMOUNT,
    *,
    style: str | None = None,
    pins: Mapping[int | str, str] | None = None,
    redo: tuple[int, int] | None = None,
    seed: int | None = None,
    in_key: str | Key | None = None,
    model: ModelName = "chords",
    harmonizer: ModelName = "harmonizer",
    part: Part = None,
    title: str | None = None,
) -> LeadSheet:
    """The tune with new chords that grow from its own. Each new one has its `move` named.

    Args:
        sheet: a lead sheet or a chart: a file, an iReal Pro link, typed text or a `LeadSheet`.
        amount: from just above 0, a touch, to 1, a rewrite. From 0 down to -1 it simplifies.
        style: "jazz", "blues", "pop", "folk" or another of the manual's. By default it is the
            style that the chart names, or else jazz.
        pins: chords to have, by bar or "bar:beat". Each lasts until the next or its bar line.
        redo: the first and last bar to change; the others keep the chords they have.
        seed: gives a different, repeatable take. Without one, the models' favourite is written.
        in_key: the key that the tune is in, such as "Em". By default it is found.
        model, harmonizer: the chord model, and the harmonizer that is used if there is a melody.
            Each is a shipped name, a folder or a Hub id.
        part, title: choose the tune within a file.
    """
    return reharmonize_versions(
        sheet,
        1,
        amount=amount,
        style=style,
        pins=pins or {},
        redo=redo,
        seed=seed,
        in_key=in_key,
        model=model,
        harmonizer=harmonizer,
        part=part,
        title=title,
    )[0]
