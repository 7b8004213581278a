"""MuseScore's own files, which only MuseScore can turn into MusicXML."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from lead_sheet.errors import InputError
from lead_sheet.system.storage import read_bytes

SUFFIXES = (".mscz", ".mscx")
# Newer versions first, since they also open the files of older ones.
_PROGRAMS = (
    *("mscore4portable", "mscore4", "musescore4", "MuseScore4"),
    "/Applications/MuseScore 4.app/Contents/MacOS/mscore",
    r"C:\Program Files\MuseScore 4\bin\MuseScore4.exe",
    *("mscore", "musescore", "mscore3", "musescore3", "MuseScore3"),
    "/Applications/MuseScore 3.app/Contents/MacOS/mscore",
    r"C:\Program Files\MuseScore 3\bin\MuseScore3.exe",
)
_TIME_LIMIT = 120  # seconds
_ADVICE = "open it in MuseScore, choose File > Export and the format MusicXML, and give that file"


def is_musescore(data: bytes, suffix: str) -> bool:
    """A zip file lists the names of its members at its end."""
    if data.startswith(b"PK\x03\x04"):
        return suffix == ".mscz" or b".mscx" in data[-10_000:]
    return suffix in SUFFIXES or b"<museScore" in data[:1000]


def installed_musescore() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def exported_musicxml(data: bytes) -> bytes:
    """The score as MuseScore exports it."""
    import subprocess  # every input is tested for this format, and few have it

    program = installed_musescore()
    if program is None:
        raise InputError(f"this is a MuseScore file, and MuseScore was not found here; {_ADVICE}")
    environment = dict(os.environ)
    if sys.platform == "linux" and not environment.get("DISPLAY"):
        environment.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        score = Path(folder, "score.mscz" if data.startswith(b"PK") else "score.mscx")
        exported = Path(folder, "score.musicxml")
        score.write_bytes(data)
        try:
            subprocess.run(
                [program, "-o", exported, score],
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TIME_LIMIT,
                check=True,
            )
            return read_bytes(exported)
        except (subprocess.SubprocessError, OSError):
            raise InputError(
                f"{program} could not export this MuseScore file, which may be damaged or from a "
                f"newer version; {_ADVICE}"
            ) from None
