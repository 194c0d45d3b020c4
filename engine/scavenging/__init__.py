"""Tribal Wars scavenging: which troops to send on which level."""

from engine.scavenging.charts import curves_chart, day_chart
from engine.scavenging.day import Day, plan_day
from engine.scavenging.mass import MassPlan, plan_mass
from engine.scavenging.plans import Outing, Plan, Squad, Unlocks, plan, run, unlock
from engine.scavenging.rates import Curves, curves
from engine.scavenging.reading.page import read_world
from engine.scavenging.reading.troops import Troops
from engine.scavenging.rules import World

__all__ = [
    "Curves",
    "Day",
    "MassPlan",
    "Outing",
    "Plan",
    "Squad",
    "Troops",
    "Unlocks",
    "World",
    "curves",
    "curves_chart",
    "day_chart",
    "plan",
    "plan_day",
    "plan_mass",
    "read_world",
    "run",
    "unlock",
]
