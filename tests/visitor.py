"""Someone who uses the app's function as the page does, with no browser."""

import json
from base64 import b64decode, b64encode

from chordsmith.app.answering import answer
from chordsmith.app.work import Work

MELODY = "4/4 C4 C4 G4 G4 | A4 A4 G4:2 | F4 F4 E4 E4 | D4 D4 C4:2"
OTHER_MELODY = "3/4 D4 F#4 A4 | D5:2 A4 | G4 E4 C#4 | D4:3"
CHART = "Cmaj7 | Am7 | Dm7 | G7 | Cmaj7 | A7 | Dm7 G7 | Cmaj7"
BOOK = """X:1
T:Alone
L:1/4
K:C
C D E F | G4 |

X:2
T:Duet
L:1/4
V:1 name="Flute"
V:2 name="Cello"
K:G
[V:1] g f e d | g4 |
[V:2] G A B c | B4 |
"""


class Refused(Exception):
    pass


class Visitor:
    def __init__(self, text=None):
        self.work = Work().changes_from(None)
        self.book = []
        if text is not None:
            self.wish("example", {"text": text})

    def ask(self, kind, **details):
        answered = json.loads(answer(json.dumps({"ask": kind, "work": self.work, **details})))
        if "error" in answered:
            raise Refused(answered["error"])
        return answered

    def wish(self, name, value=None):
        answered = self.ask("wish", wish={"name": name, "value": value}, isNarrow=False)
        self.work |= answered["changes"]
        self.view = answered["view"]
        self.book = answered["book"] or self.book
        return self

    def set(self, **controls):
        for name, value in controls.items():
            self.wish(name, str(value))
        return self

    def open(self, name, content):
        return self.wish("open", {"name": name, "data": b64encode(content).decode()})

    def download(self, name):
        return b64decode(self.ask("download", format=name)["data"])

    @property
    def chords(self):
        return " ".join(chord["symbol"] for chord in self.view["chords"])

    @property
    def text(self):
        return self.view["controls"]["text"]
