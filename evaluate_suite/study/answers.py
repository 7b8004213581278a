"""Participants' answers in SQLite, each on disk before it is acknowledged."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from lead_sheet.errors import InputError

FILE = "ratings.sqlite"
FORMAT_VERSION = 1
ITEM = "item"  # the kind of a questionnaire answer; a rating's is "listen" or "read"
_TABLE = """create table if not exists answers (
    participant text, kind text, name text, value integer, time text default current_timestamp,
    primary key (participant, kind, name))"""


class Answers:
    def __init__(self, study: Path) -> None:
        self.path = study / FILE
        with self._open() as database:
            if database.execute("pragma user_version").fetchone()[0] > FORMAT_VERSION:
                raise InputError(f"{self.path} was saved by a newer chordsmith; upgrade to read it")
            if not database.execute("select 1 from sqlite_master").fetchone():
                database.execute(_TABLE)
                database.execute(f"pragma user_version = {FORMAT_VERSION}")

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise InputError(f"{self.path}: {error}") from None

    def add(self, participant: str, kind: str, name: str, value: int) -> None:
        """A first answer stands, so that sending it again does no harm."""
        with self._open() as database:
            insert = (
                "insert or ignore into answers (participant, kind, name, value) values (?, ?, ?, ?)"
            )
            database.execute(insert, (participant, kind, name, value))

    def given(self, participant: str) -> set[tuple[str, str]]:
        with self._open() as database:
            query = "select kind, name from answers where participant = ?"
            return set(database.execute(query, (participant,)))

    def all(self) -> list[tuple[str, str, str, int]]:
        with self._open() as database:
            return database.execute("select participant, kind, name, value from answers").fetchall()
