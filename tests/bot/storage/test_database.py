"""What SQLite and PostgreSQL must do alike."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from bot.errors import RefusedError
from bot.interactions.saved_inputs import SAVED
from bot.shelves import Owner, Shelf
from bot.storage import reminders
from bot.storage.database import Database

PLAYER = Owner("player", 2**62)


@pytest.fixture
async def processes(config):
    """Four connections that were opened at the same moment, on a new database."""
    async with AsyncExitStack() as stack:
        opened = await asyncio.gather(*(Database.open(config.database) for _ in range(4)))
        for database in opened:
            stack.push_async_callback(database.close)
        yield opened


async def test_a_transaction_is_seen_by_others_whole_or_not_at_all(database):
    saved = Shelf(database, SAVED, PLAYER)

    async def write_two(*, fail):
        async with database.transaction():
            await saved.put("a", "1")
            await saved.put("b", "2")
            assert await saved.names() == ["a", "b"]
            assert await asyncio.create_task(saved.names()) == []
            if fail:
                raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await write_two(fail=True)
    assert await saved.names() == []
    await write_two(fail=False)
    assert await saved.names() == ["a", "b"]


async def test_a_cancelled_transaction_changes_nothing_and_holds_nothing(database):
    saved, begun = Shelf(database, SAVED, PLAYER), asyncio.Event()

    async def hang():
        async with database.transaction():
            await saved.put("lost", "1")
            begun.set()
            await asyncio.Future()

    hanging = asyncio.create_task(hang())
    await begun.wait()
    hanging.cancel()
    await saved.put("kept", "2")
    assert await saved.names() == ["kept"]


async def test_processes_that_write_at_once_cannot_pass_a_quota(processes, monkeypatch):
    monkeypatch.setattr(SAVED, "limit", 5)
    puts = (Shelf(processes[n % 4], SAVED, PLAYER).put(f"n{n}", "d6") for n in range(20))
    results = await asyncio.gather(*puts, return_exceptions=True)
    assert sum(isinstance(result, RefusedError) for result in results) == 15
    assert len(await Shelf(processes[0], SAVED, PLAYER).names()) == 5


async def test_each_reminder_is_claimed_by_one_process(processes):
    for n in range(40):
        await reminders.add(processes[0], n, "back", due=100)
    claims = await asyncio.gather(
        *(reminders.claim_due(each, 100, until=200, most=40) for each in processes * 2)
    )
    assert sorted(reminder.player for claim in claims for reminder in claim) == list(range(40))
