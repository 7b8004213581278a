"""What makes one version differ from another: chance, and the edits that others have used."""

from collections import Counter

import numpy as np

from lead_sheet.theory.moves.edit import Edit

_NOISE = 0.6  # the scale of a seed's noise
_SAME_EDIT = 1.5  # against an edit, for each earlier version that has made it,
_SAME_PLACE = 0.4  # for each that has made any edit there,
_SAME_MOVE = 1.0  # and for each that has made its move anywhere


class Taste:
    """Without a seed, the first version has no chance in it."""

    def __init__(self, seed: int | None) -> None:
        self._rng = np.random.default_rng(seed or 0)
        self._is_random = seed is not None
        self._edits = Counter[Edit]()
        self._places = Counter[object]()
        self._moves = Counter[str]()
        self._made: list[Edit] = []

    def bias(self, edit: Edit) -> float:
        """What is added to the edit's score in this version."""
        noise = _NOISE * self._rng.normal() if self._is_random else 0.0
        staleness = _SAME_EDIT * self._edits[edit]
        staleness += _SAME_PLACE * self._places[edit.start]
        staleness += _SAME_MOVE * self._moves[edit.move]
        return noise - staleness

    def note(self, edit: Edit) -> None:
        """Remember that this version has made the edit."""
        self._made.append(edit)

    def start_next_version(self) -> None:
        self._edits.update(self._made)
        self._places.update({edit.start for edit in self._made})
        self._moves.update({edit.move for edit in self._made})
        self._made = []
        self._is_random = True
