"""Two CPU processes, launched with the files in recipes/accelerate, learn what one does."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch

from tests.music import ROOT
from tests.training.runs import (
    CHORD_MODEL,
    HARMONIZER,
    LI_SUNG,
    arguments_for,
    losses,
    run,
    weights,
)
from training.recipe import RECIPES, load_recipe

SCRIPT = ROOT / "tests/training/launched.py"
CONFIGS = {"ddp": "recipes/accelerate/multi-gpu.yaml", "fsdp": "recipes/accelerate/fsdp.yaml"}
SIZES = {"hidden_size": 16, "intermediate_size": 16, "heads": 2, "window": 32}
SIZES |= {"encoder_layers": 2, "decoder_layers": 1, "n_embd": 32, "n_head": 2, "n_layer": 1}
# With a large epsilon, AdamW does not blow up the rounding errors of gradients that are near zero.
SHORT = {"steps": 2, "validate_every": 1, "batch_size": 3, "epsilon": 0.01}
SHORT |= {"learning_rate": 0.01, "warmup_steps": 1}
PLAIN = SHORT | {"optimizer": "adamw", "averaging": 0}
SYMMETRIC = {"beat_slots": True, "symmetric": True, "context": True, "styles": ["folk"]}
SYMMETRIC |= {"attention_spans": [[0, 1], [1, 1]]}


def with_stages(recipe, changes):
    return recipe | {"stages": [stage | changes for stage in recipe["stages"]]}


def shrunk(path):
    recipe = json.loads(json.dumps(asdict(load_recipe(path))))
    recipe["model"] = {name: SIZES.get(name, size) for name, size in recipe["model"].items()}
    if "pitched_channels" in recipe["settings"]:
        recipe["settings"]["pitched_channels"] = 12
    return with_stages(recipe, SHORT)


PAPER_FILES = sorted([*RECIPES.glob("li-sung*.yaml"), *RECIPES.glob("agosti*.yaml")])
PAPERS = {path.stem: shrunk(path) for path in PAPER_FILES}
# Once shrunk, a recipe of a CPU's size adds nothing to that of the paper's, unless it has Muon.
UNSHARDED = [name for name in PAPERS if PAPERS[name]["stages"][0]["optimizer"] == "muon"]
SHARDED = [name for name in PAPERS if not name.endswith("-cpu")]
TEACHER = with_stages(CHORD_MODEL, PLAIN) | {"settings": {"view": "chart", "kinship": 1}}
OWN = {
    "harmonizer": with_stages(HARMONIZER, PLAIN),
    "symmetric": with_stages(LI_SUNG, PLAIN) | {"model": LI_SUNG["model"] | SYMMETRIC},
    "student": with_stages(TEACHER, {"distillation": 0.5}),
}
WITH_MUON = with_stages(HARMONIZER, {"steps": 6, "validate_every": 2})


class Launches:
    """Each of `one`, `ddp` and `fsdp` is launched once, and runs all of its jobs."""

    def __init__(self, folder):
        self.folder = folder
        self.jobs = {"one": [], "ddp": [], "fsdp": []}

    def arguments(self, launch, name, recipe):
        if launch == "one":  # the same pieces as on two processes
            recipe = with_stages(recipe, {"accumulation": 2})
        (self.folder / launch).mkdir(exist_ok=True)
        return arguments_for(recipe, self.folder / "data", self.output(launch, name))

    def add(self, launch, name, recipe, precision="no", compiled=False, **options):
        if name.startswith("student"):
            teacher, *_ = self.arguments(launch, "teacher", TEACHER)
            recipe = recipe | {"teachers": [str(teacher)]}
        words = self.arguments(launch, name, recipe)
        env = {"ACCELERATE_MIXED_PRECISION": precision}
        env["ACCELERATE_DYNAMO_BACKEND"] = "EAGER" if compiled else "NO"
        self.jobs[launch].append({"words": list(map(str, words)), "env": env, **options})

    def start(self, launch):
        jobs = self.folder / f"{launch}.json"
        jobs.write_text(json.dumps(self.jobs[launch]))
        if launch == "one":
            done = run(jobs, script=SCRIPT)
        else:
            command = [sys.executable, "-m", "accelerate.commands.launch"]
            command += ["--config_file", CONFIGS[launch], "--main_process_port", "0", SCRIPT, jobs]
            env = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo"}
            env["PYTHONPATH"] = str(ROOT)
            done = subprocess.run(
                command, cwd=ROOT, capture_output=True, text=True, env=env, timeout=900
            )
        assert done.returncode == 0, done.stderr[-5000:]

    def output(self, launch, name):
        return self.folder / launch / name

    def seen(self, launch, name, process=0):
        return json.loads((self.output(launch, name) / f"seen-{process}.json").read_text())

    def assert_alike(self, first, second, within):
        first, second = self.output(*first), self.output(*second)
        for side in ("train", "val"):
            assert losses(first, side) == pytest.approx(losses(second, side), abs=10 * within)
        torch.testing.assert_close(weights(first), weights(second), atol=within, rtol=0)


def copy_as_paper_corpora(data, folder):
    for corpus in ("folder", "openewld", "ireal"):
        shutil.copytree(data / "folder", folder / corpus)
    for path in folder.glob("ireal/tunes/*.parquet"):
        table = pq.read_table(path)
        pq.write_table(table.append_column("playlist", pa.array(["jazz1460"] * len(table))), path)


@pytest.fixture(scope="module")
def launches(data, tmp_path_factory):
    launches = Launches(tmp_path_factory.mktemp("launches"))
    copy_as_paper_corpora(data, launches.folder / "data")
    recipes = PAPERS | OWN
    for launch in launches.jobs:
        for name in [*SHARDED, *OWN, *UNSHARDED]:
            launches.add(launch, name, recipes[name])
        for name in ("symmetric", "student"):
            launches.add(launch, f"{name}-bf16", recipes[name], precision="bf16")
    for launch in CONFIGS:
        launches.add(launch, "resumed", PAPERS["li-sung"], stopped_at=2)
        launches.add(launch, "resumed", PAPERS["li-sung"], stopped_at=3)
        launches.add(launch, "resumed", PAPERS["li-sung"])
    launches.add("fsdp", "compiled", PAPERS["agosti-changes"], compiled=True)
    launches.add("ddp", "moved", PAPERS["li-sung"], stopped_at=2)
    launches.jobs["fsdp"].append(launches.jobs["ddp"][-1] | {"stopped_at": None})
    launches.add("ddp", "exported", OWN["harmonizer"], slow_export=True)
    launches.add("one", "muon", WITH_MUON)
    fp16 = {"recipe": WITH_MUON, "precision": "fp16", "scaled": True}
    launches.add("one", "fp16", **fp16)
    launches.add("one", "overflow", **fp16, overflow_at=3)
    launches.add("one", "overflow-resumed", **fp16, overflow_at=3, stopped_at=5)
    launches.add("one", "overflow-resumed", **fp16)
    for launch in launches.jobs:
        launches.start(launch)
    return launches


@pytest.mark.parametrize("name", [*SHARDED, *OWN, *UNSHARDED])
def test_data_parallel_processes_reach_the_weights_of_one(launches, name):
    assert set(launches.seen("ddp", name)["wrappers"]) == {"DistributedDataParallel"}
    within = 1e-3 if name in UNSHARDED else 1e-5  # Muon computes in bfloat16
    launches.assert_alike(("ddp", name), ("one", name), within)


@pytest.mark.parametrize("name", [*SHARDED, *OWN])
def test_every_stage_is_sharded_by_layers_and_reaches_the_weights_of_one_process(launches, name):
    layers = {"FSDPBertLayer", "FSDPGPT2Block", "FSDPLSTM", "FSDPBlock"}
    stages = launches.seen("fsdp", name)["shards"]
    assert stages and all(layers & set(shards) for shards in stages)
    launches.assert_alike(("fsdp", name), ("one", name), 1e-5)


@pytest.mark.parametrize("name", UNSHARDED)
def test_sharding_refuses_muon_before_any_step(launches, name):
    seen = launches.seen("fsdp", name)
    assert (seen["exit"], seen["steps"]) == (1, 0)


@pytest.mark.parametrize("launch", CONFIGS)
@pytest.mark.parametrize("name", ["symmetric", "student"])
def test_bf16_rounds_as_it_does_on_one_process(launches, launch, name):
    launches.assert_alike((launch, f"{name}-bf16"), ("one", f"{name}-bf16"), 1e-4)
    assert losses(launches.output(launch, f"{name}-bf16")) != losses(launches.output(launch, name))


def test_a_compiled_and_sharded_model_validates(launches):
    assert launches.seen("fsdp", "compiled")["wrappers"] == ["FSDPOptimizedModule"]
    launches.assert_alike(("fsdp", "compiled"), ("one", "agosti-changes"), 1e-5)


@pytest.mark.parametrize("launch", CONFIGS)
def test_a_run_that_was_stopped_in_each_stage_equals_an_unbroken_one(launches, launch):
    assert launches.seen(launch, "resumed")["steps"] == 1
    launches.assert_alike((launch, "resumed"), (launch, "li-sung"), 0)


def test_a_data_parallel_run_goes_on_sharded(launches):
    seen = launches.seen("ddp", "moved")
    assert seen["steps"] == 3 and all(seen["shards"])
    launches.assert_alike(("ddp", "moved"), ("one", "li-sung"), 1e-5)


@pytest.mark.parametrize("launch", CONFIGS)
def test_only_the_main_process_holds_the_state_that_is_saved(launches, launch):
    main, other = (launches.seen(launch, "li-sung", index)["tensors_held"] for index in (0, 1))
    assert all(main) and other == [0, 0, 0, 0]


@pytest.mark.parametrize("launch", CONFIGS)
def test_each_process_has_the_teachers_label_only_its_own_rows(launches, launch):
    rows = [launches.seen(launch, "student", index)["rows_taught"] for index in (0, 1)]
    assert rows == [[2, 2], [1, 1]]


def test_the_export_may_outlast_the_time_limit_of_the_process_group(launches):
    assert launches.seen("ddp", "exported", process=1)["exit"] == 0
    assert list(launches.output("ddp", "exported").glob("checkpoint/onnx/*.onnx"))


def test_a_scaled_loss_is_unscaled_once_for_both_adamw_and_muon(launches):
    launches.assert_alike(("one", "fp16"), ("one", "muon"), 0)
    assert launches.seen("one", "fp16")["scales"] == [2**16] * 3


def test_an_overflow_in_adamws_weights_stops_muons_step_too(launches):
    assert launches.seen("one", "overflow")["scales"] == [2**16, 2**15, 2**15]
    assert all(
        each.isfinite().all() for each in weights(launches.output("one", "overflow")).values()
    )


def test_a_resumed_run_goes_on_with_its_scale(launches):
    assert launches.seen("one", "overflow-resumed")["scales"] == [2**15]
    launches.assert_alike(("one", "overflow-resumed"), ("one", "overflow"), 0)
