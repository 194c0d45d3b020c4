"""Giving each shooter one target at most, for the greatest total worth.

What several shooters do to one target is not the sum of what each does: the third may be overkill,
or may be what finishes it. So we take the exact worth of every set of shooters on every target, and
choose one set for each target, no two of which share a shooter. That is an integer program with a
variable for each set, and far too many to write out, so they are priced instead:

1. Solve the linear relaxation on a few sets. Its duals put a price on each shooter and target.
2. Add the sets that are worth most above their price, and repeat until none is.
3. The sum of the prices now bounds every plan. A set whose worth is g under its price can only be
   in plans that are at least g under that bound. So solve the integer program, then again with each
   set that is close enough to its price to be in a better plan. If they all fit, it is proved best.

Say rifles and a cannon are worth 30 and 60 on a tank but 120 together, as they then finish it, and
40 and 20 on some infantry. Each at its own best target makes 100; both at the tank make 120. Prices
of 50 and 70 leave no set worth more than it costs, and add up to 120, which proves that plan.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.common.solver import Outcome, solve

Worths: TypeAlias = NDArray[np.float32]  # of each set of shooters, whose bits make its index
Column: TypeAlias = tuple[int, int]  # a target, and a set of shooters

TOLERANCE = 1e-4  # of the plan's worth; tables in single precision cannot prove much less
_NEW_PER_TARGET = 6  # sets added in a round; more make for fewer rounds, but slower ones
_MOST_ROUNDS = 80
_MOST_COLUMNS = 4000  # what HiGHS settles in about a second
_ROW = 256  # sets priced as one row of a table, whose best is a candidate
_LEAST_SECONDS = 0.3  # for an integer program, however late it starts


class Assignment(NamedTuple):
    """`sets` has one for each target. No plan is worth more than `bound`."""

    sets: list[int]
    worth: float
    bound: float


def assign(worths: Sequence[Worths], *, seconds: float) -> Assignment:
    """The best plan that is found in the time. Each table has 2**shooters entries."""
    deadline = time.monotonic() + seconds
    shooters = len(worths[0]).bit_length() - 1
    greedy = _greedy(worths, shooters)
    columns = dict.fromkeys(enumerate(greedy)) | {
        (target, 1 << shooter): None for target in range(len(worths)) for shooter in range(shooters)
    }
    best_bound, best_prices = np.inf, np.zeros(shooters)
    for _ in range(_MOST_ROUNDS):
        relaxed, prices = _relaxation(worths, list(columns), shooters)
        bound, promising = _price(worths, prices)
        if bound < best_bound:
            best_bound, best_prices = bound, prices
        new = [column for column in promising if column not in columns]
        if (
            best_bound - relaxed <= TOLERANCE * relaxed / 2
            or not new
            or time.monotonic() > deadline
        ):
            break
        columns |= dict.fromkeys(new)

    sets, _ = _integer_program(worths, list(columns), shooters, deadline) or (greedy, False)
    gap = best_bound - _total(worths, sets)
    if gap > TOLERANCE * best_bound:
        close, reach = _close_to_price(worths, best_prices, gap)
        found = _integer_program(worths, [*{*close, *enumerate(sets)}], shooters, deadline)
        if found and _total(worths, found[0]) > _total(worths, sets):
            sets = found[0]
        if found and found[1]:  # any better plan has a set that is further from its price
            best_bound -= reach
    worth = _total(worths, sets)
    return Assignment(sets, worth, max(worth, float(best_bound)))


def _total(worths: Sequence[Worths], sets: Sequence[int]) -> float:
    return sum(float(table[chosen]) for table, chosen in zip(worths, sets, strict=True))


def _greedy(worths: Sequence[Worths], shooters: int) -> list[int]:
    """Each shooter in turn at the target where it adds most."""
    sets = [0] * len(worths)
    for shooter in range(shooters):
        gains = [t[s | 1 << shooter] - t[s] for t, s in zip(worths, sets, strict=True)]
        sets[int(np.argmax(gains))] |= 1 << shooter
    return sets


def _costs(prices: NDArray[np.float64]) -> Worths:
    """The price of each set of shooters."""
    costs = np.zeros(1, dtype=np.float32)
    for price in prices.astype(np.float32):
        costs = np.concatenate([costs, costs + price])
    return costs


def _price(worths: Sequence[Worths], prices: NDArray[np.float64]) -> tuple[float, list[Column]]:
    """The bound that these prices give, and the sets that are worth most above theirs."""
    costs, bound, promising = _costs(prices), float(prices.sum()), []
    profits = np.empty_like(costs)
    rows = profits.reshape(-1, min(_ROW, max(1, len(costs) // _ROW)))
    best_sets: dict[int, tuple[float, list[int]]] = {}  # twin targets share a table
    for target, table in enumerate(worths):
        if id(table) not in best_sets:
            np.subtract(table, costs, out=profits)
            tops = rows.max(axis=1)
            best = np.argsort(tops)[-_NEW_PER_TARGET:]
            sets = best * rows.shape[1] + rows[best].argmax(axis=1)
            best_sets[id(table)] = float(tops.max()), sets.tolist()
        profit, found = best_sets[id(table)]
        bound += profit
        promising += [(target, each) for each in found]
    return bound, promising


def _close_to_price(
    worths: Sequence[Worths], prices: NDArray[np.float64], gap: float
) -> tuple[list[Column], float]:
    """The sets within `gap` of their target's best profit, or the closest; and how far they go."""
    costs = _costs(prices)
    found: list[tuple[float, int, int]] = []
    for target, table in enumerate(worths):
        profits = table - costs
        shortfalls = profits.max() - profits
        sets = np.flatnonzero(shortfalls <= gap)
        if len(sets) > _MOST_COLUMNS:
            sets = sets[np.argpartition(shortfalls[sets], _MOST_COLUMNS)[: _MOST_COLUMNS + 1]]
        found += zip(shortfalls[sets].tolist(), [target] * len(sets), sets.tolist(), strict=True)
    found.sort()
    reach = found[_MOST_COLUMNS][0] if len(found) > _MOST_COLUMNS else gap
    return [(target, chosen) for _, target, chosen in found[:_MOST_COLUMNS]], reach


def _relaxation(
    worths: Sequence[Worths], columns: Sequence[Column], shooters: int
) -> tuple[float, NDArray[np.float64]]:
    """The best worth if sets may be used in part, and the price that it puts on each shooter."""
    from scipy.optimize import linprog  # slow to import, and only plans of fire need it

    targets, sets = np.array(columns).T
    uses = np.vstack(
        [sets >> np.arange(shooters)[:, None] & 1, targets == np.arange(len(worths))[:, None]]
    )
    values = np.array([worths[target][chosen] for target, chosen in columns], dtype=np.float64)
    result = linprog(-values, A_ub=uses, b_ub=np.ones(len(uses)), options={"presolve": False})
    assert result.fun is not None  # using no set at all is always a solution
    return -float(result.fun), np.maximum(-result.ineqlin.marginals[:shooters], 0)


def _integer_program(
    worths: Sequence[Worths], columns: Sequence[Column], shooters: int, deadline: float
) -> tuple[list[int], bool] | None:
    """The best plan from these sets, and whether it is proved so. None if time ran out first."""
    import pulp  # slow to import

    problem = pulp.LpProblem("fire", pulp.LpMaximize)
    picks = {
        column: problem.add_variable(f"x{number}", cat="Binary")
        for number, column in enumerate(columns)
    }
    problem += pulp.LpAffineExpression((x, float(worths[t][s])) for (t, s), x in picks.items())
    for shooter in range(shooters):
        problem += (
            pulp.LpAffineExpression((x, 1) for (_, s), x in picks.items() if s >> shooter & 1) <= 1
        )
    for target in range(len(worths)):
        problem += (
            pulp.LpAffineExpression((x, 1) for (t, _), x in picks.items() if t == target) <= 1
        )
    try:
        outcome = solve(
            problem, seconds=max(deadline - time.monotonic(), _LEAST_SECONDS), gap=TOLERANCE / 2
        )
    except TimeoutError:
        return None
    sets = [0] * len(worths)
    for (target, chosen), pick in picks.items():
        if pick.value() > 1 / 2:
            sets[target] = chosen
    return sets, outcome is Outcome.PROVED
