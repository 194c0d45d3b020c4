"""`/odds` and `/roll`: any dice, in the notation that players know."""

from cogs.dice.commands import Dice

__all__ = ["Dice"]
