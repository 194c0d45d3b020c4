"""Units with their situation, as players type them: `HI+leader, MI 2 supported hill, LB fire`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from engine import InputError
from engine.ancients.sides import Side
from engine.ancients.units import Unit, find_unit, units
from engine.common.counted_lists import Item, ListReader
from engine.common.formatting import quoted, series
from engine.common.names import NameIndex

MOST_UNITS = 6

_PLACE = r"(?:(?:in|on|behind)\s+(?:(?:a|the)\s+)?)?"
_WITH = r"(?:with\s+(?:an?\s+)?)?"
_LEADER = r"(?:leader|general|ldr)"
# Each phrase, the field of `Side` that it sets, and the value; `int` stands for its number.
_PHRASES: dict[str, tuple[str, object]] = {
    rf"no\s+{_LEADER}": ("leader", "none"),
    rf"{_WITH}(?:(?:adjacent|adj)(?:\s+{_LEADER})?|{_LEADER}\s+(?:adjacent|adj|beside))": (
        "leader",
        "adjacent",
    ),
    rf"{_WITH}(?:great\s+{_LEADER}|alexander|caesar)(?:\s+attached)?": ("leader", "great"),
    rf"{_WITH}(?:attached(?:\s+{_LEADER})?|{_LEADER}(?:\s+attached)?|led)": ("leader", "attached"),
    r"unsupported|not\s+supported|no\s+support": ("supported", False),
    rf"{_WITH}support(?:ed)?": ("supported", True),
    rf"{_WITH}\d{{1,3}}\s*blocks?(?:\s+left)?": ("blocks", int),
    r"(?:room|can\s+retreat)\s*\d{1,3}(?:\s+hex(?:es)?)?": ("room", int),
    r"trapped|(?:cannot|can['’]?t|no)\s+retreat": ("trapped", True),
    r"blocked\s+by\s+units": ("blocked_by_units", True),
    r"fir(?:e|es|ing)|ranged|shoot(?:s|ing)?": ("fires", True),
    r"moved|after\s+moving": ("moved", True),
    rf"{_PLACE}(?:open(?:\s+ground)?|clear)": ("terrain", "open"),
    rf"{_PLACE}(?:forest|woods?)": ("terrain", "forest"),
    rf"{_PLACE}hills?": ("terrain", "hill"),
    rf"{_PLACE}broken(?:\s+ground)?": ("terrain", "broken"),
    rf"{_PLACE}(?:(?:fordable\s+)?river|ford)": ("terrain", "ford"),
    rf"{_PLACE}(?:marsh|swamp)": ("terrain", "marsh"),
    rf"{_PLACE}(?:fortified\s+)?camp": ("terrain", "camp"),
    rf"{_PLACE}ramparts?": ("terrain", "rampart"),
}
_WORDS = (
    *("leader", "leader adjacent", "Caesar", "supported", "trapped", "blocked by units", "fire"),
    *("moved", "forest", "hill", "broken", "ford", "marsh", "camp", "rampart"),
)
_READER = ListReader(extras=rf"\b(?:{'|'.join(_PHRASES)})\b")
_TIMES = re.compile(r"(?<![a-z])[x×](?![a-z])", re.IGNORECASE)
_LONE = re.compile(r"^\s*(?:leaders?|generals?)\b", re.IGNORECASE)


@cache
def _names() -> NameIndex[Unit]:
    """Without the lone leader's short names, since after a unit they mean one who is attached."""
    fighters = {name: unit for name, unit in units().items() if unit.kind != "leader"}
    aliases = {alias: name for name, unit in fighters.items() for alias in unit.aliases}
    return NameIndex(units(), "unit", aliases=aliases)


def warm_up() -> None:
    read_sides("HI+leader, medium inf 2 hill")


def read_sides(text: str, situation: Mapping[str, Any] | None = None) -> tuple[Side, ...]:
    """The units in `text`. `situation` holds fields of `Side` that apply to each of them."""
    text = re.sub(r"[()]", " ", _LONE.sub("Lone leader", text))
    text = re.sub(r"(\d+) ?[xX×](?!\w)", r"x\1", text)  # so that the x is within its item
    situation = situation or {}
    sides: list[Side] = []
    for item in _READER.read(text, _names()):
        # A number before the name, or with an x, is how many such units. After it, it is blocks.
        is_copies = item.count_first or _TIMES.search(item.text)
        copies = item.whole_count(1) if is_copies else 1
        if not 1 <= copies <= MOST_UNITS - len(sides):
            raise InputError(f"Give 1 to {MOST_UNITS} units. Blocks go after the name, as in MI 2.")
        blocks = [] if is_copies or item.count is None else [("blocks", item.whole_count())]
        sides += [_side(item, [*blocks, *situation.items()])] * copies
    personal = "blocks" in situation or situation.get("leader") in ("attached", "great")
    if len(sides) > 1 and personal:
        raise InputError("Put blocks and an attached leader with their unit: HI+leader, MI 2.")
    return tuple(sides)


def as_sides(sides: Sequence[Side] | str) -> tuple[Side, ...]:
    return read_sides(sides) if isinstance(sides, str) else tuple(sides)


def one_side(side: Side | str, role: str) -> Side:
    sides = read_sides(side) if isinstance(side, str) else (side,)
    if len(sides) != 1:
        raise InputError(f"Give one {role}. Its blocks go after its name, as in MI 2 supported.")
    return sides[0]


def suggest_units(typed: str) -> list[str]:
    """`typed`, completed with each unit that its last name may be the start of, or short for."""
    return _READER.complete(typed, _names())


def _side(item: Item, given: list[tuple[str, Any]]) -> Side:
    name = find_unit(item.name).name
    if item.leftover:
        if _names().exact(item.leftover):
            raise InputError(f"Put a comma between the units in {quoted(item.text)}.")
        words = NameIndex(dict.fromkeys(_WORDS), "situation")
        if words.nearest(item.leftover, slips_only=True):
            raise words.unknown(item.leftover)
        raise InputError(
            f"I can't count {quoted(item.leftover)} in {quoted(item.text)}. I know blocks, "
            f"{series(_WORDS, most=len(_WORDS))}. Cards and First Strike are options of their own."
        )
    facts: dict[str, Any] = {}
    for field, value in [*_facts(item.extras), *given]:
        known = facts.setdefault(field, value)
        if field == "terrain" and (both := _on_a_hill(known, value)):
            facts[field] = both
        elif known != value:
            raise InputError(
                f"{quoted(item.text)} has two values for “{field}”: {known} and {value}."
            )
    return Side(name, **facts)


def _facts(phrases: Sequence[str]) -> Iterator[tuple[str, Any]]:
    for phrase in phrases:
        pattern = next(each for each in _PHRASES if re.fullmatch(each, phrase, re.IGNORECASE))
        field, value = _PHRASES[pattern]
        yield field, int(re.sub(r"\D", "", phrase)) if value is int else value


def _on_a_hill(one: str, other: str) -> str | None:
    """The two terrains as one hex, if they can be: a camp or a rampart on a hill."""
    both = {*one.split(), *other.split()}
    return next((f"hill {work}" for work in ("camp", "rampart") if both == {"hill", work}), None)
