"""A musician's wishes for a harmonization, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from .arrays import Flags
from .conditions import NOT_GIVEN

_MOST_PER_BAR = 12


@dataclass(frozen=True)
class Pin:
    """A chord that is settled from one time to another, in quarter notes."""

    start: float
    end: float
    chord: int


@dataclass(frozen=True)
class Controls:
    """
    Args:
        density: from -1, half as many changes, to 1, twice as many.
        per_bar: a fixed number of chords in each bar.
        adventure: from -1, plain, to 1, reharmonized.
        allowed: for each chord, whether it may be written.
        style: an index into the configuration's styles; by default picked from the melody.
        key: the home key as `12 * mode + tonic`; by default inferred.
        minor_tonic: the tonic of the minor key that a file states, which is a strong hint.
        seed: gives a different take. Without one, the first is the likeliest.
    """

    density: float = 0
    per_bar: int | None = None
    adventure: float = 0
    allowed: Flags | None = None
    pins: Sequence[Pin] = ()
    style: int = NOT_GIVEN
    key: int = NOT_GIVEN
    minor_tonic: int = NOT_GIVEN
    seed: int | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.adventure, Real) and -1 <= self.adventure <= 1):
            raise ValueError("adventure goes from -1 (plain) to 1 (reharmonized)")
        if not (isinstance(self.density, Real) and -1 <= self.density <= 1):
            raise ValueError("density goes from -1 (fewer changes) to 1 (more)")
        if self.per_bar not in (None, *range(1, _MOST_PER_BAR + 1)):
            raise ValueError(f"chords per bar go from 1 to {_MOST_PER_BAR}")
        if self.per_bar and self.density:
            raise ValueError("choose either a density or a number of chords per bar")
        if self.seed is not None and not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise ValueError("a seed is a whole number, 0 or more")


def style_number(styles: Sequence[str] | None, style: str | None) -> int:
    """The index of a style among those that a model knows."""
    if style is None:
        return NOT_GIVEN
    known = list(styles or ())
    if style.lower() not in known:
        raise ValueError(f"unknown style {style!r}; this model knows {', '.join(known) or 'none'}")
    return known.index(style.lower())


def settles_the_key(stated_mode: str) -> bool:
    """Whether a file that states this mode is believed. Files say major for any key signature."""
    return stated_mode not in ("major", "minor")


def hinted_minor_tonic(stated_mode: str, tonic: int) -> int:
    """The `minor_tonic` for the key that a file states. One that says minor mostly means it."""
    return tonic if stated_mode == "minor" else NOT_GIVEN
