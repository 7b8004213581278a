"""Writes a checkpoint's ONNX export: `python -m chordsmith.exporting FOLDER...`."""

import argparse
import io
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chordsmith.runtime.checkpoint import CHORD_MODEL, Checkpoint
from chordsmith.runtime.onnx_runtime import DECODER, DIGEST, ENCODER, FOLDER, WHOLE, Graph
from lead_sheet.errors import InputError, command, located
from lead_sheet.system.extras import script_needs
from lead_sheet.system.storage import staged
from modeling.arrays import REST, Forward, Inputs
from modeling.beat_features import TICKS, feature_counts
from modeling.conditions import HABITS, NOT_GIVEN
from modeling.language import PrefixTree, cache_names
from modeling.listening import BEATS, TWO_STEPS
from modeling.numerics import safe_log
from modeling.slot_features import CHROMA_ROWS, RHYTHM_SIZE

with script_needs("train"):
    import onnx
    import torch
    from transformers import PreTrainedModel

    from chordsmith.runtime.torch_runtime import load_model
    from modeling.exported_gpt2 import ExportedGPT2, pitched_channels
    from modeling.exported_harmonizer import ExportedDecoder, ExportedEncoder
    from modeling.graphs import (
        BaselineGraph,
        ChordModelGraph,
        DecoderGraph,
        EncoderGraph,
        LiSungDecoderGraph,
        LiSungEncoderGraph,
        TorchGraph,
        on_arrays,
    )

# A graph is traced on a made-up example of one size, and checked on one of another.
_TRACED_SIZE = 3
_CHECKED_SIZE = 5
_TOLERANCE = 1e-3
_OPSET = 20


class Case(NamedTuple):
    """One graph of a checkpoint, with an example of its inputs."""

    file_name: str
    graph: type[TorchGraph]
    inputs: Inputs
    faster: type[TorchGraph] | None = None  # exported in its place, and checked against it


def _batch_and_length(size: int) -> tuple[int, int]:
    """Both grow with `size`. They differ, so that tracing cannot take one for the other."""
    return size - 1, size + 4


def _chord_model_cases(checkpoint: Checkpoint, size: int, is_tied: bool) -> Iterator[Case]:
    config = checkpoint.config
    rng = np.random.default_rng(size)
    cached = size + 2  # words that have been read before the `size` new ones
    inputs: Inputs = {
        "input_ids": rng.integers(len(checkpoint.tokens), size=(1, size)),
        "position_ids": np.arange(size)[None],
        "attention_mask": rng.random((1, 1, size, cached + size), np.float32),
    }
    head_width = config["n_embd"] // config["n_head"]
    head_shape = (head_width, cached) if is_tied else (cached, head_width)
    for name in cache_names(config["n_layer"]).values():
        inputs[name] = rng.random((1, config["n_head"], *head_shape), np.float32)
    yield Case(WHOLE, ChordModelGraph, inputs, ExportedGPT2 if is_tied else None)


def _harmonizer_cases(checkpoint: Checkpoint, size: int) -> Iterator[Case]:
    config = checkpoint.config
    rng = np.random.default_rng(size)
    shape = (1, size + 4)  # one window of one melody
    chroma_features, rhythm_features = feature_counts()
    mask = np.ones(shape, np.int64)
    melody: Inputs = {
        "input_ids": rng.integers(REST + 1, size=(*shape, TICKS)),
        "beat_ids": rng.integers(len(config["beats"]), size=shape),
        "chroma": rng.random((*shape, chroma_features, 12), np.float32),
        "rhythm": rng.random((*shape, rhythm_features), np.float32),
        "attention_mask": mask,
    }
    yield Case(ENCODER, EncoderGraph, melody, ExportedEncoder)
    told: Inputs = {
        "decoder_input_ids": rng.integers(NOT_GIVEN, 12, size=shape),
        "key_ids": rng.integers(NOT_GIVEN, 12, size=shape),
        "style_ids": rng.integers(NOT_GIVEN, 1, size=shape),
        "habits": rng.random((*shape, len(HABITS)), np.float32),
        "attention_mask": mask,
        "encoded": rng.random((*shape, config["encoder"]["hidden_size"]), np.float32),
    }
    yield Case(DECODER, DecoderGraph, told, ExportedDecoder)


def _li_sung_cases(checkpoint: Checkpoint, size: int) -> Iterator[Case]:
    config = checkpoint.config
    rng = np.random.default_rng(size)
    shape = _batch_and_length(size)
    inputs: Inputs = {
        "input_ids": rng.integers(REST + 1, size=shape),
        "beat_ids": rng.integers(3, size=shape),
        "attention_mask": np.ones(shape, np.int64),
    }
    if config["context"]:
        inputs["times"] = rng.random(shape, np.float32)
        inputs["chroma"] = rng.random((*shape, CHROMA_ROWS, 12), np.float32)
        inputs["rhythm"] = rng.random((*shape, RHYTHM_SIZE), np.float32)
    if config["backbone"] not in TWO_STEPS:
        yield Case(WHOLE, BaselineGraph, inputs)
        return
    yield Case(ENCODER, LiSungEncoderGraph, inputs)
    told: Inputs = {}
    if config["styles"]:
        told["style_ids"] = np.ones(shape, np.int64)
    batch, slots = shape
    roots = 12 if config["symmetric"] else 1
    width = config["encoder"]["hidden_size"]
    told["encoded"] = rng.random((batch, roots, slots, width), np.float32)
    yield Case(DECODER, LiSungDecoderGraph, inputs | told)


def _cases(checkpoint: Checkpoint, model: PreTrainedModel, size: int) -> Iterator[Case]:
    if checkpoint.config["model_type"] == CHORD_MODEL:
        return _chord_model_cases(checkpoint, size, is_tied=pitched_channels(model) > 0)
    if checkpoint.config["backbone"] == BEATS:
        return _harmonizer_cases(checkpoint, size)
    return _li_sung_cases(checkpoint, size)


def _open_axes(first: Inputs, second: Inputs) -> dict[str, dict[int, str]]:
    """For each array, a name for each axis on which two examples of it differ in length."""
    axes = {}
    for name, array in first.items():
        differing = np.flatnonzero(np.not_equal(array.shape, second[name].shape))
        axes[name] = {axis: f"{name}_{axis}" for axis in differing.tolist()}
    return axes


def _traced(module: TorchGraph, inputs: Inputs, other: Inputs) -> onnx.ModelProto:
    """The graph, traced on `inputs`. The axes on which `other` differs are left open."""
    run = on_arrays(module.run)
    results = run(inputs)
    axes = _open_axes(inputs | results, other | run(other))
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter's graphs run a third faster than torch.export's on ONNX Runtime.
        torch.onnx.export(
            module,
            tuple(map(torch.from_numpy, inputs.values())),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(results),
            dynamic_axes=axes,
            opset_version=_OPSET,
            do_constant_folding=False,  # which would store tied weights twice
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def _after_random_texts(forward: Forward, words: int) -> Inputs:
    """A chord model's log-probabilities. The second reading goes on from the first one's cache."""
    texts = np.random.default_rng(0).integers(words, size=(2, _CHECKED_SIZE)).tolist()
    tree = PrefixTree(forward)
    first = tree.after([text[:_TRACED_SIZE] for text in texts], tails=[_TRACED_SIZE] * len(texts))
    second = tree.after(texts, tails=[_CHECKED_SIZE] * len(texts))
    return {"probabilities": safe_log(np.concatenate(first + second))}


def _check(path: Path, model: PreTrainedModel, case: Case) -> None:
    exported, plain = Graph(path), on_arrays(case.graph(model).run)
    if case.graph is ChordModelGraph:  # its caches cannot be compared, as each has its own form
        found = _after_random_texts(exported, model.config.vocab_size)
        wanted = _after_random_texts(plain, model.config.vocab_size)
    else:
        found, wanted = exported(case.inputs), plain(case.inputs)
    for name, array in found.items():
        if not np.allclose(array, wanted[name], atol=_TOLERANCE, rtol=_TOLERANCE):
            raise InputError(f"its export gives other {name} than torch does")


def export(folder: Path) -> None:
    """Each graph is checked against torch, on input of another size than it was traced with."""
    checkpoint = Checkpoint.open(folder)
    with located(folder), staged(folder / FOLDER) as draft:
        draft.mkdir()
        model = load_model(checkpoint.folder, checkpoint.config, attn_implementation="eager")
        traced_cases = _cases(checkpoint, model, _TRACED_SIZE)
        checked_cases = _cases(checkpoint, model, _CHECKED_SIZE)
        for case, other in zip(traced_cases, checked_cases, strict=True):
            module = (case.faster or case.graph)(model, list(case.inputs)).eval()
            graph = _traced(module, case.inputs, other.inputs)
            onnx.helper.set_model_props(graph, {DIGEST: checkpoint.digest})
            onnx.save(graph, draft / case.file_name)
            _check(draft / case.file_name, model, other)


@command
def main() -> None:
    parser = argparse.ArgumentParser("python -m chordsmith.exporting", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    for folder in parser.parse_args().folders:
        export(folder)


if __name__ == "__main__":
    sys.exit(main())
