"""A musician's jobs, each beside its alternative."""

import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import music21
from transformers.utils import logging

import chordsmith
from benchmarks import stock
from benchmarks.inputs import CHART, Corpora, chart, melody
from benchmarks.timing import WARM_CALLS_A_ROUND, Call, Row, as_figures, in_turns, processes
from benchmarks.trial import Figures, Trial
from chord_tokenizer.melody import melody_arrays
from chordsmith.changes.loaded_model import load_chord_model
from chordsmith.runtime.checkpoint import SHIPPED
from modeling.remote_code import add_remote_code

_PIPELINE = "the stock pipeline"
_LOOP = f"a loop over {_PIPELINE}"

_CHORUSES_A_ROUND = 4
_SCORES_FOR_EACH_READ = 4  # music21 takes most of a minute over them all
_INPUTS: dict[str, Callable[[int], str]] = {  # by seed
    "suggest": lambda seed: " ".join(Random(seed).sample(CHART.replace("|", "").split(), 2)),
    "complexity": partial(chart, 8),
    "harmonize": partial(melody, 32),
}


def _on_each(job: Callable[[str], object], texts: Sequence[str]) -> Call:
    """A call that takes the next of the texts each time."""
    waiting = iter(texts)
    return lambda: job(next(waiting))


class Targets:
    """Each row's `target` is how many times better than its alternative a job is meant to be."""

    def __init__(self, scratch: Path, rounds: int) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        hub_copy = shutil.copytree(SHIPPED / "harmonizer", scratch / "harmonizer")
        add_remote_code(hub_copy)
        chords = str(SHIPPED / "chords")
        self.rounds = rounds
        self.jobs = {  # each one's checkpoint and input
            "suggest": (chords, "Dm7 G7"),
            "complexity": (chords, CHART),
            "harmonize": (str(hub_copy), melody(32)),
        }
        self.pipes = {job: stock.load(job, folder) for job, (folder, _) in self.jobs.items()}

    def whole_processes(self) -> Iterator[Row]:
        for job, (folder, text) in self.jobs.items():
            commands = [["-m", "chordsmith", job, text], [stock.__file__, job, folder, text]]
            ours, theirs = processes(commands, self.rounds)
            yield Row(
                f"`{job}`, whole process", "s", ours.seconds, theirs.seconds, _PIPELINE, target=10
            )
            yield Row(
                f"`{job}`, peak memory", "MB", ours.megabytes, theirs.megabytes, _PIPELINE, target=4
            )

    def warm_calls(self) -> Iterator[Row]:
        """Each call gets another input, so that no answer is a cached one."""
        rounds = WARM_CALLS_A_ROUND * self.rounds
        for job in self.jobs:
            texts = [_INPUTS[job](seed) for seed in range(2 * rounds)]  # with the untimed calls
            calls = [
                _on_each(getattr(chordsmith, job), texts),
                _on_each(partial(stock.JOBS[job], self.pipes[job]), texts),
            ]
            ours, theirs = in_turns(calls, rounds)
            target = None if job == "complexity" else 3
            yield Row(f"`{job}`, one warm call", "s", ours, theirs, _PIPELINE, target)

    def generating(self) -> Iterator[Row]:
        """The alternative samples as many words, with no regard to form or cadence."""
        seeds = count(_CHORUSES_A_ROUND * self.rounds)  # after those that are counted below
        encoder = load_chord_model().encoder
        rounds = _CHORUSES_A_ROUND * self.rounds
        sheets = (chordsmith.generate(bars=32, seed=seed) for seed in range(rounds))
        words = sum(len(encoder.encode(sheet).words) for sheet in sheets) // rounds
        calls: list[Call] = [
            lambda: chordsmith.generate(bars=32, seed=next(seeds)),
            partial(stock.generate, self.pipes["suggest"], words),
        ]
        ours, theirs = in_turns(calls, rounds)
        yield Row("generate 32 bars", "s", ours, theirs, "`model.generate`", target=3)

    def batches(self, corpora: Corpora) -> Iterator[Row]:
        """Both sides get tunes that are read already."""
        charts = corpora.jazz
        encoder = load_chord_model().encoder
        texts = [" ".join(encoder.encode(sheet).words) for sheet in charts]
        calls = [
            lambda: [*chordsmith.for_each(chordsmith.complexity, charts)],
            lambda: [stock.complexity(self.pipes["complexity"], text) for text in texts],
        ]
        ours, theirs = in_turns(calls, 1, warm=False)
        yield Row("rank all of Jazz 1460", "s", ours, theirs, _LOOP, target=3)
        tunes = [chordsmith.read(path) for path in corpora.openewld]
        arrays = [melody_arrays(tune) for tune in tunes]
        calls = [
            lambda: [*chordsmith.for_each(chordsmith.harmonize, tunes)],
            lambda: [stock.harmonize(self.pipes["harmonize"], each) for each in arrays],
        ]
        ours, theirs = in_turns(calls, 1, warm=False)
        yield Row("harmonize all of OpenEWLD", "s", ours, theirs, _LOOP, target=3)

    def reading(self, corpora: Corpora) -> Iterator[Row]:
        paths = corpora.openewld[::_SCORES_FOR_EACH_READ]

        def ours() -> None:
            for path in paths:
                chordsmith.read(path)

        def theirs() -> None:
            for path in paths:
                with warnings.catch_warnings(action="ignore"):
                    music21.converter.parse(path, forceSource=True, storePickle=False)

        (our_time,) = in_turns([ours], self.rounds)
        (their_time,) = in_turns([theirs], 1, warm=False)
        alternative = "`music21.converter.parse`"
        yield Row("read a quarter of OpenEWLD", "s", our_time, their_time, alternative, target=20)


def measure(trial: Trial) -> Figures:
    targets = Targets(trial.scratch, trial.effort.rounds)
    return as_figures(
        [
            *targets.whole_processes(),
            *targets.warm_calls(),
            *targets.generating(),
            *targets.batches(trial.corpora),
            *targets.reading(trial.corpora),
        ]
    )
