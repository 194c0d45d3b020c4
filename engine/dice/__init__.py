"""Exact odds for any roll of dice: the kernel that the dice games stand on."""

from engine.dice.answers import Odds, distribution_of, odds
from engine.dice.charts import odds_chart
from engine.dice.distribution import Distribution
from engine.dice.exact.totals import Chance
from engine.dice.rolling import Roll, roll

__all__ = [
    "Chance",
    "Distribution",
    "Odds",
    "Roll",
    "distribution_of",
    "odds",
    "odds_chart",
    "roll",
]
