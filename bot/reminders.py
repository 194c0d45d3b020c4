"""Reminders: stored when a button is pressed, and deleted only once Discord has taken the ping."""

import asyncio
import logging
import time
from dataclasses import dataclass

import discord

from bot.buttons import button, is_private
from bot.errors import RefusedError
from bot.interactions.call import Call
from bot.interactions.services import Services
from bot.reply import Button, Reply, plain
from bot.storage.database import Database

log = logging.getLogger(__name__)

PER_PLAYER = 25
POLL_SECONDS = 1.0
RETRY_SECONDS = 120
_BATCH = 20
_LATE_SECONDS = 60
_COLUMNS = "id, player, channel, text, due"


@dataclass(frozen=True, slots=True)
class Reminder:
    id: int
    player: int
    channel: int | None
    text: str
    due: float


def reminder_button(seconds: float, text: str, *, label: str = "Sent: remind me") -> Button:
    """A button that pings whoever presses it with `text`, `seconds` after the press."""
    return _remind(label, f"{round(seconds)} {text[:200]}")


@button("remind", private=True)
async def _remind(call: Call, state: str) -> Reply:
    seconds, _, text = state.partition(" ")
    due = time.time() + int(seconds)
    server = None if is_private(call.interaction) else call.server
    async with call.transaction():
        if len(await pending(call.bot.database, call.player.id)) >= PER_PLAYER:
            raise RefusedError(f"You have {PER_PLAYER} reminders, the most. See /reminders cancel.")
        await call.bot.database.write(
            "INSERT INTO reminders (player, server, channel, text, due, next_try)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(call.player.id, server and server.id, server and call.interaction.channel_id),
            *(text, due, due),
        )
    return Reply(
        f"I'll remind you {'here' if server else 'by direct message'}.",
        [f"{when(due)}: {plain(text)}"],
        footer="/reminders list shows them all",
    )


def when(due: float) -> str:
    """Markdown for a moment, which Discord shows in each reader's own time zone."""
    return f"<t:{round(due)}:t> (<t:{round(due)}:R>)"


async def pending(database: Database, player: int) -> list[Reminder]:
    query = f"SELECT {_COLUMNS} FROM reminders WHERE player = ? ORDER BY due"
    return [Reminder(*row) for row in await database.read(query, player)]


async def cancel(database: Database, player: int, reminder: int | None = None) -> list[Reminder]:
    """Cancel one of the player's reminders, or all."""
    rows = await database.write(
        f"DELETE FROM reminders WHERE player = ? AND id = coalesce(?, id) RETURNING {_COLUMNS}",
        *(player, reminder),
    )
    return [Reminder(*row) for row in rows]


async def deliver_forever(bot: Services) -> None:
    while not bot.admission.closed:
        try:
            await asyncio.create_task(deliver_due(bot, time.time()))
        except Exception:
            log.exception("Could not look for reminders; trying again shortly")
            await asyncio.sleep(10 * POLL_SECONDS)
        await asyncio.sleep(POLL_SECONDS)


async def deliver_due(bot: Services, now: float) -> None:
    bot.admission.watch_current_task()
    if not await bot.database.read("SELECT 1 FROM reminders WHERE next_try <= ? LIMIT 1", now):
        return
    # Claiming each for a while keeps a second process on this database from sending it too.
    claimed = await bot.database.write(
        "UPDATE reminders SET next_try = ? WHERE id IN"
        " (SELECT id FROM reminders WHERE next_try <= ? ORDER BY next_try LIMIT ?)"
        f" RETURNING {_COLUMNS}",
        *(now + RETRY_SECONDS, now, _BATCH),
    )
    await asyncio.gather(*(_deliver(bot, Reminder(*row), now) for row in claimed))


async def _deliver(bot: Services, reminder: Reminder, now: float) -> None:
    try:
        try:
            await _ping(bot, reminder, now)
        except (discord.Forbidden, discord.NotFound) as error:
            log.info("Reminder %d cannot reach its player and is dropped: %s", reminder.id, error)
        await cancel(bot.database, reminder.player, reminder.id)
    except Exception:
        log.exception("Reminder %d failed and will be tried again", reminder.id)


async def _ping(bot: Services, reminder: Reminder, now: float) -> None:
    player = discord.Object(reminder.player)
    late = f" (due <t:{round(reminder.due)}:R>)" if now - reminder.due > _LATE_SECONDS else ""

    async def send(place: discord.abc.Messageable) -> None:
        await place.send(
            f"<@{player.id}> {plain(reminder.text)}{late}",
            allowed_mentions=discord.AllowedMentions(users=[player]),
            # Discord drops a repeat of a recent nonce, so a retry does not ping twice.
            nonce=f"{reminder.id}-{round(reminder.due)}",
        )

    if reminder.channel is not None:
        try:
            return await send(bot.get_partial_messageable(reminder.channel))
        except discord.HTTPException as error:
            if isinstance(error, discord.DiscordServerError):
                raise
    return await send(await bot.create_dm(player))
