"""An imported unit in a fight: the weapons that it uses together, and what it is as a target.

In melee a model swings one weapon, plus any with Extra Attacks. It shoots either its pistols or
everything else, unless it is a Monster or a Vehicle. Where there is a choice, of weapon or of mode,
the one that does most to the target on its own is taken. Weapons of higher Damage go first, to
waste less of it on wounded models.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from engine import InputError
from engine.warhammer.combat.attacks import expected_damage
from engine.warhammer.notation.abilities import keyword, parse_modifiers
from engine.warhammer.notation.targets import parse_target
from engine.warhammer.notation.weapons import datasheet_weapon, parse_weapons
from engine.warhammer.profiles import Ability, Group, Modifiers, Phase, Roll, Rule, Target, Weapon
from engine.warhammer.units.library import PHASES, Defence, Library, Pick, Profile, Wargear
from engine.warhammer.units.naming import find_squad

_HUNTER = re.compile(r"(?:, )?Hunter: ([^,]+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Attacker:
    """A named unit, ready to attack. Any leader's buffs are among its weapons' abilities."""

    name: str
    library: str
    points: int
    phase: Phase
    weapons: tuple[Weapon, ...]
    buffs: Modifiers
    not_counted: tuple[str, ...]  # the datasheets' own abilities


def unit_attacker(
    libraries: Mapping[str, Library],
    name: str,
    target: Target,
    *,
    phase: Phase | None = None,
    modifiers: Modifiers = (),
    edition: Literal[10, 11] = 11,
) -> Attacker | None:
    """The unit called `name`, armed against `target`, or None if no library has it.

    With no `phase` it shoots, unless it has nothing to shoot with.
    """
    if not (found := find_squad(libraries, name)):
        return None
    place, squad = found
    title = " + ".join(pick.title for pick in squad)
    if not any(pick.loadout.armed for pick in squad):
        raise InputError(f"The library {place} has no weapons for {title}.")
    buffs = tuple(_squad_buffs(libraries[place], squad))
    for used in [phase] if phase else PHASES:
        weapons = _merged(
            replace(weapon, abilities=weapon.abilities + buffs)
            for pick in squad
            for weapon in Fight(target, used, modifiers + buffs, edition).weapons(pick)
        )
        if weapons:
            break
    points = sum(pick.loadout.price(1) for pick in squad)
    abilities = tuple({ability: None for pick in squad for ability in pick.unit.abilities})
    return Attacker(title, place, points, used, weapons, buffs, abilities)


def unit_target(libraries: Mapping[str, Library], name: str) -> Target | None:
    """The unit called `name` as a target, or None if no library has it."""
    found = find_squad(libraries, name)
    return as_target(found[1]) if found else None


def as_target(squad: Sequence[Pick]) -> Target:
    """A unit and its attached characters. The rank and file take wounds first."""
    groups = [group for pick in squad for group in _groups(pick)]
    return Target(tuple(groups), " + ".join(pick.title for pick in squad))


@dataclass(frozen=True, slots=True)
class Fight:
    """One phase against one target."""

    target: Target
    phase: Phase
    modifiers: Modifiers
    edition: Literal[10, 11]

    def weapons(self, pick: Pick) -> tuple[Weapon, ...]:
        if pick.loadout.weapons:  # a table does not say who holds what, so all are used
            lines = _lines(pick.loadout.weapons)
            return tuple(weapon for weapon in lines if (weapon.phase or "shooting") == self.phase)
        alike: Counter[tuple[Wargear, ...]] = Counter()
        for models in pick.loadout.models:
            held = (gear for gear in models.wargear if gear.modes[0].phase == self.phase)
            alike[tuple(sorted(held, key=lambda gear: gear.modes[0].name))] += models.count
        big = pick.unit.has("Monster") or pick.unit.has("Vehicle")
        used = _merged(w for gear, count in alike.items() for w in self._used(gear, count, big))
        return tuple(sorted(used, key=lambda weapon: -weapon.damage.mean))

    def damage(self, weapons: tuple[Weapon, ...]) -> float:
        return _damage(self, weapons)

    def _used(self, wargear: Sequence[Wargear], models: int, big: bool) -> Sequence[Weapon]:
        held = [self._modes(gear, models) for gear in wargear]
        if self.phase == "melee":
            extra = [modes for modes in held if all(w.has(Rule.EXTRA_ATTACKS) for w in modes)]
            held = [[weapon for modes in held if modes not in extra for weapon in modes], *extra]
        used = [self._best([(weapon,) for weapon in modes])[0] for modes in held if modes]
        pistols = tuple(w for w in used if w.has(Rule.PISTOL) or w.has(Rule.CLOSE_QUARTERS))
        others = tuple(weapon for weapon in used if weapon not in pistols)
        if self.phase == "melee" or big or not pistols or not others:
            return used
        return self._best([others, pistols])

    def _modes(self, gear: Wargear, models: int) -> list[Weapon]:
        return [
            weapon_of(mode, models * (gear.count if _all_at_once(mode) else 1))
            for mode in gear.modes
            if _may_target(mode, self.target)
        ]

    def _best(self, choices: Sequence[tuple[Weapon, ...]]) -> tuple[Weapon, ...]:
        return max(choices, key=self.damage) if len(choices) > 1 else choices[0]


@lru_cache(maxsize=4096)
def _damage(fight: Fight, weapons: tuple[Weapon, ...]) -> float:
    return expected_damage(
        weapons, fight.target, modifiers=fight.modifiers, edition=fight.edition, phase=fight.phase
    )


@lru_cache(maxsize=4096)
def weapon_of(profile: Profile, count: int = 1) -> Weapon:
    return datasheet_weapon(
        profile.name,
        count=count,
        range=profile.range,
        attacks=profile.attacks,
        skill=profile.skill,
        strength=profile.strength,
        ap=profile.ap,
        damage=profile.damage,
        keywords=_HUNTER.sub("", profile.abilities),
    )


_lines = lru_cache(maxsize=1024)(parse_weapons)


def _all_at_once(mode: Profile) -> bool:
    """Whether a model with two of this weapon attacks with both."""
    return mode.phase == "shooting" or weapon_of(mode).has(Rule.EXTRA_ATTACKS)


def _may_target(mode: Profile, target: Target) -> bool:
    """A Hunter profile is only for targets with one of its keywords."""
    if not (hunter := _HUNTER.search(mode.abilities)):
        return True
    prey = set(map(keyword, hunter[1].split("/")))
    return any(prey.intersection(group.keywords) for group in target.groups)


def _merged(weapons: Iterator[Weapon]) -> tuple[Weapon, ...]:
    alike: dict[tuple[object, ...], Weapon] = {}
    for weapon in weapons:
        stats = (weapon.attacks, weapon.skill, weapon.strength, weapon.ap, weapon.damage)
        key = (weapon.name.lower(), weapon.abilities, *stats)
        alike[key] = (
            replace(weapon, count=weapon.count + alike[key].count) if key in alike else weapon
        )
    return tuple(alike.values())


def _squad_buffs(library: Library, squad: Sequence[Pick]) -> Iterator[Ability]:
    """What the characters in a squad give it."""
    names = [pick.unit.name for pick in squad]
    for buff in library.buffs:
        if buff.source in names and names[0] in buff.units:
            yield from parse_modifiers(buff.modifiers)


def _groups(pick: Pick) -> list[Group]:
    keywords = tuple(map(keyword, pick.unit.keywords))
    if pick.unit.has("HQ") or pick.unit.has("Character"):
        keywords = (*keywords, "character")
    if pick.loadout.defence:
        return [
            replace(group, keywords=tuple(dict.fromkeys((*group.keywords, *keywords))))
            for group in parse_target(pick.loadout.defence).groups
        ]
    counts: Counter[Defence] = Counter()
    names: dict[Defence, str] = {}
    for models in pick.loadout.models:
        if models.defence:
            counts[models.defence] += models.count
            names.setdefault(models.defence, models.name.partition(" w/")[0])
    if not counts or counts.total() < pick.loadout.size:
        raise InputError(f"I have no Toughness, Save and Wounds for {pick.title}.")
    return [
        Group(
            name=names[defence] if len(counts) > 1 else pick.unit.name,
            count=count,
            toughness=defence.toughness,
            save=defence.save,
            wounds=defence.wounds,
            keywords=tuple(dict.fromkeys(keywords)),
            abilities=tuple(_saves(defence)),
        )
        for defence, count in counts.most_common()
    ]


def _saves(defence: Defence) -> Iterator[Ability]:
    if defence.invulnerable:
        roll = Roll(defence.invulnerable)
        yield Ability(Rule.INVULNERABLE, roll, phase=defence.invulnerable_against)
    if defence.feel_no_pain:
        yield Ability(Rule.FEEL_NO_PAIN, Roll(defence.feel_no_pain))
    if defence.stealth:
        yield Ability(Rule.STEALTH)
