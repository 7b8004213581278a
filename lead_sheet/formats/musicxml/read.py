"""A lead sheet from a MusicXML score."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from xml.etree.ElementTree import Element

from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.archive import Attachments
from lead_sheet.formats.musicxml.arranged import is_accompaniment
from lead_sheet.formats.musicxml.bars import read_bars
from lead_sheet.formats.musicxml.document import parse_score
from lead_sheet.formats.musicxml.elements import contains
from lead_sheet.formats.musicxml.keys import concert_keys, in_named_mode
from lead_sheet.formats.musicxml.measures import Measure, walk
from lead_sheet.formats.musicxml.melody import is_pitched, read_melody
from lead_sheet.formats.musicxml.symbols import read_chords
from lead_sheet.formats.musicxml.tempo_marks import read_tempos
from lead_sheet.limits import MAX_CAPO
from lead_sheet.melody_line import PartRank, choose_part, part_remarks
from lead_sheet.part_order import ORDER_WORDS, read_order, with_order
from lead_sheet.remarks import collected_remarks, remark
from lead_sheet.sheet import Bar, LeadSheet, Note, Origin
from lead_sheet.tempos import first_tempo
from lead_sheet.theory.key import Key

_MOST_REMARKS = 12
_TITLE_PATHS = ("work/work-title", "movement-title", "credit[credit-type='title']/credit-words")


def _capo(first: Measure) -> int:
    """The fret, where the first measure states it as this package writes it."""
    fret = first.transposition.semitones
    words = [element.text for element in first.element.iter("words")]
    if 0 < fret <= MAX_CAPO and f"Capo {fret}" in words:
        return fret
    return 0


def _order(first: Measure) -> str:
    for words in first.element.iter("words"):
        if words.text and words.text.startswith(ORDER_WORDS):
            return read_order(words.text.removeprefix(ORDER_WORDS))
    return ""


def _text(element: Element, *paths: str) -> str:
    """The text at the first of these paths that has any, on one line."""
    for path in paths:
        if words := element.findtext(path, "").split():
            return " ".join(words)
    return ""


def _with_signatures(bars: Sequence[Bar], keys: Sequence[Key | None]) -> tuple[Bar, ...]:
    """The bars, with a signature on each whose key is not the first one."""
    signed = []
    for bar, key in zip(bars, keys, strict=True):
        if key is not None and key is not keys[0] and key != keys[0]:
            bar = replace(bar, sharps=key.sharps)
        signed.append(bar)
    return tuple(signed)


def _part_names(score: Element, parts: Sequence[Element]) -> list[str]:
    listed = {entry.get("id"): _text(entry, "part-name") for entry in score.iter("score-part")}
    return [listed.get(part.get("id")) or part.get("id", "") for part in parts]


def _melody_part(score: Element, parts: Sequence[Element], wanted: str | int | None) -> int:
    if wanted is None:  # the parts that this package has arranged stand last
        parts = [part for part in parts if not is_accompaniment(part)] or parts[:1]
    names = _part_names(score, parts)
    ranks = []
    for part in parts:
        has_notes = any(is_pitched(note) for note in part.iter("note"))
        has_lyrics = contains(part, "lyric")
        ranks.append(PartRank(has_notes, likeness=float(has_lyrics)))
    melody = choose_part(names, ranks, wanted)
    if wanted is None:
        for text in part_remarks(names, ranks, melody):
            remark(text)
    return melody


def _walk_parts(parts: Sequence[Element], melody: int) -> list[list[Measure]]:
    """The measures of each part. Only the part of index `melody` has to be readable."""
    walked: list[list[Measure]] = []
    for index, part in enumerate(parts):
        try:
            walked.append(list(walk(part)))
        except InputError as error:
            if index == melody:
                raise
            remark(f"skipped part {index + 1}, for its {error}")
            walked.append([])
    return walked


def _read_score(score: Element, part: str | int | None) -> tuple[LeadSheet, int]:
    """The sheet, and the index of the melody's part."""
    elements = score.findall("part")
    if not any(element.find("measure") is not None for element in elements):
        raise InputError("the score has no bars")
    melody = _melody_part(score, elements, part)
    parts = _walk_parts(elements, melody)
    if not parts[melody]:
        raise InputError("that part has no bars")
    keys = list(concert_keys(parts[melody]))
    bars = _with_signatures(read_bars(parts, melody), keys)
    chords = [read_chords(measures, bars) for measures in parts]

    # iReal Pro exports its style as the lyricist, and a placeholder note under each chord.
    if _text(score, "identification/encoding/software").startswith("iReal"):
        notes: tuple[Note, ...] = ()
        style = _text(score, "identification/creator[@type='lyricist']")
    elif part is None and is_accompaniment(elements[melody]):  # of a chart with no melody
        notes = ()
        style = ""
    else:
        notes = read_melody(elements[melody], parts[melody], bars)
        style = ""

    first_measure = parts[melody][0]
    sheet = LeadSheet(
        title=_text(score, *_TITLE_PATHS),
        bars=bars,
        notes=notes,
        chords=max([chords[melody], *chords], key=len),  # the melody's part wins a tie
        key=in_named_mode(keys[0], score),
        capo=_capo(first_measure),
        composer=_text(score, "identification/creator[@type='composer']"),
        style=style,
        part_names=tuple(_part_names(score, elements)),
    )
    sheet = with_order(sheet, _order(first_measure))
    return first_tempo(sheet, read_tempos(parts, bars)), melody


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A score's elements form no cycles, and searching them for some takes a tenth of the time."""
    if not gc.isenabled():  # whoever paused it, perhaps another thread, also starts it again
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def read_musicxml(
    data: bytes, part: str | int | None = None, attachments: Attachments = ()
) -> LeadSheet:
    """The lead sheet of a score.

    Args:
        data: the XML document.
        part: the name of the melody's part, or its number from 1. None takes the likeliest.
        attachments: the other files of its .mxl archive, which are kept to be written back.
    """
    with collected_remarks() as remarks, _collector_paused():
        sheet, melody = _read_score(parse_score(data), part)
    if len(remarks) > _MOST_REMARKS:
        remarks[_MOST_REMARKS:] = [f"{len(remarks) - _MOST_REMARKS} more such notes are not shown"]
    sheet = replace(sheet, remarks=(*remarks, *sheet.remarks))
    return replace(sheet, origin=Origin("musicxml", data, melody, sheet, attachments))
