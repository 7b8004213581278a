"""Answering a request while parts of the Space may still be missing.

Python cannot wait for a download in every browser. So an attempt ends where it meets a missing
part, and the worker fetches that part and repeats the request, which has no side effects.
"""

import sys
from collections.abc import Callable
from contextlib import suppress

import worker
from pyodide.ffi import to_js


class Missing(BaseException):
    """Its argument is a part's name. As it is no `Exception`, nothing catches it on the way."""


def need(part: str) -> None:
    if not worker.isInstalled(part):
        raise Missing(part)


class _PartFinder:
    """The last place in which Python looks for a module."""

    def find_spec(self, name: str, *_places: object) -> None:
        part = worker.partWithModule(name)
        if part:
            need(part)


def start() -> None:
    sys.meta_path.append(_PartFinder())
    with suppress(Missing):
        _answerer()  # imported while the other parts are on their way


def _answerer() -> Callable[[str], str]:
    from chordsmith.app.answering import answer

    return answer


def attempt(request: str) -> object:
    """For JavaScript, a pair: the answer and nothing, or nothing and the missing part's name."""
    try:
        return to_js([_answerer()(request), None])
    except Missing as missing:
        return to_js([None, missing.args[0]])
