"""The goals as the manual words them, solved by trying every squad, without the engine."""

import math
import random
from collections import Counter
from fractions import Fraction

import numpy as np

CARRY_AND_POPULATION = {
    "spear": (25, 1),
    "sword": (15, 1),
    "axe": (10, 1),
    "archer": (10, 1),
    "light": (80, 4),
    "marcher": (50, 5),
    "heavy": (50, 6),
    "knight": (100, 10),
}
PERCENT = {1: 10, 2: 25, 3: 50, 4: 75}
FACTOR = 1.6**-0.55
IMPOSSIBLE = -(2**61)


def carried(units):
    return sum(CARRY_AND_POPULATION[kind][0] * count for kind, count in units.items())


def people(units):
    return sum(CARRY_AND_POPULATION[kind][1] * count for kind, count in units.items())


def seconds(level, capacity):
    loot = capacity * PERCENT[level] / 100
    return ((100 * loot**2) ** 0.45 + 1800) * FACTOR


def worth(goal, within, level, capacity):
    """A whole number, the higher the better."""
    if goal == "rate" and within is None:
        return round(1e9 * 36 * PERCENT[level] * capacity / seconds(level, capacity))
    if goal == "rate":
        return PERCENT[level] * capacity
    return 10**10 * capacity - (PERCENT[level] if goal == "together" else 1) * capacity**2


def score(goal, within, squads):
    """A plan's worth, and how many kinds of unit its squads have between them."""
    total = sum(worth(goal, within, level, carried(units)) for level, units in squads.items())
    return total, sum(map(len, squads.values()))


def brings(within, squads):
    """The haul under a deadline, or else the rate."""
    total = 0
    for level, units in squads.items():
        loot = PERCENT[level] * carried(units) / 100
        total += loot if within else 3600 * loot / seconds(level, carried(units))
    return total


def best(army, levels, goal, within):
    """The best `score` that any plan has, or None if nothing can be sent.

    Under `together` it is for as many of `levels` as the army can staff.
    """
    shape = tuple(count + 1 for count in army.values())
    squads = [dict(zip(army, counts, strict=True)) for counts in np.ndindex(shape)]
    squads = [(units, carried(units)) for units in squads if people(units) >= 10]

    def in_time(level, capacity):
        return within is None or seconds(level, capacity) <= within

    def search(used):
        scores = np.zeros(
            shape, dtype=np.int64
        )  # of the levels so far, by the units that they have
        for level in used:
            after = scores.copy() if goal == "rate" else np.full(shape, IMPOSSIBLE)
            for units, capacity in squads:
                if in_time(max(used) if goal == "equal" else level, capacity):
                    gain = 64 * worth(goal, within, level, capacity) - sum(
                        map(bool, units.values())
                    )
                    more = after[tuple(slice(n, None) for n in units.values())]
                    less = scores[tuple(slice(length) for length in more.shape)]
                    np.maximum(more, less + gain, out=more)
            scores = after
        top = int(scores.max())
        return (-(-top // 64), -top % 64) if top > 0 else None

    usable = [at for at in sorted(levels) if any(in_time(at, size) for _, size in squads)]
    if goal == "rate":
        return search(usable)
    while usable:
        weights = [Fraction(1, PERCENT[at] if goal == "together" else 1) for at in usable]
        if people(army) * min(weights) / sum(weights) >= 10 and (found := search(usable)):
            return found
        usable = usable[1:]
    return None


def best_brought(army, levels, within, carry=1):
    """The most that any plan `brings`, for units that carry `carry` times as much."""
    shape = tuple(count + 1 for count in army.values())
    squads = [dict(zip(army, counts, strict=True)) for counts in np.ndindex(shape)]
    most = np.zeros(shape)  # from the levels so far, by the units that they have
    for level in levels:
        after = most.copy()
        for units in (units for units in squads if people(units) >= 10):
            capacity = carry * carried(units)
            loot, duration = PERCENT[level] * capacity / 100, seconds(level, capacity)
            if within is None or duration <= within + 1e-9:
                more = after[(*(slice(n, None) for n in units.values()), ...)]
                less = most[tuple(slice(length) for length in more.shape)]
                np.maximum(more, less + (loot if within else 3600 * loot / duration), out=more)
        most = after
    return most.max()


def random_case(seed, *, units=(8, 60), grid=1200):
    """An army with at most `grid` possible squads, its levels, a goal and perhaps a deadline."""
    rng = random.Random(seed)
    while True:
        kinds = rng.sample(list(CARRY_AND_POPULATION), rng.randint(1, 8))
        weights = [rng.random() ** rng.choice([1, 3, 6]) for _ in kinds]
        army = dict(Counter(rng.choices(kinds, weights, k=rng.randint(*units))))
        if math.prod(count + 1 for count in army.values()) <= grid:
            break
    levels = rng.choice([(1, 2, 3, 4)] * 4 + [(1, 2, 3), (1, 2), (2, 4), (3,)])
    capacity = rng.choice([rng.uniform(60, 350), carried(army) * rng.uniform(0.03, 0.55)])
    within = rng.choice([None, seconds(4, capacity)])
    return army, levels, rng.choice(["rate", "rate", "equal", "together"]), within
