"""Every unit of one army into every unit of the other, both ways."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from engine import InputError
from engine.common.errors import locate_errors
from engine.warhammer.combat.attacks import plan_attack, unused_in
from engine.warhammer.combat.exact import after_attack, final_chances
from engine.warhammer.combat.outcome import Unused
from engine.warhammer.combat.plan import AttackPlan
from engine.warhammer.combat.states import shape_of, state_space
from engine.warhammer.matchup.forces import Force, ListedUnit, muster, share_removed
from engine.warhammer.profiles import Phase
from engine.warhammer.questions import Context, Setting
from engine.warhammer.units.account import Account, account_of
from engine.warhammer.units.arming import phases_armed
from engine.warhammer.units.defending import Lineup
from engine.warhammer.units.engagement import Engagement
from engine.warhammer.units.library import Library
from engine.warhammer.units.squads import Squad
from engine.warhammer.units.switches import Stated

Army: TypeAlias = Library | Sequence[Squad]
CellMeasure: TypeAlias = Literal["points", "destroyed"]

# A unit with no answer is one that none of ours takes this share of, in one phase, on average.
ANSWERED = 1 / 3
MAX_WORK = 3e7  # attacks times their targets' states, over a whole table: a few seconds' worth


class Cell(NamedTuple):
    """One unit's attack on another, which is unhurt. All but `destroyed`, a chance, are means."""

    points: float = 0.0
    destroyed: float = 0.0
    wounds: float = 0.0
    slain: float = 0.0


@dataclass(frozen=True, slots=True)
class Firepower:
    """`cells[attacker][target]`. `armed` numbers the attackers with weapons for the phase.

    `unused` has the modifiers that did nothing in any attack.
    """

    army: str
    enemy: str
    attackers: tuple[ListedUnit, ...]
    targets: tuple[ListedUnit, ...]
    armed: tuple[int, ...]
    cells: tuple[tuple[Cell, ...], ...]
    account: Account
    weapons_not_counted: tuple[str, ...]
    unused: tuple[Unused, ...]

    def best_answer(self, target: int) -> int:
        """The attacker that takes most points from it; of equals, the cheapest."""
        return max(
            range(len(self.attackers)),
            key=lambda n: (round(self.cells[n][target].points, 6), -self.attackers[n].points),
        )

    def best_target(self, attacker: int) -> int:
        return max(range(len(self.targets)), key=lambda n: self.cells[attacker][n].points)

    @property
    def unanswered(self) -> list[int]:
        """The targets of which no one attacker takes a third, the dearest first."""
        missed = [
            number
            for number, target in enumerate(self.targets)
            if self.cells[self.best_answer(number)][number].points < ANSWERED * target.points
        ]
        return sorted(missed, key=lambda number: -self.targets[number].points)

    def mean_points(self, attacker: int) -> float:
        """What it takes from an enemy unit, on average over them all."""
        return sum(cell.points for cell in self.cells[attacker]) / len(self.targets)

    @property
    def deadliest(self) -> int:
        return max(range(len(self.attackers)), key=self.mean_points)


@dataclass(frozen=True, slots=True)
class Matchup:
    """`mine` is my army's attacks on theirs, and `theirs` the other way."""

    mine: Firepower
    theirs: Firepower
    phase: Phase
    setting: Setting
    left_out: tuple[str, ...]


class Pairing(NamedTuple):
    """One attack, ready to work out. `plan` is None if no weapon may be used."""

    engagement: Engagement
    lineup: Lineup
    plan: AttackPlan | None


def match_up(
    mine: Army,
    theirs: Army,
    context: Context | None = None,
    *,
    names: tuple[str, str] = ("my army", "their army"),
) -> Matchup:
    """Both armies' attacks on each other, in the context's phase or else by shooting.

    Plain modifiers are for my attacks only. A unit's own rule that is named is on both ways.
    """
    ours, enemy, setting = set_up(mine, theirs, context, names)
    stated = setting.stated
    back = replace(setting, stated=Stated((), stated.their_switches, stated.switches))
    forward, backward = pair_up(ours, enemy, setting), pair_up(enemy, ours, back)
    check_work([*forward.values(), *backward.values()])
    return Matchup(
        firepower(ours, enemy, setting, forward),
        firepower(enemy, ours, back, backward),
        setting.phase or "shooting",
        setting,
        (*ours.left_out, *enemy.left_out),
    )


def set_up(
    mine: Army, theirs: Army, context: Context | None, names: tuple[str, str]
) -> tuple[Force, Force, Setting]:
    ours, enemy, context = muster(mine, names[0]), muster(theirs, names[1]), context or Context()
    context = replace(context, phase=context.phase or "shooting")
    distinct = (list(dict.fromkeys(force.squads)) for force in (ours, enemy))
    return ours, enemy, context.settle(*distinct)


def pair_up(ours: Force, enemy: Force, setting: Setting) -> dict[tuple[Squad, Squad], Pairing]:
    """Each kind of unit that is armed for the phase, against each kind of enemy."""
    pairings = {}
    for attacker in dict.fromkeys(ours.squads):
        for target in (
            dict.fromkeys(enemy.squads) if setting.phase in phases_armed(attacker) else ()
        ):
            with locate_errors(f"{attacker.name} into {target.name}"):
                engagement = setting.engage(attacker, target)
                plan = plan_attack(
                    engagement.weapons,
                    engagement.target,
                    engagement.modifiers,
                    setting.edition,
                    setting.phase,
                )
            assert engagement.lineup is not None  # the target is a squad
            pairings[attacker, target] = Pairing(engagement, engagement.lineup, plan)
    return pairings


def check_work(pairings: Sequence[Pairing]) -> None:
    plans = [each.plan for each in pairings if each.plan]
    if sum(plan.attacks * plan.states for plan in plans) > MAX_WORK:
        raise InputError("Those armies are too much to work out. Use lists with smaller units.")


def _per_point(pairing: Pairing) -> Cell:
    """The cell, for a target that costs 1 point."""
    if not (plan := pairing.plan):
        return Cell()
    space = state_space(shape_of(plan.target), plan.precision, plan.one_use)
    chances = final_chances(plan, space, after_attack(plan, space, space.fresh())[0])
    return Cell(
        points=float(chances @ share_removed(pairing.lineup, space)),
        destroyed=float(chances[-1]),
        wounds=float(chances @ space.lost),
        slain=float((space.slain @ chances).sum()),
    )


def firepower(
    ours: Force, enemy: Force, setting: Setting, pairings: dict[tuple[Squad, Squad], Pairing]
) -> Firepower:
    worked = {pair: _per_point(pairing) for pair, pairing in pairings.items()}

    def cell(attacker: Squad, target: Squad, listed: ListedUnit) -> Cell:
        found = worked.get((attacker, target), Cell())
        return found._replace(points=found.points * listed.points)

    armed = {attacker for attacker, _ in pairings}
    account, not_counted, unused = rules_in(list(pairings.values()), setting)
    return Firepower(
        army=ours.name,
        enemy=enemy.name,
        attackers=ours.units,
        targets=enemy.units,
        armed=tuple(number for number, squad in enumerate(ours.squads) if squad in armed),
        cells=tuple(
            tuple(cell(attacker, *each) for each in zip(enemy.squads, enemy.units, strict=True))
            for attacker in ours.squads
        ),
        account=account,
        weapons_not_counted=not_counted,
        unused=unused,
    )


def rules_in(
    pairings: Sequence[Pairing], setting: Setting
) -> tuple[Account, tuple[str, ...], tuple[Unused, ...]]:
    """Over all these attacks: the units' rules, weapons' keywords not counted, idle modifiers."""
    account = Account.of_all([account_of(each.engagement) for each in _each_kind(pairings)])
    weapons = (weapon for each in pairings for weapon in each.engagement.weapons)
    not_counted = tuple({name: None for weapon in weapons for name in weapon.not_counted})
    idle = {each: None for each in setting.stated.modifiers if each.rule not in account.relied_on}
    unused: dict[object, Unused] = {}
    for engagement, _, plan in pairings:
        if plan and idle:
            found = unused_in(plan, engagement.weapons, engagement.modifiers)
            unused = {u.ability: u for u in found if u.weapon is None and u.ability in idle}
            idle = {each: None for each in idle if each in unused}
    return account, not_counted, tuple(unused.values())


def _each_kind(pairings: Sequence[Pairing]) -> Iterator[Pairing]:
    """Enough of the attacks to meet each unit, on each side, with each set of rules that it has."""
    seen: set[object] = set()
    for pairing in pairings:
        engagement = pairing.engagement
        given = frozenset(each for weapon in engagement.weapons for each in weapon.abilities)
        kinds = {(engagement.volleys[0].standpoint.squad, given), pairing.lineup.target}
        if not kinds <= seen:
            seen |= kinds
            yield pairing
