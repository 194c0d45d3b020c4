"""Armies as players write them, or copy them from the game's window.

`5 huscarls, 2000 levies, 6 knights prowess 14` and `Huscarls: 500; Levies: 2,000; Knights: 6`.
What belongs to the whole side is lifted out of the text first, and the rest is a counted list.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine import InputError
from engine.ck3.armies import Army, Group
from engine.ck3.bonuses import Bonus
from engine.ck3.names import KNIGHT_NAMES, Names
from engine.ck3.reading.bonuses import (
    EFFECTIVENESS,
    collect,
    effectiveness,
    lift_side_bonuses,
    read_bonus,
    tidy,
)
from engine.ck3.reading.groups import CLAUSES, MORE_POINTS, Entry, read_knights, read_troops
from engine.ck3.regiments import Regiment, Roster
from engine.ck3.rules import KNIGHT, LEVY, Terrain
from engine.common import numbers
from engine.common.counted_lists import ListReader
from engine.common.errors import locate_errors
from engine.common.formatting import counted, number, quoted, series

MAX_MEN = 1_000_000
MAX_GROUPS = 60
MAX_SKILL = 200
MAX_LENGTH = 6000
_MANY_STACKS = 50  # from here on, a count may well have been meant as men

ARMY_LIST = ListReader(and_words=("and", "&", "+", "/", "|"), extras=CLAUSES, run_on=True)
# commander 18; Commander: Jarl Toke (+18); martial 18
_COMMANDER = re.compile(
    r"\b(?:commander|general|martial)\b(?:[^\d,;\n+(-]|-(?=[^\W\d])){0,60}\(?([-+]?\d{1,4})\b\)?",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"(?:^|(?<=[;,\n])) ?(total(?: soldiers)?|soldiers|men[- ]at[- ]arms):? ?"
    r"(\d{1,3}(?:[,.]\d{3})+|\d{1,7})(?:/\d+(?:[,.]\d{3})*)?(?= ?(?:[;,\n]|$))",
    re.IGNORECASE,
)
_KNIGHT_LIST = re.compile(
    rf"\b((?:{'|'.join(name.removesuffix('s') for name in KNIGHT_NAMES)})s?):? "
    rf"(\d{{1,3}}(?:\.\d\d?)?{MORE_POINTS}+)( (?=\d))?",
    re.IGNORECASE,
)
# 6 knights 14
_COUNT_AND_PROWESS = re.compile(
    r"((?:^|[,;\n] ?)\d+ knights?) \(?(\d\d?)\)?(?= ?(?:[,;\n]|$))", re.IGNORECASE
)
_NO_PERCENT_SIGNS = re.compile(r"\+(\d{1,4}) ?/ ?\+?(\d{1,4})(?![\d.,]* ?[%/])")
# A day that may be meant for several items: `day 8: A, B` or `A and B on day 8`
_SHARED_DAY = re.compile(r"\bday \d+ ?:.*[,;]|(?:\band\b|&)[^,;\n]*\bday \d", re.IGNORECASE)
_CONDITION = re.compile(
    rf"""(?:(?:in|on|over|across)\ )?(?:(?:a|the)\ )?
    (?: (?P<terrain>(?:{"|".join(each.value.replace("_", ".").rstrip("s") for each in Terrain)})s?)
      | (?P<winter>(?:\w+\ )?winter)
      | (?P<crossing>(?:large\ )?river(?:\ crossing)?|strait) )""",
    re.IGNORECASE | re.VERBOSE,
)


def parse_army(roster: Roster, text: "str | Army", whose: str = "Army") -> Army:
    """Read an army: men-at-arms by the stack, and levies and knights by the man."""
    return read_army(Names(roster), text, whose)


def read_army(names: Names, text: "str | Army", whose: str) -> Army:
    if isinstance(text, Army):
        return text
    with locate_errors(whose):
        if len(text) > MAX_LENGTH:
            raise InputError(f"That is over {MAX_LENGTH:,} characters, the most I read.")
        return _Reader(names).read(text)


class _Reader:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._groups: list[Group] = []
        self._bonuses: list[Bonus] = []
        self._notes: list[str] = []

    def read(self, text: str) -> Army:
        # The game's window may put a figure on the line below its name.
        text = re.sub(r"(?<=[^\d\s%])\n(?=[\d,./]+$)", ": ", tidy(text), flags=re.MULTILINE)
        text, commander = _lift_commander(text)
        totals = _TOTAL.findall(text)
        text, self._bonuses = lift_side_bonuses(_TOTAL.sub("", text))
        text, side_effectiveness = _lift_effectiveness(text)
        text = _KNIGHT_LIST.sub(lambda it: f"{it[1]} prowess {it[2]}{'; ' if it[3] else ''}", text)
        text = _COUNT_AND_PROWESS.sub(r"\1 prowess \2", text)
        if found := _NO_PERCENT_SIGNS.search(text):
            meant = f"+{found[1]}%/+{found[2]}%"
            message = f"Write bonuses as “{meant}”, or final stats as “at 52/31”."
            raise InputError(message, correction=(found[0], meant))
        self._add([Entry.of(item) for item in ARMY_LIST.read(text, self._names.everything)])

        groups = _merged(_with_effectiveness(self._groups, side_effectiveness))
        _check(groups)
        self._notes += _mismatches(totals, groups)
        if _SHARED_DAY.search(text):
            self._notes.append("A day is for one item. Give each that comes late its own.")
        return Army(groups, commander, collect(self._bonuses), tuple(self._notes))

    def _add(self, entries: Sequence[Entry]) -> None:
        kinds = [self._kind(entry) for entry in entries]
        troops = [(e, k) for e, k in zip(entries, kinds, strict=True) if isinstance(k, Regiment)]
        in_men = self._counted_in_men(troops)
        siege = []
        for entry, kind in zip(entries, kinds, strict=True):
            if isinstance(kind, Regiment):
                by_the_man = in_men and not entry.item.count_first
                self._groups.append(read_troops(entry, kind, by_the_man=by_the_man))
            elif kind == KNIGHT:
                self._groups += read_knights(entry, self._names.roster)
                self._doubt_knights(entry)
            elif kind == "siege":
                siege.append(entry.item.text)
            else:
                self._bonuses += read_bonus(self._names, entry.item)
        if siege:
            self._notes.append(f"Siege weapons do not fight: {series(siege)}.")

    def _kind(self, entry: Entry) -> Regiment | str:
        """The regiment that an item counts, or else `knight`, `siege` or `bonus`."""
        item, names = entry.item, self._names
        if "prowess" in item.leftover.lower() or "prowess" in item.name.lower():
            raise InputError(f"I can't read {quoted(item.text)}. Write “6 knights prowess 14”.")
        _refuse_conditions(item.text)
        item.refuse_leftover()
        is_counted = item.count is not None or bool({"present", "prowess"} & entry.clauses.keys())
        regiment = names.regiments.exact(item.name)
        if not regiment and names.siege_weapons.exact(item.name):
            return "siege"
        if "kind" in entry.clauses or (not is_counted and "percentages" in entry.clauses):
            return "bonus"
        if regiment:
            return regiment
        if names.knights.exact(item.name):
            return KNIGHT
        if is_counted:
            is_level = not item.count_first and not names.regiments.matches(item.name)
            is_bonus = is_level and bool(names.levelled.matches(item.name))
        else:
            is_bonus = not names.regiments.matches(item.name)
        if is_bonus or (not item.count_first and names.levelled.exact(item.name)):
            return "bonus"
        return names.regiment(item.name)

    def _counted_in_men(self, troops: Sequence[tuple[Entry, Regiment]]) -> bool:
        """Whether the counts after names are men, as the game's window gives them."""
        large = [
            (entry.item, regiment)
            for entry, regiment in troops
            if regiment.type != LEVY
            and not {"unit", "present"} & entry.clauses.keys()
            and (entry.item.count or 0) >= min(max(regiment.stack, 20), _MANY_STACKS)
        ]
        for item, regiment in large:
            is_times = re.search(r"[x×*] ?\d", item.text[len(item.name) :])
            as_in_window = ":" in item.text or (item.count or 0) >= regiment.stack
            if not item.count_first and as_in_window and not is_times:
                self._notes.append(
                    f"Counts after a name are men here, as in {quoted(item.text)}. "
                    f"For stacks, write “5 {regiment.name}”."
                )
                return True
        for item, regiment in large[:1]:
            count = item.count or 0
            self._notes.append(
                f"{quoted(item.text)} is stacks: {number(count * regiment.stack)} men. "
                f"For men, write “{count:g} men of {regiment.name}”."
            )
        return False

    def _doubt_knights(self, entry: Entry) -> None:
        item = entry.item
        if "prowess" in entry.clauses or item.count_first:
            return
        if ":" in item.text:
            self._notes.append("Knights have prowess 10 here. List theirs as “knights 22 18 15”.")
        else:
            self._notes.append(
                f"{quoted(item.text)} is {counted(item.whole_count(), 'knight')} of prowess 10. "
                f"For one knight, write “1 knight prowess {item.whole_count()}”."
            )


def _refuse_conditions(text: str) -> None:
    """Both sides share these, and the nearest regiment or building would be a poor guess."""
    if found := _CONDITION.fullmatch(text.strip()):
        raise InputError(f"{quoted(text)} is for both sides: use the option {found.lastgroup}.")


def _lift_commander(text: str) -> tuple[str, float | None]:
    skills = [int(each) for each in _COMMANDER.findall(text)]
    if len(skills) > 1:
        raise InputError("A side has one commander. Give the one who leads the battle.")
    text = _COMMANDER.sub(";", text)
    if re.search(r"\bcommander\b", text, re.IGNORECASE):
        raise InputError("Give the commander's martial skill, as in “commander 18”.")
    numbers.check_range("A commander's skill", max(skills, default=0), -MAX_SKILL, MAX_SKILL)
    return text, skills[0] if skills else None


def _lift_effectiveness(text: str) -> tuple[str, float | None]:
    """One effectiveness is the side's. Of several, each is for the knights just before it."""
    text = re.sub(
        r"([-+]?[\d.]{1,8} ?%) effectiveness\b", r"effectiveness \1", text, flags=re.IGNORECASE
    )
    pattern = re.compile(EFFECTIVENESS, re.IGNORECASE)
    if len(found := pattern.findall(text)) == 1:
        return pattern.sub(";", text), effectiveness(found[0])
    return pattern.sub(r" at \g<percent>% ", text), None


def _with_effectiveness(groups: Sequence[Group], factor: float | None) -> Sequence[Group]:
    if factor is None:
        return groups
    plain = [group for group in groups if group.prowess is not None and group.effectiveness is None]
    if not plain:
        raise InputError("That effectiveness is for no knights. Add some: “knights 22 18 15”.")
    return [replace(group, effectiveness=factor) if group in plain else group for group in groups]


def _merged(groups: Sequence[Group]) -> tuple[Group, ...]:
    """One group for all the men who are alike."""
    merged: dict[str, Group] = {}
    for group in groups:
        key = str(replace(group, men=0))
        merged[key] = replace(group, men=group.men + merged[key].men) if key in merged else group
    return tuple(group for group in merged.values() if group.men)


def _check(groups: Sequence[Group]) -> None:
    if sum(group.men for group in groups if group.day == 1) < 1:
        raise InputError(f"An army needs at least one man{' on day 1' if groups else ''}.")
    if sum(group.men for group in groups) > MAX_MEN or len(groups) > MAX_GROUPS:
        raise InputError(f"An army has at most {MAX_MEN:,} men, of {MAX_GROUPS} kinds.")


def _mismatches(totals: Sequence[tuple[str, str]], groups: Sequence[Group]) -> list[str]:
    """The window's totals are only checked against what is listed."""
    notes = []
    for label, figure in totals:
        left_out = {LEVY, KNIGHT} if "arms" in label.lower() else set()
        listed = sum(group.men for group in groups if group.regiment.type not in left_out)
        if left_out and not listed:
            raise InputError(f"Which men-at-arms are the {figure}? List them: “Bowmen: 200”.")
        if numbers.whole(figure) != listed:
            notes.append(f"Not counted: “{label}: {figure}”, as {number(listed)} are listed.")
    return notes
