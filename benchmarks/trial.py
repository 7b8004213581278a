"""What every part of the benchmark is given: how hard to work, and where things are."""

import io
import subprocess
import tarfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from benchmarks.running import ROOT
from lead_sheet.errors import InputError

if TYPE_CHECKING:
    from benchmarks.inputs import Corpora

OLD_RELEASE = "0.2.0"
_OLD_COMMIT = "398c068"

Figures = dict[str, Any]  # what one part has measured, as it goes into the JSON file


class Effort(NamedTuple):
    rounds: int  # of each timing
    tunes: int | None  # taken from each corpus; None takes all
    training_steps: int


FULL = Effort(rounds=3, tunes=None, training_steps=96)
QUICK = Effort(rounds=1, tunes=4, training_steps=4)


@dataclass
class Trial:
    """One run of the benchmark.

    Args:
        scratch: a folder that is deleted afterwards.
        archives: a folder with the corpora's archives; without it they are downloaded.
        data: the folder of the built datasets.
        peak_tflops: the most that the GPU can do, if the share of it that is used is wanted.
    """

    scratch: Path
    effort: Effort
    archives: Path | None = None
    data: Path = Path("data")
    peak_tflops: float | None = None

    @cached_property
    def corpora(self) -> "Corpora":
        from benchmarks.inputs import Corpora  # a machine that only trains lacks its libraries

        return Corpora(self.archives, self.scratch, self.effort.tunes)

    @cached_property
    def old_code(self) -> Path:
        """The old release's files, from the checkout's history."""
        done = subprocess.run(["git", "archive", _OLD_COMMIT], cwd=ROOT, capture_output=True)
        if done.returncode:
            raise InputError(f"this needs a clone whose history has commit {_OLD_COMMIT}")
        folder = self.scratch / "old-code"
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
            archive.extractall(folder, filter="data")
        return folder
