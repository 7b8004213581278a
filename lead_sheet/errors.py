"""The one exception for input that cannot be used."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, symbol or setting is unusable; the message says which, and why."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` (a file, a tune, a bar) in front of any input or file error raised inside."""
    prefix = "" if place is None else f"{place}: "
    try:
        yield
    except InputError as error:
        raise InputError(f"{prefix}{error}") from None
    except BrokenPipeError:  # the reader of our output has left, which is no fault of the input
        raise
    except OSError as error:
        raise InputError(f"{prefix}{error.strerror or error}") from None
