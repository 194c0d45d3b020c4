"""`/40k`, put together from a module for each family of commands."""

from discord.ext.commands import GroupCog

from cogs.warhammer.commands.army import ArmyCommands
from cogs.warhammer.commands.attack import AttackCommands
from cogs.warhammer.commands.fight import FightCommands
from cogs.warhammer.commands.importing import ImportCommands
from cogs.warhammer.commands.libraries import LibraryCommands
from cogs.warhammer.commands.matchup import MatchupCommands
from cogs.warhammer.commands.units import UnitCommands
from cogs.warhammer.commands.wargear import WargearCommands
from cogs.warhammer.replies.cribs import CRIBS


class Warhammer(
    LibraryCommands,  # /help lists the last of these first
    ImportCommands,
    UnitCommands,
    WargearCommands,
    ArmyCommands,
    MatchupCommands,
    FightCommands,
    AttackCommands,
    GroupCog,
    group_name="40k",
    description="Warhammer 40,000: attacks and armies",
):
    crib = CRIBS
