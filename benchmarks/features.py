"""Every feature through the API, the command line and the app, on a small and a large input."""

import gc
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import httpx

import chordsmith
from benchmarks.inputs import chart, melody
from benchmarks.running import running_app
from benchmarks.timing import Call, cost_of, in_turns, seconds_of
from benchmarks.trial import Figures, Trial
from chordsmith.app.sources import Source
from chordsmith.app.work import Work
from lead_sheet.formats.table import FORMATS
from lead_sheet.remarks import collected_remarks

SIZES = (32, 256)  # bars
_SCALING_NOTES = (500, 5000)
_PARTS = (
    ("arrange", "piano"),
    ("arrange", "satb"),
    ("diagrams", "guitar"),
    ("diagrams", "ukulele"),
    ("instrument", "Bb"),
)
_READ = ("musicxml", "abc", "midi", "chordpro", "irealb", "lab", "txt")

Request = dict[str, Any]  # as the page sends it to `chordsmith.app.answering.answer`


@dataclass(frozen=True)
class Feature:
    name: str
    call: Call  # through the API
    arguments: list[object]  # of the command line
    request: Request | None = None  # if the app has it


def _asking(kind: str, source: Source, controls: dict[str, str], **details: object) -> Request:
    work = Work(source).with_controls(**controls)
    return {"ask": kind, "work": work.changes_from(None), **details}


def _wish(source: Source, name: str, value: object = None, **controls: str) -> Request:
    return _asking("wish", source, controls, wish={"name": name, "value": value}, isNarrow=False)


def _melody_features(notes: str) -> Iterator[Feature]:
    typed = Source(notes, "melody")
    yield Feature(
        "harmonize",
        partial(chordsmith.harmonize, notes),
        ["harmonize", notes],
        _wish(typed, "harmonize"),
    )
    yield Feature(
        "harmonize, three versions",
        partial(chordsmith.harmonize_versions, notes, 3),
        ["harmonize", notes, "--versions=3"],
        _wish(typed, "versions", "3"),
    )


def _chart_features(bars: int, seed: int, scratch: Path) -> Iterator[Feature]:
    changes = chart(bars, seed)
    typed = Source(changes, "chords")
    gap = f"{changes} | ? | G7"
    yield Feature(
        "suggest",
        partial(chordsmith.suggest, changes),
        ["suggest", changes],
        _wish(typed, "tool", "compose"),
    )
    yield Feature("fill a gap", partial(chordsmith.suggest, gap), ["suggest", gap])
    yield Feature(
        "substitute a chord",
        partial(chordsmith.suggest, changes, substitute="3"),
        ["suggest", changes, "--substitute=3"],
        _asking("alternatives", typed, {}, place="3:1"),
    )
    yield Feature(
        "generate",
        partial(chordsmith.generate, bars=bars, form="AABA", seed=seed),
        ["generate", f"--bars={bars}", "--form=AABA", f"--seed={seed}"],
        _wish(Source(), "generate", tool="compose", bars=str(bars), chorus_seed=str(seed)),
    )
    yield Feature("complexity", partial(chordsmith.complexity, changes), ["complexity", changes])
    plot = scratch / "plot.png"
    yield Feature(
        "plot",
        lambda: chordsmith.complexity(changes).plot(plot),
        ["complexity", changes, "--plot", plot, "--overwrite"],
    )
    yield Feature(
        "reharmonize",
        partial(chordsmith.reharmonize, changes),
        ["reharmonize", changes],
        _wish(typed, "reharmonize", tool="reharmonize"),
    )
    yield Feature(
        "analyse",
        partial(chordsmith.analyse, changes),
        ["analyse", changes],
        _wish(typed, "tool", "analyse"),
    )


def _file_features(notes: str, scratch: Path) -> Iterator[Feature]:
    """Each format is read from the file that timing its writer leaves behind."""
    sheet = chordsmith.harmonize(notes)
    score = scratch / "source.musicxml"
    chordsmith.write(sheet, score)
    uploaded = Source.of_file(score.name, score.read_bytes())
    yield Feature(
        "reharmonize under a melody",
        partial(chordsmith.reharmonize, sheet),
        ["reharmonize", score],
        _wish(uploaded, "reharmonize", tool="reharmonize"),
    )
    arranged = scratch / "arranged.musicxml"
    for option, value in _PARTS:
        yield Feature(
            f"write musicxml, {option} {value}",
            partial(chordsmith.write, sheet, arranged, **{option: value}),
            ["convert", score, f"--{option}={value}", "-o", arranged, "--overwrite"],
            _asking("download", uploaded, {option: value}, format="musicxml"),
        )
    for name, kind in FORMATS.items():
        path = scratch / f"tune.{kind.suffixes[0]}"
        yield Feature(
            f"write {name}",
            partial(chordsmith.write, sheet, path),
            ["convert", score, "-o", path, "--overwrite"],
            _asking("download", uploaded, {}, format=name),
        )
        if name in _READ:
            upload = vars(Source.of_file(path.name, path.read_bytes()))
            opening = _wish(Source(), "open", upload)
            yield Feature(
                f"read {name}", partial(chordsmith.read_all, path), ["convert", path], opening
            )


def features(bars: int, seed: int, scratch: Path) -> Iterator[Feature]:
    """The features on a melody and a chart that the seed decides. Each is run before the next."""
    notes = melody(bars, seed)
    yield from _melody_features(notes)
    yield from _chart_features(bars, seed, scratch)
    yield from _file_features(notes, scratch)


def ask(app: httpx.Client, request: Request) -> None:
    answer = json.loads(app.post("answer", json=request).raise_for_status().content)
    if "error" in answer:
        raise RuntimeError(f"the app refused: {answer['error']}")


def _seconds(
    app: httpx.Client, bars: int, seeds: range, scratch: Path
) -> dict[tuple[str, str], float]:
    """By feature and interface. Every seed is another tune, so that no answer is a cached one."""
    times = defaultdict(list)
    for seed in seeds:
        for feature in features(bars, seed, scratch):
            times[feature.name, "API"].append(seconds_of(feature.call))
            if feature.request:
                times[feature.name, "app"].append(seconds_of(partial(ask, app, feature.request)))
            if seed == seeds[-1]:
                cost = cost_of(["-m", "chordsmith", *feature.arguments])
                times[feature.name, "command"].append(cost.seconds)
    return {cell: median(seconds) for cell, seconds in times.items()}


def _table(trial: Trial) -> dict[str, dict[str, list[float]]]:
    """Seconds by feature and interface, for each size."""
    small, large = SIZES
    with (
        running_app() as address,
        httpx.Client(base_url=address, timeout=None, trust_env=False) as app,
    ):
        for feature in features(small, trial.effort.rounds, trial.scratch):  # to warm up
            feature.call()
            if feature.request:
                ask(app, feature.request)
        by_size = [
            _seconds(app, small, range(trial.effort.rounds), trial.scratch),
            _seconds(app, large, range(1), trial.scratch),
        ]
    table: dict[str, dict[str, list[float]]] = {}
    for name, interface in by_size[0]:
        row = table.setdefault(name, {"API": [], "command": [], "app": []})
        row[interface] = [seconds[name, interface] for seconds in by_size]
    return table


def _first_notes(count: int) -> str:
    metre, *notes = melody(bars=count).replace("|", "").split()
    return " ".join([metre, *notes[:count]])


def _scaling() -> dict[str, float]:
    """The seconds that `harmonize` takes, by the melody's number of notes."""
    calls = [partial(chordsmith.harmonize, _first_notes(count)) for count in _SCALING_NOTES]
    times = in_turns(calls, rounds=1, warm=False)
    return dict(zip(map(str, _SCALING_NOTES), times, strict=True))


def measure(trial: Trial) -> Figures:
    gc.freeze()  # or a call that is timed once might pay for collecting the benchmark's own torch
    with collected_remarks():  # so that they are not printed as warnings
        return {"features": _table(trial), "scaling": _scaling()}
