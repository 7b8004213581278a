import csv
import json
import os
import shutil
import subprocess
import sys
from urllib.parse import quote

import pytest

from chordsmith import read
from chordsmith.cli.main import main
from chordsmith.runtime.checkpoint import SHIPPED
from tests.music import EXAMPLE, TWINKLE, score


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*words):
        return main(list(map(str, words))), *capsys.readouterr()

    return call


def playlist(*titles):
    charts = ["[C^7 |F#-7 |Bb7 Z", "[D-7 |G7 |C^7 Z"]
    return "irealbook://" + "=".join(
        f"{quote(t)}=X=Ballad=C=n={c}" for t, c in zip(titles, charts, strict=True)
    )


def test_json_of_a_typed_chart(run):
    status, out, _ = run("convert", "Dm7 N.C. | C/E", "--json")
    record = json.loads(out)
    assert status == 0 and [(bar["start"], bar["length"]) for bar in record["bars"]] == [
        (0, 4),
        (4, 4),
    ]
    assert record["chords"] == [
        {"start": 0, "symbol": "Dm7", "root": 2, "bass": 2, "pitch_classes": [0, 2, 5, 9]},
        {"start": 2, "symbol": "N.C.", "root": None, "bass": None, "pitch_classes": []},
        {"start": 4, "symbol": "C/E", "root": 0, "bass": 4, "pitch_classes": [0, 4, 7]},
    ]


def test_unroll(run):
    assert len(json.loads(run("convert", EXAMPLE, "--unroll", "--json")[1])["bars"]) == 33


def test_harmonize_writes_the_score_and_prints_only_json(run):
    status, out, _ = run("harmonize", EXAMPLE, "-o", "out.mxl", "--json", "--pin", "2=Am7")
    chords = json.loads(out)["chords"]
    assert status == 0 and [str(c.chord) for c in read("out.mxl").chords] == [
        c["symbol"] for c in chords
    ]
    assert chords[1]["symbol"] == "Am7" and len(chords[0]["alternatives"]) == 5


def test_a_batch_goes_on_after_a_bad_file(run, tmp_path):
    (tmp_path / "broken.musicxml").write_text("<score-partwise><part")
    (tmp_path / "silent.musicxml").write_bytes(score("<note><rest/><duration>4</duration></note>"))
    (tmp_path / "other").mkdir()
    for name in ("tune.abc", "other/tune.abc"):
        (tmp_path / name).write_text(TWINKLE)
    inputs = ["broken.musicxml", "gone.mxl", "silent.musicxml", "tune.abc", "other/tune.abc"]
    status, _, err = run("harmonize", *inputs, "-o", "out")
    errors = [line for line in err.splitlines() if line.startswith("error")]
    assert status == 1 and [line.split(": ")[1] for line in errors] == inputs[:3]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "tune.musicxml",
        "tune (2).musicxml",
    }


@pytest.mark.parametrize("output", ["tune.musicxml", "link.musicxml"])
def test_an_input_is_replaced_only_when_asked(run, tmp_path, output):
    shutil.copy(EXAMPLE, "tune.musicxml")
    (tmp_path / "link.musicxml").symlink_to("tune.musicxml")
    status, _, err = run("harmonize", "tune.musicxml", "-o", output)
    assert status == 1 and "--overwrite" in err and not read("tune.musicxml").chords
    assert run("harmonize", "tune.musicxml", "-o", output, "--overwrite")[0] == 0
    assert read("tune.musicxml").chords


def test_versions_go_to_numbered_files(run, tmp_path):
    assert run("harmonize", EXAMPLE, "--versions", 2, "-o", "a.txt")[0] == 0
    assert read("a-1.txt").chords != read("a-2.txt").chords


def test_a_title_cannot_leave_the_output_folder(run, tmp_path):
    assert run("convert", playlist("../up", "B"), "-o", "out/", "--format", "txt")[0] == 0
    assert {p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*.txt")} == {
        "out/_up.txt",
        "out/B.txt",
    }


@pytest.mark.parametrize(
    "words",
    [
        ["convert", "C", "G", "-o", "a.xml"],
        ["convert", "C", "-o", "a.docx"],
        ["harmonize", EXAMPLE, "--adventure", 3],
    ],
)
def test_bad_usage(run, tmp_path, words):
    assert run(*words)[0] == 2 and not list(tmp_path.iterdir())


def test_suggest_and_generate(run):
    assert (
        json.loads(run("suggest", "Dm7 G7", "--top", 1, "--json")[1])["suggestions"][0]["symbol"]
        == "Cmaj7"
    )
    assert len(read(run("generate", "--bars", 8, "--curve", "1,4", "--seed", 1)[1]).bars) == 8


def test_complexity_ranks_a_playlist_and_keeps_titles_as_text(run, tmp_path):
    assert run("complexity", playlist("+1+1", "Plain"), "--csv", "all.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert [row["title"] for row in rows] == ["'+1+1", "Plain"]
    status, out, _ = run(
        "complexity",
        playlist("$\\x$ <b>", "B"),
        "--title",
        "$\\x$ <b>",
        "--plot",
        "a.svg",
        "--json",
    )
    assert status == 0 and json.loads(out)["chords"][0]["bits"] is None
    assert "<b>" not in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize("damaged", ["model.safetensors", "config.json"])
def test_a_damaged_checkpoint(run, tmp_path, damaged):
    shutil.copytree(SHIPPED / "harmonizer", "model")
    (tmp_path / "model" / damaged).write_bytes(b"junk")
    status, _, err = run("harmonize", EXAMPLE, "--model", "model")
    assert status == 1 and err.count("\n") == 1 and "model" in err


def test_a_hub_id_is_found_in_the_hubs_cache(tmp_path):
    repository, commit = tmp_path / "models--someone--changes", "0" * 40
    shutil.copytree(SHIPPED / "jazz-changes", repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    words = [sys.executable, "-m", "chordsmith", "suggest", "Dm7 G7", "--model"]
    found, missing = (
        subprocess.run([*words, name], env=offline, capture_output=True, text=True)
        for name in ("someone/changes", "someone/else")
    )
    assert found.stdout.splitlines()[1].startswith("Cmaj7")
    assert missing.returncode == 1 and "not found on the Hub" in missing.stderr


@pytest.mark.parametrize(
    "options, chart",
    [
        ("--transpose -2", "| Cm7 F7 | Bb/D |"),
        ("--key F#", "| G#m7 C#7 | F#/A# |"),
        ("--key Eb --capo 1", "Capo: 1 | Em7 A7 | D/F# |"),
        ("--numbers roman", "Key: C | ii7 V7 | I/3 |"),
        ("--numbers nashville --transpose 2", "Key: D | 2m7 5(7) | 1/3 |"),
        ("--format txt --tempo 88", "Tempo: 88 | Dm7 G7 | C/E |"),
    ],
)
def test_key_capo_tempo_and_numbers(run, options, chart):
    assert " ".join(run("convert", "Dm7 G7 | C/E", *options.split())[1].split()) == chart


def test_json_stays_at_concert_pitch_under_a_capo(run):
    record = json.loads(run("harmonize", TWINKLE, "--key", "D", "--capo", 2, "--json")[1])
    assert (record["notes"][0]["pitch"], record["chords"][0]["root"], record["capo"]) == (62, 2, 2)


@pytest.mark.parametrize(
    "options",
    [
        "--format wav",
        "--capo 13",
        "--key G --transpose 2",
        "--tempo 0",
        "--choruses 99",
        "--numbers roman -o a.mid",
        "--format abc -o a.mid",
    ],
)
def test_output_options_that_cannot_be_met_are_bad_usage(run, options):
    status, out, error = run("convert", "C | G", *options.split())
    assert (status, out) == (2, "") and error.startswith("error: ") and not os.listdir()


def test_a_minor_tune_is_not_moved_to_a_major_key(run):
    assert "ask for Dm" in run("convert", "Am | Dm | E7 | Am", "--key", "D")[2]
