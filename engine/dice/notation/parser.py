"""The grammar that `/odds` and `/roll` share: Avrae's and Roll20's, where they agree."""

import re
from dataclasses import replace
from functools import cache
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from engine import InputError
from engine.common.names import quoted
from engine.dice.notation import labels
from engine.dice.notation.modifiers import Modifier, pool
from engine.dice.tree import Brackets, Negative, Operation, Pool, Request, Selector, Term, pools

MOST_DICE = 2_000
MOST_SIDES = 100_000
MOST_DIGITS = 9
MOST_SIGNS = 100
LONGEST = 1_000

_GRAMMAR = r"""
request: sum (COMPARE sum)?
?sum: product | sum (PLUS | MINUS) product -> operation
?product: signed | product (TIMES | OVER) signed -> operation
?signed: atom | PLUS signed -> positive | MINUS signed -> negative
?atom: NUMBER -> number | "(" sum ")" -> brackets | [NUMBER] "d" die modifier* -> dice

die: NUMBER -> numbered | "%" -> percentile | "f" -> fate | "{" integer ("," integer)* "}" -> custom
modifier: KEEP [NUMBER] -> keep
        | DROP NUMBER -> keep
        | CLAMP integer -> clamp
        | (REROLL | COUNT) selector
        | EXPLODE [selector]
        | BANG [NUMBER] -> bang
        | BANG_ON selector
selector: NUMBER -> face | COMPARE integer
integer: [PLUS | MINUS] NUMBER

KEEP.2: /k ?[hl]?|[dp] ?[hl]/
DROP: /(?<! )d/
CLAMP: /m[ia]/
REROLL: /r[ro]?/
COUNT: "cs"
EXPLODE: "e"
// A comparison after "!" picks the faces that explode, unless it can be the final comparison.
BANG_ON.3: /!!?(?= ?[<>]=? ?\d+ ?(?:[)<>=!kprmc]|d ?[hl]))/
BANG.2: /!!|!(?!=)/
COMPARE: /[<>!=]?=|[<>]/
NUMBER: /[0-9]+/
PLUS: "+"
MINUS: "-"
TIMES: /[*x]/
OVER: /\/\/?/
%ignore " "
"""
_KEYBOARD = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!=", "‼": "!!"}
)
_SYNONYMS = {
    "k": "kh",
    "d": "dl",
    "pl": "dl",
    "ph": "dh",
    "rr": "r",
    "==": "=",
    "x": "*",
    "//": "/",
}
_Die = tuple[str, range | tuple[int, ...]]


def _standard(token: Token) -> str:
    word = token.replace(" ", "")
    return _SYNONYMS.get(word, word)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def request(self, total: Term, sign: Token | None = None, target: Term = 0) -> Request:
        return Request(total, _standard(sign) if sign else "", target)

    def operation(self, left: Term, sign: Token, right: Term) -> Term:
        return Operation(left, _standard(sign), right)

    def positive(self, _: Token, inner: Term) -> Term:
        return inner

    def negative(self, _: Token, inner: Term) -> Term:
        return Negative(inner)

    def brackets(self, inner: Term) -> Term:
        return Brackets(inner)

    def number(self, digits: Token) -> int:
        return int(digits)

    def integer(self, sign: Token | None, digits: Token) -> int:
        return int(f"{sign or ''}{digits}")

    def dice(self, count: Token | None, die: _Die, *modifiers: Modifier) -> Pool:
        return pool(int(count or 1), *die, modifiers)

    def numbered(self, sides: Token) -> _Die:
        if int(sides) > MOST_SIDES:
            raise InputError(f"A die has at most {MOST_SIDES:,} sides, not {int(sides):,}.")
        return str(int(sides)), range(1, int(sides) + 1)

    def percentile(self) -> _Die:
        return "100", range(1, 101)

    def fate(self) -> _Die:
        return "F", range(-1, 2)

    def custom(self, *faces: int) -> _Die:
        if max(faces) - min(faces) > MOST_SIDES:
            raise InputError(f"The faces of a die must be within {MOST_SIDES:,} of each other.")
        return f"{{{','.join(map(str, faces))}}}", faces

    def modifier(self, kind: Token, selector: Selector | None) -> Modifier:
        return Modifier(_standard(kind), selector)

    def keep(self, kind: Token, number: Token | None) -> Modifier:
        return Modifier(_standard(kind), Selector("=", int(number or 1)))

    def clamp(self, kind: Token, number: int) -> Modifier:
        return Modifier(str(kind), Selector("=", number))

    def bang(self, kind: Token, face: Token | None) -> Modifier:
        return Modifier(str(kind), self.face(face) if face else None)

    def face(self, number: Token) -> Selector:
        return Selector("=", int(number))

    def selector(self, sign: Token, number: int) -> Selector:
        return Selector(_standard(sign), number)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="request", parser="lalr", transformer=_Builder())


def warm_up() -> None:
    """Build the parser, and the lexers that it makes on first use."""
    parse("(2d6ro<2!kh1cs>=3 + 4dFe1mi0 * -d{1,2}!!) / d% >= 7 label")


def parse(text: str) -> Request:
    notation, label = labels.split(text)
    notation = notation.translate(_KEYBOARD).lower().replace("=>", ">=").replace("=<", "<=")
    _check_size(notation)
    try:
        request = cast("Request", _parser().parse(notation))
    except UnexpectedInput as error:
        raise InputError(_complaint(notation, error)) from None
    dice = sum(found.count for term in (request.total, request.target) for found in pools(term))
    if dice > MOST_DICE:
        raise InputError(f"A roll has at most {MOST_DICE:,} dice, not {dice:,}.")
    return replace(request, label=label) if label else request


def _check_size(notation: str) -> None:
    if not notation:
        raise InputError("There are no dice to roll.")
    if len(notation) > LONGEST:
        raise InputError(f"A roll is at most {LONGEST:,} characters long.")
    if len(re.findall(r"[-+*x/(]", notation)) > MOST_SIGNS:
        raise InputError(f"A roll has at most {MOST_SIGNS} signs and pairs of brackets.")
    if huge := re.search(rf"\d{{{MOST_DIGITS + 1},}}", notation):
        raise InputError(f"{quoted(huge[0])} is too large: {MOST_DIGITS} digits is the most.")
    if fraction := re.search(r"\d*\.\d+", notation):
        raise InputError(f"{quoted(fraction[0])} is not a whole number. To halve a roll, use /2.")


def _complaint(notation: str, error: UnexpectedInput) -> str:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        missing = next((pair for pair in ("()", "{}") if _unclosed(notation, pair)), None)
        needed = f"a closing “{missing[1]}”" if missing else "a number"
        return f"{quoted(notation)} stops short: it needs {needed} at the end."
    at = error.pos_in_stream or 0
    # Name the whole word, though its first letters may have passed for a modifier.
    while at and notation[at - 1 : at + 1].isalpha():
        at -= 1
    read, rest = notation[:at], notation[at:]
    if not read:
        return f"I can't read {quoted(rest)} as dice. The dice come first, and any label after."
    hint = " Is a + missing?" if read.endswith(" ") and re.match(r"d? ?\d|\(", rest) else ""
    return f"I can't read {quoted(rest)} after {quoted(read)}.{hint}"


def _unclosed(notation: str, pair: str) -> bool:
    return notation.count(pair[0]) > notation.count(pair[1])


def other_readings(request: Request) -> tuple[str, ...]:
    """Where tools disagree on a notation: which reading this is, and how to spell the other."""
    notes = []
    last = request.total
    while isinstance(last, Operation):
        last = last.right
    if (
        isinstance(last, Pool)
        and isinstance(request.target, int)
        and request.sign not in ("", "!=")
    ):
        test, reach = f"{request.sign}{request.target}", max(last.faces)
        if last.spelling.endswith("!") and request.sign != "=" and request.target <= reach:
            notes.append(f"For dice that explode on {test}, write ({last}{test}).")
        if not last.success:
            notes.append(f"To count the dice that are {test} instead, write {last}cs{test}.")
        if notes:
            notes[0] = f"The {test} is about the total. {notes[0]}"
    if isinstance(last, Pool) and request.sign == "!=" and not last.explode:
        notes.append(
            f"!= means “is not”. For exploding dice that total {request.target}, "
            f"write ({last}!)={request.target}."
        )
    if strict := re.search(r"(?:ro?|e|!|cs)([<>])(-?\d+)", str(request.total)):
        sign, number = strict.groups()
        notes.append(
            f"{sign}{number} leaves out {number} itself. "
            f"To include it, as Roll20 does, write {sign}={number}."
        )
    return tuple(notes)
