"""The choices that the commands share, the server's tables, and autocomplete."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

import discord
from discord import app_commands
from discord.app_commands import Transform

from bot.call import Call
from bot.commands import Completer
from bot.shelves import Kind
from engine import InputError
from engine.ck3 import Era, Measure, Per, Roster, Terrain, Winter, built_in
from engine.ck3.reading.rosters import PATCHES
from engine.ck3.rules import spoken
from engine.common.names import quoted, suggest


class _OneOf(app_commands.Transformer):
    def __init__(self, meanings: Mapping[str, object]) -> None:
        self._meanings = meanings

    @property
    def choices(self) -> list[app_commands.Choice[str | int | float]]:
        return [app_commands.Choice(name=spoken(key), value=key) for key in self._meanings]

    async def transform(self, _: discord.Interaction, value: str, /) -> object:
        return self._meanings[value]


def _each(members: Iterable[StrEnum]) -> dict[str, object]:
    return {member.value: member for member in members}


_PRICES = _each([Per.GOLD, Per.PROVISIONS])
By = Transform[Measure, _OneOf(_each(Measure))]
Focus = Transform[Measure, _OneOf(_each([Measure.POWER, Measure.DAMAGE, Measure.TOUGHNESS]))]
RankedPer = Transform[Per, _OneOf(_each(Per))]
PaidIn = Transform[Per, _OneOf(_PRICES)]
Equal = Transform[Per, _OneOf({"size": Per.REGIMENT, **_PRICES})]
OneEra = Transform[Era, _OneOf(_each(Era))]
AnyEra = Transform[Era | None, _OneOf({**_each(Era), "any": None})]
Land = Transform[Terrain, _OneOf(_each(Terrain))]
Lands = Transform[
    tuple[Terrain, ...],
    _OneOf({"all": tuple(Terrain), **{each.value: (each,) for each in Terrain}}),
]
Season = Transform[
    Winter | None, _OneOf({"none": None, "normal": Winter.NORMAL, "harsh": Winter.HARSH})
]


def _terms(roster: Roster) -> Iterator[str]:
    yield from (f"regiment:{regiment.name}" for regiment in roster.regiments)
    yield from dict.fromkeys(f"type:{spoken(regiment.type)}" for regiment in roster.men_at_arms)
    yield from (f"tradition:{name}" for name in roster.traditions)
    yield from (f"innovation:{name}" for name in roster.innovations)


TABLES = Kind("ck3.table", Roster, noun="regiment table", limit=20, terms=_terms)


def size(terms: Iterable[str]) -> int:
    """How many regiments a stored table has, levies included, without loading it."""
    return sum(term.startswith("regiment:") for term in terms)


@dataclass(frozen=True, slots=True)
class Data:
    name: str
    roster: Roster

    def __str__(self) -> str:
        if self.name in PATCHES:
            return f"Patch {self.name}"
        return f"Table {self.name}, with the rules of patch {self.roster.patch}"


async def load(call: Call, name: str | None) -> Data:
    """A built-in patch, the newest by default, or one of the server's tables."""
    name = (name or PATCHES[0]).strip()
    if name in PATCHES:
        return Data(name, built_in(name))
    shelf = call.server_shelf(TABLES)
    if entry := await shelf.get(name):
        return Data(entry.name, entry.value)
    known = ", ".join([*PATCHES, *await shelf.names()])
    raise InputError(f"There is no data called {quoted(name)} here. There is: {known}.")


async def stored_tables(call: Call, typed: str) -> list[str]:
    return suggest(typed, await call.server_shelf(TABLES).names())


async def _data(call: Call, typed: str) -> list[str]:
    return suggest(typed, [*PATCHES, *await call.server_shelf(TABLES).names()])


async def _known(call: Call, what: str) -> list[str]:
    """The regiments, types, traditions or innovations of the data picked so far."""
    picked = " ".join(str(call.interaction.namespace.data or PATCHES[0]).split()).casefold()
    stored = {} if picked in PATCHES else await call.server_shelf(TABLES).terms()
    terms = {name.casefold(): terms for name, terms in stored.items()}.get(picked) or _terms(
        built_in(picked if picked in PATCHES else PATCHES[0])
    )
    return sorted(term.partition(":")[2] for term in terms if term.startswith(f"{what}:"))


def _one(what: str) -> Completer:
    async def complete(call: Call, typed: str) -> list[str]:
        return suggest(typed, await _known(call, what))

    return complete


def _list_of(what: str) -> Completer:
    async def complete(call: Call, typed: str) -> list[str]:
        before, comma, last = typed.rpartition(",")
        names = (name for name in await _known(call, what) if name not in before)
        return [f"{before}{comma} {name}".strip() for name in suggest(last, names)]

    return complete


async def _army(call: Call, typed: str) -> list[str]:
    """Finish the name after the last count."""
    found = re.fullmatch(r"(.*\d[kx]? )([^\d,;]*)", typed[:100])
    if not found or "prowess" in typed.rpartition(",")[2].lower():
        return []
    names = [*await _known(call, "regiment"), "Levies", "Knights"]
    return [found[1] + name for name in suggest(found[2], names)]


_COMPLETERS = {
    "data": _data,
    "of_type": _one("type"),
    **dict.fromkeys(["name", "versus"], _one("regiment")),
    **dict.fromkeys(["attacker", "defender", "enemy", "alongside"], _army),
    "traditions": _list_of("tradition"),
    "innovations": _list_of("innovation"),
}


def completing(*options: str) -> dict[str, Completer]:
    """Autocomplete for `data` and these options."""
    return {option: _COMPLETERS[option] for option in ("data", *options)}
