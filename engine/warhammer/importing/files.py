"""Any file of units: what it is shows in its contents, whatever it is called."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from engine import InputError
from engine.common import files
from engine.warhammer.importing import battlescribe
from engine.warhammer.importing.battlescribe import Node, flag, items
from engine.warhammer.importing.catalogues import read_catalogue
from engine.warhammer.importing.manual import read_manual
from engine.warhammer.importing.report import Import, Skipped
from engine.warhammer.importing.rosters import read_roster
from engine.warhammer.importing.tables import read_army_table
from engine.warhammer.notation.weapons import parse_weapons
from engine.warhammer.units.arming import weapon_of
from engine.warhammer.units.library import Library, Models, Profile, Unit, Wargear

MAX_FILES = 20
_DOCUMENTS = (".ros", ".cat", ".gst", ".json")
_MANUALS = (".yaml", ".yml")
_TABLES = (".csv", ".tsv")


@contextmanager
def _without_collection() -> Iterator[None]:
    """A catalogue is a million small objects, which the collector would go through many times."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collection()
def read_library(
    data: bytes, *, linked: Sequence[bytes] = (), manual: bytes | None = None
) -> Import:
    """Read an army table, a roster or a catalogue.

    A catalogue's `linked` files and points `manual` may be passed here, or zipped with it.
    """
    files.check_size(len(data))
    data = files.gunzip(data)
    parts = [data]
    if files.is_zip(data):
        members = files.unzip(data, _DOCUMENTS + _MANUALS + _TABLES)
        if len(members) > MAX_FILES:
            raise InputError(f"That zip holds more than {MAX_FILES} files, the most I read.")
        manuals = [members.pop(name) for name in list(members) if name.lower().endswith(_MANUALS)]
        manual = next(iter(manuals), manual)
        parts = list(members.values()) or parts
    documents = [document for part in parts if (document := battlescribe.parse(part))]
    if documents:
        return _checked(_read_documents(documents, linked, manual))
    if len(parts) > 1:
        raise InputError("That zip holds several tables. Import them one at a time.")
    if b"\nunits:" in data and b" pricing:" in data:
        raise InputError("That is a points manual, with no stats. Import its faction instead.")
    return _checked(read_army_table(parts[0]))


def _read_documents(
    documents: Sequence[tuple[str, Node]], linked: Sequence[bytes], manual: bytes | None
) -> Import:
    rosters = [root for kind, root in documents if kind == "roster"]
    if len(rosters) > 1:
        raise InputError("That zip holds several rosters. Import them one at a time.")
    if rosters:
        return read_roster(rosters[0])
    catalogue = _faction([root for kind, root in documents if kind == "catalogue"])
    others = [*documents, *filter(None, map(battlescribe.parse, linked))]
    return read_catalogue(
        catalogue,
        [root for _, root in others if root is not catalogue],
        read_manual(manual) if manual else None,
    )


def _faction(catalogues: Sequence[Node]) -> Node:
    """The catalogue that the others are there for."""
    if not catalogues:
        raise InputError("That is the game system, which has no units. Import a faction's file.")
    targets = {
        link.get("targetId") for root in catalogues for link in items(root, "catalogueLinks")
    }
    unlinked = [root for root in catalogues if root.get("id") not in targets] or catalogues
    factions = [root for root in unlinked if not flag(root.get("library"))] or unlinked
    if len(factions) > 1:
        raise InputError("That zip holds several factions. Import them one at a time.")
    return factions[0]


def _checked(read: Import) -> Import:
    """The import without weapons that the attack engine cannot read, and saying so."""
    skipped: list[Skipped] = []
    uncounted: list[str] = []

    def usable(unit: Unit, mode: Profile) -> bool:
        try:
            uncounted.extend(weapon_of(mode).not_counted)
        except InputError as error:
            skipped.append(Skipped(f"{unit.name}: {mode.name}", str(error)))
            return False
        return True

    def wargear(unit: Unit, models: Models) -> Iterator[Wargear]:
        for gear in models.wargear:
            if modes := tuple(mode for mode in gear.modes if usable(unit, mode)):
                yield Wargear(gear.count, modes)

    units = []
    for unit in read.library.units:
        loadouts = []
        for loadout in unit.loadouts:
            lines = parse_weapons(loadout.weapons) if loadout.weapons else ()
            uncounted += (name for weapon in lines for name in weapon.not_counted)
            models = tuple(replace(m, wargear=tuple(wargear(unit, m))) for m in loadout.models)
            loadouts.append(replace(loadout, models=models))
        units.append(replace(unit, loadouts=tuple(loadouts)))
    library: Library = replace(read.library, units=tuple(units))
    return replace(
        read,
        library=library,
        skipped=(*read.skipped, *dict.fromkeys(skipped)),
        uncounted=tuple(sorted(set(uncounted))),
    )
