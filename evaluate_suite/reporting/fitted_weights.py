"""The command line of a program that fits weights and writes them as a Python module."""

import argparse
from collections.abc import Callable
from pathlib import Path

from lead_sheet.system.replacing import add_overwrite_option, confirm_replacing
from lead_sheet.system.storage import write_bytes


def fit_and_write(
    parser: argparse.ArgumentParser, argv: list[str] | None, fitted: Callable[[Path], str]
) -> None:
    """`fitted` gives the module's text, from the folder of the built datasets."""
    add = parser.add_argument
    add("--data", type=Path, default=Path("data"), help="the built datasets (default: data)")
    add("-o", "--output", type=Path, metavar="FILE", help="write the weights there, or print them")
    add_overwrite_option(parser)
    args = parser.parse_args(argv)
    if args.output:
        confirm_replacing([args.output], args.overwrite)

    module = fitted(args.data)
    if args.output:
        write_bytes(args.output, module.encode())
    else:
        print(module, end="")
