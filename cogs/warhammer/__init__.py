"""`/40k`: Warhammer 40,000."""

from cogs.warhammer.commands import Warhammer

__all__ = ["Warhammer"]
