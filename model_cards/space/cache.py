"""The folder that keeps downloads and slow results from one staging to the next."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from lead_sheet.system.storage import write_bytes
from model_cards.archives import Files, unzipped, zipped


def cache_folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(caches, "chordsmith", "space")


def remembered(inputs: Files, make: Callable[[], Files]) -> Files:
    """What `make` gives. It is called only once for the same `inputs`, on which it may depend."""
    path = cache_folder() / "made" / f"{hashlib.sha256(zipped(inputs)).hexdigest()}.zip"
    if not path.is_file():
        write_bytes(path, zipped(make()))
    return unzipped(path.read_bytes())
