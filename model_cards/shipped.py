"""What the shipped checkpoints hold beside their weights: cards, and the harmonizer's code."""

from pathlib import Path

from datasets_scripts.store import LICENCE
from model_cards.cards import card, licence
from model_cards.figures import comparisons
from modeling.remote_code import add_remote_code

_CHECKPOINTS = "chordsmith/checkpoints"


def shipped_cards(repository: Path) -> dict[Path, str]:
    """The text that each card and licence should have, in the repository with this top folder."""
    results = repository / "docs/results"
    texts = {}
    for folder in (repository / _CHECKPOINTS).iterdir():
        texts[folder / "README.md"] = card(folder, comparisons(folder, results))
        texts[folder / LICENCE] = licence(folder, folder.name)
    return texts


def renew_remote_code(repository: Path) -> None:
    """Copies `modeling` into the harmonizer's folder again, and drops unused files."""
    folder = repository / _CHECKPOINTS / "harmonizer"
    for path in folder.glob("*.py"):
        path.unlink()
    add_remote_code(folder)
