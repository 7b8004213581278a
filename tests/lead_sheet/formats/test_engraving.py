import io
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace

import pytest
from lxml import etree
from PIL import Image
from playwright.sync_api import expect

from chordsmith import harmonize, read, render, write
from lead_sheet.formats.engraving.engraver import font_rules
from lead_sheet.formats.engraving.line_breaks import PAPER, measure_bars
from lead_sheet.formats.engraving.lines import layout_html, line_pictures, lines_html
from lead_sheet.formats.engraving.score import score_to_engrave
from lead_sheet.formats.scoring import LEAD_SHEET
from lead_sheet.formats.xml_tree.writing import xml_text
from tests.music import EXAMPLE, MARKUP

FLAT, SHARP = "E260", "E262"  # their codes in SMuFL


def groups(svg, kind):
    found = etree.fromstring(svg).iterfind(f".//{{*}}g[@class='{kind}']")
    return ["".join("".join(group.itertext()).split()) for group in found]


def test_every_bar_chord_and_accidental_is_engraved_also_in_a_thread():
    sheet = read('X:1\nL:1/4\nM:4/4\nK:G\n"G"G F =F F | "Cm6"^c c "D7/A"z2 |]')
    svg = ThreadPoolExecutor().submit(render, sheet, "svg").result()
    assert len(groups(svg, "measure")) == 2 and groups(svg, "harm") == ["G", "Cm6", "D7/A"]
    assert len(etree.fromstring(svg).findall(".//{*}g[@class='accid']/{*}use")) == 2


def test_a_chart_gets_slashes_and_a_capo_its_shapes():
    svg = render(read("D | A7"), "svg", capo=2)
    assert len(groups(svg, "note")) == 8 and groups(svg, "harm") == ["C", "G7"] and b"Capo 2" in svg


def test_markup_in_a_title_stays_text():
    sheet = replace(read("[<b>] C | G"), title=MARKUP, composer=MARKUP)
    assert MARKUP in "".join(etree.fromstring(render(sheet, "svg")).itertext())
    for kind in ("html", "ireal"):
        page = etree.HTML(render(sheet, kind))
        assert page.findtext(".//title") == MARKUP and not page.xpath("//img | //b")


def test_the_page_plays_follows_the_music_prints_and_needs_nothing_else(page, tmp_path):
    write(harmonize(EXAMPLE), tmp_path / "tune.html", tempo=120)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "tune.html").as_uri())
    bar = page.locator(".wide .measure").nth(12)
    bar.locator(".notehead").first.click()
    expect(bar).to_have_class("measure playing")
    assert page.evaluate("document.querySelector('audio').currentTime") > 30
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.pdf(format="Letter").count(b"/Type /Page\n") == 1


@pytest.mark.parametrize(
    ("chart", "capo", "signature"),
    [
        ("Bb | Eb | F | Bb", 0, [FLAT] * 2),
        ("C | F | G | C", 0, []),
        ("Cm | Fm | G7 | Cm", 0, [FLAT] * 3),
        ("Bb | Eb | F | Bb", 3, [SHARP]),
    ],
)
def test_slashes_do_not_sway_the_key_signature(chart, capo, signature):
    svg = etree.fromstring(render(read(chart), "svg", capo=capo))
    glyphs = svg.iterfind(".//{*}g[@class='keyAccid']/{*}use")
    assert [glyph.get("href")[1:5] for glyph in glyphs] == signature


def test_a_repeat_of_more_than_two_times_has_its_count():
    svg = render(read("|: Am7 | D7 :|x4 |: Gmaj7 | C :|"), "svg")
    assert groups(svg, "dir") == ["x4"] and "x4" in groups(svg, "measure")[1]


def test_the_picture_is_on_white_paper(page):
    svg = render(read("C | G7"), "svg").decode()
    page.set_content(f'<body style="margin: 0; background: black">{svg}')
    picture = Image.open(io.BytesIO(page.locator("svg").first.screenshot())).convert("L")
    assert (
        picture.getpixel((2, 2)) == picture.getpixel((picture.width - 3, picture.height - 3)) == 255
    )


def bars_by_line(tune):
    lines = etree.fromstring(render(read(tune), "svg")).iterfind(".//{*}g[@class='system']")
    return [len(line.findall("{*}g[@class='measure']")) for line in lines]


def test_a_coda_starts_a_line():
    assert bars_by_line("X:1\nL:1\nM:4/4\nK:C\nC | !coda!D | E !D.C.alcoda!|| !coda!F | G |]") == [
        3,
        2,
    ]


def test_the_last_bar_is_not_left_alone_on_a_line():
    tune = "X:1\nL:1/4\nM:4/4\nK:C\n" + "CDEF |" * 4
    assert bars_by_line(tune + "\nw: " + "dreams " * 16) == [2, 2]


def test_each_width_alone_is_as_it_is_in_the_page_that_has_both():
    sheet = read("Bb | Eb | F7 | Bb | " * 2)
    wide, narrow = (layout_html(sheet, LEAD_SHEET, name) for name in ("wide", "narrow"))
    assert lines_html(sheet) == f"<style>{font_rules()}</style>{wide}{narrow}"


def test_a_picture_does_not_depend_on_what_was_engraved_before():
    sheet = read("C | F | G | C | " * 2)
    first = render(sheet, "svg")
    lines_html(read(EXAMPLE))
    assert render(sheet, "svg") == first


@pytest.mark.parametrize("arrange", [None, "piano", "satb"])
def test_an_ending_is_printed_once_above_the_top_staff(arrange):
    bars = '|: "C"CDEF | CDEF | CDEF |1 "G"GABc | GABc :|2 "C"c4 |]'  # the first is on two lines
    svg = etree.fromstring(render(read(f"X:1\nL:1/4\nM:4/4\nK:C\n{bars}"), "svg", arrange=arrange))

    def depths(system, kind):
        lines = system.iterfind(f".//{{*}}g[@class='{kind}']/{{*}}path[1]")
        return [int(line.get("d").split()[1]) for line in lines]

    systems = svg.findall(".//{*}g[@class='system']")
    assert [len(depths(system, "voltaBracket")) for system in systems] == [1, 2]
    assert all(max(depths(each, "voltaBracket")) < min(depths(each, "staff")) for each in systems)
    assert len(svg.xpath("//*[local-name()='tspan'][text()='2']")) == 1


def test_a_picture_is_sized_in_the_engravers_units_and_leaves_the_font_to_its_rules():
    svg = etree.fromstring(render(read("[A] C | F"), "svg"))
    assert svg.get("viewBox").split()[2] == str(PAPER.width)
    assert not svg.xpath("//*[@font-family='Times']")


def test_a_line_holds_the_staves_of_all_parts():
    sheet = read("C | F | G | C | " * 2)
    score = score_to_engrave(sheet)
    for parent in (score.find("part-list"), score):
        second = deepcopy(parent[-1])
        second.set("id", "P2")
        parent.append(second)
    lines = line_pictures(score, sheet, measure_bars(score), PAPER)
    assert [len(groups(xml_text(line), "staff")) for line in lines] == [8, 8]


def test_a_line_has_four_bars_unless_their_words_need_more_room():
    tune = "X:1\nL:1/4\nM:4/4\nK:C\n" + "CDEF |" * 8
    assert bars_by_line(tune) == [4, 4]
    assert bars_by_line(tune + "\nw: " + "strengths " * 32) == [2, 2, 2, 2]
