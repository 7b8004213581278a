"""Time everything beside its alternative: `python -m benchmarks --archives DIR`."""

import argparse
import json
import os
import platform
import sys
import tempfile
import traceback
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from time import perf_counter

from benchmarks.running import ROOT, run_python
from benchmarks.trial import FULL, QUICK, Figures, Trial
from lead_sheet.errors import InputError, command
from lead_sheet.system.extras import needs
from lead_sheet.system.replacing import add_overwrite_option, confirm_replacing
from lead_sheet.system.storage import write_bytes

# Each is a module here with a function `measure`. It is imported when its turn comes, so that
# `training` runs on a machine that has few libraries.
PARTS = ("targets", "training", "release", "features", "installs", "page", "space")
_PACKAGES = ("chord_tokenizer", "chordsmith", "lead_sheet", "modeling")  # that commands import


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    if info.exists():
        for line in info.read_text().splitlines():
            if "model name" in line:
                return line.partition(": ")[2]
    return platform.processor()


def _hardware() -> str:
    with needs("dev"):
        import torch

    gpu = torch.cuda.get_device_name() if torch.cuda.is_available() else "no GPU"
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return f"{cores} cores of {_processor()}, {gpu}; Python {platform.python_version()}"


def _measured(part: str, trial: Trial) -> Figures:
    """The part's figures, which are printed too."""
    print(f"== {part}", flush=True)
    start = perf_counter()
    with needs("dev"):
        figures: Figures = import_module(f"benchmarks.{part}").measure(trial)
    for row in figures.get("rows", ()):
        comparison = f"{row['ratio']:.2f} x {row['alternative']}"
        print(f"{row['job']}: {row['ours']:.4g} {row['unit']}, {comparison}")
    for name in figures.keys() - {"rows"}:
        print(f"{name}: {figures[name]}")
    print(f"that took {perf_counter() - start:.0f} s", flush=True)
    return figures


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, default=PARTS)
    add(
        "--archives",
        type=Path,
        help="holds openewld.tar.gz and ireal.tar.gz; else they are downloaded",
    )
    add("--data", type=Path, default=Path("data"), help="the built datasets, for training")
    add("--peak-tflops", type=float, help="the GPU's, in bf16: adds the share of it that is used")
    add("--quick", action="store_true", help="the fewest rounds and tunes, to see that it runs")
    add("-o", "--output", type=Path, help="write the figures as JSON")
    add_overwrite_option(parser)
    add("--update", action="store_true", help="keep the output's figures of the other parts")
    return parser


def _earlier_figures(args: argparse.Namespace) -> dict[str, Figures]:
    """Those that stay in the output file. Each part's say in which run they were measured."""
    if args.update and (args.quick or not args.output):
        raise InputError("--update needs -o, and does not go with --quick")
    if args.update and args.output.exists():
        return dict(json.loads(args.output.read_bytes()).get("parts", {}))
    if args.output:
        confirm_replacing([args.output], args.overwrite)
    return {}


@command
def main() -> None:
    args = _parser().parse_args()
    results = _earlier_figures(args)
    run = {"started": datetime.now(UTC).isoformat(timespec="seconds"), "hardware": _hardware()}
    run_python("-m", "compileall", "-q", "-x", "checkpoints", *(ROOT / name for name in _PACKAGES))
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        effort = QUICK if args.quick else FULL
        trial = Trial(Path(scratch), effort, args.archives, args.data, args.peak_tflops)
        for part in args.only:
            try:
                results[part] = {"run": run} | _measured(part, trial)
            except InputError as error:
                print(f"error: {error}", file=sys.stderr)
                failed.append(part)
            except Exception:  # the other parts take minutes, and are not given up for this one
                traceback.print_exc()
                failed.append(part)
            if args.output and results:
                text = json.dumps({"parts": results}, indent=1)
                write_bytes(args.output, f"{text}\n".encode())
    if failed:
        raise InputError(f"not all was measured; to add it, use --update --only {' '.join(failed)}")


if __name__ == "__main__":
    sys.exit(main())
