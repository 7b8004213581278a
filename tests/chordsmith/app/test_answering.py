"""The function behind the page: it gives what the command line gives, and everything follows."""

import json
import random
from fractions import Fraction

import pytest

import chordsmith
from chordsmith.app.chart_text import appended
from chordsmith.app.controls import DEFAULTS
from chordsmith.app.menus import examples, menus
from chordsmith.app.recording import written_down
from chordsmith.cli.main import main
from datasets_scripts.sources import local_files
from lead_sheet.formats.chart.write import NUMBERS
from lead_sheet.formats.ireal.read import song_links
from lead_sheet.formats.table import FORMATS
from lead_sheet.remarks import collected_remarks
from lead_sheet.sheet import Metre
from tests.music import EXAMPLE, ROOT
from tests.visitor import BOOK, CHART, MELODY, OTHER_MELODY, Refused, Visitor


def printed_by_command(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out.splitlines()[0])


def changes(record):
    return [(chord["start"], chord["symbol"]) for chord in record["chords"]]


def options(controls):
    return [f"--{name.replace('_', '-')}={value}" for name, value in controls.items()]


@pytest.mark.parametrize(
    "controls",
    [
        {},
        {"style": "jazz", "adventure": 0.5},
        {"transpose": -2, "seed": 3},
        {"capo": 3, "vocabulary": "triads", "per_bar": 1},
        {"in_key": "Dm", "density": -0.5},
    ],
)
def test_harmonize_gives_the_command_lines_chords(capsys, controls):
    visitor = Visitor().open(EXAMPLE.name, EXAMPLE.read_bytes()).set(**controls).wish("harmonize")
    expected = printed_by_command(capsys, "harmonize", EXAMPLE, *options(controls))
    assert changes(json.loads(visitor.download("json"))) == changes(expected)


@pytest.mark.parametrize("controls", [{}, {"amount": -1}, {"transpose": 3, "seed": 2}])
def test_reharmonize_gives_the_command_lines_chords(capsys, controls):
    visitor = Visitor(CHART).set(**controls).wish("reharmonize")
    expected = printed_by_command(capsys, "reharmonize", CHART, *options(controls))
    assert json.loads(visitor.download("json"))["chords"] == expected["chords"]


def test_compose_and_analyse_give_the_command_lines_answers(capsys):
    visitor = Visitor("Key: Eb").set(chorus_seed=4, feel="bossa").wish("generate")
    expected = printed_by_command(
        capsys, "generate", "--form=AABA", "--key=Eb", "--style=bossa", "--seed=4"
    )
    assert changes(json.loads(visitor.download("json"))) == changes(expected)

    visitor = Visitor(CHART).set(tool="compose")
    expected = printed_by_command(capsys, "suggest", CHART, "--top=8")["suggestions"]
    assert [s["symbol"] for s in visitor.view["suggestions"]] == [s["symbol"] for s in expected]

    visitor.set(tool="analyse")
    assert json.loads(visitor.download("json")) == printed_by_command(capsys, "analyse", CHART)


def test_one_tune_moves_from_tool_to_tool_and_back():
    visitor = Visitor(MELODY)
    harmonized = visitor.chords
    visitor.set(tool="reharmonize", amount=1)
    reharmonized = visitor.chords
    assert reharmonized != harmonized and any(chord["move"] for chord in visitor.view["chords"])
    assert visitor.set(amount=0.3).set(amount=1).chords == reharmonized
    assert visitor.set(tool="analyse").chords == reharmonized
    assert "Difficulty" in visitor.view["analysis"][0]
    assert visitor.wish("restore").chords == harmonized


def test_pins_typed_chords_and_the_given_key_follow_a_change_of_key_or_capo():
    visitor = Visitor(MELODY).set(in_key="C", vocabulary="C F G Am")
    visitor.wish("pin", {"place": "2:1", "typed": "Dm7"})
    visitor.set(transpose=2)
    shown = visitor.view["controls"]
    assert (shown["vocabulary"], shown["in_key"]) == ("D G A Bm", "D")
    assert visitor.view["pins"] == [["2:1", "Em7"]]
    assert set(visitor.wish("harmonize").chords.split()) <= {"D", "G", "A", "Bm", "Em7"}

    visitor.set(capo=7)
    assert visitor.view["controls"]["vocabulary"] == "G C D Em"
    pinned = [chord["symbol"] for chord in visitor.view["chords"] if chord["isPinned"]]
    assert pinned == ["Am7"]


def test_a_trumpeter_chooses_chords_as_the_part_prints_them():
    visitor = Visitor(CHART).set(instrument="Bb")
    offers = visitor.ask("alternatives", place="2:1")["offers"]
    offer = next(offer for offer in offers if offer["value"] == "A7")
    assert offer["symbol"] == "B7"
    visitor.wish("pin", {"place": "2:1", "typed": "F7"})
    assert visitor.chords.startswith("Dmaj7 F7 Em7") and "| Eb7 |" in visitor.text
    assert visitor.wish("unpin", "2:1").text == CHART


def test_a_charts_text_and_suggestions_follow_the_key():
    visitor = Visitor("Tempo: 90\nDm7 | G7").set(tool="compose", transpose=2)
    assert visitor.text == "Tempo: 90\n| Em7 | A7 |"
    first = visitor.view["suggestions"][0]
    assert first["symbol"].startswith("D")
    assert visitor.wish("add", first["value"]).chords == f"Em7 A7 {first['symbol']}"
    assert visitor.view["controls"]["transpose"] == "0"


def test_a_blank_tune_keeps_its_heading_and_moves_to_another_key():
    visitor = Visitor("My Song\nKey: Gm").set(transpose=2)
    assert visitor.view["suggestions"][0]["symbol"] == "Am7"
    visitor.wish("generate")
    assert visitor.view["title"] == "My Song" and "Key: Am" in visitor.text
    assert Visitor("").set(transpose=3).view["suggestions"][0]["symbol"] == "Ebmaj7"


@pytest.mark.parametrize(
    ("text", "half", "expected"),
    [
        ("", False, "| F |"),
        ("My Song", False, "My Song\n| F |"),
        ("My Song\nKey: G\nTempo: 90\nC G", False, "My Song\nKey: G\nTempo: 90\nC | G | F |"),
        ("C | G\nTempo: 90", False, "C | G\nTempo: 90\n| F |"),
        ("| C | G", True, "| C | G F |"),
        ("|: C | G :|x3", False, "|: C | G :|x3 F |"),
        ("| C | G | C | G |", True, "| C | G | C | G |\n| F"),
    ],
)
def test_a_chord_is_added_under_whatever_was_typed(text, half, expected):
    assert appended(text, "F", half) == expected
    assert str(chordsmith.read_text(expected)[0].chords[-1].chord) == "F"


def test_an_edit_keeps_pins_in_other_bars_and_a_new_melody_starts_clean():
    visitor = Visitor(MELODY).set(transpose=2, in_key="D")
    visitor.wish("pin", {"place": "2:1", "typed": "Em"}).wish("pin", {"place": "3:1", "typed": "G"})
    visitor.set(text=MELODY.replace("F4 F4", "F4 A4"))
    assert visitor.view["pins"] == [["2:1", "Em"]]
    assert visitor.set(text=OTHER_MELODY).view["pins"] == []
    assert visitor.work["controls"] == DEFAULTS


def test_a_files_chords_are_shown_and_keeping_them_does_not_bar_the_next_tune():
    visitor = Visitor('X:1\nL:1/4\nK:C\n"Ab7"C D E F | "Db"G4 |')
    assert visitor.set(keep="on").chords == "Ab7 Db"
    assert visitor.wish("example", {"text": MELODY}).chords.startswith("C")


def test_a_part_is_chosen_within_the_tune_that_is_open():
    visitor = Visitor().open("book.abc", BOOK.encode())
    assert [entry["title"] for entry in visitor.book] == ["Alone", "Duet"]
    assert visitor.view["parts"] == []
    visitor.wish("tune", visitor.book[1]["source"])
    assert visitor.view["parts"] == [["1", "Flute"], ["2", "Cello"]]
    record = json.loads(visitor.set(part=2).download("json"))
    assert (record["title"], record["notes"][0]["pitch"]) == ("Duet", 67)


@pytest.mark.parametrize("name", ["midi", "musicxml"])
def test_the_parts_of_other_formats_are_listed(name):
    content = chordsmith.render(chordsmith.harmonize(MELODY), name, arrange="piano")
    assert len(Visitor().open(f"tune.{FORMATS[name].suffixes[0]}", content).view["parts"]) > 1


def test_each_song_of_a_playlist_reads_on_its_own_as_it_does_in_the_list(shared):
    (content,) = local_files(shared / "corpora/ireal.tar.gz", r"/jazz1460\.txt$").values()
    whole = chordsmith.read_text(content.decode())
    songs = list(song_links(content.decode()))
    assert [title for title, _ in songs] == [sheet.title for sheet in whole]
    for (_, link), sheet in zip(songs, whole, strict=True):
        assert chordsmith.read_text(link) == [sheet]


@pytest.mark.parametrize("name", [*FORMATS, *NUMBERS])
def test_every_format_downloads_as_python_writes_it(name):
    visitor = Visitor(MELODY).set(tempo=100)
    sheet = chordsmith.harmonize(MELODY)
    kind, numbers = (name, None) if name in FORMATS else ("txt", name)
    with collected_remarks():
        expected = chordsmith.render(sheet, kind, tempo=100, numbers=numbers)
    if name == "json":  # the page rounds the alternatives' probabilities
        assert changes(json.loads(visitor.download(name))) == changes(json.loads(expected))
    else:
        assert visitor.download(name) == expected


def test_new_chords_go_into_the_musicians_own_score():
    score = EXAMPLE.read_bytes().replace(b"<part-list>", b"<!-- mine --><part-list>")
    written = Visitor().open("mine.musicxml", score).wish("harmonize").download("musicxml")
    assert b"<!-- mine -->" in written and b"<harmony" in written


def test_the_sound_is_asked_for_again_only_when_it_changes():
    visitor = Visitor(MELODY)
    first = visitor.view["soundId"]
    assert visitor.set(tool="analyse", diagrams="guitar").view["soundId"] == first
    assert visitor.set(mute="drums").view["soundId"] != first
    assert [bar for _, bar in visitor.set(choruses=2).ask("sound")["cues"]] == [0, 1, 2, 3] * 2


def test_the_given_key_changes_the_sound_though_the_chords_stay():
    visitor = Visitor("Am | F | C | G7").set(tool="analyse", in_key="C")
    first = visitor.view["soundId"]
    assert visitor.set(in_key="Am").view["soundId"] != first


def test_a_note_is_edited_under_a_later_version_of_a_reharmonization():
    visitor = Visitor(MELODY).set(vocabulary="C", versions=3, tool="reharmonize", amount=1)
    visitor.set(version=2, text=MELODY.replace("F4 F4", "F4 A4"))
    assert visitor.view["controls"]["version"] == "2" and visitor.view["has"]["reharmonization"]


def test_the_one_readable_tune_of_a_pasted_book_opens():
    visitor = Visitor(MELODY).set(text="X:1\nT:Empty\nK:C\n\nX:2\nT:Whole\nK:C\nC8|\n")
    assert visitor.view["title"] == "Whole" and "Empty" in visitor.view["notes"][-1]
    assert "T:Empty" in visitor.text


def test_typed_text_and_a_files_name_are_never_taken_for_a_path():
    assert not Visitor().set(text=str(EXAMPLE)).view["has"]["melody"]
    with pytest.raises(Refused, match="empty"):
        Visitor().open(str(EXAMPLE), b"")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("text", "C | Hm7 | G", "bar 2"),
        ("text", "Cm | " * 513, "512 bars"),
        ("transpose", "99", "24 semitones"),
        ("tempo", "fast", "whole number"),
        ("vocabulary", "C Xyz7", "list of chords"),
        ("pin", {"place": "1:1", "typed": "Q"}, "Q"),
        ("link", {"format": 1}, "damaged"),
        ("link", {"format": 2}, "newer"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_wish_is_refused_with_its_cause(name, value, message):
    with pytest.raises(Refused, match=message):
        Visitor(MELODY).wish(name, value)


def test_messages_name_the_pages_controls_and_not_the_command_lines():
    assert "the Part menu" in Visitor(BOOK.partition("\n\n")[2]).view["notes"][-1]
    in_parts = Visitor("X:1\nP:ABA\nL:1/4\nK:C\nP:A\nC4 |\nP:B\nG4 |")
    assert "“Write out repeats”" in in_parts.ask("download", format="musicxml")["notes"][0]
    with pytest.raises(Refused, match="type any chord there"):
        Visitor("Dm7 | ? | Cmaj7")
    with pytest.raises(Refused, match="your chart already has 8 bars.*More for a chorus"):
        Visitor(CHART).set(form="", bars=8).wish("finish")


def test_the_key_that_is_given_shows_in_the_key_menu_under_any_tool():
    visitor = Visitor("Am | G | F | G").set(tool="analyse", in_key="G mixolydian")
    assert dict(visitor.view["keys"])["0"] == "G mixolydian"


def test_a_blank_tune_opens_under_compose():
    assert Visitor(CHART).wish("example", {"text": ""}).view["controls"]["tool"] == "compose"


def test_a_control_can_be_set_before_its_tool_has_anything_to_work_on():
    visitor = Visitor(CHART).set(tool="harmonize", style="jazz").set(text=MELODY)
    assert visitor.chords == Visitor(MELODY).set(style="jazz").chords


def test_a_real_tune_that_is_transposed_gets_the_command_lines_chords(capsys, shared, tmp_path):
    (content,) = local_files(shared / "corpora/openewld.tar.gz", r"Bells_of_St.*mxl$").values()
    path = tmp_path / "tune.mxl"
    path.write_bytes(content)
    visitor = Visitor().open(path.name, content).set(transpose=1, seed=2)
    expected = printed_by_command(capsys, "harmonize", path, "--transpose=1", "--seed=2")
    assert changes(json.loads(visitor.download("json"))) == changes(expected)


def test_work_that_was_stored_in_format_1_opens_whole():
    stored = json.loads((ROOT / "tests/stored/work-1.json").read_text())
    visitor = Visitor().wish("link", stored["work"])
    assert (visitor.chords, visitor.view["pins"]) == (stored["chords"], stored["pins"])
    assert visitor.wish("restore").chords == stored["harmonized"]


@pytest.mark.parametrize(("metre", "first_click"), [("4/4", 4), ("4/4", 3), ("6/8", 2), ("3/4", 2)])
def test_a_melody_that_is_played_a_little_off_the_click_is_written_as_meant(metre, first_click):
    rng = random.Random(1)
    metre = Metre.parse(metre)
    short = Fraction(1, 3) if metre.pulse != 1 else Fraction(1, 2)
    lengths = [1, short, 1 - short, 1, 2, 1]
    starts = [first_click + sum(lengths[:index]) for index in range(len(lengths))]
    presses = [
        (start + rng.uniform(-0.04, 0.04), start + 0.85 * length, 60 + index)
        for index, (start, length) in enumerate(zip(starts, lengths, strict=True))
    ]
    (sheet,) = chordsmith.read_text(written_down(presses, metre, 90))
    clicks = metre.length / metre.pulse
    assert [sheet.place(note.start)[1] for note in sheet.notes] == [1 + s % clicks for s in starts]
    assert [note.pitch for note in sheet.notes] == list(range(60, 66))
    assert sheet.tempo == 90 and sheet.has_pickup == bool(first_click % clicks)


def random_wish(rng, visitor):
    view = visitor.view
    places = [chord["place"] for chord in view["chords"] if chord["place"]] or ["1:1"]
    choices = menus()["options"]
    menu = rng.choice([name for name in choices if name in DEFAULTS])
    return rng.choice(
        [
            (menu, rng.choice(choices[menu])[0]),
            ("tool", rng.choice(["harmonize", "reharmonize", "compose", "analyse"])),
            ("transpose", rng.choice(view["keys"])[0]),
            ("text", rng.choice([MELODY, CHART, "", "Capo: 2\nG D Em C", visitor.text[:-3]])),
            ("pin", {"place": rng.choice(places), "typed": rng.choice(["Eb7", "F#m", "N.C."])}),
            ("unpin", rng.choice(places)),
            ("add", "Am7"),
            ("form", rng.choice(["blues", ""])),
            ("version", str(rng.randrange(3))),
            ("unroll", "on"),
            ("redo", "2-3"),
            (rng.choice(["harmonize", "reharmonize", "restore", "another", "finish"]), None),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_after_any_wishes_the_score_the_controls_and_a_fresh_drawing_agree(seed):
    rng = random.Random(seed)
    visitor = Visitor(rng.choice([MELODY, CHART, examples()[1].source.text])).set(chorus_seed=1)
    granted = 0
    for _ in range(15):
        try:
            view = visitor.wish(*random_wish(rng, visitor)).view
        except Refused:
            continue
        granted += 1
        assert view["score"].count('class="harm"') == len(view["chords"])
        assert view["controls"]["transpose"] in dict(view["keys"])
        assert visitor.wish("draw").view | {"notes": []} == view | {"notes": []}
    assert granted > 5
