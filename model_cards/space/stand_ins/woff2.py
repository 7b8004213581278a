"""In place of fontTools' reader of web fonts, which needs brotli, and brotli has no wheel here.

The only such fonts are verovio's. Staging unpacks them, and puts them beside this file.
"""

import hashlib
from pathlib import Path
from typing import BinaryIO


def unpacked_name(packed: bytes) -> str:
    return f"{hashlib.sha256(packed).hexdigest()}.ttf"


def decompress(packed: BinaryIO, unpacked: BinaryIO) -> None:
    unpacked.write(Path(__file__).with_name(unpacked_name(packed.read())).read_bytes())
