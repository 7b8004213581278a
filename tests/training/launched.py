"""`accelerate launch launched.py JOBS.json` runs train.py once for each job, in one launch.

Starting the processes takes longer than a tiny run. What each process sees of a job goes into
`seen-INDEX.json` in its output folder. A job has the `words` for train.py, and may have:

- `env`: what `accelerate launch` would have set for other options, such as `--dynamo_backend`
- `stopped_at`: the step in whose optimizer the run is interrupted
- `scaled`: the loss is scaled as under fp16
- `overflow_at`: the step in which the gradient of one bias is not a number
- `slow_export`: the export outlasts the time for which the processes' own group would wait
"""

import gc
import json
import os
import runpy
import sys
import time
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import accelerate
import torch
from accelerate import DistributedType, PartialState
from accelerate.state import AcceleratorState
from torch.distributed.fsdp import FSDPModule

import chordsmith.exporting
import training.choosing
import training.processes
from training.distillation import Ensemble
from training.state import State

LIMIT = timedelta(seconds=0.5)


def accelerator_for(job, seen):
    class Watched(accelerate.Accelerator):
        def __init__(self, **options):
            super().__init__(**options)
            if job.get("scaled"):  # Accelerate scales the loss only on a GPU
                self.scaler = torch.amp.GradScaler("cpu")
                self.native_amp = True
                self.autocast_handler = accelerate.AutocastKwargs(enabled=False)

        def prepare(self, module, optimizer):
            prepared, optimizer = super().prepare(module, optimizer)
            shards = [each for each in prepared.modules() if isinstance(each, FSDPModule)]
            seen["wrappers"].append(type(prepared).__name__)
            seen["shards"].append(sorted({type(each).__name__ for each in shards}))
            return prepared, optimizer

        def clip_grad_norm_(self, parameters, largest):
            parameters = list(parameters)
            seen["steps"] += 1
            if seen["steps"] == job.get("stopped_at"):
                raise KeyboardInterrupt
            if seen["steps"] == job.get("overflow_at"):
                next(each for each in parameters if each.dim() == 1).grad.fill_(torch.nan)
            return super().clip_grad_norm_(parameters, largest)

    return Watched


def after(owner, name, note):
    """A patch under which `note` is shown the arguments of each call, once it has run."""
    real = getattr(owner, name)

    def watched(*arguments):
        result = real(*arguments)
        note(*arguments)
        return result

    return patch.object(owner, name, watched)


def patches(job, seen):
    def note_state(state, *_):
        seen["tensors_held"].append(len(state.best) + len(state.module))
        seen["scales"].append(state.scaler.get("scale"))

    def note_rows(_, inputs, *__):
        seen["rows_taught"].append(len(inputs["input_ids"]))

    yield patch.dict(os.environ, job.get("env", {}))
    yield patch.object(sys, "argv", ["train.py", *job["words"]])
    yield patch.object(training.processes, "Accelerator", accelerator_for(job, seen))
    yield after(State, "capture", note_state)
    yield after(Ensemble, "probabilities", note_rows)
    if job.get("slow_export"):
        group = torch.distributed.group.WORLD
        yield after(State, "next_stage", lambda *_: group.set_timeout(LIMIT))
        yield after(chordsmith.exporting, "export", lambda _: time.sleep(2 * LIMIT.total_seconds()))
    else:  # an export takes longer than the rest of a job
        yield patch.object(chordsmith.exporting, "export")


def run(job):
    seen = {name: [] for name in ("wrappers", "shards", "tensors_held", "scales", "rows_taught")}
    seen["steps"] = 0
    AcceleratorState._reset_state()
    if os.environ.get("ACCELERATE_USE_FSDP") == "true":
        PartialState().distributed_type = DistributedType.MULTI_GPU  # it shards only on GPUs
    with ExitStack() as stack:
        for each in patches(job, seen):
            stack.enter_context(each)
        try:
            runpy.run_path("train.py", run_name="__main__")
        except SystemExit as end:
            seen["exit"] = end.code or 0
    output = Path(job["words"][-1])
    output.mkdir(exist_ok=True)
    (output / f"seen-{PartialState().process_index}.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    *jobs, last = json.loads(Path(sys.argv[1]).read_text())
    gc.freeze()  # each stage ends by collecting garbage, which would go through all of the imports
    PartialState(cpu=True)
    with patch.dict(os.environ, FORK_LAUNCHED="1"):  # which keeps train.py from ending the group
        for job in jobs:
            run(job)
    run(last)
