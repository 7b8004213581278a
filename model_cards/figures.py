"""A checkpoint's test figures beside their baselines: for its card's table, plot and metadata."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evaluate_suite.metrics.hits_at_k.ranking import HITS
from evaluate_suite.reporting import plots
from evaluate_suite.reporting.digest import weights_digest
from evaluate_suite.reporting.intervals import Figure
from evaluate_suite.reporting.report import read_json, table

OWN = "this model"
Systems = dict[str, dict[str, Figure]]  # figures by system and by measure

# Each measure's name on a card, by its name in the results.
_PREDICTION = {"bits": "bits", "top_1": "top-1 %", "top_5": "top-5 %"}
_HITS = {f"hits@{k}": f"Hits@{k} %" for k in HITS}
_WRITTEN = {"root": "root %", "exact": "exact %", "lost": "tunes lost %"}
_PLOT_PANELS = 2


def _is_percentage(measure: str) -> bool:
    return measure.endswith("%")


def _cell(measure: str, figure: Figure) -> str:
    if _is_percentage(measure):
        return f"{figure:.1f}"
    if measure == "bits":
        return f"{figure:.2f}"
    return f"{figure:.3f}"


@dataclass(frozen=True)
class Comparison:
    """One table of a card. Its first system is `OWN`, and any others are baselines."""

    task: str
    dataset: str
    method: str  # the sentences above the table
    systems: Systems

    def markdown(self) -> str:
        rows = []
        for system, figures in self.systems.items():
            cells = [_cell(measure, figure) for measure, figure in figures.items()]
            rows.append([system, *cells])
        return f"{self.method}\n\n{table(['', *self.systems[OWN]], rows)}"

    def index_entry(self, pipeline_tag: str) -> dict[str, Any]:
        """The model's own figures, as one of the results in a card's `model-index`."""
        metrics = [
            {"type": name.removesuffix(" %").lower(), "name": name, "value": round(figure.value, 3)}
            for name, figure in self.systems[OWN].items()
        ]
        slug = "-".join(self.dataset.lower().split())
        return {
            "task": {"type": pipeline_tag, "name": self.task},
            "dataset": {"type": slug, "name": self.dataset, "split": "test"},
            "metrics": metrics,
        }

    def plot(self, path: Path) -> None:
        percentages = [measure for measure in self.systems[OWN] if _is_percentage(measure)]
        panels = {}
        for measure in percentages[:_PLOT_PANELS]:
            panels[measure] = {system: own[measure] for system, own in self.systems.items()}
        plots.save(plots.intervals(panels), path)


def plotted(found: Sequence[Comparison]) -> Comparison | None:
    """The comparison that a card shows as a picture: the first that has baselines."""
    return next((comparison for comparison in found if len(comparison.systems) > 1), None)


def _picked(systems: dict[str, Any], names: dict[str, str]) -> Systems:
    """Only the measures in `names`, each under its name on the card."""
    return {system: {names[key]: own[key] for key in names} for system, own in systems.items()}


def _wikifonia(own: dict[str, Any]) -> Comparison:
    method = (
        f"These figures are of {own['tunes']} held-out Wikifonia tunes, and count each melody note "
        "that has a chord. The first two say how often the written lead sheet has the arranger's "
        "root there, and the arranger's exact chord. A tune is lost if under 35% of its roots "
        "agree. Hits@k says how often the exact chord is among the model's k likeliest."
    )
    names = _WRITTEN | {name: _HITS[name] for name in ("hits@1", "hits@5")}
    return Comparison("Melody harmonization", "Wikifonia", method, _picked({OWN: own}, names))


def _openewld(own: dict[str, Any], baselines: dict[str, Any]) -> Comparison:
    systems = {OWN: own, "HMM": baselines["HMM"], "chord frequency": baselines["chord frequency"]}
    method = (
        "How often the arranger's exact chord at a melody note is among the k likeliest, on "
        f"{own['tunes']} held-out OpenEWLD tunes. The baselines were trained on OpenEWLD alone."
    )
    return Comparison("Melody harmonization", "OpenEWLD", method, _picked(systems, _HITS))


def _next_chord(own: dict[str, Any]) -> Comparison:
    method = (
        "How well it predicts the next chord, among the 72 of Agosti's thesis, in "
        f"{own['tunes']} held-out tunes of iReal Pro's playlist Jazz 1460"
    )
    if "model" in own:
        systems = {OWN: own["model"], "n-gram": own["n_gram"]}
        method += "."
    else:
        systems = {OWN: own["model_all_beats"], "repeat the last chord": own["repeat_all_beats"]}
        method += ", beat by beat."
    method += (
        " Bits measure its surprise at the true chord, so fewer are better. Top-k says how often "
        "that chord is among its k likeliest."
    )
    return Comparison("Next chord", "Jazz 1460", method, _picked(systems, _PREDICTION))


def _listeners(own: dict[str, Any]) -> Comparison:
    method = (
        f"Correlation of the raw bits with the surprise that Harrison and Pearce's listeners "
        f"rated, on {own['excerpts']} excerpts of songs that were not trained on."
    )
    systems = {
        OWN: {"Pearson r": own["r_no_style"]},
        "their model": {"Pearson r": own["r_their_model"]},
    }
    return Comparison("Harmonic surprise", "Harrison and Pearce 2018", method, systems)


def _test_results(checkpoint: Path, results: Path) -> dict[str, Any]:
    digest = weights_digest(checkpoint)
    for path in results.glob("*.json"):
        scores = read_json(path)
        if scores.get("weights") == digest and scores.get("split") == "test":
            return scores
    return {}


def comparisons(checkpoint: Path, results: Path) -> list[Comparison]:
    """The tables for exactly these weights, if the folder `results` has their test figures."""
    own = _test_results(checkpoint, results)
    found = []
    if "wikifonia" in own:
        found.append(_wikifonia(own["wikifonia"]))
    if "openewld" in own:
        found.append(_openewld(own["openewld"], read_json(results / "li-sung.json")))
    if "next_chord" in own:
        found.append(_next_chord(own["next_chord"]))
    if "listeners" in own:
        found.append(_listeners(own["listeners"]))
    return found
