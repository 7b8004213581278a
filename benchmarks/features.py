"""Every feature through the API and the command line, on a small and a large input."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import chordsmith
from benchmarks.inputs import chart, melody
from benchmarks.timing import Call, in_turns, processes
from lead_sheet.formats.table import FORMATS

SIZES = (32, 256)  # bars
_SCALING_NOTES = (500, 5000)
_ARRANGEMENTS = (("arrange", "piano"), ("arrange", "satb"), ("diagrams", "guitar"))
_READ = ("musicxml", "abc", "midi", "chordpro", "irealb", "lab", "txt")


@dataclass(frozen=True)
class Feature:
    name: str
    call: Call  # through the API
    arguments: list[object]  # of the command line


def _model_features(bars: int, scratch: Path) -> Iterator[Feature]:
    notes = melody(bars)
    changes = chart(bars)
    gap = f"{changes} | ? | G7"
    yield Feature(
        "harmonize",
        partial(chordsmith.harmonize, notes),
        ["harmonize", notes],
    )
    yield Feature(
        "harmonize, three versions",
        partial(chordsmith.harmonize_versions, notes, 3),
        ["harmonize", notes, "--versions=3"],
    )
    yield Feature(
        "suggest",
        partial(chordsmith.suggest, changes),
        ["suggest", changes],
    )
    yield Feature("fill a gap", partial(chordsmith.suggest, gap), ["suggest", gap])
    yield Feature(
        "generate",
        partial(chordsmith.generate, bars=bars, form="AABA", seed=0),
        ["generate", f"--bars={bars}", "--form=AABA", "--seed=0"],
    )
    yield Feature(
        "complexity",
        partial(chordsmith.complexity, changes),
        ["complexity", changes],
    )
    yield Feature("reharmonize", partial(chordsmith.reharmonize, changes), ["reharmonize", changes])
    yield Feature("analyse", partial(chordsmith.analyse, changes), ["analyse", changes])
    plot = scratch / "plot.png"
    yield Feature(
        "plot",
        lambda: chordsmith.complexity(changes).plot(plot),
        ["complexity", changes, "--plot", plot, "--overwrite"],
    )


def _file_features(bars: int, scratch: Path) -> Iterator[Feature]:
    """Each format is read from the file that timing its writer leaves behind."""
    sheet = chordsmith.harmonize(melody(bars))
    source = scratch / "source.musicxml"
    chordsmith.write(sheet, source)
    arranged = scratch / "arranged.musicxml"
    for option, value in _ARRANGEMENTS:
        yield Feature(
            f"write musicxml, {option} {value}",
            partial(chordsmith.write, sheet, arranged, **{option: value}),
            ["convert", source, f"--{option}={value}", "-o", arranged, "--overwrite"],
        )
    for name, kind in FORMATS.items():
        path = scratch / f"tune.{kind.suffixes[0]}"
        yield Feature(
            f"write {name}",
            partial(chordsmith.write, sheet, path),
            ["convert", source, "-o", path, "--overwrite"],
        )
        if name in _READ:
            yield Feature(f"read {name}", partial(chordsmith.read_all, path), ["convert", path])


def _features(scratch: Path) -> Iterator[Feature]:
    for bars in SIZES:
        yield from _model_features(bars, scratch)
        yield from _file_features(bars, scratch)


def features(scratch: Path, rounds: int) -> dict[str, dict[str, list[float]]]:
    """Seconds by feature and interface, for each size."""
    table: dict[str, dict[str, list[float]]] = {}
    for feature in _features(scratch):
        row = table.setdefault(feature.name, {"API": [], "command": [], "app": []})
        row["API"] += in_turns([feature.call], rounds)
        (cost,) = processes([["-m", "chordsmith", *feature.arguments]], rounds=1)
        row["command"].append(cost.seconds)
    return table


def _first_notes(count: int) -> str:
    metre, *notes = melody(bars=count).replace("|", "").split()
    return " ".join([metre, *notes[:count]])


def scaling(rounds: int) -> dict[str, float]:
    """The seconds that `harmonize` takes, by the melody's number of notes."""
    calls = [partial(chordsmith.harmonize, _first_notes(count)) for count in _SCALING_NOTES]
    times = in_turns(calls, rounds)
    return dict(zip(map(str, _SCALING_NOTES), times, strict=True))
