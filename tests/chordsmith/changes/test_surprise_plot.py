import io
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from lxml import etree
from PIL import Image, ImageFilter
from pypdf import PdfReader

from chordsmith import complexity, read
from chordsmith.changes.surprise_plot import save_plot

CHART = read("[A] Dm7 | G7 | Cmaj7 | N.C. | F#7 | B7 | E | A7 | Dm7 | G7")
BITS = [None, 0, 3, None, 20, 6, 2, 2, 8, 1]
MARKUP = "</text><script>a & $b$"


def drawn(folder, suffix, sheet=CHART, bits=BITS):
    path = folder / f"plot{suffix}"
    save_plot(sheet, bits, path)
    return path.read_bytes()


def parts(svg, tag):
    return etree.fromstring(svg).findall(f".//{{*}}{tag}")


def test_a_title_stays_text_and_can_be_searched_for(tmp_path):
    sheet = replace(CHART, title=MARKUP)
    title = f"{MARKUP}: 5.25 bits a chord"
    assert parts(drawn(tmp_path, ".svg", sheet), "text")[0].text == title
    [page] = PdfReader(io.BytesIO(drawn(tmp_path, ".pdf", sheet))).pages
    assert title.replace(" ", "") in page.extract_text().replace(" ", "")


def test_a_more_surprising_chord_has_a_higher_dot_and_a_redder_box(tmp_path):
    svg = drawn(tmp_path, ".svg")
    heights = [-float(dot.get("cy")) for dot in parts(svg, "circle")]
    _, unscored, *boxes = [box.get("fill") for box in parts(svg, "rect")]
    greens = [int(colour[3:5], 16) for colour in boxes if colour != "white"]
    assert len(heights) == len(greens) == 8
    assert heights[0] < heights[1] < heights[3] < heights[2]
    assert greens[0] > greens[1] > greens[3] > greens[2]
    assert unscored == "white"


def test_the_curve_runs_to_the_edge_of_a_row_and_goes_on_in_the_next(tmp_path):
    lines = parts(drawn(tmp_path, ".svg"), "polyline")
    floor = lines[0].get("points").split()
    first, second = [
        line.get("points").split() for line in lines if line.get("stroke") != lines[0].get("stroke")
    ]
    assert first[-1].split(",")[0] == floor[-1].split(",")[0]
    assert second[0].split(",")[0] == floor[0].split(",")[0]


def test_a_long_title_is_cut_short_and_keeps_the_bits(tmp_path):
    svg = drawn(tmp_path, ".svg", replace(CHART, title="la " * 1000))
    assert parts(svg, "text")[0].text.endswith("…: 5.25 bits a chord")


@pytest.mark.parametrize("suffix", [".png", ".SVG", ".pdf"])
def test_a_tune_of_one_chord_is_drawn(tmp_path, suffix):
    complexity("C").plot(tmp_path / f"plot{suffix}")
    assert suffix[1:].encode().lower() in (tmp_path / f"plot{suffix}").read_bytes()[:5].lower()


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler's pdftoppm")
def test_the_png_shows_what_the_pdf_shows(tmp_path):
    sheet = replace(CHART, title="Вечер in Köln")
    pdf = drawn(tmp_path, ".pdf", sheet)
    printed = subprocess.check_output(["pdftoppm", "-r", "100"], input=pdf)
    files = [drawn(tmp_path, ".png", sheet), printed]
    images = [Image.open(io.BytesIO(file)).convert("RGB") for file in files]
    png, page = (np.asarray(image.filter(ImageFilter.BoxBlur(4)), int) for image in images)
    assert png.min() < 120
    assert np.abs(png - page).max() < 45
