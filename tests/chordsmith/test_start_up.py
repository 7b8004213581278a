"""A program imports only what it uses."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import chordsmith

FORMATS_AND_PLAYERS = {
    "lead_sheet.formats.abc.read",
    "lead_sheet.formats.engraving",
    "lead_sheet.formats.ireal.read",
    "lead_sheet.formats.midi",
    "lead_sheet.formats.musicxml",
    "lead_sheet.playing.band",
    "lead_sheet.playing.choir",
}
LIBRARIES = {"huggingface_hub", "matplotlib", "music21", "torch", "transformers", "verovio"}


def modules_after(code):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{listing}; {code}"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_importing_the_package_loads_no_music_and_no_numpy():
    modules = modules_after("import chordsmith")
    assert "chordsmith" in modules and not modules & {"numpy", "lead_sheet.sheet"}


@pytest.mark.parametrize(
    "words, unused",
    [
        (["convert", "C | G"], {"onnxruntime", "chordsmith.changes", "chordsmith.melody"}),
        (["complexity", "C | G"], {"chordsmith.melody", "chordsmith.changes.generating"}),
        (["harmonize", "4/4 C4 D4 E4:2"], {"chordsmith.changes", "chordsmith.reharmonizing"}),
    ],
)
def test_a_command_imports_no_other_command_and_no_unused_format(words, unused):
    modules = modules_after(f"from chordsmith.cli.main import main; assert main({words}) == 0")
    commands = {name for name in modules if name.startswith("chordsmith.cli.commands.")}
    assert commands == {f"chordsmith.cli.commands.{words[0]}"}
    assert not modules & (unused | FORMATS_AND_PLAYERS | LIBRARIES)


def test_help_imports_no_model_library():
    modules = modules_after("from chordsmith.cli.main import main; main(['--help'])")
    assert "chordsmith.cli.commands.app" in modules and not modules & {"onnxruntime", *LIBRARIES}


def test_type_checkers_are_shown_the_very_names_that_can_be_imported():
    tree = ast.parse(Path(chordsmith.__file__).read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    own = [node for node in imports if node.module.startswith(("chordsmith", "lead_sheet"))]
    shown = {name.name: node.module for node in own for name in node.names}
    assert shown == {name: getattr(chordsmith, name).__module__ for name in chordsmith.__all__}
    assert set(shown) <= set(dir(chordsmith))


def test_an_unknown_name_is_an_ordinary_error():
    with pytest.raises(ImportError, match="harmonise"):
        from chordsmith import harmonise  # noqa: F401
