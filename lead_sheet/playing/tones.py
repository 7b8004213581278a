"""Single notes, played from the soundfont.

The synthesizers on PyPI need a system library, or play this font's piano at the wrong pitch. So
this is the part of SoundFont 2.04 that the font needs: tuning, loops and the volume envelope.
"""

import numpy as np
from numpy.typing import NDArray

from lead_sheet.playing.soundfont import Generator, Patch, patch_for, recordings

Floats = NDArray[np.float64]

# Seconds.
_LONGEST_NOTE = 120
_SHORTEST_RELEASE = 0.05
_LONGEST_RELEASE = 0.4

_INSTANT = -12_000  # timecents, of which 1200 double a time; this is about a millisecond
_FULL_FALL = 100  # decibels: decay and release times are those of a fall by this much
_CENTIBELS = 10  # in a decibel
_ATTENUATION_STEPS = 25  # in a decibel
_NEPERS = np.log(10) / 20  # in a decibel; powers of e are quicker to work out than those of ten


def _seconds(patch: Patch, generator: Generator) -> float:
    return float(2 ** (patch.amount(generator, _INSTANT) / 1200))


def _wave(patch: Patch, pitch: int, time: Floats) -> Floats:
    """The recording at the speed that gives `pitch`, at each of these seconds."""
    sample = patch.sample
    root_key = patch.instrument.get(Generator.ROOT_KEY, -1)
    if root_key < 0:
        root_key = sample.root_key
    cents = patch.amount(Generator.FINE_TUNE) + sample.correction
    semitones = pitch - root_key + patch.amount(Generator.COARSE_TUNE) + cents / 100
    places = sample.start + time * sample.rate * 2 ** (semitones / 12)
    if patch.instrument.get(Generator.SAMPLE_MODES, 0) % 2:
        loop_length = sample.loop_end - sample.loop_start
        looped = places[places.searchsorted(sample.loop_end) :]  # a view of the later places
        looped -= loop_length * ((looped - sample.loop_start) / loop_length).astype(int)
    recorded = recordings()[sample.start : sample.end + 1]
    return np.interp(places, np.arange(sample.start, sample.end + 1), recorded, right=0)


def tone(program: int, pitch: int, seconds: float, rate: int) -> NDArray[np.float32]:
    """The samples of one note, with the time that it takes to die away.

    Args:
        program: a General MIDI program, counted from 0.
        pitch: a MIDI note.
        seconds: how long the key is held.
        rate: samples a second.
    """
    patch = patch_for(program, pitch)
    seconds = min(seconds, _LONGEST_NOTE)
    attack = _seconds(patch, Generator.ATTACK)
    hold = _seconds(patch, Generator.HOLD)
    decay = _seconds(patch, Generator.DECAY)
    release = min(max(_seconds(patch, Generator.RELEASE), _SHORTEST_RELEASE), _LONGEST_RELEASE)
    time = np.arange(round((seconds + release) * rate)) / rate  # (samples,)

    # Each in decibels below the peak.
    sustain = max(patch.amount(Generator.SUSTAIN), 0) / _CENTIBELS
    decayed = (_FULL_FALL * (time - attack - hold) / decay).clip(0, sustain)
    released = _FULL_FALL * (time - seconds).clip(0) / release
    attenuation = patch.amount(Generator.ATTENUATION) / _ATTENUATION_STEPS
    fall = decayed + (released + attenuation)

    rise = np.minimum(time / attack, 1)
    gain = np.exp(-_NEPERS * fall)
    return np.asarray(_wave(patch, pitch, time) * rise * gain, np.float32)
