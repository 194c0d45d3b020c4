"""`/ck3`: Crusader Kings III men-at-arms."""

from cogs.ck3.commands import CrusaderKings

__all__ = ["CrusaderKings"]
