"""Starting Python on today's code, on another copy of it, or in another environment."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent
SCRIPTS = Path(__file__).with_name("scripts")


def environment(code: Path | None) -> dict[str, str]:
    """For a Python that imports the project from the folder `code`, or else as it is installed.

    It keeps its compiled modules, as it would after an install.
    """
    variables = dict(os.environ, PYTHONSAFEPATH="1")  # not from a script's or the current folder
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    variables.pop("PYTHONPATH", None)
    if code:
        variables["PYTHONPATH"] = str(code)
    return variables


def run_python(*arguments: object, code: Path | None = ROOT, **variables: str) -> str:
    """What Python prints. `variables` are added to its environment."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, env=environment(code) | variables, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return done.stdout


@contextmanager
def started(
    *arguments: object, code: Path | None = ROOT, python: str | Path = sys.executable
) -> Iterator[subprocess.Popen[str]]:
    """A Python that is read from and written to line by line, until the block ends."""
    with subprocess.Popen(
        [python, *map(str, arguments)],
        env=environment(code),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def next_line(process: subprocess.Popen[str]) -> str:
    assert process.stdout
    line: str = process.stdout.readline()
    if not line:
        raise RuntimeError(f"{process.args!r} has stopped")
    return line


@contextmanager
def running_app(code: Path | None = ROOT, python: str | Path = sys.executable) -> Iterator[str]:
    """The address of a `chordsmith app` that is ready."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with started("-m", "chordsmith", "app", "--port", port, code=code, python=python) as server:
        while "chordsmith is at" not in next_line(server):
            pass
        yield f"http://127.0.0.1:{port}/"
