"""The `harmonize` command."""

import argparse
from argparse import Namespace

import chordsmith
from chordsmith.cli import text
from chordsmith.cli.batch import Batch, pass_on_new_remarks
from chordsmith.cli.options import (
    Parser,
    add_common,
    add_output,
    keywords,
)
from chordsmith.cli.output import Output, as_usage
from chordsmith.cli.versions import add_version_options, pins_and_bars, version_numbers
from chordsmith.melody.harmonizing import harmonize_in_setting
from chordsmith.melody.loaded_model import load_harmonizer
from lead_sheet.remarks import remark
from lead_sheet.sheet import LeadSheet

SUMMARY = "chords for a melody"


def _density(text: str) -> float | str:
    if text in ("fewer", "more"):
        return text
    try:
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError("give fewer, more, or a number from -1 to 1") from None


def add_options(parser: Parser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="MELODY",
        help='MusicXML, MIDI, ABC, or typed notes such as "C4 D4 E4:2 | G4:4"',
    )
    add_output(parser)
    add_common(parser, "harmonizer")
    steering = parser.add_argument_group("steering")
    add = steering.add_argument
    add(
        "--style",
        help="standards, jazz, pop, folk, blues or hymn (default: by the melody)",
    )
    add(
        "--in-key",
        metavar="KEY",
        help='the key that it is in, such as "A mixolydian" (default: by the melody)',
    )
    add("--density", type=_density, default=0, help="fewer or more changes, or -1 to 1")
    add("--per-bar", type=int, metavar="N", help="exactly N chords in each bar")
    add("--vocabulary", default="all", help='triads, sevenths, all, or chords: "G C D Em"')
    add("--adventure", type=float, default=0, help="-1 (plain) to 1 (varied and chromatic)")
    add("--keep", action="store_true", help="pin all chords that are in the file")
    add_version_options(steering)
    add("--alternatives", action="store_true", help="list other likely chords under the chart")


def run(args: Namespace) -> bool:
    wishes = keywords(args, "style density per_bar vocabulary adventure keep seed in_key")
    with as_usage():
        wishes |= pins_and_bars(args)
        steering = chordsmith.Steering(**wishes)
    output = Output(args, args.inputs)
    batch = Batch(args.inputs, args, "melody")
    numbers = version_numbers(args.versions)
    output.expect(batch, numbers)
    if any(job.sheet.notes for job in batch.jobs):  # what would fail for every tune is said once
        harmonizer = load_harmonizer(args.model)
        harmonizer.style_number(args.style)
        steering.palette(harmonizer.vocabulary)

    def versions(melody: LeadSheet) -> list[LeadSheet]:
        return harmonize_in_setting(melody, args.versions, output.setting, args.model, **wishes)

    for job, sheets in batch.each(versions):
        with batch.reporting(job.label):
            if len(sheets) < args.versions:
                remark(f"these settings leave room for only {len(sheets)} version(s)")
            for number, sheet in zip(numbers, sheets, strict=False):
                pass_on_new_remarks(job.sheet, sheet)
                more = "\n" + text.alternatives_text(sheet) if args.alternatives else ""
                output.emit(sheet, job.stem, number, more)
    return batch.failed
