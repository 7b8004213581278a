"""The training runs behind a paper's results."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

from lead_sheet.errors import InputError


@dataclass(frozen=True)
class Runs:
    data: Path
    folder: Path
    size: str

    def checkpoint(self, name: str, seed: int = 0) -> Path:
        """Trained first, if it is not there yet."""
        recipe = f"{name}-cpu" if self.size == "cpu" else name
        output = self.folder / f"{recipe}-{seed}"
        if not (output / "checkpoint").exists():
            if not Path("train.py").exists():
                raise InputError("run this in the repository's top folder, where train.py is")
            launch = [sys.executable, "-m", "accelerate.commands.launch", "--mixed_precision=bf16"]
            options = [f"--data={self.data}", f"--output={output}", f"--seed={seed}"]
            if subprocess.run([*launch, "train.py", recipe, *options]).returncode:
                raise InputError(f"training {recipe} did not finish")
        return output / "checkpoint"


def training_facts(checkpoint: Path) -> dict[str, Any]:
    return dict(json.loads((checkpoint / "training.json").read_bytes()))


def draw_losses(panel: Axes, checkpoint: Path, side: str, label: str, **style: Any) -> None:
    """Of the last stage."""
    history = training_facts(checkpoint)["history"]
    points = [point for point in history if point["stage"] == history[-1]["stage"]]
    panel.plot([p["step"] for p in points], [p[side] for p in points], label=label, **style)
    panel.set(xlabel="step", ylabel="loss, nats")
