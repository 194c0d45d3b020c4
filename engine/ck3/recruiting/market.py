"""What a ruler can recruit, and the integer program that spends a budget on it.

Choose whole stacks `s` and whole regiments `r` of each kind to maximise `Σ value × s`, where
`s ≤ size × r`, `Σ r ≤ slots` and `Σ price × s ≤ budget`. A binary for each tradition on offer,
of which one is taken, opens the regiments that it unlocks.
"""

from dataclasses import dataclass

import numpy as np
import pulp
from numpy.typing import NDArray

from engine.ck3.battles.combat import Floats, Ints
from engine.ck3.regiments import Regiment
from engine.common.solver import Outcome, solve

_SLACK = 1e-9  # five stacks at 1.92 fit a budget of 9.6, whatever floats make of it
_SECONDS = 3
_THRIFT = 0.5  # the value of spending nothing: settles ties, and is less than one man's damage


@dataclass(frozen=True, slots=True)
class Market:
    """A purchase is a row of stacks, one for each of `regiments`."""

    regiments: tuple[Regiment, ...]
    prices: Floats
    budget: float
    slots: int
    size: int
    offers: NDArray[np.bool_]  # offer × regiment: a purchase keeps to the regiments of one offer

    @property
    def most_regiments(self) -> Ints:
        return np.array([min(r.max_regiments or self.slots, self.slots) for r in self.regiments])

    def room(self, purchases: Ints) -> Ints:
        """For each purchase, how many more stacks of each regiment it could take."""
        filled = -(-purchases // self.size)
        free = self.slots - filled.sum(axis=1, keepdims=True)
        by_slots = np.minimum(filled + free, self.most_regiments) * self.size - purchases
        spare = self.budget + _SLACK - purchases @ self.prices
        by_budget = spare[:, None] // np.maximum(self.prices, _SLACK**2)
        fitting_offers = (purchases > 0).astype(float) @ ~self.offers.T == 0
        allowed = fitting_offers.astype(float) @ self.offers > 0
        return np.asarray(np.minimum(by_slots, by_budget) * allowed, dtype=np.intp)

    def every_purchase(self, limit: int) -> Ints | None:
        """Every legal purchase, the empty one first; `None` if there are more than `limit`."""
        purchases = np.zeros((1, len(self.regiments)), dtype=np.intp)
        for column in range(len(self.regiments)):
            ways = self.room(purchases)[:, column] + 1
            if ways.sum() > limit:
                return None
            purchases = purchases.repeat(ways, axis=0)
            purchases[:, column] = np.arange(ways.sum()) - (ways.cumsum() - ways).repeat(ways)
        return purchases

    def best(self, values: Floats) -> tuple[Ints, bool]:
        """The cheapest of the purchases of most value, and whether that was proved."""
        problem = pulp.LpProblem("recruit", pulp.LpMaximize)
        taken = [problem.add_variable(f"t{at}", cat="Binary") for at in range(len(self.offers))]
        stacks, regiments = [], []
        for at, most in enumerate(self.most_regiments.tolist()):
            stacks.append(problem.add_variable(f"s{at}", 0, most * self.size, cat="Integer"))
            regiments.append(problem.add_variable(f"r{at}", 0, most, cat="Integer"))
            problem += stacks[at] <= self.size * regiments[at]
            problem += regiments[at] <= most * pulp.lpDot(self.offers[:, at].tolist(), taken)
        thrift = _THRIFT * self.prices / max(self.budget, 1)
        # In ten-thousandths, so that the solver's tolerance cannot overspend.
        spent = pulp.lpDot((1e4 * self.prices).tolist(), stacks)
        problem += pulp.lpSum(taken) == 1
        problem += pulp.lpSum(regiments) <= self.slots
        problem += spent <= 1e4 * (self.budget + _SLACK)
        problem.setObjective(pulp.lpDot((values - thrift).tolist(), stacks))
        outcome = solve(problem, seconds=_SECONDS, mip_feasibility_tolerance=1e-9)
        return np.array([round(each.value() or 0) for each in stacks]), outcome == Outcome.PROVED
