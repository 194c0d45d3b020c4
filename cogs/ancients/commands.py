"""`/ancients`: Commands & Colors: Ancients."""

import json
from dataclasses import asdict, replace
from functools import partial

from discord.app_commands import Choice, Range, choices, describe
from discord.ext.commands import GroupCog

from bot.buttons import button
from bot.call import Call
from bot.commands import calculator
from bot.reply import Reply, facts
from cogs.ancients.battles import battle_reply
from cogs.ancients.rolls import odds_reply, table_reply, throw_reply
from engine.ancients import (
    Hitting,
    Side,
    battle,
    hit_table,
    roll_odds,
    suggest_units,
    table_chart,
    throw,
)
from engine.ancients.rolls import Colour
from engine.ancients.sides import Leader, Terrain
from engine.ancients.strikes import CARDS, Card

Dice = Range[int, 1, 8]
Ignored = Range[int, 0, 8]
Blocks = Range[int, 1, 4]
Hexes = Range[int, 0, 8]

_switches = describe(
    swords="Swords hit",
    helmets="Helmets hit, as with a leader attached or adjacent",
    flags="Flags hit, as when each costs a block",
    elephant="Elephants are rolling: swords hit and are rolled again",
)
_ignores = describe(
    ignore_swords="How many swords the target ignores",
    ignore_flags="How many flags the target ignores",
)
_LEADERS = [
    Choice(name="Attached", value="attached"),
    Choice(name="Adjacent", value="adjacent"),
    Choice(name="Alexander or Caesar, attached", value="great"),
    Choice(name="None", value="none"),
]


async def _units(_: Call, typed: str) -> list[str]:
    return suggest_units(typed)


async def _throw(call: Call, dice: int, hitting: Hitting, target: Colour | None) -> Reply:
    thrown = await call.compute(partial(throw, dice, hitting), quick=True, cache=False)
    chosen = {name: int(value) for name, value in asdict(hitting).items() if value}
    again = _again("Roll again", json.dumps([dice, target, chosen], separators=(",", ":")))
    return replace(throw_reply(thrown, hitting, target), buttons=[again])


@button("ancients")
async def _again(call: Call, state: str) -> Reply:
    dice, target, chosen = json.loads(state)
    reply = await _throw(call, dice, Hitting(**chosen), target)
    by = f"Rolled again by {call.interaction.user.display_name}"
    return replace(reply, footer=facts(by, reply.footer))


class Ancients(GroupCog, group_name="ancients", description="Commands & Colors: Ancients"):
    @calculator(example="/ancients table swords:true")
    @_switches
    async def table(
        self,
        call: Call,
        swords: bool = False,
        helmets: bool = False,
        flags: bool = False,
        elephant: bool = False,
    ) -> Reply:
        """Show the chance of each number of hits, for 1 to 8 dice."""
        hitting = Hitting(swords=swords, helmets=helmets, flags=flags, elephant=elephant)
        found, chart = await call.compute_and_draw(partial(hit_table, hitting), table_chart)
        return replace(table_reply(found), chart=chart)

    @calculator(example="/ancients odds dice:5 swords:true blocks:3")
    @_switches
    @_ignores
    async def odds(
        self,
        call: Call,
        dice: Dice,
        swords: bool = False,
        helmets: bool = False,
        flags: bool = False,
        elephant: bool = False,
        ignore_swords: Ignored = 0,
        ignore_flags: Ignored = 0,
        blocks: Range[int, 1, 8] | None = None,
    ) -> Reply:
        """Work out one roll, and its chance to wipe out a unit.

        Args:
            dice: How many dice
            blocks: The blocks that the target has left
        """
        hitting = Hitting(swords=swords, helmets=helmets, flags=flags, elephant=elephant)
        hitting = replace(hitting, ignore_swords=ignore_swords, ignore_flags=ignore_flags)
        job = partial(roll_odds, dice, hitting, blocks=blocks)
        return odds_reply(await call.compute(job, quick=True))

    @calculator(example="/ancients roll dice:4 swords:true")
    @_switches
    @_ignores
    async def roll(
        self,
        call: Call,
        dice: Dice,
        swords: bool = False,
        helmets: bool = False,
        flags: bool = False,
        elephant: bool = False,
        target: Colour | None = None,
        ignore_swords: Ignored = 0,
        ignore_flags: Ignored = 0,
    ) -> Reply:
        """Roll battle dice and count the hits.

        Args:
            dice: How many dice
            target: The target's colour; without it, hits are counted for all three
        """
        hitting = Hitting(swords=swords, helmets=helmets, flags=flags, elephant=elephant)
        hitting = replace(hitting, ignore_swords=ignore_swords, ignore_flags=ignore_flags)
        return await _throw(call, dice, hitting, target)

    @calculator(
        example="/ancients battle attacker:heavy infantry defender:medium infantry supported:true",
        complete={"attacker": _units, "defender": _units},
    )
    @choices(
        attacker_leader=_LEADERS,
        defender_leader=_LEADERS,
        card=[Choice(name=name, value=card) for card, (name, _) in CARDS.items()],
    )
    async def battle(
        self,
        call: Call,
        attacker: str,
        defender: str,
        attacker_blocks: Blocks | None = None,
        defender_blocks: Blocks | None = None,
        supported: bool = False,
        trapped: bool = False,
        attacker_leader: Leader = "none",
        defender_leader: Leader = "none",
        attacker_terrain: Terrain = "open",
        defender_terrain: Terrain = "open",
        card: Card | None = None,
        ranged: bool = False,
        moved: bool = False,
        first_strike: bool = False,
        room: Hexes | None = None,
        blocked_by_units: bool = False,
        attacker_supported: bool = False,
        attacker_trapped: bool = False,
        attacker_room: Hexes | None = None,
        attacker_blocked_by_units: bool = False,
    ) -> Reply:
        """Work out a whole combat: losses, retreats, the battle back and evading.

        Args:
            attacker: The unit that attacks, such as heavy infantry or HI
            defender: The unit that is attacked, or a lone leader
            attacker_blocks: Its blocks, if it has lost any
            defender_blocks: Its blocks, if it has lost any
            supported: The defender has two friendly neighbours
            trapped: The defender cannot retreat or evade
            attacker_leader: A friendly leader with or beside the attacker
            defender_leader: A friendly leader with or beside the defender
            attacker_terrain: The attacker's hex
            defender_terrain: The defender's hex
            card: The attacker's card, if it adds dice
            ranged: Ranged fire, not close combat
            moved: The attacker moved before firing, so rolls 1 die
            first_strike: The defender plays First Strike
            room: The hexes that the defender can retreat, if only so many
            blocked_by_units: Units block the defender's retreat, so an elephant tramples them
            attacker_supported: The attacker has two friendly neighbours
            attacker_trapped: The attacker cannot retreat
            attacker_room: The hexes that the attacker can retreat, if only so many
            attacker_blocked_by_units: Units block the attacker's retreat
        """
        attacking = Side(
            attacker,
            blocks=attacker_blocks,
            leader=attacker_leader,
            terrain=attacker_terrain,
            supported=attacker_supported,
            trapped=attacker_trapped,
            room=attacker_room,
            blocked_by_units=attacker_blocked_by_units,
        )
        defending = Side(
            defender,
            blocks=defender_blocks,
            leader=defender_leader,
            terrain=defender_terrain,
            supported=supported,
            trapped=trapped,
            room=room,
            blocked_by_units=blocked_by_units,
        )
        fight = partial(battle, card=card, ranged=ranged, moved=moved, first_strike=first_strike)
        return battle_reply(await call.compute(partial(fight, attacking, defending), quick=True))
