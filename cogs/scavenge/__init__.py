"""`/scavenge`: Tribal Wars scavenging."""

from cogs.scavenge.commands import Scavenge

__all__ = ["Scavenge"]
