"""`/40k unit` and `/40k buff`."""

from functools import partial

from bot.call import Call
from bot.commands import calculator, command
from bot.reply import Reply
from cogs.warhammer import autocomplete, storage
from cogs.warhammer.commands.libraries import IMPORT_EXAMPLE
from cogs.warhammer.replies.units import buffed, datasheets
from cogs.warhammer.storage import LIBRARIES
from engine.warhammer.units.buffs import state_buff, with_buff


async def _any_unit(call: Call, typed: str) -> list[tuple[str, str]]:
    return autocomplete.unit_offers(typed, list((await storage.visible(call)).values()))


class UnitCommands:
    @calculator(example="/40k unit name:Typhus", complete={"name": _any_unit})
    async def unit(self, call: Call, name: str) -> Reply:
        """Show an imported unit: its sizes, prices, defences and weapons.

        Args:
            name: The unit, such as Plague Marines
        """
        place, library, squad = await storage.find_unit(call, name)
        return datasheets(squad, library, place)

    @command(
        example=f"{IMPORT_EXAMPLE}\n"
        "/40k buff leader:Preacher units:Zealots modifiers:lethal hits, +1 to hit library:warband",
        complete={
            "leader": autocomplete.units_of_library,
            "units": autocomplete.units_of_library,
            "library": autocomplete.library_names,
        },
        saved=["modifiers"],
    )
    async def buff(
        self,
        call: Call,
        leader: str,
        units: str,
        modifiers: str,
        library: str | None = None,
        aura: bool = False,
    ) -> Reply:
        """Say what a leader or an aura gives, so that /40k army counts it.

        Args:
            leader: The unit that gives the buff
            units: Who can get it: names, a keyword such as Infantry, or all
            modifiers: Such as lethal hits, +1 to hit in melee; or none, to remove it
            library: The library that holds these units
            aura: It reaches all those units at once, not only the one that is led
        """
        listed = await storage.chosen(call, library)
        job = partial(state_buff, await listed.load(), leader, units, modifiers, aura=aura)
        buff = await call.compute(job, quick=True, cache=False)
        shared = call.is_admin and not listed.own
        shelf = call.server_shelf(LIBRARIES) if shared else call.own_shelf(LIBRARIES)
        async with call.transaction():
            changed = with_buff(await listed.load(), buff)
            await shelf.put(listed.name, changed)
        return buffed(buff, changed, listed.name, copied=not (shared or listed.own))
