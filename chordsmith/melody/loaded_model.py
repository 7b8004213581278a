"""A loaded harmonizer checkpoint."""

from pathlib import Path

from chord_tokenizer.melody import melody_arrays
from chord_tokenizer.vocabulary import ChordVocabulary
from chordsmith.runtime.checkpoint import HARMONIZER, Checkpoint, ModelName, loaded
from lead_sheet.errors import InputError
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import Sound
from modeling.conditions import NOT_GIVEN
from modeling.controls import style_number
from modeling.listening import BEATS, listen
from modeling.melody import Melody
from modeling.prediction import Listener


class Harmonizer:
    def __init__(self, folder: Path) -> None:
        checkpoint = Checkpoint.open(folder, HARMONIZER)
        self.config, self.network = checkpoint.config, checkpoint.network
        self.vocabulary = ChordVocabulary.from_tokens(checkpoint.tokens)
        self.styles: list[str] = self.config["styles"] or []
        self.modes: list[str] = self.config.get("modes") or []
        self.transitions = None
        if self.config["backbone"] != BEATS:
            from safetensors import safe_open  # the shipped harmonizer runs without it

            with safe_open(folder / "model.safetensors", "numpy") as weights:
                self.transitions = weights.get_tensor("transitions")

    def style_number(self, style: str | None) -> int:
        try:
            return style_number(self.styles, style)
        except ValueError as error:
            raise InputError(error) from None

    def key_number(self, key: Key | None) -> int:
        """`NOT_GIVEN` for no key, and for one in a mode that the model does not know."""
        if key is None or key.mode not in self.modes:
            return NOT_GIVEN
        return 12 * self.modes.index(key.mode) + key.tonic.pitch_class

    def key_sound(self, number: int) -> Sound:
        mode, tonic = divmod(int(number), 12)
        return tonic, self.modes[mode]

    def listen(self, sheet: LeadSheet) -> Listener:
        """To the notes and bar lines alone."""
        if not sheet.notes:
            raise InputError("there is no melody to harmonize: it has no pitched notes")
        return listen(self.network, self.config, Melody(**melody_arrays(sheet)), self.transitions)


def load_harmonizer(model: ModelName = "harmonizer") -> Harmonizer:
    return loaded(Harmonizer, model)
