"""The record of a real roll."""

from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True, slots=True)
class Die:
    """A die; or, standing alone in the working, the total of one entry of a group."""

    throws: tuple[int, ...]  # more than one when it compounded
    value: int  # their sum, after any penalty, minimum or maximum
    rerolled: tuple[int, ...] = ()  # the faces thrown away on the way
    exploded: bool = False  # into the next die
    kept: bool = True
    success: bool = False
    points: int = 0  # where successes are counted: 2 for a double, and -1 for a failure

    @property
    def thrown(self) -> int:
        return sum(self.throws)


@dataclass(frozen=True, slots=True)
class Thrown:
    notation: str
    dice: tuple[Die, ...]


class Verdict(Enum):
    """How an attack, a save, a contest or a test came out."""

    CRITICAL = "a critical hit"
    HIT = "a hit"
    MISS = "a miss"
    MADE = "a success"
    FAILED = "a failure"
    SAVED = "a save for half"
    UNSAVED = "a failed save"
    BOTCH = "a botch"
    WIN = "a win"
    TIE = "a tie"
    LOSS = "a loss"


Part = str | Thrown | Die | Verdict
