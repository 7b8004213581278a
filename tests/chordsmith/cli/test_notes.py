"""What is left out is told, and what is printed gets through."""

import os
import subprocess
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pytest

from chordsmith import for_each, read, render, write
from chordsmith.cli.batch import Batch
from chordsmith.cli.main import main
from lead_sheet.remarks import Remark, collected_remarks, remark
from tests.music import ROOT

# ChordPro with and without bar lines, which its reader remarks on.
UNTIMED = "{title: Half}\n| [C]one | [F]two |\n[G]three [C]four\n"


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def remark_on_first_chord(sheet):
    remark(f"it opens with {sheet.chords[0].chord}")


def test_remarks_from_workers_are_told_in_order_under_their_tunes(capsys):
    for root in "CDEF":
        write(read(f"{root} | G"), f"{root}.txt")
    batch = Batch([f"{root}.txt" for root in "CDEF"], Namespace(part=None, title=None), None)
    assert len(list(batch.each(remark_on_first_chord))) == 4
    told = capsys.readouterr().err.splitlines()
    assert told == [f"note: {root}.txt: it opens with {root}" for root in "CDEF"]


def test_a_program_collects_the_remarks_of_for_each():
    with collected_remarks() as remarks:
        list(for_each(remark_on_first_chord, [read(f"{root} | G") for root in "CDE"]))
    assert sorted(remarks) == [f"it opens with {root}" for root in "CDE"]


@pytest.mark.parametrize("command", ["suggest", "generate", "complexity", "convert"])
def test_every_command_tells_the_readers_remarks_once(command, capsys):
    (told,) = read(UNTIMED).remarks
    assert main([command, UNTIMED]) == 0
    assert capsys.readouterr().err.count(f"note: {told}\n") == 1


def test_a_writers_remark_is_a_note_for_each_tune_and_a_warning_in_python(capsys):
    with pytest.warns(Remark, match="tempo") as warned:
        render(read("C | G"), "irealbook", tempo=90)
    for name in ("a.txt", "b.txt"):
        Path(name).write_text("Tempo: 90\nC | G")
    assert main(["convert", "a.txt", "b.txt", "-o", "out/", "--format", "irealbook"]) == 0
    told = capsys.readouterr().err.splitlines()
    assert {f"note: {name}: {warned[0].message}" for name in ("a.txt", "b.txt")} <= set(told)


def test_a_plain_chart_says_that_it_has_no_melody(capsys):
    assert main(["harmonize", "C4:1 D4 E4 F4", "--format", "txt"]) == 0
    assert "note: a plain chart has no place for the melody\n" in capsys.readouterr().err


def test_a_plot_names_the_letters_that_it_cannot_draw(capsys):
    assert main(["complexity", "# A\u0378\nC | G", "--plot", "a.png"]) == 0  # no font has it
    assert capsys.readouterr().err.startswith("note: the plot has boxes in place of ")


@pytest.mark.parametrize("options", ["--format txt", "--format chordpro", "-o a.txt"])
def test_a_chart_of_a_melody_with_no_chords_is_an_error(options, capsys):
    assert main(["convert", "C4:1 D4 E4 F4", *options.split()]) == 1
    out, error = capsys.readouterr()
    assert not out and not os.listdir() and "it has no chords" in error


@pytest.mark.parametrize(
    "encoding, title", [("cp1252", rb"\u8309\u8389\u82b1"), ("utf-8", "茉莉花".encode())]
)
@pytest.mark.parametrize("command", ["convert", "complexity"])
def test_a_title_is_printed_in_any_encoding(tmp_path, command, encoding, title):
    write(replace(read("Dm7 | G7"), title="茉莉花"), "a.musicxml")
    words = [sys.executable, "-m", "chordsmith", command, tmp_path / "a.musicxml"]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run(words, cwd=ROOT, env=environment, capture_output=True)
    assert done.returncode == 0 and title in done.stdout and b"G7" in done.stdout
