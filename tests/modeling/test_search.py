"""The NumPy around the harmonizer's network: beats, windows, keys, repeats and the best path."""

from itertools import product

import numpy as np
import pytest

from chord_tokenizer.melody import melody_arrays
from lead_sheet.formats.reading import read
from modeling.arrays import REST
from modeling.beat_features import tick_pitches
from modeling.beats import Beats
from modeling.chord_table import transposed
from modeling.keys import bar_keys, home_key
from modeling.melody import Melody
from modeling.repeats import looped, twin_beats
from modeling.viterbi import viterbi
from modeling.windows import Windows

MODES = ["major", "minor", "dorian"]


def beats_of(text):
    return Beats(Melody(**melody_arrays(read(text))))


def test_beats_count_from_the_downbeat_through_a_pickup():
    beats = beats_of("6/8 D4:0.5 | G4:1.5 B4:1.5 | D5:3")
    assert beats.times.tolist() == [0, 0.5, 2, 3.5, 5]
    assert beats.places.tolist() == [2.5, 0, 1.5, 0, 1.5]
    assert beats.bar_numbers.tolist() == [-1, 0, 0, 1, 1]


def test_ticks_catch_sixteenths_triplets_and_rests():
    beats = beats_of("3/4 C4:1/4 D4:1/4 E4:1/4 F4:1/4 C4:1/3 D4:1/3 E4:1/3 C4:1/2 r:1/2")
    assert tick_pitches(beats).tolist() == [
        [60, 62, 64, 65],
        [60, 62, 62, 64],
        [60, 60, REST, REST],
    ]


@pytest.mark.parametrize("length", [1, 9, 10, 11, 45])
def test_windows_cover_a_melody_and_join_to_what_was_split(length):
    values = np.random.default_rng(0).random((length, 3), np.float32)
    windows = Windows(length, window=10, step=7)
    answers = [window["values"] for window in windows.split({"values": values})]
    np.testing.assert_allclose(windows.joined(answers), values, rtol=1e-5)


@pytest.mark.parametrize("has_moves", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_viterbi_finds_the_best_of_all_paths(seed, has_moves):
    rng = np.random.default_rng(seed)
    choices = 1 if seed == 0 else 3
    scores, moves = rng.normal(size=(5, choices)), has_moves * rng.normal(size=(choices, choices))
    change, stay = rng.normal(size=(2, 5))

    def total(path):
        steps = zip(range(1, 5), path, path[1:], strict=False)
        links = (stay[n] if a == b else change[n] + moves[a, b] for n, a, b in steps)
        return scores[range(5), path].sum() + sum(links)

    best = max(map(list, product(range(choices), repeat=5)), key=total)
    assert viterbi(scores, change, stay, moves if has_moves else None).tolist() == best


def test_a_chord_number_keeps_its_shape_when_transposed():
    assert transposed(np.array([0, 11, 34]), 3).tolist() == [3, 2, 25]


def test_the_home_tonic_is_chosen_before_its_mode():
    keys = np.zeros((4, 36))
    keys[:, [0, 12 + 2, 24 + 2]] = 0.4, 0.25, 0.35
    assert home_key(keys, MODES, np.array([62])) == 24 + 2


@pytest.mark.parametrize(
    ("pitches", "mode"),
    [
        ([62, 65, 69], "minor"),
        ([62, 71, 72], "dorian"),
        ([62, 71, 73], "minor"),
        ([62, 70, 71], "minor"),
    ],
)
def test_a_doubted_mode_is_named_if_the_notes_spell_it_out(pitches, mode):
    keys = np.zeros((4, 36))
    keys[:, [12 + 2, 24 + 2]] = 0.8, 0.2
    assert home_key(keys, MODES, np.array(pitches)) == 12 * MODES.index(mode) + 2


@pytest.mark.parametrize(("bars_away", "modulates"), [(2, False), (8, True)])
def test_only_a_lasting_change_of_key_is_a_modulation(bars_away, modulates):
    beats = beats_of("C4:4 | " * 16)
    is_away = (beats.bars >= 4) & (beats.bars < 4 + bars_away)
    keys = np.zeros((len(beats), 12))
    keys[:, 7] = np.where(is_away, 0.95, 0.05)
    keys[:, 0] = 1 - keys[:, 7]
    expected = [7 if modulates and 4 <= bar < 12 else 0 for bar in range(16)]
    assert bar_keys(keys, beats, home=0).tolist() == expected


def test_a_given_key_replaces_the_one_that_the_model_hears_most():
    beats = beats_of("C4:4 | " * 16)
    keys = np.eye(12)[np.where(beats.bars < 10, 7, 2)]
    assert bar_keys(keys, beats, home=4).tolist() == [4] * 10 + [2] * 6


def test_a_bar_has_a_twin_only_if_the_next_bar_repeats_too():
    phrase = "C4 D4 E4:2 | G4:4 | E4 D4 C4:2 | "
    twins = twin_beats(beats_of(f"{phrase} D4:4 | {phrase} C4:4"))
    assert twins[16:].tolist() == [*range(8), *range(24, 32)]


def test_a_loop_settles_a_doubt_but_not_a_different_phrase():
    def roots_after_looping(second_phrase):
        chords = np.eye(12)[np.repeat([0, 7, 9, 5, *second_phrase], 4)] * 0.55
        chords[8:12, 9] = 1
        chords[24:28, 9] = 0.45
        chords /= chords.sum(1, keepdims=True)
        return looped(chords, beats_of("C4:4 | " * 8), 0.5).argmax(1)[16::4].tolist()

    assert roots_after_looping([0, 7, 0, 5]) == [0, 7, 9, 5]
    assert roots_after_looping([2, 4, 0, 7]) == [2, 4, 0, 7]
