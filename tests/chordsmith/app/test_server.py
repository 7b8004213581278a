"""The local server answers its own page, and no other site."""

import json
import socket
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from chordsmith.app.server import listening
from chordsmith.app.work import Work
from chordsmith.cli.main import main
from tests.music import EXAMPLE

JSON = {"Content-Type": "application/json"}


def sent(server, method, path, body=None, headers=()):
    connection = HTTPConnection(*server.server_address)
    connection.request(method, path, body, dict(headers))
    with connection.getresponse() as response:
        return response.status, response.read()


def wish(name, value=None):
    request = {"ask": "wish", "wish": {"name": name, "value": value}, "isNarrow": False}
    return json.dumps(request | {"work": Work().changes_from(None)})


@pytest.mark.parametrize(
    "headers",
    [
        JSON | {"Origin": "https://other.example"},
        JSON | {"Origin": "http://127.0.0.1:1"},
        JSON | {"Origin": "null"},
        JSON | {"Host": "other.example", "Origin": "http://other.example"},
        {"Content-Type": "text/plain"},
    ],
)
def test_another_sites_request_is_refused(server, headers):
    assert sent(server, "POST", "/answer", wish("draw"), headers)[0] == 403
    assert sent(server, "POST", "/answer", wish("draw"), JSON)[0] == 200


def test_only_the_pages_files_are_sent_and_only_under_this_computers_names(server):
    assert sent(server, "GET", "/?from=bookmark", headers={"Host": "localhost"})[0] == 200
    assert sent(server, "GET", "/", headers={"Host": "other.example"})[0] == 403
    for path in ("/../server.py", "/types.d.ts", "//etc/hostname"):
        assert sent(server, "GET", path)[0] == 404


def test_a_request_that_is_too_large_is_refused_unread(server):
    assert sent(server, "POST", "/answer", None, JSON | {"Content-Length": "9" * 10})[0] == 413


def test_a_request_that_makes_no_sense_gets_a_message_and_the_server_goes_on(server):
    status, body = sent(server, "POST", "/answer", "[", JSON)
    assert status == 200 and "could not do that" in json.loads(body)["error"]
    assert "view" in json.loads(sent(server, "POST", "/answer", wish("draw"), JSON)[1])


def test_ten_people_open_the_same_file_at_once(server):
    file = {"name": EXAMPLE.name, "data": b64encode(EXAMPLE.read_bytes()).decode()}
    request = server, "POST", "/answer", wish("open", file), JSON
    with ThreadPoolExecutor(10) as pool:
        bodies = {body for _, body in pool.map(lambda _: sent(*request), range(10))}
    (body,) = bodies
    assert json.loads(body)["view"]["title"] == "Evening Ferry"


def test_a_port_that_is_taken_is_passed_over_unless_it_was_asked_for(monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr("chordsmith.app.server._USUAL_PORTS", [port, 0])
        with listening("127.0.0.1", None) as other:
            assert other.server_address[1] != port
        assert main(["app", "--port", str(port)]) == 1
    assert f"cannot listen on 127.0.0.1 at port {port}" in capsys.readouterr().err
