"""A tree of chosen options as a roster would print it, with every modifier applied."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.warhammer.importing import battlescribe
from engine.warhammer.importing.battlescribe import Block, Node, Selection, flag, items
from engine.warhammer.importing.options import POINTS, Option

_LAST_NUMBER = re.compile(r"(?<![Dd\d])-?\d+(?=\D*$)")


def selection(unit: Option) -> Selection:
    chosen = [unit, *(option for option, _ in unit.chosen())]
    editors = [option for option in chosen if _edits_profiles(option)]

    def printed(option: Option, number: int) -> Selection:
        info = [found for holder in _with_groups(option) for found in _info(holder, holder.nodes)]
        return Selection(
            name=option.name,
            kind=option.kind,
            number=number,
            points=_own_points(option) * number,
            blocks=[_block(option, nodes, editors) for nodes in info if "typeName" in nodes[0]],
            rules=[_name(option, nodes) for nodes in info if "typeName" not in nodes[0]],
            children=[printed(*child) for child in option.chosen(deep=False, times=number)],
        )

    return printed(unit, 1)


def points(unit: Option, copy: int) -> int:
    """What the unit costs as the army's `copy`th of its kind."""
    unit.copy = copy
    total = _own_points(unit) + sum(_own_points(option) * n for option, n in unit.chosen())
    unit.copy = 1
    return round(total)


def categories(unit: Option) -> list[str]:
    """The unit's keywords, the one that it is listed under first."""
    links = sorted(unit.listed("categoryLinks"), key=lambda link: not flag(link.get("primary")))
    links += [
        link
        for option, _ in unit.chosen()
        if option.kind == "model"
        for link in option.listed("categoryLinks")
    ]
    names = {link.get("targetId"): battlescribe.name_of(link) for link in links}
    for modifier, _ in unit.active("category", unit.nodes):
        key = modifier.get("value", "")
        name = names.get(key) or battlescribe.name_of(unit.book.by_id.get(key, {}))
        if modifier["type"] == "remove":
            names.pop(key, None)
        elif modifier["type"] == "set-primary":
            names = {key: name} | names
        elif modifier["type"] == "add":
            names[key] = name
    return list(filter(None, names.values()))


def every_block(option: Option) -> Iterator[Block]:
    """The profiles of every option on offer, chosen or not."""
    for nodes in _info(option, option.nodes):
        if "typeName" in nodes[0]:
            yield _block(option, nodes, [option] if _edits_profiles(option) else [])
    for child in option.children:
        if not child.hidden:
            yield from every_block(child)


def _own_points(option: Option) -> float:
    stated = (battlescribe.points_of(node) for node in reversed(option.nodes))
    return option.modified(POINTS, next((price for price in stated if price is not None), 0))


def _with_groups(option: Option) -> Iterator[Option]:
    """An entry, and those of its groups from which something is chosen: they hold profiles too."""
    yield option
    for child in option.children:
        if child.kind == "group" and any(child.chosen(deep=False)):
            yield from _with_groups(child)


def _info(option: Option, holders: Iterable[Node]) -> Iterator[tuple[Node, ...]]:
    """The visible profiles and rules in `holders`, each followed by any link to it."""
    for holder in holders:
        found: list[tuple[Node, ...]] = [
            (node,) for key in ("profiles", "rules", "infoGroups") for node in items(holder, key)
        ]
        for link in items(holder, "infoLinks"):
            target = option.book.by_id.get(link.get("targetId", ""))
            found.append((target, link) if target else (link,))  # a rule's name is all we need
        option.book.spend(len(found))
        for nodes in found:
            if not option.hides(nodes):
                yield nodes
                yield from _info(option, nodes[:1])


def _name(option: Option, nodes: tuple[Node, ...]) -> str:
    name = battlescribe.name_of(nodes[0])
    for modifier, times in option.active("name", nodes):
        name = _edited(name, modifier, times)
    return name


def _block(option: Option, nodes: tuple[Node, ...], editors: list[Option]) -> Block:
    profile = nodes[0]
    block = battlescribe.block(profile)
    if not editors and not any(map(option.book.modifiers, nodes)):
        return block
    for cell in items(profile, "characteristics"):
        key, field = battlescribe.name_of(cell).lower(), cell.get("typeId", "")
        changes = list(option.active(field, nodes)) + [
            (modifier, times)
            for editor in editors
            for modifier, times in editor.active(field, editor.nodes)
            if _reaches(editor, modifier, option)
        ]
        for modifier, times in changes:
            block.cells[key] = _edited(block.cells[key], modifier, times)
    return replace(block, name=_name(option, nodes))


def _edits_profiles(option: Option) -> bool:
    return any(
        "profiles" in guarded[-1].get("affects", "")
        for node in option.nodes
        for modifiers in option.book.modifiers(node).values()
        for guarded in modifiers
    )


def _reaches(editor: Option, modifier: Node, option: Option) -> bool:
    """Whether a path such as `self.entries.recursive.profiles.Unit` leads to `option`."""
    path = modifier.get("affects", "").partition("profiles")[0].split(".")
    start = editor.scope(modifier.get("scope", "self"))
    filters = set(path) - {"self", "entries", "recursive", "forces", ""}
    if start is None or not filters <= option.ids:
        return False
    if option is start:
        return "self" in path or "entries" not in path
    inside = start in option.lineage() if "recursive" in path else option.owner is start
    return "entries" in path and inside


def _edited(text: str, modifier: Node, times: int) -> str:
    kind, value = modifier["type"], modifier.get("value", "")
    if kind == "set":
        return str(value)
    if kind == "append":
        return f"{text}{modifier.get('join', ' ')}{value}" if text.strip("-") else str(value)
    if kind == "replace" and modifier.get("arg"):
        return text.replace(str(modifier["arg"]), "" if flag(value) else str(value), 1)
    if kind in ("increment", "decrement"):
        step = int(float(value)) * times * (1 if kind == "increment" else -1)
        return _LAST_NUMBER.sub(lambda number: str(int(number[0]) + step), text)
    return text
