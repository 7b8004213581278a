from dataclasses import replace

import pytest

from lead_sheet.formats.engraving.drawing import groups
from lead_sheet.formats.engraving.lines import lines_html
from lead_sheet.formats.reading import read
from lead_sheet.formats.writing import render
from lead_sheet.formats.xml_tree.parsing import parse_xml
from tests.music import EXAMPLE

CHART = "Key: C\nCmaj7 A7 | Dm7 Db7 | Cmaj7 | Bm7b5 | E7b9 | Am | N.C. | G7"


def analysed(music):
    sheet = read(music)
    chords = [replace(change, bits=float(bits)) for bits, change in enumerate(sheet.chords)]
    return replace(sheet.with_chords(chords), is_analysed=True)


def engraved(sheet, **setting):
    return parse_xml(render(sheet, "svg", **setting)).root


def strips(sheet, **setting):
    return groups(engraved(sheet, **setting), "analysis")


def places(drawing):
    return {text.text: int(text.get("x")) for text in drawing.iter("text") if text.text}


def test_numerals_scales_and_brackets_stand_under_their_chords():
    picture = engraved(analysed(CHART))
    chords = [int(symbol[0].get("x")) for symbol in groups(picture, "harm")]
    marks = places(groups(picture, "analysis")[0])
    assert marks["V7/ii"] == marks["A mixolydian b6"] == chords[1]
    assert marks["ii-subV-I"] == marks["ii7"] == chords[2]
    assert "difficulty" in "".join(picture.itertext())


def test_the_curve_rises_with_the_bits():
    heights = [-int(dot.get("cy")) for dot in strips(analysed(CHART))[0].iter("circle")]
    assert len(heights) > 3 and heights == sorted(set(heights))


def test_the_marks_are_those_of_the_chords_as_fingered():
    assert {"Bb: Imaj7", "C dorian"} <= places(strips(analysed(CHART), capo=2)[0]).keys()


def test_a_line_ends_above_the_next_one():
    picture = engraved(analysed(CHART))
    first, second = groups(picture, "system")[:2]

    def shift(group):
        return int(group.get("transform").split()[-1].rstrip(")"))

    strip = groups(first, "analysis")[0]
    lowest = shift(strip) + max(int(text.get("y")) for text in strip.iter("text"))
    assert lowest < shift(second) + int(groups(second, "harm")[0][0].get("y"))


@pytest.mark.parametrize("is_analysed", [True, False])
def test_a_page_has_marks_only_for_an_analysed_sheet(is_analysed):
    sheet = read(EXAMPLE).with_chords(read("Dm7 | G7 | C").chords)
    assert ("G mixolydian" in lines_html(replace(sheet, is_analysed=is_analysed))) == is_analysed
