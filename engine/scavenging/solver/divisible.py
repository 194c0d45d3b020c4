"""The best splits of a capacity that can be divided at will.

Loot an hour is concave in capacity, so the best split gives every level in use the same marginal
rate. With q = 2 × exponent and u = (10 × loot)^q + initial_seconds, that rate is proportional to

    loot factor × ((1 - q) / u + q × initial_seconds / u²),

a quadratic in 1/u. So the top level's capacity gives every other level's in closed form, and what
is left is to read that one curve backwards, from the total.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from engine.scavenging.rules import LEVELS, MAX_CAPACITY, Floats, World


class Goal(StrEnum):
    RATE = "rate"
    EQUAL = "equal"
    TOGETHER = "together"


def loot_factors(levels: Sequence[int]) -> Floats:
    """A column, to multiply splits that have a row for each level."""
    return np.array([[LEVELS[level].loot_factor] for level in levels])


def best_split(capacities: ArrayLike, levels: tuple[int, ...], world: World) -> Floats:
    """The split of each capacity that brings the most an hour: a row for each level."""
    wanted = np.atleast_1d(np.asarray(capacities, dtype=float))
    factors, totals, tops = _curve(levels, world)
    top = first = np.interp(wanted, totals, tops)
    for _ in range(2):  # take out the error of interpolating
        top = top + first - np.interp(_matching(top, factors, world).sum(axis=0), totals, tops)
    split = _matching(top, factors, world)
    return np.asarray(split * (wanted / np.maximum(split.sum(axis=0), 1e-300)))


def hourly(split: Floats, levels: Sequence[int], world: World) -> Floats:
    return np.asarray(world.hourly(split * loot_factors(levels)).sum(axis=0))


def equal_hourly(capacities: Floats, levels: Sequence[int], world: World) -> Floats:
    return hourly(capacities / len(levels), levels, world)


def limits(levels: Sequence[int], goal: Goal, seconds: float | None, world: World) -> list[float]:
    """The most capacity that each level may take."""
    if seconds is None:
        return [np.inf] * len(levels)
    most = [world.loot_within(seconds) / LEVELS[level].loot_factor for level in levels]
    return [min(most)] * len(levels) if goal is Goal.EQUAL else most


def shares(levels: Sequence[int], goal: Goal) -> list[float]:
    """Each level's part of the army under `equal` or `together`."""
    weights = [1 / LEVELS[level].loot_factor if goal is Goal.TOGETHER else 1 for level in levels]
    return [weight / sum(weights) for weight in weights]


def ideal_split(
    capacity: float, levels: tuple[int, ...], goal: Goal, seconds: float | None, world: World
) -> list[float]:
    """What each of `levels`, which are given best first, would take for `goal`."""
    most = limits(levels, goal, seconds, world)
    if goal is not Goal.RATE:
        parts = zip(shares(levels, goal), most, strict=True)
        return [min(capacity * share, limit) for share, limit in parts]
    if seconds is None:
        return [float(part) for part in best_split(capacity, levels, world)[:, 0]]
    split: list[float] = []
    for limit in most:
        split.append(min(limit, capacity))
        capacity -= split[-1]
    return split


@lru_cache(maxsize=64)
def _curve(levels: tuple[int, ...], world: World) -> tuple[Floats, Floats, Floats]:
    factors = loot_factors(levels)
    # The curve has a corner where each lower level comes into use, so points crowd after those.
    corners = _capacity(factors / factors.max() / world.initial_seconds, factors.max(), world)
    after = corners * (1 + np.append(0, np.geomspace(1e-6, 0.1, 48)))
    tops = np.union1d(after, np.append(0, np.geomspace(1, 10 * MAX_CAPACITY, 1024)))
    return factors, _matching(tops, factors, world).sum(axis=0), tops


def _matching(top: Floats, factors: Floats, world: World) -> Floats:
    """The capacity at which each level gains as much from one more as the top one does at `top`."""
    q, initial, best = 2 * world.exponent, world.initial_seconds, factors.max()
    u = (10 * best * top) ** q + initial
    marginal = ((1 - q) * u + q * initial) / (u * u) * (best / factors)
    return np.where(factors == best, top, _capacity(marginal, factors, world))


def _capacity(marginal: Floats, factors: Floats | float, world: World) -> Floats:
    """Where a level's marginal rate, over its loot factor, has fallen to `marginal`."""
    q, initial = 2 * world.exponent, world.initial_seconds
    u = (1 - q + np.sqrt((1 - q) ** 2 + 4 * q * initial * marginal)) / (2 * marginal)
    beyond = (1000.0 * MAX_CAPACITY) ** q  # a tiny exponent would overflow
    return np.asarray(np.clip(u - initial, 0, beyond) ** (1 / q) / (10 * factors))
