"""A unit as players write it, taken apart and traced to a library. No library is opened here.

10 Plague Marines with 2 blight launchers + Typhus with 3 wounds left 5+++ from Death Guard
^size             ^wargear                ^attached ^wounds          ^extras ^library
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine import InputError
from engine.common.formatting import quoted, series
from engine.common.names import NameIndex
from engine.warhammer.notation.lines import split_abilities
from engine.warhammer.notation.targets import WOUNDS_LEFT, is_preset
from engine.warhammer.notation.text import pattern
from engine.warhammer.units.directory import Directory
from engine.warhammer.units.naming import without_loadouts

MAX_LENGTH = 600
_MOST_MEMBERS = 5

_STATS = (
    r'\d[+"]|\d\s+-?\d|\d/\d|\[|\b(?:[tasd]|ap|[bw]s|attacks?|toughness) ?[:=]? ?-?d?\d|\d dice'
)
_JOINS = re.compile(
    r"(?<![\d+]) ?\+ ?(?=[^\W\d]|\d+ ?x? [^\W\d])(?<! \+(?=\d))| \+ | led by ", re.IGNORECASE
)
_WITH = re.compile(r",? (?:with|w/) ?(?<=[ /])", re.IGNORECASE)
_FROM = re.compile(r" (?:from|·) ", re.IGNORECASE)
_EXTRAS = re.compile(
    r"(?:,? with| and|,)? ?(\[(?!legends).*|(?<= )(?:\d\+{2,3}|[+-]\d).*)", re.IGNORECASE
)
_SIZES = (
    re.compile(r"(?P<size>\d{1,6})(?: ?[x×*] ?| )(?P<name>.+)", re.IGNORECASE),
    re.compile(r"(?P<name>.+?) ?(?: x|[×*:=( ]) ?(?P<size>\d{1,6})(?: models?)?\)?", re.IGNORECASE),
)


@dataclass(frozen=True, slots=True)
class Member:
    """One datasheet. `names` are those that the text could mean; it is all of one if `whole`."""

    typed: str
    names: tuple[str, ...]
    whole: bool
    size: int | None = None
    wargear: str = ""
    wounds_left: int | None = None


@dataclass(frozen=True, slots=True)
class Reference:
    """A unit or a weapon, in the first of `places`. A weapon's `holder` is a unit that has it."""

    text: str
    members: tuple[Member, ...]
    places: tuple[str, ...]
    extras: str = ""
    is_weapon: bool = False
    holder: str = ""


def has_stats(text: str) -> bool:
    """Whether this is a stat line, or the start of one, rather than a name."""
    return bool(pattern(_STATS).search(text))


def read_reference(
    text: str, directory: Directory, *, weapons: bool = False, edition: int | None = None
) -> Reference | None:
    """None if the text names nothing imported. Libraries of `edition` come first."""
    text = " ".join(text.split())
    if not text or len(text) > MAX_LENGTH or not directory.units.entries:
        return None
    rest, place, holder = text, None, ""
    if not directory.units.spellings(text):
        rest, place, holder = _apart_from_place(text, directory)
    scope = directory.only(place) if place else directory
    rest, extras = _apart_from_extras(rest, scope.units)
    # A weapon's whole name comes before part of a unit's: `Flamer` is not Flamers of Tzeentch.
    weapon = _weapon(rest, scope.weapons) if weapons else None
    members = () if holder else _members(rest, scope.units, presets=not weapons)
    if weapon and (not members or (weapon.whole and not members[0].whole)):
        index, members = scope.weapons, (weapon,)
    elif members:
        index = scope.units
    elif place and not has_stats(rest) and not is_preset(rest):
        raise scope.units.unknown(_SIZES[0].sub(r"\g<name>", rest))
    else:
        return None
    places = _homes(members, index)
    if holder:
        places = [each for each in places if each in scope.units.find(holder)] or places
        holder = scope.units.find_name(holder)
    if edition and not place:
        places = [each for each in places if scope.edition(each) == edition] or places
    members = tuple(_settled(member, index, places) for member in members)
    return Reference(text, members, tuple(places), extras, index is not scope.units, holder)


def _apart_from_place(text: str, directory: Directory) -> tuple[str, str | None, str]:
    """The text without `from …`, the library so named, and else the unit so named."""
    *head, tail = _FROM.split(text)
    if not head or has_stats(tail.partition(" ")[0]):
        return text, None, ""
    words = tail.split()
    for length in range(len(words), 0, -1):  # wounds left or extras may come after it
        named, after = " ".join(words[:length]), " ".join(words[length:])
        if len(found := directory.places.spellings(named)) == 1:
            return f"{' from '.join(head)} {after}".strip(), found[0], ""
    rest = " from ".join(head)
    if has_stats(rest) and not directory.units.matches(_apart_from_abilities(rest)[0]):
        return text, None, ""
    if not directory.places.matches(tail) and directory.units.matches(tail):
        return rest, None, tail
    return rest, directory.places.find(tail), ""


def _apart_from_extras(text: str, units: NameIndex[list[str]]) -> tuple[str, str]:
    if units.spellings(text):
        return text, ""
    if found := _EXTRAS.search(text):
        extras, *more = _JOINS.split(found[1], maxsplit=1)  # Boyz 5++ + Warboss
        wounds = pattern(WOUNDS_LEFT).search(extras)
        head = f"{text[: found.start()]} {wounds[0] if wounds else ''}".strip()
        return " + ".join([head, *more]), extras.replace(wounds[0], "") if wounds else extras
    head, extras = _apart_from_abilities(text)
    head = re.sub(r"(?i) with$", "", head)
    last = _sized(_JOINS.split(head)[-1], units)
    # Wargear may end in a word that is an ability too, as a bright lance does.
    return (head, extras) if extras and last and not _sized(text, units) else (text, "")


def _apart_from_abilities(text: str) -> tuple[str, str]:
    try:
        return split_abilities(text)
    except InputError:  # a stat line, whose own reader will judge it
        return text, ""


def _members(text: str, units: NameIndex[list[str]], *, presets: bool) -> tuple[Member, ...]:
    """With `presets`, a preset's name is never part of a unit's."""
    parts = [text] if units.spellings(text) else _JOINS.split(text)
    if len(parts) > _MOST_MEMBERS:
        return ()
    read = [list(_member(part.strip(), units, presets)) for part in parts]
    if all(read):
        return tuple(member for some in read for member in some)
    unknown = next(part for part, some in zip(parts, read, strict=True) if not some)
    if (
        any(read)
        and not any(map(has_stats, parts))
        and not is_preset(_SIZES[0].sub(r"\g<name>", unknown))
    ):
        raise units.unknown(unknown.strip())
    return ()


def _member(text: str, units: NameIndex[list[str]], presets: bool) -> Iterator[Member]:
    """The member, and then a character if `with` brings one."""
    left = None
    if wounds := pattern(WOUNDS_LEFT).search(text):
        left = int(wounds["left"])
        text = f"{text[: wounds.start()]} {text[wounds.end() :]}".strip(" ,")
        text = re.sub(r"(?i),? (?:and|with)$", "", " ".join(text.split()))
    # A name may have a “with” of its own, so the longest is tried first.
    cuts = [(found.start(), found.end()) for found in _WITH.finditer(text)]
    for end, start in [(len(text), len(text)), *reversed(cuts[:3])]:
        if member := _sized(text[:end], units, presets=presets):
            wargear = text[start:]
            character = _sized(re.sub("(?i)^an? ", "", wargear), units) if wargear else None
            if character and character.whole:
                yield from (member, replace(character, wounds_left=left))
            else:
                yield replace(member, wargear=wargear, wounds_left=left)
            return


def _sized(text: str, index: NameIndex[list[str]], *, presets: bool = True) -> Member | None:
    """A name, whole or in part, with or without a number of models."""
    readings: list[tuple[str, int | None]] = [(text, None)]
    sized = (spelling.fullmatch(text) for spelling in _SIZES)
    readings += [(found["name"], int(found["size"])) for found in sized if found]
    for name, size in readings:
        if found := index.spellings(name):
            return Member(name, tuple(found), True, size)
    if (
        has_stats(text)
        or re.search("[,;]", text)
        or (presets and any(is_preset(name) for name, _ in readings))
    ):
        return None
    for name, size in readings:
        if found := index.spellings(f"{name} squad"):  # Intercessors, though there are Heavy ones
            return Member(name, tuple(found), False, size)
    for name, size in readings[1:2] or readings:
        if units := without_loadouts(index.matches(name)):
            return Member(name, units, False, size)
    return None


def _weapon(text: str, weapons: NameIndex[list[str]]) -> Member | None:
    return None if _JOINS.search(text) else _sized(text, weapons)


def _homes(members: tuple[Member, ...], index: NameIndex[list[str]]) -> list[str]:
    """The libraries that hold every member."""
    held = [[place for name in each.names for place in index.entries[name]] for each in members]
    places = [place for place in dict.fromkeys(held[0]) if all(place in each for each in held)]
    if not places:
        names = series(quoted(member.typed) for member in members)
        raise InputError(f"No one library holds {names}, so they cannot be one unit.")
    return places


def _settled(member: Member, index: NameIndex[list[str]], places: list[str]) -> Member:
    names = [name for name in member.names if not set(places).isdisjoint(index.entries[name])]
    if len(names) > 1:
        raise InputError(
            f"{quoted(member.typed)} could be {series(names, 'or', most=5)}. Give the full name.",
            correction=(member.typed, names[0]),
        )
    return replace(member, names=tuple(names))
