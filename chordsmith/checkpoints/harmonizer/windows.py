"""A melody of any length in overlapping windows, and the windows' answers joined again."""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats, Inputs, cut, stack


class Windows:
    """`length` slots or beats, in windows of at most `window` that start `step` apart."""

    def __init__(self, length: int, window: int, step: int) -> None:
        self.length = length
        self.width = min(window, length)
        last = length - self.width
        self.starts = [*range(0, last, max(step, 1)), last]

    def split(self, inputs: Inputs) -> list[Inputs]:
        """A batch of one for each window. That is as fast as one batch, in far less memory."""
        return [stack([cut(inputs, start, self.width)], self.width) for start in self.starts]

    def joined(self, answers: Sequence[Floats]) -> Floats:
        """(length, values), from each window's (1, width, values). A middle counts the most."""
        if len(answers) == 1:
            return np.asarray(answers[0][0], np.float32)
        taper = np.hanning(self.width + 2)[1:-1, None].astype(np.float32)
        total = np.zeros((self.length, answers[0].shape[-1]), np.float32)
        weight = np.zeros((self.length, 1), np.float32)
        for start, answer in zip(self.starts, answers, strict=True):
            total[start : start + self.width] += taper * answer[0]
            weight[start : start + self.width] += taper
        total /= weight
        return total
