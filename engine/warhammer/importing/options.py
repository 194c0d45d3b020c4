"""A catalogue's entries as a tree of options, with BattleScribe's conditions and modifiers.

Every condition is judged as in an ordinary army that holds this unit alone, with no detachment
and no optional content switched on. That is what hides Legends, allies and Crusade upgrades.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from engine import InputError
from engine.warhammer.importing.battlescribe import Node, flag, items, name_of

# A modifier, after the groups round it, whose conditions must hold too.
Guarded = tuple[Node, ...]

MAX_STEPS = 1_500_000  # the largest real faction takes about a tenth of this
POINTS = "51b2-306e-1021-d207"
_ARMY_ROSTER = "bb9d-299a-ed60-2d8a"
_MAX_DEPTH = 24
_CHILDREN = ("selectionEntries", "entryLinks", "selectionEntryGroups")
_LINKABLE = (
    "selectionEntries",
    "selectionEntryGroups",
    "sharedSelectionEntries",
    "sharedSelectionEntryGroups",
    "sharedProfiles",
    "sharedRules",
    "sharedInfoGroups",
    "categoryEntries",
    "profiles",
    "rules",
)
_NOT_WARGEAR = re.compile(r"crusade\b|weapon (modifications|upgrades)|.*\benhancements?\b|warlord$")
_DAEMONS = re.compile(r"Show \w+ Daemons")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "atLeast": operator.ge,
    "atMost": operator.le,
    "greaterThan": operator.gt,
    "lessThan": operator.lt,
    "equalTo": operator.eq,
    "notEqualTo": operator.ne,
}
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "set": lambda _, value: value,
    "increment": operator.add,
    "decrement": operator.sub,
    "multiply": operator.mul,
}


class Book:
    """A catalogue and the files that it links to, with everything linkable indexed by id."""

    def __init__(self, catalogue: Node, linked: Iterable[Node]) -> None:
        self.id = catalogue.get("id")
        self.by_id: dict[str, Node] = {}
        self._modifiers: dict[int, dict[str, list[Guarded]]] = {}
        self._steps = 0
        self.dangling = 0  # links to wargear in files that we do not have
        waiting = [*linked, catalogue]
        while waiting:
            node = waiting.pop()
            self.by_id.setdefault(node.get("id", ""), node)
            for key in _LINKABLE:
                waiting += node.get(key) or ()
        # The Daemons' own units sit behind the switches that show them to other factions.
        switches = (key for key, node in self.by_id.items() if _DAEMONS.fullmatch(name_of(node)))
        self.switched_on = set(switches) if "Daemons" in name_of(catalogue) else set()

    def modifiers(self, node: Node) -> dict[str, list[Guarded]]:
        """The node's modifiers, by the field that they change."""
        if id(node) not in self._modifiers:
            by_field = self._modifiers[id(node)] = {}
            for guarded in _flatten(node, ()):
                by_field.setdefault(guarded[-1].get("field", ""), []).append(guarded)
        return self._modifiers[id(node)]

    def spend(self, steps: int) -> None:
        """Links can multiply a small file into a vast tree, so all work is counted."""
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooTangledError


class TooTangledError(InputError):
    def __init__(self) -> None:
        super().__init__("That catalogue's links unfold into more options than I read.")


class Option:
    """An entry or a group of entries, in one place in one unit. `count` is for each parent."""

    def __init__(self, book: Book, node: Node, parent: "Option | None" = None) -> None:
        target = book.by_id.get(node.get("targetId", ""), node) if "targetId" in node else node
        self.book, self.parent = book, parent
        self.nodes = (node,) if target is node else (target, node)
        self.dangles = target is node and "targetId" in node
        self.name = name_of(target)
        self.kind: str = target.get("type", "group")
        self.count = 0
        self.copy = 1  # of the unit, in the army
        self.depth: int = parent.depth + 1 if parent else 0
        # The selection that holds this one, through any groups.
        self.owner: Option | None = parent.owner if parent and parent.kind == "group" else parent
        book.spend(10)

    @cached_property
    def ids(self) -> set[str]:
        """All that a condition may call this option."""
        categories = (link.get("targetId", "") for link in self.listed("categoryLinks"))
        ids = {self.kind, "any", *(node.get("id", "") for node in self.nodes), *categories}
        return ids | {"model-or-unit"} if self.kind in ("model", "unit") else ids

    @cached_property
    def children(self) -> list["Option"]:
        if self.depth >= _MAX_DEPTH:
            raise TooTangledError
        nodes = (node for key in _CHILDREN for node in self.listed(key))
        wargear = (node for node in nodes if not _NOT_WARGEAR.match(name_of(node).lower()))
        ordered = sorted(wargear, key=lambda node: float(node.get("sortIndex", math.inf)))
        options = [Option(self.book, node, self) for node in ordered]
        self.book.dangling += sum(option.dangles for option in options)
        return [option for option in options if not option.dangles]

    @property
    def hidden(self) -> bool:
        return self.hides(self.nodes)

    def listed(self, key: str) -> list[Node]:
        return [item for node in self.nodes for item in items(node, key)]

    def lineage(self) -> Iterator["Option"]:
        option: Option | None = self
        while option:
            yield option
            option = option.parent

    def chosen(self, *, deep: bool = True, times: int = 1) -> Iterator[tuple["Option", int]]:
        """The entries chosen under this option, each with its total number."""
        self.book.spend(1)
        for child in self.children:
            if child.kind == "group":
                yield from child.chosen(deep=deep, times=times)
            elif child.count:
                yield child, times * child.count
                if deep:
                    yield from child.chosen(times=times * child.count)

    def limits(self) -> tuple[int, float]:
        """The fewest and the most of this option that its parent may have."""
        fewest, most = 0, math.inf
        for constraint in self.listed("constraints"):
            scope = constraint.get("scope")
            if constraint.get("field") != "selections" or scope in ("force", "roster"):
                continue
            value = self.modified(constraint.get("id", ""), float(constraint["value"]))
            if constraint["type"] == "max":
                most = min(most, value) if value >= 0 else most
            elif scope == "parent" or not (self.owner and self.owner.owner):
                fewest = max(fewest, int(value))
        return int(min(fewest, most)), most

    def modified(self, field: str, value: float) -> float:
        for modifier, times in self.active(field, self.nodes):
            if change := _ARITHMETIC.get(modifier["type"]):
                value = change(value, float(modifier["value"]) * times)
        return value

    def hides(self, nodes: tuple[Node, ...]) -> bool:
        """Whether `nodes`, a thing of this option's and any link to it, are hidden."""
        hidden = any(flag(node.get("hidden")) for node in nodes)
        for modifier, _ in self.active("hidden", nodes):
            hidden = flag(modifier.get("value"))
        return hidden

    def active(self, field: str, nodes: Iterable[Node]) -> Iterator[tuple[Node, int]]:
        """The modifiers of `field` that apply here, each with how many times it does."""
        for node in nodes:
            for guarded in self.book.modifiers(node).get(field, ()):
                if all(all(self._verdicts(guard)) for guard in guarded):
                    repeats = [
                        self._repeats(r) for guard in guarded for r in items(guard, "repeats")
                    ]
                    if times := sum(repeats) if repeats else 1:
                        yield guarded[-1], times if guarded[-1]["type"] != "set" else 1

    def scope(self, name: str) -> "Option | None":
        if name == "self":
            return self
        if name == "parent":
            return self.owner
        *inner, root = self.lineage()
        if name in ("root-entry", "force", "roster"):
            return root
        return next((option for option in (*inner, root) if name in option.ids), None)

    def _verdicts(self, guard: Node) -> Iterator[bool]:
        for condition in items(guard, "conditions"):
            yield self._holds(condition)
        for group in items(guard, "conditionGroups"):
            yield (any if group.get("type") == "or" else all)(self._verdicts(group))
        for group in items(guard, "localConditionGroups"):  # these count the unit's earlier copies
            earlier = any(test.get("type") == "before" for test in items(group, "conditions"))
            yield _compare(group, self.copy - 1 if earlier else 0)

    def _holds(self, condition: Node) -> bool:
        self.book.spend(1)
        if condition["type"] not in ("instanceOf", "notInstanceOf"):
            return _compare(condition, self._tally(condition))
        scope, wanted = condition.get("scope", ""), condition.get("childId")
        if scope in ("force", "roster", "primary-catalogue"):
            found = wanted in (self.book.id, _ARMY_ROSTER)
        else:
            options = self.lineage() if scope == "ancestor" else filter(None, [self.scope(scope)])
            found = any(wanted in option.ids for option in options)
        return found if condition["type"] == "instanceOf" else not found

    def _repeats(self, repeat: Node) -> int:
        rounded = math.ceil if flag(repeat.get("roundUp")) else math.floor
        steps: int = rounded(self._tally(repeat) / float(repeat["value"]))
        return steps * int(float(repeat.get("repeats", 1)))

    def _tally(self, query: Node) -> int:
        """How many of the selections that a condition asks about there are."""
        wanted = query.get("childId", "any")
        if wanted in self.book.switched_on:
            return 1
        if query.get("field") != "selections":
            return int(query.get("field") == "forces" and wanted in (_ARMY_ROSTER, "any"))
        scope = self.scope(query.get("scope", ""))
        if scope is None or not (scope.count or scope.parent):
            return 0
        army = query["scope"] in ("force", "roster")
        deep = army or flag(query.get("includeChildSelections"))
        return int(army and wanted in scope.ids) + sum(
            number for option, number in scope.chosen(deep=deep) if option._answers_to(wanted)
        )

    def _answers_to(self, wanted: str) -> bool:
        group = self.parent
        in_group = group is not None and group.kind == "group" and group._answers_to(wanted)
        return wanted in self.ids or in_group


def _flatten(node: Node, guards: Guarded) -> Iterator[Guarded]:
    for modifier in items(node, "modifiers"):
        yield (*guards, modifier)
    for group in items(node, "modifierGroups"):
        yield from _flatten(group, (*guards, group))


def _compare(condition: Node, number: int) -> bool:
    comparison = _COMPARISONS.get(condition["type"])
    return comparison is not None and comparison(number, float(condition["value"]))
