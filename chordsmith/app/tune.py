"""The current tune, from its source to the key in which it is shown.

A chord has a name in each of four keys. If a tune in C is transposed up a tone, its G7 is:

    G7 in the source's key, in which the work holds everything;
    A7 as it sounds;
    F7 as it is fingered with a capo on the fourth fret, which is how the models are asked;
    B7 as it is printed for a trumpet, or else as it is fingered.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from chordsmith.app.controls import setting_of
from chordsmith.app.takes import Take, with_take
from chordsmith.app.work import Work
from lead_sheet.formats.scoring import Scoring
from lead_sheet.playing.instruments import melody_instrument
from lead_sheet.sheet import Change, LeadSheet
from lead_sheet.theory.key import Key
from lead_sheet.theory.tonality import settle
from lead_sheet.theory.transposition import fifths_of, moved


def place_of(sheet: LeadSheet, time: Fraction) -> str:
    """A time as a pin names it: "5:3" is the third beat of bar 5."""
    bar, beat = sheet.place(time)
    return f"{bar}:{round(float(beat), 3):g}"


def change_at(sheet: LeadSheet, place: str) -> Change | None:
    """The symbol that stands at a place, if any."""
    return next((each for each in sheet.chords if place_of(sheet, each.start) == place), None)


class Tune:
    """The sheets that a `Work` stands for. `source` may be given, if it has been read already."""

    def __init__(self, work: Work, source: LeadSheet | None = None) -> None:
        self.work = work
        self.source = source or work.source.read(work.part)
        self.setting = setting_of(work.controls)

    def after(self, work: Work) -> "Tune":
        """The tune of a later state of the work. It is read again only if it has to be."""
        is_same = (work.source, work.part) == (self.work.source, self.work.part)
        return Tune(work, self.source if is_same else None)

    @cached_property
    def current(self) -> LeadSheet:
        """With the chords that are shown, in the source's key."""
        sheet = with_take(self.source, self.work.take)
        if self.given_key and self.given_key != sheet.home:
            return settle(sheet, self.given_key)
        return sheet

    @cached_property
    def sounding(self) -> LeadSheet:
        """In the key, under the capo and at the tempo that are asked for."""
        return self.setting.applied(self.current)

    @property
    def given_key(self) -> Key | None:
        """The key that the musician says the source is in."""
        name = self.work.controls["in_key"].strip()
        return Key.parse(name).simplified() if name else None

    @cached_property
    def to_sounding(self) -> int:
        """The fifths from the source's key to the one that is heard."""
        return fifths_of(self.current, self.setting.transpose)

    @cached_property
    def to_fingered(self) -> int:
        """The fifths from the source's key to the one that is played under the capo."""
        return self.to_sounding + fifths_of(self.sounding, -self.sounding.capo)

    @cached_property
    def to_printed(self) -> int:
        """The fifths from the source's key to that of the score, which may be a trumpeter's."""
        name = self.setting.instrument
        scoring = Scoring(instrument=melody_instrument(name) if name else None)
        _, fifths = scoring.written_interval(self.sounding)
        return self.to_sounding + fifths

    @property
    def _semitones_to_fingered(self) -> int:
        return self.setting.transpose - self.sounding.capo

    def fingered(self, sheet: LeadSheet) -> LeadSheet:
        """A sheet in the source's key, moved to the key in which the models are asked."""
        return moved(replace(sheet, capo=0), self._semitones_to_fingered, self.to_fingered)

    def moved_back(self, fingered: LeadSheet) -> LeadSheet:
        return moved(fingered, -self._semitones_to_fingered, -self.to_fingered)

    def printed(self, take: Take | None) -> LeadSheet:
        """The chords of a take as the score would name them."""
        return moved(replace(with_take(self.source, take), notes=()), 0, self.to_printed)
