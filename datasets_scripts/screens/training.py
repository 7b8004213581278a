"""The screens that training tunes must pass, made from the corpora that are built."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from datasets_scripts.screens.runs import (
    ChartScreen,
    MelodyScreen,
    Screen,
    WideMelodyScreen,
    interval_runs,
)
from datasets_scripts.screens.titles import TitleScreen
from datasets_scripts.split import HELD_OUT, SPLITS, split_of
from datasets_scripts.store import (
    JAZZ,
    RATINGS,
    TUNES,
    is_built,
    load_report,
    load_rows,
    load_sheets,
    load_table,
    table_rows,
)
from lead_sheet.errors import InputError
from lead_sheet.formats.record import from_record
from lead_sheet.sheet import LeadSheet
from lead_sheet.titles import title_key

# Figures are reported on each of these, so no model may have trained on their held-out tunes.
MELODY_CORPORA = (
    "openewld",
    "wikifonia",
    "chord-melody",
    "nottingham",
    "pop909",
    "pop909-cl",
    "cocopops",
    "open-hymnal",
    "bach-chorales",
    "jazz-pairs",
)
CHART_CORPORA = ("ireal", "jazz-chord-progressions", "billboard")


def _held_out(data: Path, name: str) -> Iterator[LeadSheet]:
    if is_built(data, name.partition("/")[0]):
        for split in HELD_OUT:
            yield from load_sheets(data, name, split)


def melody_screen(data: Path) -> Screen:
    """OpenEWLD's held-out melodies; none if it is not built."""
    return MelodyScreen(_held_out(data, "openewld"))


def chart_screen(data: Path) -> Screen:
    """Jazz 1460's held-out charts; none if it is not built."""
    return ChartScreen(_held_out(data, f"ireal/{JAZZ}"))


def _held_out_tables(folder: Path, columns: list[str]) -> Iterator[pa.Table]:
    for split in HELD_OUT:
        path = folder / TUNES / f"{split}.parquet"
        if path.exists():
            yield pq.read_table(path, columns=columns)


def _held_out_titles(data: Path) -> Iterator[str]:
    for name in (*MELODY_CORPORA, *CHART_CORPORA):
        for table in _held_out_tables(data / name, ["title"]):
            yield from table["title"].to_pylist()


def _rated_titles(data: Path, ratings: str) -> list[str]:
    return [row["title"] for row in load_rows(data, ratings, "test", "ratings")]


def _melodies(table: pa.Table) -> Iterator[tuple[str, list[int]]]:
    """Each row's title and pitches, read without making a lead sheet of it."""
    for title, notes in zip(table["title"].to_pylist(), table["notes"], strict=True):
        yield title, notes.values.field("pitch").to_pylist()


class TrainingScreen:
    """Every screen for melodies, made from whichever corpora are built in `references`."""

    def __init__(self, references: Path) -> None:
        rated = _rated_titles(references, RATINGS) if is_built(references, RATINGS) else []
        self._titles = TitleScreen([*_held_out_titles(references), *rated])
        self._melodies = WideMelodyScreen()
        for name in MELODY_CORPORA:
            self.hold_out(references / name)

    def hold_out(self, folder: Path) -> None:
        """Guard the validation and test melodies of the dataset in `folder` too."""
        for table in _held_out_tables(folder, ["title", "notes"]):
            for title, pitches in _melodies(table):
                self._melodies.add(title, interval_runs(pitches))
                self._titles.add(title)

    def _original(self, title: str, pitches: list[int]) -> str | None:
        if not pitches:
            return None  # a chart, which `screened_charts` checks
        return self._melodies.owner_of(interval_runs(pitches)) or self._titles.near(title)

    def originals(self, table: pa.Table) -> list[str | None]:
        """For each row, the title of the held-out or rated song that it repeats, if any."""
        return [self._original(title, pitches) for title, pitches in _melodies(table)]


def training_melodies(data: Path, name: str, references: Path | None = None) -> list[LeadSheet]:
    """A corpus's training tunes that have a melody and chords, and pass every screen.

    They are screened against the corpora that are built in `references`, which by default is
    `data`. Some of those may have been built since this one was.
    """
    table = load_table(data, name, "train")
    if table is None:
        return []
    originals = TrainingScreen(references or data).originals(table)
    kept = table.filter([original is None for original in originals])
    return [from_record(row) for row in table_rows(kept) if row["notes"] and row["chords"]]


def _check_billboard_has(data: Path, titles: list[str]) -> None:
    """The rated songs are all Billboard's, so one that is not found would escape the screen."""
    known = {row["title_key"] for side in SPLITS for row in load_rows(data, "billboard", side)}
    known |= {title_key(tune["title"]) for tune in load_report(data, "billboard")["removed"]}
    missing = {title_key(title) for title in titles} - known
    if missing:
        raise InputError(f"{len(missing)} rated songs are not in Billboard: {sorted(missing)}")


def screened_charts(
    data: Path, name: str, sheets: list[LeadSheet], keep_out: str | None
) -> list[LeadSheet]:
    """A corpus's charts, less any that repeat a held-out jazz chart or a held-out or rated title.

    `sheets` come from the dataset `name`. `keep_out` names the dataset of ratings, if its songs are
    to be left out. Jazz 1460's own training charts are checked only against the rated titles.
    """
    titles = _rated_titles(data, keep_out) if keep_out else []
    if name == "billboard":
        _check_billboard_has(data, titles)
    rated = TitleScreen(titles)
    held_out = TitleScreen([] if name == f"ireal/{JAZZ}" else _held_out_titles(data))
    # iReal's other playlists were checked against Jazz 1460 when they were built.
    screen = ChartScreen() if name.startswith("ireal") else chart_screen(data)

    def is_kept(sheet: LeadSheet) -> bool:
        if rated.near(sheet.title):
            return False
        if split_of(sheet.title) == "train" and held_out.near(sheet.title):
            return False
        return not screen.repeated_by(sheet)

    return list(filter(is_kept, sheets))
