"""A library of units, as it is stored: datasheet text and plain numbers, and nothing derived."""

from engine.warhammer.units.library.armies import (
    BATTLE_SIZES,
    ArmyLimit,
    Detachment,
    Enhancement,
    ListEntry,
    Muster,
    Prose,
    ProseKind,
)
from engine.warhammer.units.library.checks import (
    MAX_BUFFS,
    MAX_LOADOUTS,
    MAX_MODELS,
    MAX_NAME,
    MAX_OPTIONS,
    MAX_POINTS,
    MAX_PRICES,
    MAX_PROSE,
)
from engine.warhammer.units.library.libraries import VERSION, Attachment, Buff, Library, Pick, Unit
from engine.warhammer.units.library.loadouts import (
    PHASES,
    Defence,
    Loadout,
    Models,
    Profile,
    Wargear,
)
from engine.warhammer.units.library.options import Item, Limit, Option, Size, Tally, WargearOptions

__all__ = [
    "BATTLE_SIZES",
    "MAX_BUFFS",
    "MAX_LOADOUTS",
    "MAX_MODELS",
    "MAX_NAME",
    "MAX_OPTIONS",
    "MAX_POINTS",
    "MAX_PRICES",
    "MAX_PROSE",
    "PHASES",
    "VERSION",
    "ArmyLimit",
    "Attachment",
    "Buff",
    "Defence",
    "Detachment",
    "Enhancement",
    "Item",
    "Library",
    "Limit",
    "ListEntry",
    "Loadout",
    "Models",
    "Muster",
    "Option",
    "Pick",
    "Profile",
    "Prose",
    "ProseKind",
    "Size",
    "Tally",
    "Unit",
    "Wargear",
    "WargearOptions",
]
