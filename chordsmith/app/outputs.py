"""The tune that is on the screen, as a sheet, as sound and as a file."""

from dataclasses import replace
from hashlib import sha256

from chordsmith.analysing.tune import analyse
from chordsmith.app.sources import MAX_SHOWN_BARS
from chordsmith.app.tune import Tune
from lead_sheet.errors import InputError
from lead_sheet.form import unroll
from lead_sheet.formats.chart.write import NUMBERS
from lead_sheet.formats.setting import Setting
from lead_sheet.formats.sound import Sound, page_sound
from lead_sheet.formats.table import format_named
from lead_sheet.formats.writing import rendered
from lead_sheet.limits import check_limit
from lead_sheet.sheet import LeadSheet
from lead_sheet.titles import file_stem

_HEARD_CONTROLS = ("transpose", "tempo", "choruses", "accompaniment", "mute", "arrange")


def is_unrolled(tune: Tune) -> bool:
    return tune.work.tool == "analyse" and bool(tune.work.controls["unroll"])


def shown_sheet(tune: Tune) -> LeadSheet:
    """Under the Analyse tool it has the marks of an analysis."""
    if tune.work.tool != "analyse" or not tune.current.has_chords:
        return tune.sounding
    sheet = unroll(tune.current) if is_unrolled(tune) else tune.current
    check_limit(len(sheet.bars), MAX_SHOWN_BARS, "bars on this page")
    in_key = str(tune.given_key) if tune.given_key else None
    return tune.setting.applied(analyse(sheet, in_key=in_key).sheet)


def shown_setting(tune: Tune) -> Setting:
    """For `shown_sheet`, which is transposed already. A part waits until there are chords."""
    setting = tune.setting.unmoved
    if tune.current.has_chords:
        return setting
    return replace(setting, arrange=None, diagrams=None)


def sound(tune: Tune) -> Sound:
    sheet = shown_sheet(tune)
    setting = shown_setting(tune)
    return page_sound(sheet, setting, setting.part_for(sheet))


def sound_id(tune: Tune) -> str:
    """A digest of all that the sound depends on, so that the page asks for each sound once."""
    work = tune.work
    heard = [work.controls[name] for name in _HEARD_CONTROLS]
    chords = [f"{change.start} {change.chord}" for change in tune.current.chords]
    keys = [str(key) for key in (tune.current.home, *(bar.key for bar in tune.current.bars))]
    facts = (work.source, work.part, chords, keys, tune.current.style, heard, is_unrolled(tune))
    return sha256(ascii(facts).encode()).hexdigest()


def download(tune: Tune, name: str) -> tuple[str, bytes]:
    """A file's name and content. `name` is that of a format, or of a way to number chords."""
    if tune.work.source.is_blank:
        raise InputError("there is nothing to download yet")
    numbers = name if name in NUMBERS else None
    kind = format_named("txt" if numbers else name)
    sheet = shown_sheet(tune)
    content = rendered(sheet, kind, replace(shown_setting(tune), numbers=numbers))
    return f"{file_stem(sheet.title)}.{kind.suffixes[0]}", content
