"""How odds and rolls read."""

from cogs.dice.replies.odds import odds_reply
from cogs.dice.replies.rolls import roll_reply

__all__ = ["odds_reply", "roll_reply"]
