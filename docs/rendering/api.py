"""The API reference, from the signatures and docstrings of what `chordsmith` exports."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cached_property
from typing import Any

import chordsmith
from docs.rendering.figures import Results
from lead_sheet.sheet import Bar, Change, Note


def _call(name: str, function: Any) -> str:
    own = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in own if p.name != "self"]
    return f"{name}{inspect.Signature(plain)}"


def _text(thing: Any) -> str:
    """The docstring without its examples, and with `Args` as a list."""
    text = (inspect.getdoc(thing) or "").partition(">>>")[0].replace("Args:\n", "")
    return re.sub(r"(?m)^ {4}(\w+(?:, \w+)*):", r"- `\1`:", text).strip()


def _members(kind: type) -> Iterator[str]:
    members = {name: member for base in kind.__mro__[::-1] for name, member in vars(base).items()}
    for name, member in members.items():
        if isinstance(member, (property, cached_property)) and name[0] != "_":
            yield f"`{name}`"
        elif callable(getattr(kind, name, None)) and name[0] != "_" and not is_dataclass(member):
            yield f"`{_call(name, getattr(kind, name))}`"


def _entry(name: str, thing: Any) -> str:
    if not inspect.isclass(thing):
        return f"### {name}\n\n`{_call(name, thing)}`\n\n{_text(thing)}"
    parts = [f"### {name}", _text(thing)]
    if is_dataclass(thing) and "Args:" not in (thing.__doc__ or ""):
        names = (f"`{field.name}`" for field in dataclasses.fields(thing) if field.name != "origin")
        others = ", ".join(_members(thing))
        parts.append(f"Fields: {', '.join(names)}.")
        if others:
            parts.append(f"Also: {others}.")
    return "\n\n".join(parts)


def fields(results: Results) -> dict[str, str]:
    things = {name: getattr(chordsmith, name) for name in chordsmith.__all__}
    things |= {kind.__name__: kind for kind in (Bar, Note, Change)}  # what a sheet holds
    parts = []
    for heading, is_class in (("Functions", False), ("Classes", True)):
        parts.append(f"## {heading}")
        parts += [_entry(*item) for item in things.items() if inspect.isclass(item[1]) == is_class]
    return {"entries": "\n\n".join(parts)}
