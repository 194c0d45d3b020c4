"""Exact odds for any roll of dice: the kernel that the dice games stand on."""

from engine.dice.answers import Contest, Odds, Question, Row, Summary, distribution_of, odds
from engine.dice.charts import odds_chart
from engine.dice.distribution import Distribution
from engine.dice.errors import HeavyRollError
from engine.dice.exact.totals import Chance
from engine.dice.notation import find_rolls
from engine.dice.rolling import Roll, roll
from engine.dice.working import Die, Thrown, Verdict

__all__ = [
    "Chance",
    "Contest",
    "Die",
    "Distribution",
    "HeavyRollError",
    "Odds",
    "Question",
    "Roll",
    "Row",
    "Summary",
    "Thrown",
    "Verdict",
    "distribution_of",
    "find_rolls",
    "odds",
    "odds_chart",
    "roll",
]
