"""Timing in Chromium, from a change of a control until the new score is on the screen."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.inputs import melody
from lead_sheet.errors import InputError

# Each control's values, in the order in which they are chosen. The first choice is not timed.
CHANGES = {
    "key": ("2", "4", "5", "-2", "-5", "-3"),  # semitones; this keeps the chords
    "style": ("jazz", "folk", "standards", "pop", "jazz", "folk"),  # and this asks the harmonizer
}
_PATIENCE = 300_000  # milliseconds
_SETTLING = 100  # milliseconds between two changes, in which the page stores its work
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Notes the page's time of the next input, and of the first frame after it that has other chords.
WATCH = """patience => {
  const chords = () => [...document.querySelectorAll("#music .harm, .choosable .harm")]
    .map((symbol) => symbol.textContent).join();
  const before = chords();
  let start;
  for (const name of ["input", "mousedown"]) {
    addEventListener(name, (event) => (start ??= event.timeStamp), { capture: true, once: true });
  }
  window.redrawn = new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      if ([before, ""].includes(chords())) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve([start ?? 0, performance.now()])));
    });
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    setTimeout(() => reject(new Error("the score was not drawn")), patience);
  });
}"""


@contextmanager
def chromium(profile: Path) -> Iterator[Page]:
    """A laptop's window. What the browser stores stays in the folder `profile`."""
    program = shutil.which("chromium")
    if not program:
        raise InputError("this needs chromium on the PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch_persistent_context(
            profile, executable_path=program, args=_QUIET, viewport={"width": 1366, "height": 900}
        ) as context,
    ):
        page = context.new_page()
        page.set_default_timeout(_PATIENCE)
        yield page


def _drawn(page: Page) -> tuple[float, float]:
    start, end = page.evaluate("window.redrawn")
    return start / 1000, end / 1000


def opened(page: Page, address: str) -> float:
    """Goes to the page, and gives the seconds until it shows a score."""
    page.add_init_script(f"({WATCH})({_PATIENCE})")
    page.goto(address, wait_until="domcontentloaded")
    return _drawn(page)[1]


def redrawn(page: Page, act: Callable[[], object]) -> tuple[float, float]:
    """When `act` gives its input, and when the new score shows, in seconds since `opened` began."""
    page.evaluate(WATCH, _PATIENCE)
    act()
    return _drawn(page)


class TodaysPage:
    """The controls of the page, whether it runs locally or as a Space."""

    def __init__(self, page: Page) -> None:
        self.page = page

    def enter(self, notes: str) -> None:
        self.page.fill("[name=text]", notes)

    def choosing(self, control: str, value: str) -> Callable[[], object]:
        """Gets ready to change the control, and returns what then changes it."""
        menu = "#key" if control == "key" else "select[name=style]"
        return partial(self.page.select_option, menu, value)


class OldPage(TodaysPage):
    """The same controls on the old release's Gradio page."""

    _KEYS = dict(zip(CHANGES["key"], ("D", "E", "F", "Bb", "G", "A"), strict=True))

    def enter(self, notes: str) -> None:
        self.page.get_by_role("button", name="Key, tempo and band").first.click()
        self.page.get_by_label("Melody").first.fill(notes)
        self.page.get_by_role("button", name="Harmonize", exact=True).last.click()

    def choosing(self, control: str, value: str) -> Callable[[], object]:
        label, entry = ("Move to key", self._KEYS[value]) if control == "key" else ("Style", value)
        self.page.get_by_label(label, exact=True).first.click()
        return self.page.get_by_role("option", name=entry, exact=True).click


def change_times(controls: TodaysPage, rounds: int) -> dict[str, float]:
    """The median seconds that each of `CHANGES` takes on a melody of 32 bars."""
    page = controls.page
    redrawn(page, partial(controls.enter, melody(32)))
    medians = {}
    for control, values in CHANGES.items():
        times = []
        for value in values[: 2 * rounds]:
            page.wait_for_timeout(_SETTLING)
            start, end = redrawn(page, controls.choosing(control, value))
            times.append(end - start)
        medians[control] = median(times[1:])
    return medians
