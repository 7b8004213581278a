"""The pages of one tune: its heading, and its lines of music, which are never cut in two."""

from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from lead_sheet.formats.engraving.diagrams import diagram_rows
from lead_sheet.formats.engraving.engraver import SIDE_MARGIN
from lead_sheet.formats.engraving.line_breaks import PAPER, measure_bars
from lead_sheet.formats.engraving.lines import line_pictures
from lead_sheet.formats.engraving.score import playing_notes, score_to_engrave
from lead_sheet.formats.pdf.canvas import Anchor, Canvas, Stock
from lead_sheet.formats.pdf.paper import MARGIN, Paper
from lead_sheet.formats.pdf.picture import draw_picture, size_of
from lead_sheet.formats.pdf.shaping import name_missing, shaped, shortened
from lead_sheet.formats.pdf.typefaces import Style
from lead_sheet.formats.scoring import Scoring
from lead_sheet.remarks import remark
from lead_sheet.sheet import LeadSheet
from lead_sheet.titles import plain

TITLE_SIZE = 20
TITLE_BASELINE = MARGIN + 14
_CREDIT_SIZE = 11
_CREDIT_BASELINE = TITLE_BASELINE + 20
_RUNNING_BASELINE = MARGIN + 4  # of the title on later pages
_FIRST_TOP = _CREDIT_BASELINE + 8  # where the music starts
_LATER_TOP = _RUNNING_BASELINE + 12
_SMALLEST_HEADING = 0.6  # of its font size; words that need to be smaller are cut short
_CREDIT_SHARE = 0.48  # of the line, for each of its two sides

_SMALLER_SIZES = (0.95, 0.9, 0.85, 0.8, 0.75)  # of the music; at 1, a staff is 7 mm high
_WIDEST_GAP = 22  # points that are added between lines, on a page with room to spare


def _write_within(
    canvas: Canvas,
    text: str,
    style: Style,
    size: float,
    place: tuple[float, float, Anchor],
    width: float,
) -> None:
    """Writes the text at `place`, smaller if it is too long for the width."""
    whole = plain(text).strip()
    shown = shortened(whole, style, width / (size * _SMALLEST_HEADING))
    if shown != whole:
        remark(f"the heading has room only for {shown!r}")
    words = shaped(shown, style)
    if words.width:
        canvas.write(words, min(size, width / words.width), *place)


def _draw_heading(canvas: Canvas, sheet: LeadSheet, paper: Paper, scoring: Scoring) -> None:
    centre: tuple[float, float, Anchor] = (paper.width / 2, TITLE_BASELINE, "middle")
    _write_within(canvas, sheet.title, Style(bold=True), TITLE_SIZE, centre, paper.line_width)
    side = paper.line_width * _CREDIT_SHARE
    manner = " · ".join(words for words in (sheet.style, playing_notes(sheet, scoring)) if words)
    _write_within(canvas, manner, Style(), _CREDIT_SIZE, (MARGIN, _CREDIT_BASELINE, "start"), side)
    right: tuple[float, float, Anchor] = (paper.right, _CREDIT_BASELINE, "end")
    _write_within(canvas, sheet.composer, Style(italic=True), _CREDIT_SIZE, right, side)


def _draw_running_heading(canvas: Canvas, sheet: LeadSheet, paper: Paper) -> None:
    style = Style(italic=True)
    title = shortened(plain(sheet.title), style, paper.line_width / _CREDIT_SIZE)
    canvas.write(shaped(title, style), _CREDIT_SIZE, paper.width / 2, _RUNNING_BASELINE, "middle")


def _scale(line: Element, paper: Paper) -> float:
    """The points to a unit of the line with which its staff reaches from margin to margin."""
    width, _ = size_of(line)
    return paper.line_width / (width - 2 * SIDE_MARGIN)


def _heights(lines: Sequence[Element], paper: Paper) -> list[float]:
    return [size_of(line)[1] * _scale(line, paper) for line in lines]


def _top_of(page: int) -> float:
    return _LATER_TOP if page else _FIRST_TOP


def _lines_by_page(heights: Sequence[float], paper: Paper) -> list[list[int]]:
    """The indices of the lines on each page."""
    pages: list[list[int]] = [[]]
    down = _top_of(0)
    for index, height in enumerate(heights):
        if pages[-1] and down + height > paper.bottom:
            down = _top_of(len(pages))
            pages.append([])
        pages[-1].append(index)
        down += height
    return pages


def _size_that_saves_a_page(
    diagrams: list[float], lines: list[float], paper: Paper
) -> float | None:
    """A player would rather read smaller notes than turn a page. The largest such size, if any.

    `diagrams` are the heights of their rows, which keep their size, and `lines` those of the music.
    """
    pages = len(_lines_by_page(diagrams + lines, paper))
    for size in _SMALLER_SIZES:
        if len(_lines_by_page(diagrams + [height * size for height in lines], paper)) < pages:
            return size
    return None


def _engraved_lines(sheet: LeadSheet, paper: Paper, scoring: Scoring) -> list[Element]:
    """The rows of chord diagrams, if any, and then the lines of music."""
    score = score_to_engrave(sheet, scoring)
    rooms = measure_bars(score)
    as_read = scoring.for_instrument(sheet)
    lines = line_pictures(score, as_read, rooms, PAPER)
    diagrams = diagram_rows(scoring.fingerings(sheet), PAPER.width)
    size = _size_that_saves_a_page(_heights(diagrams, paper), _heights(lines, paper), paper)
    if size is None:
        return diagrams + lines
    width, _ = size_of(lines[0])
    wider = replace(PAPER, width=round(width / size))  # a wider line is printed smaller
    return diagrams + line_pictures(score, as_read, rooms, wider)


def _draw_lines(canvas: Canvas, lines: Sequence[Element], paper: Paper, top: float) -> None:
    heights = _heights(lines, paper)
    room = paper.bottom - top
    squeeze = min(1, room / sum(heights))  # less than 1 only for one line that outgrows the page
    gap = min(_WIDEST_GAP, (room - squeeze * sum(heights)) / len(lines))
    for line, height in zip(lines, heights, strict=True):
        scale = _scale(line, paper) * squeeze
        draw_picture(canvas, line, MARGIN - SIDE_MARGIN * scale, top + gap / 2, scale)
        top += height + gap


def tune_pages(sheet: LeadSheet, paper: Paper, stock: Stock, scoring: Scoring) -> list[bytes]:
    """The packed drawing of each page."""
    lines = _engraved_lines(sheet, paper, scoring)
    pages = []
    missing = []
    for page, indices in enumerate(_lines_by_page(_heights(lines, paper), paper)):
        canvas = Canvas(paper, stock)
        if page == 0:
            _draw_heading(canvas, sheet, paper, scoring)
        else:
            _draw_running_heading(canvas, sheet, paper)
        _draw_lines(canvas, [lines[index] for index in indices], paper, _top_of(page))
        pages.append(canvas.packed())
        missing += canvas.missing
    name_missing(missing, "PDF")
    return pages
