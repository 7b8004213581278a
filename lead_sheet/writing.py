"""Writing a lead sheet in the format that the file's suffix names."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from lead_sheet.errors import InputError
from lead_sheet.form import unroll as played
from lead_sheet.formats.chart import write_chart
from lead_sheet.formats.musicxml.write import write_musicxml, write_mxl
from lead_sheet.formats.record import to_record
from lead_sheet.reading import Part, Source, path_of, read
from lead_sheet.sheet import LeadSheet
from lead_sheet.storage import write_bytes

WRITERS: dict[str, Callable[[LeadSheet], bytes]] = {
    "musicxml": write_musicxml,
    "xml": write_musicxml,
    "mxl": write_mxl,
    "txt": lambda sheet: f"{write_chart(sheet)}\n".encode(),
    "json": lambda sheet: f"{json.dumps(to_record(sheet))}\n".encode(),
}


def format_of(path: Path) -> str:
    name = path.suffix.lower().removeprefix(".")
    if name not in WRITERS:
        known = ", ".join(f".{suffix}" for suffix in WRITERS)
        raise InputError(f"{path}: cannot write this format; end the name in one of {known}")
    return name


def write(sheet: LeadSheet, path: str | os.PathLike[str]) -> None:
    """Write the file whole, or leave what was there."""
    write_bytes(Path(path), WRITERS[format_of(Path(path))](sheet))


def convert(
    source: Source,
    path: str | os.PathLike[str] | None = None,
    *,
    unroll: bool = False,
    part: Part = None,
    title: str | None = None,
) -> LeadSheet:
    """Read a tune, in played order if `unroll`, and write it to `path` if one is given."""
    sheet, origin = read(source, part=part, title=title), path_of(source)
    sheet = played(sheet) if unroll else sheet
    if path is not None:
        if origin and os.path.exists(path) and origin.samefile(path):
            raise InputError(f"{path} is the input; `write` replaces a file when you mean to")
        write(sheet, path)
    return sheet
