"""Commands & Colors: Ancients: the odds of a roll of battle dice, a combat, and a whole turn."""

from engine.ancients.assaults import Assault, Order, Step, assault
from engine.ancients.attacks import Fate, NoBonus
from engine.ancients.battles import Battle, Outcome, battle
from engine.ancients.charts import losses_chart, table_chart
from engine.ancients.faces import Hitting, hits
from engine.ancients.reading import read_sides, suggest_units
from engine.ancients.rolls import Colour, HitTable, RollOdds, Throw, hit_table, roll_odds, throw
from engine.ancients.sides import Leader, Side, Terrain
from engine.ancients.strikes import CARDS, Card, Strike

__all__ = [
    "CARDS",
    "Assault",
    "Battle",
    "Card",
    "Colour",
    "Fate",
    "HitTable",
    "Hitting",
    "Leader",
    "NoBonus",
    "Order",
    "Outcome",
    "RollOdds",
    "Side",
    "Step",
    "Strike",
    "Terrain",
    "Throw",
    "assault",
    "battle",
    "hit_table",
    "hits",
    "losses_chart",
    "read_sides",
    "roll_odds",
    "suggest_units",
    "table_chart",
    "throw",
]
