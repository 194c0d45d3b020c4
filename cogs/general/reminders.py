"""`/reminders`: list and cancel what the buttons under plans have set."""

import time

from discord.ext.commands import GroupCog

from bot import reminders
from bot.call import Call
from bot.commands import command
from bot.reminders import Reminder
from bot.reply import Reply, plain
from engine import InputError
from engine.common.names import quoted
from engine.common.words import counted


def _line(reminder: Reminder) -> str:
    return f"`#{reminder.id}` {reminders.when(reminder.due)}: {plain(reminder.text)}"


def _count(found: list[Reminder]) -> str:
    return counted(len(found), "reminder") if found else "no reminders"


async def _own(call: Call, typed: str) -> list[tuple[str, str]]:
    offers = [
        (f"#{r.id}, in {max(0, r.due - time.time()) / 60:.0f} min: {r.text}", str(r.id))
        for r in await reminders.pending(call.bot.database, call.player.id)
    ]
    return [offer for offer in [*offers, ("All", "all")] if typed.lower() in offer[0].lower()]


class Reminders(
    GroupCog, group_name="reminders", description="Pings for when your squads are back"
):
    @command(name="list", example="/reminders list", private=True)
    async def list_all(self, call: Call) -> Reply:
        """Show your reminders."""
        pending = await reminders.pending(call.bot.database, call.player.id)
        return Reply(
            f"You have {_count(pending)}.",
            [_line(reminder) for reminder in pending],
            footer="The button under a /scavenge plan sets one",
        )

    @command(example="/reminders cancel reminder:all", private=True, complete={"reminder": _own})
    async def cancel(self, call: Call, reminder: str) -> Reply:
        """Cancel one of your reminders, or all.

        Args:
            reminder: Its number in /reminders list, or all
        """
        pending = await reminders.pending(call.bot.database, call.player.id)
        choices = {"all": None} | {str(own.id): own.id for own in pending}
        chosen = reminder.strip().removeprefix("#").lower()
        if chosen not in choices:
            raise InputError(f"You have no reminder {quoted(reminder)}. See /reminders list.")
        cancelled = await reminders.cancel(call.bot.database, call.player.id, choices[chosen])
        return Reply(f"Cancelled {_count(cancelled)}.", [_line(gone) for gone in cancelled])
