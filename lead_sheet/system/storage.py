"""Bytes in and out: bounded reads, text decoding, and writes that are all or nothing."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lead_sheet.errors import InputError, located
from lead_sheet.limits import MAX_FILE_BYTES, check_limit


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    check_limit(len(data), MAX_FILE_BYTES, "bytes a file")
    return data


def _text_and_encoding(data: bytes) -> tuple[str, str]:
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig"), "utf-8"
    from bs4.dammit import UnicodeDammit  # it takes longer to import than a tune takes to read

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def decode(data: bytes) -> str:
    return _text_and_encoding(data)[0]


def encoded_like(original: bytes, text: str) -> bytes:
    """`text` in the encoding of `original`, and with its byte order mark if it has one."""
    _, encoding = _text_and_encoding(original)
    mark = "\ufeff".encode(encoding, errors="ignore")
    if not original.startswith(mark):
        mark = b""
    try:
        return mark + text.encode(encoding)
    except UnicodeEncodeError as error:
        raise InputError(f"its encoding, {encoding}, has no {text[error.start]!r}") from None


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path at which to make a file or folder, which replaces `target` only once it is whole."""
    target = target.resolve()
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        draft = Path(scratch, "new")
        old = Path(scratch, "old")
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


def write_blocks(path: Path, blocks: Iterable[bytes], replace: bool = True) -> None:
    """Write the file whole or not at all. Without `replace`, a file at `path` is an error."""
    with located(path), staged(path) as draft:
        with draft.open("wb") as file:
            file.writelines(blocks)
        if not replace:
            path.resolve().touch(exist_ok=False)


def write_bytes(path: Path, data: bytes) -> None:
    write_blocks(path, [data])


def joined(blocks: Iterable[bytes]) -> bytes:
    """Unlike `bytes.join`, this does not hold every block beside the result."""
    buffer = io.BytesIO()
    buffer.writelines(blocks)
    return buffer.getvalue()
