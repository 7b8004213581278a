"""Timing calls and whole processes, in turns, so that a busy moment hits both sides alike."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from typing import Any, NamedTuple

import yaml

from benchmarks.running import ROOT, SCRIPTS, run_python
from benchmarks.trial import Figures

Call = Callable[[], object]
WARM_CALLS_A_ROUND = 8  # a short job is timed this many times more often than a whole process
_WARM_UP_STEPS = 3  # of a training run, which are not timed
_MOST_TURNS = 2  # that each side gets, among which its rounds are divided
_PAUSE = 0.3  # seconds before a turn, in which the other side's threads go to sleep
_BYTES_A_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024  # the unit of `ru_maxrss`
# A child's peak memory starts at its parent's, so a small process in between launches it.
_LAUNCH = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


@dataclass(frozen=True)
class Row:
    """One job's figure for chordsmith and for an alternative."""

    job: str
    unit: str  # "s" or "MB", of which less is better, or a rate
    ours: float
    theirs: float
    alternative: str
    target: float | None = None  # for the ratio

    @property
    def ratio(self) -> float:
        """How many times better chordsmith does."""
        if self.unit in ("s", "MB"):
            return self.theirs / self.ours
        return self.ours / self.theirs


def as_figures(rows: Iterable[Row]) -> Figures:
    return {"rows": [asdict(row) | {"ratio": row.ratio} for row in rows]}


class Cost(NamedTuple):
    """Of a whole process."""

    seconds: float
    megabytes: float  # at its peak


def seconds_of(call: Call) -> float:
    start = perf_counter()
    call()
    return perf_counter() - start


def in_turns(calls: Sequence[Call], rounds: int, warm: bool = True) -> list[float]:
    """The median seconds of each call. With `warm`, each turn starts with an untimed call."""
    times: list[list[float]] = [[] for _ in calls]
    turns = min(rounds, _MOST_TURNS)
    for _ in range(turns):
        for call, own_times in zip(calls, times, strict=True):
            sleep(_PAUSE)
            if warm:
                call()
            own_times += [seconds_of(call) for _ in range(rounds // turns)]
    return [median(own_times) for own_times in times]


def cost_of(command: Sequence[object]) -> Cost:
    """`command` is what Python is started with."""
    seconds, peak = run_python("-S", "-c", _LAUNCH, sys.executable, *command).split()
    return Cost(float(seconds), int(peak) * _BYTES_A_PEAK_UNIT / 1e6)


def processes(commands: Sequence[Sequence[object]], rounds: int) -> list[Cost]:
    """The median cost of each Python command. They take turns."""
    by_round = [[cost_of(command) for command in commands] for _ in range(rounds)]
    medians = []
    for costs in zip(*by_round, strict=True):
        seconds = median(cost.seconds for cost in costs)
        megabytes = median(cost.megabytes for cost in costs)
        medians.append(Cost(seconds, megabytes))
    return medians


def training_rates(
    recipe: dict[str, Any], steps: int, data: Path, folder: Path, precision: str, code: Path = ROOT
) -> dict[str, float]:
    """The "labels" and "bars" a second that `train.py` takes, over `steps` of a recipe's one stage.

    Args:
        data: the folder of the built datasets.
        folder: the run's output.
        precision: "bf16", or "no" for float32.
        code: the folder that has `train.py`.
    """
    last = _WARM_UP_STEPS + steps
    (stage,) = recipe["stages"]
    stage = stage | {"steps": last + 1, "validate_every": last + 1}
    folder.mkdir(exist_ok=True)
    path = folder / "recipe.yaml"
    path.write_text(yaml.safe_dump(recipe | {"stages": [stage]}))
    arguments = [_WARM_UP_STEPS + 1, last, path, "--data", data, "--output", folder]
    script = SCRIPTS / "timed_training.py"
    printed = run_python(script, *arguments, code=code, ACCELERATE_MIXED_PRECISION=precision)
    rates: dict[str, float] = json.loads(printed.splitlines()[-1])
    return rates
