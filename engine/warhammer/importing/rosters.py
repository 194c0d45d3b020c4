"""A roster from BattleScribe or New Recruit: the units that one player fields."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine import InputError
from engine.common.names import fold
from engine.warhammer.importing import battlescribe, datasheets
from engine.warhammer.importing.battlescribe import Node, Selection, flag, items, name_of
from engine.warhammer.importing.report import Import, Skipped
from engine.warhammer.units.library import MAX_PRICES, Library, Loadout, Models, Unit

MAX_UNITS = 500


def read_roster(root: Node) -> Import:
    edition = battlescribe.edition(root)
    nodes = list(_unit_nodes(root))
    if len(nodes) > MAX_UNITS:
        raise InputError(f"That roster has more than {MAX_UNITS} units, the most I read.")
    copies: dict[str, list[tuple[Node, Unit]]] = {}
    skipped = []
    for node in nodes:
        try:
            copies.setdefault(fold(name_of(node)), []).append((node, _unit(node)))
        except InputError as error:
            skipped.append(Skipped(name_of(node), str(error)))
    units = []
    fielded: list[tuple[Node, str]] = []
    for alike in filter(None, copies.values()):
        unit, titles = _merge([unit for _, unit in alike])
        units.append(unit)
        fielded += zip((node for node, _ in alike), titles, strict=True)
    if not units:
        raise InputError(f"That roster has no units that I can read. {_first(skipped)}".strip())

    squads = _squads(fielded)
    library = Library(_with_attachments(units, squads), "roster", edition, roster=squads)
    return Import(library, name_of(root), tuple(skipped), notes=tuple(_notes(root, library)))


def _first(skipped: Sequence[Skipped]) -> str:
    return f"{skipped[0].name[:100]}: {skipped[0].reason}" if skipped else ""


def _unit_nodes(parent: Node) -> Iterator[Node]:
    """The units of every force. Upgrades at this level are settings, unless they hold models."""
    for force in items(parent, "forces"):
        for node in items(force, "selections"):
            if any(part.kind in ("unit", "model") for part in _selection(node).walk()):
                yield from [node] * min(_number(node), MAX_UNITS + 1)
        yield from _unit_nodes(force)


def _number(node: Node) -> int:
    return int(float(node.get("number", 1)))


def _selection(node: Node, share: int = 1) -> Selection:
    """The tree under `node`, for one of `share` copies."""
    return Selection(
        name=name_of(node),
        kind=node.get("type", "upgrade"),
        number=max(_number(node) // share, 1),
        points=(battlescribe.points_of(node) or 0) / share,
        blocks=[
            battlescribe.block(p) for p in items(node, "profiles") if not flag(p.get("hidden"))
        ],
        rules=[name_of(rule) for rule in items(node, "rules") if not flag(rule.get("hidden"))],
        children=[_selection(n, share) for n in items(node, "selections") if _number(n) > 0],
    )


def _unit(node: Node) -> Unit:
    tree = _selection(node, share=_number(node))
    categories = sorted(items(node, "categories"), key=lambda tag: not flag(tag.get("primary")))
    price = round(sum(part.points for part in tree.walk()))
    loadout = Loadout((price,), models=datasheets.models_of(tree))
    return datasheets.unit_of(tree, [name_of(tag) for tag in categories], [loadout])


def _merge(copies: Sequence[Unit]) -> tuple[Unit, list[str]]:
    """One unit whose loadouts are the variants among `copies`, and the title of each copy."""
    variants = [(copy.loadouts[0].models, copy.loadouts[0].points[0]) for copy in copies]
    distinct = list(dict.fromkeys(variants))
    prices = [price for _, price in variants]
    alike = len({(copy.loadouts[0].models, copy.abilities) for copy in copies}) == 1
    if alike and len(distinct) > 1 and prices == sorted(prices):  # later copies cost more
        rising = prices[: min(prices.index(prices[-1]) + 1, MAX_PRICES)]
        loadouts = dict.fromkeys(distinct, Loadout(tuple(rising), models=distinct[0][0]))
    else:
        loadouts = {
            (models, price): Loadout((price,), label, models)
            for (models, price), label in zip(distinct, _labels(distinct), strict=True)
        }
    unit = replace(
        copies[0],
        loadouts=tuple(dict.fromkeys(loadouts.values())),
        owned=len(copies),
        abilities=tuple({name: None for copy in copies for name in copy.abilities}),
    )
    return unit, [unit.title(loadouts[variant]) for variant in variants]


def _labels(variants: Sequence[tuple[tuple[Models, ...], int]]) -> list[str]:
    """The first thing that tells the variants apart: size, a weapon, price, or else order."""
    if len(variants) == 1:
        return [""]
    weapons = [
        [gear.modes[0].name.partition(" - ")[0] for group in models for gear in group.wargear]
        for models, _ in variants
    ]
    carriers = Counter(name for carried in weapons for name in set(carried))
    for labels in (
        [f"{sum(group.count for group in models)} models" for models, _ in variants],
        [min(carried, key=carriers.__getitem__, default="unarmed") for carried in weapons],
        [f"{price} points" for _, price in variants],
    ):
        if len(set(map(fold, labels))) == len(labels):
            return labels
    return [f"variant {number}" for number in range(1, len(variants) + 1)]


def _squads(fielded: Sequence[tuple[Node, str]]) -> tuple[tuple[str, ...], ...]:
    """Each unit on the table, with the characters that New Recruit says are attached to it."""
    squads = [[title] for _, title in fielded]
    places = {node.get("id"): place for place, (node, _) in enumerate(fielded)}
    for place, (node, title) in enumerate(fielded):
        hosts = (places.get(link.get("to", "")) for link in items(node, "associations"))
        host = next((host for host in hosts if host not in (None, place)), None)
        if host is not None and squads[host] and squads[place] == [title]:
            squads[host].append(squads[place].pop())
    return tuple(tuple(squad) for squad in squads if squad)


def _with_attachments(units: Sequence[Unit], squads: Sequence[Sequence[str]]) -> tuple[Unit, ...]:
    """Characters may join whom the roster has them join, whatever their datasheets say."""
    names = {unit.title(loadout): unit.name for unit in units for loadout in unit.loadouts}
    hosts: dict[str, list[str]] = {}
    for host, *characters in squads:
        for character in characters:
            hosts.setdefault(names[character], []).append(names[host])
    return datasheets.link_bodyguards(
        [
            replace(
                unit,
                attaches_as=unit.attaches_as or "leader",
                bodyguards=(*unit.bodyguards, *hosts[unit.name]),
            )
            if unit.name in hosts
            else unit
            for unit in units
        ]
    )


def _notes(root: Node, library: Library) -> Iterator[str]:
    bare = [
        unit.name
        for unit in library.units
        if not any(m.defence or m.wargear for loadout in unit.loadouts for m in loadout.models)
    ]
    if bare:
        which = "any unit" if len(bare) == len(library.units) else ", ".join(bare)
        yield (
            f"The roster has no stats for {which}, so I have only models and points. "
            "Export it again with its profiles, or import the faction."
        )
    stated, total = battlescribe.points_of(root), library.roster_points()
    if stated is not None and round(stated) != total:
        yield f"The roster states {stated:,.0f} points; its units come to {total:,}."
