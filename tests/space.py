"""A Space as the Hub shows it: a plain file server, a frame in another site, and visitors."""

import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

# The attributes of the frame on a Space's page.
SANDBOX = (
    "allow-downloads allow-forms allow-modals allow-pointer-lock allow-popups "
    "allow-popups-to-escape-sandbox allow-same-origin allow-scripts "
    "allow-storage-access-by-user-activation"
)
ALLOW = "autoplay; clipboard-read; clipboard-write; fullscreen; midi"
PATIENCE = 180  # seconds


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        if not self.server.interfere(self):
            super().do_GET()

    def end_headers(self):
        if self.server.is_shared:
            self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


class FileServer(ThreadingHTTPServer):
    """`paths` are those asked for. `interfere` may answer a request itself, and then gives True."""

    def __init__(self, folder, host="127.0.0.1", is_shared=False):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.address = f"http://{host}:{self.server_port}"
        self.is_shared = is_shared  # whether other sites may read its files
        self.paths = []
        self.interfere = lambda handler: False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A browser may hang up at any time."""

    def parts(self):
        """The names of the parts that were asked for."""
        files = [path.removeprefix("/parts/") for path in self.paths if path.startswith("/parts/")]
        return sorted(name.rpartition("-")[0] for name in files)


@contextmanager
def framing(space, folder):
    """The address of a page on another site that shows `space` in a frame."""
    (folder / "index.html").write_text(
        '<!DOCTYPE html><link rel="icon" href="data:,"><body style="margin: 0">'
        f'<iframe src="{space.address}/index.html" sandbox="{SANDBOX}" allow="{ALLOW}" '
        'style="width: 100vw; height: 98vh; border: 0"></iframe>'
    )
    with FileServer(folder, host="localhost") as hub:
        yield f"{hub.address}/"


class Visitor:
    """`open` loads the framing page, and `run` calls a JavaScript function within its frame."""

    def ask(self, request):
        """The engine's answer, or its error's message as `rejected`."""
        script = """async (text) => {
            const engine = await import(new URL("engine.js", location).href);
            const answer = await engine.ask(JSON.parse(text)).catch((e) => ({rejected: e.message}));
            return JSON.stringify(answer);
        }"""
        return json.loads(self.run(script, json.dumps(request)))

    def wait_for(self, script):
        """The function's first result that is true."""
        deadline = time.monotonic() + PATIENCE
        while not (result := self.run(script)):
            assert time.monotonic() < deadline, f"waited in vain for {script}"
            time.sleep(0.1)
        return result


class Chromium(Visitor):
    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE * 1000)

    def open(self, address):
        self.page.goto(address)
        self.frame = self.page.frames[1]

    def run(self, script, argument=None):
        late = f"new Promise((_, fail) => setTimeout(fail, {PATIENCE * 1000}, 'no result in time'))"
        return self.frame.evaluate(f"(it) => Promise.race([({script})(it), {late}])", argument)


class Firefox(Visitor):
    """Driven through Marionette, whose messages are JSON after their length and a colon."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self._receive()  # its greeting
        self._command("NewSession", timeouts={"script": PATIENCE * 1000})

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)) != b":":
            assert digit, "Firefox hung up"
            length += digit
        return json.loads(self.stream.read(int(length)))

    def _command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result

    def open(self, address):
        self._command("Navigate", url=address)
        self._command("SwitchToFrame", id=0)

    def run(self, script, argument=None):
        # Through the page's `eval`, or the script would import its own copies of the modules.
        call = "return window.eval(arguments[0])(arguments[1]);"
        return self._command("ExecuteScript", script=call, args=[script, argument])["value"]


def _firefox_preferences(dead_end):
    """No background traffic. Whatever is left of it goes to a port of ours that takes no calls."""
    return {
        "marionette.port": 0,  # any that is free
        "javascript.options.wasm_js_promise_integration": False,  # JSPI, which Safari lacks
        "app.normandy.enabled": False,
        "browser.region.network.url": "",
        "browser.newtabpage.enabled": False,
        "datareporting.policy.dataSubmissionEnabled": False,
        "dom.push.connection.enabled": False,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "network.dns.disablePrefetch": True,
        "network.trr.mode": 5,  # off
        "network.proxy.type": 1,  # the one below, for all but loopback
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": dead_end,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": dead_end,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
    }


@contextmanager
def firefox(program, profile):
    """A visitor with a new Firefox, whose `profile` is an empty folder."""
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        preferences = _firefox_preferences(dead_end.getsockname()[1])
        lines = [f'user_pref("{name}", {json.dumps(it)});' for name, it in preferences.items()]
        (profile / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env={"HOME": str(profile)}, **quiet) as process:
            try:
                port = profile / "MarionetteActivePort"
                deadline = time.monotonic() + PATIENCE
                while not (port.exists() and port.read_text().strip()):
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.1)
                with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
                    yield Firefox(connection)
            finally:
                process.terminate()
