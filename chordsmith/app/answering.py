"""The one function behind the page. It keeps nothing between calls, and runs in a browser too."""

import json
from base64 import b64encode
from dataclasses import asdict
from typing import Any

from chordsmith.app import outputs
from chordsmith.app.alternatives import alternatives, later_beats
from chordsmith.app.tune import Tune
from chordsmith.app.view import view
from chordsmith.app.wishes import granted
from chordsmith.app.wording import reworded
from chordsmith.app.work import Work
from lead_sheet.errors import InputError
from lead_sheet.remarks import collected_remarks

Data = dict[str, Any]


def _wish(work: Work, request: Data) -> Data:
    wish = request["wish"]
    with collected_remarks() as remarks:
        tune, book = granted(work, wish["name"], wish.get("value"))
        drawn = view(tune, request["isNarrow"])
    drawn["notes"] += map(reworded, remarks)
    return {
        "changes": tune.work.changes_from(work),
        "view": drawn,
        "book": [{"title": title, "source": asdict(source)} for title, source in book],
    }


def _sound(work: Work, _: Data) -> Data:
    wav, cues = outputs.sound(Tune(work))
    return {"data": b64encode(wav).decode(), "cues": cues}


def _download(work: Work, request: Data) -> Data:
    with collected_remarks() as remarks:
        name, content = outputs.download(Tune(work), request["format"])
    return {
        "name": name,
        "data": b64encode(content).decode(),
        "notes": list(map(reworded, remarks)),
    }


def _alternatives(work: Work, request: Data) -> Data:
    tune = Tune(work)
    place = request["place"]
    return {"offers": alternatives(tune, place), "laterBeats": later_beats(tune, place)}


_QUESTIONS = {"wish": _wish, "sound": _sound, "download": _download, "alternatives": _alternatives}


def answer(request: str) -> str:
    """JSON in and out. A request has `ask` and `work`; page/types.d.ts describes each kind.

    What cannot be done gives `{"error": message}`, and the page then keeps the work as it was.
    """
    data = json.loads(request)
    try:
        with collected_remarks():  # those that no one is shown must not become warnings
            result = _QUESTIONS[data["ask"]](Work.from_data(data["work"]), data)
    except InputError as error:
        result = {"error": reworded(str(error))}
    return json.dumps(result)
