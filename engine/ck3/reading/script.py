"""The game's script language, read by a grammar. Only its arithmetic is ever worked out.

A file is a block of `key = value` pairs, where a value is a word or another block. `@name` is a
constant of that file, `@[a * b]` is arithmetic on constants, and any other word that stands for a
number names a value in one of the `script_values` files.
"""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

from lark import Lark, Token, Transformer, Tree, UnexpectedInput

from engine import InputError
from engine.common.names import quoted

MAX_CHARACTERS = 1_500_000  # parsed in one import; the game's own regiments need a tenth of it
_MAX_DEPTH = 40
_MAX_FORMULA = 300

_SCRIPT = r"""
start: _item*
block: "{" _item* "}"
_item: pair | _value
pair: WORD RELATION _value
_value: WORD | block
RELATION: /[?!<>=]=|[=<>]/
WORD: /"[^"\n]*"|@\\?\[[^\[\]\n]*\]|(?:[^\s{}=<>#"?!]|[?!](?!=))+/
%ignore /\s+|#[^\n]*/
"""
_FORMULA = r"""
?start: product | start "+" product -> add | start "-" product -> subtract
?product: atom | product "*" atom -> multiply | product "/" atom -> divide
?atom: /[\w.]+/ -> word | "-" atom -> negate | "(" start ")"
%ignore /\s+/
"""
_STEPS: dict[str, Callable[[float, float], float]] = {
    "value": lambda _, new: new,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "min": max,  # "min" sets a floor
    "max": min,
}

Value: TypeAlias = "str | Block"


@dataclass(frozen=True, slots=True)
class Block:
    """Pairs in order. A key may repeat, and the last one counts."""

    pairs: tuple[tuple[str, Value], ...] = ()

    def get(self, key: str) -> "Value | None":
        return next((value for name, value in reversed(self.pairs) if name == key), None)

    def merged(self, key: str) -> "Block":
        """Every block under `key`, as one."""
        blocks = (value for name, value in self.pairs if name == key and isinstance(value, Block))
        return Block(tuple(pair for block in blocks for pair in block.pairs))


class VariesError(InputError):
    """A value that depends on the state of a running game."""


class _Blocks(Transformer[str, Block]):
    def pair(self, parts: list[Value]) -> tuple[str, Value]:
        key, _, value = parts
        return str(key), value if isinstance(value, Block) else str(value).strip('"')

    def block(self, items: list[object]) -> Block:
        return Block(tuple(item for item in items if isinstance(item, tuple)))

    start = block


@cache
def _parsers() -> tuple[Lark, Lark]:
    return Lark(_SCRIPT, parser="lalr", transformer=_Blocks()), Lark(_FORMULA, parser="lalr")


class Scripts:
    """Script files by path, each parsed when it is first needed."""

    def __init__(self, texts: Mapping[str, str], values: list[str]) -> None:
        """`values` are the paths that may define named values; a later one overrides."""
        self._texts, self._values = texts, values
        self._parsed: dict[str, dict[str, Value]] = {}
        self._numbers: dict[tuple[str, str], float] = {}
        self._characters = 0

    def definitions(self, path: str) -> dict[str, Value]:
        if path not in self._parsed:
            self._characters += len(self._texts[path])
            if self._characters > MAX_CHARACTERS:
                raise InputError(f"Those scripts run to more than {MAX_CHARACTERS:,} characters.")
            try:
                block = _parsers()[0].parse(self._texts[path])
            except UnexpectedInput as error:
                raise InputError(
                    f"I can't read {quoted(path.rpartition('/')[2])} at line {error.line}. "
                    "Check its braces and quotes."
                ) from error
            assert isinstance(block, Block)
            self._parsed[path] = dict(block.pairs)
        return self._parsed[path]

    def number(self, value: Value, path: str) -> float:
        """The number that `value` stands for in the file at `path`."""
        try:
            return self._number(value, path, 0)
        except ZeroDivisionError:
            raise InputError("It divides by zero.") from None

    def _number(self, value: "Value | Tree[Token]", path: str, depth: int) -> float:
        if depth > _MAX_DEPTH:
            raise InputError("Its values refer to each other in a circle, or nest too deeply.")
        if isinstance(value, Block):
            total = 0.0
            for step, operand in value.pairs:
                if step in _STEPS:
                    total = _STEPS[step](total, self._number(operand, path, depth + 1))
                elif step not in {"desc", "format"}:
                    raise VariesError(f"{quoted(step)} depends on the state of the game.")
            return total
        if isinstance(value, Tree):
            if value.data == "word":
                word = str(value.children[0])
                return self._number(word if _is_number(word) else f"@{word}", path, depth + 1)
            terms = [self._number(child, path, depth + 1) for child in value.children]
            return -terms[0] if value.data == "negate" else _STEPS[value.data](*terms)
        if _is_number(value):
            return float(value)
        if (path, value) not in self._numbers:
            self._numbers[path, value] = self._number(*self._meaning(value, path), depth + 1)
        return self._numbers[path, value]

    def _meaning(self, word: str, path: str) -> tuple["Value | Tree[Token]", str]:
        """What a word is defined as, and in which file."""
        if formula := re.fullmatch(r"@\\?\[(.*)\]", word):
            try:
                if len(word) <= _MAX_FORMULA:
                    return _parsers()[1].parse(formula[1]), path
            except UnexpectedInput:
                pass
            raise InputError(f"{quoted(word)} is not arithmetic that I can read.")
        for source in [path] if word.startswith("@") else reversed(self._mentions.get(word, [])):
            if word in self.definitions(source):
                return self.definitions(source)[word], source
        if re.search("[.:]", word):
            raise VariesError(f"{quoted(word)} depends on the state of the game.")
        hint = (
            "" if word.startswith("@") else " Add the script_values file that sets it to the zip."
        )
        raise InputError(f"I found no value for {quoted(word)}.{hint}")

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        """The files that may define each name: the game has megabytes that need no parsing."""
        mentions: dict[str, list[str]] = {}
        for path in self._values:
            for name in set(re.findall(r"(?<![\w@])(\w++)\s*+=", self._texts[path])):
                mentions.setdefault(name, []).append(path)
        return mentions


def _is_number(word: str) -> bool:
    return re.fullmatch(r"[-+]?(?:[0-9]{1,12}(?:\.[0-9]*)?|\.[0-9]+)", word) is not None
