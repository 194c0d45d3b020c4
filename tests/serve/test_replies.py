"""One real process, through what Discord and the network do to it."""

import re

import pytest
import pytest_asyncio

from tests.standin import payloads
from tests.standin.discord import stand_in
from tests.standin.process import serving, until

pytestmark = pytest.mark.asyncio(loop_scope="module")
PNG = b"\x89PNG"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    async with stand_in() as discord, serving(discord, tmp_path_factory.mktemp("bot")) as bot:
        yield discord, bot
    assert discord.rest.mentions_allowed == 0


async def slowly(running, name, options):
    """Ask while the pool is stuck, until the bot has had to defer."""
    discord, bot = running
    with bot.workers_frozen():
        exchange = await discord.slash(name, options)
        await until(lambda: exchange.deferred or exchange.done.is_set())
    assert exchange.deferred
    return exchange, await exchange.reply()


async def test_a_quick_answer_takes_one_request(running):
    exchange = await running[0].slash("/saved list")
    assert (await exchange.reply()).private
    assert (exchange.deferred, exchange.callbacks) == (False, 1)


@pytest.mark.parametrize("private", [False, True])
async def test_a_deferred_reply_brings_its_picture(running, private):
    options = {"dice": f"{3 + private}d8", "chart": True, "private": private}
    exchange, _ = await slowly(running, "/odds", options)
    reply = await exchange.reply_with_files()
    assert reply.private is private
    assert reply.files["odds.png"].startswith(PNG)
    assert reply.body["embeds"][0]["image"]["url"] == "attachment://odds.png"
    assert reply.body["attachments"][0]["description"]


async def test_a_mistake_is_private_even_after_a_public_deferral(running):
    exchange, reply = await slowly(running, "/odds", {"dice": "@everyone 2d"})
    assert not exchange.private
    assert exchange.original is None
    assert reply.private
    assert re.search(r"</odds:\d+> `dice:", reply.text)  # a command to click


async def test_a_dropped_connection_is_resumed_and_nothing_is_missed(running):
    discord, _ = running
    discord.gateway.drop()
    assert not (await discord.ask("/odds", {"dice": "2d6"})).refused
    await until(lambda: discord.gateway.resumes)
    assert len(discord.gateway.identifies) == 1


@pytest.mark.parametrize("status", [429, 502, 504])
async def test_a_reply_outlasts_a_rate_limit_or_a_server_error(running, status):
    discord, bot = running
    # Now cached, so that the reply is a direct one.
    await (await discord.slash("/ancients table")).reply_with_files()
    discord.rest.failures.append(status)
    exchange = await discord.slash("/ancients table")
    await exchange.reply_with_files()
    await until(lambda: exchange.callbacks == (2 if status == 504 else 1))
    assert not discord.rest.failures
    assert exchange.original.files["ancients-table.png"].startswith(PNG)
    assert "No reply" not in bot.log


async def test_a_deferred_reply_outlasts_them_too(running):
    discord, bot = running
    with bot.workers_frozen():
        exchange = await discord.slash("/odds", {"dice": "7d4", "chart": True})
        await until(lambda: exchange.deferred)
        discord.rest.failures.extend([500, 429])
    assert (await exchange.reply_with_files()).files["odds.png"].startswith(PNG)


async def test_an_expired_interaction_is_dropped_with_one_line_in_the_log(running):
    discord, bot = running
    await discord.ask("/help")
    exchange = await discord.slash("/help", late=4)
    await until(lambda: "No reply to /help: it had expired" in bot.log)
    assert exchange.callbacks == 0
    assert "Traceback" not in bot.log
    assert not (await discord.ask("/help")).refused


async def test_without_the_right_to_attach_the_answer_still_comes(running):
    reply = await running[0].ask("/ancients table", may_attach=False)
    assert (reply.refused, reply.files) == (False, {})
    assert "may not attach files" in reply.text


async def test_installed_by_a_player_it_calculates_but_keeps_nothing_for_the_server(running):
    discord, who = running[0], {"server": payloads.server_id(99), "install": "player"}
    assert not (await discord.ask("/scavenge plan", {"troops": "40 spear"}, **who)).refused
    refusal = await discord.ask("/world set", {"name": "en1", "speed": 2}, **who)
    assert "a server that I have been added to" in refusal.text


async def test_a_server_that_added_the_app_without_the_bot_user_has_its_data(running):
    discord, server = running[0], payloads.server_id(98)
    assert not (
        await discord.ask("/world set", {"name": "en77", "speed": 2}, server=server)
    ).refused
    assert "en77" in (await discord.ask("/world list", server=server)).text
