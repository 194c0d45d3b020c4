"""An army list as it is shown: squads in order of role, with each unit's price and score."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.warhammer.armies.formations import Formation
from engine.warhammer.units.library import Buff, Pick, prices_of
from engine.warhammer.units.roles import ROLE_ORDER


@dataclass(frozen=True, slots=True)
class Entry:
    """One loadout of one unit. Its score is without buffs."""

    unit: str
    title: str
    role: str
    points: int
    score: float
    rating: int | None  # from 1 to 100, where the score is damage


@dataclass(frozen=True, slots=True)
class ListedSquad:
    """A unit, then any characters attached to it. `bonus` is the score that `buffs` add."""

    members: tuple[Entry, ...]
    buffs: tuple[Buff, ...]
    bonus: float


@dataclass(frozen=True, slots=True)
class ArmyList:
    squads: tuple[ListedSquad, ...]

    @property
    def entries(self) -> list[Entry]:
        return [entry for squad in self.squads for entry in squad.members]

    @property
    def points(self) -> int:
        return sum(entry.points for entry in self.entries)

    @property
    def score(self) -> float:
        bonuses = (squad.bonus for squad in self.squads)
        return math.fsum((*(entry.score for entry in self.entries), *bonuses))

    def beyond(self, other: "ArmyList") -> Counter[str]:
        """The loadouts of which this list has more than `other`, and how many more."""
        return Counter(e.title for e in self.entries) - Counter(e.title for e in other.entries)


def army_list(army: Sequence[Formation], entry: Callable[[Pick, int], Entry]) -> ArmyList:
    """`entry` describes a pick at a price."""
    army = sorted(army, key=_place)
    prices = iter(prices_of([pick for formation in army for pick in formation.members]))
    squads = []
    for formation in army:
        members = tuple(entry(pick, next(prices)) for pick in formation.members)
        bonus = formation.score - sum(member.score for member in members)
        squads.append(ListedSquad(members, formation.buffs, bonus if formation.buffs else 0.0))
    return ArmyList(tuple(squads))


def price(army: Sequence[Formation]) -> int:
    return sum(prices_of([pick for each in army for pick in each.members]))


def _place(formation: Formation) -> tuple[int, str, str, float]:
    unit = formation.members[0].unit
    rank = ROLE_ORDER.index(unit.role) if unit.role in ROLE_ORDER else len(ROLE_ORDER)
    return rank, unit.role, unit.name, -formation.score
