"""Armies as players write them: `5 huscarls, 3 bowmen, 2000 levies, 6 knights prowess 14`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine import InputError
from engine.ck3.names import Names
from engine.ck3.regiments import Regiment, Roster
from engine.ck3.rules import KNIGHT, LEVY, stem
from engine.common import numbers
from engine.common.errors import blaming
from engine.common.names import quoted

MAX_MEN = 1_000_000
MAX_GROUPS = 40
MAX_PROWESS = 100
DEFAULT_PROWESS = 10
_MAX_BARE_STACKS = 200  # more than any ruler has of one regiment, so probably a count of men

_FIGURE = r"\d{1,3}(?:\.\d{1,2})?(?!\d)"
_PROWESS = re.compile(
    rf"knights?[ ,(:]{{0,3}}(?:(?:with|of|at) )?(?:(?:avg\.?|average) )?"
    rf"(?:(?:prowess|@)[ :=]{{0,3}}(?:of )?({_FIGURE})|({_FIGURE}) ?prowess)(?: each)?\)?",
    re.IGNORECASE,
)
_COUNT = r"\d{1,3}(?:[,.'’ ]\d{3}){1,3}(?!\d)|\d+(?:[.,]\d+)?(?: ?k\b)?"
_SEPARATOR = re.compile(r";|(?<!\d),|,(?!\d)")
_JOIN = re.compile(r"[+&/|]|\band\b", re.IGNORECASE)
_COUNT_FIRST = re.compile(
    rf"(?P<count>{_COUNT}) ?(?:[x×*](?![^\W\d]))? ?(?P<name>.*)", re.IGNORECASE
)
_COUNT_LAST = re.compile(
    rf"(?P<name>.*?[^\W\d])(?: ?[×*:=]| x| [-–—] )? ?(?P<count>{_COUNT})", re.IGNORECASE
)
_UNIT = re.compile(r"^(stacks?|men|soldiers)(?: of)? | (stacks?|men|soldiers)$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Group:
    """All of an army's men of one regiment."""

    regiment: Regiment
    men: float

    @property
    def stacks(self) -> float:
        return self.men / self.regiment.stack

    def __str__(self) -> str:
        name = "levies" if self.regiment.type == LEVY else self.regiment.name
        return f"{round(self.stacks, 2):,.10g} {name}"


@dataclass(frozen=True, slots=True)
class Army:
    groups: tuple[Group, ...]

    @property
    def men(self) -> float:
        return sum(group.men for group in self.groups)

    def __str__(self) -> str:
        return ", ".join(map(str, self.groups))


def parse_army(roster: Roster, text: str, whose: str = "Army") -> Army:
    """Read an army: men-at-arms by the stack, and levies and knights by the man."""
    with blaming(whose):
        return _army(roster, text)


def _army(roster: Roster, text: str) -> Army:
    names = Names(roster)
    text = " ".join(text.replace("\n", ";").split())
    # Prowess is tied to its knights first, so that every number left is a count.
    text = _PROWESS.sub(lambda found: f"knights@{found[1] or found[2]} ;", text)
    groups: dict[str, Group] = {}
    for entry in _entries(text, names):
        group = _group(entry, roster, names)
        earlier = groups[name].men if (name := group.regiment.name) in groups else 0
        groups[name] = Group(group.regiment, earlier + group.men)
    army = Army(tuple(group for group in groups.values() if group.men))
    if army.men < 1:
        raise InputError("An army needs at least one man.")
    if army.men > MAX_MEN or len(army.groups) > MAX_GROUPS:
        raise InputError(f"An army has at most {MAX_MEN:,} men, of {MAX_GROUPS} kinds.")
    return army


def _entries(text: str, names: Names) -> Iterator[str]:
    """Each count with its name, whether commas, an "and" or only spaces stand between them."""
    for part in (each.strip(" .") for each in _SEPARATOR.split(text)):
        if _is_one(part, names):
            yield part
            continue
        for run in filter(None, map(str.strip, _JOIN.split(part))):
            between = r"(?<=\D) (?=\d)" if run[0].isdigit() else r"(?<=\d) (?=[^\W\d])"
            yield from re.split(between, run)


def _is_one(part: str, names: Names) -> bool:
    """Whether this is a count and a whole name, since a mod's may hold digits or an "and"."""
    found = _COUNT_FIRST.fullmatch(part)
    return bool(found and names.exact(found["name"]))


def _group(entry: str, roster: Roster, names: Names) -> Group:
    if "prowess" in entry.lower():
        raise InputError(f"I can't read {quoted(entry)}. Write it as “6 knights prowess 14”.")
    found = _COUNT_FIRST.fullmatch(entry) or (
        _COUNT_LAST.fullmatch(entry) if "@" not in entry and len(entry) < 100 else None
    )
    if not found:
        raise InputError(f"How many is {quoted(entry)}? Put a number before it.")
    count, name = found["count"], found["name"]
    if not stem(name):
        raise InputError(f"{quoted(entry)} of what? Put a regiment's name after it.")
    unit = None if names.exact(name) else _UNIT.search(name)
    regiment = _regiment(_UNIT.sub("", name, count=1) if unit else name, roster, names)
    in_stacks = unit is not None and "stack" in unit[0].lower()
    if regiment.type in {LEVY, KNIGHT} and in_stacks:
        raise InputError(f"{quoted(entry)}: count levies and knights by the man.")
    if regiment.type in {LEVY, KNIGHT} or (unit and not in_stacks):
        return Group(regiment, numbers.whole(count))
    stacks = (
        numbers.decimal(count) if re.fullmatch(r"\d+[.,]\d\d?", count) else numbers.whole(count)
    )
    if stacks > _MAX_BARE_STACKS and not in_stacks:
        raise InputError(
            f"{quoted(entry)} would be {stacks * regiment.stack:,.0f} men, since men-at-arms go by "
            f"the stack. Write “{count} men of {regiment.name}” or “{count} stacks of "
            f"{regiment.name}”."
        )
    return Group(regiment, stacks * regiment.stack)


def _regiment(name: str, roster: Roster, names: Names) -> Regiment:
    word, _, prowess = name.partition("@")
    if stem(word) != KNIGHT:
        if prowess:
            raise InputError(f"{quoted(word)} have no prowess: only knights do.")
        return names.find(name)
    points = numbers.decimal(prowess) if prowess else DEFAULT_PROWESS
    if not 0 <= points <= MAX_PROWESS:
        raise InputError(f"Prowess runs from 0 to {MAX_PROWESS}, not {points:g}.")
    return roster.knights(points)
