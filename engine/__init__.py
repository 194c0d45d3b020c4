"""The mathematics of every game: synchronous, pure, and usable without Discord.

The public names are those in `__all__` here and in each game's package. The rest, `engine.common`
included, may change in any release.
"""

from dataclasses import dataclass, field

__all__ = ["Chart", "InputError"]


class InputError(ValueError):
    """A player's mistake. The message is plain text for that player, and names the cause.

    `correction` is what they typed and what they probably meant, if there is a good guess.
    """

    def __init__(self, *args: object, correction: tuple[str, str] | None = None) -> None:
        super().__init__(*args)
        self.correction = correction


@dataclass(frozen=True, slots=True)
class Chart:
    """A picture, and what it shows in words for those who cannot see it."""

    png: bytes = field(repr=False)
    alt: str
