"""Which abilities bear on one weapon's attacks, and why the others do not."""

from collections.abc import Iterable

from engine.warhammer.combat.editions import Edition
from engine.warhammer.profiles import (
    HIT_REROLLS,
    Ability,
    Modifiers,
    Phase,
    Roll,
    Rule,
    Target,
    Weapon,
)

# On a target's group, these protect that group alone. Any other covers the whole unit.
_PERSONAL = frozenset(
    {Rule.FEEL_NO_PAIN, Rule.MORTAL_FEEL_NO_PAIN, Rule.INVULNERABLE, Rule.HALVED_DAMAGE}
    | {Rule.DAMAGE, Rule.SAVE, Rule.AP, Rule.TOUGHNESS}
)
_RANGED = frozenset(
    {Rule.COVER, Rule.STEALTH, Rule.OVERWATCH, Rule.IGNORES_COVER, Rule.INDIRECT_FIRE}
    | {Rule.HEAVY, Rule.RAPID_FIRE, Rule.MELTA}
)
_AIM = frozenset({Rule.HIT, Rule.SKILL, Rule.HEAVY, Rule.CRITICAL_HITS})
_HIT_ROLL = _AIM | {*HIT_REROLLS, Rule.LETHAL_HITS, Rule.SUSTAINED_HITS, Rule.OVERWATCH}
# Each of these does nothing without one of its partners.
_PARTNERS = {
    Rule.RAPID_FIRE: (Rule.HALF_RANGE,),
    Rule.MELTA: (Rule.HALF_RANGE,),
    Rule.HALF_RANGE: (Rule.RAPID_FIRE, Rule.MELTA),
    Rule.HEAVY: (Rule.STATIONARY,),
    Rule.STATIONARY: (Rule.HEAVY, Rule.SPOTTED),
    Rule.LANCE: (Rule.CHARGED,),
    Rule.CHARGED: (Rule.LANCE,),
    Rule.INDIRECT_FIRE: (Rule.UNSEEN,),
    Rule.UNSEEN: (Rule.INDIRECT_FIRE,),
    Rule.IGNORES_COVER: (Rule.COVER, Rule.STEALTH, Rule.UNSEEN),
}


class InForce:
    """Abilities that apply. Modifiers add up; of a repeated ability only the best counts."""

    def __init__(self, abilities: Iterable[Ability]) -> None:
        self._values: dict[Rule, list[Roll]] = {}
        for ability in abilities:
            self._values.setdefault(ability.rule, []).append(ability.value)

    def __contains__(self, rule: Rule) -> bool:
        return rule in self._values

    def bonus(self, rule: Rule) -> int:
        return sum(roll.plus for roll in self._values[rule] if roll.plus > 0) if rule in self else 0

    def net(self, rule: Rule) -> int:
        return sum(roll.plus for roll in self._values[rule]) if rule in self._values else 0

    def greatest(self, rule: Rule) -> Roll:
        return max(self._values[rule], key=lambda roll: roll.mean) if rule in self else _NOTHING

    def easiest(self, rule: Rule, otherwise: int) -> int:
        """The lowest roll that the rule asks for, or `otherwise` if that is lower."""
        if rule not in self._values:
            return otherwise
        return min(otherwise, *(roll.plus for roll in self._values[rule]))


_NOTHING = Roll()


class Situation:
    """One weapon aimed at a target.

    `rules` are in force for the attack, `by_group` adds each group's own, and `unused` gives the
    reason for each ability that does nothing.
    """

    def __init__(
        self, weapon: Weapon, target: Target, modifiers: Modifiers, edition: Edition, phase: Phase
    ) -> None:
        self._target, self._edition, self._phase = target, edition, phase
        theirs = dict.fromkeys(ability for group in target.groups for ability in group.abilities)
        shared = [*weapon.abilities, *modifiers, *(a for a in theirs if a.rule not in _PERSONAL)]
        everything = {*shared, *theirs}
        self.unused = {a: why for a in everything if (why := self._out_of_place(a))}
        if not all(_STEALTH in group.abilities for group in target.groups) and (
            _STEALTH in theirs and _STEALTH not in modifiers
        ):
            self.unused[_STEALTH] = "not every model has it"
        self._present = {a.rule for a in everything if a not in self.unused}
        for ability in everything:
            if ability not in self.unused and (why := self._idle(ability.rule)):
                self.unused[ability] = why

        shared = [ability for ability in shared if ability not in self.unused]
        self.rules = InForce(shared)
        self.by_group = [
            InForce([*shared, *own]) if own else self.rules
            for group in target.groups
            for own in [
                [a for a in group.abilities if a.rule in _PERSONAL and a not in self.unused]
            ]
        ]

    def _out_of_place(self, ability: Ability) -> str | None:
        if ability.rule in self._edition.without:
            return f"nothing in the {self._edition.number}th edition"
        needed = ability.phase or ("shooting" if ability.rule in _RANGED else self._phase)
        if needed != self._phase:
            return f"{needed} only"
        if ability.against:
            listed = ability.against.removeprefix("non-")
            keywords = {word for group in self._target.groups for word in group.keywords}
            matches = not keywords.isdisjoint(listed.split("/"))
            if matches != (listed == ability.against):
                return f"the target is {'' if matches else 'not '}{listed.title()}"
        return None

    def _idle(self, rule: Rule) -> str | None:
        present, edition, groups = self._present, self._edition, self._target.groups
        if rule in _PARTNERS and present.isdisjoint(_PARTNERS[rule]):
            return f"needs {_PARTNERS[rule][0]}"
        if rule is Rule.SPOTTED and not {Rule.UNSEEN, Rule.STATIONARY} <= present:
            return "needs unseen and stationary"
        if rule in (Rule.BLAST, Rule.CLEAVE) and self._target.models < 5:
            return "needs 5 models"
        if rule is Rule.PRECISION and groups[0].is_character == groups[-1].is_character:
            return "needs a character with a bodyguard"
        if rule is Rule.COVER or (rule is Rule.STEALTH and edition.stealth_gives_cover):
            return "Ignores Cover" if Rule.IGNORES_COVER in present else None
        if rule in _HIT_ROLL and Rule.TORRENT in present:
            return "Torrent makes no hit roll"
        if rule in _AIM and Rule.OVERWATCH in present:
            return "only a 6 hits in overwatch"
        if rule in HIT_REROLLS and not edition.snap_shots_reroll:
            snap = Rule.OVERWATCH in present or {Rule.UNSEEN, Rule.INDIRECT_FIRE} <= present
            return "not in overwatch or indirect fire" if snap else None
        return None


_STEALTH = Ability(Rule.STEALTH)
