import asyncio
import signal

import pytest

from bot.reminders import POLL_SECONDS
from tests.standin import payloads
from tests.standin.discord import stand_in
from tests.standin.process import serving, until


def pings(discord):
    return {
        channel: body["allowed_mentions"]
        for channel, body in discord.rest.posts
        if body["content"].startswith("<@")
    }


async def test_reminders_survive_a_restart_and_one_that_fails_stops_no_other(tmp_path):
    async with stand_in() as discord:
        open_server, closed_server = discord.servers
        places = {11: open_server, 14: payloads.server_id(99)}
        places |= dict.fromkeys([12, 13, 15], closed_server)
        async with serving(discord, tmp_path) as bot:
            for player, server in places.items():
                await discord.press("remind:=3 @everyone back", server=server, player=player)
            bot.process.send_signal(signal.SIGKILL)
        assert pings(discord) == {}
        discord.rest.forbidden_channels = {payloads.channel_of(closed_server), 13}
        discord.rest.closed_to_direct = {15: 50278}
        async with serving(discord, tmp_path) as bot:
            await until(lambda: len(pings(discord)) == 3)

            async def listed(player):
                return (await discord.ask("/reminders list", player=player)).text

            for player in (13, 15):
                async with asyncio.timeout(60):
                    while "1 could not be sent" not in await listed(player):
                        await asyncio.sleep(0.05)
                assert "nor send you a direct message" in await listed(player)
            assert "no reminders" in await listed(11)
    assert pings(discord) == {
        payloads.channel_of(open_server): {"parse": [], "users": [11]},
        12: {"parse": [], "users": [12]},
        14: {"parse": [], "users": [14]},
    }


async def test_rights_are_checked_at_the_press(tmp_path):
    async with stand_in() as discord, serving(discord, tmp_path):
        discord.rest.closed_to_direct = {2: 50007, 3: 50278}
        discord.rest.forbidden_channels = {4}

        async def press(**who):
            return (await discord.press("remind:=3600 back", **who)).text

        assert "remind you here" in await press(player=2)
        assert "remind you here" in await press(player=2, thread=9)
        for who in ({"may_post": False}, {"server": payloads.server_id(99), "install": "player"}):
            assert "by direct message" in await press(player=1, **who)
            for player in (2, 3, 4):
                assert "No reminder was set" in await press(player=player, **who)
        assert "no reminders" in (await discord.ask("/reminders list", player=3)).text
    assert [channel for channel, _ in discord.rest.posts] == [1]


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
