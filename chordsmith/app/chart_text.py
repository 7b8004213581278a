"""The text in the page's box, and adding a chord to it."""

import re
from dataclasses import replace

from chordsmith.app.sources import Source
from chordsmith.app.tune import Tune
from lead_sheet.formats.chart.syntax import TOKEN, is_title
from lead_sheet.formats.chart.write import write_chart
from lead_sheet.formats.common.heading import split_heading
from lead_sheet.formats.ireal.read import LINK
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.key import Key

_BARS_A_LINE = 4
_TEXT_FORMATS = ("abc", "chordpro")


def written_chart(sheet: LeadSheet) -> str:
    """With its whole heading. A tune that has no chords yet has the heading alone."""
    if not sheet.chords:
        lines = write_chart(sheet, in_full=True).splitlines()
        return "\n".join(line for line in lines if "|" not in line)
    return re.sub(" +", " ", write_chart(sheet, in_full=True))


def _is_as_typed(tune: Tune) -> bool:
    """Whether the source is a typed chart, and the score shows just that."""
    source = tune.work.source
    is_chart = not (source.name or tune.source.notes or tune.source.origin)
    is_moved = tune.setting.transpose or tune.sounding.capo != tune.source.capo
    return is_chart and not (LINK.search(source.text) or is_moved or tune.work.takes)


def chart_text(tune: Tune) -> str:
    """The chords that are shown, as a typed chart."""
    if _is_as_typed(tune):
        return tune.work.source.text
    sheet = tune.current
    if not sheet.chords and not sheet.key:  # nothing else would show that it is transposed
        sheet = replace(sheet, key=Key.parse("C"))
    return written_chart(replace(tune.setting, tempo=None).applied(sheet))


def follows_the_score(tune: Tune) -> bool:
    """A chart's text changes with its key and chords. A melody or a song's words stay as typed."""
    origin = tune.source.origin
    return not tune.source.notes and not (origin and origin.format in _TEXT_FORMATS)


def box_text(tune: Tune) -> str:
    """What the box shows. It is empty for a score or a MIDI file."""
    if follows_the_score(tune):
        return chart_text(tune)
    origin = tune.source.origin
    if tune.work.source.name and origin and origin.format in _TEXT_FORMATS:
        return origin.document.decode()
    return tune.work.source.text


def _with_bar_lines(text: str) -> str:
    """A bare list of chords, with the bar that each one stands for written out."""

    def closed(token: re.Match[str]) -> str:
        return f"{token[0]} |" if token["word"] else token[0]

    _, music = split_heading(text, is_title)
    lines = text.splitlines()
    return "\n".join(TOKEN.sub(closed, line) if line.strip() in music else line for line in lines)


def _ends_in_music(text: str) -> bool:
    if Source(text).is_blank:
        return False
    _, music = split_heading(text, is_title)
    return text.splitlines()[-1].strip() in music


def appended(text: str, symbol: str, half: bool) -> str:
    """The chart with one more chord, in a bar of its own or, if `half`, in half of one.

    >>> appended("Tempo: 90\\nC Am", "F", half=True)
    'Tempo: 90\\nC | Am | F'
    >>> appended(_, "G", half=True)
    'Tempo: 90\\nC | Am | F G |'
    """
    text = text.strip()
    if "|" not in text and not Source(text).is_blank:
        text = _with_bar_lines(text)
    new_bar = symbol if half else f"{symbol} |"
    if not _ends_in_music(text):
        return f"{text}\n| {new_bar}".lstrip()

    last_line = text.splitlines()[-1]
    *_, last_token = TOKEN.finditer(last_line)
    if not last_token["barline"]:
        if half:
            return f"{text} {symbol} |"
        text += " |"
        last_line += " |"
    bars = last_line.strip().removeprefix("|").count("|")
    separator = "\n| " if bars >= _BARS_A_LINE else " "
    return text + separator + new_bar
