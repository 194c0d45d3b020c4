"""`/ancients`: Commands & Colors: Ancients."""

from cogs.ancients.commands import Ancients

__all__ = ["Ancients"]
