"""A chord's fingering as a picture, in plain SVG shapes and text."""

from collections.abc import Iterator
from html import escape

from lead_sheet.theory.fingering.search import DIAGRAM_FRETS, Fingering

# In the picture's own units. Every diagram has one size, whatever its instrument.
WIDTH = 90
HEIGHT = 100

_STRING_GAP = 11
_FRET_GAP = 13
_DOT_RADIUS = 4
_MARK_RADIUS = 2.5  # of the ring over an open string, and the cross over a silent one
_NUT_THICKNESS = 3
_NAME_SIZE = 14
_NUMBER_SIZE = 9
_LETTER_WIDTH = 0.6  # ems, by which a long name is made smaller to fit
# From the top down.
_NAME_Y = 15
_MARK_Y = 25
_NUT_Y = 33
_FINGER_Y = 96


def _text(words: str, x: float, y: float, size: float, anchor: str = "middle") -> str:
    place = f'x="{x:g}" y="{y:g}" font-size="{size:.3g}" text-anchor="{anchor}"'
    text = escape(words, quote=False)
    return f'<text {place} font-family="serif" fill="black" stroke="none">{text}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, thickness: float = 0.8) -> str:
    ends = f'x1="{x1:g}" y1="{y1:g}" x2="{x2:g}" y2="{y2:g}"'
    return f'<line {ends} stroke="black" stroke-width="{thickness:g}"/>'


def _circle(x: float, y: float, radius: float, fill: str) -> str:
    outline = 'stroke="black" stroke-width="0.8"'
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}" {outline}/>'


def _string_x(string: int, fingering: Fingering) -> float:
    middle = (len(fingering.frets) - 1) / 2
    return WIDTH / 2 + _STRING_GAP * (string - middle)


def _fret_y(fret: int, fingering: Fingering) -> float:
    """The middle of the space in which that fret is pressed."""
    return _NUT_Y + _FRET_GAP * (fret - fingering.first_fret + 0.5)


def _neck(fingering: Fingering) -> Iterator[str]:
    """The strings and frets, with the nut or else the number of the first fret."""
    xs = [_string_x(string, fingering) for string in range(len(fingering.frets))]
    ys = [_NUT_Y + _FRET_GAP * fret for fret in range(DIAGRAM_FRETS + 1)]
    yield from (_line(x, ys[0], x, ys[-1]) for x in xs)
    yield from (_line(xs[0], y, xs[-1], y) for y in ys)
    if fingering.first_fret == 1:
        yield _line(xs[0], _NUT_Y, xs[-1], _NUT_Y, _NUT_THICKNESS)
        return
    x = xs[0] - 1.5 * _DOT_RADIUS
    y = _fret_y(fingering.first_fret, fingering) + _NUMBER_SIZE / 3
    yield _text(str(fingering.first_fret), x, y, _NUMBER_SIZE, "end")


def _strings(fingering: Fingering) -> Iterator[str]:
    """For each string a cross, a ring, or a dot with its finger's number underneath."""
    for string, fret in enumerate(fingering.frets):
        x = _string_x(string, fingering)
        if fret is None:
            top, bottom = _MARK_Y - _MARK_RADIUS, _MARK_Y + _MARK_RADIUS
            yield _line(x - _MARK_RADIUS, top, x + _MARK_RADIUS, bottom)
            yield _line(x - _MARK_RADIUS, bottom, x + _MARK_RADIUS, top)
        elif fret == 0:
            yield _circle(x, _MARK_Y, _MARK_RADIUS, "none")
        else:
            yield _circle(x, _fret_y(fret, fingering), _DOT_RADIUS, "black")
            yield _text(str(fingering.fingers[string]), x, _FINGER_Y, _NUMBER_SIZE)


def _barres(fingering: Fingering) -> Iterator[str]:
    for barre in fingering.barres:
        left = _string_x(barre.first_string, fingering)
        right = _string_x(barre.last_string, fingering)
        y = _fret_y(barre.fret, fingering)
        yield _line(left, y, right, y, 2 * _DOT_RADIUS)


def diagram_svg(name: str, fingering: Fingering) -> str:
    """An `svg` element of `WIDTH` by `HEIGHT`, which can stand alone, in a page or in a picture.

    `name` is the chord symbol to print above it.
    """
    name_size = min(_NAME_SIZE, WIDTH / (_LETTER_WIDTH * max(len(name), 1)))
    shapes = [
        f"<title>{escape(name, quote=False)}: {fingering}</title>",
        _text(name, WIDTH / 2, _NAME_Y, name_size),
        *_neck(fingering),
        *_barres(fingering),
        *_strings(fingering),
    ]
    size = f'width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">{"".join(shapes)}</svg>'
