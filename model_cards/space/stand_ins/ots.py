"""In place of the OpenType Sanitizer, which unpacks web fonts and has no wheel here.

The only such fonts are verovio's. Staging unpacks them, and puts them beside this file.
"""

import hashlib
from pathlib import Path


def unpacked_name(packed: bytes) -> str:
    return f"{hashlib.sha256(packed).hexdigest()}.ttf"


def sanitize(source: str, target: str, **_options: bool) -> None:
    font = Path(__file__).with_name(unpacked_name(Path(source).read_bytes()))
    Path(target).write_bytes(font.read_bytes())
