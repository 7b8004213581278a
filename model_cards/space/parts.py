"""The parts that a browser fetches, each as one file. This says what is in each of them."""

import json
import re
import tempfile
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import numpy as np

from chordsmith.runtime.checkpoint import SHIPPED, Checkpoint
from chordsmith.runtime.onnx_runtime import DIGEST, FOLDER, Graph
from lead_sheet.errors import InputError
from lead_sheet.formats.pdf.web_fonts import unpacked
from lead_sheet.playing.players import BASS, CHOIR, FLUTE, PIANO
from lead_sheet.playing.soundfont import DRUMS, patch_for, recordings
from model_cards.archives import Files, unzipped, zipped
from model_cards.space import pins
from model_cards.space.bytecode import compiled
from model_cards.space.stand_ins.ots import unpacked_name

_OUR_PACKAGES = ("chord_tokenizer", "chordsmith", "lead_sheet", "modeling")
_OURS_UNUSED = ("*/__pycache__/*", "chordsmith/checkpoints/*", "chordsmith/cli/*")
_STANDARD_UNUSED = [
    f"{name}*"
    for name in """_pydatetime _pyio _pyrepl doctest ftplib http/cookie http/server imaplib mailbox
    multiprocessing optparse pdb pickletools pydoc smtplib sqlite3 tarfile unittest wsgiref xml/dom
    xmlrpc""".split()
]
_NUMPY_UNUSED = ("*/tests/*", "*_tests.*", "numpy/f2py/*", "numpy/testing/*", "numpy/polynomial/*")
_FONTS = ("verovio/data/Liberation.css", "verovio/data/Leipzig.css")
_SOUNDFONT = "pretty_midi/TimGM6mb.sf2"
_MIDI_PITCHES = range(128)
_SAMPLE_MARGIN = 46  # points after a sample that belong to it, in SoundFont 2.04


@dataclass(frozen=True)
class Part:
    """A piece of the Space that is fetched as a whole.

    Args:
        name: what the worker calls it.
        label: what a visitor is told is loading.
        for_python: files that go where Python finds its packages, which is also its home folder.
        for_worker: files that the worker's script uses.
    """

    name: str
    label: str
    for_python: Files = field(default_factory=dict)
    for_worker: Files = field(default_factory=dict)


def _stand_in(name: str) -> bytes:
    return (Path(__file__).with_name("stand_ins") / f"{name}.py").read_bytes()


def _by_file_name(found: Files) -> Files:
    return {Path(name).name: data for name, data in found.items()}


def _python() -> Part:
    runtime = pins.PYODIDE.files("pyodide.mjs", "pyodide.asm.*", "pyodide-lock.json", "*.zip")
    standard = unzipped(
        runtime["python_stdlib.zip"], lambda name: not pins.matches(name, _STANDARD_UNUSED)
    )
    # Pyodide reads its own docstrings as it starts.
    own = {name: data for name, data in standard.items() if "pyodide/" in name}
    rest = {name: data for name, data in standard.items() if name not in own}
    bytecode = compiled(own, is_stripped=False) | compiled(rest, is_stripped=True)
    runtime["python_stdlib.zip"] = zipped(bytecode)
    return Part("python", "Python", for_worker=runtime)


def _libraries() -> Part:
    """NumPy, and the small libraries that read text and write MIDI."""
    found = pins.NUMPY.files("numpy/*.py", "numpy/*.so", without=_NUMPY_UNUSED)
    found |= pins.BEAUTIFULSOUP.files("*.py") | pins.SOUPSIEVE.files("*.py")
    found |= pins.TYPING_EXTENSIONS.files("*.py")
    found |= pins.MIDO.files("*.py")
    found |= pins.PACKAGING.files("packaging/_*.py", "packaging/version.py")
    return Part("libraries", "Python", compiled(found, is_stripped=True))


def _graph_description(path: Path, part: str, digest: str) -> bytes:
    """What the stand-in for ONNX Runtime reads in place of the graph at `path`."""
    session = Graph(path).session
    about = {
        "part": part,
        "graph": f"{part}/{path.name}",
        "metadata": session.get_modelmeta().custom_metadata_map | {DIGEST: digest},
        "inputs": [(each.name, each.type, each.shape) for each in session.get_inputs()],
        "outputs": [(each.name, each.type, each.shape) for each in session.get_outputs()],
    }
    return json.dumps(about, sort_keys=True).encode()


def _model_part_name(folder: Path) -> str:
    return f"model-{folder.name}"


def _graphs(folder: Path) -> list[Path]:
    return sorted((folder / FOLDER).glob("*.onnx"))


def _checkpoint_without_weights(folder: Path) -> Files:
    """Its settings, and a description of each graph.

    The graphs hold all the weights, so they are checked against the safetensors here and not in
    the browser. The descriptions get the digest that the folder has without the safetensors.
    """
    if not Checkpoint.open(folder).is_exported:
        raise InputError(
            f"the export is out of date; run `python -m chordsmith.exporting {folder}`"
        )
    found = {path.name: path.read_bytes() for path in folder.glob("*.json")}
    with tempfile.TemporaryDirectory() as light:
        for name, data in found.items():
            Path(light, name).write_bytes(data)
        digest = Checkpoint.open(Path(light)).digest
    for path in _graphs(folder):
        found[f"{FOLDER}/{path.name}"] = _graph_description(path, _model_part_name(folder), digest)
    return {f"chordsmith/checkpoints/{folder.name}/{name}": data for name, data in found.items()}


def _chordsmith() -> Part:
    found = {}
    for package in _OUR_PACKAGES:
        folder = Path(str(files(package)))
        for path in folder.rglob("*"):
            name = path.relative_to(folder.parent).as_posix()
            if path.is_file() and not pins.matches(name, _OURS_UNUSED):
                found[name] = path.read_bytes()
    for folder in sorted(SHIPPED.iterdir()):
        found |= _checkpoint_without_weights(folder)
    found["model_cards/space/stand_ins/attempts.py"] = _stand_in("attempts")
    return Part("chordsmith", "chordsmith", compiled(found, is_stripped=False))


def _onnxruntime() -> Part:
    runtime = pins.ONNXRUNTIME_WEB.files("dist/ort-wasm-simd-threaded.*", without=["*.*.*"])
    stand_in = {"onnxruntime.py": _stand_in("onnxruntime")}
    return Part("onnxruntime", "the models' runtime", stand_in, _by_file_name(runtime))


def _model(folder: Path) -> Part:
    name = _model_part_name(folder)
    graphs = {f"{name}/{path.name}": path.read_bytes() for path in _graphs(folder)}
    return Part(name, f"the model “{folder.name}”", for_worker=graphs)


def _verovio() -> Part:
    runtime = pins.VEROVIO_WEB.files("dist/verovio.mjs", "dist/verovio-module.mjs")
    package = pins.VEROVIO.files(*_FONTS) | {"verovio/__init__.py": _stand_in("verovio")}
    return Part("verovio", "the engraver", package, _by_file_name(runtime))


def _unpacked_fonts(style_sheets: Files) -> Files:
    fonts = {}
    for css in style_sheets.values():
        for packed in map(b64decode, re.findall(rb"base64,([^)]*)\)", css)):
            fonts[f"ots/{unpacked_name(packed)}"] = unpacked(packed)
    return fonts


def _pdf() -> Part:
    found = pins.UHARFBUZZ.files("uharfbuzz/*", without=["*_test.*"]) | pins.PYDYF.files("*.py")
    found |= pins.SVG_PATH.files("*.py")
    found["ots/__init__.py"] = _stand_in("ots")
    found |= _unpacked_fonts(pins.VEROVIO.files(*_FONTS))
    # A page cannot read the computer's fonts. This one has Greek, Cyrillic, Hebrew and Arabic.
    [found[".fonts/DejaVuSans.ttf"]] = pins.DEJAVU.files("ttf/DejaVuSans.ttf").values()
    return Part("pdf", "the PDF writer", compiled(found, is_stripped=True))


def _sound() -> Part:
    """The soundfont, with silence in place of the instruments that the band does not play."""
    font = pins.PRETTY_MIDI.files(_SOUNDFONT)[_SOUNDFONT]
    recorded = recordings()
    if recorded.tobytes() not in font:
        raise InputError(f"install pretty_midi {pins.PRETTY_MIDI.version}, for its soundfont")
    kept = np.zeros_like(recorded)
    for program in (PIANO, BASS, CHOIR, FLUTE, DRUMS):
        for sample in {patch_for(program, pitch).sample for pitch in _MIDI_PITCHES}:
            points = slice(sample.start, sample.end + _SAMPLE_MARGIN)
            kept[points] = recorded[points]
    quieter = font.replace(recorded.tobytes(), kept.tobytes())
    return Part("sound", "the band's sounds", {_SOUNDFONT: quieter, "pretty_midi/__init__.py": b""})


def all_parts() -> Iterator[Part]:
    for make in (_python, _libraries, _chordsmith, _onnxruntime, _verovio, _pdf, _sound):
        yield make()
    yield from map(_model, sorted(SHIPPED.iterdir()))
