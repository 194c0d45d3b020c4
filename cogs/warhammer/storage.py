"""A server's settings, where libraries of units are kept, and which one a player means.

A player's own library hides the server's of the same name, and both hide the built-in sample.
"""

from dataclasses import dataclass
from typing import Literal

from bot.call import Call
from bot.shelves import NAME_LENGTH, Kind, Shelf
from engine import InputError
from engine.common.names import fold, lookup
from engine.warhammer.armies import Library, sample_library
from engine.warhammer.notation.targets import is_preset
from engine.warhammer.questions import has_stats
from engine.warhammer.units.library import Pick
from engine.warhammer.units.naming import (
    complete_name,
    find_squad,
    name_key,
    spelled_out,
    unit_names,
)

LIBRARIES = Kind("40k.library", Library, noun="library", limit=40, terms=unit_names)
SAMPLE = "sample"
_SETTINGS_NAME = "settings"


@dataclass(frozen=True, slots=True)
class Settings:
    edition: Literal[10, 11] = 11
    library: str | None = None

    def __post_init__(self) -> None:
        if self.library is not None and len(self.library) > NAME_LENGTH:
            raise InputError(f"A library's name has at most {NAME_LENGTH} characters.")


SETTINGS = Kind("40k.settings", Settings, noun="set of 40k settings", limit=1)


async def load_settings(call: Call) -> Settings:
    entry = await call.server_shelf(SETTINGS).get(_SETTINGS_NAME)
    return entry.value if entry else Settings()


async def save_settings(call: Call, settings: Settings) -> None:
    await call.server_shelf(SETTINGS).put(_SETTINGS_NAME, settings)


@dataclass(frozen=True, slots=True)
class Listed:
    """A library that has not been loaded. The sample is on no shelf."""

    name: str
    units: list[str]
    shelf: Shelf[Library] | None = None
    own: bool = False

    async def load(self) -> Library:
        return (await self.shelf.require(self.name)).value if self.shelf else sample_library()


async def stored(call: Call) -> list[Listed]:
    """The player's own libraries, then the server's, its default first."""
    own, server = call.own_shelf(LIBRARIES), call.server_shelf(LIBRARIES)
    default = fold((await load_settings(call)).library or "")
    shared = sorted((await server.terms()).items(), key=lambda item: fold(item[0]) != default)
    return [
        *(Listed(name, units, own, own=True) for name, units in (await own.terms()).items()),
        *(Listed(name, units, server) for name, units in shared),
    ]


async def visible(call: Call) -> dict[str, Listed]:
    """Every library that a name can reach, in the order that they are searched."""
    found: dict[str, Listed] = {}
    for listed in (*await stored(call), Listed(SAMPLE, unit_names(sample_library()))):
        found.setdefault(listed.name.casefold(), listed)
    return {listed.name: listed for listed in found.values()}


async def chosen(call: Call, name: str | None, *, apart_from: str = "") -> Listed:
    """The library named; or else the server's default, the only one there is, or the sample."""
    libraries = await visible(call)
    if name:
        return lookup(name, libraries, "library")
    default = fold((await load_settings(call)).library or "")
    imported = [
        each for each in libraries.values() if each.shelf and fold(each.name) != fold(apart_from)
    ]
    for candidates in (
        [each for each in libraries.values() if fold(each.name) == default],
        [each for each in imported if each.own],
        imported,
    ):
        if len(candidates) == 1:
            return candidates[0]
    if imported:
        raise InputError(f"Say which library: {', '.join(libraries)}.")
    return lookup(SAMPLE, libraries, "library")


async def libraries_named_in(call: Call, *texts: str | None) -> dict[str, Library]:
    """Only the imported libraries that `texts` could mean, since loading one takes a while."""
    said = name_key(" ".join(filter(None, texts)))
    loaded = {}
    answered: set[str] = set()
    for listed in (await visible(call)).values():
        if listed.shelf and said:
            units = {key for key in map(name_key, listed.units) if key in said}
            # A squad's characters must come from its own library.
            joined = units and any("+" in text for text in texts if text)
            if units - answered or joined or name_key(listed.name) in said:
                loaded[listed.name] = await listed.load()
                answered |= units
    return loaded


async def in_full(call: Call, *texts: str) -> list[str]:
    """`texts`, in which part of an imported unit's name will do if no other unit has it."""
    naming = {text for text in texts if text and not has_stats(text)}
    names = [unit for listed in await stored(call) for unit in listed.units] if naming else []
    return [spelled_out(text, names, meant=is_preset) if text in naming else text for text in texts]


async def find_unit(call: Call, name: str) -> tuple[str, Library, list[Pick]]:
    """The unit with that name or, failing that, the only one whose name holds those words."""
    loaded = await libraries_named_in(call, name)
    if not (found := find_squad(loaded, name)):
        homes: dict[str, Listed] = {}
        for listed in (await visible(call)).values():
            homes |= {unit: listed for unit in listed.units if unit not in homes}
        full = complete_name(name, homes)
        loaded = {homes[full].name: await homes[full].load()}
        found = find_squad(loaded, full)
    assert found is not None  # the name came from that library
    return found[0], loaded[found[0]], found[1]
