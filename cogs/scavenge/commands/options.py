"""What the commands' options share."""

from datetime import UTC, datetime
from typing import Literal, TypedDict
from zoneinfo import ZoneInfo

from discord.app_commands import Range

from bot.call import Call
from bot.commands import closed
from cogs.world.autocomplete import world_names

Goal = Literal["rate", "equal", "together"]
Short = Range[str, 1, 300]
WORLDS = {"world": closed(world_names)}


class Clock(TypedDict, total=False):
    now: datetime
    zone: ZoneInfo | None


async def read_clock(call: Call) -> Clock:
    return Clock(now=datetime.now(UTC), zone=await call.timezone())
