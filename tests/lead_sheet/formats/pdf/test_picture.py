"""A picture on paper, as Poppler draws it, is held against the same SVG in a browser."""

import io
import shutil
import subprocess

import pytest
from lxml import etree
from PIL import Image, ImageChops, ImageFilter

from chordsmith import read, render
from lead_sheet.formats.pdf.picture import picture_as_pdf
from lead_sheet.formats.xml_tree.parsing import parse_xml

pytestmark = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler's pdftoppm")

TUNE = """X:1
M:4/4
L:1/8
K:G
|: "Bbm7b5/E"(3GAB c2- c2 z2 | "F##7"!segno!d3 e "N.C."f4 |1 "G"g8 :|2 "G"g8 !D.S.!|]
w: hel-lo there all_ of you my friend"""
SHAPES = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 200" stroke="black">
<circle cx="50" cy="50" r="40"/><circle cx="50" cy="50" r="20" fill="white"/>
<line x1="100" y1="20" x2="300" y2="20" stroke-width="6" stroke-dasharray="30 20"/>
<polyline points="100,50 150,100 200,50" fill="none" stroke-width="4"/>
<g transform="translate(250, 60) rotate(30 10 10)"><rect width="100" height="20"/></g></svg>"""


def on_paper(svg):
    pdf = picture_as_pdf(parse_xml(svg.encode()).root)
    drawn = subprocess.run(["pdftoppm", "-r", "72", "-gray"], input=pdf, capture_output=True)
    assert drawn.stderr == b""
    return Image.open(io.BytesIO(drawn.stdout))


def in_browser(svg, page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.set_content(f'<body style="margin: 0; overflow: hidden">{svg}')
    page.evaluate("document.fonts.ready.then(() => 0)")
    return Image.open(io.BytesIO(page.screenshot())).convert("L")


def stray_ink(image, other):
    """How many dark pixels of the image are not within two pixels of ink in the other."""
    dark = image.point(lambda grey: 255 * (grey < 100))
    far = other.filter(ImageFilter.MinFilter(5)).point(lambda grey: 255 * (grey > 230))
    return ImageChops.multiply(dark, far).histogram()[255]


@pytest.mark.parametrize("name", ["score", "shapes"])
def test_the_ink_is_where_a_browser_puts_it(name, page):
    svg = SHAPES
    if name == "score":
        picture = etree.fromstring(render(read(TUNE), "svg"))
        del picture[0]  # the white ground, which paper does not need
        svg = etree.tostring(picture, encoding="unicode")
    printed = on_paper(svg)
    shown = in_browser(svg, page, printed.size)
    assert printed.getextrema() == (0, 255)
    assert stray_ink(printed, shown) + stray_ink(shown, printed) < 10  # a quarter of a note's dot
