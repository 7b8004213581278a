from chordsmith import read, transpose
from evaluate_suite.reharmonizing.fit import examples, fit
from evaluate_suite.reharmonizing.scoring import Pair

MELODY = read("E4:4 | F4:4 | E4:4", wanted="melody")
PLAIN = MELODY.with_chords(read("C | G7 | C").chords)
JAZZ = MELODY.with_chords(read("Cmaj7 | Dm7 G7 | Cmaj7").chords)
TWO_FIVE = "dominant > Gm7 ="


def test_an_example_counts_the_time_for_which_the_charts_make_its_edit():
    found = examples([Pair("song", "one", PLAIN, JAZZ), Pair("song", "other", PLAIN, PLAIN)])
    assert {(each.made, each.not_made) for each in found if TWO_FIVE in each.cues} == {(2, 2)}


def test_the_cues_are_the_same_in_every_key():
    moved = Pair("song", "charts", transpose(PLAIN, 6), transpose(JAZZ, 6))
    assert list(examples([moved])) == list(examples([Pair("song", "charts", PLAIN, JAZZ)]))


def test_an_edit_that_the_charts_make_gets_more_weight_than_one_that_they_do_not():
    found = list(examples([Pair("song", "charts", PLAIN, JAZZ)]))
    weights = fit([each._replace(song=str(song)) for song in range(40) for each in found])
    assert weights[TWO_FIVE] > 0 > weights["tritone substitute"]
