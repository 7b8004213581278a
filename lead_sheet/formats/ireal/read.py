"""iReal Pro links and playlists: from the link to each tune's fields and chart text."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote, unquote

from lead_sheet.errors import InputError, located
from lead_sheet.formats.ireal.link import LINK
from lead_sheet.formats.ireal.read_chart import read_ireal_chart
from lead_sheet.formats.ireal.scrambling import SCRAMBLED, unscrambled
from lead_sheet.sheet import LeadSheet, Metre, tempo_of
from lead_sheet.theory.key import Key

# A song's fields, which `=` parts, in each kind of link.
FIELDS = {
    "irealbook": ("title", "composer", "style", "key", "unused", "chart"),
    "irealb": (
        *("title", "composer", "unused", "style", "key", "played key"),
        *("chart", "band", "tempo", "choruses"),
    ),
}

_LINKS = re.compile(
    r"""href=(["'])(?P<in_page>irealb(?:ook)?://.*?)\1|(?P<bare>irealb(?:ook)?://.*)"""
)
# Only layout, signs and words may follow the bar line that ends a chart.
_LAST_BAR_LINE = re.compile(r"[Z\]}|](?:[\s,YQUf]|<[^<>]*>)*$")
_LONGEST_ENDING = 400  # characters in which that bar line is looked for
_BETWEEN_SONGS = "==="  # in an `irealb://` link, where it reads as two empty fields
_LONGEST_TITLE = 80  # characters, in a message


class _Song(NamedTuple):
    title: str
    composer: str = ""
    style: str = ""
    key: str = ""
    chart: str | None = None  # None if the link is cut off or damaged here
    tempo: str | None = None  # None in the kind of link that has no such field
    fields: str = ""  # all of them, as its link has them


def _song(fields: dict[str, str], chart: str, tempo: str | None = None) -> _Song:
    heading = fields["title"], fields["composer"], fields["style"], fields["key"]
    return _Song(*heading, chart, tempo, "=".join(fields.values()))


def _book_songs(fields: list[str]) -> Iterator[_Song]:
    names = FIELDS["irealbook"]
    # A last odd field names the playlist.
    for start in range(0, max(len(fields) - 1, 1), len(names)):
        song = dict(zip(names, fields[start : start + len(names)], strict=False))
        chart = song.get("chart", "")
        ends_the_link = start + len(names) >= len(fields)
        if ends_the_link and not _LAST_BAR_LINE.search(chart[-_LONGEST_ENDING:]):
            yield _Song(song["title"])
        else:
            yield _song(song, chart)


def _scrambled_songs(fields: list[str]) -> Iterator[_Song]:
    """Empty fields can look like the === between tunes, so tunes are found by their charts."""
    names = FIELDS["irealb"]
    stride = len(names) + len(_BETWEEN_SONGS) - 1  # fields from one title to the next
    start = 0
    while start < len(fields):
        song = dict(zip(names, fields[start : start + len(names)], strict=False))
        # Fields follow a whole chart. One that ends the link has lost its last bars.
        chart = song["chart"] if "band" in song else ""
        if chart.startswith(SCRAMBLED) or chart.isspace():
            tempo = song["tempo"] if len(song) == len(names) else ""
            yield _song(song, unscrambled(chart), tempo)
            start += stride
            continue
        # What stands before the next separator is a damaged song, or the playlist's name.
        skipped = "=".join(fields[start : start + 2 * stride]).split(_BETWEEN_SONGS)[0]
        if "=" in skipped.strip("=") or start == 0:
            yield _Song(song["title"])
        start += skipped.count("=") + len(_BETWEEN_SONGS)


def turned_name(composer: str) -> str:
    """iReal Pro stores "Monk Thelonious" and shows "Thelonious Monk"; only pairs are turned."""
    words = composer.split()
    return " ".join(words[::-1] if len(words) == 2 else words)


def _title(song: _Song) -> str:
    """iReal Pro stores "Man I Love, The"."""
    return re.sub(r"^(.*), (The|An?)$", r"\2 \1", song.title.strip())


def _read_song(song: _Song) -> LeadSheet:
    if song.chart is None:
        raise InputError("the iReal Pro link is cut off or damaged here")
    sheet = read_ireal_chart(song.chart)
    if song.tempo is None and song.chart.rstrip().endswith("|"):
        doubt = "the chart has no final bar line, so the link may be cut off"
        sheet = replace(sheet, remarks=(*sheet.remarks, doubt))
    if song.tempo and re.fullmatch(r"\d{1,3}", song.tempo):
        sheet = replace(sheet, tempo=tempo_of(int(song.tempo), Metre()))
    return replace(
        sheet,
        title=_title(song),
        composer=turned_name(song.composer),
        style=song.style,
        key=Key.parse(song.key) if song.key else None,
    )


def _songs(text: str) -> Iterator[_Song]:
    """The songs of every link. One that a page holds in both kinds of link is given once."""
    if "<" not in text and " " not in text.strip():
        text = LINK.sub(r"\n\g<0>", "".join(text.split()))  # mail programs wrap long links
    first_scheme: dict[_Song, str] = {}
    for match in _LINKS.finditer(text):
        link = match["bare"] or html.unescape(match["in_page"])
        scheme, _, body = link.partition("://")
        fields = unquote(body).split("=")
        songs = _book_songs(fields) if scheme == "irealbook" else _scrambled_songs(fields)
        for song in songs:
            if first_scheme.setdefault(song._replace(tempo=None, fields=""), scheme) == scheme:
                yield song


def song_links(text: str) -> Iterator[tuple[str, str]]:
    """Each song's title, and a link that holds only that song. No chart is read."""
    for song in _songs(text):
        scheme = "irealbook" if song.tempo is None else "irealb"
        yield _title(song), f"{scheme}://{quote(song.fields or song.title, errors='replace')}"


def read_ireal(text: str) -> Iterator[LeadSheet | InputError]:
    """Every tune of every link in `text`, which may be the app's HTML export."""
    for song in _songs(text):
        try:
            with located(repr(song.title[:_LONGEST_TITLE])):
                yield _read_song(song)
        except InputError as error:
            yield error
