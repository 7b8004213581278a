"""Zip files whose bytes depend only on their content, so that none is uploaded twice."""

from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_READABLE = 0o100644 << 16  # a plain file that all may read, as a zip file records it


def write_zip(path: Path, files: Mapping[str, Path]) -> None:
    """`files` has each file to pack, by its name in the archive."""
    with ZipFile(path, "w") as archive:
        for name in sorted(files):
            entry = ZipInfo(name)  # has a fixed date
            entry.external_attr = _READABLE
            archive.writestr(entry, files[name].read_bytes(), ZIP_DEFLATED)
