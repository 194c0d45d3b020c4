"""A catalogue unit as a list builder first shows it, and then at every larger size.

Each option takes its minimum, and each group is made up to its own with its default entry. The
unit then grows a model at a time, the commonest kind first, while the limits allow.
"""

import math
from collections.abc import Iterator

from engine.warhammer.importing.battlescribe import Node, items
from engine.warhammer.importing.options import Book, Option
from engine.warhammer.units.library import MAX_MODELS


def sizes(book: Book, link: Node) -> Iterator[Option]:
    """The unit's tree of choices at each size. It is changed in place from one to the next."""
    unit = _start(book, link, None)
    others = [option.nodes[-1].get("id") for option in _compositions(unit) if not option.count]
    yield from _growing(unit)
    for composition in others:
        yield from _growing(_start(book, link, composition))


def size(unit: Option) -> int:
    models = sum(number for option, number in unit.chosen() if option.kind == "model")
    return max(models + (unit.kind == "model"), 1)


def _start(book: Book, link: Node, composition: str | None) -> Option:
    unit = Option(book, link)
    unit.count = 1
    _fill(unit, composition)
    return unit


def _growing(unit: Option) -> Iterator[Option]:
    for _ in range(MAX_MODELS):
        _fill(unit)  # again, since limits depend on what has been chosen since
        if size(unit) > MAX_MODELS:
            return
        yield unit
        spaces = [model for model in _on_offer(unit) if model.kind == "model" and _room(model) > 0]
        if not spaces:
            return
        max(spaces, key=lambda model: (model.count, _room(model))).count += 1


def _on_offer(option: Option) -> Iterator[Option]:
    """The entries that could be chosen now, without looking inside models."""
    for child in option.children:
        if not child.hidden:
            if child.kind != "group":
                yield child
            if child.kind == "group" or (child.count and child.kind != "model"):
                yield from _on_offer(child)


def _compositions(unit: Option) -> list[Option]:
    """The entries of a choice such as "10 Gretchin" or "20 Gretchin"."""
    return [
        option
        for option in _on_offer(unit)
        if option.kind != "model"
        and option.parent is not None
        and option.parent.kind == "group"
        and option.parent.limits()[0] > 0
        and any(inner.kind == "model" for inner in _on_offer(option))
    ]


def _fill(option: Option, preferred: str | None = None) -> None:
    shown = [child for child in option.children if not child.hidden]
    chosen_for_it = any(preferred in child.ids for child in shown) if preferred else False
    for child in shown:
        if child.kind != "group":
            fewest, most = child.limits()
            child.count = int(min(max(child.count, fewest), most))
            if not child.count and not chosen_for_it:
                child.count = int(min(_default_amount(child), max(_room(child), 0)))
        if child.kind == "group" or child.count:
            _fill(child, preferred)
    if option.kind == "group":
        wanted = max(option.limits()[0], _waived_minimum(option)) - _taken(option)
        _add(option, wanted, preferred)


def _add(group: Option, wanted: float, preferred: str | None) -> None:
    """Choose `wanted` more from a group: its default, then its commonest model, then in order."""
    if wanted <= 0:
        return
    default = {node.get("defaultSelectionEntryId") for node in group.nodes}
    goal = _taken(group) + wanted
    for child in sorted(
        (child for child in group.children if not child.hidden),
        key=lambda child: (
            preferred not in child.ids,
            not default & child.ids,
            -_room(child) if child.kind == "model" else 0,
        ),
    ):
        more = int(min(goal - _taken(group), _room(child)))
        if more > 0 and child.kind == "group":
            _add(child, more, preferred)
        elif more > 0:
            child.count += more
            _fill(child, preferred)


def _default_amount(option: Option) -> int:
    stated = (str(node.get("defaultAmount", "")) for node in reversed(option.nodes))
    amounts = next(filter(None, stated), "0").split(",")  # "1,1" is two models, listed apart
    amount = int(option.modified("defaultAmount", sum(map(float, amounts))))
    return amount or _waived_minimum(option)


def _waived_minimum(option: Option) -> int:
    """The older way to write a default: a minimum that the same entry always sets aside."""
    for node in option.nodes:
        for constraint in items(node, "constraints"):
            changes = option.book.modifiers(node).get(constraint.get("id", ""), ())
            if constraint["type"] == "min" and any(
                len(guarded) == 1 and not guarded[0].keys() & {"conditions", "conditionGroups"}
                for guarded in changes
                if guarded[-1]["type"] == "set"
            ):
                return int(float(constraint["value"]))
    return 0


def _taken(option: Option) -> int:
    if option.kind != "group":
        return option.count
    return sum(number for _, number in option.chosen(deep=False))


def _room(option: Option) -> float:
    """How many more fit, within the option's own limit and those of the groups round it."""
    room = math.inf
    for holder in option.lineage():
        if holder is option.owner:
            break
        room = min(room, holder.limits()[1] - _taken(holder))
    # A model with no limit at all is an oversight in the data, not a unit of any size.
    return room if room < math.inf or option.kind != "model" else 0
