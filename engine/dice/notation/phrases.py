"""Move each rule in words, such as “adv” or “drop lowest”, to the dice that it is about."""

import re
from typing import Any, cast

from lark import Token, Tree

from engine import InputError
from engine.common.formatting import quoted
from engine.dice.pools import Modifier, Selector

Node = Tree[Any]

_PROSE = ("WORD", "FIGURE", "PAUSE")
_SCOPES = ("side", "brackets", "inline", "listed", "members")
_FACE_NAMES = {"ones": "1", "twos": "2"}


class Phrases:
    """Goes through the parse tree of one roll in the order of its text."""

    def __init__(self, text: str) -> None:
        self.used: list[str] = []
        self.notes: list[str] = []
        self._text = text
        self._prose: list[str] = []
        self._scopes: list[list[Node]] = [[]]  # the dice so far, within each open bracket
        self._checks: list[Node] = []
        self._edged: list[Node] = []  # the d20s that advantage has passed over or been given to
        self._last_edged: Node | None = None

    def gather(self, side: Node) -> list[str]:
        """Move the phrases of `side`, and return each run of the words that are left."""
        self._prose = []
        self._visit(side)
        return self._prose

    def _visit(self, node: Node) -> None:
        if node.data == "remarks":
            self._remarks(cast("list[Token]", node.children))
            return
        depth = len(self._scopes)
        if node.data == "check":
            self._checks.append(node)
        if node.data in _SCOPES:
            self._scopes.append([])
        for child in list(node.children):
            if isinstance(child, Tree):
                self._visit(child)
            elif isinstance(child, Token) and child.type == "EFFECT":
                self._scopes.append([])  # words after the damage are about it first
            elif isinstance(child, Token) and child.type == "COMMA" and node.data in _SCOPES:
                self._close_scope()
                self._scopes.append([])
        if node.data == "dice":
            self._scopes[-1].append(node)
        while len(self._scopes) > depth:
            self._close_scope()

    def _close_scope(self) -> None:
        inner = self._scopes.pop()
        self._scopes[-1] += inner

    def _remarks(self, tokens: list[Token]) -> None:
        run: list[Token] = []
        for token in [*tokens, None]:
            if token is not None and token.type in _PROSE:
                run.append(token)
                continue
            if run:
                self._prose.append(self._text[run[0].start_pos : run[-1].end_pos])
                run = []
            if token is not None:
                self.used.append(token)
                self._move(token)

    def _move(self, phrase: Token) -> None:
        words = phrase.lower()
        if phrase.type == "CRITICAL":
            attacks = [check for check in self._checks if "ac" in str(check.children[1]).lower()]
            if not attacks:
                raise InputError(
                    f"{quoted(phrase)} needs an AC, as in d20+7 AC 15 hit 2d6 crit 19."
                )
            attacks[-1].children.append(_numbers(words)[0])
        elif phrase.type == "ADVANTAGE":
            kind = "dis" if "dis" in words else "adv"
            self._d20(phrase).children.append(Modifier(kind, typed=phrase, in_words=True))
        else:
            self._only_pool(phrase).children += _modifiers(phrase)

    def _d20(self, phrase: Token) -> Node:
        """The first d20 since the last such phrase, or else that phrase's own."""
        for scope in reversed(self._scopes):
            d20s = [dice for dice in scope if _is_d20(dice)]
            fresh = [dice for dice in d20s if not any(dice is seen for seen in self._edged)]
            if len(fresh) > 1:
                self.notes.append(
                    f"{quoted(phrase)} is for the first d20. For another, write as in (d20 adv)."
                )
            if fresh:
                self._edged += fresh
                self._last_edged = fresh[0]
            if d20s and self._last_edged:
                return self._last_edged
        raise InputError(
            f"{quoted(phrase)} is for a d20. For the better or worse of two other rolls, "
            "write as in max(2d6, 2d6) or min(d100, d100)."
        )

    def _only_pool(self, phrase: Token) -> Node:
        pools = next((scope for scope in reversed(self._scopes) if scope), [])
        if len(pools) != 1:
            raise InputError(
                f"I can't tell which dice {quoted(phrase)} is for. Write it as part of the roll, "
                "as in 4d6dl1, 2d6ro1, 3d6!, 10d6cs>=5 or {d8, d6}kh1."
            )
        return pools[0]


def _is_d20(dice: Node) -> bool:
    die = dice.children[1]
    return die.data == "numbered" and str(die.children[0]).lstrip("0") == "20"


def _numbers(words: str) -> list[int]:
    found = re.findall(r"\d+|ones|twos", words)
    return [int(_FACE_NAMES.get(number, number)[:10]) for number in found]


def _modifiers(phrase: Token) -> list[Modifier]:
    words = phrase.lower()
    numbers, sign = _numbers(words), "="
    match phrase.type:
        case "SELECTION":
            if len(numbers) > 1:
                raise InputError(f"{quoted(phrase)} has two numbers. Write as in 4d6kh3.")
            drops = words.startswith(("drop", "discard"))
            low = re.search("low|worst", words) or (drops and not re.search("high|best|top", words))
            kind, numbers = ("d" if drops else "k") + ("l" if low else "h"), numbers or [1]
        case "REROLLING":
            kind = "ro" if words.endswith("once") else "r"
        case "AT_LEAST":
            kind, sign = "cs", ">="
        case "BOTCHING":
            kind, sign, numbers = "b", "<=", [1]
        case _:
            return [Modifier("!", typed=phrase, in_words=True)]
    return [Modifier(kind, Selector(sign, number), phrase, in_words=True) for number in numbers]
