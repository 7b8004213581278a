"""An edit of the text keeps what it has not touched."""

import json

import pytest

from tests.visitor import BOOK, CHART, MELODY, Visitor

SONG = "{title: Road}\n{capo: 2}\n[G]Down the [C]road I [D]go [G]home\n[Em]Far a[C]way from [D]you"
WITH_CHORDS = 'X:1\nT:Walk\nL:1/4\nK:C\n"C"C D E F | "G"G4 | "F"F4 | "C"C4 |\nw:one two three four'


@pytest.mark.parametrize("tool", ["reharmonize", "compose", "analyse"])
@pytest.mark.parametrize("melody", [MELODY, "C5 D5 E5 G5 | G5 A5 G5 G5"])
def test_a_melody_stays_a_melody_when_it_is_edited_under_any_tool(tool, melody):
    visitor = Visitor(MELODY).set(text=melody).set(tool=tool, text=f"{melody} | E5 D5 C5 C5")
    assert json.loads(visitor.download("json"))["notes"][-1]["pitch"] == 72


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [(SONG, "home", "back"), (WITH_CHORDS, "two", "to"), (WITH_CHORDS, "Walk", "Run")],
    ids=["song", "lyrics", "title"],
)
def test_new_words_or_a_new_title_leave_the_chords_and_pins_alone(text, old, new):
    visitor = Visitor(text).set(tool="reharmonize", amount=1)
    chords = visitor.wish("pin", {"place": "2:1", "typed": "Em7"}).chords
    assert visitor.set(text=text.replace(old, new)).chords == chords
    assert visitor.view["pins"] == [["2:1", "Em7"]] and new in visitor.text


def test_a_corrected_note_is_harmonized_and_reharmonized_again():
    corrected = MELODY.replace("D4 D4", "D4 E4")
    expected = Visitor(corrected).set(tool="reharmonize", amount=1).chords
    assert Visitor(MELODY).set(tool="reharmonize", amount=1, text=corrected).chords == expected


def test_a_chord_that_is_corrected_in_the_text_is_shown_and_other_pins_stay():
    visitor = Visitor(WITH_CHORDS).wish("pin", {"place": "2:1", "typed": "Em"})
    assert visitor.set(text=WITH_CHORDS.replace('"F"', '"Dm"')).chords == "C Em Dm C"


def test_pins_move_with_their_bars_when_one_is_added_or_removed_before_them():
    visitor = Visitor(MELODY).set(transpose=2, tempo=70)
    visitor.wish("pin", {"place": "2:1", "typed": "Em"})
    assert visitor.set(text=MELODY.replace("4/4", "4/4 E4:4 |")).view["pins"] == [["3:1", "Em"]]
    assert visitor.set(text=MELODY).view["pins"] == [["2:1", "Em"]]
    assert (visitor.view["controls"]["transpose"], visitor.view["tempo"]) == ("2", "70")


def test_a_tune_that_is_typed_note_by_note_keeps_its_tempo():
    assert Visitor("C4 D4").set(tempo=70, text="C4 D4 E4").view["tempo"] == "70"


def test_the_chosen_part_stays_through_an_edit():
    duet = BOOK.partition("\n\n")[2]
    visitor = Visitor(duet).set(part=2, text=duet.replace("B4", "G4"))
    assert [note["pitch"] for note in json.loads(visitor.download("json"))["notes"]][3:] == [72, 67]


@pytest.mark.parametrize("capo", [0, 2])
def test_a_transposed_chart_keeps_its_pins_and_given_key_as_it_grows(capo):
    visitor = Visitor(CHART).set(tool="compose", in_key="Am")
    visitor.wish("pin", {"place": "2:1", "typed": "F7"}).set(transpose=2 + capo, capo=capo)
    visitor.set(text=f"{visitor.text} G |")
    visitor.wish("add", visitor.view["suggestions"][0]["value"])
    assert visitor.chords.startswith("Dmaj7 G7 Em7")
    assert (visitor.view["pins"], visitor.view["controls"]["in_key"]) == ([["2:1", "G7"]], "Bm")


def test_composing_on_says_that_a_songs_words_are_left_behind():
    assert "Undo brings back" in Visitor(SONG).wish("add", "A").view["notes"][0]
    assert Visitor(CHART).wish("add", "A").view["notes"] == []
