"""The attack sequence: what each die needs, once every ability has had its say.

Both the exact method and the simulator start from here, and part ways after it.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.warhammer.combat.editions import Edition, edition_numbered
from engine.warhammer.combat.situation import InForce, Situation
from engine.warhammer.profiles import (
    HIT_REROLLS,
    NO_SAVE,
    WOUND_REROLLS,
    Ability,
    Group,
    Modifiers,
    Phase,
    Roll,
    Rule,
    Target,
    Weapon,
)

Rolled = TypeVar("Rolled", int, NDArray[np.int16])


class Test(NamedTuple):
    """A hit or wound roll, in natural results. A die under `keeps` is re-rolled once."""

    needs: int
    critical: int
    keeps: int

    def chances(self) -> tuple[float, float]:
        """The chances of an ordinary success, and of a critical one."""
        again = (self.keeps - 1) / 6
        success = (7 - max(self.needs, self.keeps) + again * (7 - self.needs)) / 6
        critical = (1 + again) * (7 - self.critical) / 6
        return success - critical if self.needs < self.critical else 0.0, critical


class Damage(NamedTuple):
    """What one unsaved attack does to a model of one group."""

    roll: Roll
    melta: Roll = Roll()
    plus: int = 0
    minus: int = 0
    halved: bool = False
    halved_first: bool = False
    feel_no_pain: int = NO_SAVE

    def modified(self, rolled: Rolled, melta: Rolled) -> Rolled:
        """The damage, given the dice. The caller raises it to 1 if it is less."""
        if self.halved and self.halved_first:
            rolled = (rolled + 1) // 2
        rolled = rolled + melta + self.plus
        if self.halved and not self.halved_first:
            rolled = (rolled + 1) // 2
        return rolled - self.minus

    @property
    def most(self) -> int:
        return max(1, self.modified(self.roll.most, self.melta.most))


class Defence(NamedTuple):
    """One group, as one weapon meets it. `save` is the natural roll that it needs."""

    toughness: int
    save: int
    damage: Damage
    devastating: Damage
    mortal: Damage


class Profile(NamedTuple):
    """All that decides one attack's fate. Attacks with equal profiles are identical."""

    printed: tuple[int | None, int]  # BS and AP: they tell pools apart even if the rolls agree
    hit: Test | None  # None for Torrent
    sustained: Roll
    lethal: bool
    may_decline_lethal: bool
    strength: Roll
    strength_bonus: int
    wound_modifier: int
    critical_wound: int
    wound_reroll: int
    devastating: bool
    critical_mortals: Roll
    precision: bool
    first_victim: int  # the group that is meant to take the wounds
    defences: tuple[Defence, ...]

    def wound(self, strength: int, toughness: int) -> Test:
        """The wound roll, given the rolled S."""
        strength = max(1, strength + self.strength_bonus)
        if strength > toughness:
            needs = 2 if strength >= 2 * toughness else 3
        else:
            needs = 4 if strength == toughness else 6 if 2 * strength <= toughness else 5
        return _test(needs, self.wound_modifier, self.critical_wound, self.wound_reroll)

    def takes_lethal(self, wound: Test) -> bool:
        """Whether a critical hit wounds at once, or rolls in hope of a devastating wound."""
        if not (self.lethal and self.may_decline_lethal and self.devastating):
            return self.lethal
        ordinary, critical = wound.chances()
        fails = (self.defences[self.first_victim].save - 1) / 6
        return ordinary * fails + critical <= fails + 1e-12

    @property
    def has_mortals(self) -> bool:
        return self.devastating or self.critical_mortals.most > 0


class Shots(NamedTuple):
    """`count` weapons, each making `roll + bonus` attacks (at least 1), `rapid` and `blast`."""

    count: int  # type: ignore[assignment]
    roll: Roll
    bonus: int
    rapid: Roll
    blast: int

    @property
    def most(self) -> int:
        return self.count * (max(1, self.roll.most + self.bonus) + self.rapid.most + self.blast)


class Pool(NamedTuple):
    """Attacks that are rolled together."""

    profile: Profile
    shots: tuple[Shots, ...]

    @property
    def attacks(self) -> float:
        """About how many there will be."""
        return sum(
            each.count * (max(1, each.roll.mean + each.bonus) + each.rapid.mean + each.blast)
            for each in self.shots
        )


@dataclass(frozen=True, slots=True)
class Aimed:
    """One weapon's part in an attack."""

    pool: Pool
    mortal_wounds: tuple[Roll, ...]  # its own, apart from any that the modifiers add
    hazardous: bool
    unused: dict[Ability, str]


def _test(needs: int, modifier: int, critical: int, reroll: int, floor: int = 2) -> Test:
    critical = max(critical, floor)
    needs = min(max(needs - min(max(modifier, -1), 1), floor), critical)
    return Test(needs, critical, (1, 2, needs, critical)[reroll])


def _reroll(rules: InForce, kinds: tuple[Rule, ...]) -> int:
    """0 for none, then 1s, failures, and all but criticals."""
    return max((rank for rank, kind in enumerate(kinds, 1) if kind in rules), default=0)


def _in_cover(rules: InForce, edition: Edition) -> bool:
    stealthy = Rule.STEALTH in rules and edition.stealth_gives_cover
    covered = stealthy or Rule.COVER in rules or Rule.UNSEEN in rules
    return covered and Rule.IGNORES_COVER not in rules


def _hit(weapon: Weapon, rules: InForce, edition: Edition) -> Test | None:
    if weapon.skill is None or Rule.TORRENT in rules:
        return None
    if Rule.PSYCHIC in rules:
        better, modifier = rules.bonus(Rule.SKILL), rules.bonus(Rule.HIT)
    else:
        better, modifier = rules.net(Rule.SKILL), rules.net(Rule.HIT)
        better -= edition.cover_worsens_skill and _in_cover(rules, edition)
        modifier -= Rule.STEALTH in rules and not edition.stealth_gives_cover
        modifier += edition.unseen_hit_modifier if Rule.UNSEEN in rules else 0
    floor = 2
    if Rule.UNSEEN in rules:
        floor = 4 if Rule.SPOTTED in rules else edition.unseen_hits_on
    return _test(
        min(max(weapon.skill - better, 2), 6),
        modifier + (Rule.HEAVY in rules),
        rules.easiest(Rule.CRITICAL_HITS, 6),
        _reroll(rules, HIT_REROLLS),
        6 if Rule.OVERWATCH in rules else floor,
    )


def _defence(weapon: Weapon, group: Group, rules: InForce, edition: Edition) -> Defence:
    ap = max(0, rules.net(Rule.AP) - weapon.ap)
    armour = max(2, group.save - rules.net(Rule.SAVE))
    if not edition.cover_worsens_skill and _in_cover(rules, edition) and (ap or armour > 3):
        armour -= 1
    pain = rules.easiest(Rule.FEEL_NO_PAIN, NO_SAVE)
    mortal_pain = rules.easiest(Rule.MORTAL_FEEL_NO_PAIN, pain)
    plus = rules.bonus(Rule.DAMAGE)
    damage = (
        weapon.damage,
        rules.greatest(Rule.MELTA),
        plus,
        plus - rules.net(Rule.DAMAGE),
        Rule.HALVED_DAMAGE in rules,
        edition.halves_before_adding,
    )
    return Defence(
        toughness=max(1, group.toughness + rules.net(Rule.TOUGHNESS)),
        save=max(2, rules.easiest(Rule.INVULNERABLE, min(armour + ap, NO_SAVE))),
        damage=Damage(*damage, pain),
        devastating=Damage(*damage, mortal_pain),
        mortal=Damage(_ONE, feel_no_pain=mortal_pain),
    )


_ONE = Roll(1)


@lru_cache(maxsize=2048)
def aim(weapon: Weapon, target: Target, modifiers: Modifiers, number: int, phase: Phase) -> Aimed:
    edition = edition_numbered(number)
    situation = Situation(weapon, target, modifiers, edition, phase)
    rules = situation.rules
    precision = Rule.PRECISION in rules
    profile = Profile(
        printed=(weapon.skill, weapon.ap),
        hit=_hit(weapon, rules, edition),
        sustained=rules.greatest(Rule.SUSTAINED_HITS),
        lethal=Rule.LETHAL_HITS in rules,
        may_decline_lethal=edition.lethal_hits_are_optional,
        strength=weapon.strength,
        strength_bonus=rules.net(Rule.STRENGTH),
        wound_modifier=rules.net(Rule.WOUND) + (Rule.LANCE in rules),
        critical_wound=rules.easiest(Rule.ANTI, rules.easiest(Rule.CRITICAL_WOUNDS, 6)),
        wound_reroll=max(_reroll(rules, WOUND_REROLLS), 2 * (Rule.TWIN_LINKED in rules)),
        devastating=Rule.DEVASTATING_WOUNDS in rules,
        critical_mortals=rules.greatest(Rule.CRITICAL_MORTALS),
        precision=precision,
        first_victim=[g.is_character for g in target.groups].index(True) if precision else 0,
        defences=tuple(
            _defence(weapon, group, own, edition)
            for group, own in zip(target.groups, situation.by_group, strict=True)
        ),
    )
    blast = min(rules.greatest(Rule.BLAST).plus, edition.greatest_blast)
    shots = Shots(
        count=weapon.count,
        roll=weapon.attacks,
        bonus=rules.net(Rule.ATTACKS),
        rapid=rules.greatest(Rule.RAPID_FIRE),
        blast=(blast + rules.greatest(Rule.CLEAVE).plus) * (target.models // 5),
    )
    mortal_wounds = tuple(
        ability.value
        for ability in weapon.abilities
        if ability.rule is Rule.MORTAL_WOUNDS and ability not in situation.unused
    )
    return Aimed(Pool(profile, (shots,)), mortal_wounds, Rule.HAZARDOUS in rules, situation.unused)
