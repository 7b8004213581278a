"""A model's card, from its recipe, its figures and what it really answered."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from chord_tokenizer.views import ENCODERS
from chordsmith.changes import perception
from chordsmith.runtime.checkpoint import HARMONIZER, Checkpoint
from datasets_scripts.store import LICENCE
from model_cards.credits import Recipe, republished_corpora, sources_and_terms
from model_cards.figures import Comparison, plotted
from model_cards.links import Links
from model_cards.templates import filled, with_metadata
from model_cards.terms import listed
from model_cards.usage import Example, usage_in_package, usage_on_hub
from modeling.listening import BEATS

PLOT = "results.png"
Config = Mapping[str, Any]  # the content of config.json

_MIT = Path(__file__).parent.with_name("LICENSE")  # models are published from a checkout
_RATINGS = (
    f"\n\nThe few numbers in `{perception.FILE}`, with which chordsmith estimates how surprising a "
    "chord sounds, were fitted to Harrison and Pearce's listeners' ratings. Those state no terms, "
    "and are never republished."
)
_LI_SUNG_NETWORKS = {
    "seq2seq": "An encoder-decoder",
    "blstm": "A bidirectional LSTM",
    "bert": "A BERT encoder",
    "gpt2": "A GPT-2",
}


class Wording(NamedTuple):
    """The parts of a card that depend on the kind of model."""

    about: str
    limits: str
    labels: str = ""  # a paragraph on which of its training labels a program made


def _harmonizer_wording(config: Config) -> Wording:
    about = (
        "An encoder-decoder that writes chords for a melody. It hears the melody's key, in the "
        f"modes {listed(config['modes'])}, and it knows the other chords of its progression. "
        "A transposed melody gets the transposed chords."
    )
    if config["styles"]:
        about += f" It writes in the styles {listed(config['styles'])}."
    limits = (
        "It knows Western song, and writes plainer harmony than a good arranger. Few of its "
        "training tunes are modal or blues, and a short melody can fit several keys, so name the "
        "key if you know it. It reads notes, not audio."
    )
    labels = (
        "\n\nThe chords of the hymns and chorales, the keys of all tunes, and the styles of "
        "Wikifonia's tunes were labelled by a program.\n\nThe recipe `harmonizer-open` trains "
        "on corpora with open terms alone. The manual's page of results has its figures."
    )
    return Wording(about, limits, labels)


def _li_sung_wording(config: Config) -> Wording:
    about = f"{_LI_SUNG_NETWORKS[config['backbone']]} that writes chords for a melody."
    limits = (
        "It knows Western tonal song, and writes plainer harmony than a good arranger. "
        "Modal tunes can get ordinary major and minor chords. It reads notes, not audio."
    )
    return Wording(about, limits)


def _chord_model_wording(config: Config) -> Wording:
    encoder = ENCODERS[config["chordsmith"]["view"]]
    if encoder.full_symbols:
        about = "A GPT-2 that continues chord charts, and says how surprising each chord is."
        limits = (
            "It knows jazz standards and Western pop. Through the pipeline, a quality outside its "
            "vocabulary is `<unk>`, roots have one spelling each, and bars need not add up."
        )
    else:
        about = "A GPT-2 that continues jazz chord progressions."
        if encoder.counts_beats:
            about += " It writes a chord once for each beat, so `Dm7 Dm7 G7 G7` is one bar."
        limits = (
            "It knows only 72 chords: maj7, m6, dim7, 7, m7 and m7b5 on twelve roots. Through the "
            "pipeline any other chord is `<unk>`; chordsmith reduces it to one of them first."
        )
    limits += (
        f" A prompt and its continuation together have to fit {config['n_positions']} tokens; "
        "chordsmith itself reads charts of any length. It knows no English, so the sample requests "
        "that the Hub shows for vLLM and other chat servers do not suit it."
    )
    return Wording(about, limits)


def _wording(config: Config) -> Wording:
    if config["model_type"] != HARMONIZER:
        return _chord_model_wording(config)
    if config["backbone"] == BEATS:
        return _harmonizer_wording(config)
    return _li_sung_wording(config)


def _validation_losses(checkpoint: Path) -> list[float]:
    """Those of the last stage of training."""
    log = checkpoint / "training.json"
    if not log.exists():
        return []
    history = json.loads(log.read_bytes())["history"]
    last_stage = [entry for entry in history if entry["stage"] == history[-1]["stage"]]
    return [entry["val"] for entry in last_stage if "val" in entry]


def _results(checkpoint: Path, found: Sequence[Comparison], is_on_hub: bool) -> str:
    if found:
        paragraphs = [comparison.markdown() for comparison in found]
        paragraphs.append("Brackets are 95% intervals.")
    else:
        paragraphs = ["These weights have not been scored on test tunes."]
        losses = _validation_losses(checkpoint)
        if losses:
            paragraphs.append(f"Their best validation loss was {min(losses):.3f} nats.")
    in_plot = plotted(found)
    if is_on_hub and in_plot:
        paragraphs.append(f"![This model beside its baselines on {in_plot.dataset}]({PLOT})")
    return "\n\n".join(paragraphs)


def _task(config: Config) -> str:
    """The card's `pipeline_tag`, from which the Hub builds the snippets of "Use this model".

    None of the Hub's tasks is that of the harmonizer's pipeline. With "other" it offers `AutoModel`
    alone; with no tag it would guess a task from config.json.
    """
    return "other" if config["model_type"] == HARMONIZER else "text-generation"


def _metadata(
    name: str,
    task: str,
    datasets: list[str],
    found: Sequence[Comparison],
    examples: Sequence[Example],
) -> Config:
    metadata: dict[str, Any] = {
        "library_name": "transformers",
        "pipeline_tag": task,
        "license": "other",
        "license_name": "chordsmith-model-terms",
        "license_link": LICENCE,
        "tags": ["music", "harmony", "chords", "chordsmith"],
    }
    if datasets:
        metadata["datasets"] = datasets
    if examples:
        metadata["widget"] = [
            {"example_title": each.title, "text": each.given, "output": {"text": each.written}}
            for each in examples
        ]
    if found:
        results = [comparison.index_entry(task) for comparison in found]
        metadata["model-index"] = [{"name": name, "results": results}]
    return metadata


def _recipe(folder: Path) -> Recipe:
    recipe: Recipe = yaml.safe_load((folder / "recipe.yaml").read_bytes())
    return recipe


def _try_it(links: Links | None) -> str:
    if links:
        return f"**[Try chordsmith in your browser]({links.space})**, with nothing to install."
    return "With chordsmith installed, `chordsmith app` opens its page in your browser."


def licence(folder: Path, name: str) -> str:
    """The text of the LICENSE of the model in `folder`, which is published under `name`."""
    fields = {
        "name": name,
        "sources": sources_and_terms(_recipe(folder)),
        "mit": _MIT.read_text(encoding="utf-8"),
    }
    return filled("weights-licence.md", fields)


def card(
    folder: Path,
    found: Sequence[Comparison],
    repository: str | None = None,
    links: Links | None = None,
    examples: Sequence[Example] = (),
) -> str:
    """The text of a model's README.md.

    Args:
        folder: the model's checkpoint.
        found: its test figures, from `figures.comparisons`.
        repository: its Hub id. Without one, the card is for a folder that ships in the package.
        links: the Space, source and datasets, if they are published beside it.
        examples: what it answered, from `examples.make_examples`.
    """
    checkpoint, recipe = Checkpoint.open(folder), _recipe(folder)
    name = Path(repository or folder).name
    wording = _wording(checkpoint.config)
    if repository:
        use = usage_on_hub(checkpoint, repository, links, examples)
    else:
        use = usage_in_package(checkpoint)
    sources = sources_and_terms(recipe) + wording.labels
    if (folder / perception.FILE).exists():
        sources += _RATINGS
    fields = {
        "name": name,
        "try_it": _try_it(links),
        "about": wording.about,
        "description": recipe["description"],
        "project": f"chordsmith ([source and manual]({links.source}))" if links else "chordsmith",
        "use": use,
        "results": _results(folder, found, is_on_hub=repository is not None),
        "sources": sources,
        "limits": wording.limits,
    }
    datasets = []
    if links:
        datasets = [f"{links.namespace}/{corpus}" for corpus in republished_corpora(recipe)]
    metadata = _metadata(name, _task(checkpoint.config), datasets, found, examples)
    return with_metadata(metadata, filled("card.md", fields))
