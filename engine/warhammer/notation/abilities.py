"""Abilities and modifiers as datasheets and players spell them, and as we write them back.

One vocabulary, the table in `modifiers.rules`, serves weapons, targets and the `modifiers` option.
Text is read from the left, taking the longest spelling that fits and then any conditions, so commas
are welcome but not needed.
"""

import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz import fuzz, process

from engine import InputError
from engine.common.folding import fold
from engine.common.formatting import quoted
from engine.warhammer.modifiers.row import Value
from engine.warhammer.notation.shorthand import SHORTHANDS, Shorthand
from engine.warhammer.profiles import Ability, Modifiers, Note, Roll, Rule, StatTest, Trigger

MAX_TEXT = 6000
MAX_ABILITIES = 40
MAX_CONDITIONS = 6
KEYWORDS = (
    *("infantry", "vehicle", "monster", "character", "fly", "psyker", "titanic", "walker"),
    *("mounted", "beast", "swarm", "aircraft", "fortification", "daemon", "chaos", "imperium"),
    *("battleline", "transport", "towering", "epic hero", "terminator", "grenades", "tyranids"),
)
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

_WORD_END = r"(?![a-z0-9])"
# One datasheet's own keywords, which we know of and do not count.
_OWN = (
    r"not counted: (?P<named>[^,;\]]+)|bubblechukka|reverberating summons|dead choppy"
    r"|snagged|hooked|impaled|harpooned|linked fire|plasma warhead|psychic assassin|overcharge"
)
_GAP = (
    r"(?:[\s,;/|&()\[\]]"
    r"|\.(?!\d)|and\b|none\b"
    r"|[-+](?=\s+[a-z]|\s*$|\s*[,\]]))*"  # a dash or a plus that is no number's sign
)

_KEYWORD = r"(?:epic hero|[a-z][a-z'-]{0,30})"
_VERSUS = r"(?:vs\.?|against)"
_STAT = r"(?:s|t|ap|d)"
_PHASE = (
    rf" (?:(?:in|when) (?:the )?(melee|shooting)(?: phase)?"
    rf"|{_VERSUS} (melee|ranged|shooting)(?: attacks)?){_WORD_END}"
)
_STAT_TEST = (  # if S>T, when S >= 8, against D1
    rf" (?:if|when|{_VERSUS}) (?P<stat>{_STAT})"
    rf"(?: ?(?P<relation>[<>]=?|=) ?(?P<other>{_STAT}|\d\d?)|-?(?P<equals>\d\d?)(?!\+)){_WORD_END}"
)
_STRONGER = (  # if strength is greater than toughness
    rf" (?:if|when) (?:s|strength) is (?:(greater|higher|more)|less|lower) than (?:t|toughness)"
    rf"{_WORD_END}"
)
_PSYCHIC = rf" {_VERSUS} psychic(?: attacks)?{_WORD_END}"
_AGAINST = rf"(?: ?: ?| {_VERSUS} )((?:non~)?{_KEYWORD}(?:(?: ?/ ?| or ){_KEYWORD})*)"
_MIRRORED = str.maketrans("<>", "><")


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
def pattern(source: str) -> re.Pattern[str]:
    """A notation's expression, compiled when it is first needed."""
    return re.compile(source.replace("~", "[ -]?"), re.IGNORECASE | re.ASCII)


def plain(text: str) -> str:
    """Text with a phone's or a PDF's punctuation made ordinary. Letters are left alone."""
    if len(text) > MAX_TEXT:
        raise InputError(f"That is over {MAX_TEXT:,} characters, the most I read.")
    if not text.isascii():
        text = re.sub(r"[^\w\x00-\x7f]", lambda mark: anyascii(mark[0]), text.replace("—", "-"))
    return " ".join(text.replace("''", '"').split())


def read_roll(text: str) -> Roll:
    found = pattern(r"(\d{0,2})d(\d{1,2})(?:\+(\d{1,2}))?|\d{1,6}").fullmatch(text.replace(" ", ""))
    if not found:
        raise InputError(f"{quoted(text)} is not a number, or dice such as D6+1.")
    if found[2] is None:
        return Roll(int(found[0]))
    return Roll(int(found[3] or 0), int(found[1] or 1), int(found[2]))


def keyword(text: str) -> str:
    """The form in which keywords are compared: `VEHICLES` is `vehicle`."""
    word = fold(text)
    return word[:-1] if word.endswith("s") and word[:-1] in KEYWORDS else word


def skip_gap(text: str, start: int) -> int:
    """Where the next word starts, past separators."""
    gap = pattern(_GAP).match(text, start)
    return gap.end() if gap else start


@cache
def _vocabulary() -> list[tuple[Rule | Shorthand, re.Pattern[str]]]:
    spellings: list[tuple[Rule | Shorthand, str]] = [
        *((rule, rule.row.spelling or re.sub("[ -]", "~", rule)) for rule in Rule),
        *((shorthand, shorthand.spelling) for shorthand in SHORTHANDS),
    ]
    return [(meaning, pattern(f"(?:{text}){_WORD_END}")) for meaning, text in spellings]


def _longest(text: str, start: int) -> tuple[Rule | Shorthand, re.Match[str]] | None:
    fits = [(each, found) for each, regex in _vocabulary() if (found := regex.match(text, start))]
    return max(fits, key=lambda fit: fit[1].end(), default=None)


def phrase_at(text: str, start: int) -> Phrase | None:
    """The ability that starts here, if one does."""
    if own := pattern(f"(?:{_OWN}){_WORD_END}").match(text, start):
        return Phrase(Reading(not_counted=((own["named"] or own[0]).strip(),)), own.end())
    if not (fit := _longest(text, start)):
        return None
    meaning, found = fit
    reading = _expand(meaning, found) if isinstance(meaning, Shorthand) else _read(meaning, found)
    narrowed = [_read_conditions(each, text, found.end()) for each in reading.abilities]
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
    ability = Ability(rule, value, _keywords(parts.get("against") or ""), trigger=trigger)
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


def _keywords(text: str) -> str:
    words, negated = re.subn(r"^non[ -]", "", text.strip().lower())
    listed = "/".join(filter(None, map(keyword, re.split("/| or ", words))))
    return f"non-{listed}" if negated and listed else listed


def _read_conditions(ability: Ability, text: str, at: int) -> tuple[Ability, int]:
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
        return replace(ability, against=_keywords(found[1])), found.end()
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
    fit = _longest(text, start)
    if fit and isinstance(fit[0], Rule) and fit[0].row.value is Value.NONE:
        return fit[0], fit[1].end()
    for rule in sorted(Rule, key=len, reverse=True):
        if found := pattern(re.sub("[ -]", "~", rule) + _WORD_END).match(text, start):
            return (rule, found.end()) if rule.row.value is not Value.CHANGE else None
    return None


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


def write_ability(ability: Ability) -> str:
    rule, value = ability.rule, ability.value
    against = ability.against.title().replace("Non-", "non-")
    against = re.sub(r"(?<!Epic) ", "-", against)  # or its second word would end the condition
    text = (rule.row.written or rule.row.value.value).format(
        name=rule,
        amount=value.plus,
        dice=value,
        change=f"{value.plus:+}",
        minus=-value.plus,
        better=f"{abs(value.plus)} {'better' if value.plus > 0 else 'worse'}",
        plural="" if value.most == 1 else "s",
        unless_one="" if value.most == 1 else f" {value}",
        keywords=f"-{against}" if against else "",
    )
    if ability.trigger:
        text = _write_triggered(text, ability.trigger)
    if against and rule is not Rule.ANTI:
        text += f": {against}"
    if ability.phase:
        text += " in melee" if ability.phase == "melee" else " when shooting"
    return text + "".join(f" if {condition}" for condition in ability.conditions)


def _write_triggered(mortal_wounds: str, trigger: Trigger) -> str:
    if trigger.dice == 1 and not trigger.at_most:
        return f"{mortal_wounds} on {trigger.needs}+"
    each = "mortal wounds" if mortal_wounds == "1 mortal wound" else mortal_wounds
    cap = f" max {trigger.at_most}" if trigger.at_most else ""
    return f"{trigger.dice} dice for {each} on {trigger.needs}+{cap}"


def write_modifiers(modifiers: Modifiers | str) -> str:
    """The text that `parse_modifiers` reads back as these modifiers."""
    return ", ".join(map(write_ability, parse_modifiers(modifiers)))
