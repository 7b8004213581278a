"""The <note> elements of one voice in one measure."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from lead_sheet.formats.common.notation import Written
from lead_sheet.formats.common.staff_notation import VoiceInBar
from lead_sheet.formats.musicxml.elements import ACCIDENTALS, NOTE_VALUES, add, type_of
from lead_sheet.formats.musicxml.lyrics import add_lyrics


def _add_pitch_or_rest(note: Element, written: Written) -> None:
    if written.name:
        pitch = add(note, "pitch")
        add(pitch, "step", written.name.step)
        if written.name.alter:
            add(pitch, "alter", written.name.alter)
        add(pitch, "octave", written.octave)
    elif written.value:
        add(note, "rest")
    else:
        add(note, "rest", measure="yes")


def _add_value(note: Element, written: Written) -> None:
    if written.value >= NOTE_VALUES["64th"]:
        add(note, "type", type_of(written.value))
    for _ in range(written.dots):
        add(note, "dot")
    if written.name and written.accidental and written.name.alter in ACCIDENTALS:
        add(note, "accidental", ACCIDENTALS[written.name.alter])
    if written.tuplet:
        actual, normal = written.tuplet
        ratio = add(note, "time-modification")
        add(ratio, "actual-notes", actual)
        add(ratio, "normal-notes", normal)


def _add_notations(note: Element, written: Written) -> None:
    if not written.ties and not written.bracket:
        return
    notations = add(note, "notations")
    for tie in written.ties:
        add(notations, "tied", type=tie)
    for end in written.bracket:
        add(notations, "tuplet", type=end)


@dataclass
class VoiceWriter:
    """Writes one voice of a part, measure by measure.

    Args:
        number: its number in the part, from 1.
        divisions: of a quarter note.
        staff: the number of its staff, if the part has several.
        stem: "up" or "down", if it shares its staff with another voice.
    """

    number: int
    divisions: int
    staff: int | None = None
    stem: str | None = None
    verses_mid_word: set[int] = field(default_factory=set)

    def _add_note(self, measure: Element, written: Written, joins_chord: bool) -> Element:
        """The children come in the order that the standard asks for."""
        note = add(measure, "note")
        if joins_chord:
            add(note, "chord")
        _add_pitch_or_rest(note, written)
        add(note, "duration", written.length * self.divisions)
        for tie in written.ties:
            add(note, "tie", type=tie)
        add(note, "voice", self.number)
        _add_value(note, written)
        if self.stem and written.name:
            add(note, "stem", self.stem)
        if self.staff:
            add(note, "staff", self.staff)
        if written.beam:
            add(note, "beam", written.beam, number="1")
        _add_notations(note, written)
        add_lyrics(note, written.lyrics, self.verses_mid_word)
        return note

    def add_bar(self, measure: Element, stems: VoiceInBar) -> list[Element]:
        """Append the voice's notes, and return the first element of each chord, note or rest."""
        firsts = []
        for lowest, *above in stems:
            firsts.append(self._add_note(measure, lowest, joins_chord=False))
            for written in above:
                self._add_note(measure, written, joins_chord=True)
        return firsts
