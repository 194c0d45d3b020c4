"""`/world`: a server's Tribal Wars worlds."""

from cogs.world.commands import Worlds

__all__ = ["Worlds"]
