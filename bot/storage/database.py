"""The SQLite file: opening, migrating, writing in transactions, and copying."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from importlib.resources import files
from pathlib import Path
from typing import Any

import aiosqlite

from bot.errors import StartError

log = logging.getLogger(__name__)

LOCK_SECONDS = 2.0
APPLICATION_ID = int.from_bytes(b"WarC")
MIGRATIONS = tuple(
    script.read_text("utf-8")
    for script in sorted(
        (files("bot.storage") / "migrations").iterdir(), key=lambda script: script.name
    )
    if script.name.endswith(".sql")
)


class Database:
    """Two connections, so that reads go on while a write waits for a lock or the disk."""

    def __init__(self, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        self._reader, self._writer = reader, writer
        self._write_lock = asyncio.Lock()
        self._writing_task: object = None

    @classmethod
    async def open(cls, path: Path) -> "Database":
        try:
            await asyncio.to_thread(migrate, path, MIGRATIONS)
        except (OSError, sqlite3.Error) as error:
            raise StartError(f"Cannot open the database {path}: {error}.") from error
        reader = await aiosqlite.connect(path, timeout=LOCK_SECONDS, isolation_level=None)
        writer = await aiosqlite.connect(path, timeout=LOCK_SECONDS, isolation_level=None)
        # What a player is told is saved survives a power cut, and what they delete is overwritten.
        await writer.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        return cls(reader, writer)

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()

    async def read(self, query: str, *values: object) -> list[Any]:
        connection = self._writer if self._in_transaction() else self._reader
        return list(await connection.execute_fetchall(query, values))

    async def write(self, statement: str, *values: object) -> list[Any]:
        """Run `statement`, in a transaction of its own unless in one, and give what it returns."""
        async with self.transaction():
            return await self.read(statement, *values)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        """All of this task's reads and writes within happen as one, or not at all."""
        if self._in_transaction():
            yield
            return
        async with self._write_lock:
            self._writing_task = asyncio.current_task()
            try:
                await self._writer.execute("BEGIN IMMEDIATE")
                yield
                await self._writer.commit()
            except BaseException:
                await self._writer.rollback()
                raise
            finally:
                self._writing_task = None

    def _in_transaction(self) -> bool:
        return self._writing_task is asyncio.current_task()


def migrate(path: Path, migrations: Sequence[str]) -> None:
    """Bring the file to the newest format, all or nothing, keeping a copy of it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        version = _version(connection, path, newest=len(migrations))
        if version == len(migrations):
            return
        if version:
            kept = path.with_name(f"{path.name}.format-{version}")
            kept.unlink(missing_ok=True)
            backup(path, kept)
            log.info("Migrating the database; a copy of it as it was is at %s", kept)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.executescript(
            f"BEGIN IMMEDIATE; {';'.join(migrations[version:])};"
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(migrations)};"
            "COMMIT"
        )


def backup(path: Path, copy: Path) -> None:
    """Copy a database, as it stands at one moment, even while the bot writes to it."""
    if copy.exists():
        raise StartError(f"{copy} already exists, and I will not overwrite it.")
    unfinished = copy.with_name(f"{copy.name}.unfinished")
    try:
        with (
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as source,
            closing(sqlite3.connect(unfinished)) as target,
        ):
            source.backup(target)
        unfinished.replace(copy)
    except (OSError, sqlite3.Error) as error:
        unfinished.unlink(missing_ok=True)
        raise StartError(f"Cannot copy {path} to {copy}: {error}.") from error


def _version(connection: sqlite3.Connection, path: Path, *, newest: int) -> int:
    version, application, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise StartError(f"{path} is another program's database. I left it untouched.")
    if version > newest:
        raise StartError(
            f"{path} is from a newer War Council (format {version}; I know up to {newest}). "
            "I left it untouched: upgrade, or restore a backup."
        )
    return int(version)
