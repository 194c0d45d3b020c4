"""The two ways in which a sound roll is turned away for its size."""

from engine import InputError


class OverBudgetError(InputError):
    """The roll can be thrown, but its odds are too much work."""


class HeavyRollError(Exception):
    """A quick answer was asked for, and this one is slow. Ask again without `quick`."""
