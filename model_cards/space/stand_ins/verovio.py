"""As much of verovio's Python API as chordsmith uses, on top of its WebAssembly build."""

import json
from collections.abc import Mapping

import worker

LOG_OFF = 0


def enableLog(level: int) -> None:
    """The worker has turned the log off."""


class toolkit:
    """The worker's one toolkit."""

    def __init__(self, _loads_fonts: bool = True) -> None:
        """Its fonts are loaded already."""

    def resetOptions(self) -> None:
        worker.engraver.resetOptions()

    def setResourcePath(self, path: str) -> bool:
        """The music fonts are built in."""
        return True

    def setOptions(self, options: Mapping[str, object]) -> None:
        worker.engraver.setOptions(worker.parseJson(json.dumps(options)))

    def setInputFrom(self, kind: str) -> None:
        self.setOptions({"inputFrom": kind})

    def loadData(self, score: str) -> bool:
        return bool(worker.engraver.loadData(score))

    def getPageCount(self) -> int:
        return int(worker.engraver.getPageCount())

    def renderToSVG(self, page: int) -> str:
        return str(worker.engraver.renderToSVG(page))
