"""The page in Chromium, against the local server."""

import json
import threading
import time
from base64 import b64decode
from pathlib import Path

import pytest
from playwright.sync_api import expect

import chordsmith
from chordsmith.app.server import listening
from tests.music import EXAMPLE, MARKUP
from tests.visitor import BOOK, CHART, MELODY, OTHER_MELODY

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
TIMEOUT = 20_000  # milliseconds
# A MIDI keyboard, whose messages a test sends with `midiInput.onmidimessage`.
MIDI_KEYBOARD = """window.midiInput = { name: "Test keys" };
navigator.requestMIDIAccess = async () => ({ inputs: new Map([["1", midiInput]]) });"""

expect.set_options(timeout=TIMEOUT)


class App:
    """The page, as a musician handles it. `asked` has each request that it has made."""

    def __init__(self, page, url):
        self.page = page
        self.errors = []
        self.asked = []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("request", self._note)
        page.goto(url)
        self.wait()

    def _note(self, request):
        if request.method == "POST":
            self.asked.append(request.post_data_json)

    def wait(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def control(self, name):
        field = self.page.locator(f"aside [name={name}]").first
        field.evaluate("field => field.closest('details')?.setAttribute('open', '')")
        return field

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def tool(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def type(self, text):
        self.control("text").fill(text)
        self.wait()

    def open(self, name, content):
        with self.page.expect_response("**/answer"):
            file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            self.page.set_input_files("#file", file)

    def pin(self, index, symbol):
        self.page.locator(".harm").nth(index).click()
        self.page.fill("#other-chord", symbol)
        self.page.keyboard.press("Enter")
        self.wait()

    def download(self, name):
        self.press("Download")
        self.page.select_option("#format", name)
        with self.page.expect_download() as saved:
            self.press("Save the file")
        self.page.keyboard.press("Escape")
        return Path(saved.value.path()).read_bytes()

    def slow_down(self):
        """Each answer then comes late, as on a slow computer."""
        self.page.evaluate("""() => {
          const quick = fetch;
          const pause = () => new Promise(done => setTimeout(done, 200));
          window.fetch = (...given) => pause().then(() => quick(...given));
        }""")

    def heard(self):
        """The WAV file that is playing."""
        self.page.wait_for_selector(".measure.playing", state="attached")
        return b64decode(self.page.evaluate("lastSound()"))

    @property
    def chords(self):
        self.wait()
        labels = self.page.locator(".harm").evaluate_all("all => all.map(each => each.ariaLabel)")
        return " ".join(label.split()[0] for label in labels)


# The page's policy lets no script fetch a blob, so the test keeps those that it is given.
KEEP_BLOBS = """const blobs = new Map(), makeUrl = URL.createObjectURL;
URL.createObjectURL = blob => { const url = makeUrl(blob); blobs.set(url, blob); return url; };
window.lastSound = () => new Promise(done => {
  const reader = new FileReader();
  reader.onload = () => done(reader.result.split(",")[1]);
  reader.readAsDataURL(blobs.get(document.querySelector("audio").src));
});"""


@pytest.fixture
def visit(browser, server):
    apps = []

    def open_page(url=server.url, script="", **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 900}} | options)
        context.set_default_timeout(TIMEOUT)
        context.add_init_script(KEEP_BLOBS + script)
        apps.append(App(context.new_page(), url))
        return apps[-1]

    yield open_page
    for app in apps:
        app.page.context.close()
        assert not app.errors


@pytest.fixture
def app(visit):
    return visit()


def symbols(sheet):
    return " ".join(str(change.chord) for change in sheet.chords)


def sound_in_page(sheet, **setting):
    page = chordsmith.render(sheet, "html", **setting).decode()
    return b64decode(page.partition("data:audio/wav;base64,")[2].partition('"')[0])


def is_in_view(locator, within="body"):
    inner = locator.bounding_box()
    outer = locator.page.locator(within).bounding_box()
    return all(
        outer[start] - 1 <= inner[start] <= outer[start] + outer[size] - inner[size] + 1
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_the_example_shows_and_plays_without_a_request(app):
    assert app.chords == symbols(chordsmith.harmonize(EXAMPLE))
    app.press("Play")
    assert app.heard().startswith(b"RIFF") and app.asked == []


def test_work_survives_a_reload_with_its_undo_and_a_half_typed_text(app):
    app.type(MELODY)
    app.pin(1, "Dm7")
    pinned = app.chords
    app.type(MELODY + " | X")
    app.page.reload()
    assert app.chords == pinned
    expect(app.control("text")).to_have_value(MELODY + " | X")
    app.press("Undo")
    app.press("Undo")
    assert app.chords == symbols(chordsmith.harmonize(MELODY))


def test_work_waits_while_offline_and_through_a_restart_of_the_server(visit):
    def started(port):
        running = listening("127.0.0.1", port)
        threading.Thread(target=running.serve_forever, daemon=True).start()
        return running

    with started(0) as first:
        app = visit(first.url)
        app.type(CHART)
        app.page.context.set_offline(True)
        app.page.select_option("#key", label="D")
        expect(app.page.locator("#trouble")).to_contain_text("your work is kept")
        expect(app.page.locator(".harm")).to_have_count(9)
        first.shutdown()
    with started(first.server_address[1]) as second:
        app.page.context.set_offline(False)
        assert app.chords.startswith("Dmaj7 Bm7")
        expect(app.page.locator("#trouble")).to_be_hidden()
        second.shutdown()


def test_two_tabs_each_keep_their_own_work(app, server):
    app.type(CHART)
    with app.page.expect_popup() as copy:  # like a duplicate, it gets this tab's session storage
        app.page.evaluate("open(location.href)")
    other = App(copy.value, server.url)
    assert other.chords == app.chords
    other.type("Fm7 | Bb7")
    app.page.reload()
    assert app.chords.startswith("Cmaj7")


def test_a_browser_that_refuses_storage_says_so_and_works(visit):
    app = visit(script="indexedDB.open = () => { throw new DOMException('', 'SecurityError') }")
    app.type("Fm7 | Bb7")
    assert app.chords == "Fm7 Bb7"
    expect(app.page.locator("#trouble")).to_contain_text("does not let the page keep")


def test_undo_brings_back_a_typed_melody_after_an_example_or_an_upload(app):
    app.type(MELODY)
    app.page.select_option("[data-opens=example]", label="Greensleeves")
    app.wait()
    app.open("book.abc", BOOK.encode())
    expect(app.page.locator("#title")).to_have_text("Alone")
    app.press("Undo")
    app.page.keyboard.press("Control+z")
    expect(app.control("text")).to_have_value(MELODY)
    app.press("Redo")
    expect(app.page.locator("#title")).to_have_text("Greensleeves")


def test_a_transposition_that_is_typed_reaches_the_controls_the_score_and_the_sound(app):
    app.type(CHART)
    app.slow_down()
    app.control("transpose").fill("")
    app.control("transpose").press_sequentially("-2", delay=300)
    app.press("Play")
    assert app.heard() == sound_in_page(chordsmith.read(CHART), transpose=-2)
    assert app.chords.startswith("Bbmaj7")
    expect(app.control("transpose")).to_have_value("-2")
    expect(app.page.locator("#key :checked")).to_have_text("Bb")


def test_a_change_of_key_and_harmonize_at_once_take_the_pin_along(app):
    app.type(MELODY)
    app.pin(0, "Am")  # it lasts until the next chord, on the third beat
    app.slow_down()
    app.page.select_option("#key", label="Eb")
    app.press("Harmonize")
    moved = chordsmith.transpose(chordsmith.read(MELODY), 3)
    assert app.chords == symbols(chordsmith.harmonize(moved, pins={1: "Cm", "1:3": "?"}))


def test_the_last_of_several_tunes_that_are_picked_is_shown(app):
    app.slow_down()
    for title in ("Greensleeves", "Side Door (chords)", "Auld Lang Syne"):
        app.page.select_option("[data-opens=example]", label=title)
    app.wait()
    expect(app.page.locator("#title")).to_have_text("Auld Lang Syne")
    expect(app.page.locator("[data-opens=example] :checked")).to_have_text("Auld Lang Syne")


def test_download_and_play_just_after_an_edit_give_the_edit(app):
    app.slow_down()
    app.control("text").fill("Fm7 | Bb7")
    assert app.download("txt").split() == b"| Fm7 | Bb7 |".split()
    app.control("text").fill("Gm7 | C7")
    app.press("Play")
    assert app.heard() == sound_in_page(chordsmith.read("Gm7 | C7"))


def test_a_new_tune_starts_without_the_old_ones_pins_or_kept_chords(app):
    app.type(MELODY)
    app.pin(0, "Ab7")
    app.type(OTHER_MELODY)
    assert app.chords == symbols(chordsmith.harmonize(OTHER_MELODY))
    app.open("own.abc", b'X:1\nL:1/4\nK:C\n"Ab7"C D E F | "Db"G4 |')
    app.control("keep").check()
    assert app.chords == "Ab7 Db"
    app.open(EXAMPLE.name, EXAMPLE.read_bytes())
    assert app.chords == symbols(chordsmith.harmonize(EXAMPLE))
    expect(app.control("keep")).not_to_be_checked()


def test_typed_chords_and_suggestions_follow_the_key_and_the_capo(app):
    app.type(MELODY)
    app.control("vocabulary").fill("C F G")
    app.page.select_option("#key", label="A")
    expect(app.control("vocabulary")).to_have_value("A D E")
    app.control("capo").select_option("2")
    expect(app.control("vocabulary")).to_have_value("G C D")

    app.tool("Compose")
    app.type("Dm7 | G7")
    app.page.select_option("#key", "2")
    assert app.chords == "Em7 A7"
    expect(app.control("text")).to_have_value("| Em7 | A7 |")
    expect(app.page.locator("#suggestions b").first).to_have_text("Dmaj7")


def test_a_suggestion_is_added_under_the_heading_which_stays(app):
    app.tool("Compose")
    heading = "My Song\nKey: G\nTempo: 90\n"
    for music in ("", "Am7 D7"):
        app.type(heading + music)
        symbol = app.page.locator("#suggestions b").first.inner_text()
        app.page.locator("#suggestions button").first.click()
        assert app.chords == f"{music} {symbol}".strip()
        assert app.control("text").input_value().startswith(heading)


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desktop", "phone"])
def test_alternatives_open_at_the_chord_and_pins_show_and_come_off(visit, options):
    app = visit(**options)
    before = app.chords
    chord = app.page.locator(".harm").last
    chord.click()
    offer = app.page.locator("#offers b").first
    symbol = offer.inner_text()
    chooser = app.page.locator("#chooser")
    at, box = chord.locator("rect").bounding_box(), chooser.bounding_box()
    gaps = (box["y"] - at["y"] - at["height"], at["y"] - box["y"] - box["height"])
    assert is_in_view(chooser) and 0 <= max(gaps) < 40
    offer.click()
    expect(app.page.locator(".harm.pinned")).to_have_count(1)
    assert symbol in app.chords.split()[-2:]
    app.page.locator(".harm.pinned").click()
    app.press("Unpin")
    assert app.chords == before
    expect(app.page.locator(".harm.pinned")).to_have_count(0)


def test_a_chord_is_added_on_a_beat_that_has_none(app):
    app.type("C | % | F G")
    app.page.locator(".harm").first.click()
    app.page.select_option("#other-start", label="from bar 1, beat 3")
    app.page.fill("#other-chord", "Am")
    app.press("Use it")
    expect(app.control("text")).to_have_value("| C Am | C | F G |")
    app.tool("Reharmonize")
    app.press("Unpin Am in bar 1, beat 3")
    expect(app.control("text")).to_have_value("C | % | F G")


def test_a_menu_springs_back_from_a_choice_that_is_refused(app):
    app.type(CHART)
    app.control("capo").select_option("2")
    app.control("instrument").select_option("Bb")
    expect(app.page.locator(".refusal")).to_contain_text("no capo")
    expect(app.control("instrument")).to_have_value("")
    app.control("capo").select_option("0")
    expect(app.page.locator(".refusal")).to_have_count(0)


def test_undo_brings_back_a_book_and_leaves_the_focus_in_the_score(app):
    app.open("book.abc", BOOK.encode())
    app.open("chart.txt", CHART.encode())
    app.wait()
    app.page.locator(".measure").nth(1).focus()
    app.page.keyboard.press("Control+z")
    expect(app.page.locator("#title")).to_have_text("Alone")
    expect(app.page.locator("[data-opens=tune] :checked")).to_have_text("Alone")
    expect(app.page.locator(".measure").nth(1)).to_be_focused()


def test_a_remark_on_a_long_tune_is_in_view(app):
    app.type("C4 D4 E4 F4 | " * 60)
    expect(app.page.locator("#notes")).to_contain_text("No metre given")
    assert is_in_view(app.page.locator("#notes"), "main")


def test_parts_are_listed_and_choosing_one_keeps_the_tune(app):
    app.open("book.abc", BOOK.encode())
    app.page.select_option("[data-opens=tune]", label="Duet")
    app.control("part").select_option(label="Cello")
    record = json.loads(app.download("json"))
    assert (record["title"], record["notes"][0]["pitch"]) == ("Duet", 67)
    expect(app.page.locator("[data-opens=tune] :checked")).to_have_text("Duet")


def test_a_playlist_of_1460_is_sent_once(app):
    link = chordsmith.render(chordsmith.read(f"Number\n{CHART}"), "irealb").decode().strip()
    song = link.removeprefix("irealb://")
    playlist = "===".join(song.replace("Number", f"No{number}") for number in range(1460))
    app.open("list.irealb", f"irealb://{playlist}===List".encode())
    for number in (1459, 700):
        app.page.select_option("[data-opens=tune]", label=f"No{number}")
        expect(app.page.locator("#title")).to_have_text(f"No{number}")
    upload, *picks = (len(json.dumps(request)) for request in app.asked)
    assert len(picks) == 2 and max(picks) < upload / 50


def test_ten_people_upload_the_same_file(visit):
    apps = [visit() for _ in range(10)]
    file = {"name": "book.abc", "mimeType": "text/plain", "buffer": BOOK.encode()}
    for app in apps:
        app.page.set_input_files("#file", file)
    for app in apps:
        expect(app.page.locator("#title")).to_have_text("Alone")


def test_one_player_goes_on_through_every_tool_and_follows_the_bar(visit):
    app = visit(**PHONE, reduced_motion="reduce")
    app.page.locator(".measure").nth(20).locator(".area rect").last.click(force=True)
    app.page.locator("audio").evaluate("audio => audio.loop = true")
    expect(app.page.locator("#play")).to_have_text("Pause")
    for tool in ("Compose", "Analyse", "Reharmonize"):
        app.tool(tool)
        app.wait()
    app.page.locator("main").evaluate("main => main.scrollTo(0, main.scrollHeight)")
    app.press("Back to the start")
    expect(app.page.locator(".measure.playing")).to_be_in_viewport()
    assert not is_in_view(app.page.locator(".measure").last, "main")
    assert app.page.evaluate("[...document.querySelectorAll('audio')].map(a => a.paused)") == [
        False
    ]
    assert is_in_view(app.page.get_by_role("button", name="Pause"))
    app.page.select_option("[data-opens=example]", label="Greensleeves")
    expect(app.page.locator("#play")).to_have_text("Play")


def test_on_a_phone_the_result_and_six_versions_are_in_view(visit):
    app = visit(**PHONE)
    app.control("versions").select_option("6")
    app.page.get_by_role("button", name="Harmonize", exact=True).tap()
    app.wait()
    assert is_in_view(app.page.locator(".harm rect").first, "main")
    app.page.get_by_text("Compare the bars").tap()
    cells = app.page.locator("#comparison tr").nth(1).locator("td")
    assert cells.count() == 6 and is_in_view(cells.last, "main")
    first = app.chords
    app.page.get_by_role("radio", name="6").check()
    assert app.chords != first
    too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
    assert app.page.locator("html, main, aside, header, td").evaluate_all(too_wide) == 0


def test_on_a_phone_another_tool_shows_its_first_controls(visit):
    app = visit(**PHONE)
    app.control("choruses").scroll_into_view_if_needed()
    app.tool("Reharmonize")
    assert is_in_view(app.page.get_by_role("button", name="Reharmonize"), "aside")


def test_tab_reaches_the_controls_shows_the_focus_and_leaves_no_menu_open(app):
    app.page.locator("[popovertarget=downloading]").focus()
    app.page.keyboard.press("Enter")
    expect(app.page.locator("#downloading")).to_be_visible()
    visited = []
    while "text" not in visited:
        app.page.keyboard.press("Tab")
        name, outline = app.page.evaluate("""() => {
          const { activeElement: it } = document;
          const marked = it.querySelector(".area") ?? it.closest(":is(.tabs, .chips) label") ?? it;
          return [it.name ?? it.tagName, getComputedStyle(marked).outlineStyle];
        }""")
        visited.append(name)
        assert outline == "solid" and len(visited) < 30
    assert {"paper", "g", "tool", "style"} <= set(visited)
    expect(app.page.locator(":popover-open")).to_have_count(0)


def test_a_chord_is_pinned_from_the_keyboard(app):
    app.type(MELODY)
    app.page.locator(".measure").first.focus()
    for key in ("ArrowUp", "ArrowRight", "Enter"):
        app.page.keyboard.press(key)
    expect(app.page.locator("#pin")).to_be_focused()
    app.page.keyboard.press("Enter")
    expect(app.page.locator(".harm").nth(1)).to_have_class("harm pinned")
    expect(app.page.locator(".harm.pinned")).to_be_focused()


def test_a_typo_or_a_wrong_file_gets_a_message_beside_it_and_loses_nothing(app):
    app.type(CHART)
    before = app.chords
    app.type("C | Hm7 | G")
    expect(app.page.locator("label:has([name=text]) + .message")).to_contain_text("Bar 2")
    app.open("photo.png", b"\x89PNG\0\0")
    beside = app.page.locator(".row:has([data-opens=open]) + .message")
    expect(beside).to_contain_text("photo.png: not a format")
    expect(app.control("text")).to_have_value("C | Hm7 | G")
    assert app.chords == before
    app.type("C | Bm7 | G")
    expect(app.page.locator(".refusal")).to_have_count(0)


def test_a_link_holds_the_tune_and_its_settings_and_undo_leaves_it(app, visit):
    app.type(MELODY)
    app.pin(0, "Am")
    app.page.select_option("#key", label="Eb")
    app.control("diagrams").select_option("guitar")
    app.press("Link")
    expect(app.page.locator("#link")).not_to_have_value("")
    link = app.page.input_value("#link")

    guest = visit(link)
    expect(guest.page.locator(".harm.pinned")).to_have_count(1)
    assert guest.chords == app.chords and guest.page.locator(".diagrams svg").count() > 2
    guest.press("Undo")
    expect(guest.page.locator("#title")).to_have_text("Evening Ferry")
    expect(visit(link[:-40]).page.locator("#alerts")).to_contain_text("cut off")


def test_markup_in_a_tune_stays_text(app):
    score = f"X:1\nT:{MARKUP}\nC:{MARKUP}\nK:C\nP:{MARKUP}\nC8|\nw:{MARKUP}\n"
    app.open(f"{MARKUP.replace('/', '')}.abc", f"{score}\n{score}".encode())
    expect(app.page.locator("#title")).to_contain_text("<img src onerror")
    expect(app.page.locator("body img, body script")).to_have_count(0)


def test_a_melody_is_played_in_on_a_midi_keyboard(visit):
    app = visit(script=MIDI_KEYBOARD)
    app.press("Play it in")
    app.press("Use a MIDI keyboard")
    expect(app.page.locator("#counter")).to_contain_text("Test keys")
    app.page.fill("#click-tempo", "60")
    app.page.evaluate("""() => {
      document.querySelector("#record").click();
      const firstBar = performance.now() + 300 + 4000;
      [[67, 0, 1], [69, 1, 0.5], [71, 1.5, 0.5], [72, 2, 2]].forEach(([pitch, start, length]) => {
        const timeStamp = firstBar + 1000 * start;
        midiInput.onmidimessage({ data: [0x91, pitch, 80], timeStamp });
        midiInput.onmidimessage({ data: [0x91, pitch, 0], timeStamp: timeStamp + 900 * length });
      });
    }""")
    app.press("Stop and write it down")
    record = json.loads(app.download("json"))
    played = [(note["pitch"], note["start"]) for note in record["notes"]]
    assert played == [(67, 0), (69, 1), (71, 1.5), (72, 2)] and record["chords"]


def test_a_melody_is_played_in_on_the_screen_and_the_computers_keys(app):
    app.press("Play it in")
    app.page.fill("#click-tempo", "240")
    app.press("Record")
    expect(app.page.locator("#counter")).to_contain_text("Bar")
    app.page.locator("#keys .black").first.click(delay=250)
    time.sleep(0.25)
    app.page.keyboard.press("KeyG", delay=250)
    app.page.keyboard.press("Escape")
    expect(app.page.locator("#title")).to_have_text("Played in")
    assert [note["pitch"] for note in json.loads(app.download("json"))["notes"]] == [61, 67]


def test_the_page_is_dark_where_the_system_is(visit):
    colours = """() => [document.querySelector("article"), document.querySelector(".notehead use")]
      .map((each, index) => getComputedStyle(each)[index ? "fill" : "backgroundColor"])
      .map(colour => Number(colour.match(/\\d+/)[0]))"""
    paper, ink = visit(color_scheme="dark").page.evaluate(colours)
    assert paper < 60 and ink > 200


def test_a_browser_that_is_too_old_is_told_so(page, server):
    page.add_init_script("delete HTMLElement.prototype.togglePopover")
    page.goto(server.url)
    expect(page.locator("#starting")).to_contain_text("too old")
    expect(page.locator("aside")).to_be_hidden()
