"""A small server that sends the page, and passes its requests to `answer`."""

import ipaddress
import json
import os
import socket
import traceback
import webbrowser
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePath
from socketserver import ThreadingTCPServer
from urllib.parse import urlsplit

from chordsmith.app.answering import answer
from chordsmith.app.site import site_files
from chordsmith.app.sources import MAX_UPLOAD_BYTES
from lead_sheet.errors import InputError, located

_USUAL_PORTS = range(7860, 7960)
_MOST_BYTES = 4 * MAX_UPLOAD_BYTES  # a request may hold two files, the old and the new, in base64
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".wav": "audio/wav",
}
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    # The engraved score has its own styles and fonts within it.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "font-src data:; media-src 'self' blob:; frame-ancestors 'self'",
}
_FAILED = "chordsmith could not do that; the terminal in which it runs has the details"


def _is_address(name: str) -> bool:
    with suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return False


class Server(ThreadingTCPServer):
    """Unlike `HTTPServer`, it does not look up its own name, which would ask another host."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port
    request_queue_size = 128

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)
        self.host = host
        self.files: dict[str, bytes] = {}

    @property
    def url(self) -> str:
        """Where a browser on this computer finds it."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        name = f"[{host}]" if ":" in host else host
        return f"http://{name}:{self.server_address[1]}/"

    def is_called(self, name: str) -> bool:
        """Another site could point a name of its own at this computer, and so is not served."""
        computer = socket.gethostname().lower()
        own_names = ("localhost", self.host.lower(), computer, f"{computer}.local")
        return name in own_names or _is_address(name)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # it would hold each answer back for 40 ms
    timeout = 60  # seconds

    def _send(self, body: bytes, suffix: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _TYPES[suffix])
        self.send_header("Content-Length", str(len(body)))
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _is_from_the_page(self) -> bool:
        host = self.headers.get("Host", "")
        origin = self.headers.get("Origin")
        try:
            is_own_name = self.server.is_called(urlsplit(f"//{host}").hostname or "")
            return is_own_name and (origin is None or urlsplit(origin).netloc == host)
        except ValueError:
            return False

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        if not self._is_from_the_page():
            self.send_error(HTTPStatus.FORBIDDEN, "open the page by this computer's address")
        elif name not in self.server.files:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self._send(self.server.files[name], PurePath(name).suffix)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        # Another site's page cannot send JSON here without asking first, which is refused.
        if not self._is_from_the_page() or self.headers.get_content_type() != "application/json":
            self.send_error(HTTPStatus.FORBIDDEN, "only chordsmith's own page may ask")
        elif self.path != "/answer":
            self.send_error(HTTPStatus.NOT_FOUND)
        elif not length.isdecimal():
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif int(length) > _MOST_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            self._send(self._answer(self.rfile.read(int(length))).encode(), ".json")

    def _answer(self, request: bytes) -> str:
        try:
            return answer(request.decode())
        except Exception:  # the page must hear of it, or it would send the same request again
            traceback.print_exc()
            return json.dumps({"error": _FAILED})

    def handle(self) -> None:
        with suppress(ConnectionError):  # a page that is closed does not wait for its answer
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Visitors and their requests are not recorded."""


def listening(host: str, port: int | None) -> Server:
    """A server with its files, on `port` or else on the first usual one that is free."""
    ports = _USUAL_PORTS if port is None else [port]
    for number in ports:
        try:
            with located(f"cannot listen on {host} at port {number}"):
                server = Server(host, number)
            break
        except InputError:
            if number == ports[-1]:
                raise
    server.files = site_files()
    return server


def serve(host: str, port: int | None = None, open_browser: bool = False) -> None:
    """Runs until it is interrupted."""
    with listening(host, port) as server, suppress(KeyboardInterrupt):
        print(f"chordsmith is at {server.url} (Ctrl-C stops it)", flush=True)
        if open_browser:
            webbrowser.open(server.url)
        server.serve_forever()
