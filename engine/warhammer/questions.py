"""Attacks and comparisons from a player's text, which may be stats or an imported unit's name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from engine import Chart, InputError
from engine.common.names import quoted
from engine.warhammer.combat.attacks import attack, simulate
from engine.warhammer.combat.charts import attack_chart, comparison_chart
from engine.warhammer.combat.comparison import MAX_COMPARED, Comparison, Contender, Measure, compare
from engine.warhammer.combat.outcome import Outcome
from engine.warhammer.notation.abilities import parse_modifiers, pattern, plain
from engine.warhammer.notation.targets import PRESETS, parse_target
from engine.warhammer.notation.weapons import parse_weapons, weapon_label
from engine.warhammer.profiles import Modifiers, Phase, Target, Weapon
from engine.warhammer.units.fighting import Attacker, unit_attacker, unit_target
from engine.warhammer.units.library import Library

_APART = r"\|| (?:vs\.?|versus) (?![^\[\]]*\]|mortal|mw)"
_STATS = r'\d[+"]|\d\s+-?\d|\[|\b(?:[tasd]|ap|[bw]s|attacks?|toughness) ?[:=]? ?-?d?\d'
_POINTS = r"[(\[]? ?\b(\d{1,5}) ?(?:pts?|points?)\b ?[)\]]?"
_TITLE = r"([^:;\[\]]{1,100}?)(?<!\b[asd])(?<!\b[bw]s)(?<!\bap) ?:(.*)"


def has_stats(text: str) -> bool:
    """Whether this is a stat line, or the start of one, rather than a name."""
    return bool(pattern(_STATS).search(text))


def _typed_weapons(text: str) -> tuple[Weapon, ...]:
    if text.strip() and not has_stats(plain(text)):
        raise InputError(
            f"I don't know the weapon or unit {quoted(text)}. Type its stats, "
            "or import its library and pick it from the list."
        )
    return parse_weapons(text)


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """The options that both commands share."""

    modifiers: str = ""
    phase: Phase | None = None
    edition: Literal[10, 11] = 11
    libraries: Mapping[str, Library] = field(default_factory=dict)

    def attacker(self, name: str, target: Target) -> Attacker | None:
        return unit_attacker(
            self.libraries,
            name,
            target,
            phase=self.phase,
            modifiers=parse_modifiers(self.modifiers),
            edition=self.edition,
        )

    def target(self, text: str) -> Target:
        return unit_target(self.libraries, text.strip()) or parse_target(text)


@dataclass(frozen=True, slots=True)
class AttackAnswer:
    exact: Outcome
    rolled: Outcome | None
    attacker: Attacker | None

    def chart(self) -> Chart:
        return attack_chart(self.rolled or self.exact)


@dataclass(frozen=True, slots=True)
class Entrant:
    """How one of a comparison's units was read: as typed weapons, or as an imported unit."""

    points: int | None
    weapons: tuple[Weapon, ...]
    attacker: Attacker | None


@dataclass(frozen=True, slots=True)
class CompareAnswer:
    comparison: Comparison
    entrants: tuple[Entrant, ...]
    modifiers: Modifiers
    edition: int

    def chart(self) -> Chart:
        return comparison_chart(self.comparison)


def answer_attack(
    weapons: str, target: str, context: Context, trials: int | None = None, seed: int | None = None
) -> AttackAnswer:
    if seed is not None and trials is None:
        raise InputError("A seed is for rolling dice, so give trials too.")
    victim, modifiers = context.target(target), parse_modifiers(context.modifiers)
    attacker = context.attacker(weapons.strip(), victim)
    if attacker and not attacker.weapons:
        raise InputError(f"{attacker.name} has no weapons for {attacker.phase} at this target.")
    used = attacker.weapons if attacker else _typed_weapons(weapons)
    edition, phase, rolled = context.edition, context.phase, None
    if trials is not None:
        rolled = simulate(
            used,
            victim,
            trials=trials,
            seed=seed,
            modifiers=modifiers,
            edition=edition,
            phase=phase,
        )
    exact = attack(used, victim, modifiers=modifiers, edition=edition, phase=phase)
    return AttackAnswer(exact, rolled, attacker)


def answer_compare(
    units: str, targets: str | None, context: Context, measure: Measure, per_points: bool
) -> CompareAnswer:
    listed = _entries(targets, context, ",") if targets else None
    victims = list(map(context.target, listed) if listed else map(parse_target, PRESETS))
    read = [_entrant(text, victims[0], context) for text in _entries(units, context, ",;")]
    modifiers = parse_modifiers(context.modifiers)
    comparison = compare(
        [contender for contender, _ in read],
        victims,
        measure=measure,
        per_points=per_points,
        modifiers=modifiers,
        edition=context.edition,
        phase=context.phase,
    )
    entrants = tuple(entrant for _, entrant in read)
    return CompareAnswer(comparison, entrants, modifiers, context.edition)


def _entries(text: str, context: Context, between_names: str) -> list[str]:
    """A list's entries. `|` or `vs` parts any two, and plain names need only a comma."""
    entries = []
    for entry in pattern(_APART).split(plain(text)):
        names = not has_stats(entry)
        if names and not unit_target(context.libraries, entry.strip()):
            entries += re.split(f"[{between_names}]", entry)
        else:
            entries.append(entry)
    entries = [entry.strip() for entry in entries if entry.strip(" ,;")]
    if len(entries) > MAX_COMPARED:
        raise InputError(f"I compare up to {MAX_COMPARED} at a time, not {len(entries)}.")
    return entries


def _entrant(text: str, target: Target, context: Context) -> tuple[Contender, Entrant]:
    """`Plague Marines`, or `Rifles (80 pts): 5x A2 BS3+ S4 AP-1 D1` with or without its title."""
    points = None
    if priced := pattern(_POINTS).search(text):
        points = int(priced[1])
        text = f"{text[: priced.start()]} {text[priced.end() :]}".strip(" ,:")
    if attacker := context.attacker(text, target):

        def armed(against: Target) -> tuple[Weapon, ...]:
            return (context.attacker(text, against) or attacker).weapons

        points = points or attacker.points
        return Contender(attacker.name, armed, points), Entrant(points, (), attacker)
    title = ""
    if (titled := pattern(_TITLE).fullmatch(text)) and not has_stats(titled[1]):
        title, text = titled[1].strip(), titled[2]
    weapons = _typed_weapons(text)
    if len(weapons) == 1 and title[:1].isdigit():  # "10x Bolter: A2…" is a count, not a title
        title, weapons = "", _typed_weapons(f"{title} {text}")
    name = title or " + ".join(f"{weapon.count}x {weapon_label(weapon)}" for weapon in weapons)
    return Contender(name, weapons, points), Entrant(points, weapons, None)


def warm_up() -> None:
    """Compile the notation's expressions, which would otherwise cost the first answer."""
    answer_attack("2x Gun A1 BS3+ S4 D1 [Blast]", "marines", Context(modifiers="cover"))
