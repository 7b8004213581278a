"""A stage's optimizers, their schedule, and the moving average of the weights."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn
from torch.optim import AdamW, Muon, Optimizer

from training.recipe import Stage


def make_optimizers(module: nn.Module, stage: Stage) -> list[Optimizer]:
    """Muon, where asked for, takes the hidden matrices; embeddings and heads stay with AdamW."""
    hidden, outer, vectors = (list[nn.Parameter]() for _ in range(3))
    for name, weight in module.named_parameters():
        is_outer = any(word in name for word in ("embeddings", "head", "wte", "wpe"))
        if weight.dim() < 2:
            vectors.append(weight)
        else:
            (outer if is_outer or stage.optimizer == "adamw" else hidden).append(weight)
    rate, decay = stage.learning_rate, stage.weight_decay
    groups = [{"params": outer, "weight_decay": decay}, {"params": vectors, "weight_decay": 0}]
    adamw = AdamW(groups, rate, stage.betas, stage.epsilon, fused=True)
    return [adamw, *([Muon(hidden, rate, decay, adjust_lr_fn="match_rms_adamw")] if hidden else [])]


def learning_rate(stage: Stage, step: int) -> float:
    """Linear warm-up, then decay. `step` counts from 1."""
    rising = step / max(stage.warmup_steps, 1)
    falling = (stage.steps - step + 1) / max(stage.steps - stage.warmup_steps, 1)
    if stage.schedule == "inverse-sqrt":
        falling = rising**-0.5
    return stage.learning_rate * min(rising, falling, 1)


class Average:
    """An exponential moving average of the weights; with a decay of 0, the weights themselves."""

    def __init__(self, module: nn.Module, decay: float) -> None:
        self.live, self.decay = [weight.data for weight in module.parameters() if decay], decay
        self.weights = [weight.clone() for weight in self.live]

    def update(self, step: int) -> None:
        if self.decay:
            torch._foreach_lerp_(self.weights, self.live, max(1 - self.decay, min(8 / step, 1)))

    @contextmanager
    def applied(self) -> Iterator[None]:
        saved = [weight.clone() for weight in self.live]
        self._set(self.weights)
        try:
            yield
        finally:
            self._set(saved)

    def _set(self, values: list[torch.Tensor]) -> None:
        for weight, value in zip(self.live, values, strict=True):
            weight.copy_(value)
