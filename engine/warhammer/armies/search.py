"""Solving the program for its best lists in turn, quickly and still exactly.

The relaxed program, with fractions of units allowed, gives a ceiling on the worth of any list, and
for each formation the least that a copy of it takes off that ceiling. A list near the ceiling can
hold only formations that take little off. So we solve among those few, and widen the field until
the list found is near enough to prove that no other formation could have helped.

Say that the ceiling is 100, and that a copy of A, B or C takes 0, 3 or 20 off it. Solving with only
A and B gives a list of 96. Any list with C is worth 80 at most, so 96 is the best.
"""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple

from engine.common.solver import Outcome, solve
from engine.warhammer.armies.constraints import MAX_UNITS
from engine.warhammer.armies.formations import Formation
from engine.warhammer.armies.program import Program
from engine.warhammer.armies.rules import Detachments


class Army(NamedTuple):
    formations: list[Formation]
    detachments: Detachments


# A list's worth is its score in steps of this share of the strongest formation's, less 1 for each
# unit, and less a fraction for its points. That settles ties, and nothing else.
_STEP = 1e-7
_FIRST_FIELD = 0.01  # of the ceiling
# Here these aids too cost more time than they save.
_UNAIDED = {"mip_allow_cut_separation_at_nodes": False, "mip_detect_symmetry": False}
_HIGHS = {
    "mip_abs_gap": 1e-5,
    "mip_feasibility_tolerance": 1e-9,
    "mip_pool_soft_limit": 1,
    **_UNAIDED,
}


@dataclass(frozen=True, slots=True)
class SearchResult:
    """Lists in order. The first `ties` after the best score the same as it."""

    armies: tuple[Army, ...]
    ties: int
    proved: bool  # that the first is the best
    complete: bool  # and that no tie or better alternative was missed


def best_lists(program: Program, points: int, alternatives: int, deadline: float) -> SearchResult:
    """With no alternatives wanted, a second list is sought only among those that tie.

    `TimeoutError` if time ran out before any list was found.
    """
    search = _Search(program, points, deadline)
    best, proved = search.best(-math.inf)
    if best is None:
        return SearchResult((), 0, proved, proved)
    armies, tie = [best], _score(best) - search.step
    in_order = proved
    while in_order and len(armies) <= max(alternatives, 1):
        program.rule_out(armies[-1].formations)
        try:
            army, in_order = search.best(-math.inf if alternatives else tie)
        except TimeoutError:
            army, in_order = None, False
        if army is None:
            break
        armies.append(army)
    ties = sum(_score(army) >= tie for army in armies[1:])
    return SearchResult(tuple(armies), ties, proved, in_order)


def near_best_lists(
    program: Program, points: int, gap: float, alternatives: int, deadline: float
) -> SearchResult:
    """Lists that are each within `gap` of the best that is left. Ties are not sought."""
    outcome = _solve_near(program, points, gap, max(deadline - time.monotonic(), 1))
    if outcome is Outcome.IMPOSSIBLE:
        return SearchResult((), 0, True, True)
    armies = [_solution(program)]
    if any(each.value() > 1e-9 for each in program.lacking):
        # A list that lacks nothing comes first, but to prove that there is none can take long.
        for each in program.lacking:
            each.upBound = 0
        whole = _solve_in(program, points, gap, (deadline - time.monotonic()) / 3)
        if whole in (Outcome.PROVED, Outcome.FOUND):
            outcome, armies = whole, [_solution(program)]
        else:
            for each in program.lacking:
                each.upBound = None
    last: Outcome | None = outcome
    while last is Outcome.PROVED and len(armies) <= alternatives:
        program.rule_out(armies[-1].formations)
        last = _solve_in(program, points, gap, deadline - time.monotonic())
        if last in (Outcome.PROVED, Outcome.FOUND):
            armies.append(_solution(program))
    complete = last in (Outcome.PROVED, Outcome.IMPOSSIBLE)
    return SearchResult(tuple(armies), 0, outcome is Outcome.PROVED, complete)


def _solve_in(program: Program, points: int, gap: float, seconds: float) -> Outcome | None:
    """None if time ran out before anything was found."""
    try:
        return _solve_near(program, points, gap, max(seconds, 0.1))
    except TimeoutError:
        return None


def _solve_near(program: Program, points: int, gap: float, seconds: float) -> Outcome:
    problem = program.problem.copy()
    problem += program.points <= points
    problem.setObjective(-program.score)
    # With presolve, a large faction takes ten times as long to find a good list.
    return solve(problem, seconds=seconds, gap=gap, presolve="off", **_UNAIDED)


def cheapest_list(program: Program, seconds: float) -> list[Formation] | None:
    """The legal list of fewest points, whatever the limit."""
    problem = program.problem.copy()
    problem.setObjective(program.points)
    outcome = solve(problem, seconds=seconds, **_HIGHS)
    return None if outcome is Outcome.IMPOSSIBLE else program.army()


def _score(army: Army) -> float:
    return math.fsum(formation.score for formation in army.formations)


def _solution(program: Program) -> Army:
    return Army(program.army(), program.detachments())


class _Search:
    def __init__(self, program: Program, points: int, deadline: float) -> None:
        self._program, self._points, self._deadline = program, points, deadline
        self.step = _STEP * (max(abs(each.score) for each in program.fielded) or 1)
        self._worth = program.score / self.step - program.units - program.points / (points + 1)
        self._most = {variable: variable.upBound for variable in program.fielded.values()}
        self._ceiling: float | None = None
        if self._solve(mip=False) is Outcome.PROVED:
            self._ceiling = self._worth.value()
            self._losses = {v: abs(v.dj) for v in self._most if v.value() < 1e-9 and abs(v.dj) > 1}
            self._field = max(_FIRST_FIELD * abs(self._ceiling), 0.001 / _STEP)

    def best(self, floor: float) -> tuple[Army | None, bool]:
        """The best list not yet ruled out that scores `floor`, and whether that is proved."""
        if self._ceiling is None:
            return None, True
        least = floor / self.step - MAX_UNITS - 1
        field = self._field if math.isinf(floor) else self._ceiling - least
        army = None
        while True:
            try:
                outcome, whole = self._solve_within(field, least)
            except TimeoutError:
                if army is None:
                    raise
                return army, False
            if outcome is not Outcome.IMPOSSIBLE and self._worth.value() >= least:
                army, least = _solution(self._program), self._worth.value() - 1e-3
            if outcome is Outcome.FOUND or whole or self._ceiling - least <= field + 1:
                kept = army if army and _score(army) >= floor else None
                return kept, outcome is not Outcome.FOUND
            field = min(4 * field, self._ceiling - least)

    def _solve_within(self, field: float, least: float) -> tuple[Outcome, bool]:
        """Solve among lists that may be within `field` of the ceiling. Was that every list?"""
        for variable, loss in self._losses.items():
            variable.upBound = min(self._most[variable], math.floor((1.001 * field + 10) / loss))
        try:
            whole = all(variable.upBound == self._most[variable] for variable in self._losses)
            return self._solve(objective_bound=-least), whole
        finally:
            for variable in self._losses:
                variable.upBound = self._most[variable]

    def _solve(self, **options: object) -> Outcome:
        problem = self._program.problem.copy()
        problem += self._program.points <= self._points
        problem.setObjective(-self._worth)
        seconds = max(self._deadline - time.monotonic(), 0.1)
        return solve(problem, seconds=seconds, **_HIGHS, **options)  # type: ignore[arg-type]
