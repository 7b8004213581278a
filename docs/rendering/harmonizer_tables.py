"""The harmonizer's tables on the results page."""

from docs.rendering.figures import Results, percentages
from evaluate_suite.metrics.hits_at_k.ranking import HITS
from evaluate_suite.reporting.report import table

_CORPUS_NAMES = {
    "wikifonia": "Wikifonia",
    "openewld": "OpenEWLD",
    "chord-melody": "Chord Melody",
    "nottingham": "Nottingham",
    "pop909-cl": "POP909, corrected",
    "cocopops": "CoCoPops",
    "open-hymnal": "Open Hymnal",
    "bach-chorales": "Bach's chorales",
    "jazz-pairs": "jazz pairs",
    "modal": "modal tunes",
}
# The habits that are shown for every corpus, each with its format.
_MAIN_HABITS = {
    "changes_a_bar": ".2f",
    "distinct_chords_a_tune": ".1f",
    "chord_tone_share": ".0f",
    "slash_chords": ".1f",
    "five_notes_or_more": ".1f",
    "diminished_chords": ".1f",
}
_COMPARED_CORPORA = ("wikifonia", "openewld", "nottingham", "open-hymnal", "pop909-cl")
_JAZZ_KINDS = ("extended_chords", "altered_chords", "diminished_chords", "five_notes_or_more")


def _words(name: str) -> str:
    return name.replace("chord_tone", "chord-tone").replace("_", " ")


def _hits(corpora: Results) -> str:
    rows = []
    for name, own in corpora.items():
        hits = [f"{own[f'hits@{k}']:.1f}" for k in HITS]
        style = own.get("style", "as above")  # the modal tunes have their own corpora's styles
        rows.append([name, style, own["tunes"], f"{own['examples']:,}", *hits])
    return table(["corpus", "style", "tunes", "examples", *(f"Hits@{k}" for k in HITS)], rows)


def _written(corpora: Results) -> str:
    rows = [
        [name, f"{own['exact']:.1f}", f"{own['root']:.1f}", f"{own['lost']:.1f}"]
        for name, own in corpora.items()
    ]
    return table(["corpus", "exact", "root", "tunes lost"], rows)


def _keys(corpora: Results) -> str:
    rows = [
        [name, f"{own['key']['tonic']:.0f}", f"{own['key']['tonic_and_mode']:.0f}"]
        for name, own in corpora.items()
        if "key" in own
    ]
    return table(["corpus", "tonic", "tonic and mode"], rows)


def _habits(corpus: Results) -> str:
    rows = [
        [_words(name), f"{figure:.2f}", f"{corpus['arrangers'][name]:.2f}"]
        for name, figure in corpus["model"].items()
    ]
    return table(["on Wikifonia", "`harmonizer`", "arrangers"], rows)


def _habits_by_corpus(corpora: Results) -> str:
    rows = []
    for name, own in corpora.items():
        row = [name]
        for habit, digits in _MAIN_HABITS.items():
            model, arrangers = own["model"][habit], own["arrangers"][habit]
            row.append(f"{model.value:{digits}} / {arrangers.value:{digits}}")
        rows.append(row)
    return table(["corpus", *map(_words, _MAIN_HABITS)], rows)


def _jazz(pairs: Results) -> str:
    systems = {
        "`harmonizer`, style `jazz`": pairs["model"],
        "the pairs' own charts": pairs["arrangers"],
        "Jazz 1460": pairs["jazz1460"],
    }
    rows = [[name, *(f"{own[kind]:.1f}" for kind in _JAZZ_KINDS)] for name, own in systems.items()]
    return table(["", *map(_words, _JAZZ_KINDS)], rows)


def _ablation(ablation: Results) -> str:
    def habits(own: Results) -> list[str]:
        return [f"{own[habit].value:{digits}}" for habit, digits in _MAIN_HABITS.items()]

    whole = ablation["whole_search"]
    rows = [["the whole search", f"{whole['exact']:.1f}", f"{whole['root']:.1f}", *habits(whole)]]
    for name, own in ablation["without"].items():
        changes = [f"{own['exact_change']:+.1f}", f"{own['root_change']:+.1f}"]
        rows.append([f"without `{name}`", *changes, *habits(own)])
    return table(["", "exact", "root", *map(_words, _MAIN_HABITS)], rows)


def _side_by_side(shipped: Results, open_terms: Results) -> str:
    rows = []
    for name in _COMPARED_CORPORA:
        for model, own in (("`harmonizer`", shipped), ("`harmonizer-open`", open_terms)):
            figures = percentages(own[name], ["hits@1", "exact", "root", "lost"])
            rows.append([_CORPUS_NAMES[name], model, *figures])
    return table(["corpus", "model", "Hits@1", "exact", "root", "tunes lost"], rows)


def harmonizer_tables(results: Results) -> dict[str, str]:
    """`results` holds the content of each JSON file in docs/results, under the file's name."""
    own = results["harmonizer"]
    corpora = {title: own[name] for name, title in _CORPUS_NAMES.items() if name in own}
    return {
        "hits": _hits(corpora),
        "written": _written(corpora),
        "keys": _keys(corpora),
        "habits": _habits(own["wikifonia"]),
        "habits_by_corpus": _habits_by_corpus(corpora),
        "jazz": _jazz(own["jazz-pairs"]),
        "open_terms": _side_by_side(own, results["harmonizer-open"]),
        "ablation": _ablation(results["ablation"]),
        "ablation_tunes": str(results["ablation"]["tunes"]),
    }
