"""The `chordsmith` program. Exit status: 0, 1 for a bad input, 2 for bad usage."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from chordsmith import __version__
from chordsmith.cli.batch import UsageError, tell, tell_remarks
from lead_sheet.errors import InputError, escape_what_cannot_be_printed
from lead_sheet.remarks import collected_remarks

_BAD_INPUT = 1
_BAD_USAGE = 2
_INTERRUPTED = 130  # as a shell reports SIGINT
_PIPE_CLOSED = 141  # and SIGPIPE
# Each is a module of `chordsmith.cli.commands`.
_COMMANDS = (
    "harmonize",
    "reharmonize",
    "analyse",
    "suggest",
    "generate",
    "complexity",
    "convert",
    "app",
)


def _parser(names: Sequence[str]) -> ArgumentParser:
    """The parser of the commands with these names. The others are not imported."""
    parser = ArgumentParser("chordsmith", description="Harmony models for musicians.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in names:
        command = import_module(f"chordsmith.cli.commands.{name}")
        summary = command.SUMMARY
        sentence = f"{summary[0].upper()}{summary[1:]}."
        own_parser = commands.add_parser(name, help=summary, description=sentence)
        command.add_options(own_parser)
        own_parser.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    escape_what_cannot_be_printed()
    atexit.register(gc.freeze)  # Python then leaves without searching every object for garbage
    words = sys.argv[1:] if argv is None else argv
    opens_with_command = bool(words) and words[0] in _COMMANDS
    args = _parser(words[:1] if opens_with_command else _COMMANDS).parse_args(words)
    try:
        with collected_remarks() as remarks:  # those that belong to no tune of a batch
            failed = args.run(args)
            if "opened_output" in args:  # an `Output`, which may have gathered tunes for a PDF
                args.opened_output.write_books()
        tell_remarks(remarks)
        sys.stdout.flush()
    except (UsageError, InputError) as error:
        tell(f"error: {error}")
        return _BAD_USAGE if isinstance(error, UsageError) else _BAD_INPUT
    except KeyboardInterrupt:
        tell("stopped")
        return _INTERRUPTED
    except OSError as error:  # of standard output; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # as after `| head`
            return _PIPE_CLOSED
        tell(f"error: {error.strerror or error}")
        return _BAD_INPUT
    return _BAD_INPUT if failed else 0
