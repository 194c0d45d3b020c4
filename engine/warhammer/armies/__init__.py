"""Warhammer 40,000 armies: real units in, and the best list out."""

from engine.warhammer.armies.chart import army_chart
from engine.warhammer.armies.checking import check_list
from engine.warhammer.armies.findings import Fault, Finding, Gap, ListCheck, PriceChange
from engine.warhammer.armies.lists import ArmyList
from engine.warhammer.armies.planner import Plan, best_army
from engine.warhammer.importing.files import read_library
from engine.warhammer.importing.report import Import
from engine.warhammer.importing.sample import sample_library
from engine.warhammer.units.attackers import Attacker, unit_attacker, unit_target
from engine.warhammer.units.library import Buff, Library, Loadout, Unit

__all__ = [
    "ArmyList",
    "Attacker",
    "Buff",
    "Fault",
    "Finding",
    "Gap",
    "Import",
    "Library",
    "ListCheck",
    "Loadout",
    "Plan",
    "PriceChange",
    "Unit",
    "army_chart",
    "best_army",
    "check_list",
    "read_library",
    "sample_library",
    "unit_attacker",
    "unit_target",
]
