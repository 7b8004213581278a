"""Publishing to a loopback Hub, and using what is there with the real clients."""

import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest
from huggingface_hub import DatasetCard, ModelCard

from chordsmith import Chord, harmonize, read
from chordsmith.runtime.checkpoint import SHIPPED
from datasets_scripts.build import build
from tests.corpus import write_tunes
from tests.hub import TOKEN, Hub, Repo
from tests.model_cards.snippets import dataset_snippets, model_snippets
from tests.music import ROOT

MODELS = ["chords", "harmonizer", "jazz-changes", "jazz-rhythm"]
METRICS = ["chord_cross_entropy", "complexity_correlation", "harmony_measures", "hits_at_k"]
# The Space has a test of its own, as it is built from downloads.
ALL_BUT_THE_PAGE = ["--include", "mine", "--only", "models", "datasets", "metrics", "source"]
MELODY = "3/4 D4 | G4:2 Bb4 | A4:1.5 G4:0.5 F#4 | G4:3~ | G4 r D5 | Eb5:2 C5 | D5 A4 F#4 | G4:3"


def run(python, *arguments, hub, cwd, **environment):
    command = [str(python), *map(str, arguments)]
    environment = hub.environment(**environment)
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("work")
    build("folder", work / "data", write_tunes(work / "tunes"), "mine")
    return work


def publish(hub, work, *options, **environment):
    places = ["--data", work / "data", "--folder", work / "staged"]
    done = run(
        sys.executable,
        "-m",
        "model_cards.publish",
        *options,
        *places,
        hub=hub,
        cwd=ROOT,
        **environment,
    )
    assert TOKEN not in done.stdout + done.stderr and "Traceback" not in done.stderr, done.stderr
    return done


@pytest.fixture
def empty_hub(tmp_path):
    with Hub(tmp_path / "home") as hub:
        yield hub


@pytest.fixture(scope="module")
def hub(work):
    """After a run that the rate limit stopped, and the same command again."""
    with Hub(work / "home") as hub:
        hub.trouble = lambda _, path: 429 if "jazz-changes/commit" in path else None
        stopped = publish(hub, work, "ann", *ALL_BUT_THE_PAGE)
        assert stopped.returncode == 1 and "rate limit" in stopped.stderr
        hub.trouble = lambda *_: None
        hub.log = publish(hub, work, "ann", *ALL_BUT_THE_PAGE).stdout
        yield hub


def used(python, code, hub, work, **environment):
    done = run(python, "-c", code, hub=hub, cwd=work, **environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_everything_is_there_once_and_private_and_the_token_is_nowhere(hub, work):
    spaces = [("space", name) for name in METRICS]
    wanted = [*(("model", name) for name in [*MODELS, "chordsmith"]), ("dataset", "mine"), *spaces]
    assert sorted(hub.repos) == sorted((kind, f"ann/{name}") for kind, name in wanted)
    assert all(repo.private and len(repo.commits) == 1 for repo in hub.repos.values())
    assert (
        "unchanged model ann/harmonizer" in hub.log and "uploaded model ann/jazz-changes" in hub.log
    )
    assert "report.json" not in hub.repos["dataset", "ann/mine"].files
    assert hub.received == sum(map(len, hub.large.values()))
    stored = [path.read_bytes() for path in work.rglob("*") if path.is_file()]
    sent = [data for repo in hub.repos.values() for data in repo.files.values()]
    assert not any(TOKEN.encode() in data or bytes(work) in data for data in sent)
    assert not any(TOKEN.encode() in data for data in stored)


def test_one_private_collection_holds_every_repository(hub):
    (collection,) = hub.collections.values()
    assert sorted((item["type"], item["id"]) for item in collection["items"]) == sorted(hub.repos)
    assert collection["private"] and f"/collections/{collection['slug']}" in hub.log


@pytest.mark.parametrize("listed", [True, False])
def test_a_second_run_sends_what_changed_and_removes_only_its_own_files(empty_hub, work, listed):
    options = ["ann", "--include", "mine", "--only", "datasets"]
    publish(empty_hub, work, *options)
    repo = empty_hub.repos["dataset", "ann/mine"]
    stale = "engine/old[1].wasm" if listed else "old/train.parquet"
    heading = repo.files[".chordsmith"].splitlines()[0]
    marker = b"\n".join([heading, stale.encode()]) if listed else heading
    repo.files |= {".chordsmith": marker, "README.md": b"old", stale: b"", "notes.txt": b"hers"}
    publish(empty_hub, work, *options)
    assert sorted(repo.commits[-1]) == [".chordsmith", "README.md", stale]
    assert "notes.txt" in repo.files and stale not in repo.files
    (collection,) = empty_hub.collections.values()
    assert len(collection["items"]) == 1


@pytest.mark.parametrize("oldest", [False, True])
def test_stock_transformers_runs_the_models(hub, work, stock_python, oldest):
    code = f"""
import importlib.util, json, sys, transformers
from transformers import AutoModel, AutoProcessor, pipeline, set_seed
assert not importlib.util.find_spec("chordsmith") and not importlib.util.find_spec("modeling")
results = {{"version": transformers.__version__}}
for name in {MODELS}:
    if name != "harmonizer":
        pipe = pipeline("text-generation", "ann/" + name)
        spellings = ("Dm7 G7", "D-7 G7", "Dmin7, Gdom7")
        results[name] = [(set_seed(1), pipe(t, return_full_text=False))[1][0] for t in spellings]
pipe = pipeline(model="ann/harmonizer", trust_remote_code=True)
both = pipe([{MELODY!r}] * 2, batch_size=2)
results["harmonizer"] = [both[1], pipe({MELODY!r}, style="jazz", per_bar=2)]
for kind in (AutoModel, AutoProcessor):
    kind.from_pretrained("ann/harmonizer", trust_remote_code=True).save_pretrained("saved")
results["saved"] = pipeline(model="saved", trust_remote_code=True)({MELODY!r})
print(json.dumps(results))"""
    overlay = {"PYTHONPATH": str(ROOT / ".envs/oldest")} if oldest else {}
    results = json.loads(used(stock_python, code, hub, work, **overlay))
    assert (
        not oldest
        or f"transformers>={results['version'][:-2]}," in (ROOT / "setup.cfg").read_text()
    )
    for name in ("chords", "jazz-changes", "jazz-rhythm"):
        (text,) = {answer["generated_text"] for answer in results[name]}
        assert len(read(f"Dm7 G7{text}").chords) > 3
    sheets = [harmonize(MELODY), harmonize(MELODY, style="jazz", per_bar=2)]
    for answer, sheet in zip(results["harmonizer"], sheets, strict=True):
        theirs = [(c["start"], Chord.parse(c["symbol"]).sound) for c in answer["chords"]]
        assert theirs == [(c.start, c.chord.sound) for c in sheet.chords]
    assert results["harmonizer"][0] == results["saved"]


def cards(hub):
    """All but that of the source, which is the project's README."""
    own = (repo for (_, name), repo in hub.repos.items() if name != "ann/chordsmith")
    return [repo.files["README.md"].decode() for repo in own]


def blocks(hub, language):
    pattern = re.compile(f"```{language}\n(.*?)```", re.S)
    return [code for card in cards(hub) for code in pattern.findall(card)]


def test_every_example_on_every_card_runs(hub, work, stock_python, base_python):
    examples = blocks(hub, "python")
    assert len(examples) > len(cards(hub))
    assert "Tune x" in used(stock_python, f"for code in {examples}: exec(code, {{}})", hub, work)
    lines = [line for block in blocks(hub, "sh") for line in block.splitlines()]
    commands = [line for line in lines if not line.startswith("pip install")]
    assert len(commands) >= len(MODELS)
    for line in commands:
        done = run(base_python, "-m", *shlex.split(line), hub=hub, cwd=work, PYTHONPATH=str(ROOT))
        assert "--model ann/" in line and done.returncode == 0 and "C" in done.stdout, done.stderr


def test_every_snippet_that_the_hub_builds_runs(hub, work):
    snippets = dataset_snippets("ann/mine", hub.repos["dataset", "ann/mine"].files)
    for name in MODELS:
        snippets += model_snippets(f"ann/{name}", hub.repos["model", f"ann/{name}"].files)
    assert sum("pipeline(" in code for code in snippets) == 3
    used(sys.executable, f"for code in {snippets}: exec(code, {{}})", hub, work)


def test_the_cards_link_to_a_source_that_holds_just_what_git_tracks(hub):
    assert all(f"({hub.url}/ann/chordsmith)" in card for card in cards(hub))
    files = hub.repos["model", "ann/chordsmith"].files
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    packed = ZipFile(io.BytesIO(files["chordsmith.zip"])).namelist()
    assert {"setup.cfg", "train.py"} <= set(packed) <= set(tracked)
    assert set(files) - set(packed) == {".chordsmith", ".gitattributes", "chordsmith.zip"}


def test_the_install_line_of_a_card_gives_the_package(hub, base_python, tmp_path):
    (address,) = set(re.findall(r"pip install (http\S+)", "".join(blocks(hub, "sh"))))
    install = ["-m", "pip", "install", "--no-deps", "--target", "site", address]
    source = hub.repos["model", "ann/chordsmith"]
    source.private = False  # pip has no token
    done = run(base_python, *install, hub=hub, cwd=tmp_path)
    source.private = True
    assert done.returncode == 0, done.stderr
    code = "import chordsmith; print(chordsmith.suggest('Dm7 G7')[0].symbol)"
    assert used(base_python, code, hub, tmp_path, PYTHONPATH="site").startswith("C")


def test_a_metric_from_the_hub_computes(hub, work, stock_python):
    rows = "predictions=[[1, 3, 2]] * 2, references=[1, 2], k=[1]"
    code = f"import evaluate; print(evaluate.load('ann/hits_at_k').compute({rows}))"
    assert "{'hits@1': 50.0}" in used(stock_python, code, hub, work)


@pytest.mark.parametrize("name", MODELS)
def test_a_card_has_the_results_its_sources_and_examples_with_sound(hub, name):
    files = hub.repos["model", f"ann/{name}"].files
    card = ModelCard(files["README.md"].decode())
    scores = (ROOT / "docs/results.md").read_text()
    percentages = [r.metric_value for r in card.data.eval_results if "%" in r.metric_name]
    assert percentages and all(f"{value:.1f}" in scores for value in percentages)
    assert "github.com/infojunkie/ireal-musicxml" in card.text and "results.png" in files
    sounds = re.findall(f'src="{hub.url}/ann/{name}/resolve/main/(.*?)"', card.text)
    assert len(sounds) == len(card.data["widget"]) == 2
    assert all(files[sound].startswith(b"RIFF") for sound in sounds)
    assert f"({hub.url}/spaces/ann/chordsmith)" in card.text.strip().split("\n\n")[1]
    assert card.data.license_name and b"No terms are stated" in files[card.data.license_link]
    assert all(
        files[f"onnx/{p.name}"] == p.read_bytes() for p in (SHIPPED / name / "onnx").iterdir()
    )


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm on the PATH")
def test_the_space_goes_up_whole_and_replaces_an_earlier_one(empty_hub, tmp_path):
    earlier = {".chordsmith": b"Ours\n", "app.py": b"", "requirements.txt": b"", "mine.png": b""}
    empty_hub.repos["space", "ann/chordsmith"] = repo = Repo(True, earlier)
    assert publish(empty_hub, tmp_path, "ann", "--only", "space").returncode == 0
    staged = tmp_path / "staged/spaces/chordsmith"
    paths = [path for path in staged.rglob("*") if path.is_file()]
    wanted = {path.relative_to(staged).as_posix(): path.read_bytes() for path in paths}
    assert set(repo.files) == {*wanted, "mine.png"} and "index.html" in wanted
    assert all(repo.files[name] == data for name, data in wanted.items())
    assert max(wanted.values(), key=len) in empty_hub.large.values()


def test_a_dry_run_leaves_the_folders_and_only_free_corpora_go_unnamed(empty_hub, shared, tmp_path):
    for name in ("openewld", "harmonic-surprise", "chord-melody"):
        build(name, tmp_path / "data", shared / f"corpora/{name}.tar.gz")
    empty_hub.trouble = lambda *_: pytest.fail("a dry run needs no Hub")
    done = publish(empty_hub, tmp_path, "ann", "--dry-run", "--only", "datasets", HF_TOKEN="")
    assert [path.name for path in (tmp_path / "staged/datasets").iterdir()] == ["openewld"]
    assert "left out dataset chord-melody, for its terms" in done.stdout
    staged = tmp_path / "staged/datasets/openewld"
    assert DatasetCard.load(staged / "README.md").data.license == "mit"
    assert "Permission is hereby granted" in (staged / "LICENSE").read_text()
    shutil.move(tmp_path / "data/harmonic-surprise", tmp_path / "data/renamed")
    done = publish(
        empty_hub, tmp_path, "ann", "--dry-run", "--only", "datasets", "--include", "renamed"
    )
    assert done.returncode == 1 and "ratings may not be republished" in done.stderr


def test_what_the_hub_would_refuse_or_lose_is_said_before_anything_is_sent(empty_hub, work):
    def refusal(namespace="ann", **environment):
        done = publish(
            empty_hub, work, namespace, "--only", "datasets", "--include", "mine", **environment
        )
        assert done.returncode == 1
        return done.stderr

    assert "refused the token" in refusal(HF_TOKEN="hf_wrong")
    assert "not to bob" in refusal("bob")
    empty_hub.repos["dataset", "ann/mine"] = repo = Repo(True, {"notes.txt": b"hers"})
    assert "holds something else" in refusal()
    repo.private, repo.files = False, {".gitattributes": b""}
    assert "pass --public" in refusal()
    assert not repo.commits
    empty_hub.trouble = lambda _, path: 400 if "commit" in path else None
    repo.private = True
    assert "[token]" in refusal()
    empty_hub.trouble = lambda *_: None
    publish(empty_hub, work, "ann", "--only", "datasets", "--include", "mine", "--public")
    (collection,) = empty_hub.collections.values()
    assert repo.commits and not repo.private and not collection["private"]


def test_train_py_pushes_its_result(empty_hub, work):
    options = [
        "--tunes",
        work / "tunes",
        "--steps",
        2,
        "--output",
        work / "run",
        "--push",
        "ann/own",
    ]
    done = run(sys.executable, "train.py", "fine-tune-chords", *options, hub=empty_hub, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    repo = empty_hub.repos["model", "ann/own"]
    card = repo.files["README.md"].decode()
    assert repo.private and "onnx/model.onnx" in repo.files and "model-index" not in card
    assert "supplied by whoever trained it" in card and "billboardcorpus" in card
    assert "ann/chordsmith" not in card and "datasets:" not in card and not empty_hub.collections
