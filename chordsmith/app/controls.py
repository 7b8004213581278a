"""The page's controls. Each value is text, as in a form, and is given its meaning here."""

import re
from collections.abc import Mapping
from typing import Any

from chordsmith.melody.steering import parse_bars
from chordsmith.reharmonizing.wishes import DEFAULT_AMOUNT
from lead_sheet.errors import InputError
from lead_sheet.formats.setting import Setting
from lead_sheet.limits import check_limit

MAX_VERSIONS = 6
_MOST_SEMITONES = 24
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")
_DECIMAL = re.compile(r"-?[0-9]{1,3}(\.[0-9]+)?")

# Each control's name in index.html, and its first value. An empty one leaves the choice open.
HARMONIZE = {
    "style": "",
    "adventure": "0",
    "density": "0",
    "per_bar": "",
    "vocabulary": "",
    "keep": "",
}
REHARMONIZE = {"amount": str(DEFAULT_AMOUNT), "idiom": ""}
EITHER = {"in_key": "", "versions": "1", "seed": "", "redo": ""}
COMPOSE = {
    "half": "",
    "feel": "",
    "composer": "",
    "form": "AABA",
    "mode": "",
    "bars": "",
    "metre": "",
    "chorus_seed": "",
    "temperature": "1",
}
SETTING = {
    "transpose": "0",
    "capo": "",
    "tempo": "",
    "choruses": "1",
    "accompaniment": "auto",
    "mute": "",
    "arrange": "",
    "diagrams": "",
    "instrument": "",
    "paper": "a4",
}
VIEW = {"tool": "harmonize", "unroll": ""}
DEFAULTS = HARMONIZE | REHARMONIZE | EITHER | COMPOSE | SETTING | VIEW
# These say something about one tune, so another starts without them.
OF_ONE_TUNE = ("vocabulary", "keep", "in_key", "seed", "redo", "transpose", "capo", "tempo")

Controls = Mapping[str, str]


def whole(text: str, what: str) -> int | None:
    """The number in a box that may be empty. `what` names it in a message."""
    digits = text.strip().replace("−", "-")
    if not digits:
        return None
    if not _WHOLE_NUMBER.fullmatch(digits):
        raise InputError(f"{what} is a whole number")
    return int(digits)


def _slider(text: str) -> float:
    if not _DECIMAL.fullmatch(text):
        raise InputError(f"a slider cannot stand at {text!r}")
    return float(text)


def setting_of(controls: Controls) -> Setting:
    semitones = whole(controls["transpose"], "a transposition") or 0
    check_limit(abs(semitones), _MOST_SEMITONES, "semitones up or down")
    return Setting(
        transpose=semitones,
        capo=whole(controls["capo"], "a fret"),
        tempo=whole(controls["tempo"], "the tempo"),
        choruses=whole(controls["choruses"], "the number of choruses") or 1,
        accompaniment=controls["accompaniment"],
        mute=controls["mute"],
        paper=controls["paper"],
        arrange=controls["arrange"] or None,
        diagrams=controls["diagrams"] or None,
        instrument=controls["instrument"] or None,
    )


def version_count(controls: Controls) -> int:
    count = whole(controls["versions"], "the number of versions") or 1
    check_limit(count, MAX_VERSIONS, "versions on this page")
    return count


def bars_to_redo(controls: Controls) -> tuple[int, int] | None:
    text = controls["redo"].strip()
    return parse_bars(text) if text else None


def _seed_and_bars(controls: Controls) -> dict[str, Any]:
    return {"seed": whole(controls["seed"], "a seed"), "redo": bars_to_redo(controls)}


def harmonize_keywords(controls: Controls) -> dict[str, Any]:
    """Those that name no chord or key, and so are the same in every key."""
    per_bar = whole(controls["per_bar"], "the number of chords in a bar")
    return _seed_and_bars(controls) | {
        "style": controls["style"] or None,
        "adventure": _slider(controls["adventure"]),
        "density": 0 if per_bar else _slider(controls["density"]),
        "per_bar": per_bar,
        "keep": bool(controls["keep"]),
    }


def reharmonize_keywords(controls: Controls) -> dict[str, Any]:
    """Likewise, those that are the same in every key."""
    amount = _slider(controls["amount"])
    return _seed_and_bars(controls) | {"amount": amount, "style": controls["idiom"] or None}


def suggest_keywords(controls: Controls) -> dict[str, Any]:
    return {"style": controls["feel"] or None, "composer": controls["composer"] or None}


def generate_keywords(controls: Controls) -> dict[str, Any]:
    return suggest_keywords(controls) | {
        "bars": whole(controls["bars"], "the number of bars"),
        "form": controls["form"] or None,
        "metre": controls["metre"] or None,
        "seed": whole(controls["chorus_seed"], "a seed"),
        "temperature": _slider(controls["temperature"]),
    }
