"""Scavenging: the divisible optima beside COBYLA, whole-unit plans, days and accounts."""

import random
import statistics
from functools import partial

import numpy as np
from scipy.optimize import minimize

from benchmarks.measure import duration, megabytes, ratio, report, seconds
from engine.common.tables import write_csv
from engine.scavenging import World, plan, plan_day, plan_mass
from engine.scavenging.rules import LEVELS, UNITS
from engine.scavenging.solver import divisible

WORLD = World.at_speed(1.6)
CAPACITIES = np.concatenate([np.arange(100.0, 10_000, 100), np.arange(1000.0, 100_000, 1000)])
SETS = ((1, 2, 3, 4), (1, 2, 3), (1, 2))
GOALS = [
    {"goal": goal, "within": within}
    for goal in ("rate", "equal", "together")
    for within in (None, "1h", "8h")
]


def optima() -> list[float]:
    splits = ((divisible.best_split(CAPACITIES, levels, WORLD), levels) for levels in SETS)
    return [rate for split, levels in splits for rate in divisible.hourly(split, levels, WORLD)]


def with_cobyla(capacity: float, levels: tuple[int, ...]) -> float:
    """From the equal split, in shares of the army, with scipy's default tolerance."""
    loots = capacity * np.array([LEVELS[level].loot_factor for level in levels])

    def rate(shares: np.ndarray) -> float:
        shares = np.maximum(shares, 0)
        return WORLD.hourly(loots * shares / max(shares.sum(), 1)).sum()

    found = minimize(
        lambda shares: -rate(shares),
        np.full(len(levels), 1 / len(levels)),
        method="COBYLA",
        bounds=[(0, 1)] * len(levels),
        constraints={"type": "ineq", "fun": lambda shares: 1 - shares.sum()},
    )
    return rate(found.x)


def _optima() -> None:
    theirs = []
    problems = [(capacity, levels) for levels in SETS for capacity in CAPACITIES]
    slow = seconds(lambda: theirs.extend(with_cobyla(*each) for each in problems), repeats=1)
    ours = seconds(optima, repeats=25, before=divisible._curve.cache_clear)
    worse = sum(mine < other * (1 - 1e-12) for mine, other in zip(optima(), theirs, strict=True))
    what = f"scavenging: {len(problems)} divisible optima"
    report(what, duration(ours), ratio(ours, slow, "COBYLA"), f"{worse} worse than its")


def _army(r: random.Random, most: int, kinds: int) -> dict[str, int]:
    army = {kind: r.randint(1, most // kinds) for kind in r.sample(list(UNITS), kinds)}
    return army | {"spear": max(army.get("spear", 0), 10)}  # so that it can always send


def _typical(r: random.Random) -> dict[str, int]:
    army = _army(r, 8000, r.randint(2, 5))
    return army | {"knight": 1} if "knight" in army else army


def _typed(army: dict[str, int]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in army.items())


def _spread(times: list[float]) -> tuple[str, str]:
    return f"median {duration(statistics.median(times))}", f"worst {duration(max(times))}"


def _plans(r: random.Random) -> None:
    typical = [seconds(partial(plan, _typed(_typical(r)), world=WORLD)) for _ in range(300)]
    report("scavenging: 300 armies of thousands, goal rate", *_spread(typical))
    for most in (20, 50, 290, 999_990):
        jobs = (
            partial(plan, _typed(_army(r, most, r.randint(1, 8))), world=WORLD, **r.choice(GOALS))
            for _ in range(1000)
        )
        times = [seconds(job, repeats=3) for job in jobs]
        what = f"scavenging: 1,000 armies of up to {most + 10:,}, any goal"
        report(what, *_spread(times))


def _days(r: random.Random) -> None:
    for count in (6, 12):
        times = []
        for _ in range(40):
            visits = (f"{m // 60}:{m % 60:02}" for m in r.sample(range(360, 1440, 15), count))
            job = partial(plan_day, _typed(_typical(r)), ", ".join(visits), world=WORLD)
            times.append(seconds(job, repeats=1))
        what = f"scavenging: 40 days of {count} visits"
        report(what, *_spread(times))


def _accounts(r: random.Random) -> None:
    armies = (_typical(r) for _ in range(10_000))
    rows = [[f"Village {n}", *(army.get(k, 0) for k in UNITS)] for n, army in enumerate(armies)]
    small, large = (
        partial(plan_mass, write_csv([["village", *UNITS], *rows[:count]]), world=WORLD)
        for count in (1000, 10_000)
    )
    base, more = seconds(small, repeats=3), seconds(large, repeats=3)
    report("scavenging: 1,000 villages", duration(base), f"{megabytes(small):.1f} MB")
    report("  10,000 villages", duration(more), f"{more / base:.1f} times the time")


def main() -> None:
    _optima()
    for part in (_plans, _days, _accounts):
        part(random.Random(1))
