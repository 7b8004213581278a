"""What the training loop needs from each kind of model."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

import numpy as np
from torch import nn
from transformers import PreTrainedModel

from modeling.arrays import Inputs
from training.recipe import Stage


class Task(Protocol):
    model: PreTrainedModel

    @property
    def cpu_attention(self) -> str:
        """The attention implementation to use on a CPU.

        The default, a fused kernel, has a slow backward pass there when it is given a mask.
        """

    def module(self, stage: Stage) -> nn.Module:
        """What the stage trains. It shares the model's weights and returns `loss` and `logits`."""

    def batch(self, stage: Stage, rng: np.random.Generator) -> Inputs:
        """`stage.batch_size` rows, which depend on `rng` alone."""

    def tightened(self, rows: Inputs) -> Inputs:
        """The rows of a batch, rearranged to have less padding and the same loss."""

    def validation_batches(self, stage: Stage) -> Iterable[Inputs]:
        """The stage's validation tunes, the same each time."""

    def constrain(self, gradients: bool) -> None:
        """Keep tied weights tied: their gradients before each step, and their values after it."""

    def save(self, folder: Path) -> None:
        """Write the model and its tokenizers."""
