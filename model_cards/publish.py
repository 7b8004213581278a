"""Publish to the Hugging Face Hub: `python -m model_cards.publish NAMESPACE`.

The token comes from HF_TOKEN or from `hf auth login`.
"""

import argparse
import sys
from pathlib import Path

from lead_sheet.errors import InputError, command, located
from lead_sheet.system.extras import script_needs

with script_needs("publish"):
    from model_cards.hub.planning import KINDS, plan
    from model_cards.hub.releases import check_targets, stage_and_verify, upload_all
    from model_cards.hub.uploading import collect

_LINKED = ("space", "source")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m model_cards.publish", description=__doc__)
    add = parser.add_argument
    add("namespace", help="your user name or organization")
    add("--dry-run", action="store_true", help="stage and verify, but upload nothing")
    add("--public", action="store_true", help="default: private")
    add("--only", nargs="+", choices=KINDS, default=KINDS)
    add("--include", nargs="+", default=[], metavar="CORPUS", help="whatever its terms")
    add("--data", type=Path, default=Path("data"), help="the built datasets (default: data)")
    add("--folder", type=Path, default=Path("out/hub"), help="for staging (default: out/hub)")
    return parser


@command
def main(argv: list[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    if args.include and "datasets" not in args.only:
        raise InputError("--include names datasets, which --only leaves out")
    jobs = list(plan(args.namespace, args.only, args.data, args.include))
    if not jobs:
        raise InputError("there is nothing to publish")
    left_out = [kind for kind in _LINKED if kind not in args.only]
    if left_out and "models" in args.only:
        print(f"the cards link to the {' and the '.join(left_out)}, which --only leaves out")
    if not args.dry_run:
        check_targets(jobs, args.public)
    repositories = stage_and_verify(jobs, args.folder)
    if args.dry_run:
        print(f"nothing was uploaded; the folders are in {args.folder}")
    else:
        upload_all(repositories, args.public)
        with located("the collection"):
            print(f"collected at {collect(repositories, args.public)}")


if __name__ == "__main__":
    sys.exit(main())
