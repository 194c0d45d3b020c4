"""Names to offer while a `/40k` option is being typed."""

import re

from bot.call import Call
from cogs.warhammer.storage import Listed, chosen, visible
from engine import InputError
from engine.common.names import suggest

_FINISHED = re.compile(r"(?:.*[,;+]|only\b:?)? ?(?:\d{1,6} ?[x×%]? )?")


async def library_names(call: Call, typed: str) -> list[str]:
    return suggest(typed, await visible(call))


async def imported_units(call: Call, typed: str) -> list[tuple[str, str]]:
    """Completions of the last unit in `typed`, from every imported library."""
    return unit_offers(typed, [each for each in (await visible(call)).values() if each.shelf])


async def units_of_library(call: Call, typed: str) -> list[tuple[str, str]]:
    """Completions from the library that the command being typed would use."""
    try:
        listed = await chosen(call, call.interaction.namespace.library)
    except InputError:
        return []
    return unit_offers(typed, [listed])


def split_typed(typed: str) -> tuple[str, str]:
    """What is finished, with any count or weight for the next item, and that item so far."""
    finished = _FINISHED.match(typed)
    end = finished.end() if finished else 0
    return typed[:end], typed[end : end + 100]


def unit_offers(typed: str, libraries: list[Listed]) -> list[tuple[str, str]]:
    """Labels and values. A name that an earlier library has too is followed by its own library."""
    before, item = split_typed(typed)
    homes: dict[str, str] = {}
    for listed in libraries:
        for name in listed.units:
            if name in homes:
                homes[f"{name} from {listed.name}"] = ""
            else:
                homes[name] = f" · {listed.name}" if len(libraries) > 1 else ""
    return [(f"{before}{name}{homes[name]}", before + name) for name in suggest(item, homes)]
