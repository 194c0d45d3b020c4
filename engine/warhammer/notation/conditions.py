"""What may follow an ability to narrow it: `in melee`, `vs vehicle`, `if S>T`, `if charged`."""

import re
from dataclasses import replace
from functools import cache

from engine import InputError
from engine.common.formatting import quoted
from engine.warhammer.modifiers.row import Value
from engine.warhammer.modifiers.spelling import spaced
from engine.warhammer.notation.text import WORD_END, keyword, pattern
from engine.warhammer.notation.writing import write_ability
from engine.warhammer.profiles import Ability, Rule, StatTest

MAX_CONDITIONS = 6

_KEYWORD = r"(?:epic hero|[a-z][a-z'-]{0,30})"
_VERSUS = r"(?:vs\.?|against)"
_STAT = r"(?:s|t|ap|d)"
_PHASE = (
    rf" (?:(?:in|when) (?:the )?(melee|shooting)(?: phase)?"
    rf"|{_VERSUS} (melee|ranged|shooting)(?: attacks)?){WORD_END}"
)
_STAT_TEST = (  # if S>T, when S >= 8, against D1
    rf" (?:if|when|{_VERSUS}) (?P<stat>{_STAT})"
    rf"(?: ?(?P<relation>[<>]=?|=) ?(?P<other>{_STAT}|\d\d?)|-?(?P<equals>\d\d?)(?!\+)){WORD_END}"
)
_STRONGER = (  # if strength is greater than toughness
    rf" (?:if|when) (?:s|strength) is (?:(greater|higher|more)|less|lower) than (?:t|toughness)"
    rf"{WORD_END}"
)
_PSYCHIC = rf" {_VERSUS} psychic(?: attacks)?{WORD_END}"
_AGAINST = rf"(?: ?: ?| {_VERSUS} )((?:non~)?{_KEYWORD}(?:(?: ?/ ?| or ){_KEYWORD})*)"
_MIRRORED = str.maketrans("<>", "><")


def read_keywords(text: str) -> str:
    words, negated = re.subn(r"^non[ -]", "", text.strip().lower())
    listed = "/".join(filter(None, map(keyword, re.split("/| or ", words))))
    return f"non-{listed}" if negated and listed else listed


def read_conditions(ability: Ability, text: str, at: int) -> tuple[Ability, int]:
    """The ability under every condition that follows it, and where the last of them ends."""
    while narrowed := _read_condition(ability, text, at):
        ability, at = narrowed
        if len(ability.conditions) > MAX_CONDITIONS:
            raise InputError(f"A modifier may have {MAX_CONDITIONS} conditions at most.")
    return ability, at


def _read_condition(ability: Ability, text: str, at: int) -> tuple[Ability, int] | None:
    def refuse_second(first: str | None, found: re.Match[str]) -> None:
        if first:
            raise InputError(
                f"{quoted(found[0].strip(' :'))} is a second condition of its kind on "
                f"{write_ability(ability)}. Write the modifier once for each."
            )

    conditions = ability.conditions
    if found := pattern(_PHASE).match(text, at):
        refuse_second(ability.phase, found)
        melee = (found[1] or found[2]).lower() == "melee"
        return replace(ability, phase="melee" if melee else "shooting"), found.end()
    if found := pattern(_STAT_TEST).match(text, at):
        return replace(ability, conditions=(*conditions, _stat_test(found))), found.end()
    if found := pattern(_STRONGER).match(text, at):
        test = StatTest("S", ">" if found[1] else "<", "T")
        return replace(ability, conditions=(*conditions, test)), found.end()
    if found := pattern(_PSYCHIC).match(text, at):
        return replace(ability, conditions=(*conditions, Rule.PSYCHIC)), found.end()
    if found := pattern(_AGAINST).match(text, at):
        refuse_second(ability.against, found)
        return replace(ability, against=read_keywords(found[1])), found.end()
    if (found := pattern(" (?:if|when|while) ").match(text, at)) and (
        rule := _rule_named(text, found.end())
    ):
        return replace(ability, conditions=(*conditions, rule[0])), rule[1]
    return None


def _stat_test(found: re.Match[str]) -> StatTest:
    stat, relation = found["stat"].upper(), found["relation"] or "="
    other = (found["other"] or found["equals"]).upper()
    if (stat, other) == ("T", "S"):
        return StatTest("S", relation.translate(_MIRRORED), "T")
    return StatTest(stat, relation, int(other) if other.isdigit() else other)


def _rule_named(text: str, start: int) -> tuple[Rule, int] | None:
    """A rule as a condition, which has no number: `if in cover`, `if rapid fire`."""
    fits = [(rule, found.end()) for rule, regex in _names() if (found := regex.match(text, start))]
    return max(fits, key=lambda fit: fit[1], default=None)


@cache
def _names() -> list[tuple[Rule, re.Pattern[str]]]:
    spellings = {
        rule: (rule.row.value is Value.NONE and rule.row.spelling) or spaced(rule)
        for rule in Rule
        if rule.row.value is not Value.CHANGE
    }
    return [(rule, pattern(f"(?:{text}){WORD_END}")) for rule, text in spellings.items()]
