"""The formats that play a tune: MIDI, WAV and the page with its player."""

from collections.abc import Iterator
from typing import NamedTuple

from lead_sheet.formats.engraving.page import Cue, sheet_html, whole_page
from lead_sheet.formats.midi.write import write_midi
from lead_sheet.formats.setting import Setting
from lead_sheet.limits import MAX_AUDIO_MINUTES, MAX_PAGE_MINUTES, check_limit
from lead_sheet.playing.audio import wav_blocks
from lead_sheet.playing.band import Take, perform, with_tempo
from lead_sheet.playing.choruses import as_played, chorus_order
from lead_sheet.playing.parts import Part
from lead_sheet.sheet import LeadSheet
from lead_sheet.system.storage import joined

# Samples a second. A page carries its sound within it, and is half the size at half the rate.
_FILE_RATE = 44_100
_PAGE_RATE = 22_050


class Sound(NamedTuple):
    """What a page plays: a WAV file, and a cue for each bar in it."""

    wav: bytes
    cues: list[Cue]


def _take(sheet: LeadSheet, setting: Setting, part: Part | None) -> Take:
    parts = [part] if part else []
    return perform(sheet, setting.accompaniment, setting.choruses, setting.muted, parts)


def played_midi(sheet: LeadSheet, setting: Setting) -> bytes:
    return write_midi(_take(sheet, setting, setting.part_for(sheet)))


def _check_minutes(sheet: LeadSheet, setting: Setting, most_minutes: int) -> None:
    """Refuse a tune that is too long, before the band works out what to play."""
    played = as_played(with_tempo(sheet, setting.accompaniment), setting.choruses)
    assert played.quarters_a_minute
    check_limit(played.length / played.quarters_a_minute, most_minutes, "minutes of sound")


def _wav(take: Take, rate: int) -> Iterator[bytes]:
    assert take.played.quarters_a_minute
    return wav_blocks(take.players, take.played.quarters_a_minute, rate)


def played_wav(sheet: LeadSheet, setting: Setting) -> Iterator[bytes]:
    """A WAV file in blocks, each of which is made when it is taken."""
    _check_minutes(sheet, setting, MAX_AUDIO_MINUTES)
    return _wav(_take(sheet, setting, setting.part_for(sheet)), _FILE_RATE)


def _cues(take: Take, order: list[int]) -> list[Cue]:
    assert take.played.quarters_a_minute
    quarter = 60 / take.played.quarters_a_minute  # seconds
    times = (round(float(take.count_in + bar.start) * quarter, 2) for bar in take.played.bars)
    return list(zip(times, order, strict=True))


def page_sound(sheet: LeadSheet, setting: Setting, part: Part | None) -> Sound:
    """`part` is the arrangement that the setting asks for, if any."""
    _check_minutes(sheet, setting, MAX_PAGE_MINUTES)
    take = _take(sheet, setting, part)
    cues = _cues(take, chorus_order(sheet, setting.choruses))
    return Sound(joined(_wav(take, _PAGE_RATE)), cues)


def player_page(sheet: LeadSheet, setting: Setting) -> str:
    """The score and its player, as a page that needs no other file."""
    _check_minutes(sheet, setting, MAX_PAGE_MINUTES)  # before an arrangement is worked out
    scoring = setting.scoring(sheet)
    wav, cues = page_sound(sheet, setting, scoring.part)
    return whole_page(sheet, sheet_html(sheet, wav, cues, scoring))
