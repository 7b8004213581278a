"""A stage's optimizer, and the schedule of its learning rate."""

from typing import Any

from torch import nn
from torch.optim import AdamW, Muon, Optimizer

from training.recipe import Stage

# A matrix with one of these in its name is an embedding or a head, for which Muon is not meant.
_OUTER_LAYERS = ("embeddings", "head", "wte", "wpe")


class Together(Optimizer):
    """Several optimizers, each with weights of its own, that take their step as one.

    Under fp16, Accelerate takes any optimizer's step for the end of the whole step. A second one
    would unscale its gradients again, and would not know that the first had met an overflow.
    """

    def __init__(self, *parts: Optimizer) -> None:
        self.parts = parts  # they hold all the state, so `Optimizer.__init__` is not called

    @property
    def param_groups(self) -> list[dict[str, Any]]:  # type: ignore[override]
        return [group for part in self.parts for group in part.param_groups]

    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for part in self.parts:
            part.step()

    def zero_grad(self, set_to_none: bool = True) -> None:
        for part in self.parts:
            part.zero_grad(set_to_none)

    def state_dict(self) -> dict[str, Any]:
        return {"parts": [part.state_dict() for part in self.parts]}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for part, saved in zip(self.parts, state_dict["parts"], strict=True):
            part.load_state_dict(saved)


def parts_of(optimizer: Optimizer) -> tuple[Optimizer, ...]:
    return optimizer.parts if isinstance(optimizer, Together) else (optimizer,)


def make_optimizer(module: nn.Module, stage: Stage) -> Optimizer:
    """Muon, where asked for, takes the hidden matrices; embeddings and heads stay with AdamW."""
    vectors: list[nn.Parameter] = []  # biases and norms, which get no weight decay
    adamw_matrices: list[nn.Parameter] = []
    muon_matrices: list[nn.Parameter] = []
    for name, weight in module.named_parameters():
        is_outer = any(word in name for word in _OUTER_LAYERS)
        if weight.dim() < 2:
            vectors.append(weight)
        elif stage.optimizer == "muon" and not is_outer:
            muon_matrices.append(weight)
        else:
            adamw_matrices.append(weight)

    rate, decay = stage.learning_rate, stage.weight_decay
    groups = [
        {"params": adamw_matrices, "weight_decay": decay},
        {"params": vectors, "weight_decay": 0},
    ]
    adamw = AdamW(groups, rate, stage.betas, stage.epsilon, fused=True)
    if not muon_matrices:
        return adamw
    return Together(adamw, Muon(muon_matrices, rate, decay, adjust_lr_fn="match_rms_adamw"))


def learning_rate(stage: Stage, step: int) -> float:
    """The rate rises linearly over the warm-up, and then falls. `step` counts from 1.

    The schedulers of transformers give one step a rate of 0, and have a state to save and to keep
    in time on several processes. This needs only the step.
    """
    rising = step / max(stage.warmup_steps, 1)
    if stage.schedule == "inverse-sqrt":
        falling = rising**-0.5
    else:
        steps_left = stage.steps - step + 1
        falling = steps_left / max(stage.steps - stage.warmup_steps, 1)
    return stage.learning_rate * min(rising, falling, 1)
