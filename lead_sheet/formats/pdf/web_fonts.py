"""Unpacks WOFF2, the format of verovio's fonts, which HarfBuzz cannot read."""

import io
import tempfile
from importlib.util import find_spec
from pathlib import Path


def unpacked_by_sanitizer(packed: bytes) -> bytes:
    """The OpenType Sanitizer is the small program with which browsers unpack their fonts."""
    import ots

    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "font.woff2")
        target = Path(folder, "font.ttf")
        source.write_bytes(packed)
        ots.sanitize(str(source), str(target), capture_output=True, check=True)
        return target.read_bytes()


def unpacked_by_fonttools(packed: bytes) -> bytes:
    """fontTools is 40 MB larger, so it is installed only where the sanitizer has no wheel."""
    from fontTools.ttLib import woff2

    target = io.BytesIO()
    woff2.decompress(io.BytesIO(packed), target)
    return target.getvalue()


def unpacked(packed: bytes) -> bytes:
    """The TrueType file that is in a WOFF2 file."""
    if find_spec("ots"):
        return unpacked_by_sanitizer(packed)
    return unpacked_by_fonttools(packed)
