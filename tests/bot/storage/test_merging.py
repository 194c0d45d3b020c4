import sqlite3
from contextlib import closing

import pytest

from bot.call import TIMEZONE
from bot.errors import StartError
from bot.interactions.saved_inputs import SAVED
from bot.shelves import Owner, Shelf
from bot.storage import questions, reminders
from bot.storage.database import Database
from bot.storage.merging import merge_files
from tests.standin.process import ROOT

PLAYER = Owner("player", 1)


@pytest.fixture
async def files(tmp_path):
    """A file of format 1, and one of today's in which the same player saved other things."""
    (tmp_path / "machines").mkdir()
    old, new = tmp_path / "machines/old.db", tmp_path / "machines/new.db"
    with closing(sqlite3.connect(old)) as connection:
        connection.executescript((ROOT / "tests/formats/1.sql").read_text("utf-8"))
    other = await Database.open(new)
    await Shelf(other, SAVED, PLAYER).put("farm", "90 axe")
    await Shelf(other, SAVED, PLAYER).restore("nul\0", SAVED.pack("d6"))
    await Shelf(other, TIMEZONE, PLAYER).put("zone", TIMEZONE.shape("Asia/Tokyo"))
    await reminders.add(other, 1, "Second", due=2**32)
    await questions.put(other, "q", 1, None, b"\0")
    await other.close()
    return [old, new]


async def test_files_are_copied_whole_once_and_left_untouched(files, config, database):
    before = {file: file.read_bytes() for file in files}
    with closing(sqlite3.connect(f"file:{files[0]}?immutable=1", uri=True)) as old:
        records = old.execute("SELECT * FROM records").fetchall()
    for _ in range(2):
        report = "\n".join(await merge_files(files, into=config.database))
        copied = await database.read("SELECT * FROM records")
        assert set(records) < set(copied)
        assert len(copied) == len(records) + 2
        assert (await Shelf(database, SAVED, PLAYER).require("farm_2")).value == "90 axe"
        assert len(await reminders.of_player(database, 1)) == 2
    assert "Renamed: saved 'farm' of player 1 is now 'farm_2'" in report
    assert "Not copied: timezone 'zone' of player 1" in report
    assert await questions.get(database, "q") == b"\0"
    assert {file: file.read_bytes() for file in files[0].parent.iterdir()} == before


async def test_a_file_in_use_is_copied_with_what_is_still_in_its_log(files, config, database):
    live = await Database.open(files[1])
    await Shelf(live, SAVED, PLAYER).put("latest", "d8")
    await merge_files(files[1:], into=config.database)
    await live.close()
    assert "latest" in await Shelf(database, SAVED, PLAYER).names()


async def test_one_bad_file_and_none_is_copied(files, config, database):
    notes = files[0].with_name("notes")
    for cause in ("no file", "not a database"):
        with pytest.raises(StartError, match=cause):
            await merge_files([*files, notes], into=config.database)
        notes.write_text("Not a database at all. " * 10)
    assert await database.read("SELECT 1 FROM records") == []
