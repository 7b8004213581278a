"""An endpoint's answers, which are those of `chordsmith harmonize` and `chordsmith generate`."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import chordsmith
from chordsmith import InputError, LeadSheet
from chordsmith.runtime.checkpoint import HARMONIZER, Checkpoint
from lead_sheet.formats.reading import Wanted
from lead_sheet.formats.record import from_record, to_record
from lead_sheet.remarks import collected_remarks

# A request may not name a model or a curve, as either could be a file on the server.
_HARMONIZE_OPTIONS = [field.name for field in fields(chordsmith.Steering)]
_GENERATE_OPTIONS = (
    "bars form key metre style composer seed temperature top_k top_p rank resolve tries".split()
)


def _sheet(given: object, wanted: Wanted) -> LeadSheet:
    """The tune in a text, which is never taken for a path, or in a dataset's row."""
    if isinstance(given, Mapping):
        try:
            return from_record(given)
        except (KeyError, TypeError):
            raise InputError("give a whole row of a chordsmith dataset, or text") from None
    if not isinstance(given, str):
        raise InputError("`inputs` is a text, a row of a chordsmith dataset, or a list of them")
    sheets = chordsmith.read_text(given, wanted=wanted)
    if len(sheets) != 1:
        raise InputError(f"the text holds {len(sheets)} tunes; send them as a list")
    return sheets[0]


class Server:
    """Answers with the model in `folder`. The toolkit sends an error's text to whoever asked."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_harmonizer = Checkpoint.open(folder).config["model_type"] == HARMONIZER

    def answer(self, inputs: object, parameters: Mapping[str, Any]) -> Any:
        """One answer, or a list of answers for a list of inputs."""
        known = _HARMONIZE_OPTIONS if self.is_harmonizer else _GENERATE_OPTIONS
        for name in parameters:
            if name not in known:
                raise InputError(f"unknown parameter {name!r}; there are {', '.join(known)}")
        if isinstance(inputs, list):
            return [self._record(given, parameters) for given in inputs]
        return self._record(inputs, parameters)

    def _written(self, given: object, parameters: Mapping[str, Any]) -> LeadSheet:
        if self.is_harmonizer:
            return chordsmith.harmonize(_sheet(given, "melody"), model=self.folder, **parameters)
        prompt = None if given == "" else _sheet(given, "chords")
        return chordsmith.generate(prompt, model=self.folder, **parameters)

    def _record(self, given: object, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """What `--json` prints, the chart as text, and the notes on what was left out."""
        with collected_remarks() as remarks:
            try:
                sheet = self._written(given, parameters)
            except TypeError as error:
                raise InputError(f"a parameter may be of the wrong type ({error})") from error
            chart = str(sheet)
        return to_record(sheet) | {"chart": chart, "remarks": [*sheet.remarks, *remarks]}
