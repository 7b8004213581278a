"""Score a checkpoint on held-out tunes: `python -m evaluate_suite MODEL`."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from evaluate_suite.suite import evaluate, report_lines
from lead_sheet.errors import InputError
from lead_sheet.storage import write_bytes


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m evaluate_suite", description=__doc__)
    add = parser.add_argument
    add("model", nargs="?", default="harmonizer", help="a shipped name, a folder or a Hub id")
    add("--split", choices=("validation", "test"), default="test")
    add("--data", type=Path, default=Path("data"), help="the built datasets (default: data)")
    add("--corpus", action="append", default=[], help="for a harmonizer (default: all built)")
    add("-o", "--output", type=Path, help="also write the results to this JSON file")
    args = parser.parse_args(argv)
    try:
        results = evaluate(args.model, args.data, args.split, args.corpus)
        print("\n".join(report_lines(results)))
        if args.output:
            write_bytes(args.output, f"{json.dumps(results, default=asdict, indent=1)}\n".encode())
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
