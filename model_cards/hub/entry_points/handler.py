"""For Inference Endpoints: unpacks the copy of chordsmith in this repository, which then answers.

It needs neither torch nor transformers, so it works with whichever the endpoint has.
"""

import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

ARCHIVE = "endpoint.zip"  # chordsmith's code, serving.py, and the model's ONNX export


class EndpointHandler:
    def __init__(self, path: str = ".") -> None:
        self.scratch = tempfile.TemporaryDirectory()  # the repository's folder may be read-only
        folder = Path(self.scratch.name)
        shutil.unpack_archive(Path(path, ARCHIVE), folder)
        for file in [*Path(path).glob("*.json"), *Path(path).glob("*.safetensors")]:
            shutil.copyfile(file, folder / file.name)
        sys.path.insert(0, str(folder))
        self.server = import_module("serving").Server(folder)

    def __call__(self, data: dict[str, Any]) -> Any:
        return self.server.answer(data["inputs"], data.get("parameters") or {})
