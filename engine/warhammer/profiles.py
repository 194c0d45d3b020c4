"""What a datasheet says: weapons, the models they are aimed at, and the rules on either."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, TypeAlias

from engine import InputError
from engine.common.numbers import check_range

Phase: TypeAlias = Literal["shooting", "melee"]

NO_SAVE = 7


@dataclass(frozen=True, slots=True)
class Roll:
    """A characteristic that may be random: 4 is `Roll(4)`, and 2D6+1 is `Roll(1, dice=2)`."""

    plus: int = 0
    dice: int = 0
    sides: int = 6

    def __post_init__(self) -> None:
        check_range("The number of dice", self.dice, 0, 20)
        if self.sides not in (3, 6):
            raise InputError(f"The game rolls D3 and D6, not D{self.sides}.")

    @property
    def least(self) -> int:
        return self.plus + self.dice

    @property
    def most(self) -> int:
        return self.plus + self.dice * self.sides

    @property
    def mean(self) -> float:
        return (self.least + self.most) / 2

    def __str__(self) -> str:
        if not self.dice:
            return str(self.plus)
        dice = f"{self.dice if self.dice > 1 else ''}D{self.sides}"
        return f"{dice}{self.plus:+}" if self.plus else dice


class Rule(StrEnum):
    """Everything that can bear on an attack, whether a weapon, a target or an army brings it."""

    ANTI = "Anti"
    ASSAULT = "Assault"
    BLAST = "Blast"
    CLEAVE = "Cleave"
    CLOSE_QUARTERS = "Close-quarters"
    DEVASTATING_WOUNDS = "Devastating Wounds"
    EXTRA_ATTACKS = "Extra Attacks"
    HAZARDOUS = "Hazardous"
    HEAVY = "Heavy"
    IGNORES_COVER = "Ignores Cover"
    INDIRECT_FIRE = "Indirect Fire"
    LANCE = "Lance"
    LETHAL_HITS = "Lethal Hits"
    MELTA = "Melta"
    ONE_SHOT = "One Shot"
    PISTOL = "Pistol"
    PRECISION = "Precision"
    PSYCHIC = "Psychic"
    RAPID_FIRE = "Rapid Fire"
    SUSTAINED_HITS = "Sustained Hits"
    TORRENT = "Torrent"
    TWIN_LINKED = "Twin-linked"

    # Plus or minus: a positive value improves the roll or characteristic.
    HIT = "to hit"
    WOUND = "to wound"
    SKILL = "BS/WS"
    STRENGTH = "S"
    AP = "AP"
    ATTACKS = "A"
    DAMAGE = "damage"
    TOUGHNESS = "T"
    SAVE = "Sv"

    REROLL_HIT_ONES = "re-roll hit 1s"
    REROLL_HITS = "re-roll hits"
    FISH_FOR_HITS = "re-roll all but critical hits"
    REROLL_WOUND_ONES = "re-roll wound 1s"
    REROLL_WOUNDS = "re-roll wounds"
    FISH_FOR_WOUNDS = "re-roll all but critical wounds"
    CRITICAL_HITS = "critical hits"
    CRITICAL_WOUNDS = "critical wounds"
    MORTAL_WOUNDS = "mortal wounds"
    CRITICAL_MORTALS = "mortal wounds per critical wound"

    CHARGED = "charged"
    COVER = "cover"
    HALF_RANGE = "half range"
    OVERWATCH = "overwatch"
    SPOTTED = "spotted"
    STATIONARY = "stationary"
    UNSEEN = "unseen"

    FEEL_NO_PAIN = "Feel No Pain"
    MORTAL_FEEL_NO_PAIN = "Feel No Pain against mortal wounds"
    HALVED_DAMAGE = "halved damage"
    INVULNERABLE = "invulnerable save"
    STEALTH = "Stealth"


SIGNED = frozenset(
    {Rule.HIT, Rule.WOUND, Rule.SKILL, Rule.STRENGTH, Rule.AP, Rule.ATTACKS, Rule.DAMAGE}
    | {Rule.TOUGHNESS, Rule.SAVE}
)
THRESHOLDS = frozenset(
    {Rule.ANTI, Rule.CRITICAL_HITS, Rule.CRITICAL_WOUNDS, Rule.INVULNERABLE}
    | {Rule.FEEL_NO_PAIN, Rule.MORTAL_FEEL_NO_PAIN}
)
# Each takes in more dice than the one before.
HIT_REROLLS = (Rule.REROLL_HIT_ONES, Rule.REROLL_HITS, Rule.FISH_FOR_HITS)
WOUND_REROLLS = (Rule.REROLL_WOUND_ONES, Rule.REROLL_WOUNDS, Rule.FISH_FOR_WOUNDS)
# Rules with an X, and the most that it may be.
AMOUNTS = {
    Rule.BLAST: 6,
    Rule.CLEAVE: 6,
    Rule.SUSTAINED_HITS: 6,
    Rule.CRITICAL_MORTALS: 6,
    Rule.MELTA: 12,
    Rule.RAPID_FIRE: 40,
    Rule.MORTAL_WOUNDS: 60,
}


@dataclass(frozen=True, slots=True)
class Ability:
    """A rule with its number, if it has one, and the conditions on it.

    `against` is empty, or keywords as in `monster/vehicle` or `non-monster/vehicle`.
    """

    rule: Rule
    value: Roll = Roll()
    against: str = ""
    phase: Phase | None = None

    def __post_init__(self) -> None:
        if self.rule in AMOUNTS:
            for value in (self.value.least, self.value.most):
                check_range(f"The number for {self.rule}", value, 1, AMOUNTS[self.rule])
        elif self.rule in THRESHOLDS:
            check_range(f"The roll for {self.rule}", self.value.plus, 2, 6)
        else:
            check_range(f"A modifier ({self.rule})", self.value.plus, -20, 20)
        if self.value.dice and (self.rule not in AMOUNTS or self.rule in (Rule.BLAST, Rule.CLEAVE)):
            raise InputError(f"The number for {self.rule} cannot be a die.")


Modifiers: TypeAlias = tuple[Ability, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Weapon:
    """`count` weapons of one profile.

    `skill` is None for Torrent, `ap` is 0 or negative, and `phase` is None when nothing says
    whether the weapon shoots. `notes` say how ambiguous text was read.
    """

    name: str = ""
    count: int = 1
    range: int | None = None
    phase: Phase | None = None
    attacks: Roll
    skill: int | None
    strength: Roll
    ap: int = 0
    damage: Roll
    abilities: Modifiers = ()
    not_counted: tuple[str, ...] = ()
    notes: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        check_range("The number of weapons", self.count, 1, 2000)
        check_range("Range", self.range, 0, 999)
        check_range("BS or WS", self.skill, 2, 6)
        check_range("AP", self.ap, -9, 0)
        for what, roll, most in (
            ("A", self.attacks, 2000),
            ("S", self.strength, 99),
            ("D", self.damage, 40),
        ):
            check_range(what, roll.least, 1, most)
            check_range(what, roll.most, 1, most)
        if self.skill is None and not self.has(Rule.TORRENT):
            raise InputError("A weapon with no BS or WS needs Torrent.")

    def has(self, rule: Rule) -> bool:
        return any(ability.rule is rule for ability in self.abilities)


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """`count` alike models. With no `wounds` they never die, so damage has no cap.

    `keywords` are in lower case. Invulnerable saves and Feel No Pain are among the `abilities`.
    """

    name: str = ""
    count: int = 1
    toughness: int
    save: int = NO_SAVE
    wounds: int | None = None
    keywords: tuple[str, ...] = ()
    abilities: Modifiers = ()

    def __post_init__(self) -> None:
        check_range("The number of models", self.count, 1, 120)
        check_range("T", self.toughness, 1, 99)
        check_range("Sv", self.save, 2, NO_SAVE)
        check_range("W", self.wounds, 1, 999)

    @property
    def is_character(self) -> bool:
        return "character" in self.keywords


@dataclass(frozen=True, slots=True)
class Target:
    """A unit's groups, in the order that they take wounds. Characters are moved last."""

    groups: tuple[Group, ...]
    name: str = ""

    def __post_init__(self) -> None:
        check_range("The number of groups in a target", len(self.groups), 1, 12)
        check_range("The number of models", self.models, 1, 120)
        if len(self.groups) > 1 and any(group.wounds is None for group in self.groups):
            raise InputError("Each group of a mixed unit needs its W.")
        ordered = tuple(sorted(self.groups, key=lambda group: group.is_character))
        object.__setattr__(self, "groups", ordered)

    @property
    def models(self) -> int:
        return sum(group.count for group in self.groups)

    @property
    def wounds(self) -> int | None:
        """The whole unit's wounds, or None if damage has no cap."""
        return sum(group.count * (group.wounds or 0) for group in self.groups) or None
