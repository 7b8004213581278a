import pytest

from lead_sheet.formats.reading import read
from lead_sheet.theory.key import Key
from lead_sheet.theory.moves.catalogue import MOVES, edits_at, keeps_outline
from lead_sheet.theory.moves.outline import Outline
from lead_sheet.theory.moves.simpler import Level, merges, plainer_chords


def sites(chart, key="C", in_sevenths=True):
    sheet = read(chart)
    outline = Outline(sheet, [Key.parse(key)] * len(sheet.bars))
    return list(outline.sites(outline.in_sites(sheet), in_sevenths).values())


def words(edit):
    return " ".join(map(str, edit.chords))


def offered(site, move=None):
    edits = edits_at(site, [move] if move else MOVES)
    return [words(edit) for edit in edits if keeps_outline(site, edit)]


TEXTBOOK = [
    ("tritone substitute", "Dm7 | G7 | Cmaj7", 1, "Db7"),
    ("tritone substitute", "Dm7 | G7 | Cmaj7", 1, "Abm7 Db7"),
    ("secondary dominant", "Cmaj7 | Am7 | Dm7 | G7", 1, "A7"),
    ("secondary dominant", "Cmaj7 | Fmaj7 | G7", 0, "Cmaj7 C7"),
    ("added ii-V", "Cmaj7 | G7 | Cmaj7", 1, "Dm7 G7"),
    ("added ii-V", "Cmaj7 | Cmaj7 | Am7 | G7", 0, "Cmaj7 Bm7b5 E7"),
    ("added ii-V", "Cmaj7 | G7sus4 | G7 | Cmaj7", 1, "Dm7"),
    ("added ii-V", "Cmaj7 | Ddim7 | G7 | Cmaj7", 1, "Dm7b5"),
    ("added ii-V", "Cmaj7 | B7 | E7 | Am7", 1, "Bm7b5"),
    ("passing diminished", "Cmaj7 | Dm7 | G7", 0, "Cmaj7 C#dim7"),
    ("passing diminished", "Cmaj7 | Em7 | Dm7 | G7", 1, "Em7 Ebdim7"),
    ("borrowed chord", "C | F | C", 1, "F Fm6"),
    ("borrowed chord", "C | Dm7 | G7 | C", 1, "Dm7b5"),
    ("backdoor cadence", "C | G7 | C", 1, "Fm7 Bb7"),
    ("relative substitute", "C | F | G7 | C", 1, "Dm7"),
    ("relative substitute", "C | Dm6 | E7 | Am", 1, "Bm7b5"),
    ("line cliché", "Dm | Dm | G7 | C", 0, "Dm Dm(maj7) Dm7 Dm6"),
    ("inversion", "C | G | Am | F", 1, "G/B"),
    ("inversion", "C | Am | F | G", 0, "C C/B"),
    ("extension", "C | G | C", 1, "G7"),
    ("extension", "C | E7 | Am", 1, "E7b9"),
]


@pytest.mark.parametrize(("move", "chart", "index", "chords"), TEXTBOOK)
def test_each_move_gives_its_textbook_example(move, chart, index, chords):
    assert chords in offered(sites(chart)[index], move)


def test_every_move_has_an_example():
    assert {move for move, *_ in TEXTBOOK} == set(MOVES)


def test_the_tonic_of_a_blues_gets_no_flat_ninth():
    assert offered(sites("C7 | F7 | C7", key="C blues")[0], "extension")[-2:] == ["C9", "C13"]


def test_new_chords_are_spelled_to_be_read():
    assert "F#m7 B7" in offered(sites("Cm7 | F7 | Bb", key="Bb")[1])


def test_a_style_of_triads_gets_triads():
    assert "Dm" in offered(sites("C | F | G | C", in_sevenths=False)[1])


def test_the_first_chord_and_a_cadences_tonic_keep_their_roots():
    first, _, _, arrival, *_ = sites("C | Dm7 | G7 | C | Am7 | Dm7 | G7 | C")
    for site in (first, arrival):
        assert offered(site)
        assert all(chords.startswith("C") for chords in offered(site))


def test_a_chord_that_a_dominant_leads_to_is_not_replaced_by_a_relative():
    assert "Dm7" not in offered(sites("C | C7 | F | G7 | C")[2])


def test_the_last_bar_of_a_first_ending_leads_back_to_the_start():
    *_, first_ending, last = sites("|: Dm7 | G7 | 1. Cmaj7 :| 2. Fmaj7 |")
    assert str(first_ending.after) == "Dm7" and last.after is None


def test_no_chord_is_led_into_where_the_form_goes_two_ways():
    assert sites("|: Dm7 | Cmaj7 :| Fmaj7 |")[1].after is None


def test_a_waltz_bar_is_divided_on_its_third_beat():
    assert sites("| 3/4 C | G7 | C")[1].half_bars == (3, 5)


def test_a_chord_that_starts_off_the_half_bar_is_not_cut_into_single_beats():
    assert sites("F G7 . . | C")[1].half_bars == (1,)


@pytest.mark.parametrize(
    ("chart", "level", "plainest"),
    [
        ("C | G13b9/F | C", Level.SEVENTHS, "G7"),
        ("C | Dm9 | G7", Level.SEVENTHS, "Dm7"),
        ("C | Dm9 | G7", Level.TRIADS_AND_DOMINANTS, "Dm"),
        ("C | Db7#11 | C", Level.TRIADS_AND_DOMINANTS, "G7"),
        ("C | C#dim7 | Dm7", Level.TRIADS_AND_DOMINANTS, "A7"),
        ("C | Bm7b5 | E7", Level.TRIADS, "Dm"),
        ("C | G7sus4 | C", Level.TRIADS, "G"),
    ],
)
def test_chords_get_plainer_by_levels(chart, level, plainest):
    assert str(plainer_chords(sites(chart)[1], level)[0]) == plainest


def test_of_a_two_five_a_beginner_keeps_the_five():
    _, two, five, _ = sites("C | Dm7 G7 | C")
    assert [words(edit) for edit in merges(two, five, share_a_bar=True)] == ["G7"]


def test_the_tonic_of_a_blues_is_not_made_the_ii_of_its_subdominant():
    tonic = sites("G7 | C7 | F7", key="C blues")[1]
    assert offered(tonic, "added ii-V") == ["Gm7 C7"]
