"""Sound and plots near their limits take little memory and time."""

import io
import tracemalloc
import wave
from time import process_time

import numpy as np
import pytest

from chordsmith import complexity, convert
from lead_sheet.playing.audio import synthesize
from lead_sheet.playing.players import FLUTE, Player, Struck
from lead_sheet.playing.tones import tone

FOUR_BARS = "Dm7 G7 | Cmaj7 | F#7 B7 | Abmaj7 | "


def test_a_long_wav_needs_less_memory_than_its_file_holds(tmp_path):
    tracemalloc.start()
    convert(FOUR_BARS * 8, tmp_path / "a.wav", choruses=20, tempo=128)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    with wave.open(str(tmp_path / "a.wav")) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(20 * 60 + 3, abs=2)
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
    assert len(samples) == sound.getnframes() and np.abs(samples).max() == int(0.9 * 2**15)
    assert peak < samples.nbytes / 2
    (tmp_path / "a.wav").unlink()


def test_a_note_rings_on_unbroken_from_block_to_block():
    rate, seconds = 44_100, 20
    flute = Player("Melody", FLUTE, [Struck(1, 1 + seconds, 72, 80)])
    with wave.open(io.BytesIO(synthesize([flute], 60, rate))) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
    whole = tone(FLUTE, 72, seconds, rate)
    expected = whole * (0.9 * 2**15 / np.abs(whole).max())
    assert not samples[:rate].any()
    np.testing.assert_allclose(samples[rate : rate + len(whole)], expected, atol=1.1)


def test_a_plot_of_512_bars_is_quick(tmp_path):
    complexity(FOUR_BARS).plot(tmp_path / "short.png")  # loads the fonts
    result = complexity(FOUR_BARS * 128)
    start = process_time()
    result.plot(tmp_path / "long.png")
    assert process_time() - start < 4
    assert (tmp_path / "long.png").stat().st_size > 20 * (tmp_path / "short.png").stat().st_size
