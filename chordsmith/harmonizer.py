"""A loaded harmonizer checkpoint."""

from functools import lru_cache
from pathlib import Path

from safetensors import safe_open

from chord_tokenizer.melody import melody_arrays
from chord_tokenizer.vocabulary import ChordVocabulary
from chordsmith.checkpoint import HARMONIZER, Checkpoint, ModelName, locate, stamp
from lead_sheet.errors import InputError
from lead_sheet.sheet import LeadSheet
from modeling.chord_table import ChordTable
from modeling.melody import Melody
from modeling.prediction import Prediction, predict
from modeling.search import Weights


class Harmonizer:
    def __init__(self, folder: Path) -> None:
        checkpoint = Checkpoint.open(folder, HARMONIZER)
        self.config, self.forward = checkpoint.config, checkpoint.forward
        self.vocabulary = ChordVocabulary.from_tokens(checkpoint.tokens)
        self.table = ChordTable.from_shapes(self.config["shapes"])
        self.styles: list[str] = self.config["styles"] or []
        with safe_open(folder / "model.safetensors", "numpy") as weights:
            self.transitions = weights.get_tensor("transitions")

    def weights(self, style: str) -> Weights:
        search = self.config["search"] or {}
        return Weights(**search.get("all", {}) | search.get(style, {}))

    def style_id(self, style: str | None) -> int | None:
        if style is not None and style.lower() not in self.styles:
            known = ", ".join(self.styles) or "none"
            raise InputError(f"unknown style {style!r}; this model knows {known}")
        return None if style is None else self.styles.index(style.lower()) + 1

    def predict(self, sheet: LeadSheet, style: str | None = None) -> tuple[Melody, Prediction]:
        """From the melody alone: the sheet's chords and key are not read."""
        if not sheet.notes:
            raise InputError("there is no melody to harmonize: it has no pitched notes")
        melody = Melody(**melody_arrays(sheet))
        return melody, predict(self.forward, self.config, melody, self.style_id(style))


@lru_cache(maxsize=4)
def _load(folder: Path, _stamp: tuple[int, ...]) -> Harmonizer:
    return Harmonizer(folder)


def load_harmonizer(model: ModelName = "harmonizer") -> Harmonizer:
    folder = locate(model)
    return _load(folder, stamp(folder))
