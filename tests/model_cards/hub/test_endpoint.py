"""The handler, started as the Inference Endpoints toolkit starts it, answers as the commands do."""

import json
import os
import re
import subprocess

import pytest

from chordsmith import InputError, harmonize, read
from chordsmith.cli.main import main
from chordsmith.runtime.checkpoint import SHIPPED
from lead_sheet.formats.record import to_record
from model_cards.cards import card
from model_cards.hub.endpoint import add_endpoint
from model_cards.hub.entry_points.serving import Server
from model_cards.hub.repository import Repository
from tests.music import AULD_LANG_SYNE, EXAMPLE

# Only the standard library and the libraries of requirements.txt can be imported.
TOOLKIT = """
import importlib.util, json, re, sys
folder, request = sys.argv[1], json.loads(sys.argv[2])
allowed = {*sys.stdlib_module_names, "serving", "chord_tokenizer", "chordsmith", "lead_sheet"}
allowed |= {"modeling", *re.findall(r"(?m)^\\w+", open(folder + "/requirements.txt").read())}
class Only:
    def find_spec(name, *_):
        if name.partition(".")[0] not in allowed and not name.startswith("_"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Only)
sys.path.insert(0, folder)
spec = importlib.util.spec_from_file_location("handler.EndpointHandler", folder + "/handler.py")
handler = importlib.util.module_from_spec(spec)
spec.loader.exec_module(handler)
print(json.dumps(handler.EndpointHandler(folder)(request)))
"""


@pytest.mark.parametrize("name", sorted(os.listdir(SHIPPED)))
def test_the_request_on_a_card_gets_what_the_command_prints(name, base_python, tmp_path, capsys):
    repository = Repository(f"ann/{name}", "model", tmp_path)
    repository.copy(SHIPPED / name, ["*.*", "onnx/*"])
    add_endpoint(repository)
    for path in tmp_path.rglob("*onnx"):  # which the toolkit does not download
        if path.is_file():
            path.unlink()
    required = re.findall(r"(?m)^\w+", (tmp_path / "requirements.txt").read_text())
    assert not {"transformers", "huggingface_hub", "torch", "tokenizers"} & set(required)

    text = card(SHIPPED / name, [], repository.id)
    ((request, command),) = re.findall(r"Send it `(.*)`,\n.*`chordsmith (\w+) --json`", text)
    done = subprocess.run(
        [base_python, "-I", "-c", TOOLKIT, tmp_path, request], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    answer, request = json.loads(done.stdout), json.loads(request)

    options = [f"--{key.replace('_', '-')}={value}" for key, value in request["parameters"].items()]
    assert main([command, request["inputs"], "--model", name, "--json", *options]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert {key: answer[key] for key in printed} == printed
    assert printed["chords"][-1]["symbol"] in answer["chart"]


def test_it_takes_a_list_of_abc_texts_and_rows():
    inputs = [AULD_LANG_SYNE, to_record(read(AULD_LANG_SYNE))]
    answers = Server(SHIPPED / "harmonizer").answer(inputs, {"style": "hymn"})
    wanted = to_record(harmonize(AULD_LANG_SYNE, style="hymn"))["chords"]
    assert [answer["chords"] for answer in answers] == [wanted, wanted]


def test_a_chord_model_starts_from_nothing_too():
    assert len(Server(SHIPPED / "chords").answer("", {"form": "blues"})["bars"]) == 12


@pytest.mark.parametrize(
    ("name", "inputs", "parameters", "message"),
    [
        ("harmonizer", str(EXAMPLE), {}, "unknown"),
        ("harmonizer", "C4 D4", {"model": "chords"}, "unknown parameter 'model'"),
        ("harmonizer", {"notes": []}, {}, "whole row"),
        ("harmonizer", 3, {}, "is a text"),
        ("chords", "C | G", {"bars": "eight"}, "wrong type"),
        ("chords", "C | G", {"curve": str(EXAMPLE)}, "unknown parameter 'curve'"),
    ],
)
def test_a_bad_request_is_explained_and_opens_no_file(name, inputs, parameters, message):
    with pytest.raises(InputError, match=message):
        Server(SHIPPED / name).answer(inputs, parameters)
