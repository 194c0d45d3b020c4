"""A turn, exactly: the chance of each state of both units, carried from attack to attack.

Each attack is worked out afresh for every pair of survivors that it may start from. So the dead do
not strike back, a Damaged bracket applies, and a dead leader's rules end.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from engine import InputError
from engine.warhammer.combat.attacks import hazard_rolls, plan_attack, unused_in
from engine.warhammer.combat.editions import Edition
from engine.warhammer.combat.exact import POSSIBLE
from engine.warhammer.combat.outcome import Unused
from engine.warhammer.combat.plan import AttackPlan, make_plan
from engine.warhammer.combat.rolls import MortalWounds, Spent
from engine.warhammer.combat.series import Casualties, casualties
from engine.warhammer.profiles import Ability, Modifiers, Phase, Roll, Rule, Target, Trigger, Weapon
from engine.warhammer.units.engagement import Engagement, engage
from engine.warhammer.units.squads import Loss, Squad

Role: TypeAlias = Literal["attacker", "defender"]

MAX_ATTACKS_WORKED = 1500  # each takes a few milliseconds
MAX_WORK = 2e7  # over them all: attacks times the states of their targets, a few seconds' worth

_NO_ATTACK = [
    Weapon(
        attacks=Roll(0),
        skill=6,
        strength=Roll(1),
        damage=Roll(1),
        abilities=(Ability(Rule.MORTAL_WOUNDS, Roll(1)),),
    )
]


class Remains(NamedTuple):
    """What has become of one unit. `losses` is None once it is destroyed."""

    losses: tuple[Loss, ...] | None
    spent: Spent = frozenset()


class State(NamedTuple):
    attacker: Remains
    defender: Remains

    def of(self, role: Role) -> Remains:
        return self.attacker if role == "attacker" else self.defender

    def changed(self, role: Role, remains: Remains) -> "State":
        if role == "attacker":
            return State(remains, self.defender)
        return State(self.attacker, remains)


States: TypeAlias = dict[State, float]


@dataclass(frozen=True, slots=True)
class Combatant:
    """A unit, and those of its rules that are switched on."""

    squad: Squad
    switches: frozenset[str] = frozenset()


class Attack(NamedTuple):
    """One of the attacks that were worked out, for the account of which rules counted."""

    role: Role
    engagement: Engagement
    unused: tuple[Unused, ...]


class Turn:
    """Plays steps on `States`, and remembers the attacks that it worked out."""

    def __init__(
        self, attacker: Combatant, defender: Combatant, edition: Edition, *, abilities: bool
    ) -> None:
        self._sides: dict[Role, Combatant] = {"attacker": attacker, "defender": defender}
        self._edition, self._abilities = edition, abilities
        self._squads: dict[tuple[Role, tuple[Loss, ...]], Squad] = {}
        self._ends: dict[tuple[object, ...], dict[Casualties, float]] = {}
        self._worked, self._work = 0, 0.0
        self.attacks: dict[tuple[object, ...], Attack] = {}  # one of each kind
        self.hazardous: set[Role] = set()

    def start(self) -> States:
        first, second = (self._remains(r, s.squad) for r, s in self._sides.items())
        return {State(first, second): 1.0}

    def squad(self, role: Role, remains: Remains) -> Squad | None:
        return None if remains.losses is None else self._squads[role, remains.losses]

    def _remains(self, role: Role, squad: Squad | None, spent: Spent = frozenset()) -> Remains:
        if squad is None:
            return Remains(None)
        losses = tuple(rank.loss for rank in squad.all_ranks)
        self._squads.setdefault((role, losses), squad)  # a squad's rules are cached by its identity
        return Remains(losses, spent)

    def attack(self, states: States, role: Role, phase: Phase, modifiers: Modifiers) -> States:
        """The states after one side attacks, and makes its hazard rolls."""
        self._worked += sum(None not in (s.attacker.losses, s.defender.losses) for s in states)
        if self._worked > MAX_ATTACKS_WORKED:
            raise _too_much()
        return _spread(states, lambda state: self._after(state, role, phase, modifiers))

    def _after(
        self, state: State, role: Role, phase: Phase, modifiers: Modifiers
    ) -> Iterator[tuple[State, float]]:
        other: Role = "defender" if role == "attacker" else "attacker"
        striking, struck = self.squad(role, state.of(role)), self.squad(other, state.of(other))
        if not (striking and struck):
            yield state, 1.0
            return
        engagement = self._engage(role, striking, other, struck, phase, modifiers)
        spent = state.of(other).spent
        target = _without(engagement.target, spent)
        modifiers = tuple(each for each in engagement.modifiers if each.rule not in spent)
        if not (
            plan := plan_attack(engagement.weapons, target, modifiers, self._edition.number, phase)
        ):
            yield state, 1.0
            return
        self._remember(role, engagement, plan)
        key = (engagement.weapons, target, modifiers, phase)
        if key not in self._ends:
            self._charge_for(plan)
            self._ends[key] = casualties(plan)
        hazards = self._hazards(role, state.of(role), hazard_rolls(plan, engagement.weapons), phase)
        for end, chance in self._ends[key].items():
            survivors = self._survivors(other, engagement, end.wounds, spent | end.spent)
            for own, share in hazards.items():
                yield state.changed(other, survivors).changed(role, own), chance * share

    def _engage(
        self,
        role: Role,
        striking: Squad,
        other: Role,
        struck: Squad,
        phase: Phase,
        modifiers: Modifiers,
    ) -> Engagement:
        return engage(
            striking,
            struck,
            phase=phase,
            modifiers=modifiers,
            edition=self._edition.number,
            switches=self._sides[role].switches,
            their_switches=self._sides[other].switches,
            abilities=self._abilities,
        )

    def _survivors(
        self, role: Role, engagement: Engagement, wounds: tuple[int, ...], spent: Spent
    ) -> Remains:
        return self._remains(role, engagement.survivors(wounds), spent)

    def _remember(self, role: Role, engagement: Engagement, plan: AttackPlan) -> None:
        groups = engagement.target.groups
        abilities = {each for weapon in engagement.weapons for each in weapon.abilities}
        abilities.update(each for group in groups for each in group.abilities)
        kind = (role, engagement.phase, frozenset(abilities))
        if kind not in self.attacks:
            unused = unused_in(plan, engagement.weapons, engagement.modifiers)
            self.attacks[kind] = Attack(role, engagement, unused)

    def _charge_for(self, plan: AttackPlan) -> None:
        self._work += plan.attacks * plan.states + plan.work / 100
        if self._work > MAX_WORK:
            raise _too_much()

    def _hazards(
        self, role: Role, remains: Remains, rolls: int, phase: Phase
    ) -> dict[Remains, float]:
        """What becomes of a unit that makes so many hazard rolls."""
        squad = self.squad(role, remains)
        if not (rolls and squad):
            return {remains: 1.0}
        self.hazardous.add(role)
        engagement = engage(
            _NO_ATTACK,
            squad,
            phase=phase,
            their_switches=self._sides[role].switches,
            abilities=self._abilities,
        )
        big = all(rank.keywords.match("monster/vehicle") for rank in squad.ranks)
        key = (engagement.target, rolls, big, phase)
        if key not in self._ends:
            self._ends[key] = casualties(_hazard_plan(engagement, rolls, big, self._edition))
        ends: dict[Remains, float] = defaultdict(float)
        for end, chance in self._ends[key].items():
            ends[self._survivors(role, engagement, end.wounds, remains.spent)] += chance
        return ends


def _spread(states: States, step: Callable[[State], Iterator[tuple[State, float]]]) -> States:
    after: States = defaultdict(float)
    for state, chance in states.items():
        for end, share in step(state):
            after[end] += max(chance * share, POSSIBLE)
    return after


def _without(target: Target, spent: Spent) -> Target:
    if not spent:
        return target
    groups = (
        replace(group, abilities=tuple(a for a in group.abilities if a.rule not in spent))
        for group in target.groups
    )
    return replace(target, groups=tuple(groups))


def _hazard_plan(engagement: Engagement, rolls: int, big: bool, edition: Edition) -> AttackPlan:
    """Hazard rolls as an attack on the unit that makes them, so that its Feel No Pain applies."""
    plan = make_plan(engagement.weapons, engagement.target, (), edition.number, engagement.phase)
    cost, strikes = Roll(edition.hazard_wounds[big]), plan.mortal_wounds[0].strikes
    if not edition.hazard_spills:  # then they are one blow to one model
        strikes = tuple(each._replace(damage=each.damage._replace(roll=cost)) for each in strikes)
        cost = Roll(1)
    trigger = Trigger(rolls, needs=7 - edition.hazard_fails_on)  # as likely as rolling that low
    return replace(plan, mortal_wounds=(MortalWounds(cost, trigger, strikes),))


def _too_much() -> InputError:
    return InputError(
        "That fight can go too many ways to work out. Use smaller units, or leave out the shooting."
    )
