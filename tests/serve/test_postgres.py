"""Two sharded processes on one real PostgreSQL server."""

import asyncio
import itertools

from bot.reminders import POLL_SECONDS
from tests.standin import payloads
from tests.standin.discord import stand_in
from tests.standin.process import launched, serving, until


async def test_two_machines_share_their_players_through_a_crash_of_the_database(tmp_path, postgres):
    keys = {"shard_count": 2, "workers": 2, "log_level": "debug"}
    keys["database"] = postgres.new_database()

    def shard(number):
        return serving(discord, tmp_path / f"shard{number}", shard_ids=[number], **keys)

    async def keep_saving(server, players):
        for player in players:
            saving = {"name": "n", "text": f"d{player}"}
            if not (await discord.ask("/saved add", saving, server=server, player=player)).refused:
                confirmed.append(player)
            if stop.is_set():
                return

    async with stand_in(servers=2, shard_count=2) as discord, shard(0) as one, shard(1) as two:
        here, there = discord.servers
        assert {(server >> 22) % 2 for server in discord.servers} == {0, 1}

        await discord.ask("/saved add", {"name": "hit", "text": "2d6>=7"}, server=here)
        assert "58.33%" in (await discord.ask("/odds", {"dice": "$hit"}, server=there)).text
        await discord.ask("/me forget", {"confirm": True}, server=there)
        assert (await discord.ask("/odds", {"dice": "$hit"}, server=here)).refused

        confirmed, stop, players = [], asyncio.Event(), itertools.count(100)
        savers = [asyncio.create_task(keep_saving(each, players)) for each in discord.servers * 2]
        await discord.press("remind:=3600 later", server=here, player=50)
        await until(lambda: len(confirmed) > 10)
        await asyncio.to_thread(postgres.crash)
        try:
            for server in discord.servers:
                assert (
                    "58.33%" in (await discord.ask("/odds", {"dice": "2d6>=7"}, server=server)).text
                )
            needs_data = await discord.slash("/scavenge plan", {"troops": "40 spear"}, server=here)
        finally:
            await asyncio.to_thread(postgres.start)
        assert not (await needs_data.reply()).refused
        before = len(confirmed)
        await until(lambda: len(confirmed) > before + 10)
        stop.set()
        await asyncio.gather(*savers)
        for player in confirmed:
            assert (
                f"d{player}" in (await discord.ask("/saved list", server=there, player=player)).text
            )
        assert "later" in (await discord.ask("/reminders list", server=there, player=50)).text

        for player, server in enumerate(discord.servers * 10, 1):
            await discord.press("remind:=1 back", server=server, player=player)
        await until(lambda: len(discord.rest.posts) >= 20)
        await asyncio.sleep(2 * POLL_SECONDS)
        assert [await one.stop(), await two.stop()] == [0, 0]

    pinged = sorted(body["allowed_mentions"]["users"][0] for _, body in discord.rest.posts)
    assert pinged == list(range(1, 21))
    assert {channel for channel, _ in discord.rest.posts} == set(
        map(payloads.channel_of, [here, there])
    )
    for bot in (one, two):
        assert "The database is back" in bot.log
        assert "s3cret" not in bot.log
        assert "Traceback" not in bot.log
        assert not bot.database.exists()


async def test_a_wrong_password_is_one_line_without_it(tmp_path, postgres):
    url = postgres.url("postgres").replace("s3cret", "s3cret-not")
    async with stand_in() as discord, launched(discord.address, tmp_path, database=url) as bot:
        assert await bot.exit_code() == 2
    [line] = bot.log.splitlines()
    assert "password authentication failed" in line
    assert "s3cret" not in line
