"""Tiny recipes, and running train.py on them."""

import json
import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

import yaml
from safetensors.torch import load_file

from tests.music import ROOT

STAGE = {
    "data": {"folder": 1},
    "validation": ["folder"],
    "batch_size": 4,
    "learning_rate": 0.01,
    "warmup_steps": 2,
    "validate_every": 10,
}
HARMONIZER = {
    "description": "tiny",
    "task": "harmonizer",
    "model": {
        "backbone": "beats",
        "pitched_size": 8,
        "unpitched_size": 8,
        "intermediate_size": 8,
        "heads": 2,
        "encoder_layers": 1,
        "decoder_layers": 1,
        "dropout": 0.0,
        "window": 64,
        "styles": ["folk", "jazz"],
    },
    "settings": {"excerpts": 0.2, "modal": 0.1, "blues": 0.1},
    "stages": [STAGE | {"objective": "harmonize", "steps": 60, "noise": 0.1, "optimizer": "muon"}],
}
LI_SUNG = {
    "description": "tiny",
    "task": "harmonizer",
    "model": {
        "hidden_size": 24,
        "intermediate_size": 24,
        "heads": 2,
        "encoder_layers": 1,
        "decoder_layers": 1,
        "window": 32,
    },
    "stages": [
        STAGE | {"objective": "restore", "steps": 10, "noise": 0.2},
        STAGE | {"objective": "harmonize", "steps": 60},
    ],
}
CHORD_MODEL = {
    "description": "tiny",
    "task": "chord-model",
    "model": {"n_embd": 32, "n_head": 2, "n_layer": 1, "n_positions": 48},
    "settings": {"view": "chart", "pitched_channels": 12, "kinship": 1},
    "stages": [
        STAGE | {"objective": "predict", "steps": 30, "optimizer": "muon", "averaging": 0.9}
    ],
}
# Importing these takes longer than a tiny run, so each run is forked from a process that has them.
_SLOW_IMPORTS = [
    "accelerate",
    "torch._dynamo",
    "torch.distributed.checkpoint.state_dict",
    "torch.onnx",
    "torch.utils.tensorboard",
    "transformers.models.bert.modeling_bert",
    "transformers.models.encoder_decoder.modeling_encoder_decoder",
    "transformers.models.gpt2.modeling_gpt2",
]
NOT_FOR_TRAINING = ("music21", "evaluate", "bs4", "mido", "datasets")
KILLED = 137


class _Output:
    """Standard output, which ends the process without any clean-up once it has shown a text."""

    def __init__(self, file, last_words):
        self.file, self.last_words = file, last_words

    def __getattr__(self, name):
        return getattr(self.file, name)

    def write(self, text):
        self.file.write(text)
        self.file.flush()
        if self.last_words and self.last_words in text:
            os._exit(KILLED)


def _run_script(script, words, folder, env, without, killed_at):
    os.chdir(ROOT)
    os.environ.update(env)
    assert not set(without) & set(sys.modules)
    sys.modules.update(dict.fromkeys(without))
    sys.argv = [script, *words]
    sys.stdout = _Output((folder / "out").open("w"), killed_at)
    sys.stderr = (folder / "err").open("w", buffering=1)
    runpy.run_path(script, run_name="__main__")


def run(*words, env=None, without=(), killed_at=None, script="train.py"):
    """`python SCRIPT WORDS` in a process of its own, which lacks the modules `without`."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_SLOW_IMPORTS)
    words = [str(word) for word in words]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        arguments = (str(script), words, folder, env or {}, without, killed_at)
        process = context.Process(target=_run_script, args=arguments, daemon=True)
        process.start()
        process.join(600)
        process.kill()
        out, err = ((folder / name).read_text() for name in ("out", "err"))
    return CompletedProcess(words, process.exitcode, out, err)


def arguments_for(recipe, data, output):
    """Writes the recipe beside `output`."""
    output.with_suffix(".yaml").write_text(yaml.safe_dump(recipe))
    return [output.with_suffix(".yaml"), "--data", data, "--output", output]


def train(recipe, data, output, **how):
    result = run(*arguments_for(recipe, data, output), **how)
    assert result.returncode == (KILLED if "killed_at" in how else 0), result.stderr
    return result.stdout


def losses(output, side="val"):
    """Those of the last stage of a finished run."""
    history = json.loads((output / "checkpoint/training.json").read_text())["history"]
    return [point[side] for point in history if point["stage"] == history[-1]["stage"]]


def weights(output):
    return load_file(output / "checkpoint/model.safetensors")
