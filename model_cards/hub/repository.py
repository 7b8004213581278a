"""A Hub repository, and the local folder that holds what it will get."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from huggingface_hub.utils import validate_repo_id

from lead_sheet.errors import InputError

Kind = Literal["model", "dataset", "space"]
SPACE_SDK = "static"  # of every Space here: the Hub only serves its files, and does so for free


def namespace_of(repository_id: str) -> str:
    """The user or organization in a Hub id. An id that the Hub would refuse is an error."""
    try:
        validate_repo_id(repository_id)
        namespace, _ = repository_id.split("/")
    except ValueError:
        raise InputError(f"{repository_id!r} is no Hub id of the form NAMESPACE/NAME") from None
    return namespace


@dataclass(frozen=True)
class Repository:
    id: str  # NAMESPACE/NAME
    type: Kind
    folder: Path

    def __post_init__(self) -> None:
        namespace_of(self.id)

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]

    @property
    def namespace(self) -> str:
        return namespace_of(self.id)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, encoding="utf-8")

    def copy(self, source: Path, patterns: Sequence[str]) -> None:
        """Copies only the files that match, so that nothing else in the owner's folder goes up."""
        for pattern in patterns:
            for path in source.glob(pattern):
                self.copy_file(path, path.relative_to(source).as_posix())

    def copy_file(self, path: Path, name: str) -> None:
        target = self.folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
