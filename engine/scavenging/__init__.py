"""Tribal Wars scavenging: which troops to send on which level."""

from engine.scavenging.charts import curves_chart, day_chart
from engine.scavenging.day import Day, Departure, plan_day
from engine.scavenging.exports import Orders
from engine.scavenging.mass import Idle, LevelTotal, MassPlan, plan_mass
from engine.scavenging.outings import Outing, Setup, Squad
from engine.scavenging.plans import Plan, Unlock, Unlocks, plan, run, unlock
from engine.scavenging.rates import Curve, Curves, curves
from engine.scavenging.reading.messages import find_troops, holds_villages
from engine.scavenging.reading.villages import Caveat
from engine.scavenging.reading.world import read_world
from engine.scavenging.rules import BOX_NAMES, World, shown, stopwatch
from engine.scavenging.solver.aim import Goal
from engine.scavenging.troops import Portions, Troops

__all__ = [
    "BOX_NAMES",
    "Caveat",
    "Curve",
    "Curves",
    "Day",
    "Departure",
    "Goal",
    "Idle",
    "LevelTotal",
    "MassPlan",
    "Orders",
    "Outing",
    "Plan",
    "Portions",
    "Setup",
    "Squad",
    "Troops",
    "Unlock",
    "Unlocks",
    "World",
    "curves",
    "curves_chart",
    "day_chart",
    "find_troops",
    "holds_villages",
    "plan",
    "plan_day",
    "plan_mass",
    "read_world",
    "run",
    "shown",
    "stopwatch",
    "unlock",
]
