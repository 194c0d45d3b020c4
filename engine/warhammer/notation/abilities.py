"""Abilities and modifiers as datasheets and players spell them, and as we write them back.

One vocabulary, the table in `modifiers.rules`, serves weapons, targets and the `modifiers` option.
Text is read from the left, taking the longest spelling that fits and then any conditions, so commas
are welcome but not needed.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from engine import InputError
from engine.common.folding import fold
from engine.common.formatting import quoted
from engine.warhammer.modifiers.row import Value
from engine.warhammer.modifiers.spelling import spaced
from engine.warhammer.notation.conditions import read_conditions, read_keywords
from engine.warhammer.notation.shorthand import SHORTHANDS, Shorthand
from engine.warhammer.notation.text import WORD_END, pattern, plain, read_roll, skip_gap
from engine.warhammer.notation.writing import write_ability
from engine.warhammer.profiles import Ability, Modifiers, Note, Roll, Rule, Trigger

MAX_ABILITIES = 40
COMMON_MODIFIERS = (
    *("cover", "half range", "stationary", "charged"),  # the commonest are offered first
    *(
        text
        for rule in Rule
        for text in rule.row.offer
        if rule not in (Rule.COVER, Rule.HALF_RANGE, Rule.STATIONARY, Rule.CHARGED)
    ),
    *(shorthand.offer for shorthand in SHORTHANDS if shorthand.offer),
)

# One datasheet's own keywords, which we know of and do not count.
_OWN = (
    r"not counted: (?P<named>[^,;\]]+)|bubblechukka|reverberating summons|dead choppy"
    r"|snagged|hooked|impaled|harpooned|linked fire|plasma warhead|psychic assassin|overcharge"
)


class Reading(NamedTuple):
    """Abilities, the names of those that are known but not counted, and how they were read."""

    abilities: Modifiers = ()
    not_counted: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()


class Phrase(NamedTuple):
    """One ability with its conditions, or one shorthand, and where it ends in the text."""

    reading: Reading
    end: int
    is_name: bool = False  # a stratagem's, say, which a weapon may also bear


@cache
def _vocabulary() -> list[tuple[Rule | Shorthand, re.Pattern[str]]]:
    spellings: list[tuple[Rule | Shorthand, str]] = [
        *((rule, rule.row.spelling or spaced(rule)) for rule in Rule),
        *((shorthand, shorthand.spelling) for shorthand in SHORTHANDS),
    ]
    return [(meaning, pattern(f"(?:{text}){WORD_END}")) for meaning, text in spellings]


def _longest(text: str, start: int) -> tuple[Rule | Shorthand, re.Match[str]] | None:
    fits = [(each, found) for each, regex in _vocabulary() if (found := regex.match(text, start))]
    return max(fits, key=lambda fit: fit[1].end(), default=None)


def phrase_at(text: str, start: int) -> Phrase | None:
    """The ability that starts here, if one does."""
    if own := pattern(f"(?:{_OWN}){WORD_END}").match(text, start):
        return Phrase(Reading(not_counted=((own["named"] or own[0]).strip(),)), own.end())
    if not (fit := _longest(text, start)):
        return None
    meaning, found = fit
    reading = _expand(meaning, found) if isinstance(meaning, Shorthand) else _read(meaning, found)
    narrowed = [read_conditions(each, text, found.end()) for each in reading.abilities]
    abilities = tuple(ability for ability, _ in narrowed)
    is_name = isinstance(meaning, Shorthand) and meaning.is_name
    return Phrase(reading._replace(abilities=abilities), narrowed[0][1], is_name)


def _expand(shorthand: Shorthand, found: re.Match[str]) -> Reading:
    abilities = read_abilities(found.expand(shorthand.means)).abilities
    if not (shorthand.other or shorthand.is_name):
        return Reading(abilities)
    sentence = f"{quoted(found[0])} was read as {write_modifiers(abilities)}"
    if shorthand.other:
        sentence += f"; you may mean {shorthand.other}"
    return Reading(abilities, notes=(Note(f"{sentence}.", found[0], shorthand.other),))


def _read(rule: Rule, found: re.Match[str]) -> Reading:
    parts = found.groupdict()
    if rule.row.value is Value.CHANGE:
        return Reading((Ability(rule, _change(rule, found)),))
    number = parts.get("x") or parts.get("y") or parts.get("z")
    value = read_roll(number) if number else Roll(0 if rule.row.value is Value.NONE else 1)
    trigger, notes = None, []
    if parts.get("dice"):
        cap = int(parts["cap"]) if parts["cap"] else None
        trigger = Trigger(int(parts["dice"]), int(parts["each"]), cap)
    elif parts.get("once"):
        trigger = Trigger(1, int(parts["once"]))
        if value.dice > 1 and value.sides == 6:
            other = f"{value.dice} dice for mortal wounds on {trigger.needs}+"
            sentence = f"{quoted(found[0])} was read as one roll for all; you may mean {other}."
            notes.append(Note(sentence, found[0], other))
    ability = Ability(rule, value, read_keywords(parts.get("against") or ""), trigger=trigger)
    return Reading((ability,), notes=tuple(notes))


def _change(rule: Rule, found: re.Match[str]) -> Roll:
    if rule in (Rule.AP, Rule.CRITICAL_AP) and (found["y"] or "").startswith("-"):
        raise InputError(f"{quoted(found[0])} could go either way. Write AP 1 better, or worse.")
    if number := found["x"] or found["y"]:
        return Roll(int(number.replace(" ", "")))
    way = (found["way"] or found["verb"] or found["sign"]).lower()
    better = way.startswith(("better", "improve", "plus"))
    size = int(found["by"] or found["z"] or found["size"] or 1)
    return Roll(size if better else -size)


def not_understood(text: str, start: int, what: str, advice: str = "") -> InputError:
    """The error for the words that start here. `advice` is for when nothing is like them."""
    words = re.split(r"[,;()\[\]]", text[start:])[0].strip() or text[start:]
    if pattern(r"(?:if|when|while|unless) ").match(words):
        return InputError(
            f"I can't settle {quoted(words)}. Leave it out if it holds. "
            "I take conditions such as if S>T, if charged, vs vehicle and in melee."
        )
    for start_of, example in _needing_numbers():
        if pattern(start_of).fullmatch(fold(words)):
            return InputError(f"{quoted(words)} needs its number, as in {example}.")
    phrase = re.split(r"[,;()\[\]\d+]", text[:start])[-1] + words  # all of "Lethal Hitz"
    for typed in (phrase.strip(), words):
        like = process.extractOne(
            typed, _examples(), scorer=fuzz.ratio, processor=fold, score_cutoff=72
        )
        if not like:
            continue
        meant = like[0]
        if _signs(typed) and meant[0] in "+-":  # never offer +1 for -1
            meant = _signs(typed)[0] + meant[1:]
        return InputError(
            f"I don't know the {what} {quoted(typed)}. Did you mean {meant}?",
            correction=(typed, meant),
        )
    return InputError(f"I don't know the {what} {quoted(words)}. {advice}".strip())


def _signs(text: str) -> str:
    return "".join(re.findall(r"[-+](?= ?\d)", text))


@cache
def _needing_numbers() -> list[tuple[str, str]]:
    """What is left of each ability without its number, and an example with one."""
    return [
        (r"anti(?: \D+)?", "Anti-Vehicle 4+"),
        ("sus", "Sustained Hits 1"),
        ("tank shock", "tank shock T10"),
        *(
            (fold(rule).replace(" hits", "(?: hits)?"), write_ability(_example(rule)))
            for rule in Rule
            if rule.row.value not in (Value.NONE, Value.CHANGE)
        ),
    ]


@cache
def _examples() -> list[str]:
    return [*(write_ability(_example(rule)) for rule in Rule), *COMMON_MODIFIERS]


def _example(rule: Rule) -> Ability:
    number = {Value.NONE: 0, Value.ROLL: 5}.get(rule.row.value, 1)
    return Ability(rule, Roll(number), "vehicle" if rule is Rule.ANTI else "")


@lru_cache(maxsize=1024)
def read_abilities(text: str, what: str = "ability") -> Reading:
    """Everything in plain text that holds only abilities. `what` names one in an error."""
    abilities: list[Ability] = []
    not_counted: list[str] = []
    notes: list[Note] = []
    at = skip_gap(text, 0)
    while at < len(text):
        if not (phrase := phrase_at(text, at)):
            raise not_understood(text, at, what)
        abilities += phrase.reading.abilities
        not_counted += phrase.reading.not_counted
        notes += phrase.reading.notes
        if len(abilities) + len(not_counted) > MAX_ABILITIES:
            raise InputError(f"That is over {MAX_ABILITIES} abilities, the most I take at once.")
        at = skip_gap(text, phrase.end)
    return Reading(tuple(abilities), tuple(not_counted), tuple(notes))


def read_modifiers(modifiers: Modifiers | str) -> tuple[Modifiers, tuple[Note, ...]]:
    """Modifiers from text or as they are, and notes on how any slang was read."""
    if not isinstance(modifiers, str):
        return tuple(modifiers), ()
    abilities, others, notes = read_abilities(plain(modifiers), "modifier")
    if others:
        raise InputError(f"{quoted(others[0])} is one unit's own rule, which I cannot count.")
    return abilities, notes


def parse_modifiers(text: Modifiers | str) -> Modifiers:
    """What the armies and the table add: `cover, +1 to hit, reroll wound 1s, lethal hits`."""
    return read_modifiers(text)[0]


def write_modifiers(modifiers: Modifiers | str) -> str:
    """The text that `parse_modifiers` reads back as these modifiers."""
    return ", ".join(map(write_ability, parse_modifiers(modifiers)))
