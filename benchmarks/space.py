"""The staged Space, sent by a plain file server: a first visit, a second, and changes after it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from playwright.sync_api import Page

from benchmarks.browser import TodaysPage, change_times, chromium, opened, redrawn
from benchmarks.page import local_times
from benchmarks.trial import Figures, Trial
from lead_sheet.system.storage import write_bytes
from model_cards.space.staging import space_files

_MOST_TIMES_LOCAL = 4  # the target for a change


@contextmanager
def _file_server(folder: Path) -> Iterator[tuple[str, list[int]]]:
    """Its address, and a list that gets the size of each file that it sends."""
    sizes: list[int] = []

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source: Any, outputfile: Any) -> None:
            content = source.read()
            sizes.append(len(content))
            outputfile.write(content)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", sizes
        finally:
            server.shutdown()


def _visit(page: Page, address: str, sizes: list[int], style: str) -> dict[str, float]:
    """The visitor asks for another style as soon as the example shows."""
    sizes.clear()
    example = opened(page, address)
    _, answer = redrawn(page, TodaysPage(page).choosing("style", style))
    return {"example": example, "answer": answer, "megabytes": sum(sizes) / 1e6}


def measure(trial: Trial) -> Figures:
    folder = trial.scratch / "space"
    files = space_files()
    for name, content in files.items():
        write_bytes(folder / name, content)
    profile = trial.scratch / "visitor"
    with _file_server(folder) as (address, sizes):
        with chromium(profile) as page:
            first = _visit(page, address, sizes, "jazz")
        with chromium(profile) as page:
            second = _visit(page, address, sizes, "pop")
            changes = change_times(TodaysPage(page), trial.effort.rounds)
    return {
        "megabytes": sum(map(len, files.values())) / 1e6,
        "visits": {"first": first, "second": second},
        "changes": changes,
        "local changes": local_times(trial),
        "target": _MOST_TIMES_LOCAL,
    }
