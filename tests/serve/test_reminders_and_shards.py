import asyncio
import signal

import pytest

from bot.reminders import POLL_SECONDS
from tests.standin import payloads
from tests.standin.discord import stand_in
from tests.standin.process import serving, until


async def test_reminders_survive_a_restart_and_one_that_fails_stops_no_other(tmp_path):
    async with stand_in() as discord:
        open_server, closed_server = discord.servers
        discord.rest.forbidden_channels = {payloads.channel_of(closed_server), 13}
        places = {11: open_server, 12: closed_server, 13: closed_server, 14: payloads.server_id(99)}
        async with serving(discord, tmp_path) as bot:
            for player, server in places.items():
                await discord.press("remind:=3 @everyone back", server=server, player=player)
            bot.process.send_signal(signal.SIGKILL)
        assert discord.rest.posts == []
        async with serving(discord, tmp_path) as bot:
            await until(lambda: len(discord.rest.posts) == 3 and "cannot reach" in bot.log)
            assert "no reminders" in (await discord.ask("/reminders list", player=11)).text
    pinged = {channel: body["allowed_mentions"] for channel, body in discord.rest.posts}
    assert pinged == {
        payloads.channel_of(open_server): {"parse": [], "users": [11]},
        12: {"parse": [], "users": [12]},
        14: {"parse": [], "users": [14]},
    }


@pytest.mark.parametrize("shared", [False, True], ids=["own databases", "one database"])
async def test_two_processes_handle_each_command_and_reminder_once(tmp_path, shared):
    def shard(number):
        database = str(tmp_path / f"{0 if shared else number}.db")
        keys = {"shard_count": 2, "shard_ids": [number], "workers": 2, "database": database}
        return serving(discord, tmp_path / f"shard{number}", **keys)

    async with stand_in(servers=6, shard_count=2) as discord, shard(0), shard(1):
        assert sorted(seen["shard"] for seen in discord.gateway.identifies) == [[0, 2], [1, 2]]
        for n, server in enumerate(discord.servers):
            await discord.ask("/world set", {"name": f"world{n}", "speed": 2}, server=server)
            await discord.press("remind:=1 back", server=server, player=n + 1)
        for n, server in enumerate(discord.servers):
            listed = (await discord.ask("/world list", server=server)).text
            assert [m for m in range(6) if f"world{m}" in listed] == [n]
        await until(lambda: len(discord.rest.posts) >= 6)
        await asyncio.sleep(2 * POLL_SECONDS)
    assert sorted(channel for channel, _ in discord.rest.posts) == [
        payloads.channel_of(server) for server in discord.servers
    ]
    assert {exchange.callbacks for exchange in discord.rest.exchanges.values()} == {1}
