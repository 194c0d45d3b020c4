"""A plan of fire: which unit attacks which, to remove the most points.

Each attack is a matrix that takes a target from any state to any other, so a set of attacks is the
product of theirs. All 2**n sets come from 2 × 2**(n/2) products: run every set of the first half
forwards from the unhurt target, every set of the second half backwards from the worth of each end
state, and multiply the two. `assignment` then chooses among them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine import InputError
from engine.common.numbers import check_range
from engine.warhammer.combat.chances import Chances
from engine.warhammer.combat.outcome import Unused
from engine.warhammer.combat.series import shared_space, transitions
from engine.warhammer.combat.states import shape_of
from engine.warhammer.matchup.assignment import TOLERANCE, Worths, assign
from engine.warhammer.matchup.forces import ListedUnit, share_removed
from engine.warhammer.matchup.sight import read_shooters, read_sight
from engine.warhammer.matchup.table import Army, Pairing, pair_up, rules_in, set_up
from engine.warhammer.profiles import Phase
from engine.warhammer.questions import Context, Setting
from engine.warhammer.units.account import Account
from engine.warhammer.units.squads import Squad

FINISHING = 0.25  # of a unit's points: what destroying it is worth on top of them
MAX_WORK = 1.5e8  # attacks times the square of their targets' states: a few seconds' worth

_MOST_AT_ONCE = 20  # shooters; any more are planned after these, and nothing is proved
_MOST_SETS = 21_000_000  # over all targets, which take 84 MB
_PRECISION = 1e-13
_SECONDS = 3.0  # for the search, which seldom needs a tenth of that


class FireOrder(NamedTuple):
    """A target, who attacks it and in what order, its chance to die, and the mean points lost.

    The chance is right to about 1e-12, and so is never given as quite 0 or 1.
    """

    target: ListedUnit
    attackers: tuple[ListedUnit, ...]
    destroyed: float
    points: float


@dataclass(frozen=True, slots=True, kw_only=True)
class FirePlan:
    """`orders` are for the targets that are attacked, the most points first.

    `worth` is the mean points removed, plus `finishing` of each unit's for destroying it. No plan
    is worth more than `bound`, which is None if there were too many units to know. `idle` units
    may attack, but see nothing or have no weapon for it.
    """

    army: str
    enemy: str
    orders: tuple[FireOrder, ...]
    idle: tuple[ListedUnit, ...]
    attackers: tuple[ListedUnit, ...]
    targets: tuple[ListedUnit, ...]
    worth: float
    bound: float | None
    finishing: float
    phase: Phase
    setting: Setting
    account: Account
    weapons_not_counted: tuple[str, ...]
    unused: tuple[Unused, ...]
    left_out: tuple[str, ...]

    @property
    def points(self) -> float:
        return sum(order.points for order in self.orders)

    @property
    def proved(self) -> bool:
        """Whether no plan is better by more than a ten-thousandth."""
        return self.bound is not None and self.bound - self.worth <= TOLERANCE * self.bound


class _Model(NamedTuple):
    """One kind of target: each attack's matrix, and for each state the share of points lost."""

    matrices: dict[Squad, Chances]
    removed: Chances
    dead: Chances


@dataclass
class _Mark:
    """One target, and what the attacks planned so far leave of it."""

    unit: ListedUnit
    model: _Model
    matrices: dict[int, Chances]  # by the number of each attacker that sees it
    worth: Chances  # of each state
    chances: Chances
    attackers: list[int]

    def gain(self, attacker: int) -> float:
        return float((self.chances @ self.matrices[attacker] - self.chances) @ self.worth)

    def attack(self, attacker: int) -> None:
        self.chances = self.chances @ self.matrices[attacker]
        self.attackers.append(attacker)

    def worths(self, attackers: Sequence[int]) -> Worths:
        """What each set of these attackers adds, firing in this order. Bit 0 is the first."""
        half = len(attackers) // 2
        forwards, backwards = self.chances[None, :], self.worth[None, :]
        for attacker in attackers[:half]:
            matrix = self.matrices.get(attacker)
            forwards = np.vstack([forwards, forwards if matrix is None else forwards @ matrix])
        for attacker in reversed(attackers[half:]):
            matrix = self.matrices.get(attacker)
            with_it = backwards if matrix is None else backwards @ matrix.T
            backwards = np.stack([backwards, with_it], axis=1).reshape(-1, len(self.worth))
        backwards = backwards - self.chances @ self.worth  # each row of `forwards` adds up to 1
        table: Worths = (_single(backwards) @ _single(forwards).T).ravel()
        return table


def _single(values: Chances) -> Worths:
    """In single precision, without the tiny numbers that would make its products crawl."""
    return np.where(np.abs(values) < 1e-12, 0, values).astype(np.float32)


def plan_fire(
    mine: Army,
    theirs: Army,
    context: Context | None = None,
    *,
    shooters: str = "",
    visible: str = "",
    finishing: float = FINISHING,
    names: tuple[str, str] = ("my army", "their army"),
) -> FirePlan:
    """The best target for each of my units, declared before any dice are rolled.

    `shooters` names my units that may attack, and `visible` theirs that can be seen: by all, or by
    some, as in `Riptide > Rhino, Cultists`. By default every unit sees every other.
    """
    check_range("The worth of finishing a unit", finishing, 0, 10)
    ours, enemy, setting = set_up(mine, theirs, context, names)
    able = sorted(read_shooters(shooters, ours.units))
    sight = read_sight(visible, ours.units, enemy.units)
    seen = sorted({target for attacker in able for target in sight[attacker]})
    pairings = pair_up(
        replace(ours, squads=tuple(ours.squads[number] for number in able)),
        replace(enemy, squads=tuple(enemy.squads[number] for number in seen)),
        setting,
    )
    models = _models(pairings)
    marks = [
        _mark(
            enemy.units[target],
            models[enemy.squads[target]],
            {number: ours.squads[number] for number in able if target in sight[number]},
            finishing,
        )
        for target in seen
        if enemy.squads[target] in models
    ]
    marks = [mark for mark in marks if mark.matrices]
    if not marks:
        raise InputError(f"No unit that you named has a target, and a weapon for {setting.phase}.")
    firing = {number for mark in marks for number in mark.matrices}
    bound = _assign(marks, sorted(firing, key=lambda number: (-_strength(marks, number), number)))
    account, not_counted, unused = rules_in(list(pairings.values()), setting)
    orders = (_order(mark, ours.units) for mark in marks if mark.attackers)
    return FirePlan(
        army=ours.name,
        enemy=enemy.name,
        orders=tuple(sorted(orders, key=lambda order: -order.points)),
        idle=tuple(ours.units[number] for number in able if number not in firing),
        attackers=tuple(ours.units[number] for number in sorted(firing)),
        targets=tuple(mark.unit for mark in marks),
        worth=sum(float(mark.chances @ mark.worth) for mark in marks),
        bound=bound,
        finishing=finishing,
        phase=setting.phase or "shooting",
        setting=setting,
        account=account,
        weapons_not_counted=not_counted,
        unused=unused,
        left_out=(*ours.left_out, *enemy.left_out),
    )


def _models(pairings: dict[tuple[Squad, Squad], Pairing]) -> dict[Squad, _Model]:
    by_target: dict[Squad, dict[Squad, Pairing]] = {}
    for (attacker, target), pairing in pairings.items():
        if pairing.plan:
            by_target.setdefault(target, {})[attacker] = pairing
    spaces, work = {}, 0.0
    for target, attacks in by_target.items():
        plans = [each.plan for each in attacks.values() if each.plan]
        if len({shape_of(plan.target) for plan in plans}) > 1:
            raise InputError(
                f"The models of {target.name} take wounds in an order that depends on who attacks. "
                "Leave it out with visible, or set abilities to false."
            )
        spaces[target] = shared_space(plans[0].target, plans)
        work += sum(plan.attacks for plan in plans) * spaces[target].size ** 2
    if work > MAX_WORK:
        raise InputError(
            "That is too much to plan. Name fewer shooters, or fewer that are visible."
        )
    models = {}
    for target, attacks in by_target.items():
        space, lineup = spaces[target], next(iter(attacks.values())).lineup
        layers = len(space.layers)
        models[target] = _Model(
            {who: transitions(each.plan, space) for who, each in attacks.items() if each.plan},
            np.tile(share_removed(lineup, space), layers),
            np.tile(space.lost == space.lost[-1], layers).astype(np.float64),
        )
    return models


def _mark(unit: ListedUnit, model: _Model, seen_by: dict[int, Squad], finishing: float) -> _Mark:
    matrices = {n: model.matrices[squad] for n, squad in seen_by.items() if squad in model.matrices}
    worth = max(unit.points, 1) * (model.removed + finishing * model.dead)
    return _Mark(unit, model, matrices, worth, np.eye(1, len(worth))[0], [])


def _strength(marks: Sequence[_Mark], attacker: int) -> float:
    return max(mark.gain(attacker) for mark in marks if attacker in mark.matrices)


def _assign(marks: Sequence[_Mark], attackers: list[int]) -> float | None:
    """Aim the attackers, who fire in this order. The result bounds every plan's worth, if known."""
    at_once = min(_MOST_AT_ONCE, (_MOST_SETS // len(marks)).bit_length() - 1)
    for start in range(0, len(attackers), at_once):
        wave = attackers[start : start + at_once]
        tables: dict[object, Worths] = {}
        kinds = [(id(m.model), m.unit.points, tuple(m.matrices), tuple(m.attackers)) for m in marks]
        for kind, mark in zip(kinds, marks, strict=True):
            if kind not in tables:
                tables[kind] = mark.worths(wave)
        found = assign([tables[kind] for kind in kinds], seconds=_SECONDS / (1 + start))
        for bit, attacker in enumerate(wave):
            able = [
                (m, s) for m, s in zip(marks, found.sets, strict=True) if attacker in m.matrices
            ]
            aimed = [mark for mark, chosen in able if chosen >> bit & 1]
            # One that the plan has no use for still fires, where it adds most so far.
            max(aimed or [mark for mark, _ in able], key=lambda m: m.gain(attacker)).attack(
                attacker
            )
    return found.bound if len(attackers) <= at_once else None


def _order(mark: _Mark, units: Sequence[ListedUnit]) -> FireOrder:
    chances = mark.chances / mark.chances.sum()
    return FireOrder(
        mark.unit,
        tuple(units[number] for number in mark.attackers),
        min(max(float(chances @ mark.model.dead), _PRECISION), 1 - _PRECISION),
        mark.unit.points * float(chances @ mark.model.removed),
    )
