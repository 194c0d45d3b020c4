"""Abilities and modifiers as datasheets and players spell them, and as we write them back.

One vocabulary serves weapons, targets and the `modifiers` option. Text is read from the left,
taking the longest spelling that fits, so commas are welcome but not needed.
"""

import re
from functools import cache, lru_cache

from anyascii import anyascii
from rapidfuzz import fuzz, process

from engine import InputError
from engine.common.names import fold, quoted
from engine.warhammer.profiles import (
    AMOUNTS,
    HIT_REROLLS,
    SIGNED,
    THRESHOLDS,
    WOUND_REROLLS,
    Ability,
    Modifiers,
    Phase,
    Roll,
    Rule,
)

MAX_TEXT = 6000
MAX_ABILITIES = 40
DICE = r"\d{0,2}d\d{1,2}(?: ?\+ ?\d{1,2}(?![\d+]| ?(?:to|x)\b))?"
ROLL = rf"(?:{DICE}|\d{{1,6}})"
KEYWORDS = (
    *("infantry", "vehicle", "monster", "character", "fly", "psyker", "titanic", "walker"),
    *("mounted", "beast", "swarm", "aircraft", "fortification", "daemon", "chaos", "imperium"),
    *("battleline", "transport", "towering", "epic hero", "terminator", "grenades", "tyranids"),
)

COMMON_MODIFIERS = (
    *("cover", "half range", "stationary", "charged", "overwatch", "+1 to hit", "-1 to hit"),
    *("+1 to wound", "-1 to wound", "reroll hit 1s", "reroll hits", "reroll wound 1s"),
    *("reroll wounds", "reroll all but critical hits", "reroll all but critical wounds"),
    *("critical hits on 5+", "lethal hits", "sustained hits 1", "devastating wounds", "+1 AP"),
    *("-1 AP", "+1 attack", "+1 strength", "+1 BS", "+1 damage", "-1 damage", "halved damage"),
    *("feel no pain 5+", "feel no pain 4+ against mortal wounds", "D3 mortal wounds", "stealth"),
    *("1 mortal wound per critical wound", "ignores cover", "unseen", "spotted"),
)

# In a spelling, "~" is an optional space or hyphen.
_X = rf"(?P<x>{ROLL})"
_ON = r"(?P<x>\d)\+?"
_MORTALS = r"(?:mortal~wounds?|mortals?|mws?)"
_FNP = rf"(?:(?:feel~no~pain|fnp):?~{_ON}|(?P<y>\d)(?:\+\+\+|\+?~(?:feel~no~pain|fnp)))"
_REROLL = r"(?:re~roll(?:s|ing)?|rr)~"
_CRITICAL = r"crit(?:ical)?s?"
_SPELLINGS = {
    Rule.ANTI: rf"anti~(?P<against>[a-z][a-z/' -]{{0,60}}?)?~{_ON}",
    Rule.BLAST: rf"blast(?:~{_X})?",
    Rule.CLEAVE: rf"cleave(?:~{_X})?",
    Rule.DEVASTATING_WOUNDS: r"dev(?:astating|s)?(?:~wounds?)?",
    Rule.IGNORES_COVER: r"ignores?~cover",
    Rule.INDIRECT_FIRE: r"indirect(?:~fire)?",
    Rule.LETHAL_HITS: r"lethals?(?:~hits?)?",
    Rule.MELTA: rf"melta~{_X}",
    Rule.RAPID_FIRE: rf"(?:rapid~fire|rf)~{_X}",
    Rule.SUSTAINED_HITS: rf"sus(?:tained)?(?:~hits?)?~{_X}",
    Rule.CRITICAL_HITS: rf"{_CRITICAL}(?:~hits?)?(?:~on)?~{_ON}|(?P<y>\d)\+~{_CRITICAL}(?:~hits?)?",
    Rule.CRITICAL_WOUNDS: rf"{_CRITICAL}~wounds?(?:~on)?~{_ON}|(?P<y>\d)\+~{_CRITICAL}~wounds?",
    Rule.MORTAL_WOUNDS: rf"\+?{_X}~(?:extra~)?{_MORTALS}|(?:extra~)?{_MORTALS}~(?P<y>{ROLL})",
    Rule.CRITICAL_MORTALS: rf"\+?{_X}~(?:extra~)?{_MORTALS}~(?:per|on(?:~a)?)~"
    rf"(?:{_CRITICAL}~wounds?|6s?~to~wound)",
    Rule.CHARGED: r"(?:on~the~)?charg(?:ed?|ing)",
    Rule.COVER: r"(?:in~|benefit~of~)?cover",
    Rule.HALF_RANGE: r"(?:within~|in~|at~)?(?:half|melta|rapid~fire)~range",
    Rule.OVERWATCH: r"(?:fire~)?overwatch",
    Rule.STATIONARY: r"(?:remained~)?stationary",
    Rule.UNSEEN: r"unseen|not~visible|out~of~sight|no~(?:los|line~of~sight)",
    Rule.FEEL_NO_PAIN: _FNP,
    Rule.MORTAL_FEEL_NO_PAIN: rf"{_FNP}~\(?(?:vs\.?|against)?~{_MORTALS}(?:~only)?\)?",
    Rule.HALVED_DAMAGE: r"(?:half|halved?)~(?:damage|dmg)|damage~halved",
    Rule.INVULNERABLE: rf"(?:inv(?:ul|uln|ulnerable)?(?:~save)?|insv):?~{_ON}\+?\*?"
    r"|(?P<y>\d)(?:\+\+\*?|\+\*|\+~inv(?:ul|uln|ulnerable)?(?:~save)?)",
}
_STATS = {
    Rule.HIT: r"(?:to~)?hit(?:~rolls?)?",
    Rule.WOUND: r"(?:to~)?wound(?:~rolls?)?",
    Rule.SKILL: r"(?:to~)?(?:bs/ws|bs|ws|skill)",
    Rule.STRENGTH: r"(?:to~)?(?:s|str|strength)",
    Rule.AP: r"(?:to~)?ap",
    Rule.ATTACKS: r"(?:to~)?(?:a|attacks?)",
    Rule.DAMAGE: r"(?:to~)?(?:d|dmg|damage)",
    Rule.TOUGHNESS: r"(?:to~)?(?:t|toughness)",
    Rule.SAVE: r"(?:to~)?(?:sv|saves?)",
}
_REROLLS = {"hit": HIT_REROLLS, "wound": WOUND_REROLLS}
_BETTER_OR_WORSE = (Rule.SKILL, Rule.AP, Rule.SAVE)  # where a bare sign could mean either
_WORD = r"(?:epic hero|[a-z][a-z'-]{0,30})"
_CONDITION = (
    rf"(?:(?: ?: ?| (?:vs\.?|against) )(?P<against>(?:non~)?{_WORD}(?:(?: ?/ ?| or ){_WORD})*))?"
    r"(?: (?:in|when) (?P<phase>melee|shooting))?"
)
# One datasheet's own keywords, which we know of and do not count.
_OWN = (
    r"not counted: (?P<named>[^,;\]]+)|conversion|bubblechukka|reverberating summons|dead choppy"
    r"|snagged|hooked|impaled|harpooned|linked fire|plasma warhead|psychic assassin|overcharge"
)
_BOTH = (
    r"([+-] ?\d ?(?:to )?|(?:re~roll|rr) (?:all |failed |1s to )?)hits?"
    r"(?: and | ?[&/] ?)(?:to )?wounds?((?: rolls?)?(?: of)? 1s?\b(?! mortal)|)"
)
_GAP = r"(?:[\s,;/|&()\[\]]|\.(?!\d)|and\b|none\b|[-+](?=\s+[a-z]|\s*$|\s*[,\]]))*"


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A notation's expression, compiled when it is first needed."""
    return re.compile(source.replace("~", "[ -]?"), re.IGNORECASE | re.ASCII)


@cache
def _vocabulary() -> list[tuple[Rule, re.Pattern[str]]]:
    spellings = {rule: re.sub("[ -]", "~", rule) for rule in Rule} | _SPELLINGS
    for rule, stat in _STATS.items():
        spellings[rule] = (
            rf"(?P<x>[+-] ?\d\d?) ?{stat}|{stat} ?(?P<y>[+-]\d\d?)(?! ?to\b)"
            rf"|{stat} (?P<by>\d) (?P<way>better|worse)"
            rf"|(?P<verb>improved?|worsen(?:ed)?|reduced?) {stat}(?: by (?P<z>\d))?"
        )
    for roll, (ones, failures, fishing) in _REROLLS.items():
        rolls, one = rf"(?:to~)?{roll}s?(?:~rolls?)?", r"(?:1'?s?|ones?)"
        spellings[ones] = rf"{_REROLL}(?:{rolls}~(?:of~)?{one}|{one}~{rolls})"
        spellings[failures] = (
            rf"(?:full~)?{_REROLL}(?:all~)?(?:fail(?:ed|s|ures)~)?{rolls}(?:~fail(?:s|ures))?"
            rf"|(?:full~)?{roll}~re~rolls?"
        )
        but = rf"(?:all~but|non|fish(?:ing)?(?:~for)?)~{_CRITICAL}"
        spellings[fishing] = rf"(?:{_REROLL})?{but}~{rolls}|{_REROLL}{rolls}~{but}"
    spellings[Rule.REROLL_HITS] += rf"|{_REROLL}misses"
    return [(rule, pattern(rf"(?:{text})(?![a-z0-9])")) for rule, text in spellings.items()]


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


def _against(text: str | None) -> str:
    negated, words = re.subn(r"^non[ -]", "", (text or "").strip().lower())[::-1]
    listed = "/".join(filter(None, map(keyword, re.split("/| or ", words))))
    return f"non-{listed}" if negated and listed else listed


def _value(rule: Rule, found: re.Match[str]) -> Roll:
    parts = found.groupdict()
    number = parts.get("x") or parts.get("y")
    if rule not in SIGNED:
        return read_roll(number) if number else Roll(int(rule in AMOUNTS))
    if rule is Rule.AP and (parts["y"] or "").startswith("-"):
        raise InputError(f"{quoted(found[0])} could go either way. Write AP 1 better, or worse.")
    if number:
        return Roll(int(number.replace(" ", "")))
    better = (parts["way"] or parts["verb"]).lower().startswith(("better", "improve"))
    return Roll(int(parts["by"] or parts["z"] or 1) * (1 if better else -1))


def skip_gap(text: str, start: int) -> int:
    """Where the next word starts, past separators."""
    gap = pattern(_GAP).match(text, start)
    return gap.end() if gap else start


def ability_at(text: str, start: int) -> tuple[Ability | str, int] | None:
    """The ability that starts here (or the name of one not counted), and where it ends."""
    if own := pattern(rf"(?:{_OWN})(?![a-z0-9])").match(text, start):
        return (own["named"] or own[0]).strip(), own.end()
    fits = [(rule, found) for rule, regex in _vocabulary() if (found := regex.match(text, start))]
    if not fits:
        return None
    rule, found = max(fits, key=lambda fit: fit[1].end())
    condition = pattern(_CONDITION).match(text, found.end())
    assert condition is not None  # every part of it is optional
    phases: dict[str, Phase] = {"melee": "melee", "shooting": "shooting"}
    against = _against(found.groupdict().get("against") or condition["against"])
    phase = phases.get((condition["phase"] or "").lower())
    return Ability(rule, _value(rule, found), against, phase), condition.end()


def not_understood(text: str, start: int, what: str, advice: str = "") -> InputError:
    """The error for the words that start here. `advice` is for when nothing is like them."""
    words = re.split(r"[,;()\[\]]", text[start:])[0].strip() or text[start:]
    phrase = re.split(r"[,;()\[\]\d+]", text[:start])[-1] + words  # all of "Lethal Hitz"
    for rule in (*AMOUNTS, *THRESHOLDS):
        if fold(words) in (fold(rule), fold(rule).removesuffix(" hits")) or (
            rule is Rule.ANTI and re.fullmatch(r"anti \D+", fold(words))
        ):
            example = write_ability(_example(rule))
            return InputError(f"{quoted(words)} needs its number, as in {example}.")
    for typed in (phrase, words):
        if like := process.extractOne(
            typed, _examples(), scorer=fuzz.ratio, processor=fold, score_cutoff=72
        ):
            return InputError(f"I don't know the {what} {quoted(typed)}. Did you mean {like[0]}?")
    return InputError(f"I don't know the {what} {quoted(words)}. {advice}".strip())


@cache
def _examples() -> list[str]:
    return [write_ability(_example(rule)) for rule in Rule]


def _example(rule: Rule) -> Ability:
    number = 5 if rule in THRESHOLDS else int(rule in AMOUNTS or rule in SIGNED)
    return Ability(rule, Roll(number), "vehicle" if rule is Rule.ANTI else "")


@lru_cache(maxsize=1024)
def read_abilities(text: str, what: str = "ability") -> tuple[Modifiers, tuple[str, ...]]:
    """The abilities in plain text, and the names of those that are known but not counted."""
    found: list[Ability | str] = []
    text = pattern(_BOTH).sub(r"\1hit\2, \1wound\2", text)
    at = skip_gap(text, 0)
    while at < len(text):
        if not (read := ability_at(text, at)):
            raise not_understood(text, at, what)
        found.append(read[0])
        if len(found) > MAX_ABILITIES:
            raise InputError(f"That is over {MAX_ABILITIES} abilities, the most I take at once.")
        at = skip_gap(text, read[1])
    return (
        tuple(each for each in found if isinstance(each, Ability)),
        tuple(each for each in found if isinstance(each, str)),
    )


def parse_modifiers(text: str) -> Modifiers:
    """What the armies and the table add: `cover, +1 to hit, reroll wound 1s, lethal hits`."""
    abilities, others = read_abilities(plain(text), "modifier")
    if others:
        raise InputError(f"{quoted(others[0])} is one unit's own rule, which I cannot count.")
    return abilities


def write_ability(ability: Ability) -> str:
    rule, value = ability.rule, ability.value
    against = ability.against.title().replace("Non-", "non-")
    if rule is Rule.ANTI:
        text, against = f"Anti{'-' if against else ''}{against} {value}+", ""
    elif rule is Rule.MORTAL_FEEL_NO_PAIN:
        text = f"Feel No Pain {value}+ against mortal wounds"
    elif rule is Rule.INVULNERABLE:
        text = f"{value}++"
    elif rule in THRESHOLDS:
        text = f"{rule} {value}+"
    elif rule in _BETTER_OR_WORSE and abs(value.plus) < 10:
        text = f"{rule} {abs(value.plus)} {'better' if value.plus > 0 else 'worse'}"
    elif rule in SIGNED:
        text = f"{value.plus:+} {rule}"
    elif rule in (Rule.MORTAL_WOUNDS, Rule.CRITICAL_MORTALS):
        text = f"{value} {rule.replace('wounds', 'wound') if value.most == 1 else rule}"
    elif rule in AMOUNTS and (rule, value.most) != (Rule.BLAST, 1):
        text = f"{rule} {value}"
    else:
        text = str(rule)
    phase = {None: "", "melee": " in melee", "shooting": " when shooting"}[ability.phase]
    return f"{text}{': ' if against else ''}{against}{phase}"


def write_modifiers(modifiers: Modifiers) -> str:
    """The text that `parse_modifiers` reads back as these modifiers."""
    return ", ".join(map(write_ability, modifiers))
