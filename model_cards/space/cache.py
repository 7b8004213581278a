"""The folder that keeps downloads and slow results from one staging to the next."""

import hashlib
import io
import os
import zipfile
from collections.abc import Callable
from pathlib import Path

from lead_sheet.system.storage import write_bytes

Files = dict[str, bytes]  # contents, by relative path


def cache_folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(caches, "chordsmith", "space")


def zipped(files: Files) -> bytes:
    """An archive without compression or dates, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def unzipped(data: bytes, wanted: Callable[[str], bool] = bool) -> Files:
    """The files of an archive whose names are `wanted`."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
        return {name: archive.read(name) for name in names if wanted(name)}


def remembered(inputs: Files, make: Callable[[], Files]) -> Files:
    """What `make` gives. It is called only once for the same `inputs`, on which it may depend."""
    path = cache_folder() / "made" / f"{hashlib.sha256(zipped(inputs)).hexdigest()}.zip"
    if not path.is_file():
        write_bytes(path, zipped(make()))
    return unzipped(path.read_bytes())
