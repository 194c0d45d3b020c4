"""Suggestions for an option that names a world."""

from bot.call import Call
from cogs.world.storage import WORLDS
from engine.common.names import suggest


async def world_names(call: Call, typed: str) -> list[str]:
    return suggest(typed, await call.server_shelf(WORLDS).names())
