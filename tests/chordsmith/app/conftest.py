import threading

import pytest

from chordsmith.app.server import listening


@pytest.fixture(scope="module")
def server():
    with listening("127.0.0.1", 0) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()
