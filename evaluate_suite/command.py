"""How the evaluation commands end."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from lead_sheet.errors import InputError

Arguments = ParamSpec("Arguments")


def command(run: Callable[Arguments, None]) -> Callable[Arguments, int]:
    """Gives an exit status: 0, or 1 with a one-line message for bad input."""

    @wraps(run)
    def main(*args: Arguments.args, **kwargs: Arguments.kwargs) -> int:
        try:
            run(*args, **kwargs)
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
        return 0

    return main
