import json
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chordsmith
from chordsmith import InputError, read, reharmonize, reharmonize_versions, suggest, transpose
from chordsmith.cli.main import main
from chordsmith.reharmonizing.added_notes import with_tensions
from chordsmith.reharmonizing.wishes import Wishes
from chordsmith.reharmonizing.workbench import Workbench
from lead_sheet.formats.table import FORMATS
from lead_sheet.theory.moves.catalogue import MOVES
from lead_sheet.theory.moves.melody_fit import rubs
from tests.music import names, symbols

CHART = "C | Am | F | G7 | C | F | G7 | C"
LEAD_SHEET = """X:1
T:Auld Lang Syne
M:4/4
L:1/8
K:F
C2|"F"F3F F2A2|"C7"G3F G2A2|"F"F3F A2c2|"Bb"d6 d2|
"F"c3A A2F2|"C7"G3F G2A2|"Bb"F3D "C7"D2C2|"F"F8|]"""


def changed_beats(old, new):
    times = range(int(old.length))
    return sum(old.chord_at(time).root != new.chord_at(time).root for time in times)


def rubbing(sheet):
    """The half beats at which a note of a beat or more rubs."""
    found = set()
    for note in sheet.notes:
        times = [note.start + step / 2 for step in range(int(2 * note.length))]
        if note.length >= 1:
            found |= {time for time in times if rubs(sheet.chord_at(time), note.pitch % 12)}
    return found


def test_an_amount_of_zero_changes_nothing():
    assert symbols(reharmonize(CHART, 0)) == symbols(read(CHART))


def test_a_higher_amount_changes_more():
    old = read(CHART)
    touch, rewrite = (changed_beats(old, reharmonize(old, amount)) for amount in (0.1, 1))
    assert touch <= 4 < rewrite


def test_even_the_least_amount_changes_something():
    assert any(change.move for change in reharmonize("Dm7 | G7 | Cmaj7", 0.01).chords)


CHORDS = "C Cmaj7 Am Dm7 F G G7 E7 Bm7b5 C/E Bb7 C#dim7 Gsus4 Caug C5 N.C.".split()
BARS = st.lists(st.sampled_from(CHORDS), min_size=1, max_size=3).map(" ".join)


@settings(max_examples=25)
@given(
    st.lists(BARS, max_size=4),
    st.sampled_from(["4/4", "3/4", "6/8"]),
    st.sampled_from([-1, -0.4, 0.5, 1]),
    st.sampled_from(["jazz", "pop", "folk", "blues"]),
)
def test_the_form_and_its_ends_survive_and_just_the_new_chords_name_a_move(
    bars, metre, amount, style
):
    old = read(f"|: {metre} {' | '.join(['C', *bars])} :| G7 | C |")
    new = reharmonize(old, amount, style=style)
    assert new.bars == old.bars
    assert all(first.start < second.start for first, second in pairwise(new.chords))
    assert str(new.chords[0].chord.root) == str(new.chords[-1].chord.root) == "C"
    for change in new.chords:
        if change.chord == old.chord_at(change.start):
            assert change.move is None
        else:
            assert change.move in (MOVES if amount > 0 else ["simplification"])
    for change in old.chords:
        assert (change.chord is None) == (new.chord_at(change.start) is None)


@pytest.mark.parametrize(("amount", "style"), [(1, "jazz"), (1, "folk"), (-1, None)])
def test_no_long_note_rubs_that_did_not(amount, style):
    old = read(LEAD_SHEET)
    new = reharmonize(old, amount, style=style)
    assert new.notes == old.notes and new.chords != old.chords
    assert rubbing(new) <= rubbing(old)


def test_a_held_tension_is_written_into_its_chord():
    melody = read("E4:4 | Ab4:4 | G4:4", wanted="melody")
    sheet = melody.with_chords(read("Cmaj7 | G7 | Cmaj7").chords)
    assert 8 in reharmonize(sheet).chord_at(4).pitch_classes


def under_melody(notes, chart):
    return read(notes, wanted="melody").with_chords(read(chart).chords)


@pytest.mark.parametrize(
    ("notes", "style", "amount", "symbol"),
    [
        ("Ab4:2 G4:2", "jazz", 0.01, "G7b9"),
        ("A4:4", "jazz", 0.01, "G9"),
        ("A4:4", "pop", 0.01, "G9"),
        ("A4:4", "folk", 0.01, "G7"),
        ("A4:2 G4:2", "jazz", 0.01, "G7"),
        ("A4:2 G4:2", "jazz", 0.7, "G9"),
    ],
)
def test_a_kept_chord_shows_its_altered_and_sustained_tensions(notes, style, amount, symbol):
    sheet = under_melody(f"F4:4 | {notes} | E4:4", "Dm7 | G7 | Cmaj7")
    bench = Workbench(sheet, Wishes(amount, style), "chords", "harmonizer")
    assert str(with_tensions(bench, sheet).chord_at(4)) == symbol


def test_a_triad_under_its_long_sixth_becomes_a_sixth_chord():
    assert str(reharmonize(under_melody("D4:4 | A4:4", "G7 | C")).chords[-1].chord) == "C6"


def test_the_default_makes_the_move_that_jazz_charts_usually_make():
    new = reharmonize("Cmaj7 | Fmaj7 | Dm6 | E7 | Am7 | Dm7 | G7 | Cmaj7")
    assert str(new.chord_at(8)) == "Bm7b5"


def test_later_versions_try_other_moves():
    takes = reharmonize_versions("Dm7 | G7 | Cmaj7", 4)
    assert "tritone substitute" in {change.move for take in takes for change in take.chords}


def test_a_repeated_section_gets_the_same_chords():
    section = "C | Am | Dm | G7 |"
    new = reharmonize(f"[A] {section} [A] {section} [A] {section} [B] C |", 0.8)
    second, third = ([new.chord_at(start + beat) for beat in range(16)] for start in (16, 32))
    assert second == third


def test_a_pin_stands_to_the_end_of_its_bar():
    new = reharmonize("C | . | G7 | C", 1, pins={1: "Em7", "3:3": "Db9"})
    assert [str(new.chord_at(time)) for time in (0, 3, 10, 11)] == ["Em7", "Em7", "Db9", "Db9"]
    assert str(new.chord_at(4)) != "Em7"


def test_only_the_bars_to_redo_change():
    old = read(CHART)
    new = reharmonize(old, 1, redo=(5, 7))
    assert symbols(new)[:4] == symbols(old)[:4] and symbols(new)[-1] == symbols(old)[-1]
    assert changed_beats(old, new)


def test_versions_differ_and_a_seed_repeats():
    first, *others = map(names, reharmonize_versions(CHART, 3))
    assert len({first, *others}) == 3 and first == names(reharmonize(CHART))
    takes = [names(reharmonize(CHART, 0.8, seed=seed)) for seed in (1, 1, 2, 3)]
    assert takes[0] == takes[1] and len(set(takes)) > 1


def test_folk_keeps_to_simple_chords_and_jazz_leaves_no_triad():
    assert "maj7" not in names(reharmonize(CHART, style="folk"))
    assert all(len(change.chord.pitch_classes) > 3 for change in reharmonize(CHART).chords)


def test_a_modal_folk_tune_stays_in_its_mode():
    new = reharmonize("Dm | C | Dm | Am | Dm | G | C | Dm", 1, style="folk", in_key="D dorian")
    notes = {note for change in new.chords for note in change.chord.pitch_classes}
    assert any(change.move for change in new.chords) and notes <= {0, 2, 4, 5, 7, 9, 11}


def test_the_lowest_amount_leaves_one_triad_a_bar():
    assert names(reharmonize("Cmaj9 C#dim7 | Dm9 Db7#11 | C6/9", -1)) == "C G C"


def test_a_slightly_negative_amount_keeps_the_sevenths():
    assert names(reharmonize("Dm9 | G13b9 | Cmaj9/E", -0.2)) == "Dm7 G7 Cmaj7"


def test_with_a_capo_pins_are_fingered_and_moves_are_kept():
    new = reharmonize(replace(transpose(read(CHART), 2), capo=2), 1, pins={2: "Am9"})
    assert str(new.chord_at(4)) == "Bm9" and any(change.move for change in new.chords)


def test_a_bare_list_gets_bars_once_two_chords_share_one():
    new = reharmonize("C F G7 C", 1)
    assert len(new.chords) > 4 and new.timed


@pytest.mark.parametrize(
    ("wishes", "message"),
    [
        ({"amount": 1.5}, "amount"),
        ({"amount": float("nan")}, "amount"),
        ({"style": "polka"}, "unknown style"),
        ({"pins": {9: "C"}}, "no bar 9"),
        ({"pins": {1: "X"}}, "unknown chord"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_wishes_are_refused(wishes, message):
    with pytest.raises(InputError, match=message):
        reharmonize(CHART, **wishes)


def test_a_tune_without_chords_or_of_too_many_bars_is_refused():
    with pytest.raises(InputError, match="harmonize it first"):
        reharmonize(read("C4 D4 E4:2", wanted="melody"))
    with pytest.raises(InputError, match="too large"):
        reharmonize("C |" * 2001)


def test_substitutes_include_the_secondary_dominant():
    found = suggest("Cmaj7 | Am7 | Dm7 | G7 | Cmaj7", 12, substitute=2)
    assert ("A7", "secondary dominant") in [(each.symbol, each.move) for each in found]


def test_variants_of_one_chord_do_not_crowd_out_other_substitutes():
    found = suggest("Cmaj7 | Am7 | Dm7 | G7 | Cmaj7", 8, substitute=4)
    assert sum(each.numeral.startswith(("V7", "V9", "V13")) for each in found) <= 2


def test_the_last_chord_of_a_loop_has_substitutes_that_lead_back_to_the_first():
    found = {each.symbol: each.move for each in suggest("C | G | Am | F", 100, substitute=4)}
    assert (found["Dm"], found["Fm"]) == ("relative substitute", "borrowed chord")


def test_a_relative_substitute_shares_two_notes_with_the_old_chord():
    old = read("G | D | Em | C | G | D | G")
    takes = reharmonize_versions(old, 4, amount=1, style="folk")
    relatives = [c for take in takes for c in take.chords if c.move == "relative substitute"]
    assert relatives
    for change in relatives:
        own = old.chord_at(change.start)
        assert change.chord.root != own.root
        assert len(set(change.chord.pitch_classes) & set(own.pitch_classes)) >= 2


def test_substitutes_suit_the_melody_and_name_its_tensions():
    def under(note):
        melody = read(f"F4:4 | {note}:4 | E4:4", wanted="melody")
        sheet = melody.with_chords(read("Dm7 | G7 | Cmaj7").chords)
        return [each.chord for each in suggest(sheet, 12, substitute=2)]

    assert "Db7#11" in map(str, under("G4"))
    assert all(2 in chord.pitch_classes for chord in under("D4"))


def test_the_terminal_lists_each_changed_bar_with_its_move(capsys):
    assert main(["reharmonize", "Cmaj7 | G13 | Cmaj7", "--amount", "-0.2"]) == 0
    assert capsys.readouterr().out.splitlines()[-1].split() == ["2", "G13", "G7", "simplification"]


def test_the_terminal_says_why_a_bar_without_a_new_chord_has_changed(capsys):
    assert main(["reharmonize", "C C#dim7 | Dm | G | C", "--amount", "-1", "--pin", "3=Bb"]) == 0
    rows = capsys.readouterr().out.splitlines()[-2:]
    assert [row.split()[-1] for row in rows] == ["simplification", "pinned"]


def test_a_simplified_song_keeps_its_words(tmp_path, capsys):
    song = tmp_path / "song.cho"
    song.write_text("{capo: 2}\n[Gmaj7]Down the [Em9]lane we [D7sus4]wan[D7]der [G6]home\n")
    assert main(["reharmonize", str(song), "--amount", "-1", "--format", "chordpro"]) == 0
    assert capsys.readouterr().out.endswith("2}\n[G]Down the [Em]lane we [D]wander [G]home\n")


def test_json_gives_every_chord_of_every_version_a_move(capsys):
    assert main(["reharmonize", CHART, "Dm7 | G7 | C", "--json", "--versions", "2"]) == 0
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    moves = {chord["move"] for record in records for chord in record["chords"]}
    assert [record["version"] for record in records] == [1, 2, 1, 2]
    assert None in moves and moves - {None} <= set(MOVES)


def test_pins_are_in_the_key_that_is_asked_for(capsys):
    assert main(["reharmonize", CHART, "--key", "Eb", "--pin", "2=Gb7", "--json"]) == 0
    chords = json.loads(capsys.readouterr().out)["chords"]
    assert chords[0]["root"] == 3 and [c["symbol"] for c in chords if c["start"] == 4] == ["Gb7"]


@pytest.mark.parametrize("name", ["musicxml", "abc", "txt", "irealb"])
def test_a_written_file_has_the_new_chords(name, tmp_path):
    source = tmp_path / "tune.abc"
    source.write_text(LEAD_SHEET.replace("C2|", "", 1))
    target = tmp_path / f"new.{FORMATS[name].suffixes[0]}"
    assert main(["reharmonize", str(source), "-o", str(target)]) == 0
    assert symbols(chordsmith.read(target)) == symbols(reharmonize(source))
