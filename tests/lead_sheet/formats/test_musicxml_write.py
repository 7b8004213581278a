import re
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from lxml import etree

from lead_sheet.formats.music21_bridge import from_music21, to_music21
from lead_sheet.formats.musicxml.read import read_musicxml
from lead_sheet.formats.musicxml.write import write_musicxml
from lead_sheet.formats.reading import read
from lead_sheet.formats.writing import convert, write
from lead_sheet.sheet import Change
from lead_sheet.theory.chord import Chord
from lead_sheet.theory.key import Key
from lead_sheet.theory.transposition import to_key, transpose
from tests.music import EXAMPLE, attributes, harmony, note, score, sheets, symbols, timeline


def changed(sheet, *chords):
    return sheet.with_chords(Change(Fraction(time), Chord.parse(name)) for time, name in chords)


def without_chords(document):
    return re.sub(
        rb"<harmony.*?</harmony>\s*", b"", etree.tostring(etree.fromstring(document)), flags=re.S
    )


@given(sheets())
def test_a_written_score_reads_back(sheet):
    back = read_musicxml(write_musicxml(sheet))
    assert (back.bars, timeline(back), back.chords) == (sheet.bars, timeline(sheet), sheet.chords)


@given(sheet=sheets())
def test_a_written_score_is_valid(schema, sheet):
    schema.assertValid(etree.fromstring(write_musicxml(sheet)))


def test_signs_are_valid_and_read_back(schema):
    sheet = read("[A] |: <Segno> C <To Coda> | 1. G :|x3 2. F <Fine> | D <D.S. al Coda> | <Coda> C")
    schema.assertValid(etree.fromstring(write_musicxml(sheet)))
    assert read_musicxml(write_musicxml(sheet)).bars == sheet.bars


def test_only_the_chords_of_a_users_score_change(tmp_path):
    sung = note("E", inside="<lyric><text>la</text></lyric>") + "<!-- breathe -->"
    repeat = '<barline><repeat direction="backward"/></barline>'
    data = score(
        Voice=['<print new-page="yes"/>' + attributes() + harmony("D") + sung + repeat],
        Bass=[attributes() + harmony("D") + note("C", octave=2)],
    )
    (tmp_path / "untitled.xml").write_bytes(data)
    written = write_musicxml(changed(read(tmp_path / "untitled.xml"), (0, "C"), (2, "A7b9")))
    assert without_chords(written) == without_chords(data)
    assert written.count(b"<harmony") == 2
    assert symbols(read_musicxml(written)) == [(0, "C"), (2, "A7b9")]


def test_what_stands_around_a_users_score_is_kept():
    around = b'<!DOCTYPE score-partwise SYSTEM "partwise.dtd">\n<?editor page="2"?>\n'
    data = around + score(attributes() + note()) + b"\n<!-- the end -->\n"
    written = write_musicxml(changed(read_musicxml(data), (0, "C")))
    assert re.sub(rb"<harmony>.*</harmony>", b"", written).endswith(b"?>\n" + data)


def test_a_timewise_score_is_written_back_under_the_partwise_doctype():
    doctype = '<!DOCTYPE score-timewise PUBLIC "MusicXML 4.0 Timewise" "timewise.dtd">'
    body = f'<measure number="1"><part id="P">{attributes()}{note()}</part></measure>'
    data = f"{doctype}<score-timewise><part-list/>{body}</score-timewise>".encode()
    written = write_musicxml(changed(read_musicxml(data), (0, "C")))
    assert b"<!DOCTYPE score-partwise" in written and b"imewise" not in written


def test_chords_go_back_in_a_transposing_parts_own_key():
    b_flat = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    written = write_musicxml(
        changed(read_musicxml(score(attributes(inside=b_flat) + note())), (0, "Bb"))
    )
    assert b"<root><root-step>C</root-step></root>" in written
    assert symbols(read_musicxml(written)) == [(0, "Bb")]


def test_a_chord_between_the_scores_own_divisions():
    sheet = read_musicxml(score(attributes(1, "6/8") + note(duration=3)))
    back = read_musicxml(write_musicxml(changed(sheet, (0, "C"), (1.5, "F"))))
    assert (symbols(back), timeline(back)) == ([(0, "C"), (1.5, "F")], [(0, 3, 60)])


def test_an_unchanged_symbol_keeps_its_diagram():
    data = score(
        attributes() + harmony(inside="<frame/>") + note(), harmony("D", inside="<frame/>") + note()
    )
    written = write_musicxml(changed(read_musicxml(data), (0, "C"), (4, "G")))
    assert (written.count(b"<frame"), symbols(read_musicxml(written))) == (1, [(0, "C"), (4, "G")])


def test_a_transposed_chart_gets_its_new_signature():
    chart = read_musicxml(write_musicxml(read("C | F | G7 | C")))
    assert str(read_musicxml(write_musicxml(transpose(chart, 3))).key) == "Eb"


def duet(extra=""):
    b_flat = "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    sharp = "<accidental>sharp</accidental><stem>up</stem><notations><fermata/></notations>"
    return score(
        Voice=[
            attributes(inside="<key><fifths>0</fifths></key>")
            + harmony("D", inside="<frame/>")
            + note("F", alter=1, inside=sharp)
        ],
        Clarinet=[attributes(inside=f"<key><fifths>2</fifths></key>{extra}{b_flat}") + note("B")],
    )


def test_a_transposed_score_keeps_every_part_in_its_own_key():
    written = write_musicxml(to_key(read_musicxml(duet()), Key.parse("F#")))
    document, voice = etree.fromstring(written), read_musicxml(written)
    assert [key.text for key in document.iter("fifths")] == ["6", "-4"]
    assert (timeline(voice), symbols(voice)) == ([(0, 4, 60)], [(0, "G#")])
    assert document.xpath("//pitch/*/text()") == ["B", "1", "3", "F", "4"]
    assert timeline(read_musicxml(written, "Clarinet")) == [(0, 4, 63)]
    assert document.findtext(".//accidental") == "sharp" and b"<fermata" in written
    assert b"<frame" not in written and b"<stem" not in written


def test_a_score_with_tablature_is_transposed_as_a_new_lead_sheet():
    data = duet("<staff-details><staff-tuning/></staff-details>")
    written = write_musicxml(transpose(read_musicxml(data), 2))
    assert b"Clarinet" not in written and timeline(read_musicxml(written)) == [(0, 4, 68)]


def test_music21_hears_a_minor_seventh_in_7sus4():
    (symbol,) = to_music21(read("C7sus4")).flatten().getElementsByClass("ChordSymbol")
    assert {pitch.pitchClass for pitch in symbol.pitches} == {0, 5, 7, 10}


def test_a_title_with_markup_stays_text():
    sheet = replace(read("C | G"), title="<b>R&B</b>")
    assert read_musicxml(write_musicxml(sheet)).title == "<b>R&B</b>"


def test_mxl(tmp_path):
    write(read(EXAMPLE), tmp_path / "a.mxl")
    assert read(tmp_path / "a.mxl") == read(EXAMPLE)


def test_convert_does_not_replace_its_input(tmp_path):
    (tmp_path / "a.txt").write_text("C G")
    with pytest.raises(ValueError, match="is the input"):
        convert(tmp_path / "a.txt", tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "C G"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(source, target):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.txt").write_text("old")
    monkeypatch.setattr("os.replace", full_disk)
    with pytest.raises(ValueError, match="a.txt: No space left"):
        write(read("C G"), tmp_path / "a.txt")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old"}


def test_music21_both_ways():
    sheet = changed(read(EXAMPLE), (1, "Bb7"), (5, "Ebm7"), (7, "C7/E"))
    music = to_music21(sheet)
    assert [c.root().name for c in music.flatten().getElementsByClass("ChordSymbol")] == [
        "B-",
        "E-",
        "C",
    ]
    back = from_music21(music)
    assert (symbols(back), timeline(back)) == (symbols(sheet), timeline(sheet))
