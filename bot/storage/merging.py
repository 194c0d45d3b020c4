"""`warcouncil migrate`: whole SQLite files copied into the database, as one transaction."""

import itertools
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from bot.errors import StartError
from bot.storage import sqlite_files
from bot.storage.database import Database, DatabaseError
from bot.storage.shelves import NAME_LENGTH, Kind, name_key

# A row of these that is there already, by its key, is the same row.
_PLAIN_TABLES = ("questions", "replaced", "departures", "synced")


async def merge_files(files: Sequence[Path], *, into: Path | SecretStr) -> list[str]:
    """Copy all of `files` or none, and say what was done. Doing it again adds nothing.

    The cogs, which declare the kinds, must have been imported.
    """
    report = []
    with ExitStack() as opened:
        sources = [opened.enter_context(closing(_read(file, into))) for file in files]
        database = await Database.open(into)
        try:
            async with database.transaction():
                for file, source in zip(files, sources, strict=True):
                    report += await _merge(database, source, file)
        except DatabaseError as error:
            raise StartError(f"Could not copy: {error.__cause__ or error}") from None
        finally:
            await database.close()
    return report


def _read(file: Path, into: Path | SecretStr) -> sqlite3.Connection:
    if not file.is_file():
        raise StartError(f"There is no file {file}.")
    if isinstance(into, Path) and into.exists() and into.samefile(file):
        raise StartError(f"{file} is the database itself. Set `database` to where it should go.")
    copy = sqlite3.connect("", isolation_level=None)  # a temporary file
    try:
        sqlite_files.snapshot(file, copy)
    except sqlite3.Error as error:
        raise StartError(f"Cannot read {file}: {error}.") from error
    return copy


async def _merge(database: Database, source: sqlite3.Connection, file: Path) -> list[str]:
    notes = [await _merge_record(database, *row) for row in source.execute("SELECT * FROM records")]
    for row in source.execute(
        "SELECT player, text, due, server, channel, next_try, failure FROM reminders ORDER BY id"
    ):
        await _merge_reminder(database, row)
    for table in _PLAIN_TABLES:
        for row in source.execute(f"SELECT * FROM {table}"):
            await _insert(database, table, row)
    counts = (
        f"{table}: {source.execute(f'SELECT count(*) FROM {table}').fetchone()[0]:,}"
        for table in ("records", "reminders", "questions")
    )
    return [f"Copied {file} ({', '.join(counts)}).", *(f"  {note}" for note in notes if note)]


async def _merge_record(
    database: Database, scope: str, owner: int, kind: str, _: str, name: str, *rest: object
) -> str:
    """Store one record, and say so if its name was taken by a different one.

    A player may have saved two things under one name on two machines, and keeps both. Of a
    setting there can be only one; and a server is on one machine at a time, so its second is a
    stale copy. For those, the file named first wins.
    """
    for number in itertools.count(1):
        suffix = f"_{number}" if number > 1 else ""
        tried = name[: NAME_LENGTH - len(suffix)] + suffix
        place = (scope, owner, kind, name_key(tried))
        there = await database.read(
            "SELECT body FROM records WHERE scope = ? AND owner = ? AND kind = ? AND key = ?",
            *place,
        )
        if there in ([], [(rest[-1],)]):
            break
        if scope == "server" or Kind.by_key[kind].limit == 1:
            return f"Not copied: {kind} {name!r} of {scope} {owner}, who has a different one."
    await _insert(database, "records", (*place, tried, *rest))
    return f"Renamed: {kind} {name!r} of {scope} {owner} is now {tried!r}." if suffix else ""


async def _merge_reminder(database: Database, row: Sequence[Any]) -> None:
    """Each file numbers its reminders from 1, so they are given new numbers."""
    same = "SELECT 1 FROM reminders WHERE player = ? AND text = ? AND due = ?"
    if not await database.read(same, *row[:3]):
        await database.write(
            "INSERT INTO reminders (player, text, due, server, channel, next_try, failure)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *row,
        )


async def _insert(database: Database, table: str, row: Sequence[Any]) -> None:
    marks = ", ".join("?" * len(row))
    await database.write(f"INSERT INTO {table} VALUES ({marks}) ON CONFLICT DO NOTHING", *row)
