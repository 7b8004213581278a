"""The options with which a tune is written: its key, capo, tempo, band and parts.

The band and the arrangers are imported only if an option asks for them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lead_sheet.errors import InputError
from lead_sheet.formats.chart.write import NUMBERS
from lead_sheet.formats.scoring import Scoring
from lead_sheet.limits import MAX_CAPO, MAX_CHORUSES, MAX_TEMPO, MIN_TEMPO
from lead_sheet.playing.instruments import melody_instrument
from lead_sheet.playing.parts import Part
from lead_sheet.playing.styles import ACCOMPANIMENTS
from lead_sheet.remarks import remark
from lead_sheet.sheet import LeadSheet
from lead_sheet.theory.fingering.instruments import instrument_named
from lead_sheet.theory.key import Key
from lead_sheet.theory.transposition import in_writable_key, to_key, transpose

ARRANGEMENTS = ("piano", "satb")


@dataclass(frozen=True)
class Setting:
    """The keywords with which `write`, `render` and `convert` set a tune out.

    Args:
        transpose: semitones up, or down if negative.
        key: the key to move it to, such as "Eb" or "F#m".
        capo: a fret. Charts and scores show what is fingered; the sound stays as it is.
        tempo: beats a minute. By default the tune's own, or else one that suits its style.
        choruses: how often MIDI, WAV, the page's player and labels go through the tune.
        accompaniment: "block" for held chords, a style's name, or "auto" for the tune's own.
        numbers: "roman" or "nashville", for a plain chart.
        mute: what is left out of the sound: any of "melody", "chords", "bass" and "drums".
        paper: "a4" or "letter", for a PDF.
        arrange: "piano" or "satb", for a written part in scores and in the sound.
        diagrams: "guitar" or "ukulele", for a diagram of each chord.
        instrument: "Bb", "Eb" or "bass", whose key and clef the melody and chords are written in.
    """

    transpose: int = 0
    key: str | None = None
    capo: int | None = None
    tempo: float | None = None
    choruses: int = 1
    accompaniment: str = "auto"
    numbers: str | None = None
    mute: str | Sequence[str] = ()
    paper: str | None = None
    arrange: str | None = None
    diagrams: str | None = None
    instrument: str | None = None

    def __post_init__(self) -> None:
        if self.key is not None:
            Key.parse(self.key)  # raises if it is no key
            if self.transpose:
                raise InputError("give either a key or semitones to transpose by")
        if not 0 <= (self.capo or 0) <= MAX_CAPO:
            raise InputError(f"a capo goes on fret 0 to {MAX_CAPO}")
        if self.tempo is not None and not MIN_TEMPO <= self.tempo <= MAX_TEMPO:
            raise InputError(f"the tempo goes from {MIN_TEMPO} to {MAX_TEMPO} beats a minute")
        if not 1 <= self.choruses <= MAX_CHORUSES:
            raise InputError(f"ask for 1 to {MAX_CHORUSES} choruses")
        if self.accompaniment not in ACCOMPANIMENTS:
            raise InputError(f"the accompaniment is one of {', '.join(ACCOMPANIMENTS)}")
        if self.numbers not in (None, *NUMBERS):
            raise InputError(f"numbers are {' or '.join(NUMBERS)}")
        if self.muted:
            self._check_muted()
        self._check_parts()

    def _check_muted(self) -> None:
        from lead_sheet.playing.band import ROLES

        if unknown := sorted(self.muted - set(ROLES)):
            raise InputError(f"cannot mute {unknown[0]!r}; the players are {', '.join(ROLES)}")

    def _check_parts(self) -> None:
        if self.arrange not in (None, *ARRANGEMENTS):
            raise InputError(f"arrange it for {' or '.join(ARRANGEMENTS)}")
        if self.diagrams is not None:
            instrument_named(self.diagrams)  # raises if there is no such instrument
        if self.instrument is not None:
            melody_instrument(self.instrument)  # likewise
            if self.capo or self.diagrams:
                raise InputError(
                    "a part in Bb, Eb or bass clef has no capo or chord diagrams; "
                    "write the guitar's part as a file of its own"
                )

    @property
    def muted(self) -> set[str]:
        """The names in `mute`, where one text may hold several, as in "bass,drums"."""
        text = self.mute if isinstance(self.mute, str) else ",".join(map(str, self.mute or ()))
        return set(text.lower().replace(",", " ").split())

    def applied(self, sheet: LeadSheet) -> LeadSheet:
        """The sheet in the key, under the capo and at the tempo that are asked for.

        It stays at concert pitch. Only a format's writer transposes it for an instrument.
        """
        if self.key:
            sheet = to_key(sheet, Key.parse(self.key))
        elif self.transpose:
            sheet = transpose(sheet, self.transpose)
        capo = sheet.capo if self.capo is None else self.capo
        return replace(sheet, capo=capo, tempo=self.tempo or sheet.tempo)

    @property
    def unmoved(self) -> "Setting":
        """The same without its transposition, for a sheet that has been moved already."""
        return replace(self, transpose=0, key=None)

    def part_for(self, sheet: LeadSheet) -> Part | None:
        """The arrangement that is asked for, of a sheet to which the setting has been applied."""
        if self.arrange is None:
            return None
        if not sheet.has_chords:
            raise InputError("an arrangement needs chords; harmonize the melody first")
        if self.arrange == "satb":
            from lead_sheet.playing.choir.arranging import arrange_for_choir

            return arrange_for_choir(in_writable_key(sheet))
        from lead_sheet.playing.piano import piano_part

        return piano_part(in_writable_key(sheet), self.accompaniment)

    def chart_scoring(self, sheet: LeadSheet) -> Scoring:
        """The diagrams and the instrument, for a format that holds no arrangement."""
        if self.diagrams and not sheet.has_chords:
            remark("it has no chords, so there are no diagrams; harmonize it first")
        if self.instrument is None:
            return Scoring(diagrams=self.diagrams)
        if sheet.capo:
            remark("the instrument's part is written without the tune's capo")
        return Scoring(instrument=melody_instrument(self.instrument))

    def scoring(self, sheet: LeadSheet) -> Scoring:
        """All that a score of the sheet is to have. The setting has been applied to the sheet."""
        scoring = self.chart_scoring(sheet)
        if scoring.instrument:
            scoring.instrument.remark_on_range(scoring.for_instrument(sheet))
        return replace(scoring, part=self.part_for(sheet))
