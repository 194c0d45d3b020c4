"""A whole unit's attack, checked against the limits and put in the order that it is rolled."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine import InputError
from engine.warhammer.combat.editions import Edition, edition_numbered
from engine.warhammer.combat.sequence import Aimed, Pool, Profile, aim
from engine.warhammer.profiles import Modifiers, Phase, Roll, Rule, Target, Weapon

MAX_ATTACKS = 2000  # on average
MAX_PROFILES = 60
MAX_STATES = 1500  # ways in which the target can be hurt
MAX_MORTAL_WOUNDS = 200
MAX_WORK = 4e9  # several seconds; see `Plan.work`
_SURELY_QUICK = 40  # states


@dataclass(frozen=True, slots=True)
class Plan:
    target: Target
    edition: Edition
    aimed: tuple[Aimed, ...]  # one for each weapon
    pools: tuple[Pool, ...]
    mortal_wounds: tuple[Roll, ...]  # dealt last

    @property
    def attacks(self) -> float:
        """About how many there will be."""
        return sum(pool.attacks for pool in self.pools)

    @property
    def states(self) -> int:
        """About how many ways there are for the target to be hurt."""
        wounds = self.target.wounds or 0
        if not self.precision:
            return wounds
        leaders = sum(g.count * (g.wounds or 0) for g in self.target.groups if g.is_character)
        return leaders * (wounds - leaders)

    @property
    def work(self) -> float:
        """About how many sums the exact method needs in its two costly cases."""
        work, waiting, states, wounds = 0.0, 0, self.states, self.target.wounds or 0
        for pool in self.pools:
            defences = pool.profile.defences
            dice = 10 + pool.attacks * (1 + pool.profile.sustained.mean / 3) * 0.7
            step = states * (2 + max(defence.damage.most for defence in defences))
            if self.edition.pools_saves:  # a triangle of dice for each further save
                needed = wounds * 6 / (min(d.damage.feel_no_pain for d in defences) - 1)
                saves = len({defence.save for defence in defences})
                work += (saves - 1) * step * min(dice, needed) * min(dice, 3 * needed) / 2
            if self.edition.mortals_wait_for_the_unit:  # every state at once, once two pools wait
                work += (waiting > 1) * states * step * dice * (1 + 2 * pool.profile.has_mortals)
                waiting += pool.profile.has_mortals
        return work

    @property
    def precision(self) -> bool:
        return any(pool.profile.precision for pool in self.pools)

    def alone(self, aimed: Aimed) -> "Plan":
        """One of the weapons, with the target to itself."""
        return Plan(self.target, self.edition, (aimed,), (aimed.pool,), aimed.mortal_wounds)

    def toughness(self, profile: Profile, leading: int) -> int:
        """The T to wound against, while the group numbered `leading` is the first alive."""
        groups = self.target.groups
        first = leading if self.edition.toughness_follows_survivors else 0
        return max(
            defence.toughness
            for group, defence in zip(groups[first:], profile.defences[first:], strict=True)
            if group.is_character == groups[first].is_character
        )


def make_plan(
    weapons: Sequence[Weapon],
    target: Target,
    modifiers: Modifiers,
    edition: int,
    phase: Phase | None,
) -> Plan:
    rules = edition_numbered(edition)
    if not 1 <= len(weapons) <= MAX_PROFILES:
        raise InputError(f"An attack takes 1 to {MAX_PROFILES} weapon profiles.")
    aimed = tuple(
        aim(weapon, target, tuple(modifiers), edition, weapon.phase or phase or "shooting")
        for weapon in weapons
    )
    pools: dict[Profile | int, Pool] = {}
    for number, (profile, shots) in enumerate(each.pool for each in aimed):
        key = profile if rules.pools_saves else number
        pools[key] = Pool(profile, pools[key].shots + shots if key in pools else shots)
    mortal_wounds = [roll for each in aimed for roll in each.mortal_wounds]
    mortal_wounds += [
        ability.value
        for ability in modifiers
        if ability.rule is Rule.MORTAL_WOUNDS and any(ability not in each.unused for each in aimed)
    ]
    plan = Plan(target, rules, aimed, tuple(pools.values()), tuple(mortal_wounds))
    _check_limits(plan)
    return plan


def _check_limits(plan: Plan) -> None:
    if plan.attacks > MAX_ATTACKS:
        raise InputError(f"That is {plan.attacks:,.0f} attacks; I take {MAX_ATTACKS:,} at most.")
    if sum(roll.most for roll in plan.mortal_wounds) > MAX_MORTAL_WOUNDS:
        raise InputError(f"I take {MAX_MORTAL_WOUNDS} extra mortal wounds at most.")
    if max(plan.target.wounds or 0, plan.states) > MAX_STATES:
        raise InputError(
            f"A target may have {MAX_STATES:,} wounds at most. With Precision, that is the "
            "bodyguard's wounds times the characters'."
        )
    if plan.states > _SURELY_QUICK and plan.work > MAX_WORK:
        cause = "different saves" if plan.edition.pools_saves else "weapons with mortal wounds"
        raise InputError(
            f"That is too much to work out. Use fewer attacks, a smaller target, or fewer {cause}."
        )
