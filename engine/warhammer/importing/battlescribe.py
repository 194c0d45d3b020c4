"""BattleScribe's documents, in XML or New Recruit's JSON, as one tree of dicts and lists.

The JSON is taken as it is. XML is reshaped to match: an element's attributes are its keys, each
child is a key that lists the grandchildren, and its text is `$text`.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from engine import InputError
from engine.common import files
from engine.common.names import quoted

Node = dict[str, Any]

MAX_NODES = 600_000  # the largest real catalogue has about 60,000
_KINDS = ("roster", "catalogue", "gameSystem")
_EDITIONS: dict[str, Literal[10, 11]] = {
    "sys-352e-adc2-7639-d6a9": 10,
    "sys-352e-adc2-7639-d610": 11,
}
_TOO_MANY = f"That file has more than {MAX_NODES:,} elements, the most I read."


@dataclass(frozen=True, slots=True)
class Block:
    """A profile: a stat line, a weapon or an ability. `cells` has lower-case keys."""

    kind: str
    name: str
    cells: dict[str, str]


@dataclass(slots=True, eq=False)
class Selection:
    """A unit, model or upgrade that was chosen. `number` and `points` are for all its copies."""

    name: str
    kind: str
    number: int
    points: float
    blocks: list[Block]
    rules: list[str]
    children: list["Selection"] = field(default_factory=list)

    def walk(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(data: bytes) -> tuple[str, Node] | None:
    """A document's kind and its root, or None if `data` is neither XML nor JSON."""
    text = files.decode(data).lstrip("\ufeff \t\r\n")
    if not text.startswith(("<", "{")):
        return None
    document = _xml(text) if text.startswith("<") else _json(text)
    for kind in _KINDS:
        if isinstance(document.get(kind), dict):
            return kind, document[kind]
    raise InputError("That file is not a BattleScribe or New Recruit roster or catalogue.")


@contextmanager
def well_formed(what: str) -> Iterator[None]:
    """Blame the file when its tree has the wrong shape, rather than test every value's type."""
    try:
        yield
    except InputError:
        raise
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as e:
        raise InputError(f"That {what} is damaged: a part is missing or out of place.") from e


def edition(root: Node) -> Literal[10, 11] | None:
    """The edition of a roster or catalogue. One that names another game is refused."""
    if known := _EDITIONS.get(root.get("gameSystemId", "")):
        return known
    game = str(root.get("gameSystemName", ""))
    for number in _EDITIONS.values():
        if f"{number}th" in game:
            return number
    if game:
        raise InputError(f"That file is for {quoted(game)}. I read the 10th and 11th editions.")
    return None


def items(node: Node, key: str) -> list[Node]:
    return node.get(key) or []


def name_of(node: Node) -> str:
    return " ".join(str(node.get("name", "")).split())


def flag(value: object) -> bool:
    return value is True or value == "true"


def points_of(node: Node) -> float | None:
    """The node's own price, if it states one."""
    costs = (cost for cost in items(node, "costs") if name_of(cost).lower() in ("pts", "points"))
    return next((float(cost["value"]) for cost in costs), None)


def block(profile: Node) -> Block:
    cells = {
        name_of(cell).lower(): str(cell.get("$text", "")).strip()
        for cell in items(profile, "characteristics")
    }
    return Block(profile.get("typeName", ""), name_of(profile), cells)


def _json(text: str) -> Node:
    if text.count("{") + text.count("[") > MAX_NODES:
        raise InputError(_TOO_MANY)
    try:
        document: Node = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"That JSON is damaged or cut short, at line {error.lineno}.") from error
    except (RecursionError, ValueError) as error:
        raise InputError("That JSON is damaged.") from error
    return document


def _xml(text: str) -> Node:
    builder = _Builder()
    parser = DefusedXMLParser(target=builder, forbid_dtd=True)
    try:
        parser.feed(text)
        parser.close()
    except ParseError as error:
        line = error.position[0]
        raise InputError(f"That XML is damaged or cut short, at line {line}.") from error
    except DefusedXmlException as error:
        raise InputError("That XML has a DOCTYPE, which no roster or catalogue has.") from error
    return builder.document


class _Builder:
    """Builds the tree as the parser reads. Nodes and lists of nodes alternate down the stack."""

    def __init__(self) -> None:
        self.document: Node = {}
        self._stack: list[Any] = []
        self._count = 0

    def start(self, tag: str, attributes: Node) -> None:
        self._count += 1
        if self._count > MAX_NODES:
            raise InputError(_TOO_MANY)
        opened: Node | list[Node] = attributes
        if not self._stack:
            self.document[tag.rpartition("}")[2]] = opened
        elif isinstance(self._stack[-1], list):
            self._stack[-1].append(opened)
        else:
            opened = self._stack[-1][tag.rpartition("}")[2]] = []
        self._stack.append(opened)

    def data(self, text: str) -> None:
        node = self._stack[-1]
        if isinstance(node, dict) and "typeId" in node and "typeName" not in node:
            node["$text"] = (node.get("$text", "") + text)[:4_000]

    def end(self, _tag: str) -> None:
        self._stack.pop()

    def close(self) -> None:
        """The parser calls this; the result is `document`."""
