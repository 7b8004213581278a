"""Which accompaniment and which tempo suit a tune."""

import re
from fractions import Fraction

from lead_sheet.melody_line import notes_between
from lead_sheet.playing.grooves import STYLES
from lead_sheet.sheet import LeadSheet, Metre
from lead_sheet.theory.chord import Chord

ACCOMPANIMENTS = ("auto", *STYLES)
# The words that suggest each accompaniment in a tune's style. The first that is found counts.
_WORDS = (
    ("ballad", "ballad"),
    ("bossa", "bossa|latin|samba|afro|calypso"),
    ("blues", "shuffle|boogie"),
    ("pop", "pop|rock|soul|r.?n.?b|disco|reggae|funk|even|modern"),
    ("swing", "swing|jazz|bop"),
    ("blues", "blues"),
    ("hymn", "hymn|choral|carol"),
    ("folk", "folk|country|bluegrass|reel|jig|polka|march"),
    ("ballad", "slow"),
)
# What these words in a tune's style do to its tempo. The first that is found counts.
_PACES = (("medium.?up", 1.25), ("up.?tempo|fast|samba|bop", 1.55), ("slow", 0.7))

_TRIAD_NOTES = 3
_FEWEST_NOTES_TO_JUDGE = 8
_MOST_BLUES_ROOTS = 3
_FEWEST_STANDARD_ROOTS = 6  # a song on fewer chords is pop or folk, whatever it is called
# Shares of a tune's chords.
_BLUES_DOMINANTS = 0.75
_JAZZ_SEVENTHS = 0.5
_STANDARD_SEVENTHS = 0.3  # enough for a tune that is called a standard
# Shares of a melody's notes.
_POP_SYNCOPATIONS = 0.06
_EVEN_SIXTEENTHS = 0.25
_QUICK_NOTES = 0.2
_POP_LATE_ENTRIES = 0.15  # a share of the bars that have notes

_HYMN_CHORDS = 0.55  # a hymn has more than this for each beat, and for each note
_DANCE_NOTES_A_QUARTER = 1.5  # a dance tune has more

# Factors of the tempo.
_DOTTED_BEAT = 0.8
_SONG_IN_THREE = 0.85
_DANCE_IN_FOUR = 1.4
_OTHER_DANCE = 1.2
_MOST_HURRY = 1.5  # for a melody in long notes
# How many come in a minute.
_FEWEST_NOTES = 60
_MOST_QUICK_NOTES = 330
_MOST_QUICK_DANCE_NOTES = 440
_MOST_CHORDS = 90
_SLOWEST_TEMPO = 50


def has_dotted_beat(metre: Metre) -> bool:
    return metre.pulse.numerator == 3


def _beats(sheet: LeadSheet) -> float:
    return float(sheet.length / sheet.bars[0].metre.pulse)


def _is_syncopated(sheet: LeadSheet) -> bool:
    """Whether many notes start off the beat and are held over the next one."""
    count = 0
    for note in sheet.notes:
        _, beat = sheet.place(note.start)
        count += beat % 1 > 0 and beat % 1 + note.length > 1
    return count > _POP_SYNCOPATIONS * len(sheet.notes)


def _enters_late(sheet: LeadSheet) -> bool:
    """Whether many phrases begin just after a silent downbeat, as those of folk tunes do not."""
    entries = []  # from the start of each bar that has notes to the first of them
    for bar in sheet.bars:
        if notes := notes_between(sheet.notes, bar.start, bar.end):
            entries.append((notes[0].start - bar.start) / bar.metre.length)
    late = sum(0 < entry < Fraction(1, 2) for entry in entries)
    return late > _POP_LATE_ENTRIES * len(entries)


def _moves_in_sixteenths(sheet: LeadSheet) -> bool:
    sixteenths = sum(note.length == Fraction(1, 4) for note in sheet.notes)
    return sixteenths > _EVEN_SIXTEENTHS * len(sheet.notes)


def _style_of_sevenths(sheet: LeadSheet, chords: list[Chord]) -> str | None:
    """The style that a tune's seventh chords call for, if it has enough of them."""
    sevenths = [chord for chord in chords if len(chord.quality.degrees) > _TRIAD_NOTES]
    dominants = [chord for chord in sevenths if chord.quality.has("3") and chord.quality.has("b7")]
    roots = {chord.root.pitch_class for chord in chords}
    if len(dominants) > _BLUES_DOMINANTS * len(chords) and len(roots) <= _MOST_BLUES_ROOTS:
        return "blues"

    # Waltzes and folk songs have dominant sevenths too, so those alone do not make jazz.
    is_jazz = len(sevenths) > max(_JAZZ_SEVENTHS * len(chords), len(dominants))
    is_standard = "standard" in sheet.style.lower() and sheet.bars[0].metre.length == 4
    if is_standard and not is_jazz:
        has_sevenths = len(sevenths) > _STANDARD_SEVENTHS * len(chords)
        is_jazz = has_sevenths and len(roots) >= _FEWEST_STANDARD_ROOTS
    if is_jazz:
        return "ballad" if _moves_in_sixteenths(sheet) else "swing"
    return None


def style_of(sheet: LeadSheet) -> str:
    """The accompaniment that the sheet's style names, or else one that suits its music."""
    for name, words in _WORDS:
        if re.search(words, sheet.style, re.IGNORECASE):
            return name
    chords = [change.chord for change in sheet.chords if change.chord]
    if style := _style_of_sevenths(sheet, chords):
        return style
    is_in_four = sheet.bars[0].metre.length == 4
    if is_in_four and (not sheet.notes or _is_syncopated(sheet) or _enters_late(sheet)):
        return "pop"
    if sheet.notes and len(chords) > _HYMN_CHORDS * max(_beats(sheet), len(sheet.notes)):
        return "hymn"
    return "folk"


def chosen_style(sheet: LeadSheet, accompaniment: str) -> str:
    """The name in `STYLES` for one of `ACCOMPANIMENTS`. A melody with no chords gets no band."""
    if accompaniment != "auto":
        return accompaniment
    return style_of(sheet) if sheet.has_chords else "block"


def _pace(sheet: LeadSheet) -> float:
    for words, pace in _PACES:
        if re.search(words, sheet.style, re.IGNORECASE):
            return pace
    return 1


def _quick_step(sheet: LeadSheet) -> float:
    """How many beats a note takes in the melody's quicker passages."""
    pulse = float(sheet.bars[0].metre.pulse)
    starts = [float(note.start) for note in sheet.notes]
    # Two notes are measured at a time, so that a dotted rhythm does not count as a quick one.
    pairs = sorted(third - first for first, third in zip(starts, starts[2:], strict=False))
    return pairs[int(_QUICK_NOTES * len(pairs))] / 2 / pulse


def _fitted_to_melody(tempo: float, sheet: LeadSheet, style: str) -> float:
    """Faster for a dance tune or long notes, and slower where the quick notes would be rushed."""
    if len(sheet.notes) < _FEWEST_NOTES_TO_JUDGE:
        return tempo
    metre = sheet.bars[0].metre
    notes_a_beat = len(sheet.notes) / _beats(sheet)
    most_quick_notes = _MOST_QUICK_NOTES
    if style == "folk" and notes_a_beat > _DANCE_NOTES_A_QUARTER * metre.pulse:
        tempo *= _DANCE_IN_FOUR if metre.length == 4 else _OTHER_DANCE
        most_quick_notes = _MOST_QUICK_DANCE_NOTES
    elif style == "folk" and metre.beats == 3:
        tempo *= _SONG_IN_THREE
    elif style != "ballad":
        tempo = min(max(tempo, _FEWEST_NOTES / notes_a_beat), _MOST_HURRY * tempo)
    return min(tempo, most_quick_notes * _quick_step(sheet))


def usual_tempo(sheet: LeadSheet, accompaniment: str = "auto") -> float:
    """Beats a minute for a tune that states none, from its style, metre, melody and chords."""
    style = style_of(sheet) if accompaniment in ("auto", "block") else accompaniment
    metre = sheet.bars[0].metre
    tempo = float(STYLES[style].tempo)
    if style != "ballad":
        tempo *= _pace(sheet)
    if has_dotted_beat(metre):
        tempo *= _DOTTED_BEAT
    elif metre.pulse < 1:  # as in 7/8, where the beat is an eighth note
        tempo *= 2
    tempo = _fitted_to_melody(tempo, sheet, style)
    if sheet.chords:
        tempo = min(tempo, _MOST_CHORDS * _beats(sheet) / len(sheet.chords))
    return round(max(tempo, _SLOWEST_TEMPO))
