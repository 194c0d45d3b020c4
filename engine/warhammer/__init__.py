"""Warhammer 40,000: exact odds for an attack, in the 11th and 10th editions."""

from engine.warhammer.combat.attacks import attack, expected_damage, expected_losses, simulate
from engine.warhammer.combat.charts import attack_chart, comparison_chart
from engine.warhammer.combat.comparison import Comparison, Contender, Measure, compare
from engine.warhammer.combat.outcome import Losses, MeanLosses, Outcome, Steps, Unused
from engine.warhammer.notation.abilities import parse_modifiers, write_modifiers
from engine.warhammer.notation.targets import PRESETS, parse_target, write_target
from engine.warhammer.notation.weapons import parse_weapons, write_weapon
from engine.warhammer.profiles import (
    Ability,
    Group,
    Modifiers,
    Note,
    Phase,
    Roll,
    Rule,
    StatTest,
    Target,
    Trigger,
    Weapon,
)

__all__ = [
    "PRESETS",
    "Ability",
    "Comparison",
    "Contender",
    "Group",
    "Losses",
    "MeanLosses",
    "Measure",
    "Modifiers",
    "Note",
    "Outcome",
    "Phase",
    "Roll",
    "Rule",
    "StatTest",
    "Steps",
    "Target",
    "Trigger",
    "Unused",
    "Weapon",
    "attack",
    "attack_chart",
    "compare",
    "comparison_chart",
    "expected_damage",
    "expected_losses",
    "parse_modifiers",
    "parse_target",
    "parse_weapons",
    "simulate",
    "write_modifiers",
    "write_target",
    "write_weapon",
]
