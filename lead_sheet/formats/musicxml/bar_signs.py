"""The signs of a new measure: its bar lines, endings, rehearsal mark and jumps."""

from xml.etree.ElementTree import Element

from lead_sheet.formats.musicxml.elements import add, add_direction
from lead_sheet.sheet import Bar
from lead_sheet.signs import jump_words
from lead_sheet.titles import plain


def _add_ending(barline: Element, bar: Bar, kind: str) -> None:
    numbers = ", ".join(str(ending) for ending in bar.endings)
    add(barline, "ending", number=numbers, type=kind)


def add_opening_line(measure: Element, bar: Bar, before: Bar | None) -> None:
    opens_ending = bar.endings and (before is None or before.endings != bar.endings)
    if bar.repeat_start or opens_ending:
        barline = add(measure, "barline", location="left")
        if opens_ending:
            _add_ending(barline, bar, "start")
        if bar.repeat_start:
            add(barline, "repeat", direction="forward")


def add_opening_words(measure: Element, bar: Bar) -> None:
    if bar.section is not None:
        add_direction(measure, "rehearsal", plain(bar.section))
    if bar.segno:
        add_direction(measure, "segno", segno="segno")
    if bar.coda:
        add_direction(measure, "coda", coda="coda")


def add_closing_words(measure: Element, bar: Bar) -> None:
    if bar.repeat_times > 2 and not bar.endings:  # `times` is only played, not printed
        direction = add_direction(measure, "words", f"x{bar.repeat_times}")
        words = direction.findall("direction-type/words")[0]
        words.set("halign", "right")
    if bar.to_coda:
        add_direction(measure, "words", "To Coda", tocoda="coda")
    if bar.fine:
        add_direction(measure, "words", "Fine", fine="yes")
    if bar.jump:
        target = {"dalsegno": "segno"} if bar.jump.to_segno else {"dacapo": "yes"}
        add_direction(measure, "words", jump_words(bar.jump), **target)


def _closing_style(bar: Bar, after: Bar | None) -> str | None:
    """The <bar-style> of the line that closes a bar; None for a plain line."""
    if after is None or bar.repeat_times:
        return "light-heavy"
    if after.section is not None:
        return "light-light"
    return None


def add_closing_line(measure: Element, bar: Bar, after: Bar | None) -> None:
    style = _closing_style(bar, after)
    closes_ending = bar.endings and (after is None or after.endings != bar.endings)
    if not style and not closes_ending:
        return
    barline = add(measure, "barline", location="right")
    if style:
        add(barline, "bar-style", style)
    if closes_ending:
        _add_ending(barline, bar, "stop" if bar.repeat_times else "discontinue")
    if bar.repeat_times:
        repeat = add(barline, "repeat", direction="backward")
        if bar.repeat_times != 2:
            repeat.set("times", str(bar.repeat_times))
