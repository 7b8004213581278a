"""The staged Space, sent by a plain file server and shown in a frame as the Hub shows it."""

import io
import json
import shutil
from base64 import b64decode, b64encode
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from xml.etree import ElementTree

import pytest
from huggingface_hub import SpaceCard
from pypdf import PdfReader

from chordsmith import read, write
from chordsmith.app.answering import answer
from chordsmith.app.menus import examples
from chordsmith.cli.main import main
from lead_sheet.formats.table import FORMATS
from model_cards.hub.repository import Repository
from model_cards.space.staging import MANIFEST, stage_space
from tests.music import ROOT
from tests.space import Chromium, FileServer, Visitor, firefox, framing

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="needs Node.js and npm")

FIRST_PARTS = ["chordsmith", "libraries", "onnxruntime", "python", "verovio"]
WALTZ = "3/4 D4 | G4:2 Bb4 | A4:1.5 G4:0.5 F#4 | G4:3~ | G4 r D5 | Eb5:2 C5 | D5 A4 F#4 | G4:3"
CHARTS = [
    "| Cmaj7 | Em7 A7 | Dm7 | G7 | Cmaj7 | Gm7 C7 | Fmaj7 | Bb7 |",
    "3/4 | Cm | Fm7 | Bb7 | Eb/G | Abmaj7 | Dm7b5 | G7b9 | Cm |",
]
DRAW = {"name": "draw"}
HEAR_PROGRESS = """async () => {
    const engine = await import(new URL("engine.js", location).href);
    window.heard = [];
    engine.onProgress((text, share) => heard.push([text, share]));
}"""
IS_NEW = "() => document.documentElement.hasAttribute('data-new')"
IS_DRAWN = "() => Boolean(document.querySelector('#music svg'))"


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    repository = Repository("ann/chordsmith", "space", tmp_path_factory.mktemp("space"))
    stage_space(repository)
    return repository.folder


@pytest.fixture(scope="module")
def opening(staged):
    return json.loads((staged / "opening-wide.json").read_text())["work"]


@dataclass
class Musician:
    """Makes the page's requests of the Space's engine, and keeps the work as the page does."""

    visitor: Visitor
    work: dict

    def ask(self, kind, **details):
        found = self.visitor.ask({"ask": kind, "work": self.work, **details})
        assert not {"error", "rejected"} & set(found), found
        return found

    def wish(self, name, value=None, **controls):
        self.work = self.work | {"controls": self.work["controls"] | controls}
        found = self.ask("wish", wish={"name": name, "value": value}, isNarrow=False)
        self.work = self.work | found["changes"]
        return found["view"]

    def record(self):
        return json.loads(b64decode(self.ask("download", format="json")["data"]))


@contextmanager
def chromium_that_stores(browser, profile):
    """Playwright turns off the separate storage that frames in other sites get. This keeps it."""
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    # In place of Playwright's own list, of which these are the ones that call other hosts.
    features = "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints"
    quiet.append(f"--disable-features={features},PreconnectToSearch")
    with browser.browser_type.launch_persistent_context(
        profile, executable_path=shutil.which("chromium"), args=quiet
    ) as context:
        yield Chromium(context)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def visitor(request, staged, tmp_path_factory):
    """Neither browser has SharedArrayBuffer. Chromium refuses storage, and Firefox has no JSPI."""
    with FileServer(staged) as space, framing(space, tmp_path_factory.mktemp("hub")) as address:
        if request.param == "chromium":
            with request.getfixturevalue("browser").new_context() as context:
                visitor = Chromium(context)
                visitor.open(address)
                assert visitor.run("() => caches.keys().then(() => false, () => true)")
                assert visitor.run("() => typeof SharedArrayBuffer") == "undefined"
                yield visitor
            return
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        if not program:
            pytest.skip("needs firefox-esr or firefox on the PATH")
        with firefox(program, tmp_path_factory.mktemp("firefox")) as visitor:
            visitor.open(address)
            assert visitor.run("() => typeof WebAssembly.Suspending") == "undefined"
            assert visitor.run("() => typeof SharedArrayBuffer") == "undefined"
            yield visitor


@pytest.fixture
def musician(visitor, opening):
    return Musician(visitor, opening)


@pytest.fixture
def command(capsys):
    def printed_record(*words):
        capsys.readouterr()
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return printed_record


def chords(record, *fields):
    found = [[chord[name] for name in ("start", "symbol", *fields)] for chord in record["chords"]]
    assert len(found) > 3
    return found


def upload(path):
    return {"name": path.name, "data": b64encode(path.read_bytes()).decode()}


@pytest.fixture(scope="module")
def melodies(tmp_path_factory):
    """Files in several formats, with a pickup, minor keys and triple time among them."""
    folder = tmp_path_factory.mktemp("melodies")
    write(read(WALTZ), folder / "waltz.mid")
    write(read(examples()[2].source.text), folder / "song.mxl")
    (folder / "air.abc").write_text(examples()[1].source.text + "% café\n", "windows-1252")
    return [ROOT / "examples/evening-ferry.musicxml", *sorted(folder.iterdir())]


def test_it_harmonizes_as_the_command_line_does(musician, command, melodies):
    for path in melodies:
        musician.wish("open", upload(path), adventure="0")
        assert chords(musician.record()) == chords(command("harmonize", path))
    musician.wish("seed", "3", adventure="0.6")
    wanted = command("harmonize", melodies[-1], "--adventure", 0.6, "--seed", 3)
    assert chords(musician.record()) == chords(wanted)


@pytest.mark.parametrize("chart", CHARTS)
def test_it_reharmonizes_suggests_and_analyses_as_the_command_line_does(musician, command, chart):
    offers = musician.wish("open", {"text": chart}, tool="compose")["suggestions"]
    suggestions = command("suggest", chart, "--top", len(offers))["suggestions"]
    assert [offer["symbol"] for offer in offers] == [each["symbol"] for each in suggestions]

    musician.wish("tool", "analyse")
    marks = ("numeral", "local_key", "scale")
    assert chords(musician.record(), *marks) == chords(command("analyse", chart), *marks)

    musician.wish("reharmonize", tool="reharmonize", amount="0.8", seed="2")
    wanted = command("reharmonize", chart, "--amount", 0.8, "--seed", 2)
    assert chords(musician.record()) == chords(wanted)


@pytest.mark.parametrize(("form", "seed"), [("AABA", "1"), ("blues", "7")])
def test_a_seed_gives_the_command_lines_chorus(musician, command, form, seed):
    musician.wish("open", {"text": CHARTS[0]})
    musician.wish("generate", tool="compose", form=form, chorus_seed=seed)
    wanted = command("generate", "--form", form, "--key", "C", "--seed", seed)
    assert chords(musician.record()) == chords(wanted)


def test_every_download_is_the_local_apps(musician):
    musician.wish("open", {"text": WALTZ}, arrange="piano", diagrams="guitar")
    for name in FORMATS:
        request = {"ask": "download", "format": name, "work": musician.work}
        wanted = json.loads(answer(json.dumps(request)))
        found = musician.ask("download", format=name)
        assert (found["name"], found["notes"]) == (wanted["name"], wanted["notes"])
        content, wanted_content = b64decode(found["data"]), b64decode(wanted["data"])
        if name in ("html", "pdf", "svg"):  # another version of verovio may draw a little otherwise
            assert len(content) == pytest.approx(len(wanted_content), rel=0.1)
            assert content[:8] == wanted_content[:8]
            assert content.count(b'class="note"') == wanted_content.count(b'class="note"')
        else:
            assert content == wanted_content, name
        if name == "svg":
            ElementTree.fromstring(content)


def test_a_pdf_has_the_letters_of_other_scripts_or_says_which_it_lacks(musician):
    musician.wish("open", {"text": f"Песня שיר\n{CHARTS[0]}"})
    found = musician.ask("download", format="pdf")
    [page] = PdfReader(io.BytesIO(b64decode(found["data"]))).pages
    assert "Песня" in page.extract_text() and found["notes"] == []
    musician.wish("open", {"text": f"歌\n{CHARTS[0]}"})
    assert "boxes in place of" in musician.ask("download", format="pdf")["notes"][0]


@pytest.mark.parametrize("controls", [{"accompaniment": "swing"}, {"arrange": "satb"}])
def test_every_player_sounds_although_the_soundfont_is_cut_down(musician, controls):
    musician.wish("open", {"text": WALTZ}, **controls)
    wanted = json.loads(answer(json.dumps({"ask": "sound", "work": musician.work})))
    assert musician.ask("sound") == wanted


def test_bad_input_and_a_fault_are_refused_and_it_goes_on(musician):
    wish = {"name": "open", "value": {"text": "| C | Hm9x |"}}
    request = {"ask": "wish", "work": musician.work, "wish": wish, "isNarrow": False}
    refusal = musician.visitor.ask(request)
    assert "Hm9x" in refusal["error"] and refusal == json.loads(answer(json.dumps(request)))
    assert "KeyError" in musician.visitor.ask({})["error"]
    assert musician.wish("draw")["chords"]


def test_a_control_of_the_page_redraws_the_score(visitor):
    visitor.wait_for(IS_DRAWN)
    visitor.run("""() => {
        const menu = document.querySelector("#key");
        window.before = document.querySelector("#music").textContent;
        menu.value = "3";
        menu.dispatchEvent(new Event("input", {bubbles: true}));
        menu.dispatchEvent(new Event("change", {bubbles: true}));
    }""")
    visitor.wait_for("() => document.querySelector('#music').textContent !== window.before")


def test_parts_come_when_needed_are_kept_and_work_offline(staged, opening, browser, tmp_path):
    site = shutil.copytree(staged, tmp_path / "site")
    with (
        FileServer(site) as space,
        framing(space, tmp_path) as address,
        chromium_that_stores(browser, tmp_path / "profile") as visitor,
    ):
        asked = []
        visitor.page.context.on("request", lambda request: asked.append(request.url))
        visitor.open(address)
        visitor.wait_for("() => Boolean(navigator.serviceWorker.controller)")
        musician = Musician(visitor, opening)
        musician.wish("draw")
        assert space.parts() == FIRST_PARTS

        visitor.run(HEAR_PROGRESS)
        first = musician.wish("adventure", "0.5")
        assert space.parts() == sorted([*FIRST_PARTS, "model-harmonizer"])
        heard = visitor.run("() => heard")
        shares = [share for text, share in heard if text.startswith("Loading")]
        assert len(shares) > 1 and shares == sorted(shares) and heard[-1][0] == ""
        assert any("harmonizer" in text for text, _ in heard)
        musician.ask("download", format="pdf")
        musician.ask("sound")
        assert space.parts() == sorted([*FIRST_PARTS, "model-harmonizer", "pdf", "sound"])

        assert any("/parts/" in url for url in asked)  # so the worker's requests are seen too
        own = (f"{space.address}/", f"blob:{space.address}/", "data:")
        assert [url for url in asked if not url.startswith(own)] == [address]

        # A new upload: another page, and another file for one part.
        page = site / "index.html"
        page.write_text(page.read_text().replace("<html", "<html data-new"))
        manifest = json.loads((site / MANIFEST).read_text())
        old_path = manifest["parts"]["model-harmonizer"]["path"]
        manifest["parts"]["model-harmonizer"]["path"] = "parts/model-harmonizer-new.bin"
        (site / old_path).rename(site / "parts/model-harmonizer-new.bin")
        (site / MANIFEST).write_text(json.dumps(manifest))
        space.paths.clear()
        visitor.open(address)
        assert Musician(visitor, opening).wish("adventure", "0.5") == first
        assert visitor.run(IS_NEW)
        assert space.parts() == ["model-harmonizer"]
        assert not visitor.run("(path) => caches.match(path).then(Boolean)", old_path)

        space.interfere = lambda handler: True  # hangs up without an answer
        visitor.open(address)
        visitor.wait_for(IS_DRAWN)
        assert visitor.run(IS_NEW)
        assert Musician(visitor, opening).wish("adventure", "0.5") == first


def test_the_example_plays_before_any_part_has_come_and_downloads_are_tried_again(
    staged, opening, browser, tmp_path
):
    def send_half(handler):
        content = (staged / handler.path.lstrip("/")).read_bytes()
        handler.send_response(HTTPStatus.OK)
        handler.end_headers()
        handler.wfile.write(content[: len(content) // 2])

    def redirect(handler):
        """As the Hub does for large files."""
        handler.send_response(HTTPStatus.FOUND)
        handler.send_header("Location", storage.address + handler.path)
        handler.end_headers()

    def for_parts(act):
        return lambda handler: handler.path.startswith("/parts/") and (act(handler) or True)

    with (
        FileServer(staged) as space,
        FileServer(staged, host="localhost", is_shared=True) as storage,
        framing(space, tmp_path) as address,
        browser.new_context() as context,
    ):
        space.interfere = for_parts(send_half)
        visitor = Chromium(context)
        visitor.open(address)
        visitor.frame.click("#play")
        visitor.wait_for("() => document.querySelector('audio').currentTime > 0")
        visitor.frame.click("#play")
        request = {"ask": "wish", "work": opening, "wish": DRAW, "isNarrow": False}
        assert "Could not download" in visitor.ask(request)["rejected"]

        space.interfere = for_parts(lambda handler: handler.send_error(HTTPStatus.NOT_FOUND))
        assert "Reload the page" in visitor.ask(request)["rejected"]

        space.interfere = for_parts(redirect)
        assert visitor.ask(request)["view"]["chords"]
        assert storage.parts() == FIRST_PARTS


def worker_after(line, staged):
    """For a server's `interfere`: the worker runs this line first, as if in a lesser browser."""

    def send(handler):
        if handler.path != "/engine/worker.js":
            return False
        handler.send_response(HTTPStatus.OK)
        handler.send_header("Content-Type", "text/javascript")
        handler.end_headers()
        handler.wfile.write(line.encode() + (staged / "engine/worker.js").read_bytes())
        return True

    return send


def test_a_worker_that_crashes_is_replaced(staged, opening, page, tmp_path):
    request = {"ask": "wish", "work": opening, "wish": {"name": "harmonize"}, "isNarrow": False}
    run_out_of_memory = """() => {
        Uint32Array.from = () => { throw new RangeError("out of memory"); };
    }"""
    with FileServer(staged) as space, framing(space, tmp_path) as address:
        visitor = Chromium(page.context)
        visitor.open(address)
        first = visitor.ask(request)
        [worker] = visitor.page.workers
        worker.evaluate(run_out_of_memory)
        assert first["view"]["chords"] and visitor.ask(request) == first
        assert worker not in visitor.page.workers


def test_a_request_that_meets_a_second_crash_is_refused(staged, page, tmp_path):
    with FileServer(staged) as space, framing(space, tmp_path) as address:
        space.interfere = worker_after("WebAssembly.validate = () => Array(-1);", staged)
        visitor = Chromium(page.context)
        visitor.open(address)
        assert "could not finish that" in visitor.ask({})["error"]


@pytest.mark.parametrize("lack", ["WebAssembly", "a feature of WebAssembly"])
def test_a_browser_that_cannot_run_it_is_told_so(staged, page, tmp_path, lack):
    with FileServer(staged) as space, framing(space, tmp_path) as address:
        if lack == "WebAssembly":
            page.context.add_init_script("delete globalThis.WebAssembly")
        else:
            space.interfere = worker_after("WebAssembly.validate = () => false;", staged)
        visitor = Chromium(page.context)
        visitor.open(address)
        visitor.frame.get_by_text("This browser cannot run chordsmith's models").wait_for()
        assert visitor.run(IS_DRAWN)
        assert "Use a recent Chrome" in visitor.ask({})["rejected"]


def test_the_card_makes_it_a_static_space_and_the_licences_go_along(staged):
    card = SpaceCard.load(staged / "README.md")
    assert card.data["sdk"] == "static" and (staged / card.data["app_file"]).is_file()
    assert "ann/harmonizer" in card.data["models"]
    assert len(card.data["short_description"]) <= 60  # the Hub refuses a longer one
    for work, words in [
        ("pyodide", "Mozilla Public License"),
        ("onnxruntime", "Microsoft"),
        ("verovio", "LESSER GENERAL PUBLIC LICENSE"),
        ("soundfont", "GNU GENERAL PUBLIC LICENSE"),
        ("numpy", "NumPy Developers"),
        ("model-harmonizer", "wikifonia"),
    ]:
        texts = [path.read_text() for path in (staged / "licences" / work).glob("*[A-Z]*")]
        assert any(words in text for text in texts), work
    manifest = json.loads((staged / MANIFEST).read_text())
    held = {module for part in manifest["parts"].values() for module in part["modules"]}
    ours = {"chord_tokenizer", "chordsmith", "lead_sheet", "model_cards", "modeling", "ots"}
    licensed = {path.name for path in (staged / "licences").iterdir()}
    packages = {"bs4": "beautifulsoup4", "svg": "svg.path"}
    assert {packages.get(name, name) for name in held - ours} <= licensed
