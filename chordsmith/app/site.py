"""The files of the page, which the local server sends and the Space is made of."""

import json
from hashlib import sha256
from pathlib import Path

from chordsmith.app import outputs
from chordsmith.app.menus import examples, menus
from chordsmith.app.new_tunes import opened
from chordsmith.app.sources import MAX_UPLOAD_BYTES
from chordsmith.app.tune import Tune
from chordsmith.app.view import view
from chordsmith.app.work import Work
from lead_sheet.formats.engraving.engraver import font_rules
from lead_sheet.formats.engraving.page import asset

_PAGE = Path(__file__).with_name("page")
_SENT = (".html", ".css", ".js", ".svg")


def _opening(tune: Tune, is_narrow: bool) -> bytes:
    drawn = view(tune, is_narrow)
    return json.dumps({"work": tune.work.changes_from(None), "view": drawn}).encode()


def site_files() -> dict[str, bytes]:
    """Each file's content, by its name. Only `engine.js` differs on the Hub."""
    paths = sorted(path for path in _PAGE.iterdir() if path.suffix in _SENT)
    files = {path.name: path.read_bytes() for path in paths}
    files["follow.js"] = asset("player.js").encode()
    files["fonts.css"] = font_rules().encode()
    # A stored drawing is shown only by the edition of the page that it was made for.
    edition = sha256(b"".join(files.values())).hexdigest()

    # The first example can be shown and played before any model has loaded.
    example = opened(Work(), examples()[0].source)
    files["opening-wide.json"] = _opening(example, is_narrow=False)
    files["opening-narrow.json"] = _opening(example, is_narrow=True)
    files["opening.wav"], cues = outputs.sound(example)

    about = menus() | {
        "edition": edition,
        "mostBytes": MAX_UPLOAD_BYTES,
        "openingSound": {"id": outputs.sound_id(example), "cues": cues},
    }
    return files | {"about.json": json.dumps(about).encode()}
