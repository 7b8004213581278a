"""A chord language model's probabilities, for texts of any length."""

from collections.abc import Callable, Sequence

import numpy as np

from .melody import Floats, Integers
from .numerics import softmax

_BATCH_TOKENS = 4096


class LanguageModel:
    """`forward` maps (batch, length) ids to logits. A text is a header and a body of ids.

    Where a body outgrows the context, its start is dropped and the header is kept. `resume`
    says which ids can open a shortened body, and `sticky` which still hold after being dropped.
    """

    def __init__(
        self,
        forward: Callable[[Integers], Floats],
        context: int,
        resume: Callable[[Sequence[int], int], bool],
        sticky: frozenset[int],
    ) -> None:
        self.forward, self.context, self.resume, self.sticky = forward, context, resume, sticky

    def _window(self, header: Sequence[int], body: Sequence[int], end: int, room: int) -> list[int]:
        """The header and as much of `body[:end]` as fits into `room`."""
        if len(header) + end <= room:
            return [*header, *body[:end]]
        earliest = end - (room - len(header) - 1)
        start = next((i for i in range(earliest, end) if self.resume(body, i)), earliest)
        held = (body[i] for i in range(start, -1, -1) if body[i] in self.sticky)
        kept = [] if not self.sticky or body[start] in self.sticky else [next(held, -1)]
        return [*header, *(i for i in kept if i >= 0), *body[start:end]]

    def _run(self, rows: Sequence[Sequence[int]], tails: Sequence[int]) -> list[Floats]:
        """What follows each of the last `tail` ids of each row."""
        results: list[Floats] = []
        size = max(_BATCH_TOKENS // max(map(len, rows), default=1), 1)
        for first in range(0, len(rows), size):
            batch = rows[first : first + size]
            ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
            for padded, row in zip(ids, batch, strict=True):
                padded[: len(row)] = row  # attention is causal, so what follows does no harm
            for logits, row, tail in zip(self.forward(ids), batch, tails[first:], strict=False):
                results.append(softmax(logits[len(row) - tail : len(row)].astype(np.float64)))
        return results

    def next(self, header: Sequence[int], bodies: Sequence[Sequence[int]]) -> Floats:
        """(bodies, vocabulary): what follows each body."""
        rows = [self._window(header, body, len(body), self.context) for body in bodies]
        return np.concatenate(self._run(rows, [1] * len(rows)))

    def along(
        self, header: Sequence[int], bodies: Sequence[Sequence[int]], start: int = 0
    ) -> list[Floats]:
        """For each body, the distribution at each place from `start`, and one past its end."""
        rows, tails, counts = [], [], []
        stride = self.context // 3
        for body in bodies:
            done, count = start - 1, 0
            while done < len(body):
                end = min(max(self.context - len(header), done + stride), len(body))
                rows.append(self._window(header, body, end, self.context))
                tails.append(end - done)
                done, count = end, count + 1
            counts.append(count)
        parts = iter(self._run(rows, tails))
        return [np.concatenate([next(parts) for _ in range(count)]) for count in counts]
