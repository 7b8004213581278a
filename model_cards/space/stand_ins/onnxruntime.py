"""As much of ONNX Runtime's Python API as chordsmith uses, on top of onnxruntime-web.

In the browser, a checkpoint's ONNX files hold only JSON that describes each graph. The graph
itself is in a part of its own, and goes straight to onnxruntime-web.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import worker
from numpy.typing import NDArray
from pyodide.ffi import to_js

from model_cards.space.stand_ins.attempts import need

# ONNX's number for each type of tensor, and NumPy's type for each number.
_NUMBERS = {"tensor(float)": 1, "tensor(int32)": 6, "tensor(int64)": 7, "tensor(bool)": 9}
_DTYPES = {1: np.float32, 6: np.int32, 7: np.int64, 9: np.bool_}

SessionOptions = SimpleNamespace  # they are about threads and logs, and the browser has neither


def disable_telemetry_events() -> None:
    """onnxruntime-web has none."""


class NodeArg(NamedTuple):
    """An input or output of a graph. An open axis has a name in place of its length."""

    name: str
    type: str
    shape: list[int | str]


class InferenceSession:
    def __init__(self, path: str, *_options: object, **_named_options: object) -> None:
        about = json.loads(Path(path).read_bytes())
        need(about["part"])
        self._session = worker.graphs.open(about["graph"])
        self._metadata = about["metadata"]
        self._inputs = [NodeArg(*each) for each in about["inputs"]]
        self._outputs = [NodeArg(*each) for each in about["outputs"]]

    def get_modelmeta(self) -> SimpleNamespace:
        return SimpleNamespace(custom_metadata_map=self._metadata)

    def get_inputs(self) -> list[NodeArg]:
        return self._inputs

    def get_outputs(self) -> list[NodeArg]:
        return self._outputs

    def run(
        self, output_names: Sequence[str] | None, arrays: Mapping[str, NDArray[Any]]
    ) -> list[NDArray[Any]]:
        inputs = []
        contents = []  # not converted by `to_js`, which would copy them once more
        for each in self._inputs:
            number = _NUMBERS[each.type]
            # NumPy's usual integer has 32 bits here, and the graphs want 64.
            array: NDArray[Any] = np.asarray(arrays[each.name], _DTYPES[number])
            inputs.append([each.name, number, array.shape])
            contents.append(array.ravel())
        names = output_names or [each.name for each in self._outputs]
        results = worker.graphs.run(self._session, to_js(names), to_js(inputs), *contents)
        return [
            np.frombuffer(data, _DTYPES[number]).reshape(shape)
            for _, number, shape, data in results.to_py()
        ]
