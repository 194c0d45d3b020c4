"""`/ck3`: Crusader Kings III men-at-arms."""

from functools import partial
from pathlib import PurePath
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.call import Call
from bot.commands import calculator, command
from bot.reply import Reply, bullets, code, section
from bot.shelves import NAME_LENGTH
from cogs.ck3 import options, rankings
from cogs.ck3.fights import battle_reply, tournament_reply
from cogs.ck3.options import TABLES, completing, load
from cogs.ck3.profiles import profile_reply
from cogs.ck3.recruits import recommendation_reply
from engine import InputError, ck3
from engine.ck3 import Era, Measure, Per, Terrain
from engine.ck3.battles.fights import MAX_ADVANTAGE
from engine.ck3.charts.fights import tournament_report
from engine.ck3.charts.rankings import MAX_LABELS
from engine.ck3.reading.rosters import PATCHES
from engine.ck3.recruiting.advice import MAX_SIZE, MAX_SLOTS
from engine.common.names import quoted
from engine.common.words import counted

_IMPORT = "/ck3 import file:docs/examples/ck3-mod.csv name:mod extend:true"
_DATA = "1.21 (the default), 1.14 or an imported table"
_ERA = "Tribal unless you say"
_FILTERS = {
    "era": "Tribal unless you say; any adds special regiments",
    "of_type": "Only this type, such as archers",
    "cultural": "Only those that a tradition unlocks",
    "data": _DATA,
}
_ranking_options = app_commands.describe(
    by="Power (damage × toughness) unless you say",
    per="One stack, gold of upkeep, provisions or recruitment cost",
    terrain="Add this terrain's bonuses",
    top="How many to name: 10 unless you say",
    **_FILTERS,
)
_type_option = app_commands.rename(of_type="type")


class CrusaderKings(GroupCog, group_name="ck3", description="Crusader Kings III men-at-arms"):
    @calculator(example="/ck3 rank per:gold cultural:true", complete=completing("of_type"))
    @_type_option
    @_ranking_options
    async def rank(
        self,
        call: Call,
        by: options.By = Measure.POWER,
        per: options.RankedPer = Per.REGIMENT,
        era: options.AnyEra = Era.TRIBAL,
        of_type: str | None = None,
        terrain: options.Land | None = None,
        cultural: bool = False,
        top: Range[int, 1, 100] = 10,
        data: str | None = None,
    ) -> Reply:
        """Rank men-at-arms, and see what unlocks each."""
        query = rankings.Query(by, per, era, of_type, terrain, cultural, top, data)
        return await rankings.listed(call, query)

    @calculator(example="/ck3 chart kind:scatter per:gold", complete=completing("of_type"))
    @_type_option
    @_ranking_options
    async def chart(
        self,
        call: Call,
        kind: Literal["strip", "scatter"],
        by: options.By = Measure.POWER,
        per: options.RankedPer = Per.REGIMENT,
        era: options.AnyEra = Era.TRIBAL,
        of_type: str | None = None,
        terrain: options.Land | None = None,
        cultural: bool = False,
        top: Range[int, 1, MAX_LABELS] = 10,
        data: str | None = None,
    ) -> Reply:
        """Draw a ranking of men-at-arms.

        Args:
            kind: A strip for each type, or damage against toughness
        """
        query = rankings.Query(by, per, era, of_type, terrain, cultural, top, data)
        return await rankings.charted(call, kind, query)

    @calculator(
        example="/ck3 regiment name:huscarls versus:mubarizun",
        complete=completing("name", "versus"),
    )
    @app_commands.describe(era=_ERA, data=_DATA)
    async def regiment(
        self,
        call: Call,
        name: str,
        versus: str | None = None,
        era: options.AnyEra = Era.TRIBAL,
        terrain: options.Land | None = None,
        data: str | None = None,
    ) -> Reply:
        """Show a regiment's stats, counters, terrain, unlock and ranks.

        Args:
            name: Such as Huscarls
            versus: Another, to set beside it
            terrain: Add this terrain's bonuses
        """
        used = await load(call, data)
        job = partial(ck3.compare, used.roster, name, versus, era=era, terrain=terrain)
        return profile_reply(await call.compute(job, quick=True), used, terrain)

    @calculator(
        example="/ck3 battle attacker:5 huscarls, 3 bowmen, 2000 levies, 6 knights prowess 14 "
        "defender:4 mubarizun, 2500 levies",
        complete=completing("attacker", "defender"),
    )
    @app_commands.describe(era=_ERA, data=_DATA)
    async def battle(
        self,
        call: Call,
        attacker: str,
        defender: str,
        terrain: options.Land = Terrain.PLAINS,
        winter: options.Season = None,
        era: options.OneEra = Era.TRIBAL,
        advantage: Range[int, -MAX_ADVANTAGE, MAX_ADVANTAGE] = 0,
        rolls: bool = True,
        data: str | None = None,
    ) -> Reply:
        """Fight two armies day by day: the chance to win, and the dead.

        Args:
            attacker: Stacks, then men: 5 huscarls, 2000 levies, 6 knights prowess 14
            defender: The other army
            terrain: Plains unless you say
            winter: None unless you say
            advantage: The attacker's lead before terrain and rolls; negative for the defender's
            rolls: False for one battle with no commander rolls
        """
        used = await load(call, data)
        fight = partial(ck3.battle, used.roster, attacker, defender, terrain=terrain, rolls=rolls)
        result, chart = await call.compute_and_draw(
            partial(fight, era=era, winter=winter, advantage=advantage), ck3.battle_chart
        )
        return battle_reply(result, chart, used, era=era, winter=winter, advantage=advantage)

    @calculator(example="/ck3 tournament equal:gold terrain:hills", complete=completing("of_type"))
    @_type_option
    @app_commands.describe(**_FILTERS)
    async def tournament(
        self,
        call: Call,
        equal: options.Equal = Per.REGIMENT,
        terrain: options.Lands = (Terrain.PLAINS,),
        era: options.AnyEra = Era.TRIBAL,
        of_type: str | None = None,
        cultural: bool = False,
        data: str | None = None,
    ) -> Reply:
        """Fight every regiment against every other.

        Args:
            equal: What both sides have the same of: stacks unless you say
            terrain: One terrain, or all; plains unless you say
        """
        used = await load(call, data)
        job = partial(
            ck3.tournament,
            used.roster,
            equal=equal,
            terrains=terrain,
            era=era,
            of_type=of_type,
            cultural=cultural,
        )
        return tournament_reply(await call.compute(partial(tournament_report, job)), used, era)

    @calculator(
        example="/ck3 recommend budget:20 traditions:hirds",
        complete=completing("traditions", "innovations", "enemy", "alongside"),
    )
    @app_commands.describe(era=_ERA, data=_DATA)
    async def recommend(
        self,
        call: Call,
        budget: float,
        slots: Range[int, 1, MAX_SLOTS] | None = None,
        size: Range[int, 1, MAX_SIZE] | None = None,
        focus: options.Focus = Measure.POWER,
        traditions: str = "",
        innovations: str = "",
        enemy: str | None = None,
        terrain: options.Land | None = None,
        era: options.OneEra = Era.TRIBAL,
        per: options.PaidIn = Per.GOLD,
        alongside: str | None = None,
        defending: bool = False,
        winter: options.Season = None,
        data: str | None = None,
    ) -> Reply:
        """Choose the best regiments for your budget, and the next tradition.

        Args:
            budget: Gold a month when raised, or provisions
            slots: How many regiments you may have: a duke's unless you say
            size: The most stacks in a regiment: the era's unless you say
            focus: Damage suits many levies, and toughness strong knights
            traditions: Yours that unlock regiments: hirds, longbow competitions
            innovations: Your regional ones: elephantry, war camels
            enemy: An army to beat, such as 10 pikemen, 2000 levies
            terrain: Where you will fight
            per: What the budget is in: gold unless you say
            alongside: Your levies and knights, who fight the enemy too
            defending: Whether the enemy attacks you
            winter: None unless you say
        """
        used = await load(call, data)
        job = partial(
            ck3.recommend,
            used.roster,
            budget,
            per=per,
            slots=slots,
            size=size,
            focus=focus,
            traditions=traditions,
            innovations=innovations,
            era=era,
            terrain=terrain,
            winter=winter,
            enemy=enemy,
            alongside=alongside,
            defending=defending,
        )
        advice = await call.compute(job)
        return recommendation_reply(advice, used, budget)

    @command(name="import", example=_IMPORT, admin=True)
    async def import_table(
        self,
        call: Call,
        file: discord.Attachment,
        name: Range[str, 1, NAME_LENGTH] | None = None,
        patch: str | None = None,
        extend: bool = False,
    ) -> Reply:
        """Admins: store the regiments of a mod or a later patch.

        Args:
            file: A CSV or TSV, or a zip of men_at_arms_types and script_values
            name: What players pick under data: the file's name unless you say
            patch: The game version that it is for, such as 1.18
            extend: Keep the built-in regiments that the file leaves out
        """
        name = " ".join((name or PurePath(file.filename).stem[:NAME_LENGTH]).split())
        if name in PATCHES or "$" in name:
            raise InputError(f"A table can't be called {quoted(name)}. Give it another name.")
        job = partial(ck3.import_roster, await call.read(file), patch=patch, extend=extend)
        imported = await call.compute(job, cache=False)
        shelf = call.server_shelf(TABLES)
        async with call.transaction():
            replaced = await shelf.get(name)
            await shelf.put(name, imported.roster)
        return Reply(
            f"Read {counted(imported.read, 'regiment')} and stored the table {name}.",
            [
                f"Use it with {code(f'/ck3 rank data:{name}')}.",
                "It replaces the table that had this name." * bool(replaced),
                bullets(imported.notes),
                section("Skipped", bullets(imported.skipped or ["Nothing."])),
            ],
            footer=str(options.Data(name, imported.roster)),
        )

    @command(example="/ck3 tables")
    async def tables(self, call: Call) -> Reply:
        """List the built-in patches and this server's imported tables."""
        stored = await call.server_shelf(TABLES).terms()
        return Reply(
            f"This server has imported {len(stored)} of the {TABLES.limit} tables it may keep."
            if stored
            else "No table is imported here.",
            [
                bullets(
                    f"{name}: {options.size(terms)} regiments" for name, terms in stored.items()
                ),
                f"Built in: patches {PATCHES[0]} (the default) and {PATCHES[1]}.",
            ],
        )

    @command(
        example=f"{_IMPORT}\n/ck3 remove name:mod",
        admin=True,
        complete={"name": options.stored_tables},
    )
    async def remove(self, call: Call, name: str) -> Reply:
        """Admins: remove an imported table.

        Args:
            name: The table
        """
        entry = await call.server_shelf(TABLES).remove(name)
        return Reply(f"Removed the table {entry.name}.")
