"""The files with which Inference Endpoints serves a model.

Its toolkit installs a repository's requirements.txt into its own environment, and then starts
handler.py. It pins transformers 4 and huggingface_hub 0.30, under which these models do not load,
and newer ones would stop it. So the handler uses neither: it runs chordsmith on the ONNX export.
"""

from importlib.resources import files
from pathlib import Path

from chordsmith.runtime.checkpoint import SHIPPED
from chordsmith.runtime.onnx_runtime import FOLDER
from model_cards.archives import write_zip
from model_cards.hub.entry_points.handler import ARCHIVE
from model_cards.hub.repository import Repository
from model_cards.requirements import requirements

_ENTRY_POINTS = Path(__file__).with_name("entry_points")
_PACKAGES = ("chord_tokenizer", "chordsmith", "lead_sheet", "modeling")
_LIBRARIES = ("numpy", "onnxruntime", "safetensors")  # all that an answer imports


def _package_files() -> dict[str, Path]:
    """The code of the base install. Of the shipped models, only the cards keep their folders."""
    found = {}
    for package in _PACKAGES:
        folder = Path(str(files(package)))
        for path in folder.rglob("*"):
            is_wanted = path.is_file() and "__pycache__" not in path.parts
            if path.is_relative_to(SHIPPED):
                is_wanted = path.name == "README.md"
            if is_wanted:
                found[path.relative_to(folder.parent).as_posix()] = path
    return found


def add_endpoint(repository: Repository) -> None:
    """Adds the handler and all that it needs to a staged model."""
    repository.copy(_ENTRY_POINTS, ["handler.py"])
    repository.write("requirements.txt", "\n".join([*requirements(_LIBRARIES), ""]))
    # The toolkit leaves out *.onnx when it downloads a repository, so the archive has them too.
    graphs = {f"{FOLDER}/{path.name}": path for path in (repository.folder / FOLDER).glob("*")}
    serving = {"serving.py": _ENTRY_POINTS / "serving.py"}
    write_zip(repository.folder / ARCHIVE, _package_files() | serving | graphs)
