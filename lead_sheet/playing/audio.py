"""A band's notes as sound, made a few seconds at a time so that a long tune needs little memory."""

import struct
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lead_sheet.playing.players import Player
from lead_sheet.playing.soundfont import DRUMS
from lead_sheet.playing.tones import tone
from lead_sheet.system.storage import joined

Samples = NDArray[np.float32]

_PEAK = 0.9 * 2**15  # the loudest sample, a little under the most that 16 bits hold
_TAIL = 0.5  # seconds after the last note, in which it dies away
_DRUM_RING = 1.2  # seconds for which a drum sounds, however short its note is
_BLOCK = 2**18  # samples
_MOST_HELD = 2**24  # samples: 64 MB, or six minutes at 44.1 kHz
_LONGEST_KEPT_TONE = 2  # seconds; shorter tones come back often, and are made once
_kept_tone = lru_cache(maxsize=256)(tone)


class _Sound(NamedTuple):
    first: int  # the sample at which it starts
    seconds: float
    pitch: int
    program: int
    velocity: int

    def samples(self, rate: int) -> Samples:
        make = _kept_tone if self.seconds < _LONGEST_KEPT_TONE else tone
        gain = np.float32(self.velocity**2)
        return make(self.program, self.pitch, self.seconds, rate) * gain


def _mixed(sounds: Sequence[_Sound], length: int, rate: int) -> Iterator[Samples]:
    """The sum of the sounds, block by block."""
    waiting = deque(sorted(sounds, key=attrgetter("first")))
    ahead = np.zeros(0, np.float32)  # what rings on from earlier blocks
    for start in range(0, length, _BLOCK):
        size = min(_BLOCK, length - start)
        mix = _at_least(ahead, size + _LONGEST_KEPT_TONE * rate)  # most tones end within it
        while waiting and waiting[0].first < start + size:
            sound = waiting.popleft()
            samples = sound.samples(rate)
            offset = sound.first - start
            mix = _at_least(mix, offset + len(samples))
            mix[offset : offset + len(samples)] += samples
        yield mix[:size].copy()
        ahead = mix[size:]


def _at_least(samples: Samples, size: int) -> Samples:
    if len(samples) >= size:
        return samples
    longer = np.zeros(size, np.float32)
    longer[: len(samples)] = samples
    return longer


def _header(length: int, rate: int) -> bytes:
    """The start of a WAV file with `length` samples in one channel of 16-bit PCM."""
    pcm = 1  # the number of that encoding
    channels = 1
    width = 2  # bytes a sample
    layout = struct.pack("<HHIIHH", pcm, channels, rate, rate * width, width, 8 * width)
    chunks = b"fmt " + struct.pack("<I", len(layout)) + layout
    chunks += b"data" + struct.pack("<I", length * width)
    return b"RIFF" + struct.pack("<I", 4 + len(chunks) + length * width) + b"WAVE" + chunks


def _sounds(player: Player, quarter: float, rate: int) -> Iterator[_Sound]:
    """`quarter` is the length of a quarter note in seconds."""
    for note in player.notes:
        seconds = round((note.end - note.start) * quarter, 4)  # so that equal tones are made once
        if player.program == DRUMS:
            seconds = _DRUM_RING
        first = round(note.start * quarter * rate)
        yield _Sound(first, seconds, note.pitch, player.program, note.velocity)


def wav_blocks(band: Sequence[Player], quarters_a_minute: float, rate: int) -> Iterator[bytes]:
    """A mono WAV file with `rate` samples a second, in pieces."""
    quarter = 60 / quarters_a_minute  # seconds
    sounds = [sound for player in band for sound in _sounds(player, quarter, rate)]
    end = max(sound.first / rate + sound.seconds for sound in sounds)
    length = round((end + _TAIL) * rate)

    # The loudest sample sets the volume, so a tune that is too long to hold is mixed twice.
    measured: Iterable[Samples] = _mixed(sounds, length, rate)
    written: Iterable[Samples] = _mixed(sounds, length, rate)
    if length <= _MOST_HELD:
        measured = written = list(measured)
    loudest = max(np.abs(block).max() for block in measured)
    volume = _PEAK / max(loudest, 1)
    yield _header(length, rate)
    for block in written:
        yield (block * volume).astype("<i2").tobytes()


def synthesize(band: Sequence[Player], quarters_a_minute: float, rate: int) -> bytes:
    """A mono WAV file with `rate` samples a second."""
    return joined(wav_blocks(band, quarters_a_minute, rate))
