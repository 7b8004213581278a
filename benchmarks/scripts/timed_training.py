"""`timed_training.py FIRST LAST ARGUMENTS` runs `train.py ARGUMENTS`, and times those steps.

It prints the labels and the bars that they trained on a second, and then stops the run.
"""

import json
import sys
from collections import Counter
from importlib import import_module
from time import perf_counter
from typing import Any

import torch

_IGNORE = -100  # the label of padding
_DOWNBEAT = 0  # among a harmonizer's `beat_ids`


def _now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return perf_counter()


def _time_steps(task: Any, state: Any, first: int, last: int) -> None:
    """Each step opens by asking the task for its batch, so the clock is read there."""
    make_batch = task.batch
    totals = Counter[str]()
    starts: dict[int, float] = {}

    def counted_batch(*arguments: Any) -> Any:
        if state.step in (first, last + 1):
            starts.setdefault(state.step, _now())
        if state.step > last:
            seconds = starts[last + 1] - starts[first]
            print(json.dumps({name: count / seconds for name, count in totals.items()}))
            sys.exit()
        batch = make_batch(*arguments)
        if state.step >= first:
            totals["labels"] += int((batch["labels"] != _IGNORE).sum())
            if "beat_ids" in batch:
                is_downbeat = (batch["beat_ids"] == _DOWNBEAT) & (batch["attention_mask"] > 0)
                totals["bars"] += int(is_downbeat.sum())
        return batch

    task.batch = counted_batch


def main() -> None:
    first, last = int(sys.argv.pop(1)), int(sys.argv.pop(1))
    train: Any = import_module("train")
    run_stage = train.run_stage

    def timed_stage(accelerator: Any, task: Any, recipe: Any, state: Any, path: Any) -> None:
        _time_steps(task, state, first, last)
        run_stage(accelerator, task, recipe, state, path)

    train.run_stage = timed_stage
    train.main()


if __name__ == "__main__":
    main()
