"""An iReal Pro playlist with one song's music replaced, and all other text left as it is."""

import html
import re
from collections.abc import Iterator

from lead_sheet.errors import InputError
from lead_sheet.formats.ireal.link import LINK
from lead_sheet.formats.ireal.read import FIELDS, read_ireal
from lead_sheet.formats.ireal.scrambling import SCRAMBLED
from lead_sheet.formats.ireal.write import write_ireal
from lead_sheet.sheet import LeadSheet

# A link runs to the quotation mark that closes it, or else to the end of its line.
_WHOLE_LINK = re.compile(
    rf"""(?<="){LINK.pattern}[^"\r\n]*|(?<='){LINK.pattern}[^'\r\n]*|{LINK.pattern}[^\r\n]*"""
)
_SEPARATOR = re.compile("(=|%3[dD])")


def _song_starts(scheme: str, fields: list[str]) -> Iterator[int]:
    """The index of each song's first field."""
    names = FIELDS[scheme]
    for start in range(len(fields) - len(names) + 1):
        if scheme == "irealbook":
            if start % len(names) == 0:
                yield start
        elif fields[start + names.index("chart")].startswith(SCRAMBLED):
            yield start


def _is_called(title: str, scheme: str, song: list[str]) -> bool:
    tunes = read_ireal(html.unescape(f"{scheme}://{'='.join(song)}"))
    return any(isinstance(tune, LeadSheet) and tune.title == title for tune in tunes)


def _with_new_music(scheme: str, song: list[str], sheet: LeadSheet) -> list[str]:
    """The song keeps its names and the settings of its player."""
    names = FIELDS[scheme]
    written = write_ireal(sheet, scheme).strip().partition("://")[2].split("=")
    if len(written) > len(names):
        raise InputError("the tune no longer fits one iReal Pro chart; write it to another file")
    old = dict(zip(names, song, strict=True))
    new = dict(zip(names, written, strict=True))
    changed = ["key", "chart"]
    if sheet.tempo:
        changed.append("tempo")
    if new["key"] != old["key"].replace("%2D", "-"):
        changed.append("played key")
    return [new[name] if name in changed else old[name] for name in names]


def with_song_replaced(playlist: str, title: str, sheet: LeadSheet) -> str:
    """`playlist` is a link, or a page of links. A page may hold the song in both forms."""
    replaced = False

    def edited(link: re.Match[str]) -> str:
        nonlocal replaced
        scheme, _, body = link[0].partition("://")
        pieces = _SEPARATOR.split(body)
        fields = pieces[::2]
        for start in _song_starts(scheme, fields):
            song = slice(start, start + len(FIELDS[scheme]))
            if _is_called(title, scheme, fields[song]):
                fields[song] = _with_new_music(scheme, fields[song], sheet)
                replaced = True
        pieces[::2] = fields
        return f"{scheme}://{''.join(pieces)}"

    result = _WHOLE_LINK.sub(edited, playlist)
    if not replaced:
        raise InputError("its link is broken over lines or cut off; write the tune to another file")
    return result
