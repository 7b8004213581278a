"""The diagrams of a tune's chords, side by side in rows as a songbook prints them."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement

from lead_sheet.formats.chord_diagram import HEIGHT, WIDTH, diagram_svg
from lead_sheet.formats.engraving.engraver import SIDE_MARGIN
from lead_sheet.formats.xml_tree.parsing import parse_xml
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.fingering.search import Fingering

Fingerings = Mapping[Chord, Fingering]

_SCALE = 1.9  # from a diagram's units to the engraver's
_ROW_HEIGHT = round(1.08 * HEIGHT * _SCALE)
_FLAT = re.compile(r"(?<=[A-G])b|b(?=\d)")


def _diagrams(fingerings: Fingerings) -> list[str]:
    """Each is named with the accidentals that the chord symbols over the staff have."""
    return [
        diagram_svg(_FLAT.sub("♭", str(chord)).replace("#", "♯"), fingering)
        for chord, fingering in fingerings.items()
    ]


def diagrams_html(fingerings: Fingerings) -> str:
    """The browser breaks the rows."""
    return f'<div class="diagrams">{"".join(_diagrams(fingerings))}</div>' if fingerings else ""


def diagram_rows(fingerings: Fingerings, width: float) -> list[Element]:
    """A picture of this width for each row. The rows are centred, and about equally full."""
    diagrams = _diagrams(fingerings)
    step = WIDTH * _SCALE
    most = int((width - 2 * SIDE_MARGIN) // step)
    count = -(-len(diagrams) // most)
    rows = []
    for number in range(count):
        in_row = diagrams[number * len(diagrams) // count : (number + 1) * len(diagrams) // count]
        row = Element("svg", viewBox=f"0 0 {width:g} {_ROW_HEIGHT}")
        left = (width - step * len(in_row)) / 2
        for index, diagram in enumerate(in_row):
            place = f"translate({left + index * step:g}, 0) scale({_SCALE})"
            group = SubElement(row, "g", {"class": "diagram", "transform": place})
            group.extend(parse_xml(diagram.encode()).root)
        rows.append(row)
    return rows


def add_under(page: Element, fingerings: Fingerings) -> None:
    """Lengthen one of verovio's pages by the rows of diagrams."""
    if not fingerings:
        return
    _, _, width, height = map(int, page.attrib["viewBox"].split())
    page.findall("svg")[0].set("height", str(height))  # or the music would fill the new page
    for row in diagram_rows(fingerings, width):
        SubElement(page, "g", transform=f"translate(0, {height})").extend(row)
        height += _ROW_HEIGHT
    page.set("viewBox", f"0 0 {width} {height}")
