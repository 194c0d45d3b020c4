import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bot.errors import RefusedError, StartError
from bot.interactions.saved_inputs import SAVED
from bot.shelves import Owner, Shelf
from bot.storage import shelves
from bot.storage.database import MIGRATIONS, Database, backup, migrate
from tests.standin.process import ROOT

PLAYER = Owner("player", 1)
ADD_A_TABLE = "CREATE TABLE later (x)"


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
async def path(tmp_path):
    """A database of today's format, holding one saved input."""
    database = await Database.open(tmp_path / "new folder" / "bot.db")
    await Shelf(database, SAVED, PLAYER).put("kept", "2d6")
    await database.close()
    return tmp_path / "new folder" / "bot.db"


def test_a_copy_is_taken_before_a_migration(path):
    migrate(path, [*MIGRATIONS, ADD_A_TABLE])
    copy = path.with_name(f"bot.db.format-{len(MIGRATIONS)}")
    assert query(path, "PRAGMA user_version") == [(len(MIGRATIONS) + 1,)]
    assert query(copy, "PRAGMA user_version") == [(len(MIGRATIONS),)]
    assert query(path, "SELECT name FROM records") == query(copy, "SELECT name FROM records") != []


def test_a_migration_that_fails_changes_nothing(path):
    with pytest.raises(sqlite3.OperationalError):
        migrate(path, [*MIGRATIONS, "DELETE FROM records", "not SQL"])
    assert query(path, "PRAGMA user_version") == [(len(MIGRATIONS),)]
    assert query(path, "SELECT name FROM records") == [("kept",)]


@pytest.mark.parametrize(
    ("change", "told"), [("user_version = 999", "newer"), ("application_id = 5", "another program")]
)
async def test_a_database_that_is_not_ours_to_open_is_refused_untouched(path, change, told):
    query(path, f"PRAGMA {change}")
    before = path.read_bytes()
    with pytest.raises(StartError, match=told):
        await Database.open(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


async def test_a_file_that_is_no_database_is_one_clear_line(tmp_path):
    (tmp_path / "notes").write_text("Not a database at all. " * 10)
    with pytest.raises(StartError, match="not a database"):
        await Database.open(tmp_path / "notes")


async def test_a_backup_of_a_live_database_has_what_was_confirmed_and_no_more(path):
    database, copy = await Database.open(path), path.with_name("copy.db")
    saved = Shelf(database, SAVED, PLAYER)
    await saved.put("confirmed", "d4")
    async with database.transaction():
        await saved.put("unfinished", "d8")
        backup(path, copy)
    await database.close()
    assert query(copy, "SELECT name FROM records ORDER BY name") == [("confirmed",), ("kept",)]
    with pytest.raises(StartError, match="already exists"):
        backup(path, copy)


def test_a_backup_of_nothing_makes_nothing(tmp_path):
    with pytest.raises(StartError, match="Cannot copy"):
        backup(tmp_path / "missing.db", tmp_path / "copy.db")
    assert list(tmp_path.iterdir()) == []


KILLED_WHILE_WRITING = """
import asyncio, pathlib, signal, sys
from bot.storage.database import Database

async def main():
    database = await Database.open(pathlib.Path(sys.argv[1]))
    async with database.transaction():
        await database.write("UPDATE records SET body = hex(randomblob(4000000))")
        signal.raise_signal(signal.SIGKILL)

asyncio.run(main())
"""


def test_a_kill_in_the_middle_of_a_write_loses_nothing(path):
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_WRITING, path], cwd=ROOT, check=False
    )
    assert killed.returncode == -signal.SIGKILL
    assert path.with_name("bot.db-wal").stat().st_size > 1_000_000  # it had reached the disk
    assert query(path, "SELECT body FROM records") == [('"2d6"',)]
    assert query(path, "PRAGMA integrity_check") == [("ok",)]


async def test_an_owner_past_the_quota_keeps_what_they_had(path, monkeypatch):
    monkeypatch.setitem(shelves.QUOTA_BYTES, "player", 100)
    database = await Database.open(path)
    saved = Shelf(database, SAVED, PLAYER)
    with pytest.raises(RefusedError, match="No room"):
        await saved.put("kept", "9" * 100)
    assert (await saved.require("KEPT")).value == "2d6"
    assert await Shelf(database, SAVED, Owner("server", 1)).names() == []
    await database.close()


async def test_the_manuals_sql_moves_servers_between_shards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, shards in (("mine.db", (0, 2)), ("other-backup.db", (1, 3))):
        database = await Database.open(tmp_path / name)
        for shard in shards:
            await Shelf(database, SAVED, Owner("server", (400 + shard) << 22)).put("on", str(shard))
        await Shelf(database, SAVED, Owner("player", 2 << 22)).put("own", name)
        await database.close()
    [script] = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
    with closing(sqlite3.connect("mine.db")) as connection:
        connection.executescript(script)
    kept = query("mine.db", "SELECT body FROM records ORDER BY body")
    assert kept == [('"0"',), ('"1"',), ('"mine.db"',)]
