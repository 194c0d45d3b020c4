"""Lists of one library's units, as in `Typhus, 2 Plague Marines` or `Infantry`."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine import InputError
from engine.common.names import fold, quoted, unknown
from engine.warhammer.units.library import MAX_NAME, Pick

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


def _holding(part: str, names: Iterable[str]) -> list[str]:
    words = set(map(name_key, fold(part).split()))
    return [name for name in names if words <= set(map(name_key, fold(name).split()))]


def _uncounted(item: str) -> tuple[str, int | None]:
    counted = _COUNT.fullmatch(item) if len(item) <= 2 * MAX_NAME else None
    return (counted[2] or counted[3], int(counted[1] or counted[4])) if counted else (item, None)
