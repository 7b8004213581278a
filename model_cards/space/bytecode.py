"""Python files compiled by Pyodide's own Python, so that no visitor waits for the compiler."""

import tempfile
from pathlib import Path

from model_cards.archives import Files, unzipped, zipped
from model_cards.space.cache import remembered
from model_cards.space.pins import PYODIDE, run_tool

_COMPILER = Path(__file__).with_name("scripts") / "compile.js"


def _compile(sources: Files, is_stripped: bool) -> Files:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, data in PYODIDE.files("pyodide*", "python_stdlib.zip").items():
            (folder / name).write_bytes(data)
        (folder / "compile.mjs").write_bytes(_COMPILER.read_bytes())
        (folder / "sources.zip").write_bytes(zipped(sources))
        run_tool("node", folder / "compile.mjs", folder, "2" if is_stripped else "0")
        return unzipped((folder / "bytecode.zip").read_bytes())


def compiled(files: Files, *, is_stripped: bool) -> Files:
    """The files, with a .pyc in place of each .py. `is_stripped` drops docstrings and asserts."""
    sources = {name: data for name, data in files.items() if name.endswith(".py")}
    others = {name: data for name, data in files.items() if name not in sources}
    compiler = f"{PYODIDE.sha256} {is_stripped}".encode() + _COMPILER.read_bytes()
    return others | remembered(
        sources | {"compiler": compiler}, lambda: _compile(sources, is_stripped)
    )
