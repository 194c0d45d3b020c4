"""Read a line of rolls, or say where the reading stopped and why."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import cast

from lark import Lark, Token, UnexpectedInput, UnexpectedToken

from engine import InputError
from engine.common.formatting import quoted
from engine.dice.notation import labels, notes
from engine.dice.notation.builder import Builder, whole
from engine.dice.notation.modifiers import MOST_DICE
from engine.dice.notation.phrases import Node, Phrases
from engine.dice.pools import Pool
from engine.dice.tree import Request, has_dice, walk

LONGEST = 1_000
MOST_SIGNS = 100
MOST_ROLLS = 100

_LONGEST_WITH_LABELS = 2 * LONGEST
_KEYBOARD = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!=", "‼": "!!"}
    | {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~"))}  # full width
    | dict.fromkeys("`\u200b\ufeff", "")
)
_SIGNS = {
    *("operation", "positive", "negative", "repeat"),
    *("brackets", "inline", "function", "braces", "listed"),
}
# What to say of the text at which the reading stopped.
_HINTS = {
    r"(?:hit|half)\b": "Damage follows an AC or a DC, as in d20+7 AC 15 hit 2d6+4.",
    r"[ad]c\b": "Put each attack or save in brackets, or write 2@(…) for two alike.",
    r"[<>=]": "For a band, write as in 2d6 in 7..9. A comparison in brackets is 1 or 0.",
    r"\d*[.,]\d": "To multiply by a fraction, write as in 2d6*3/2.",
    r"\d+\s?(?:-|\.\.|or\b|to\b)": "Write as in 2d6>=7, or 2d6 in 7..9.",
    r"\d+$|\d*\s?d\s?\d|\(": "Is a + missing? Separate rolls have a ; between them.",
    r"uo?\b": "Dice that must all differ are written as in 3d6u.",
}


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text("utf-8")
    return Lark(grammar, start="line", parser="lalr", g_regex_flags=re.IGNORECASE)


def warm_up() -> None:
    """Build the parser, and the lexers that it makes on first use."""
    parse("(2d6ro<2!kh1cs>=3 + 4dFe1mi0 * -d{1,2}!!) / d% >= 7 label; 6#4d6kh3; 2d6+1 in 7..9")
    parse("2@(d20+7 adv AC 15 hit 2d6+4 fire)>=20; {d8!,d6!}kh1>=4; max(d8,d6); d20+3 vs 15")


def parse(text: str) -> tuple[Request, ...]:
    """Each roll of a line."""
    lines = (" ".join(line.split()) for line in text.translate(_KEYBOARD).splitlines())
    text = "\n".join(filter(None, lines))
    if not text:
        raise InputError("There are no dice to roll.")
    too_long = InputError(f"A roll is at most {LONGEST:,} characters long.")
    if len(text) > _LONGEST_WITH_LABELS:
        raise too_long
    try:
        line = _parser().parse(text)
    except UnexpectedInput as error:
        raise InputError(_complaint(text, error)) from None
    if len(text) > MOST_SIGNS and _count_signs(line) > MOST_SIGNS:
        raise InputError(f"A roll has at most {MOST_SIGNS} signs and pairs of brackets.")
    requests = tuple(_requests(line, text))
    if len(text) - sum(len(request.label) + 3 for request in requests if request.label) > LONGEST:
        raise too_long
    _check_rolls(requests, text)
    return requests


def _count_signs(line: Node) -> int:
    return sum(node.data in _SIGNS for node in line.iter_subtrees())


def _requests(line: Node, text: str) -> Iterator[Request]:
    start = 0
    for child, after in zip(line.children, [*line.children[1:], None], strict=True):
        if isinstance(child, Token):
            start = child.end_pos or 0
        else:
            yield _request(
                child, text, start, after.start_pos if isinstance(after, Token) else None
            )


def _request(node: Node, text: str, start: int, end: int | None) -> Request:
    repeat, ours, versus, theirs = cast("list[Token | None]", node.children)
    phrases = Phrases(text)
    sides = [(ours, start, versus.start_pos), (theirs, versus.end_pos, end)] if versus else []
    spans = [(cast("Node", side), text[a:b]) for side, a, b in sides or [(ours, start, end)]]
    # Every phrase is moved before anything is built: in “d20 vs 15 adv” it crosses the “vs”.
    words = [phrases.gather(side) for side, _ in spans]
    request, *rivals = (
        _side(side, typed, prose, phrases)
        for (side, typed), prose in zip(spans, words, strict=True)
    )
    if repeat:
        request = replace(request, repeats=whole(repeat.rstrip("# \n")))
    if not rivals:
        return request
    rival = rivals[0]
    if request.test or rival.test:
        raise InputError(
            "Versus compares two totals, so leave out the other comparison. "
            "To count successes, write as in 10d6cs>=5."
        )
    if not has_dice(rival.term):  # a number has no name of its own
        label = ", ".join(filter(None, [request.label, rival.label]))
        request, rival = replace(request, label=label), replace(rival, label="")
    return replace(request, rival=rival, notes=request.notes + rival.notes)


def _side(node: Node, typed: str, prose: list[str], phrases: Phrases) -> Request:
    question, comment = cast("tuple[Node, Token | None]", node.children)
    if comment:
        typed = typed[: typed.rindex(comment)]
    builder = Builder()
    term = builder.build(question.children[0] if question.data == "inline" else question)
    label, unread = labels.read(prose, typed, comment or "", phrases.used)
    found = [*phrases.notes, *builder.notes, *notes.on_roll(term, typed, prose), *unread]
    return Request(term, label, tuple(found))


def _check_rolls(requests: tuple[Request, ...], text: str) -> None:
    if not all(request.repeats for request in requests):
        raise InputError("The number before a # is how many times to roll, so it is 1 or more.")
    if sum(request.repeats for request in requests) > MOST_ROLLS:
        raise InputError(f"A line has at most {MOST_ROLLS} rolls. To add rolls up, write 200@(…).")
    dice = 0
    for request in requests:
        meant_dice = len(requests) > 1 or "#" in text or labels.has_dice(request.label)
        if meant_dice and not has_dice(request.term):
            raise InputError(
                f"A roll has dice, and {quoted(str(request.term))} in {quoted(text)} has none. "
                "Square brackets hold a label. To keep dice, write as in 2d20kh1+5."
            )
        terms = walk(request.term) + (walk(request.rival.term) if request.rival else [])
        dice += sum(term.count for term in terms if isinstance(term, Pool))
    if dice > MOST_DICE:
        raise InputError(f"A roll has at most {MOST_DICE:,} dice, not {dice:,}.")


def _complaint(text: str, error: UnexpectedInput) -> str:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        missing = next((pair[1] for pair in ("()", "{}", "[]") if _unclosed(text, pair)), None)
        needed = f"a closing “{missing}”" if missing else "a number"
        return f"{quoted(text)} stops short: it needs {needed} at the end."
    at = error.pos_in_stream or 0
    # Name the whole word, though its first letters may have passed for a modifier.
    while at and text[at - 1 : at + 1].isalpha():
        at -= 1
    read, rest = text[:at], text[at:]
    if not read:
        return (
            f"I can't read {quoted(rest)} as dice. The dice come first, and any label after. "
            + labels.advice(rest)
        ).rstrip()
    hints = (hint for start, hint in _HINTS.items() if re.match(start, rest, re.IGNORECASE))
    hint = labels.advice(text) or next(hints, "")
    if labels.has_dice(rest[:4]) and re.search(r"[ad]c ?\d+ [a-z ]*$", read, re.IGNORECASE):
        hint = "Put hit or half before the damage, as in d20+7 AC 15 hit 2d6+4."
    elif labels.has_dice(rest) and re.search(r"[^\W\d]{3} $", read):
        hint += " A label that holds dice goes last, after a #."
    return f"I can't read {quoted(rest)} after {quoted(read)}. {hint.strip()}".rstrip()


def _unclosed(text: str, pair: str) -> bool:
    return text.count(pair[0]) > text.count(pair[1])
