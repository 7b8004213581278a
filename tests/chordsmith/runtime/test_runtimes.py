"""The fast paths give what the plain ones do."""

import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file
from transformers import GPT2Config, GPT2LMHeadModel

from chordsmith import InputError, complexity, for_each, generate, harmonize, read, suggest
from chordsmith.exporting import export
from chordsmith.melody.loaded_model import Harmonizer
from chordsmith.runtime.checkpoint import SHIPPED, Checkpoint
from modeling.conditions import HABITS, NOT_GIVEN, Conditions
from modeling.configuration_harmonizer import HarmonizerConfig
from modeling.configuration_li_sung import LiSungConfig
from modeling.exported_gpt2 import pitched_channels
from modeling.modeling_baselines import model_class
from modeling.modeling_harmonizer import HarmonizerModel
from modeling.symmetry import KeySymmetry
from tests.music import EXAMPLE, GREENSLEEVES

CHART = "Cmaj7 | Em7 A7/C# | Dm7 | G7 . . Db7 | " * 20


def copy(name, folder, with_export=True):
    left_out = shutil.ignore_patterns() if with_export else shutil.ignore_patterns("onnx")
    return shutil.copytree(SHIPPED / name, folder / name, ignore=left_out)


def is_exported(folder):
    return Checkpoint.open(folder).is_exported


def assert_same_predictions(fast, slow, tune, **told):
    """`told` are conditions. A chord among them is settled on every third beat."""
    listeners = [model.listen(read(tune)) for model in (fast, slow)]
    chords = np.full(len(listeners[0].beats), NOT_GIVEN)
    chords[::3] = told.pop("chord", NOT_GIVEN)
    first, second = (each.predict(Conditions(chords, **told)) for each in listeners)
    assert first.habits == pytest.approx(second.habits, abs=1e-4)
    for name in ("chords", "changes", "keys", "styles"):
        if getattr(second, name) is not None:
            np.testing.assert_allclose(getattr(first, name), getattr(second, name), atol=2e-5)


def exported_and_plain(model, folder):
    model.save_pretrained(folder)
    shutil.copy(SHIPPED / "harmonizer/tokenizer.json", folder)
    assert not is_exported(folder)
    plain = Harmonizer(folder)
    export(folder)
    assert is_exported(folder)
    return Harmonizer(folder), plain


@pytest.mark.parametrize("name", ["chords", "jazz-changes", "jazz-rhythm"])
def test_a_chord_models_export_agrees_with_torch(name, tmp_path):
    plain = copy(name, tmp_path, with_export=False)
    assert is_exported(SHIPPED / name) and not is_exported(plain)
    fast, slow = (complexity(CHART, model=model).scored for model in (name, plain))
    assert fast == pytest.approx(slow, abs=1e-3)
    assert generate(bars=48, seed=1, model=name) == generate(bars=48, seed=1, model=plain)
    fast, slow = ([s.symbol for s in suggest("C ? G7", model=model)] for model in (name, plain))
    assert fast == slow


@pytest.mark.parametrize("style", [NOT_GIVEN, 1])
def test_the_shipped_harmonizers_export_agrees_with_torch(style, tmp_path):
    plain = copy("harmonizer", tmp_path, with_export=False)
    assert is_exported(SHIPPED / "harmonizer") and not is_exported(plain)
    fast, slow = Harmonizer(SHIPPED / "harmonizer"), Harmonizer(plain)
    for tune in (EXAMPLE, GREENSLEEVES, "C4:0.5"):
        assert_same_predictions(fast, slow, tune, style=style)


@pytest.mark.parametrize("styles", [[], ["folk", "jazz"]], ids=str)
def test_a_harmonizers_export_reads_chords_key_style_and_habits_as_torch_does(styles, tmp_path):
    settings = {"shapes": [[0, 0, 4, 7]], "beats": [1, 2, 3], "modes": ["major", "minor"]}
    config = HarmonizerConfig.from_sizes(4, 8, 8, 2, 1, 1, styles=styles, window=16, **settings)
    torch.manual_seed(0)
    model = HarmonizerModel(config)
    for weight in model.parameters():  # so that every input makes a difference
        torch.nn.init.normal_(weight, std=0.3)
    fast, slow = exported_and_plain(model, tmp_path)
    style = 1 if styles else NOT_GIVEN
    habits = dict.fromkeys(HABITS, 0.5)
    for tune in (GREENSLEEVES, "C4 D4 E4", "C4:0.5"):
        assert_same_predictions(fast, slow, tune)
        assert_same_predictions(fast, slow, tune, chord=7, key=21, style=style, habits=habits)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"symmetric": True, "styles": ["folk"]},
        {"context": True, "attention_spans": [[0, 1], [1, 2]]},
        *({"backbone": name} for name in ("blstm", "bert", "gpt2")),
    ],
    ids=str,
)
def test_li_and_sungs_model_and_its_baselines_are_exported(settings, tmp_path):
    config = LiSungConfig.from_sizes(
        24, 32, 2, 2, 1, shapes=[[0, 0, 4, 7]], beats=[1, 2, 3], window=16, **settings
    )
    fast, slow = exported_and_plain(model_class(config.backbone)(config), tmp_path)
    for tune in (GREENSLEEVES, "C4 D4 E4", "C4:0.5"):
        assert_same_predictions(fast, slow, tune)


@pytest.mark.parametrize("pitched", [0, 12, 24])
def test_a_chord_model_is_exported_by_its_waves_only_if_its_keys_are_tied(pitched, tmp_path):
    folder = copy("jazz-changes", tmp_path, with_export=False)
    sizes = {"n_embd": 48, "n_head": 2, "n_inner": 72, "n_layer": 2}
    config = GPT2Config.from_pretrained(folder, scale_attn_by_inverse_layer_idx=True, **sizes)
    torch.manual_seed(0)
    model = GPT2LMHeadModel(config)
    for weight in model.parameters():  # so that gains and biases make a difference
        torch.nn.init.normal_(weight, std=0.5)
    KeySymmetry(model, tokens=72, channels=pitched).share(power=0.5)
    assert pitched_channels(model) == pitched
    model.save_pretrained(folder)
    plain = complexity(CHART, model=folder).scored
    export(folder)
    assert is_exported(folder)
    assert complexity(CHART, model=folder).scored == pytest.approx(plain, abs=1e-3)


def test_a_shipped_chord_models_export_is_under_half_the_size_of_its_weights():
    for name in ("chords", "jazz-changes", "jazz-rhythm"):
        export_size = (SHIPPED / name / "onnx/model.onnx").stat().st_size
        assert export_size < (SHIPPED / name / "model.safetensors").stat().st_size / 2


def test_an_export_of_other_weights_or_settings_or_a_damaged_one_is_never_used(tmp_path):
    folder = copy("jazz-rhythm", tmp_path)
    before, weights = complexity(CHART, model=folder).bits, load_file(folder / "model.safetensors")
    weights["transformer.ln_f.weight"] /= 2
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    changed = complexity(CHART, model=folder).bits
    assert not is_exported(folder) and abs(changed - before) > 0.1
    export(folder)
    assert is_exported(folder) and complexity(CHART, model=folder).bits == pytest.approx(
        changed, abs=1e-4
    )
    config = (folder / "config.json").read_text()
    (folder / "config.json").write_text(
        json.dumps(json.loads(config) | {"activation_function": "relu"})
    )
    assert not is_exported(folder)
    (folder / "config.json").write_text(config)
    (folder / "onnx/model.onnx").write_bytes(b"cut off")
    assert complexity(CHART, model=folder).bits == pytest.approx(changed, abs=1e-4)


def test_a_batch_gives_each_tunes_own_result_in_order():
    tunes = [EXAMPLE, GREENSLEEVES, "Dm7 G7", "C4 D4 E4:2"] * 5
    for tune, result in zip(tunes, for_each(harmonize, tunes), strict=True):
        assert isinstance(result, InputError) if tune == "Dm7 G7" else result == harmonize(tune)
