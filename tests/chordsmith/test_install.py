"""The base install: from a wheel and from a git URL, away from the checkout, offline, no torch."""

import os
import shutil
import subprocess
import sys

import pytest

from chordsmith import harmonize, read
from chordsmith.runtime.checkpoint import SHIPPED
from tests.corpus import write_tunes
from tests.music import EXAMPLE, ROOT, names

OFFLINE = """import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("went online")
sys.addaudithook(refuse)
"""
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def call(*command, cwd, **more):
    command = list(map(str, command))
    return subprocess.run(command, cwd=cwd, env=ENVIRONMENT | more, capture_output=True, text=True)


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree, as a repository of its own."""
    folder = tmp_path_factory.mktemp("source") / "chordsmith"
    left_out = shutil.ignore_patterns(
        ".*", "__pycache__", "*.egg-info", "build", "data", "out", "runs"
    )
    shutil.copytree(ROOT, folder, ignore=left_out)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
        call("git", *step, cwd=folder).check_returncode()
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, source, base_python, tmp_path_factory):
    away, pip, what = (
        tmp_path_factory.mktemp("away"),
        [base_python, "-m", "pip"],
        f"git+{source.as_uri()}",
    )
    if request.param == "wheel":
        call(*pip, "wheel", "--no-deps", source, cwd=away).check_returncode()
        (what,) = away.glob("*.whl")
    call(*pip, "install", "--no-deps", "--target", "site", what, cwd=away).check_returncode()
    (away / "site/sitecustomize.py").write_text(OFFLINE)

    def run(*arguments, program=away / "site/bin/chordsmith"):
        return call(program, *arguments, cwd=away, PYTHONPATH=str(away / "site"))

    run.folder = away
    return run


def test_every_musicians_command_runs(installed):
    for name in ("a.musicxml", "a.html", "a.wav", "a.pdf"):
        assert installed("harmonize", EXAMPLE, "-o", name).stderr == f"wrote {name}\n"
    assert names(read(installed.folder / "a.musicxml")) == names(harmonize(EXAMPLE))
    assert "Cmaj7" in installed("suggest", "Dm7 G7").stdout
    assert installed("generate", "--model", "jazz-rhythm", "--bars", 4).stdout.count("|") == 5
    assert "Imaj7" in installed("analyse", "Dm7 | G7 | Cmaj7").stdout
    assert "was" in installed("reharmonize", "Dm7 | G7 | Cmaj7 | Cmaj7", "--amount", 1).stdout
    assert "bits a chord" in installed("complexity", "Dm7 G7 C", "--plot", "a.png").stdout


def test_the_checkpoints_are_installed_whole_and_nothing_that_needs_a_checkout(installed):
    site = installed.folder / "site"
    assert files_in(site / "chordsmith/checkpoints") == files_in(SHIPPED)
    for name in ("training", "recipes", "benchmarks", "tests", "evaluate_suite/papers"):
        assert not (site / name).exists()


def test_a_missing_extra_gives_the_line_that_installs_it(installed, base_python):
    shutil.copytree(
        SHIPPED / "chords", installed.folder / "bare", ignore=shutil.ignore_patterns("onnx")
    )
    answers = {
        "torch": installed("suggest", "Dm7", "--model", "bare"),
        "train": installed(shutil.copy(ROOT / "train.py", installed.folder), program=base_python),
        "datasets": installed("-m", "datasets_scripts", "all", program=base_python),
        "evaluate": installed("-m", "evaluate_suite", program=base_python),
        "publish": installed("-m", "model_cards.publish", "ann", program=base_python),
    }
    for extra, done in answers.items():
        assert done.returncode == 1 and done.stderr.count("\n") == 1
        assert done.stderr.endswith(f'pip install ".[{extra}]"\n')


def test_the_page_is_installed_whole_and_makes_its_opening_example(installed, base_python):
    page = "chordsmith/app/page"
    assert files_in(installed.folder / "site" / page) == files_in(ROOT / page)
    code = "from chordsmith.app.site import site_files; print(*site_files())"
    served = installed("-c", code, program=base_python)
    assert {"index.html", "main.js", "opening.wav"} <= set(served.stdout.split()), served.stderr


def test_training_and_export_work_on_the_oldest_transformers(stock_python, tmp_path):
    tunes, oldest = write_tunes(tmp_path / "tunes"), str(ROOT / ".envs/oldest")
    for recipe in ("fine-tune-harmonizer", "fine-tune-chords"):
        options = ["--tunes", tunes, "--steps", 2, "--output", tmp_path / recipe]
        done = call(sys.executable, "train.py", recipe, *options, cwd=ROOT, PYTHONPATH=oldest)
        assert list(tmp_path.glob(f"{recipe}/checkpoint/onnx/*.onnx")), done.stderr
