"""A page that shows and plays a lead sheet, prints well, and needs no other file."""

import json
from base64 import b64encode
from contextlib import suppress
from html import escape
from pathlib import Path

from lead_sheet.errors import InputError
from lead_sheet.formats.engraving.diagrams import diagrams_html
from lead_sheet.formats.engraving.lines import lines_html
from lead_sheet.formats.engraving.score import playing_notes
from lead_sheet.formats.ireal.write import ireal_link
from lead_sheet.formats.scoring import Scoring
from lead_sheet.sheet import LeadSheet
from lead_sheet.titles import plain

Cue = tuple[float, int]  # when a played bar starts, in seconds, and which written bar it is

_HINT = "Click a bar to play from there, or use Tab, ← → and Enter."


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def data_uri(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"


def sheet_html(sheet: LeadSheet, wav: bytes, cues: list[Cue], scoring: Scoring) -> str:
    """The heading, the player, any diagrams and the score. Needs `sheet.css` and `player.js`."""
    notes = playing_notes(sheet, scoring)
    return (
        f'<div class="lead-sheet" data-cues="{json.dumps(cues)}">'
        f'<audio controls aria-label="Play" src="{data_uri("audio/wav", wav)}"></audio>'
        f"<h2>{escape(plain(sheet.title))}</h2>"
        f"<p><span>{notes}</span><i>{escape(plain(sheet.composer))}</i></p>"
        f"{diagrams_html(scoring.fingerings(sheet))}{lines_html(sheet, scoring)}</div>"
    )


def whole_page(sheet: LeadSheet, score_html: str) -> str:
    """The page around `score_html`, which is what `sheet_html` gives for the sheet."""
    link = ""
    with suppress(InputError):  # not every sheet has chords, or a metre that the app knows
        link = f'<a href="{ireal_link(sheet, "irealb")}">Open in iReal Pro</a>'
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(plain(sheet.title) or 'Lead sheet')}</title>\n"
        f"<style>{asset('sheet.css')}</style></head>\n"
        f'<body><p class="screen-only"><span>{_HINT}</span>{link}</p>\n'
        f"{score_html}\n"
        f"<script>{asset('player.js')}</script></body></html>\n"
    )
