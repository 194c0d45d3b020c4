"""`/40k army`."""

from functools import partial
from typing import Literal

import discord
from discord.app_commands import Range

from bot.call import Call
from bot.commands import calculator
from bot.reply import Reply
from cogs.warhammer import autocomplete, storage
from cogs.warhammer.replies.army import army_reply
from cogs.warhammer.replies.libraries import skipped
from cogs.warhammer.storage import load_settings
from engine import InputError
from engine.common.names import suggest
from engine.warhammer.armies import army_chart, best_army, read_library
from engine.warhammer.armies.rules import RuleSet


async def _foes(call: Call, typed: str) -> list[str]:
    rosters = [listed.name for listed in await storage.stored(call)]
    return [*suggest(typed, rosters, limit=5), *await autocomplete.targets(call, typed)]


class ArmyCommands:
    @calculator(
        example="/40k army points:1000",
        complete={
            "library": autocomplete.library_names,
            "against": _foes,
            **dict.fromkeys(["include", "exclude", "owned"], autocomplete.units_of_library),
        },
    )
    async def army(
        self,
        call: Call,
        points: Range[int, 1, 100_000],
        library: str | None = None,
        file: discord.Attachment | None = None,
        detachment: RuleSet | None = None,
        against: str | None = None,
        include: str = "",
        exclude: str = "",
        owned: str = "",
        alternatives: Range[int, 0, 10] = 0,
        phase: Literal["shooting", "melee"] | None = None,
        modifiers: str = "",
        edition: Literal[10, 11] | None = None,
    ) -> Reply:
        """Find the army list that does most within a points limit.

        Args:
            points: The points limit
            library: The imported units to choose from
            file: Or a table, roster or catalogue, for this once
            detachment: The 8th edition's, or matched for the 10th and 11th, or open for no limits
            against: A target, a mix such as 70% marines, 30% tank, or an imported roster
            include: Units that must be in the list, such as Typhus, 2 Plague Marines
            exclude: Units or keywords to leave out
            owned: Copies owned, such as 1 Defiler. Start with only to rule out all other units
            alternatives: How many of the next best lists to show
            phase: Count damage in this phase alone
            modifiers: For every attack, such as half range, charged
            edition: Whose rules to use
        """
        if file and library:
            raise InputError("Give either a library or a file.")
        notes: list[str] = []
        if file:
            read = await call.compute(partial(read_library, await call.read(file)), cache=False)
            name, units = file.filename, read.library
            notes = [*read.notes, *(f"Skipped {line}" for line in skipped(read))]
        else:
            listed = await storage.chosen(call, library, apart_from=against or "")
            name, units = listed.name, await listed.load()
        job = partial(
            best_army,
            units,
            points,
            detachment=detachment,
            edition=edition or units.edition or (await load_settings(call)).edition,
            against=against,
            opponents=(await storage.armoury_for(call, against)).libraries,
            phase=phase,
            modifiers=modifiers,
            include=include,
            exclude=exclude,
            owned=owned,
            alternatives=alternatives,
            seconds=call.bot.config.deadline_seconds / 2,
        )
        plan, chart = await call.compute_and_draw(job, army_chart)
        return army_reply(plan, chart, units, name, notes)
