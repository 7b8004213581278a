"""Gold-MSI scores, from a file of items that the researcher supplies."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from evaluate_suite.study.spreadsheet import read_table
from lead_sheet.errors import InputError

STEPS = 7
_AGREEMENT = ("1 (completely disagree)", "2", "3", "4", "5", "6", "7 (completely agree)")
_YES, _NO = ("1", "yes", "y", "true", "x"), ("", "0", "no", "n", "false")


@dataclass(frozen=True)
class Item:
    id: str
    text: str
    scales: tuple[str, ...]
    reverse: bool
    options: tuple[str, ...]


def read_items(path: Path) -> list[Item]:
    items: dict[str, Item] = {}
    for line, row in read_table(path, ("id", "text", "scales")):
        reverse = row.get("reverse", "").lower()
        options = (
            tuple(map(str.strip, row["options"].split("|"))) if row.get("options") else _AGREEMENT
        )
        if (
            not row["id"]
            or row["id"] in items
            or reverse not in _YES + _NO
            or len(options) != STEPS
        ):
            wanted = "an id of its own, yes or no under reverse, and seven options or none"
            raise InputError(f"{path}: line {line}: an item needs {wanted}")
        scales = tuple(filter(None, map(str.strip, re.split("[|;,]", row["scales"]))))
        items[row["id"]] = Item(row["id"], row["text"], scales, reverse in _YES, options)
    return list(items.values())


def scores(items: Sequence[Item], answers: Mapping[str, int]) -> dict[str, int]:
    """The sum of each scale whose items were all answered."""
    totals = Counter[str]()
    for item in items:
        answer = answers.get(item.id, 0)
        totals.update(dict.fromkeys(item.scales, STEPS + 1 - answer if item.reverse else answer))
    incomplete = {scale for item in items if item.id not in answers for scale in item.scales}
    return {scale: total for scale, total in totals.items() if scale not in incomplete}
