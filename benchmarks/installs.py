"""The size of the base install, today and in the old release. pip really installs both."""

import shutil
import subprocess
import sysconfig
import venv
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

from benchmarks.running import ROOT, run_python
from benchmarks.timing import Row, as_figures
from benchmarks.trial import OLD_RELEASE, Figures, Trial

_LARGEST_TO_NAME = 8


def _path_in(folder: Path, name: str) -> Path:
    """Where the environment in `folder` keeps its "scripts" or its "purelib"."""
    return Path(sysconfig.get_path(name, "venv", {"base": str(folder)}))


def python_of(folder: Path) -> Path:
    return _path_in(folder, "scripts") / "python"


def _installed(code: Path, folder: Path) -> Path:
    """A fresh environment with the project and what it needs, and not even pip besides."""
    venv.create(folder, symlinks=True)
    run_python("-m", "pip", "--python", python_of(folder), "install", code, code=None)
    return folder


def old_install(trial: Trial) -> Path:
    """The environment of the old release, which is installed once in a run."""
    folder = trial.scratch / "old-install"
    return folder if folder.exists() else _installed(trial.old_code, folder)


def _new_install(trial: Trial) -> Path:
    """pip builds in the folder that it is given, so it gets a copy of the checkout's files."""
    copy = trial.scratch / "new-code"
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return _installed(copy, trial.scratch / "new-install")


def package_sizes(site: Path) -> dict[str, float]:
    """The megabytes of each installed package's files, compiled ones included, largest first."""
    sizes = {}
    for package in distributions(path=[str(site)]):
        paths = {Path(file.locate()) for file in package.files or ()}
        sizes[package.name] = sum(path.stat().st_size for path in paths if path.is_file()) / 1e6
    return dict(sorted(sizes.items(), key=lambda item: -item[1]))


def measure(trial: Trial) -> Figures:
    with ThreadPoolExecutor() as pool:  # nothing is timed, so they may share the machine
        folders = list(pool.map(lambda install: install(trial), (_new_install, old_install)))
    new, old = (package_sizes(_path_in(folder, "purelib")) for folder in folders)
    row = Row("the base install", "MB", sum(new.values()), sum(old.values()), OLD_RELEASE, target=2)
    return as_figures([row]) | {"largest": dict(list(new.items())[:_LARGEST_TO_NAME])}
