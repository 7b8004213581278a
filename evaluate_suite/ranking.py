"""Where the true chord stands in a model's ranking."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def ranks(scores: ArrayLike, targets: ArrayLike) -> NDArray[np.float64]:
    """1 for the model's first choice. Ties count against it; a negative target is never found.

    >>> ranks([[0.2, 0.5, 0.3], [0.4, 0.4, 0.2], [1, 0, 0]], [2, 0, -1]).tolist()
    [2.0, 2.0, inf]
    """
    table, wanted = np.asarray(scores), np.asarray(targets, dtype=int)
    own = table[np.arange(len(wanted)), wanted.clip(0)]
    return np.where(wanted < 0, np.inf, (table >= own[:, None]).sum(1))
