"""The integer program: how many of each formation to field, for the most score within the points.

Every copy of a unit is charged its last price, and the first few copies may each claim the discount
of their place. An aura counts only while its bearer is in the list.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

import pulp

from engine.warhammer.armies.constraints import Constraints, copies
from engine.warhammer.armies.formations import Formation
from engine.warhammer.armies.rules import Rules, is_character
from engine.warhammer.units.library import Pick, Unit
from engine.warhammer.units.roles import TRANSPORT

MAX_UNITS = 500


class Program:
    def __init__(
        self, formations: Sequence[Formation], rules: Rules, constraints: Constraints
    ) -> None:
        self.problem = pulp.LpProblem("army")
        self._names = (f"v{number}" for number in count())
        self._most = {
            pick: most_copies(pick, rules, constraints)
            for each in formations
            for pick in each.members
        }
        self.fielded = {
            each: self._variable(min(map(self._most.__getitem__, each.members)))
            for each in formations
        }
        self._uses: dict[Pick, list[pulp.LpVariable]] = {}
        self._loadouts: dict[str, list[Pick]] = {}
        for formation, variable in self.fielded.items():
            for pick in formation.members:
                self._uses.setdefault(pick, []).append(variable)
        for pick in self._uses:
            self._loadouts.setdefault(pick.unit.name, []).append(pick)

        self.units = self._copies(self._uses)
        self.points = pulp.lpSum(map(self._cost, self._loadouts.values()))
        self.score = pulp.LpAffineExpression({v: f.score for f, v in self.fielded.items()})
        for constraint in (*self._legal(rules), *self._included(constraints), *self._auras()):
            self.problem += constraint

    def army(self) -> list[Formation]:
        """The list in the latest solution."""
        return [each for each, v in self.fielded.items() for _ in range(round(v.value()))]

    def rule_out(self, army: Sequence[Formation]) -> None:
        """Later lists must have fewer of one of this one's loadouts, or else more units."""
        held = Counter(pick for formation in army for pick in formation.members)
        ways = [self._variable(1)]
        self.problem += self.units >= (held.total() + 1) * ways[0]
        for pick, number in held.items():
            ways.append(fewer := self._variable(1))
            most = self._most[pick]
            self.problem += self._copies([pick]) <= most - (most - number + 1) * fewer
        self.problem += pulp.lpSum(ways) >= 1

    def _variable(self, most: int) -> pulp.LpVariable:
        return self.problem.add_variable(next(self._names), 0, most, pulp.LpInteger)

    def _copies(self, picks: Iterable[Pick]) -> pulp.LpAffineExpression:
        uses = Counter(variable for pick in picks for variable in self._uses.get(pick, ()))
        return pulp.LpAffineExpression(uses)

    def _where(self, test: Callable[[Unit], bool]) -> pulp.LpAffineExpression:
        return self._copies(pick for pick in self._uses if test(pick.unit))

    def _cost(self, loadouts: Sequence[Pick]) -> pulp.LpAffineExpression:
        """What one unit's copies cost."""
        cost = pulp.lpSum(pick.loadout.points[-1] * self._copies([pick]) for pick in loadouts)
        places = Counter(
            tuple(pick.loadout.points[-1] - pick.loadout.price(copy) for pick in loadouts)
            for copy in range(1, max(len(pick.loadout.points) for pick in loadouts))
        )
        claims = [[self._variable(n) for _ in loadouts] for n in places.values()]
        for (discounts, room), row in zip(places.items(), claims, strict=True):
            self.problem += pulp.lpSum(row) <= room
            cost -= pulp.lpDot(discounts, row)
        for pick, column in zip(loadouts, zip(*claims, strict=True), strict=False):
            self.problem += pulp.lpSum(column) <= self._copies([pick])
        return cost

    def _legal(self, rules: Rules) -> Iterator[pulp.LpConstraint]:
        yield self.units >= 1
        yield self.units <= MAX_UNITS
        for loadouts in self._loadouts.values():
            yield self._copies(loadouts) <= max(self._most[pick] for pick in loadouts)
        for role, (fewest, most) in rules.slots.items():
            filled = self._copies(pick for pick in self._uses if pick.unit.role == role)
            yield filled >= fewest
            yield filled <= most
        if rules.slots:  # one transport for each other unit
            yield 2 * self._where(lambda unit: unit.role == TRANSPORT) <= self.units
        if rules.needs_character:
            yield self._where(is_character) >= 1

    def _included(self, constraints: Constraints) -> Iterator[pulp.LpConstraint]:
        for mention in constraints.include:
            yield self._copies(mention.picks) >= copies(mention)

    def _auras(self) -> Iterator[pulp.LpConstraint]:
        under: dict[tuple[str, Pick], list[pulp.LpVariable]] = {}
        for formation, variable in self.fielded.items():
            for source in {buff.source: None for buff in formation.buffs if buff.aura}:
                under.setdefault((source, formation.members[0]), []).append(variable)
        for (source, pick), variables in under.items():
            bearers = self._copies(self._loadouts.get(source, ()))
            yield pulp.lpSum(variables) <= self._most[pick] * bearers


def most_copies(pick: Pick, rules: Rules, constraints: Constraints) -> int:
    """The limit that all loadouts of `pick`'s unit share. A free unit with none is taken once."""
    limits = (rules.most(pick.unit), constraints.copies_owned(pick))
    free = any(loadout.points[-1] == 0 for loadout in pick.unit.loadouts)
    stated = [min(limit, MAX_UNITS) for limit in limits if limit is not None]
    return min(stated, default=1 if free else MAX_UNITS)
