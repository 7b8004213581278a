"""Drawing training examples: a dataset by its share, then a tune by its length."""

from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np

from lead_sheet.errors import InputError
from training.recipe import Stage

Item = TypeVar("Item")


class Pool(Generic[Item]):
    """A long tune is drawn more often than a short one, but less than in proportion."""

    def __init__(self, items: Sequence[Item], sizes: Sequence[int], name: str) -> None:
        self.name, self.items, self._bounds = name, items, np.cumsum(np.sqrt(sizes))

    def draw(self, rng: np.random.Generator) -> Item:
        if not self.items:
            raise InputError(f"{self.name} has no usable tunes; the split is by title, so add more")
        return self.items[int(np.searchsorted(self._bounds, rng.random() * self._bounds[-1]))]


def draw_names(stage: Stage, rng: np.random.Generator, count: int) -> list[str]:
    names, bounds = list(stage.data), np.cumsum(list(stage.data.values()))
    return [names[index] for index in np.searchsorted(bounds, rng.random(count) * bounds[-1])]
