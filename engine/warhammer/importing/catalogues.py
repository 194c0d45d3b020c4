"""A BSData catalogue: every unit of a faction, at each legal size, with its default wargear."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine import InputError
from engine.common.names import fold
from engine.common.words import counted
from engine.warhammer.importing import battlescribe, datasheets, defaults, printing
from engine.warhammer.importing.battlescribe import Node, Selection, flag, items, name_of
from engine.warhammer.importing.manual import Listing, Manual
from engine.warhammer.importing.options import POINTS, Book, Option, TooTangledError
from engine.warhammer.importing.report import Import, Skipped
from engine.warhammer.units.library import MAX_PRICES, Library, Loadout, Unit
from engine.warhammer.units.naming import name_key

_UNOFFICIAL = re.compile(r"\[(Legends|Crucible)\]", re.IGNORECASE)
_ALLIES = {"Library - Titans", "Unaligned Forces"}
_SETTINGS = {"Configuration", "Reference", "Order of Battle", "Show/Hide Options", "Detachment"}


def read_catalogue(catalogue: Node, linked: Sequence[Node], manual: Manual | None) -> Import:
    book = Book(catalogue, linked)
    units: dict[str, Unit] = {}
    skipped: dict[str, Skipped] = {}
    incomplete: list[str] = []
    for link, own in _roots(catalogue, book):
        option = Option(book, link)
        try:
            if fold(option.name) not in units and _on_the_list(option, own=own):
                listing = manual.find(option.name) if manual else None
                dangling = book.dangling
                units[fold(option.name)] = _unit(book, link, listing)
                incomplete += [option.name] * (book.dangling > dangling)
        except TooTangledError:
            raise
        except InputError as error:
            skipped.setdefault(fold(option.name), Skipped(option.name, str(error)))

    links = items(catalogue, "catalogueLinks")
    missing = ", ".join(name_of(link) for link in links if link.get("targetId") not in book.by_id)
    if not units:
        cause = f" Its units are in files that it links to: {missing[:300]}." if missing else ""
        raise InputError(f"That catalogue has no units that I can read.{cause}")
    library = Library(
        datasheets.link_bodyguards(sorted(units.values(), key=lambda unit: fold(unit.name))),
        "catalogue",
        battlescribe.edition(catalogue),
    )
    notes = [*_price_notes(library, manual)]
    if missing:
        notes.append(f"I did not have the files that it links to: {missing}.")
    if missing and incomplete:
        notes.append(f"So some wargear may be missing from: {', '.join(incomplete)}.")
    return Import(
        library,
        name_of(catalogue).rpartition(" - ")[2],
        tuple(skip for key, skip in skipped.items() if key not in units),
        notes=tuple(notes),
    )


def _roots(catalogue: Node, book: Book) -> Iterator[tuple[Node, bool]]:
    """The entries that an army may hold, each with whether it is the faction's own."""
    imported = [
        book.by_id.get(link.get("targetId", ""), {})
        for link in items(catalogue, "catalogueLinks")
        if flag(link.get("importRootEntries")) and name_of(link) not in _ALLIES
    ]
    for source in (catalogue, *imported):
        for node in (*items(source, "entryLinks"), *items(source, "selectionEntries")):
            yield node, source is catalogue


def _on_the_list(option: Option, *, own: bool) -> bool:
    """Whether to read an entry. One of the faction's own units is refused with the reason."""
    role = next(iter(printing.categories(option)), "") if not option.dangles else ""
    if {role, option.name} & _SETTINGS or (option.kind == "upgrade" and not role):
        return False
    if unofficial := _UNOFFICIAL.search(option.name):
        reason = unofficial[1].title()
    elif option.dangles:
        reason = "in a linked file that I did not have"
    elif option.hidden:
        reason = "only for a particular detachment or game type"
    else:
        return own or not role.startswith("Allies")
    if own:
        raise InputError(reason)
    return False


def _unit(book: Book, link: Node, listing: Listing | None) -> Unit:
    largest: dict[int, tuple[int, tuple[int, ...], Selection]] = {}
    categories: list[str] = []
    armoury = {}
    for option in defaults.sizes(book, link):
        if not categories:
            categories = printing.categories(option)
            armoury = dict.fromkeys(datasheets.weapon_profiles(printing.every_block(option)))
        size = defaults.size(option)
        prices = _prices(option, size, listing, first=not largest)
        # A size between two listed ones pays the higher price, so only the largest is worth it.
        if prices and (prices[0] not in largest or size > largest[prices[0]][0]):
            largest[prices[0]] = size, prices, printing.selection(option)
    if not any(largest):
        raise InputError("no price")

    by_size: dict[int, Loadout] = {}
    for _, (_, prices, tree) in sorted(largest.items()):
        loadout = Loadout(prices, models=datasheets.models_of(tree))
        by_size.setdefault(loadout.size, loadout)
    loadouts = [
        replace(loadout, label=counted(size, "model") if len(by_size) > 1 else "")
        for size, loadout in by_size.items()
    ]
    if not all(models.defence for loadout in loadouts for models in loadout.models):
        raise InputError("no stat line")
    carried = {
        (mode.name, mode.phase)
        for loadout in loadouts
        for models in loadout.models
        for gear in models.wargear
        for mode in gear.modes
    }
    unit = replace(
        datasheets.unit_of(largest[min(largest)][2], categories, loadouts),
        other_weapons=tuple(mode for mode in armoury if (mode.name, mode.phase) not in carried),
    )
    if listing and listing.attaches_as:
        return replace(unit, attaches_as=listing.attaches_as, bodyguards=listing.bodyguards)
    return unit


def _prices(
    unit: Option, size: int, listing: Listing | None, *, first: bool
) -> tuple[int, ...] | None:
    """The price of each copy, or None for a size larger than the manual allows."""
    stated = printing.points(unit, copy=1)
    if listing is None:
        varies = any(POINTS in unit.book.modifiers(node) for node in unit.nodes)
        prices = [stated, *(printing.points(unit, n) for n in range(2, MAX_PRICES * varies))]
        return tuple(prices[: prices.index(prices[-1]) + 1])
    # The manual counts some units, such as a gun and its crew, as fewer models than they have.
    listed = listing.prices(min(size, max(listing.sizes)[0]) if first else size, near=stated)
    extras = sum(listing.wargear.get(name_key(o.name), 0) * number for o, number in unit.chosen())
    return listed and tuple(price + extras for price in listed)


def _price_notes(library: Library, manual: Manual | None) -> Iterator[str]:
    if manual is None:
        if library.edition == 11:
            yield "Prices are the catalogue's, which can lag behind the points manual."
        return
    unlisted = [unit.name for unit in library.units if not manual.find(unit.name)]
    yield f"Prices are from the points manual, version {manual.version}."
    if unlisted:
        yield f"It does not list these, which keep the catalogue's: {', '.join(unlisted)}."
