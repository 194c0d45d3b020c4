"""The words of each `/scavenge` reply."""

from cogs.scavenge.replies.account import mass, villages
from cogs.scavenge.replies.curves import chart
from cogs.scavenge.replies.schedule import day
from cogs.scavenge.replies.village import defaults, plan, run, unlock

__all__ = ["chart", "day", "defaults", "mass", "plan", "run", "unlock", "villages"]
