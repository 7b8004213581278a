"""Bytes in and out: bounded reads, text decoding, and writes that are all or nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lead_sheet.errors import located
from lead_sheet.limits import MAX_FILE_BYTES, check_limit


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    check_limit(len(data), MAX_FILE_BYTES, "bytes a file")
    return data


def decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit  # training writes files, but needs no reader's libraries

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path at which to make a file or folder, which replaces `target` only once it is whole."""
    target = target.resolve()
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        draft, old = Path(scratch, "new"), Path(scratch, "old")
        yield draft
        if target.is_file():
            shutil.copymode(target, draft)
        elif target.is_dir() and draft.is_dir():
            os.replace(target, old)
        try:
            os.replace(draft, target)
        except BaseException:
            if old.exists():
                os.replace(old, target)
            raise


def write_bytes(path: Path, data: bytes) -> None:
    with located(path), staged(path) as draft:
        draft.write_bytes(data)
