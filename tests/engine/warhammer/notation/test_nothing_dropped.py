"""A word with a meaning, put anywhere, is counted, named or refused, and spoils nothing else."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.warhammer import (
    Ability,
    Roll,
    Rule,
    attack,
    parse_modifiers,
    parse_target,
    parse_weapons,
    write_modifiers,
)
from engine.warhammer.modifiers.row import Value
from engine.warhammer.notation.abilities import COMMON_MODIFIERS


def example(rule):
    number = {Value.NONE: 0, Value.ROLL: 4, Value.CHANGE: 1}.get(rule.row.value, 2)
    return Ability(rule, Roll(number))


COUNTED = [rule for rule in Rule if not rule.row.no_odds]
ABILITIES = [
    *(write_modifiers([example(rule)]) for rule in COUNTED),
    *(text for text in COMMON_MODIFIERS if text != "grenades"),  # also a name, and a keyword
    *("blast", "heavy", "lance", "rr1s", "full rerolls", "crit 5s", "fish for crits", "AoC"),
]
DEFENCES = [text for text in ABILITIES if parse_modifiers(text)[0].side == "defender"]
CONDITIONS = ["in melee", "when shooting", "vs vehicle", "if S>T", "if charged", "against psychic"]
WEAPONS = [
    '3x Battle cannon 48" A2 BS3+ S4 AP-1 D1 [ Pistol ]',
    'Bolt rifle 24" 2 3+ 4 -1 1',
    "20 shots BS3 S4 AP1 D1",
    "2/3+/4/-1/1",
    "Axe melee 3 3+ 5 -2 2 ; 2x Knife A1 WS3+ S3 D1",
]
TARGETS = [
    "5x Honour guard T4 Sv3+ W2 [ Battleline ]",
    "5 models T4 3+ save 2 wounds",
    'Squad 6" 4 3+ 2 6+ 2',
    "5 marines with a captain",
    "tank with 5 wounds left",
]


@st.composite
def with_a_word(draw, texts, words):
    """A text, a word, and the text with that word somewhere in it."""
    text, word = draw(texts), draw(st.sampled_from(words))
    parts = text.split()
    at = draw(st.integers(0, len(parts)))
    return text, word, " ".join([*parts[:at], word, *parts[at:]])


def meaning(lines):
    """All but the names, which mean nothing."""
    return [replace(line, name="") for line in lines]


def rules_of(lines):
    return Counter(ability.rule for line in lines for ability in line.abilities)


def is_named(word, lines):
    return any(word.lower() in note.lower() for line in lines for note in line.notes)


@settings(max_examples=1000)
@given(with_a_word(st.sampled_from(WEAPONS), [*ABILITIES, "5x", "S9", "AP-3", '12"']))
def test_weapons(case):
    text, word, changed = case
    try:
        before, after = parse_weapons(text), parse_weapons(changed)
    except InputError:
        return
    assert meaning(after) != meaning(before) or is_named(word, after)
    assert rules_of(before) <= rules_of(after)


@settings(max_examples=1000)
@given(
    with_a_word(
        st.sampled_from(TARGETS), [*DEFENCES, "3x", "T9", "W7", "fly", "walker", "1 wound left"]
    )
)
def test_targets(case):
    text, word, changed = case
    try:
        before, after = parse_target(text).groups, parse_target(changed).groups
    except InputError:
        return
    assert meaning(after) != meaning(before) or is_named(word, after)
    assert rules_of(before) <= rules_of(after)


lists = st.builds(
    str.join, st.sampled_from([", ", " "]), st.lists(st.sampled_from(ABILITIES), max_size=3)
)


@settings(max_examples=1000)
@given(with_a_word(lists, [*ABILITIES, *CONDITIONS]))
def test_modifiers(case):
    text, _, changed = case
    try:
        before, after = parse_modifiers(text), parse_modifiers(changed)
    except InputError:
        return
    assert after != before
    assert parse_modifiers(write_modifiers(after)) == after


@pytest.mark.parametrize("edition", [11, 10])
@pytest.mark.parametrize("rule", COUNTED)
def test_every_rule_changes_an_attack_or_is_said_not_to(rule, edition):
    weapons = "3x A:D6 BS3+ S5 AP-1 D:D6 [Sustained Hits 1, 1 mortal wound per critical wound]"
    target = "9x T4 Sv3+ W4 6+++; T4 Sv6+ W4 5++ [Character]"
    hindered = "-1 to hit, -1 to wound, -1 BS" if rule.row.ignores else ""
    rerolled = "reroll hits, reroll wounds" if rule.row.side == "defender" else ""
    others = parse_modifiers(f"{hindered}, {rerolled}")
    ability = example(rule)
    if rule.row.value is Value.ROLL and rule.row.side == "defender":
        ability = Ability(rule, Roll(5 if rule.name.startswith("LEAST") else 2))
    if rule in (Rule.STRENGTH, Rule.SET_ATTACKS):
        ability = Ability(rule, Roll(9))
    before = attack(weapons, target, modifiers=others, edition=edition)
    after = attack(weapons, target, modifiers=(*others, ability), edition=edition)
    named = ability in [each.ability for each in after.unused]
    assert named != ((after.total, after.hazards) != (before.total, before.hazards))
