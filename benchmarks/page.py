"""How soon the local page follows a change of a control, beside the old release's page."""

from pathlib import Path
from tempfile import mkdtemp

from benchmarks.browser import OldPage, TodaysPage, change_times, chromium, opened
from benchmarks.installs import old_install, python_of
from benchmarks.running import running_app
from benchmarks.timing import Row, as_figures
from benchmarks.trial import OLD_RELEASE, Figures, Trial


def _times(trial: Trial, address: str, controls: type[TodaysPage]) -> dict[str, float]:
    with chromium(Path(mkdtemp(dir=trial.scratch))) as page:
        opened(page, address)
        return change_times(controls(page), trial.effort.rounds)


def local_times(trial: Trial) -> dict[str, float]:
    """The seconds for a change of each control on the page of `chordsmith app`."""
    with running_app() as address:
        return _times(trial, address, TodaysPage)


def measure(trial: Trial) -> Figures:
    with running_app(code=None, python=python_of(old_install(trial))) as address:
        old = _times(trial, address, OldPage)
    return as_figures(
        Row(f"the page redraws in another {control}", "s", ours, old[control], OLD_RELEASE, 3)
        for control, ours in local_times(trial).items()
    )
