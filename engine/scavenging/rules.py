"""The game's rules: who can scavenge, the four levels, and how long a run takes.

loot    = capacity × the level's loot factor
seconds = ((100 × loot²)^exponent + initial_seconds) × factor
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from engine import InputError

Floats = NDArray[np.float64]
Units = Mapping[str, int]  # counts by the game's keys
Amount = TypeVar("Amount", float, Floats)

MIN_POPULATION = 10
BOOST = 1.2
MAX_UNITS = 1_000_000  # of one kind
MAX_CAPACITY = 1_000_000_000
MAX_PALADINS = 10  # in a whole account
DAY = 86_400
CARRY_STEP = 5  # every unit carries a multiple of this


@dataclass(frozen=True, slots=True)
class Unit:
    carry: int
    population: int


# By the game's keys, in the order of its scavenging screen.
UNITS = {
    "spear": Unit(25, 1),
    "sword": Unit(15, 1),
    "axe": Unit(10, 1),
    "archer": Unit(10, 1),
    "light": Unit(80, 4),
    "marcher": Unit(50, 5),
    "heavy": Unit(50, 6),
    "knight": Unit(100, 10),
}
# Labels for the game's boxes, short enough for four levels to fit a phone.
BOX_NAMES = {
    "spear": "Spear",
    "sword": "Sword",
    "axe": "Axe",
    "archer": "Bow",
    "light": "LC",
    "marcher": "MA",
    "heavy": "HC",
    "knight": "Pala",
}
# What replies call one and several of each unit, with those that cannot scavenge last.
UNIT_NAMES = {
    "spear": ("spear", "spears"),
    "sword": ("sword", "swords"),
    "axe": ("axe", "axes"),
    "archer": ("archer", "archers"),
    "light": ("light cavalry", "light cavalry"),
    "marcher": ("mounted archer", "mounted archers"),
    "heavy": ("heavy cavalry", "heavy cavalry"),
    "knight": ("paladin", "paladins"),
    "spy": ("scout", "scouts"),
    "ram": ("ram", "rams"),
    "catapult": ("catapult", "catapults"),
    "snob": ("noble", "nobles"),
    "militia": ("militia", "militia"),
}


@dataclass(frozen=True, slots=True)
class Level:
    name: str
    loot_factor: float
    cost: tuple[int, int, int]  # to unlock, in wood, clay and iron
    unlock_seconds: int


LEVELS = {
    1: Level("Lackadaisical Looters", 0.10, (25, 30, 25), 30),
    2: Level("Humble Haulers", 0.25, (250, 300, 250), 3600),
    3: Level("Clever Collectors", 0.50, (1000, 1200, 1000), 3 * 3600),
    4: Level("Great Gatherers", 0.75, (10_000, 12_000, 10_000), 6 * 3600),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class World:
    """A world's three constants and, where known, whether it has archers and a paladin.

    `url` is the game's address, which is only ever put in links.
    """

    exponent: float = 0.45
    initial_seconds: float = 1800.0
    factor: float = 1.0
    archers: bool | None = None
    paladin: bool | None = None
    url: str | None = None

    def __post_init__(self) -> None:
        # Past 0.5 a larger squad can bring less an hour, and the best split is another problem.
        if not 0 < self.exponent <= 0.5:
            raise InputError(f"The exponent is above 0 and at most 0.5, not {self.exponent:g}.")
        if not 1 <= self.initial_seconds <= 86_400:
            raise InputError(f"The initial seconds are 1 to 86,400, not {self.initial_seconds:g}.")
        if not 0.001 <= self.factor <= 100:
            raise InputError(f"The factor is 0.001 to 100, not {self.factor:g}.")
        if self.url is not None:
            object.__setattr__(self, "url", _address(self.url))

    @classmethod
    def at_speed(cls, speed: float) -> "World":
        if not 0.01 <= speed <= 100_000:
            raise InputError(f"A world's speed is 0.01 to 100,000, not {speed:g}.")
        return cls(factor=speed**-0.55)

    @property
    def speed(self) -> float:
        """The speed that gives this factor."""
        return math.pow(self.factor, -1 / 0.55)

    def runs_like(self, other: "World") -> bool:
        """Whether a run takes as long on both, but for the rounding of a typed factor."""
        return all(
            math.isclose(getattr(self, constant), getattr(other, constant), rel_tol=1e-4)
            for constant in ("exponent", "initial_seconds", "factor")
        )

    def link(self, village_id: int | None) -> str | None:
        """The address of a village's scavenging screen."""
        if self.url is None or village_id is None:
            return None
        return f"{self.url}/game.php?village={village_id}&screen=place&mode=scavenge"

    def seconds(self, loot: Amount) -> Amount:
        """How long a run for `loot`, before any boost, takes."""
        searching: Amount = (100 * loot * loot) ** self.exponent
        return (searching + self.initial_seconds) * self.factor

    def hourly(self, loot: Amount) -> Amount:
        return 3600 * loot / self.seconds(loot)

    def loot_within(self, seconds: float) -> float:
        """The most that one run brings in `seconds`, or more than any army could."""
        spare = seconds / self.factor - self.initial_seconds
        if spare <= 0:
            return 0.0
        # The nudge lets a run that takes exactly that long count as in time.
        return math.exp(min(math.log(spare) / (2 * self.exponent), 30)) / 10 * (1 + 1e-13)


SPEED_ONE = World()


def _address(text: str) -> str:
    """Only the host of any address copied from the game, since the rest may hold a private key."""
    pattern = r"<?(?:https?://)?((?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,20})(?:[/?#]\S*)?>?"
    if not (found := re.fullmatch(pattern, text.strip().lower())):
        raise InputError("That is not a game's address, such as https://en140.tribalwars.net")
    return f"https://{found[1]}"


def capacity_of(units: Units) -> int:
    return sum([UNITS[kind].carry * count for kind, count in units.items()])


def population_of(units: Units) -> int:
    return sum([UNITS[kind].population * count for kind, count in units.items()])


def shown(amount: float) -> int:
    """A haul or a duration as the game shows it: the nearest whole number, halves up."""
    return math.floor(amount + 0.5 + 1e-9)


def stopwatch(seconds: float) -> str:
    """A duration as the game writes it: `0:34:31`."""
    whole = shown(seconds)
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"


def smallest_squad(units: Units) -> float:
    """The least that a legal squad of these units carries; infinite if they make none."""
    return _smallest_squad(tuple([(kind, min(n, _ENOUGH[kind])) for kind, n in units.items()]))


_ENOUGH = {kind: math.ceil(MIN_POPULATION / unit.population) for kind, unit in UNITS.items()}


@lru_cache(maxsize=8192)
def _smallest_squad(units: tuple[tuple[str, int], ...], lacking: int = MIN_POPULATION) -> float:
    if lacking <= 0:
        return 0.0
    if not units:
        return math.inf
    (kind, count), others = units[0], units[1:]
    unit = UNITS[kind]
    return min(
        n * unit.carry + _smallest_squad(others, lacking - n * unit.population)
        for n in range(count + 1)
    )
