"""Price a calculation before doing any of it, so that too large a roll is refused at once.

A plan knows the span of its result, and works the distribution out only when asked. Making a
plan spends from a budget of work and of memory.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine import InputError
from engine.dice.chances import LIFT, LONG, SPARSE, Chances, Values, lowered
from engine.dice.distribution import Distribution
from engine.dice.exact import ranks
from engine.dice.tree import OPERATIONS

WIDEST = 1_000_000
LARGEST = 10**12
ENDLESS = 10**30  # stands for infinity, which times zero would not be zero

# Work is counted in multiplications inside a matrix product; the rest is priced against that.
_WORK = 3 * 10**10
_STEP = 600_000  # a handful of calls to numpy
_CELL = 200  # a handful of passes over one chance
_CELLS = 14_500_000  # floats held at once
_STEPS = 6_000  # so that pricing is itself quick


class Span(NamedTuple):
    """The whole numbers from `low` to `high`."""

    low: int
    high: int

    @property
    def width(self) -> int:
        return self.high - self.low + 1

    def holds(self, number: int) -> bool:
        return self.low <= number <= self.high

    def union(self, other: "Span | None") -> "Span":
        return Span(min(self.low, other.low), max(self.high, other.high)) if other else self

    def apply(self, sign: str, other: "Span") -> "Span":
        """A span that holds every result of `sign` on a number from each."""
        operands = list(other)
        if sign == "/":
            operands = [n for n in (*other, -1, 1) if n and other.holds(n)]
        corners = [OPERATIONS[sign](a, b) for a in self for b in operands]
        return Span(min(corners), max(corners))


@dataclass
class Plan:
    span: Span
    outcomes: int  # no fewer than the values that it can take
    work_out: Callable[[], Distribution]

    @cached_property
    def distribution(self) -> Distribution:
        return self.work_out()


class Planner:
    """Makes plans until the budget runs out."""

    def __init__(self) -> None:
        self._work = self._cells = self._steps = 0

    def spend(self, work: int, cells: int = 0) -> None:
        self._work += work + _STEP + cells * _CELL
        self._cells += cells
        self._steps += 1
        if self._work > _WORK or self._cells > _CELLS or self._steps > _STEPS:
            raise InputError(
                "That roll is too large to work out exactly. "
                "Use fewer dice or fewer sides, or keep fewer of them."
            )

    def _plan(
        self, span: Span, outcomes: int, work: int, work_out: Callable[[], Distribution]
    ) -> Plan:
        if max(-span.low, span.high) > LARGEST:
            raise InputError(f"That roll can pass {LARGEST:,}, which is the largest total.")
        if span.width > WIDEST:
            raise InputError(f"That roll's totals are more than {WIDEST:,} apart, the limit.")
        self.spend(work, span.width)
        return Plan(span, min(outcomes, span.width), work_out)

    def constant(self, value: int) -> Plan:
        return self._plan(Span(value, value), 1, 0, lambda: Distribution.constant(value))

    def known(self, distribution: Distribution) -> Plan:
        span = Span(distribution.minimum, distribution.maximum)
        return self._plan(
            span, int(np.count_nonzero(distribution.chances)), 0, lambda: distribution
        )

    def repeat(self, die: Plan, copies: int) -> Plan:
        span = Span(die.span.low * copies, die.span.high * copies)
        # Squaring: the last round joins two halves, and the earlier ones add a third to that.
        half = span.width // 2
        outcomes = die.outcomes ** min((copies + 1) // 2, 20)
        work = _convolution(half, half, outcomes) * 4 // 3
        work += 2 * _convolution(span.width, die.span.width, die.outcomes)
        return self._plan(
            span,
            die.outcomes ** min(copies, 20),
            work if copies > 1 else 0,
            lambda: die.distribution.repeat(copies),
        )

    def compound(self, die: Plan, copies: Distribution) -> Plan:
        """The sum of a random number of copies."""
        span = die.span.apply("*", Span(copies.minimum, copies.maximum))
        each = 2 * _STEP + span.width * (_CELL + min(die.span.width, SPARSE * die.outcomes) * 3)
        work = each * copies.maximum
        return self._plan(span, span.width, work, lambda: die.distribution.repeat(copies))

    def ranked(self, scores: Values, chances: Chances, count: int, kept: range) -> Plan:
        """The sum of the scores of the `kept` ranks among `count` dice; see `ranks`."""
        if not kept:
            return self.constant(0)
        lowest, highest = int(scores.min()), int(scores.max())
        if lowest == highest:
            return self.constant(lowest * len(kept))
        if len(kept) == count:
            return self.repeat(self.known(Distribution.of(scores, weights=chances)), len(kept))
        chain = ranks.Chain.of(scores, chances, count, kept)
        states, width = chain.states, chain.width
        self.spend(0, 2 * states * width + 4 * states**2)
        step = _STEP + states * (20_000 + 600 * states + width * (states + 60) // 2)
        span = Span(lowest * len(kept), highest * len(kept))
        return self._plan(span, span.width, step * len(chain.scores), chain.total)

    def mixture(self, cases: Sequence[tuple[float, Plan]]) -> Plan:
        if len(cases) == 1:
            return cases[0][1]
        span = Span(min(c.span.low for _, c in cases), max(c.span.high for _, c in cases))
        return self._plan(
            span,
            sum(case.outcomes for _, case in cases),
            len(cases) * (_STEP + span.width * _CELL // 4),
            lambda: Distribution.mixture((chance, case.distribution) for chance, case in cases),
        )

    def combine(self, left: Plan, sign: str, right: Plan) -> Plan:
        if sign == "/" and right.span.holds(0) and right.distribution.exactly(0):
            raise InputError("That roll can divide by zero.")
        span, pairs = left.span.apply(sign, right.span), left.outcomes * right.outcomes
        if sign in "+-":
            small, large = sorted((left, right), key=lambda plan: plan.outcomes)
            work = _convolution(large.span.width, small.span.width, small.outcomes)
            join = OPERATIONS[sign]
            return self._plan(
                span, pairs, work, lambda: join(left.distribution, right.distribution)
            )
        plan = self._plan(
            span, pairs, 0, lambda: _pair(left.distribution, sign, right.distribution)
        )
        self.spend(0, 3 * pairs)
        return plan


def _convolution(long: int, short: int, outcomes: int) -> int:
    """The work of adding a number `short` wide, with so many `outcomes`, to one `long` wide."""
    if outcomes * SPARSE < short:
        return outcomes * (long * 20 + 40_000)
    return long * short * (1 if min(long, short) > LONG else 4)


def _pair(left: Distribution, sign: str, right: Distribution) -> Distribution:
    """A product or quotient, from every pair of possible values."""
    a, b = np.flatnonzero(left.chances), np.flatnonzero(right.chances)
    results = OPERATIONS[sign](a[:, None] + left.minimum, b + right.minimum).ravel()
    weights = np.outer(left.chances[a] * LIFT, right.chances[b] * LIFT).ravel()
    lowest = int(results.min())
    products = np.asarray(np.bincount(results - lowest, weights), dtype=np.float64)
    return Distribution(lowered(products), lowest=lowest)
