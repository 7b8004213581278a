"""The harmonizer's Hub pipeline: a melody in, chord symbols out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from transformers import Pipeline

from .arranging import Arranger
from .arrays import Integers
from .conditions import NOT_GIVEN
from .controls import Controls, hinted_minor_tonic, settles_the_key, style_number
from .graphs import network_of
from .key_names import key_name, key_number
from .listening import BEATS, listen
from .sources import Source, melody_of

_HELD = "."  # in a chart, a beat on which the chord goes on


class HarmonizePipeline(Pipeline):
    """`pipe("C4 D4 E4:2 | G4:4")` harmonizes typed notes, a dataset's row, or a list of them.

    The options are `style`, `in_key`, `density`, `per_bar`, `adventure` and `seed`, which mean what
    they do in `chordsmith.harmonize`. The answer holds:

    - `chart`: the chords as text, with one word for each beat;
    - `chords`: each chord's `symbol`, and its `start` in quarter notes;
    - `style`: the one that was given or picked, which is empty if the model knows no styles;
    - `key`: the home key, such as "A mixolydian", or None if the model knows no keys.
    """

    # None loads a part if the folder has it. Only Li and Sung's models need their tokenizer here.
    _load_tokenizer = _load_processor = None
    _load_image_processor = _load_feature_extractor = False

    def __call__(self, inputs: Any, batch_size: int | None = None, **options: Any) -> Any:
        """Each melody is a batch of windows already, so melodies go one at a time."""
        return super().__call__(inputs, batch_size=1, **options)

    def save_pretrained(self, save_directory: Any, **options: Any) -> None:
        """A stock pipeline leaves its processor out."""
        super().save_pretrained(save_directory, **options)
        if self.processor is not None:
            self.processor.save_pretrained(save_directory)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        """All options go to `preprocess`."""
        return options, {}, {}

    def _keys(self, source: Source, in_key: str | None) -> dict[str, Any]:
        """The controls for the key that was asked for, or else for the one that a row states."""
        modes = getattr(self.model.config, "modes", None)
        if in_key is not None or not modes or not isinstance(source, Mapping):
            return {"key": key_number(modes, in_key)}
        stated = key_number(modes, source.get("key"))
        if stated == NOT_GIVEN:
            return {}
        mode, tonic = divmod(stated, 12)
        if settles_the_key(modes[mode]):
            return {"key": stated}
        return {"minor_tonic": hinted_minor_tonic(modes[mode], tonic)}

    def preprocess(
        self, source: Source, style: str | None = None, in_key: str | None = None, **wishes: Any
    ) -> dict[str, Any]:
        melody = melody_of(source)
        style_id = style_number(self.model.config.styles, style)
        keys = self._keys(source, in_key)
        controls = Controls(style=style_id, **keys, **wishes)
        return {"melody": melody, "controls": controls}

    def _forward(self, inputs: dict[str, Any]) -> dict[str, Any]:
        config = self.model.config.to_dict()
        transitions = None
        if config["backbone"] != BEATS:
            transitions = self.model.transitions.float().cpu().numpy()
        listener = listen(network_of(self.model), config, inputs["melody"], transitions)
        arranger = Arranger(listener, config, inputs["controls"])
        return {"arranger": arranger, "chords": next(arranger.arrangements()).chords}

    def _symbols(self, chords: Integers) -> list[str]:
        if self.model.config.backbone == BEATS:
            return [self.model.config.id2label[chord] for chord in chords.tolist()]
        if self.tokenizer is None:
            raise ValueError("this model names its chords through its tokenizer, which is missing")
        return self.tokenizer.convert_ids_to_tokens(chords.tolist())

    def postprocess(self, outputs: dict[str, Any]) -> dict[str, Any]:
        arranger: Arranger = outputs["arranger"]
        beats, span, per_bar = arranger.beats, arranger.span, arranger.controls.per_bar
        chords = outputs["chords"][span]
        is_written = np.diff(chords, prepend=NOT_GIVEN) != 0
        if per_bar:
            is_written |= beats.marks(per_bar)[span]

        symbols = np.where(is_written, self._symbols(chords), _HELD)
        bar_starts = 1 + np.flatnonzero(np.diff(beats.bars[span]))
        bars = [" ".join(bar) for bar in np.split(symbols, bar_starts)]
        starts = beats.times[span][is_written]
        written = zip(starts.tolist(), symbols[is_written].tolist(), strict=True)

        config, style, home = self.model.config, arranger.style, arranger.home
        return {
            "chart": " | ".join(bars),
            "chords": [{"start": start, "symbol": symbol} for start, symbol in written],
            "style": "" if style == NOT_GIVEN else config.styles[style],
            "key": None if home == NOT_GIVEN else key_name(config.modes, home),
        }
