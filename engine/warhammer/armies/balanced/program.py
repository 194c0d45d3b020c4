"""The integer program with what a balanced army needs.

Each need may go unmet at a price, so that a small or one-sided library still gets a list.
"""

from collections.abc import Iterator, Sequence

import pulp

from engine.warhammer.armies import worth
from engine.warhammer.armies.constraints import Constraints
from engine.warhammer.armies.formations import Formation
from engine.warhammer.armies.program import Program, Sum
from engine.warhammer.armies.rules import Rules


class BalancedProgram(Program):
    def __init__(
        self, formations: Sequence[Formation], rules: Rules, constraints: Constraints
    ) -> None:
        super().__init__(formations, rules, constraints)
        needs = zip(*(each.supplies for each in self.fielded), strict=True)
        *answers, holders = [
            Sum(zip(self.fielded.values(), supplies, strict=True)) for supplies in needs
        ]
        self.lacking = [
            self._excess(*(1 - each for each in answers)),
            self._excess(1 - holders),
            *self._missing_regulars(),
        ]
        self.score -= rules.points * pulp.lpSum(self.lacking)
        self.score -= worth.REPEAT_COST * pulp.lpSum(self._repeats())

    def _missing_regulars(self) -> Iterator[pulp.LpVariable]:
        """As many as the rules and the library allow, so that this need can be met."""
        for keyword, points in worth.REGULARS.items():
            names = [name for name, own in self._loadouts.items() if own[0].unit.has(keyword)]
            wanted = min(self._rules.points // points, sum(self._most_of[name] for name in names))
            if wanted:
                yield self._excess(wanted - self._named(names))

    def _repeats(self) -> Iterator[pulp.LpVariable]:
        for loadouts in self._loadouts.values():
            spent = pulp.lpSum(each.loadout.price(1) * self._copies([each]) for each in loadouts)
            yield self._excess(spent - worth.allowance(loadouts[0].unit, self._rules.points))

    def _excess(self, *amounts: Sum) -> pulp.LpVariable:
        """A variable that comes to the greatest of 0 and `amounts`, since it lowers the score."""
        excess = self.problem.add_variable(next(self._names), 0)
        for amount in amounts:
            self.problem += excess >= amount
        return excess
