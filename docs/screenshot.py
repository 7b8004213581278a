"""Takes the README's picture of the app: `python -m docs.screenshot`. It needs Chromium."""

import shutil
import threading
from pathlib import Path

from playwright.sync_api import sync_playwright

from chordsmith.app.server import listening

PICTURE = Path(__file__).with_name("app.png")
_ANY_FREE_PORT = 0
_CHORD_TO_OPEN = 4  # its index in the example
_QUIET = ["--disable-background-networking", "--disable-component-update"]


def main() -> None:
    with listening("127.0.0.1", _ANY_FREE_PORT) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.url)
        page.locator(".harm").nth(_CHORD_TO_OPEN).click()
        page.wait_for_selector("#offers button")
        page.screenshot(path=PICTURE)
        server.shutdown()


if __name__ == "__main__":
    main()
