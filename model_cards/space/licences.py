"""The licences of the models, and of all that the Space holds of other people's work."""

import json

from chordsmith.runtime.checkpoint import SHIPPED
from model_cards.archives import Files
from model_cards.space import pins

FOLDER = "licences"
_IN_A_WHEEL = ("*.dist-info/licenses/*", "*.dist-info/LICENSE*")
_WHEELS = (
    pins.BEAUTIFULSOUP,
    pins.MIDO,
    pins.NUMPY,
    pins.PACKAGING,
    pins.PRETTY_MIDI,
    pins.PYDYF,
    pins.SOUPSIEVE,
    pins.SVG_PATH,
    pins.TYPING_EXTENSIONS,
    pins.UHARFBUZZ,
    pins.VEROVIO,
)
# What comes without the text of its licence, with that licence's SPDX name.
_NAMED = {
    "pyodide": "MPL-2.0",
    "python": "Python-2.0.1",
    "harfbuzz": "MIT-Modern-Variant",
    "fonts": "OFL-1.1",
    "soundfont": "GPL-2.0-only",
}


def licence_files() -> Files:
    """A folder for each work."""
    found = {}
    for path in SHIPPED.glob("*/LICENSE"):
        found[f"model-{path.parent.name}/LICENSE"] = path.read_bytes()
    for pin in _WHEELS:
        for name, text in pin.files(*_IN_A_WHEEL).items():
            place = name.partition(".dist-info/")[2].removeprefix("licenses/")
            found[f"{pin.name}/{place}"] = text
    found |= pins.ONNXRUNTIME.files("onnxruntime/LICENSE", "onnxruntime/ThirdPartyNotices.txt")
    found["dejavu/LICENSE"] = pins.DEJAVU.files("LICENSE")["LICENSE"]
    records = pins.LICENCE_TEXTS.files(*(f"licenses/{name}.json" for name in _NAMED.values()))
    for work, name in _NAMED.items():
        text = json.loads(records[f"licenses/{name}.json"])["licenseText"]
        found[f"{work}/{name}.txt"] = text.encode()
    return {f"{FOLDER}/{name}": text for name, text in found.items()}


def versions() -> str:
    """The libraries that come as wheels, for a sentence in the Space's card."""
    return ", ".join(f"{pin.name} {pin.version}" for pin in _WHEELS)
