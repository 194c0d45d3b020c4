"""`/40k import`, `libraries` and `settings`."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Literal

import discord

from bot.call import Call
from bot.commands import command
from bot.reply import Reply
from bot.shelves import NAME_LENGTH
from cogs.warhammer import storage
from cogs.warhammer.commands.downloading import download_faction
from cogs.warhammer.replies.libraries import imported, listing
from cogs.warhammer.storage import LIBRARIES, load_settings, save_settings
from engine import InputError
from engine.common.names import fold, lookup, suggest
from engine.warhammer.armies import read_library
from engine.warhammer.importing.factions import FACTIONS
from engine.warhammer.units.buffs import keeping_buffs

IMPORT_EXAMPLE = "/40k import file:docs/examples/warband.csv"
_NO_LIBRARY = "none"


async def _factions(_call: Call, typed: str) -> list[str]:
    return suggest(typed, FACTIONS)


async def _removable(call: Call, typed: str) -> list[str]:
    return suggest(typed, (e.name for e in await storage.stored(call) if e.own or call.is_admin))


async def _shared_libraries(call: Call, typed: str) -> list[str]:
    names = await call.server_shelf(storage.LIBRARIES).names()
    return suggest(typed, [*names, storage.SAMPLE, _NO_LIBRARY])


class LibraryCommands:
    @command(name="import", example=IMPORT_EXAMPLE, complete={"faction": _factions})
    async def import_units(
        self,
        call: Call,
        file: discord.Attachment | None = None,
        faction: str | None = None,
        name: str | None = None,
        edition: Literal[10, 11] | None = None,
    ) -> Reply:
        """Store a library of units: for the server if you are an admin, or else for you.

        Args:
            file: A table (CSV, xlsx), a BattleScribe or New Recruit roster, or a BSData catalogue
            faction: Or a whole faction, downloaded from BSData
            name: What to call the library
            edition: Which edition's faction to download, or a table is for
        """
        if file and not faction:
            read = await call.compute(partial(read_library, await call.read(file)), cache=False)
            if fold(read.name) in ("", "new roster", "unnamed list"):
                read = replace(read, name=PurePath(file.filename).stem.replace("_", " "))
            read = replace(
                read, library=replace(read.library, edition=read.library.edition or edition)
            )
        elif faction and not file:
            edition = edition or (await load_settings(call)).edition
            read = await download_faction(call, lookup(faction, FACTIONS, "faction"), edition)
        else:
            raise InputError("Give either a file or a faction.")

        shelf = call.server_shelf(LIBRARIES) if call.is_admin else call.own_shelf(LIBRARIES)
        async with call.transaction():
            title = name or read.name[: NAME_LENGTH - 10].strip() or "army"
            old = await shelf.get(title)
            if old and not name and old.value.source != read.library.source:
                title = f"{title} {read.library.source}"  # a roster called Orks spares the faction
                old = await shelf.get(title)
            if old:
                read = replace(read, library=keeping_buffs(read.library, old.value))
            await shelf.put(title, read.library)
        return imported(read, title, shared=call.is_admin, replaced=bool(old))

    @command(name="libraries", example="/40k libraries", complete={"remove": _removable})
    async def list_libraries(self, call: Call, remove: str | None = None) -> Reply:
        """List the libraries of units that you can use, or remove one.

        Args:
            remove: A library of your own or, for an admin, the server's
        """
        stored = await storage.stored(call)
        if remove is None:
            default = (await load_settings(call)).library
            loaded = [(listed, await listed.load()) for listed in stored]
            return listing(loaded, default)
        listed = lookup(remove, {each.name: each for each in reversed(stored)}, "library")
        if not listed.own:
            call.require_admin()
        shelf = call.own_shelf(LIBRARIES) if listed.own else call.server_shelf(LIBRARIES)
        await shelf.remove(listed.name)
        return Reply(f"Removed {'your' if listed.own else 'the server’s'} library {listed.name}.")

    @command(
        example="/40k settings edition:11", admin=True, complete={"library": _shared_libraries}
    )
    async def settings(
        self, call: Call, edition: Literal[10, 11] | None = None, library: str | None = None
    ) -> Reply:
        """Show or change this server's edition and default library.

        Args:
            edition: The rules to use when a command does not say
            library: The library to use when a command does not say, or none
        """
        async with call.transaction():
            now = before = await load_settings(call)
            if library:
                names = await call.server_shelf(storage.LIBRARIES).names()
                known = {_NO_LIBRARY: None} | {name: name for name in (storage.SAMPLE, *names)}
                now = replace(now, library=lookup(library, known, "server library"))
            now = replace(now, edition=edition or now.edition)
            if now != before:
                await save_settings(call, now)
        default = (
            f"Its default library is {now.library}" if now.library else "It has no default library"
        )
        return Reply(f"This server plays the {now.edition}th edition. {default}.")
