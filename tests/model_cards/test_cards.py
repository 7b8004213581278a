"""What the cards say of a model, and of the corpora behind it."""

import json
import re

import pytest
from huggingface_hub import DatasetCard, ModelCard

from chordsmith.runtime.checkpoint import SHIPPED, Checkpoint
from datasets_scripts.build import build
from datasets_scripts.corpora import BUILDERS
from evaluate_suite.reporting.intervals import Figure
from evaluate_suite.reporting.report import write_json
from evaluate_suite.suite import weights_digest
from lead_sheet.errors import InputError
from model_cards.cards import card
from model_cards.credits import sources_and_terms
from model_cards.dataset_card import corpus_of, dataset_card, dataset_licence
from model_cards.figures import comparisons
from model_cards.links import Links
from model_cards.terms import IN_COPYRIGHT, NO_TERMS, TEXT_MUST_GO_ALONG
from tests.corpus import write_tunes

HARMONIZER = SHIPPED / "harmonizer"


def recipe_with(*datasets):
    return {"stages": [{"data": dict.fromkeys(datasets, 1)}]}


@pytest.mark.parametrize("name", sorted(set(BUILDERS) - {"folder"}))
def test_every_public_corpus_has_its_credit(name):
    credits = sources_and_terms(recipe_with(name))
    assert BUILDERS[name].CREDIT in credits and "whoever trained it" not in credits
    renamed = corpus_of("renamed", {"corpus": name, "content": "other files"})
    assert renamed == name and BUILDERS[name].repository()


def test_a_student_is_credited_with_its_teachers_corpora():
    credits = sources_and_terms(
        recipe_with("nottingham") | {"teachers": ["jazz-changes-teacher-1"]}
    )
    assert BUILDERS["ireal"].CREDIT in credits and "whoever trained it" not in credits


def test_the_jazz_pairs_bring_the_credits_of_their_sources():
    credits = sources_and_terms(recipe_with("jazz-pairs", "folder"))
    assert all(BUILDERS[name].CREDIT in credits for name in ("wikifonia", "ireal"))
    assert "whoever trained it" in credits


def test_the_harmonizers_card_describes_it_and_leads_with_wikifonia(tmp_path):
    measures = {"root": 51.0, "exact": 32.0, "lost": 13.0, "hits@1": 44.0, "hits@5": 75.0}
    figures = {name: Figure(value, value - 1, value + 1) for name, value in measures.items()}
    scores = {"weights": weights_digest(HARMONIZER), "wikifonia": figures | {"tunes": 7}}
    write_json(scores | {"split": "validation"}, tmp_path / "scores.json")
    assert comparisons(HARMONIZER, tmp_path) == []

    write_json(scores | {"split": "test"}, tmp_path / "scores.json")
    written = ModelCard(card(HARMONIZER, comparisons(HARMONIZER, tmp_path), "ann/harmonizer"))
    results = written.data.eval_results
    assert [result.metric_value for result in results] == list(measures.values())
    assert {result.dataset_name for result in results} == {"Wikifonia"}
    config = Checkpoint.open(HARMONIZER).config
    words = [*config["modes"], *config["styles"], "AutoProcessor", "labelled by a program"]
    assert all(word in written.text for word in words)


@pytest.mark.parametrize("name", sorted(set(BUILDERS) - {"harmonic-surprise"}))
def test_the_cautions_agree_with_the_terms_that_a_source_states(name):
    terms = BUILDERS[name].TERMS
    assert (name in NO_TERMS.corpora) == bool(re.search("none stated|no terms", terms))
    assert (name in TEXT_MUST_GO_ALONG) == terms.startswith(("MIT", "GPL"))
    assert name in IN_COPYRIGHT.corpora or "in copyright" not in terms


def test_a_card_names_just_the_corpora_with_no_terms_or_with_songs_in_copyright():
    text = sources_and_terms(recipe_with("openewld", "pop909", "ireal/jazz1460"))
    assert f"{NO_TERMS.words} `ireal`." in text
    assert f"{IN_COPYRIGHT.words} `pop909` and `ireal`." in text
    assert "**" not in sources_and_terms(recipe_with("openewld", "nottingham"))


def test_a_card_lists_as_datasets_only_those_that_are_published():
    written = ModelCard(card(HARMONIZER, [], "ann/harmonizer", Links("ann")))
    assert written.data.datasets == ["ann/nottingham"]


def test_the_card_of_the_chords_model_explains_every_kind_of_control_word():
    text = card(SHIPPED / "chords", [], "ann/chords")
    tokens = set(Checkpoint.open(SHIPPED / "chords").tokens)
    shown = set(re.findall(r"`(<[^`]+>|\[\w+\])`", text))
    assert shown <= tokens

    def kinds(words):
        return {word.partition(":")[0] for word in words if word[0] in "<["}

    assert kinds(tokens) - kinds(shown) == {"<pad>"}


def test_a_dataset_goes_with_the_text_of_its_licence_or_not_at_all(tmp_path):
    build("folder", tmp_path, write_tunes(tmp_path / "tunes"), "mine")
    folder = tmp_path / "mine"
    report = json.loads((folder / "report.json").read_text())
    metadata = DatasetCard(dataset_card(folder, report, "ann/mine", Links("ann"))).data
    assert metadata.license == "other" and metadata.license_name and metadata.license_link
    assert b"not known" in dataset_licence(folder, report)
    assert b"publicdomain/zero" in dataset_licence(folder, report | {"corpus": "billboard"})
    with pytest.raises(InputError, match="datasets_scripts nottingham"):
        dataset_licence(folder, report | {"corpus": "nottingham"})

    (folder / "LICENSE").write_bytes(b"Their words")
    assert dataset_licence(folder, report | {"corpus": "nottingham"}) == b"Their words"
    with_caution = dataset_licence(folder, report | {"corpus": "pop909"})
    assert b"holds songs in copyright" in with_caution and with_caution.endswith(b"Their words")
