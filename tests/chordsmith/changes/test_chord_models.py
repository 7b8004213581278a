"""`suggest`, `generate` and `complexity` with the shipped chord models."""

import numpy as np
import pytest
from transformers import AutoTokenizer, GPT2LMHeadModel, pipeline

from chordsmith import InputError, Key, complexity, generate, read, suggest, transpose
from chordsmith.runtime.checkpoint import SHIPPED
from lead_sheet.theory.tonality import home_key, settle
from tests.music import names

MODELS = ["chords", "jazz-changes", "jazz-rhythm"]
CHART = "[A] Cm7 | F7 | Bbmaj7 Ebmaj7 | Am7b5 D7b9 | Gm6 | . | C7/E . . Eb7 | N.C. | D7 D7 | Gm"


def roots(suggestions):
    return [str(suggestion.chord.root) for suggestion in suggestions]


def bars_of(sheet):
    return [[str(change.chord) for change in found] for _, found in sheet.by_bar()]


@pytest.mark.parametrize("model", MODELS)
def test_a_two_five_goes_to_one(model):
    found = suggest("Fm7 Bb7", model=model)
    assert (found[0].symbol, found[0].numeral) == ("Ebmaj7", "Imaj7")
    shares = [suggestion.probability for suggestion in found]
    assert len(shares) == 5 and shares == sorted(shares, reverse=True) and sum(shares) < 1
    assert "Bb7" not in [suggestion.symbol for suggestion in found]


@pytest.mark.parametrize("model", MODELS[:2])
def test_a_gap_takes_both_sides_into_account(model):
    assert roots(suggest("Cmaj7 ? Dm7 G7", 1, model=model)) == ["A"]
    assert roots(suggest("Cmaj7 Bm7b5 ? Am7", 1, model=model)) == ["E"]
    assert roots(suggest("Cmaj7 | ? C7 | Fmaj7", 1, model=model)) == ["G"]


def test_substitutes_include_the_tritone():
    found = suggest("Dm7 G7 | Cmaj7", substitute="1:3")
    assert "Db" in roots(found) and "G7" not in [suggestion.symbol for suggestion in found]


@pytest.mark.parametrize(
    ("chart", "options", "symbol", "numeral"),
    [
        ("Cmaj7 Em7", {}, "A7", "V7/ii"),
        ("Cmaj7 ? Dm7 G7", {}, "A7", "V7/ii"),
        ("Cmaj7 | ? A7 | Dm7 G7 | C", {}, "Em7b5", "iiø7/ii"),
        ("Dm7 | G7 | Cmaj7", {"substitute": 2}, "Db7", "subV7"),
    ],
)
def test_a_suggestion_has_the_numeral_of_its_function(chart, options, symbol, numeral):
    records = [found.record() for found in suggest(chart, 12, **options)]
    assert (symbol, numeral) in [(record["symbol"], record["numeral"]) for record in records]


def test_a_given_key_steers_the_model():
    assert [suggest("C G", 1, key=key)[0].symbol for key in ("C", "Am")] == ["C", "Am"]


def test_style_and_composer_steer():
    assert len(suggest("C G", style="pop")[0].chord.pitch_classes) == 3
    assert suggest("Am7 D7", composer="monk") != suggest("Am7 D7", composer="Jobim")


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("semitones", [1, 6, 10])
def test_transposing_moves_the_answer_and_leaves_the_bits(model, semitones):
    sheet = read(CHART)
    moved = transpose(sheet, semitones)
    assert complexity(moved, model=model).bits == pytest.approx(
        complexity(sheet, model=model).bits, abs=0.001
    )
    expected = [s.chord.shifted(7 * semitones).sound for s in suggest(sheet, model=model)]
    assert [s.chord.sound for s in suggest(moved, model=model)] == expected


def test_complexity_of_each_chord():
    result = complexity(CHART)
    assert [bits is None for bits in result.chord_bits] == [True] + [False] * 8 + [True] + [
        False
    ] * 3
    assert result.chord_bits[-2] == 0  # the second D7 only goes on
    assert result.bits == pytest.approx(np.mean(result.scored))


def test_bits_agree_with_suggestions():
    best = suggest("Em7 A7 Dm7 G7", 1, model="jazz-changes")[0]
    result = complexity(f"Em7 A7 Dm7 G7 {best.symbol}", model="jazz-changes")
    assert result.ranks[-1] == 1
    assert result.chord_bits[-1] == pytest.approx(-np.log2(best.probability), abs=0.02)


def test_a_strange_chord_stands_out():
    plain, strange = (complexity(f"Cmaj7 Am7 | Dm7 G7 | {c} | Dm7 G7") for c in ("Cmaj7", "F#m9"))
    assert strange.surprising_bars(1) == [3]
    assert strange.percentile > plain.percentile + 20


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("between", [" ", " | "])
def test_a_chart_longer_than_the_context_is_read_to_its_end(model, between):
    chart = between.join(["Cmaj7", "A7", "Dm7", "G7"] * 150)
    bits = complexity(chart + " F#m7b5", model=model).chord_bits
    assert len(bits) == 601 and max(bits[300:600]) < 4 < bits[600]
    assert roots(suggest(chart, 1, model=model)) == ["C"]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("bars", "metre", "key"), [(1, "4/4", "C"), (7, "3/4", "F#m"), (70, "6/8", "Eb")]
)
def test_generates_exactly_the_bars_all_full_and_resolves(model, bars, metre, key):
    sheet = generate(bars=bars, metre=metre, key=key, seed=bars, model=model)
    assert [(str(bar.metre), bar.length) for bar in sheet.bars] == [
        (metre, sheet.bars[0].metre.length)
    ] * bars
    assert all(found[0].start == bar.start for bar, found in sheet.by_bar())
    last = sheet.chords[-1].chord
    assert (last.root, last.quality.has("b3")) == (sheet.key.tonic, sheet.key.minor)
    assert bars == 1 or (sheet.chords[-2].chord.root.pitch_class - last.root.pitch_class) % 12 in (
        1,
        7,
    )


def test_continues_a_prompt_and_repeats_by_seed():
    sheet = generate("Fm7 Bb7 | Ebmaj7", 8, seed=1)
    assert bars_of(sheet)[:2] == [["Fm7", "Bb7"], ["Ebmaj7"]] and str(sheet.key) == "Eb"
    assert (
        sheet == generate("Fm7 Bb7 | Ebmaj7", 8, seed=1) != generate("Fm7 Bb7 | Ebmaj7", 8, seed=2)
    )


def test_the_prompt_gives_the_key_and_a_chord_held_over_its_pickup():
    assert str(generate("Am7 | Dm7 | Am7 | Am7", form="blues", seed=1).key) == "Am"
    assert str(generate("Key: G\nC | F", 4, seed=1).chords[-1].chord.root) == "G"
    assert bars_of(generate('M:4/4\nL:1/4\nK:C\n"C"G|CDEF|"F"GABc|', 4))[:2] == [["C"], ["F"]]


def test_a_blues_is_in_the_key_of_its_first_chord():
    assert str(generate("C7 | F7", form="blues", seed=1).key) == "C"


def test_a_prompts_settled_key_holds_unless_another_is_asked_for():
    prompt = settle(read("Am7 | D7"), Key.parse("A dorian"))
    assert str(home_key(generate(prompt, 4, seed=1))) == "A dorian"
    assert str(home_key(generate(prompt, 4, key="G", seed=1))) == "G"


@pytest.mark.parametrize("prompt", [None, "Bb6 G7 | Cm7 F7"])
def test_aaba(prompt):
    sheet = generate(prompt, form="AABA", seed=0)
    bars = bars_of(sheet)
    assert [(name, len(span)) for name, span in sheet.sections] == [(name, 8) for name in "AABA"]
    assert bars[:6] == bars[8:14] == bars[24:30] != bars[16:22]


@pytest.mark.parametrize("seed", range(3))
def test_a_twelve_bar_blues(seed):
    bars = bars_of(generate(form="blues", key="F", seed=seed))
    assert len(bars) == 12
    assert bars[0][0].startswith("F") and bars[4][0].startswith("Bb") and bars[8][0][0] in "GC"


@pytest.mark.parametrize("rank", [0, 2])
def test_rank_sampling_takes_the_kth_likeliest(rank):
    sheet = generate("Dm7", 6, rank=rank, model="jazz-changes")
    assert complexity(names(sheet), model="jazz-changes").ranks[1:] == (rank + 1,) * 5


def test_temperature_and_top_k():
    def mean_bits(**settings):
        return np.mean([complexity(generate(seed=seed, **settings)).bits for seed in range(4)])

    assert mean_bits(top_k=2) < mean_bits(temperature=1.5, top_p=1) > mean_bits(temperature=0.5)


def test_follows_a_curve_of_numbers_or_of_a_tune():
    def halves(curve):
        results = (
            complexity(generate(bars=16, curve=curve, seed=seed)).bar_bits for seed in range(3)
        )
        table = np.array([[bits[bar] for bar in range(2, 15)] for bits in results])
        return table[:, :6].mean(), table[:, -5:].mean()

    calm, wild = halves([1, 1, 1, 7, 7, 7])
    assert wild > calm + 3
    wild, calm = halves(
        "C | F#m | Bb7 | E | Abm7 | Dm7 G7 | Cmaj7 Am7 | Dm7 G7 | Cmaj7 Am7 | Dm7 G7"
    )
    assert wild > calm + 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: suggest("C Xm7"), "unknown chord 'Xm7'"),
        (lambda: complexity("C H7"), "unknown chord 'H7'"),
        (lambda: suggest("C ? G ?"), "one place at a time"),
        (lambda: suggest("N.C."), "no chords"),
        (lambda: suggest("C5", model="jazz-changes"), "no chords"),
        (lambda: suggest("C", composer="Nobody"), "unknown composer"),
        (lambda: suggest("C", model="harmonizer"), "needs a chord model"),
        (lambda: generate("C | F | G", 3), "already has 3 bars"),
        (lambda: generate(bars=30, form="AABA"), "do not divide"),
        (lambda: generate(bars=16, form="rhythm"), "32 bars a chorus"),
        (lambda: generate(tries=0), "1 to 100 tries"),
        (lambda: generate(style="polka"), "unknown style"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("model", MODELS)
def test_the_stock_pipeline_continues_any_spelling_into_a_readable_chart(model):
    writer = pipeline("text-generation", str(SHIPPED / model))
    assert type(writer.model) is GPT2LMHeadModel
    text = writer("D-7 g7", do_sample=False, max_new_tokens=6)[0]["generated_text"]
    assert text.startswith("D-7 g7 ") and len(read(text).chords) > 3


@pytest.mark.parametrize("model", MODELS)
def test_prompts_of_unequal_length_are_continued_in_a_batch_as_they_are_alone(model):
    tokenizer = AutoTokenizer.from_pretrained(SHIPPED / model)
    network = GPT2LMHeadModel.from_pretrained(SHIPPED / model)

    def continuations(prompts):
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        ids = network.generate(**inputs, do_sample=False, min_new_tokens=4, max_new_tokens=4)
        return ids[:, -4:].tolist()

    prompts = ["Dm7 G7", "Cmaj7 A7 Dm7 G7 Em7 A7"]
    assert continuations(prompts) == [continuations([prompt])[0] for prompt in prompts]
