"""The split by title, and the screens that keep held-out music out of training."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import groupby, pairwise
from typing import ClassVar

from lead_sheet.families import changes
from lead_sheet.sheet import LeadSheet
from lead_sheet.titles import title_key

SPLITS = ("train", "validation", "test")
RUN = 8


def split_of(title: str) -> str:
    """
    >>> split_of("Oh Johnny, oh Johnny, Oh!"), split_of("Anniversary Waltz")
    ('test', 'train')
    """
    digit = int(hashlib.sha256(title_key(title).encode()).hexdigest(), 16) % 10
    return {0: "test", 1: "validation"}.get(digit, "train")


class Screen:
    """Finds the tune, among a given few, that another tune repeats in any key."""

    SHARE: ClassVar[float]  # of the shorter tune's runs, above which one repeats the other

    def __init__(self, sheets: Iterable[LeadSheet]) -> None:
        self._tunes: list[tuple[str, int]] = []
        self._owners: dict[Hashable, list[int]] = defaultdict(list)
        for sheet in sheets:
            runs = self.runs(sheet)
            for run in runs:
                self._owners[run].append(len(self._tunes))
            self._tunes.append((sheet.title, len(runs)))

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self._tunes).encode()).hexdigest()

    def runs(self, sheet: LeadSheet) -> set[Hashable]:
        raise NotImplementedError

    def repeated_by(self, sheet: LeadSheet) -> str | None:
        """The title of the tune that `sheet` repeats, if any."""
        runs = self.runs(sheet) if self._tunes else set()
        shared = Counter(owner for run in runs for owner in self._owners.get(run, ()))
        for owner, count in shared.most_common():
            title, size = self._tunes[owner]
            if count > self.SHARE * min(len(runs), size):
                return title
        return None


class MelodyScreen(Screen):
    """Compares runs of 8 intervals, with repeated notes merged."""

    SHARE = 0.25

    def runs(self, sheet: LeadSheet) -> set[Hashable]:
        pitches = [pitch for pitch, _ in groupby(note.pitch for note in sheet.notes)]
        steps = [after - before for before, after in pairwise(pitches)]
        return {tuple(steps[i : i + RUN]) for i in range(len(steps) - RUN + 1)}


class ChartScreen(Screen):
    """Compares runs of 8 chords, among the thesis's 72."""

    SHARE = 0.3

    def runs(self, sheet: LeadSheet) -> set[Hashable]:
        chords = [(chord.root.pitch_class, chord.quality) for chord in changes(sheet)]
        return {
            tuple(((root - chords[i][0]) % 12, family) for root, family in chords[i : i + RUN])
            for i in range(len(chords) - RUN + 1)
        }
