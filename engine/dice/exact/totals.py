"""The total of a whole roll, and the chance that one total beats another."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine import InputError
from engine.common.numbers import chance
from engine.dice.chances import FLOOR, LIFT, lowered
from engine.dice.distribution import Distribution
from engine.dice.exact import pools
from engine.dice.exact.plans import ENDLESS, LARGEST, Planner, Span
from engine.dice.exact.pools import Estimate
from engine.dice.tree import COMPARISONS, Brackets, Negative, Operation, Pool, Term

_SURE_PAST_A_CUT = 1e-12
_SURE_IN_A_FLOAT = 1e-282


@dataclass(frozen=True, slots=True)
class Chance:
    """A chance that prints as 0% or 100% only when it is."""

    value: float
    against: float
    under: float | None = None
    """Set when the chance is too small to know, and all that can be said is that it is less."""

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        if self.under is not None:
            return f"<{self.under * 100:.0e}%"
        return chance(self.value, against=self.against)


@dataclass(frozen=True, slots=True)
class Total:
    distribution: Distribution
    beyond: Span | None = None  # holds every total of the rolls that were cut short

    @property
    def reach(self) -> Span:
        return Span(self.distribution.minimum, self.distribution.maximum).union(self.beyond)

    def chance(self, sign: str, other: "Total | int") -> Chance:
        """The chance that this total is `sign` (such as `>=`) the other."""
        if isinstance(other, int):
            other = Total(Distribution.constant(other))
        unsure = _beyond(self, "-", other)
        sides = list(zip((-1, 0, 1), _below_level_above(self, other), strict=True))

        def add_up(wanted: bool) -> tuple[float, bool]:
            chosen = [(side, p) for side, p in sides if COMPARISONS[sign](side, 0) == wanted]
            cut = unsure is not None and any(
                np.sign(unsure.low) <= side <= np.sign(unsure.high) for side, _ in chosen
            )
            return min(max(sum(p for _, p in chosen), FLOOR * cut), 1.0), cut

        (value, cut), (against, _) = add_up(True), add_up(False)
        sure = _SURE_PAST_A_CUT if cut else _SURE_IN_A_FLOAT
        return Chance(value if against else 1.0, against, sure if 0 < value < sure else None)


def totals(terms: Iterable[Term]) -> list[Total]:
    """The total of each term. All are priced, on one budget, before any is worked out."""
    planner = Planner()
    estimates = [_estimate(term, planner) for term in terms]
    return [Total(plan.distribution, beyond) for plan, beyond in estimates]


def _estimate(term: Term, planner: Planner) -> Estimate:
    match term:
        case int():
            return Estimate(planner.constant(term))
        case Pool():
            return pools.estimate(term, planner)
        case Brackets():
            return _estimate(term.inner, planner)
        case Negative():
            return _estimate(Operation(0, "-", term.inner), planner)
        case Operation():
            left, right = _estimate(term.left, planner), _estimate(term.right, planner)
            if term.sign == "/" and right.beyond and right.beyond.holds(0):
                raise InputError("That roll can divide by zero.")
            plan = planner.combine(left.plan, term.sign, right.plan)
            return Estimate(plan, _beyond(left, term.sign, right))


def _beyond(left: Estimate | Total, sign: str, right: Estimate | Total) -> Span | None:
    """Where a result can fall when either side of it was cut short."""
    found = left.beyond.apply(sign, right.reach) if left.beyond else None
    if right.beyond:
        found = left.reach.apply(sign, right.beyond).union(found)
    if found is None:
        return None
    return Span(*(end if abs(end) <= 2 * LARGEST else end // abs(end) * ENDLESS for end in found))


def _below_level_above(left: Total, right: Total) -> list[float]:
    """Each is summed on its own, since 1 minus the others would lose a small one."""
    ours, theirs = left.distribution, right.distribution
    if theirs.minimum == theirs.maximum:
        at = theirs.minimum
        return [ours.at_most(at - 1), ours.exactly(at), ours.at_least(at + 1)]
    padded = np.pad(ours.chances, 2)
    places = np.clip(theirs.values - ours.minimum + 2, 1, len(padded) - 2)
    parts = padded.cumsum()[places - 1], padded[places], padded[::-1].cumsum()[::-1][places + 1]
    return [float(p) for p in lowered((np.array(parts) * LIFT) @ (theirs.chances * LIFT))]
