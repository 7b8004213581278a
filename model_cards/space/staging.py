"""The folder of the Space, laid out as it is uploaded."""

import gzip
import hashlib
import json
from pathlib import Path
from string import Template

from chordsmith.app.site import site_files
from chordsmith.runtime.checkpoint import SHIPPED
from model_cards.archives import Files
from model_cards.hub.repository import SPACE_SDK, Repository
from model_cards.links import Links
from model_cards.space import licences, pins
from model_cards.space.parts import Part, all_parts
from model_cards.templates import with_metadata

MANIFEST = "engine/manifest.json"
_SCRIPTS = Path(__file__).with_name("scripts")
_FOR_BROWSERS = ("engine.js", "offline.js", "engine/*.js")
_COMPRESSION = 6  # of 9, which takes four times as long and saves under 1%
_HASH_DIGITS = 16
_METADATA = {
    "title": "chordsmith",
    "emoji": "🎼",
    "short_description": "Chords for your melody, ideas for your changes",
    "sdk": SPACE_SDK,
    "app_file": "index.html",
    "tags": ["music", "chords"],
}


def packed(part: Part) -> bytes:
    """A line of JSON that lists the files, and then their contents.

    It is compressed here, since the Hub sends large files as they are.
    """
    entries = [(name, True, data) for name, data in sorted(part.for_python.items())]
    entries += [(name, False, data) for name, data in sorted(part.for_worker.items())]
    index = [(name, is_for_python, len(data)) for name, is_for_python, data in entries]
    contents = b"".join(data for _, _, data in entries)
    return gzip.compress(json.dumps(index).encode() + b"\n" + contents, _COMPRESSION, mtime=0)


def _modules(part: Part) -> list[str]:
    """The names that Python can import from it."""
    code = [name for name in part.for_python if name.endswith((".py", ".pyc"))]
    return sorted({Path(name.partition("/")[0]).stem for name in code})


def _scripts() -> Files:
    paths = [path for pattern in _FOR_BROWSERS for path in _SCRIPTS.glob(pattern)]
    return {path.relative_to(_SCRIPTS).as_posix(): path.read_bytes() for path in paths}


def _card(namespace: str) -> str:
    template = Template(Path(__file__).with_name("card.md").read_text(encoding="utf-8"))
    text = template.substitute(
        source=Links(namespace).source,
        pyodide=pins.PYODIDE.version,
        python=pins.PYTHON_VERSION,
        onnxruntime=pins.ONNXRUNTIME_WEB.version,
        verovio=pins.VEROVIO_WEB.version,
        wheels=licences.versions(),
    )
    models = [f"{namespace}/{folder.name}" for folder in sorted(SHIPPED.iterdir())]
    return with_metadata(_METADATA | {"models": models}, text)


def space_files() -> Files:
    """All its files but the card. A part's file is named by its content, so it never goes stale."""
    found = site_files() | _scripts()
    page = sorted([*found, MANIFEST])
    parts = {}
    for part in all_parts():
        data = packed(part)
        path = f"parts/{part.name}-{hashlib.sha256(data).hexdigest()[:_HASH_DIGITS]}.bin"
        found[path] = data
        parts[part.name] = {
            "label": part.label,
            "path": path,
            "bytes": len(data),
            "modules": _modules(part),
        }
    found[MANIFEST] = json.dumps({"page": page, "parts": parts}, indent=1).encode()
    return found | licences.licence_files()


def stage_space(repository: Repository) -> None:
    """The app as a static Space, which needs no server and loads nothing from another site."""
    for name, data in space_files().items():
        path = repository.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    repository.write("README.md", _card(repository.namespace))
