"""Whole, legal squads for a goal.

An army of up to `EXACT_UNITS` goes through the exact search as it is. A larger one is dealt out
kind by kind to the divisible split, which keeps squads simple. Unless that is close enough, the
last few units of each kind in each squad are taken back, and the same search places those.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.scavenging.rules import (
    LEVELS,
    MIN_POPULATION,
    UNITS,
    Amount,
    Floats,
    Units,
    World,
    capacity_of,
    population_of,
)
from engine.scavenging.solver import divisible
from engine.scavenging.solver.dealing import carries, deal, deal_all
from engine.scavenging.solver.divisible import Goal
from engine.scavenging.solver.packing import Pile, Slot
from engine.scavenging.solver.search import best_deal

EXACT_UNITS = 60
# Closer than this is not worth another kind of unit in a squad.
_CLOSE_RATE = 2e-5  # of the divisible rate
_CLOSE_SIZE = 1e-3  # of a squad's divisible part
_SURELY_LEGAL = 250  # any units that carry this much have the population for a squad
_SMALL_CHANGE = 160  # capacity of each kind that is taken back from each squad
_FEW = 4  # and the fewest units
_REACH = 320  # capacity by which a squad may pass its divisible part


@dataclass(frozen=True, slots=True)
class Aim:
    """What the squads are for. Its capacities are the units' own, before the carry factor."""

    world: World
    goal: Goal = Goal.RATE
    seconds: float | None = None
    carry_factor: float = 1.0
    prove: bool = True  # false where a plan near the best will do

    @property
    def is_hourly(self) -> bool:
        return self.goal is Goal.RATE and self.seconds is None

    def limits(self, levels: Sequence[int]) -> list[float]:
        most = divisible.limits(levels, self.goal, self.seconds, self.world)
        return [limit / self.carry_factor for limit in most]

    def ideal(self, capacity: float, levels: tuple[int, ...]) -> list[float]:
        carried = capacity * self.carry_factor
        split = divisible.ideal_split(carried, levels, self.goal, self.seconds, self.world)
        return [part / self.carry_factor for part in split]

    def hourly(self, level: int, capacity: Amount) -> Amount:
        return self.world.hourly(capacity * (self.carry_factor * LEVELS[level].loot_factor))


def form_squads(units: Units, levels: Sequence[int], aim: Aim) -> dict[int, Units]:
    """The squad for each level that gets one."""
    if population_of(units) < MIN_POPULATION:
        return {}
    usable = tuple(sorted(levels, reverse=True))
    if aim.seconds is not None:
        least = smallest_squad(units)
        usable = tuple(level for level in usable if least <= aim.limits([level])[0])
    if not usable:
        return {}
    if aim.goal is Goal.RATE:
        return _divide(units, usable, aim)
    for count in range(len(usable), 1, -1):
        smallest_share = min(divisible.shares(usable[:count], aim.goal)) * population_of(units)
        if smallest_share > MIN_POPULATION - 1e-9 and (
            squads := _divide(units, usable[:count], aim)
        ):
            return squads
    return _divide(units, usable[:1], aim)


def smallest_squad(units: Units) -> float:
    """The least that a legal squad of these units carries; infinite if they make none."""
    enough = {kind: math.ceil(MIN_POPULATION / UNITS[kind].population) for kind in units}
    return _smallest(tuple((kind, min(count, enough[kind])) for kind, count in units.items()))


@lru_cache(maxsize=1024)
def _smallest(units: tuple[tuple[str, int], ...]) -> float:
    least = [0.0] + [math.inf] * MIN_POPULATION  # by the population reached
    for kind, count in units:
        carry, each = UNITS[kind].carry, UNITS[kind].population
        for _ in range(count):
            before = [0.0] * each + least[1:]
            least[1:] = [min(a, b + carry) for a, b in zip(least[1:], before, strict=False)]
    return least[-1]


def _divide(units: Units, levels: tuple[int, ...], aim: Aim) -> dict[int, Units]:
    limits, ideal = aim.limits(levels), aim.ideal(capacity_of(units), levels)
    if sum(units.values()) <= EXACT_UNITS:
        return _complete([{} for _ in levels], units, levels, limits, ideal, aim, prove=aim.prove)
    if len(carries(units)) > 1 and (simple := _simple(units, levels, limits, ideal, aim)):
        return simple

    squads, spare = deal(units, ideal)
    loose = {kind: min(count, 2 * _few(kind, _SMALL_CHANGE)) for kind, count in spare.items()}
    # A squad near the smallest legal size is formed afresh, and may need that much from the others.
    tight = any(0 < part <= _SURELY_LEGAL for part in ideal)
    for squad, part in zip(squads, ideal, strict=True):
        for kind, count in squad.items():
            back = _few(kind, _SURELY_LEGAL if tight else _SMALL_CHANGE)
            back = count if part < _SURELY_LEGAL + _REACH // 4 else min(back, count)
            squad[kind] -= back
            loose[kind] = loose.get(kind, 0) + back
    limits = [min(limit, part + _REACH) for limit, part in zip(limits, ideal, strict=True)]
    return _complete(squads, loose, levels, limits, ideal, aim, prove=False)


def _few(kind: str, capacity: int) -> int:
    return max(capacity // UNITS[kind].carry, _FEW)


def _simple(
    units: Units, levels: Sequence[int], limits: Sequence[float], ideal: Sequence[float], aim: Aim
) -> dict[int, Units] | None:
    """The squads that dealing alone gives, if they are legal and close enough."""
    if aim.is_hourly:
        squads = deal_all(units, [part for part in ideal if part])
    elif aim.goal is Goal.RATE or ideal[0] == limits[0]:
        squads, _ = deal(units, limits, tolerance=_CLOSE_SIZE)
    else:
        squads = deal_all(units, ideal, tolerance=_CLOSE_SIZE)
    sizes = [float(capacity_of(squad)) for squad in squads]
    if aim.is_hourly:
        rate, best = (sum(map(aim.hourly, levels, split)) for split in (sizes, ideal))
        close = rate >= (1 - _CLOSE_RATE) * best
    else:
        step = math.gcd(*carries(units))
        close = all(
            size <= limit and abs(size - part) < max(step, _CLOSE_SIZE * part)
            for size, part, limit in zip(sizes, ideal, limits, strict=True)
        )
        if aim.goal is Goal.RATE:  # the last level makes up for what the others lack
            haul, best = (sum(map(_haul, levels, split)) for split in (sizes, ideal))
            close = close or haul >= (1 - _CLOSE_SIZE) * best
    sent: dict[int, Units] = {at: squad for at, squad in zip(levels, squads, strict=False) if squad}
    legal = all(population_of(squad) >= MIN_POPULATION for squad in sent.values())
    return sent if close and legal else None


def _haul(level: int, capacity: float) -> float:
    return capacity * LEVELS[level].loot_factor


def _complete(
    squads: list[dict[str, int]],
    loose: Units,
    levels: Sequence[int],
    limits: Sequence[float],
    ideal: Sequence[float],
    aim: Aim,
    *,
    prove: bool,
) -> dict[int, Units]:
    """Add the `loose` units to `squads` in the best way."""
    kinds = {kind: UNITS[kind] for kind, count in loose.items() if count}
    step, stock = math.gcd(*carries(loose)), capacity_of(loose)
    piles = [
        Pile(
            kind,
            unit.carry // step,
            unit.population,
            loose[kind],
            new=tuple(int(not squad.get(kind)) for squad in squads),
        )
        for kind, unit in kinds.items()
    ]
    slots = []
    for squad, level, limit in zip(squads, levels, limits, strict=True):
        held = capacity_of(squad)
        gained = np.arange(min(limit - held, stock) // step + 1, dtype=float) * step
        worth = _worth(level, held, gained, aim, levels[0], ideal[0])
        short = max(MIN_POPULATION - population_of(squad), 0)
        slots.append(Slot(worth, short, optional=aim.goal is Goal.RATE and not held))
    if (dealt := best_deal(piles, slots, prove=prove)) is None:
        return {}
    for kind, counts in dealt.items():
        for squad, count in zip(squads, counts, strict=True):
            squad[kind] = squad.get(kind, 0) + count
    if aim.goal is Goal.EQUAL:
        squads.sort(key=capacity_of, reverse=True)  # the odd unit does most on the best level
    return {
        level: {kind: count for kind, count in squad.items() if count}
        for level, squad in zip(levels, squads, strict=True)
        if any(squad.values())
    }


def _worth(level: int, held: int, gained: Floats, aim: Aim, top: int, top_part: float) -> Floats:
    """What each capacity that a squad may gain is worth, in whole numbers so that ties are exact.

    The best level, `top`, and its divisible part only set the scale.
    """
    if aim.is_hourly:
        return np.rint(aim.hourly(level, held + gained) * (1e13 / aim.hourly(top, top_part)))
    weight, top_weight = (round(20 * LEVELS[each].loot_factor) for each in (level, top))
    if aim.goal is Goal.RATE:
        return gained * weight
    if aim.goal is Goal.EQUAL:
        weight = top_weight = 1
    # Send the most; then, for that total, the least sum of weight × capacity² is the most even.
    off = weight * (held + gained) / 5 - round(top_weight * top_part / 5)
    return gained / 5 * 1e11 - 30 // weight * off**2
