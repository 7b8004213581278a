"""What is timed: the corpora, and seeded melodies and charts of any length."""

import random
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chordsmith import LeadSheet, read_all
from datasets_scripts.corpora import BUILDERS
from datasets_scripts.sources import download, local_files

CHART = "Cmaj7 | Em7 A7 | Dm7 | G7 | Cmaj7 | Gm7 C7 | Fmaj7 | Bb7 |"
_SCALE = [f"{step}{octave}" for octave in (4, 5) for step in "CDEFGAB"]
_RHYTHMS = ([1, 1, 1, 1], [2, 1, 1], [1.5, 0.5, 2], [1, 0.5, 0.5, 1, 1], [0.5] * 4 + [2], [3, 1])
_STEPS = (-2, -1, -1, 1, 1, 2)  # along the scale


def melody(bars: int, seed: int = 0) -> str:
    """Typed notes, about four a bar."""
    rng = random.Random(f"{bars} {seed}")
    place = _SCALE.index("C5")
    words = []
    for _ in range(bars):
        for length in rng.choice(_RHYTHMS):
            place += rng.choice(_STEPS)
            place = min(max(place, 0), len(_SCALE) - 1)
            words.append(f"{_SCALE[place]}:{length}")
        words.append("|")
    return "4/4 " + " ".join(words)


def chart(bars: int, seed: int = 0) -> str:
    """Bars drawn at random from `CHART`."""
    options = CHART.strip(" |").split(" | ")
    return " | ".join(random.Random(f"{bars} {seed}").choices(options, k=bars))


@dataclass
class Corpora:
    archives: Path | None
    scratch: Path
    limit: int | None  # of the tunes taken from each

    def _unpacked(self, name: str, pattern: str) -> list[Path]:
        """The corpus's files whose names match, written into the scratch folder."""
        pin = BUILDERS[name].PIN
        assert pin
        if self.archives:
            contents = local_files(self.archives / f"{name}.tar.gz", pattern)
        else:
            contents = download(pin)
        matching = [member for member in contents if re.search(pattern, str(member))]
        paths = []
        for index, member in enumerate(matching[: self.limit]):
            path = self.scratch / f"{index}-{member.name}"
            path.write_bytes(contents[member])
            paths.append(path)
        return paths

    @cached_property
    def openewld(self) -> list[Path]:
        return self._unpacked("openewld", r"\.mxl$")

    @cached_property
    def playlist(self) -> Path:
        return self._unpacked("ireal", r"jazz1460\.txt$")[0]

    @cached_property
    def jazz(self) -> list[LeadSheet]:
        return read_all(self.playlist)[: self.limit]
