"""`/me`: a player's time zone, and deleting all that is kept for them."""

from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from discord.ext.commands import GroupCog

from bot.call import TIMEZONE, Call
from bot.commands import command
from bot.reply import Reply
from bot.storage import archive, reminders
from engine import InputError
from engine.common.names import fold, lookup, quoted, suggest

# Left out are fixed offsets and abbreviations: Etc/GMT+2 is two hours west, and EST has no summer.
_ZONES = ["UTC", *sorted(z for z in available_timezones() if "/" in z and not z.startswith("Etc/"))]


def _find_zone(text: str) -> ZoneInfo:
    """The zone with this name, or in this city."""
    if any(character.isdigit() for character in text):
        raise InputError(f"{quoted(text)} does not say when your clocks change. Name a city.")
    cities = [zone for zone in _ZONES if fold(zone.rpartition("/")[2]) == fold(text)]
    if len({datetime.now(ZoneInfo(zone)).utcoffset() for zone in cities}) > 1:
        raise InputError(f"{quoted(text)} could be {' or '.join(cities)}.")
    return ZoneInfo(cities[0] if cities else lookup(text, {z: z for z in _ZONES}, "time zone"))


async def _zone_names(_: Call, typed: str) -> list[str]:
    return suggest(typed, _ZONES)


class Me(GroupCog, group_name="me", description="Your time zone and your data"):
    @command(
        example="/me timezone zone:Europe/Berlin", private=True, complete={"zone": _zone_names}
    )
    async def timezone(self, call: Call, zone: str) -> Reply:
        """Set your time zone, for clock times such as until 07:00.

        Args:
            zone: A large city in your zone, such as Berlin or America/New_York
        """
        found = _find_zone(zone)
        await call.own_shelf(TIMEZONE).put("zone", found)
        return Reply(
            f"Your time zone is {found.key}, where it is {datetime.now(found):%H:%M}.",
            footer="Summer time is followed for you",
        )

    @command(example="/me forget confirm:true", private=True)
    async def forget(self, call: Call, confirm: bool) -> Reply:
        """Delete your saved inputs, libraries, reminders and time zone.

        Args:
            confirm: True to delete them for good
        """
        if not confirm:
            raise InputError("Nothing was deleted, since confirm was false.")
        async with call.transaction():
            await archive.forget(call.bot.database, call.player)
            await reminders.cancel(call.bot.database, call.player.id)
        return Reply("Deleted your saved inputs, libraries, reminders and time zone.")
