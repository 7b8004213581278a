"""Today's code beside the old release. Each runs in a process of its own, on the same libraries."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from benchmarks.inputs import melody
from benchmarks.running import ROOT, SCRIPTS, next_line, started
from benchmarks.timing import WARM_CALLS_A_ROUND, Row, as_figures, in_turns, training_rates
from benchmarks.trial import OLD_RELEASE, Figures, Trial

_TRAINING_CORPUS = "openewld"  # both releases can train on it, and it loads in seconds
_SHARE_OF_STEPS = 0.25  # a harmonizer's steps are far longer than those of the papers' models


@contextmanager
def _worker(code: Path, inputs: Path) -> Iterator[Callable[[str], None]]:
    """A function that has the code in that folder do a job of `scripts/jobs.py`."""
    with started(SCRIPTS / "jobs.py", inputs, code=code) as process:
        imported = Path(next_line(process).strip())
        assert imported.is_relative_to(code), imported

        def do(job: str) -> None:
            print(job, file=process.stdin, flush=True)
            next_line(process)

        yield do


def _musicians_jobs(trial: Trial) -> Iterator[Row]:
    calls = WARM_CALLS_A_ROUND * trial.effort.rounds
    inputs = {
        "melodies": [melody(32, seed) for seed in range(2 * calls)],  # with the untimed ones
        "scores": [str(path) for path in trial.corpora.openewld],
        "playlist": str(trial.corpora.playlist),
        "limit": trial.effort.tunes,
    }
    path = trial.scratch / "inputs.json"
    path.write_text(json.dumps(inputs))
    with _worker(ROOT, path) as new, _worker(trial.old_code, path) as old:

        def seconds(job: str, rounds: int) -> list[float]:
            return in_turns([partial(new, job), partial(old, job)], rounds, warm=rounds > 1)

        ours, theirs = seconds("one melody", calls)
        yield Row("`harmonize`, one warm call", "s", ours, theirs, OLD_RELEASE, target=3)
        ours, theirs = seconds("all melodies", 1)
        yield Row("harmonize all of OpenEWLD", "s", ours, theirs, OLD_RELEASE, target=3)
        ours, theirs = seconds("all charts", 1)
        yield Row("rank all of Jazz 1460", "s", ours, theirs, OLD_RELEASE)


def _recipe(code: Path, name: str) -> dict[str, Any]:
    recipe: dict[str, Any] = yaml.safe_load((code / f"recipes/{name}.yaml").read_bytes())
    return recipe


def _stand_in(code: Path, teacher: str, checkpoint: Path) -> None:
    """A checkpoint that costs what that teacher does: the student's, cut to the teacher's depth."""
    shutil.copytree(code / "chordsmith/checkpoints/harmonizer", checkpoint)
    config = json.loads((checkpoint / "config.json").read_bytes())
    config["encoder"]["num_hidden_layers"] = _recipe(code, teacher)["model"]["encoder_layers"]
    (checkpoint / "config.json").write_text(json.dumps(config))


def _bars_a_second(trial: Trial, code: Path, folder: Path) -> float:
    """Of the last stage of the shipped harmonizer's recipe, going on from its checkpoint."""
    recipe = _recipe(code, "harmonizer")
    stage = recipe["stages"][-1] | {"data": {_TRAINING_CORPUS: 1}, "validation": []}
    recipe |= {"base": "harmonizer", "model": {}, "stages": [stage]}
    for teacher in recipe.get("teachers", ()):
        _stand_in(code, teacher, folder / teacher / "checkpoint")
    steps = round(_SHARE_OF_STEPS * trial.effort.training_steps)
    return training_rates(recipe, steps, trial.data, folder, "bf16", code)["bars"]


def _training(trial: Trial) -> Row:
    ours = _bars_a_second(trial, ROOT, trial.scratch / "new-run")
    theirs = _bars_a_second(trial, trial.old_code, trial.scratch / "old-run")
    return Row("train the harmonizer", "bars/s", ours, theirs, OLD_RELEASE, target=10)


def measure(trial: Trial) -> Figures:
    return as_figures([*_musicians_jobs(trial), _training(trial)])
