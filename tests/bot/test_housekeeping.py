from types import SimpleNamespace

import pytest

from bot.housekeeping import Housekeeping
from bot.interactions.saved_inputs import SAVED
from bot.shelves import Owner, Shelf
from bot.storage import questions

DAY = 86400
MEMBER, LEFT, WITHOUT_BOT_USER, OTHER_SHARD = 1, 2, 3, 1 << 22


@pytest.fixture
def settings(either_database):
    return {"database": either_database, "purge_after_days": 30}


@pytest.fixture
async def housekeeping(session, admin):
    session.bot.shard_count, session.bot.shard_ids = 2, [0]
    for server in (MEMBER, LEFT, WITHOUT_BOT_USER, OTHER_SHARD):
        await Shelf(session.bot.database, SAVED, Owner("server", server)).put("n", "d6")
        await questions.put(session.bot.database, str(server), 9, server, b"?")
    return Housekeeping(session.bot)


async def servers_with_data(session):
    rows = await session.bot.database.read("SELECT owner FROM records ORDER BY owner")
    assert rows == await session.bot.database.read("SELECT server FROM questions ORDER BY server")
    return [server for (server,) in rows]


async def test_only_a_server_that_has_been_away_for_the_whole_time_is_purged(session, housekeeping):
    await housekeeping.tidy(0)
    await housekeeping.tidy(29 * DAY)
    assert len(await servers_with_data(session)) == 4
    command = SimpleNamespace(guild_id=WITHOUT_BOT_USER, is_guild_integration=lambda: True)
    await housekeeping.note_use(command)
    await Housekeeping(session.bot).tidy(31 * DAY)  # after a restart
    assert await servers_with_data(session) == [MEMBER, WITHOUT_BOT_USER, OTHER_SHARD]


async def test_a_server_that_comes_back_or_a_host_that_never_asked_loses_nothing(
    session, housekeeping
):
    await housekeeping.tidy(0)
    session.seat(server=LEFT)
    await session.env.settle()
    await housekeeping.tidy(31 * DAY)
    assert await servers_with_data(session) == [MEMBER, LEFT, OTHER_SHARD]
    session.bot.config = session.bot.config.model_copy(update={"purge_after_days": None})
    session.bot.shard_ids = None
    for day in (32, 999):
        await housekeeping.tidy(day * DAY)
    assert await servers_with_data(session) == [MEMBER, LEFT, OTHER_SHARD]
