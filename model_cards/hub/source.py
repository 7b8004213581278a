"""The repository with chordsmith's source, to which the cards link and from which pip installs."""

import subprocess
from pathlib import Path

from lead_sheet.errors import InputError
from model_cards.archives import write_zip
from model_cards.hub.repository import Repository
from model_cards.links import PACKAGE, Links
from model_cards.templates import filled, with_metadata


def tracked_files() -> dict[str, Path]:
    """The files that git tracks in the working folder, so that no others of the owner's go up."""
    try:
        listing = subprocess.run(["git", "ls-files", "-z"], capture_output=True).stdout
    except FileNotFoundError:
        raise InputError("publishing the source needs git") from None
    names = listing.decode().split("\0")
    if "chordsmith/__init__.py" not in names:
        raise InputError("the source is what git tracks; run this in a checkout's top folder")
    return {name: Path(name) for name in names if Path(name).is_file()}


def stage_source(repository: Repository) -> None:
    """Every file to browse, and all of them as one archive."""
    tracked = tracked_files()
    for name, path in tracked.items():
        repository.copy_file(path, name)
    write_zip(repository.folder / PACKAGE, tracked)

    links = Links(repository.namespace)
    readme = tracked["README.md"].read_text(encoding="utf-8")
    fields = {"space": links.space, "package": links.package, "readme": readme}
    metadata = {"license": "mit", "tags": ["music", "harmony", "chords", "chordsmith"]}
    repository.write("README.md", with_metadata(metadata, filled("source.md", fields)))
