"""One item of an army: `5 huscarls +30%/+20%`, `huscarls 430/500`, `knights 22 18 15`."""

import re
from dataclasses import dataclass, replace

from engine import InputError
from engine.ck3.armies import Group
from engine.ck3.reading.bonuses import (
    FIGURE,
    KIND_WORDS,
    PERCENTAGES,
    effectiveness,
    read_percentages,
)
from engine.ck3.regiments import MAX_FIGURE, Regiment, Roster
from engine.ck3.rules import LEVY
from engine.common import numbers
from engine.common.counted_lists import Item
from engine.common.formatting import quoted

MAX_PROWESS = 100
MAX_DAY = 365
DEFAULT_PROWESS = 10
_MAX_BARE_STACKS = 200  # more than any ruler has of one regiment, so probably a count of men

_POINTS = r"\d{1,3}(?:\.\d{1,2})?(?!\d)"
_CLAUSE_WORDS = r"(?:at|on|from|day|arriv\w+|effectiveness|commander|and|each|with)\b"
# A further number is a prowess unless it counts what follows it, as in `knights 22 18, 5 pikemen`.
MORE_POINTS = (
    rf"(?:(?: and |, and |[ ,/]{{1,3}})(?!0\d){_POINTS}"
    rf"(?!\.\d|[,'’]\d{{3}}| 0\d\d| ?[×*%]| ?(?!{_CLAUSE_WORDS})[^\W\d]))"
)
POINTS_LIST = rf"{_POINTS}{MORE_POINTS}*"
_MEN = r"\d{1,3}(?:[,.'’]\d{3}(?!\d))+|\d{1,7}"
# What may follow a regiment's count and name. Where two could match, the first does.
_CLAUSES = {
    "prowess": (
        r"\(?(?:\b(?:with|of|at) )?(?:\b(?:avg\.?|average) )?"
        rf"(?:(?:\bprowess|@)[ :=]{{0,3}}(?:of )?{POINTS_LIST}|{_POINTS} ?prowess\b(?![ :=]*\d+\b"
        r"(?! ?[^\W\d])))(?: each)?\)?"
    ),
    "effectiveness": rf"\bat [-+]?{FIGURE} ?%(?! ?/)",
    "percentages": rf"\(?(?:\b(?:with|at) )?(?:{PERCENTAGES})\)?",
    "shown": rf"\(?\bat {FIGURE}(?: ?/ ?{FIGURE}){{1,3}}\)?",
    "present": rf"\(?(?:{_MEN}) ?/ ?(?:{_MEN})\)?",
    "day": r"\(?(?:\b(?:arriv(?:e|es|ing)|join(?:s|ing)?) )?(?:\b(?:on|from) )?\bday \d{1,4}\b\)?",
    "unit": r"\b(?:stacks?|men|soldiers)\b(?: of\b)?",
    "kind": KIND_WORDS,
}
CLAUSES = "|".join(_CLAUSES.values())


@dataclass(frozen=True)
class Entry:
    """An item, with its clauses by kind."""

    item: Item
    clauses: dict[str, list[str]]

    @classmethod
    def of(cls, item: Item) -> "Entry":
        clauses: dict[str, list[str]] = {}
        for extra in item.extras:
            kinds = (k for k, form in _CLAUSES.items() if re.fullmatch(form, extra, re.IGNORECASE))
            clauses.setdefault(next(kinds), []).append(extra)
        return cls(item, clauses)

    def one(self, kind: str) -> str | None:
        found = self.clauses.get(kind, [])
        if len(found) > 1:
            raise InputError(
                f"{quoted(self.item.text)} has both {quoted(found[0])} and {quoted(found[1])}."
            )
        return found[0] if found else None

    def figures(self, kind: str) -> list[float]:
        return [float(each.replace(",", ".")) for each in re.findall(FIGURE, self.one(kind) or "")]

    def refuse(self, kinds: list[str], why: str) -> None:
        if kind := next((kind for kind in kinds if kind in self.clauses), None):
            raise InputError(f"{quoted(self.clauses[kind][0])} does not fit here: {why}")

    @property
    def in_stacks(self) -> bool:
        return "stack" in (self.one("unit") or "").lower()

    @property
    def day(self) -> int:
        [day] = self.figures("day") or [1]
        numbers.check_range("A day", int(day), 1, MAX_DAY)
        return int(day)


def read_troops(entry: Entry, regiment: Regiment, *, by_the_man: bool) -> Group:
    """Men-at-arms, whose bare count is of stacks unless `by_the_man`, or levies."""
    entry.refuse(["prowess"], f"{regiment.name} have no prowess, as only knights do.")
    entry.refuse(["kind"], f"I read {quoted(entry.item.name)} as {regiment.name}.")
    shown = entry.figures("shown")
    typed = [*entry.clauses.get("percentages", []), *entry.clauses.get("effectiveness", [])]
    if shown and typed:
        raise InputError(
            f"{quoted(entry.item.text)} has both bonuses and final stats, which already hold them. "
            "Keep one."
        )
    for figure in shown:
        numbers.check_range("A stat", figure, 0, MAX_FIGURE)
    men = _men(entry, regiment, by_the_man=by_the_man)
    return Group(regiment, men, read_percentages(typed), tuple(shown), day=entry.day)


def read_knights(entry: Entry, roster: Roster) -> list[Group]:
    item = entry.item
    entry.refuse(["shown", "present", "kind"], "write “6 knights prowess 14 at 150%”.")
    if entry.in_stacks:
        raise InputError(f"{quoted(item.text)}: count levies and knights by the man.")
    typed = [*entry.clauses.get("effectiveness", []), *entry.clauses.get("percentages", [])]
    percentages = [each for text in typed for each in re.findall(rf"[-+−]?{FIGURE}", text)]
    if len(percentages) > 1 or re.search("damage|dmg|tough|pursuit|screen", "".join(typed).lower()):
        raise InputError("Knights have one percentage, as in “6 knights prowess 14 at 150%”.")

    points = [float(each) for each in re.findall(_POINTS, entry.one("prowess") or "")]
    if len(points) > 1:
        if item.count not in {None, len(points)}:
            raise InputError(f"{quoted(item.text)} gives the prowess of {len(points)} knights.")
        counts = [1] * len(points)
    else:
        is_singular = not item.name.lower().endswith("s")
        counts = [item.whole_count(default=1 if points and is_singular else None)]
    knights = []
    for count, prowess in zip(counts, points or [DEFAULT_PROWESS], strict=True):
        if prowess > MAX_PROWESS:
            raise InputError(f"Prowess runs from 0 to {MAX_PROWESS}, not {prowess:g}.")
        knights.append(Group(roster.knights(prowess), count, prowess=prowess, day=entry.day))
    factor = effectiveness(percentages[0]) if percentages else None
    return [replace(group, effectiveness=factor) for group in knights]


def _men(entry: Entry, regiment: Regiment, *, by_the_man: bool) -> float:
    item = entry.item
    if regiment.type == LEVY and entry.in_stacks:
        raise InputError(f"{quoted(item.text)}: count levies and knights by the man.")
    if fraction := entry.one("present"):
        present, full = (numbers.whole(each) for each in fraction.strip("()").split("/"))
        stacks = full / regiment.stack
        if present > full or stacks % 1 or item.count not in {None, stacks}:
            raise InputError(
                f"I can't read {quoted(item.text)}. For the men present, of a full regiment, write "
                f"“{regiment.name} {4 * regiment.stack}/{5 * regiment.stack}”. For damage and "
                f"toughness, write “5 {regiment.name} at {fraction.strip('()')}”."
            )
        return present
    says_men = "unit" in entry.clauses and not entry.in_stacks
    if regiment.type == LEVY or says_men or (by_the_man and not entry.in_stacks):
        return item.whole_count()
    stacks = item.whole_count() if item.count is None else item.count
    if stacks > _MAX_BARE_STACKS and not entry.in_stacks:
        raise InputError(
            f"{quoted(item.text)} would be {stacks * regiment.stack:,.0f} men, since men-at-arms "
            f"go by the stack. Write “{stacks:.0f} men of {regiment.name}” or “{stacks:.0f} stacks "
            f"of {regiment.name}”."
        )
    return stacks * regiment.stack
