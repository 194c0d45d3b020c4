"""Units as players name them: `plague marine`, `10 Plague Marines`, `Boyz + Warboss from Orks`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine import InputError
from engine.common.names import fold, quoted, unknown
from engine.warhammer.units.library import MAX_NAME, Library, Pick, Unit

_MOST_ATTACHED = 4
_MOST_ITEMS = 48
_ITEM = re.compile(r" vs\.? |(?:(?! vs\.? )[^,;|+])+")
_COUNT = re.compile(r"(\d{1,6})(?: ?[x×*] ?| )(.+)|(.+?) ?(?: x|[×*:=]) ?(\d{1,6})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Mention:
    """One item of a list of units. `picks` is all of a unit's loadouts, or the one named."""

    name: str
    picks: tuple[Pick, ...]
    count: int | None
    by_keyword: bool


@lru_cache(maxsize=16_384)
def _short_key(name: str) -> str:
    words = fold(name).removesuffix(" legends").split()
    return "".join(word.removesuffix("s") for word in words).replace("armor", "armour")


def name_key(name: str) -> str:
    """A name as players and sources agree on it: they differ in case, plurals and hyphens."""
    return _short_key(name) if len(name) <= 2 * MAX_NAME else _short_key.__wrapped__(name)


def unit_names(library: Library) -> list[str]:
    """Every name to offer for a library: units, their loadouts, and a roster's attached units."""
    names = [name for pick in library.picks() for name in (pick.unit.name, pick.title)]
    return list(dict.fromkeys([*names, *(" + ".join(squad) for squad in library.roster)]))


def find_squad(libraries: Mapping[str, Library], text: str) -> tuple[str, list[Pick]] | None:
    """The first library to hold the unit that `text` names, with any characters added by `+`."""
    if len(text) > _MOST_ATTACHED * MAX_NAME:
        return None
    name, _, place = text.rpartition(" from ")
    named = {key: value for key, value in libraries.items() if fold(key) == fold(place)}
    for wanted, shelf in ((name, named), (text, libraries)):
        for key, library in shelf.items():
            for parts in ([wanted], wanted.split("+", _MOST_ATTACHED)):
                picks = [_exactly(library, part) for part in parts]
                if all(picks):
                    return key, list(filter(None, picks))
    return None


def _exactly(library: Library, text: str) -> Pick | None:
    """A unit's name alone means its first loadout, and a number with it is a size."""
    text = " ".join(text.split())
    counted = _COUNT.fullmatch(text)
    for unit in library.units:
        if name_key(unit.name) not in name_key(text):
            continue
        for loadout in unit.loadouts:
            if name_key(text) in _spellings(Pick(unit, loadout)) | {name_key(unit.name)}:
                return Pick(unit, loadout)
    if counted:
        size, name = int(counted[1] or counted[4]), counted[2] or counted[3]
        for unit in library.units:
            if name_key(unit.name) == name_key(name) and unit.loadouts[0].size:
                return _at_size(unit, size)
    return None


def _at_size(unit: Unit, size: int) -> Pick:
    for loadout in unit.loadouts:
        if loadout.size == size:
            return Pick(unit, loadout)
    sizes = " or ".join(dict.fromkeys(str(loadout.size) for loadout in unit.loadouts))
    raise InputError(f"I have {unit.name} at a size of {sizes}, not {size}.")


def _spellings(pick: Pick) -> set[str]:
    return {name_key(pick.title), name_key(f"{pick.unit.name} {pick.loadout.size}")}


class Register:
    """The names in one library, against which lists of names are read."""

    def __init__(self, picks: Sequence[Pick]) -> None:
        self._units: dict[str, list[Pick]] = {}
        for pick in picks:
            self._units.setdefault(pick.unit.name, []).append(pick)
        self._titles = {pick.title: [pick] for pick in picks} | self._units
        self._keys = {key: pick.title for pick in picks for key in _spellings(pick)}
        self._keys |= {name_key(name): name for name in self._units}
        self._folded = {fold(name): name for name in self._titles}

    def read(self, text: str, *, keywords: bool = False) -> list[Mention]:
        """A list such as `Typhus, 2 Plague Marines`. With `keywords`, also `Infantry` or `all`."""
        return [mention for item in self._items(text) for mention in self._read(item, keywords)]

    def _items(self, text: str) -> Iterator[str]:
        """The items, which commas separate unless a name holds one."""
        pieces = [" ".join(piece.split()) for piece in re.split(r"[,;\n]", text) if fold(piece)]
        while pieces:
            joined = ", ".join(pieces[:2])
            whole = self._known(joined) or self._known(_uncounted(joined)[0])
            item, pieces = (joined, pieces[2:]) if whole else (pieces[0], pieces[1:])
            parts = re.split(r" (?:and|&|\+) ", item)
            yield from [item] if _holding(_uncounted(item)[0], self._titles) else parts

    def _read(self, item: str, keywords: bool) -> Iterable[Mention]:
        name, count = (item, None) if self._known(item) else _uncounted(item)
        group = self._with_keyword(name) if keywords and not self._known(name) else []
        found = group or [self._known(name) or complete_name(name, self._titles)]
        return (Mention(title, tuple(self._titles[title]), count, bool(group)) for title in found)

    def _known(self, name: str) -> str | None:
        return self._folded.get(fold(name)) or self._keys.get(name_key(name))

    def _with_keyword(self, word: str) -> list[str]:
        if fold(word) in ("all", "all units", "any", "everyone", "everything"):
            return list(self._units)
        return [
            name
            for name, (pick, *_) in self._units.items()
            if name_key(word) in map(name_key, (pick.unit.role, *pick.unit.keywords))
        ]


def complete_name(part: str, names: Collection[str]) -> str:
    """The one of `names` that holds every word of `part`, apart from its own loadouts."""
    found = _holding(part, names)
    exact = [name for name in found if name_key(name) == name_key(part)]
    found = exact[:1] or [name for name in found if name.rpartition(" (")[0] not in found]
    if len(found) > 1:
        some = ", ".join(found[:4]) + (", …" if len(found) > 4 else "")
        raise InputError(f"{quoted(part)} could be any of {some}. Give the full name.")
    if not found:
        raise unknown(part, names, "unit")
    return found[0]


def spelled_out(text: str, names: Collection[str], *, meant: Callable[[str], bool]) -> str:
    """`text`, with the full name for each item that is part of one, unless it is `meant` as is."""
    keys, said = {name: name_key(name) for name in names}, name_key(text)

    def in_full(item: re.Match[str]) -> str:
        name = _uncounted(item[0].strip())[0]
        words = [name_key(word) for word in fold(name).split()]
        likely = (each for each, key in keys.items() if all(word in key for word in words))
        found = _holding(name, likely) if words and not meant(name) else []
        if not found or any(keys[each] in said for each in found):
            return item[0]
        return item[0].replace(name, complete_name(name, found), 1)

    return _ITEM.sub(in_full, text, count=_MOST_ITEMS)


def _holding(part: str, names: Iterable[str]) -> list[str]:
    words = set(map(name_key, fold(part).split()))
    return [name for name in names if words <= set(map(name_key, fold(name).split()))]


def _uncounted(item: str) -> tuple[str, int | None]:
    counted = _COUNT.fullmatch(item) if len(item) <= 2 * MAX_NAME else None
    return (counted[2] or counted[3], int(counted[1] or counted[4])) if counted else (item, None)
