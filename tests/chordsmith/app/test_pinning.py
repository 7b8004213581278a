"""A pin changes the chord that is clicked, and no other of the musician's."""

import pytest

import chordsmith
from tests.visitor import CHART, MELODY, Visitor


def pin(visitor, place, symbol):
    return visitor.wish("pin", {"place": place, "typed": symbol})


def chords_by_place(visitor):
    return {chord["place"]: chord["symbol"] for chord in visitor.view["chords"]}


def test_a_pin_leaves_the_other_chords_of_its_bar():
    visitor = pin(Visitor("C | Em A7 Dm G7 | C"), "2:1", "E7")
    assert visitor.chords == "C E7 A7 Dm G7 C" and visitor.view["pins"] == [["2:1", "E7"]]
    assert pin(visitor, "2:2", "Am").chords == "C E7 Am Dm G7 C"
    assert visitor.wish("unpin", "2:2").chords == "C E7 A7 Dm G7 C"
    assert visitor.wish("unpin", "2:1").work["pins"] == {}


def test_a_chord_on_a_triplet_is_replaced_and_not_doubled():
    visitor = Visitor('X:1\nM:2/4\nL:1/8\nK:C\n(3"C"CD"G"E F2 | "C"C4 |')
    assert pin(visitor, "1:1.667", "Em").chords == "C Em C"


def test_the_harmonizer_is_free_again_where_the_pinned_chord_ended():
    visitor = pin(Visitor(MELODY), "3:1", "Bb")
    expected = chordsmith.harmonize(MELODY, pins={3: "Bb", "3:3": "?"})
    assert visitor.chords == " ".join(str(change.chord) for change in expected.chords)
    assert chords_by_place(visitor)["3:3"] != "Bb"


@pytest.mark.parametrize("tool", ["harmonize", "reharmonize"])
def test_pinning_a_chord_that_is_there_keeps_the_version_that_is_shown(tool):
    visitor = Visitor(MELODY).set(tool=tool, versions=3, version=2)
    liked = chords_by_place(visitor)
    assert chords_by_place(pin(visitor, "2:1", liked["2:1"])) == liked
    assert chords_by_place(visitor.set(version=0))["2:1"] == liked["2:1"]


def test_going_back_to_the_old_chords_keeps_only_the_pins_among_them():
    visitor = pin(Visitor(MELODY), "2:1", "Dm")
    harmonized = visitor.chords
    pin(visitor.set(tool="reharmonize", amount=1), "1:1", "Ab7").wish("restore")
    assert (visitor.chords, visitor.view["pins"]) == (harmonized, [["2:1", "Dm"]])


def test_the_beats_under_a_chord_are_offered_for_another():
    visitor = Visitor('X:1\nM:3/4\nL:1/4\nK:C\n"G7"G A | c3 | c2 "C"c | c3 |')
    later = visitor.ask("alternatives", place="0:2")["laterBeats"]
    assert later == ["0:3", "1:1", "1:2", "1:3", "2:1", "2:2"]
    assert pin(visitor, "2:1", "F").chords == "G7 F C"


def test_a_chord_can_be_typed_over_no_chord():
    visitor = Visitor("C | N.C. | G7")
    assert visitor.ask("alternatives", place="2:1")["offers"] == []
    assert pin(visitor, "2:1", "F").chords == "C F G7"


@pytest.mark.parametrize(("text", "tool"), [(MELODY, "harmonize"), (CHART, "reharmonize")])
def test_only_the_bars_to_redo_change_and_not_while_they_are_typed(text, tool):
    def outside(view):
        return [chord for chord in view["chords"] if chord["place"][0] not in "23"]

    visitor = Visitor(text).set(amount=1).set(tool=tool)
    before = visitor.view
    assert visitor.set(redo="1").set(redo="2-3").view["chords"] == before["chords"]
    after = visitor.wish("another").view
    assert outside(after) == outside(before) and after["chords"] != before["chords"]
