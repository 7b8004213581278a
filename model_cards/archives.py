"""Zip files whose bytes depend only on their content, so that none is made or uploaded twice."""

import io
from collections.abc import Callable, Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

Files = dict[str, bytes]  # contents, by relative path

_READABLE = 0o100644 << 16  # a plain file that all may read, as a zip file records it


def zipped(files: Files, compression: int = ZIP_STORED) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = ZipInfo(name)  # has a fixed date
            entry.external_attr = _READABLE
            archive.writestr(entry, data, compression)
    return buffer.getvalue()


def write_zip(path: Path, files: Mapping[str, Path]) -> None:
    """A compressed archive. `files` has each file to pack, by its name there."""
    contents = {name: file.read_bytes() for name, file in files.items()}
    path.write_bytes(zipped(contents, ZIP_DEFLATED))


def unzipped(data: bytes, wanted: Callable[[str], bool] = bool) -> Files:
    """The files of an archive whose names are `wanted`."""
    with ZipFile(io.BytesIO(data)) as archive:
        names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
        return {name: archive.read(name) for name in names if wanted(name)}
