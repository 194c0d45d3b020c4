"""The life of one interaction: admitted, acknowledged in time, answered or refused."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp
import discord

from bot.errors import explain
from bot.interactions.call import Call
from bot.interactions.embeds import compose
from bot.reply import Reply

log = logging.getLogger(__name__)

# Discord allows 3 s from the player's press. The rest is left for the network and for a retry.
PATIENCE_SECONDS = 1.0
_ALREADY_ACKNOWLEDGED = 40060
_EXPIRED = (10015, 10062)


async def respond(call: Call, work: Callable[[], Awaitable[Reply]], *, example: str = "") -> None:
    """Reply with what `work` gives: directly if it is quick, and after deferring if it is not."""

    async def attempt() -> Reply:
        try:
            with call.bot.admission.admit(call.player.id):
                return await work()
        except Exception as error:  # noqa: BLE001
            return explain(error, command=call.name, example=example)

    call.bot.admission.watch_current_task()
    with call.held:
        working = asyncio.create_task(attempt())
        try:
            await asyncio.wait([working], timeout=PATIENCE_SECONDS)
            if not working.done():
                await _defer(call)
            await _deliver(call, await working)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            expired = getattr(error, "code", None) in _EXPIRED
            log.warning("No reply to %s: %s", call.name, "it had expired" if expired else error)
        finally:
            working.cancel()


async def _defer(call: Call) -> None:
    try:
        await call.interaction.response.defer(ephemeral=call.private, thinking=True)
    except discord.HTTPException as error:
        if error.code != _ALREADY_ACKNOWLEDGED:
            raise


async def _deliver(call: Call, reply: Reply) -> None:
    try:
        await _send(call, reply)
    except discord.HTTPException as error:
        if error.status not in (400, 403, 413):
            raise
        await _send(call, explain(error, command=call.name, example=""))


async def _send(call: Call, reply: Reply) -> None:
    interaction = call.interaction
    if not interaction.response.is_done():
        try:
            await interaction.response.send_message(
                **_message(call, reply), ephemeral=call.private or reply.refused
            )
        except discord.HTTPException as error:
            if error.code != _ALREADY_ACKNOWLEDGED:
                raise
            # Discord took an earlier try, though it answered with an error.
        else:
            return
    message = _message(call, reply)
    if reply.refused and not call.private:
        # A public "thinking…" cannot turn private, and a first follow-up would only fill it in.
        await interaction.edit_original_response(content="…")
        await interaction.followup.send(**message, ephemeral=True)
        await interaction.delete_original_response()
    else:
        await interaction.edit_original_response(attachments=message.pop("files"), **message)


def _message(call: Call, reply: Reply) -> dict[str, Any]:
    interaction = call.interaction
    embed, files = compose(
        reply,
        stem=call.name.strip("/").replace(" ", "-"),
        may_attach=interaction.guild_id is None or interaction.app_permissions.attach_files,
        upload_limit=interaction.filesize_limit,
    )
    view = {"view": call.bot.buttons.view(reply.buttons)} if reply.buttons else {}
    return {"embed": embed, "files": files, **view}
