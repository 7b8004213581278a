"""ABC notation (standard 2.1): the tunes of a file, each as a lead sheet."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lead_sheet.errors import InputError, located
from lead_sheet.formats.abc.book import is_music, paragraphs, tune_places
from lead_sheet.formats.abc.fields import read_metronome, tempo_in_words
from lead_sheet.formats.abc.layout import Layout, Line, layout_of, lines_of
from lead_sheet.formats.abc.symbols import ParseChord
from lead_sheet.formats.abc.text import unescaped
from lead_sheet.formats.abc.voice import Voice
from lead_sheet.formats.common.odd_symbols import listed
from lead_sheet.limits import MAX_TUNE_TEXT, check_text
from lead_sheet.melody_line import PartRank, choose_part, part_remarks, remark_on_left_out
from lead_sheet.part_order import read_order, with_order
from lead_sheet.sheet import LeadSheet, Origin, tempo_of
from lead_sheet.tempos import first_tempo
from lead_sheet.theory.chord import parse_symbol

_MOST_SHARED_FIELDS = 20


def _with_tempo(sheet: LeadSheet, voices: list[Voice]) -> LeadSheet:
    marks = [mark for voice in voices for mark in voice.tempos]
    marks.sort(key=lambda mark: mark.start)
    if not marks or not sheet.bars:
        return sheet
    numbers = [(mark.start, read_metronome(mark.value, mark.unit)) for mark in marks]
    if timed := [(start, quarters) for start, quarters in numbers if quarters]:
        return first_tempo(sheet, timed)
    words = marks[0].value
    if beats := tempo_in_words(words):
        metre = sheet.bars[0].metre
        tempo = tempo_of(beats * float(metre.pulse), metre)
        remark = f"took the tempo {words} for {beats} beats a minute"
        return replace(sheet, tempo=tempo, remarks=(*sheet.remarks, remark))
    return replace(sheet, remarks=(*sheet.remarks, f"left out the tempo {words}: it has no number"))


def _capo(layout: Layout) -> int:
    """The fret, where the tune names it as this package writes it."""
    capo = re.fullmatch(r"Capo (\d|1[0-2])", layout.value("N"))
    if capo and layout.value("K").endswith(f"transpose={capo[1]}"):
        return int(capo[1])
    return 0


def _voice_name(layout: Layout, voice: str, part: str | int | None) -> str:
    name = re.search(r'(?:name|nm)="([^"]*)"', layout.details.get(voice, ""))
    if name and part != voice:
        return name[1]
    return voice or "1"


def _remarks(melody: Voice) -> Iterator[str]:
    if not melody.has_metre:
        yield "no M: field; assumed 4/4"
    if melody.bars.has_free_metre:
        yield "it is in free metre; each bar has the time signature that fits its notes"
    if melody.strays:
        strays = [f"{text!r} ({place})" for text, place in melody.strays.items()]
        yield f"skipped what is not ABC: {listed(strays)}"
    if melody.left_out:
        yield remark_on_left_out(sorted(melody.left_out))
    if melody.lyrics.left_over:
        yield f"left out syllables that have no note: {listed(melody.lyrics.left_over)}"


def read_tune(
    text: str, part: str | int | None, parse_chord: ParseChord = parse_symbol
) -> tuple[LeadSheet, list[Voice]]:
    """The tune, and the reader of each voice. The chords are those of the voice with the most."""
    layout = layout_of(text)
    if not layout.voices:
        raise InputError("no music found; it starts after the K: line")
    voices = [Voice(layout, name, parse_chord) for name in layout.voices]
    names = [_voice_name(layout, name, part) for name in layout.voices]
    sheets = [voice.sheet() for voice in voices]
    ranks = [PartRank(has_notes=bool(sheet.notes)) for sheet in sheets]
    if not any(sheet.notes for sheet in sheets):
        ranks = [PartRank(has_notes=False, likeness=len(sheet.bars)) for sheet in sheets]
    index = choose_part(names, ranks, part)
    harmony = max([index, *range(len(voices))], key=lambda other: len(sheets[other].chords))
    melody = sheets[index]
    remarks = [*_remarks(voices[index]), *voices[harmony].odd_symbols.remarks]
    if part is None:
        remarks += part_remarks(names, ranks, index)
    sheet = replace(
        melody,
        chords=tuple(change for change in sheets[harmony].chords if change.start <= melody.length),
        title=unescaped(layout.value("T")),
        composer=unescaped(layout.value("C")),
        capo=_capo(layout),
        remarks=tuple(remarks),
        part_names=tuple(names),
    )
    sheet = _with_tempo(sheet, voices)
    sheet = with_order(sheet, read_order(layout.value("P")))
    origin = Origin("abc", text.encode(errors="replace"), index, sheet)
    return replace(sheet, origin=origin), voices


def _without_blank_lines(tune: str) -> str:
    """Prose between two paragraphs of music becomes a comment."""
    kept: list[str] = []
    for place in paragraphs(tune):
        paragraph = tune[place]
        if kept and not is_music(paragraph):
            paragraph = re.sub(r"(?m)^(?!%)", "% ", paragraph)
        kept.append(paragraph)
    return "\n".join(kept).strip()


def _standing_alone(tune: str, shared: list[Line]) -> str:
    """With a number, and with the fields that its file gives to all tunes."""
    text = _without_blank_lines(tune[:MAX_TUNE_TEXT])
    head, *body = re.split(r"(?m)^(?=[ \t]*K:)", text, maxsplit=1)
    own = {line.field for line in lines_of(head)}
    if "X" not in own:
        head = f"X:1\n{head}"
    for line in shared:
        if body and line.field not in own:
            head += f"{line.field}:{line.text}\n"
    return head + "".join(body) + "\n"


def _name_of(tune: str, count: int) -> str:
    for line in lines_of(tune):
        if line.field == "T":
            return repr(line.text)
    return f"tune {count}"


def read_abc(
    text: str, part: str | int | None = None, parse_chord: ParseChord = parse_symbol
) -> Iterator[LeadSheet | InputError]:
    """Every tune. Fields that stand before the first `X:` apply to all of them."""
    places = tune_places(text)
    preamble = lines_of(text[: places[0].start])
    shared = [line for line in preamble if line.field in ("L", "M", "C", "Q")]
    for count, place in enumerate(places, 1):
        tune = _standing_alone(text[place], shared[:_MOST_SHARED_FIELDS])
        try:
            with located(_name_of(tune, count)):
                check_text(text[place])
                yield read_tune(tune, part, parse_chord)[0]
        except InputError as error:
            yield error
