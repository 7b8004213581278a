import csv
import io
import json
import re
import shutil
import tarfile
from dataclasses import replace
from urllib.parse import quote
from zipfile import ZipFile

import pytest
from datasets import load_dataset

from datasets_scripts.__main__ import main
from datasets_scripts.corpora import BUILDERS, Folder, Openewld
from datasets_scripts.corpora.base import CorpusBuilder, Tune
from datasets_scripts.labelling.pairing import chord_tone_share
from datasets_scripts.screens.runs import ChartScreen
from datasets_scripts.screens.training import MELODY_CORPORA, screened_charts, training_melodies
from datasets_scripts.sources import corpus_digest, local_files
from datasets_scripts.split import SPLITS, split_of
from datasets_scripts.store import load_report, load_rows, load_sheets
from lead_sheet.errors import InputError
from lead_sheet.formats.musicxml.write import write_mxl
from lead_sheet.formats.reading import read
from lead_sheet.theory.transposition import transpose
from lead_sheet.titles import title_key
from tests.corpus import tune, write_tunes

TRAIN, TEST = "Anniversary Waltz", "Oh Johnny, oh Johnny, Oh!"


def build(*words):
    return main(list(map(str, words)))


def opened(folder, tmp_path, *config):
    return load_dataset(str(folder), *config, cache_dir=str(tmp_path / "cache"))


def test_a_folder_becomes_parquet_and_bad_files_are_named(tmp_path, capsys):
    source = write_tunes(tmp_path / "mine")
    (source / "bad.musicxml").write_text("<score")
    assert build("folder", "--source", source, "--data", tmp_path / "data") == 0
    assert "1 unreadable" in (out := capsys.readouterr().out) and "bad.musicxml" in out
    dataset = opened(tmp_path / "data/folder", tmp_path)
    assert sum(map(len, dataset.values())) == 40
    assert all(
        split_of(title) == split for split, rows in dataset.items() for title in rows["title"]
    )
    first = load_sheets(tmp_path / "data", "folder", "train")[0]
    assert first == read(source / f"{first.title[6:]}.abc")


def test_a_tune_that_its_builder_leaves_untitled_is_split_by_its_files_name(tmp_path):
    class Untitled(CorpusBuilder):
        PATTERN = r"\.txt$"

        def read(self, path):
            yield Tune(read(self.files[path].decode()))

    for title in (TRAIN, TEST):
        (tmp_path / f"{title.replace(' ', '_')}.txt").write_text("C | F | G7 | C")
    tunes = Untitled(tmp_path, cache_dir=str(tmp_path / "cache")).report.tunes
    assert [tunes[split][0].sheet.title for split in ("train", "test")] == [TRAIN, TEST]


def test_no_cache_serves_rows_of_a_changed_source(tmp_path):
    source = write_tunes(tmp_path / "mine", 0)
    for seed in (1, 2):
        (source / "a.abc").write_text(tune(TRAIN, seed))
        expected = [note.pitch for note in read(source / "a.abc").notes]
        build("folder", "--source", source, "--data", tmp_path / "data")
        builder = Folder(source, cache_dir=str(tmp_path / "cache"))
        builder.download_and_prepare()
        for dataset in (opened(tmp_path / "data/folder", tmp_path), builder.as_dataset()):
            assert [note["pitch"] for note in dataset["train"][0]["notes"]] == expected


def test_a_folder_that_is_not_a_dataset_is_never_replaced(tmp_path):
    source = write_tunes(tmp_path / "folder", 3)
    assert build("folder", "--source", source, "--data", tmp_path) == 1
    assert len(list(source.iterdir())) == 3


@pytest.fixture
def github(github_site, monkeypatch):
    """A small stand-in for OpenEWLD, which is pinned and served on loopback."""
    held_out = read(tune(TEST, 1))
    scores = {
        TEST: held_out,
        TRAIN: read(tune(TRAIN, 2)),
        "Bells of St Marys": transpose(held_out, 3),
    }
    path = github_site(Openewld.PIN)
    with tarfile.open(path, "w:gz") as archive:
        for title, sheet in scores.items():
            member = tarfile.TarInfo(f"top/dataset/Someone/{title}/{title.replace(' ', '_')}.mxl")
            member.size = len(data := write_mxl(sheet))
            archive.addfile(member, io.BytesIO(data))
        for name, text in (("top/LICENSE", b"The terms"), ("top/tools/LICENSE", b"A tool's")):
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    digest = corpus_digest(local_files(path, Openewld.PATTERN))
    monkeypatch.setattr(Openewld, "PIN", replace(Openewld.PIN, digest=digest))
    return path


def test_the_pinned_download_is_split_and_screened(github, tmp_path):
    assert build("openewld", "--data", tmp_path / "data") == 0
    report = load_report(tmp_path / "data", "openewld")
    assert report["tunes"] == {"train": 1, "validation": 0, "test": 1}
    assert report["removed"] == [{"title": "Bells of St Marys", "repeats": TEST}]

    (write_tunes(tmp_path / "mine", 9) / "copy.abc").write_text(tune(TRAIN, 1))
    assert build("folder", "--source", tmp_path / "mine", "--data", tmp_path / "data") == 0
    assert {"title": TRAIN, "repeats": TEST} in load_report(tmp_path / "data", "folder")["removed"]


@pytest.mark.parametrize("form", ["download", "tar", "folder", "zip"])
def test_a_dataset_keeps_the_licence_of_its_source(github, tmp_path, form):
    shutil.unpack_archive(github, tmp_path, "tar", filter="data")
    as_zip = tmp_path / "copy.zip"
    with ZipFile(as_zip, "w", strict_timestamps=False) as archive:
        for path in (tmp_path / "top").rglob("*"):
            archive.write(path, path.relative_to(tmp_path))
    sources = {"tar": github, "folder": tmp_path / "top", "zip": as_zip}
    source = ["--source", sources[form]] if form in sources else []
    assert build("openewld", "--data", tmp_path / "data", *source) == 0
    assert (tmp_path / "data/openewld/LICENSE").read_text() == "The terms"


@pytest.mark.parametrize("fault", ["expected content", "cannot download", "404"])
def test_a_bad_download_builds_nothing(github, tmp_path, monkeypatch, capsys, fault):
    if fault == "expected content":
        monkeypatch.setattr(Openewld, "PIN", replace(Openewld.PIN, digest="0"))
    elif fault == "404":
        github.unlink()
    else:
        github.write_bytes(github.read_bytes()[:200])
    assert build("openewld", "--data", tmp_path / "data") == 1
    assert fault in capsys.readouterr().err and not list((tmp_path / "data").iterdir())


def test_an_ireal_export_has_three_configs_and_only_training_is_transposed(tmp_path):
    chart = "[*AT44C^7   |C6 A7 |D-7   |Gsus   ][*BT34F-   |n   Z"
    songs = (f"{title}=Doe Jane=Ballad=C=n={chart}" for title in (TRAIN, TEST))
    (tmp_path / "mine.html").write_text(f'<a href="irealbook://{quote("=".join(songs))}">x</a>')
    assert build("ireal", "--source", tmp_path / "mine.html", "--data", tmp_path) == 0
    tunes, changes, rhythm = (
        opened(tmp_path / "ireal", tmp_path, c) for c in ("tunes", "changes", "rhythm")
    )
    assert tunes["test"][0]["chords"][1]["symbol"] == "C6"
    assert list(changes["test"]["text"]) == ["Cmaj7 A7 Dm7", "Fm6"]
    assert rhythm["test"][0]["text"].split() == ["Cmaj7"] * 6 + ["A7"] * 2 + ["Dm7"] * 8
    assert (len(changes["train"]), len(rhythm["train"])) == (24, 12)
    assert (changes["train"][1]["key"], changes["train"][1]["text"]) == ("Db", "Dbmaj7 Bb7 Ebm7")


def test_a_chart_repeats_another_in_any_key():
    chart = read("Name\nC6 A7 Dm7 G7 Em7 Eb7 Abmaj7 Db7 Cm F7 Bb")
    screen = ChartScreen([chart])
    assert screen.repeated_by(transpose(chart, 4)) == "Name"
    assert screen.repeated_by(read("C6 A7 Dm7 G7 Em7 A7 Dm7 G7 C F7")) is None


def test_a_dataset_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/report.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="newer chordsmith"):
        load_rows(tmp_path, "mine", "train")


def test_the_split_is_the_references(shared):
    with (shared / "reference/splits.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            assert (title_key(row["title"]), split_of(row["title"])) == (row["key"], row["split"])


# Of the corpora that take minutes to read, these files are enough to show that they build.
SAMPLES = {
    "wikifonia": r"/Cole Porter",
    "chord-melody": r"/a[^/]*/[^/]*$",
    "pop909": r"/00\d/|index",
    "pop909-cl": r"/00\d\.mid",
    "cocopops": r"/Data/A",
    "open-hymnal": r"/Complete/B",
}


def sampled_archives(corpora, folder):
    folder.mkdir()
    for path in corpora.iterdir():
        pattern = SAMPLES.get(path.name.removesuffix(".tar.gz"), "")
        with tarfile.open(path) as whole, tarfile.open(folder / path.name, "w") as sample:
            for member in whole:
                if member.isfile() and re.search(pattern, member.name):
                    sample.addfile(member, whole.extractfile(member))
    return folder


def test_one_command_builds_every_corpus(shared, tmp_path):
    archives = sampled_archives(shared / "corpora", tmp_path / "archives")
    assert build("all", "--archives", archives, "--data", tmp_path, "--jobs", 2) == 0
    reports = {name: load_report(tmp_path, name) for name in BUILDERS if name != "folder"}
    for name, report in reports.items():
        # One user's iReal playlist has empty charts.
        assert [fault for fault in report["unreadable"] if "brendan" not in fault] == [], name
    assert reports["openewld"]["tunes"] == {"train": 413, "validation": 42, "test": 47}
    assert reports["openewld"]["content"] == Openewld.PIN.digest
    jazz = [len(load_sheets(tmp_path, "ireal/jazz1460", split)) for split in SPLITS]
    assert jazz == [1194, 124, 142]  # one validation tune is two entries
    assert len(reports["jazz-chord-progressions"]["removed"]) == 65
    for name in MELODY_CORPORA:
        sheets = training_melodies(tmp_path, name)[:30]
        assert sum(map(chord_tone_share, sheets)) > 0.6 * len(sheets) > 0, name
    assert all(
        row["authors"] and row["tonality"] for row in load_rows(tmp_path, "openewld", "train")
    )
    rated = {
        title_key(row["title"])
        for row in load_rows(tmp_path, "harmonic-surprise", "test", "ratings")
    }
    songs = load_sheets(tmp_path, "billboard", "train")
    trained = screened_charts(tmp_path, "billboard", songs, "harmonic-surprise")
    assert len(trained) > 300 and not rated & {title_key(sheet.title) for sheet in trained}
