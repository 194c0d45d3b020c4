"""Build the tree of a roll from its parse tree, with a method for each rule of the grammar."""

from dataclasses import replace
from decimal import Decimal
from typing import Any, Literal

from lark import Token, Tree

from engine import InputError
from engine.common.formatting import quoted
from engine.dice.notation import notes
from engine.dice.notation.modifiers import (
    EXPLOSIONS,
    KEEPS,
    MOST_SIDES,
    REROLLS,
    in_order,
    make_pool,
    make_scoring,
    numbered_die,
    with_phrases,
)
from engine.dice.notation.phrases import Node
from engine.dice.pools import DieType, Modifier, Pool, Selector, spell
from engine.dice.tree import (
    Band,
    Brackets,
    Check,
    Comparison,
    Function,
    Group,
    Negative,
    Operation,
    Repeat,
    RolledPool,
    Term,
    Within,
    has_dice,
    parts,
    rounded_steps,
)

MOST_DIGITS = 9

_SIGNS = {"==": "=", "=>": ">=", "=<": "<=", "<>": "!=", "x": "*", "**": "^"}
# Each other tool's spelling: our own, and the comparison that a bare number after it stands for.
_MODIFIERS = {
    "k": ("kh", "="),
    "d": ("dl", "="),
    "pl": ("dl", "="),
    "ph": ("dh", "="),
    "rr": ("r", "="),
    "ir": ("r", "<="),
    "x": ("e", "="),
    "ie": ("e", ">="),
    "xo": ("eo", "="),
    "ra": ("eo", "="),
    "min": ("mi", "="),
    "max": ("ma", "="),
    "t": ("cs", ">="),
    "cf": ("cs", "="),
    "ds": ("ds", ">="),
    "f": ("f", "<="),
    "df": ("f", "<="),
    "b": ("b", "<="),
    "s": ("sa", "="),
}
_BY_RANK = ("rol", "roh", "ral", "rah")  # Avrae's rerolls of the lowest or highest dice
_KEEP_ONE = Selector("=", 1)


def whole(digits: str) -> int:
    if len(digits) > MOST_DIGITS:
        raise InputError(f"{quoted(digits)} is too large: {MOST_DIGITS} digits is the most.")
    return int(digits)


def _sign(token: str) -> str:
    return _SIGNS.get(token.lower(), str(token))


def _terms(members: tuple[Any, ...]) -> list[Term]:
    return [member for member in members if not isinstance(member, Token)]


class Builder:
    """Each method is given its rule's parts, already built."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._has_decimals = False

    def build(self, node: Node) -> Term:
        term: Term = self._build(node)
        if self._has_decimals:
            _check_decimals(term)
        return term

    def _build(self, node: Node) -> Any:  # noqa: ANN401
        parts = [self._build(part) if isinstance(part, Tree) else part for part in node.children]
        return getattr(self, node.data)(*parts)

    # Questions

    def comparison(self, left: Term, sign: Token, right: Term) -> Term:
        return Comparison(left, _sign(sign), right)

    def alternatives(self, left: Term, sign: Token, first: Term, *bands: Any) -> Term:  # noqa: ANN401
        if isinstance(first, Negative) and isinstance(first.inner, int):
            first = -first.inner
        if not isinstance(first, int) or _sign(sign) == "!=":
            raise InputError("Write “or” between plain numbers, as in 2d6=7 or 11.")
        return self.within(left, Band.meeting(_sign(sign), first), *bands)

    def within(self, left: Term, *bands: tuple[Band, ...] | None) -> Term:
        return Within(left, tuple(band for each in bands for band in each or ()))

    def between(self, low: int, high: int | None) -> tuple[Band, ...]:
        ends = sorted((low, low if high is None else high))
        return (Band(*ends),)

    def open_band(self, sign: Token, number: int) -> tuple[Band, ...]:
        return Band.meeting(_sign(sign), number)

    def check(
        self,
        left: Term,
        name: Token,
        target: Term,
        word: Token | None,
        damage: Term | None,
        *crits: int,
    ) -> Term:
        against: Literal["AC", "DC"] = "DC" if "dc" in name.lower() else "AC"
        check = Check(left, against, target, crits[0] if crits else 20)
        if word and damage is not None:
            check = replace(check, effect="hit" if "hit" in word.lower() else "half", damage=damage)
        if against == "AC" and not check.natural:
            raise InputError(
                "An attack on an AC is one d20 and its bonuses, as in d20+7 AC 15, or "
                f"2@(d20+7 AC 15) for two. For any other roll, write {left}>={target}."
            )
        if against == "AC" and check.effect == "half":
            raise InputError("“half” is for a save, as in d20+3 DC 15 half 8d6.")
        if len(set(crits)) > 1 or not 2 <= check.critical <= 20:
            raise InputError("“crit” takes the least natural roll that is one, from 2 to 20.")
        return check

    # Arithmetic

    def operation(self, left: Term, sign: Token, right: Term) -> Term:
        if sign == "//":
            return Function("floor", Operation(left, "/", right))
        if sign.lower() == "x":
            self.notes += notes.on_times(left, right)
        return Operation(left, _sign(sign), right)

    def positive(self, _: Token, inner: Term) -> Term:
        return inner

    def negative(self, _: Token, inner: Term) -> Term:
        return Negative(inner)

    def remarked(self, term: Term, _: None) -> Term:
        return term

    def remarks(self, *_: Token) -> None:
        """`Phrases` has dealt with them."""

    def repeat(self, count: Term, inner: Term) -> Term:
        return Repeat(count, inner.inner if isinstance(inner, Brackets) else inner)

    def brackets(self, inner: Term) -> Term:
        return Brackets(inner)

    def inline(self, inner: Term) -> Term:
        return Brackets(inner)

    def number(self, digits: Token) -> int:
        return whole(digits)

    def integer(self, sign: Token | None, digits: Token) -> int:
        return -whole(digits) if sign == "-" else whole(digits)

    def decimal(self, digits: Token) -> Decimal:
        whole(digits.replace(".", ""))
        self._has_decimals = True
        return Decimal(digits)

    def function(self, word: Token, members: list[Term]) -> Term:
        name = word.lower()
        if name not in ("max", "min"):
            if len(members) > 1:
                raise InputError(f"{name} takes one roll, as in {name}(8d6/2).")
            return Function(name, members[0])
        if len(members) < 2:
            raise InputError(
                f"{name} needs two rolls or more. For one die of several, use kh1 or kl1."
            )
        keep = Modifier("kh" if name == "max" else "kl", _KEEP_ONE)
        return Group(
            tuple(members), (keep,), make_scoring([keep]), "max" if name == "max" else "min"
        )

    # Groups

    def members(self, *members: Any) -> list[Term]:  # noqa: ANN401
        return _terms(members)

    def listed(self, first: Term, _: Token, *rest: Any) -> Term:  # noqa: ANN401
        others = rest[0] if rest and isinstance(rest[0], list) else []
        modifiers = [each for each in rest if isinstance(each, Modifier)]
        self.notes += notes.on_list(modifiers)
        return self._group([first, *others], modifiers)

    def braces(self, members: list[Term], *modifiers: Modifier) -> Term:
        if len(members) > 1:
            return self._group(members, list(modifiers))
        return self.modified(Brackets(members[0]), *modifiers)

    def modified(self, brackets: Brackets, *modifiers: Modifier) -> Term:
        """Modifiers after one bracketed roll act on its dice, as in Roll20 and Avrae."""
        inner = brackets.inner
        if all(each.kind in ("sa", "sd") for each in modifiers) and not isinstance(inner, Pool):
            return brackets  # there is only one total to sort
        if isinstance(inner, Pool):
            return self._pool(inner.count, inner.die, [*inner.modifiers, *modifiers])
        if not has_dice(inner):
            self.notes += notes.on_list(modifiers)
            return self._group([inner], list(modifiers))
        if not (pools := _added_pools(inner)):
            raise InputError(
                f"I can't tell whether {quoted(spell(modifiers))} is for each die of "
                f"{quoted(str(inner))} or for its total. Write as in {{4d6 + 3d8}}kh4 for dice, "
                "or {2d6+1, d12}kh1 for totals."
            )
        return replace(self._group(list(pools), list(modifiers)), by_die=True)

    def _group(self, members: list[Term], modifiers: list[Modifier]) -> Group:
        if any(each.kind in (*REROLLS, *EXPLOSIONS, *_BY_RANK, "b") for each in modifiers):
            raise InputError("Rerolls, explosions and botches go on dice, as in {d8!, d6!}kh1.")
        ordered = in_order("{…}", _with_doubles(modifiers))
        return Group(tuple(members), ordered, make_scoring(ordered))

    # Dice

    def dice(self, count: Term | None, die: DieType | Brackets, *modifiers: Modifier) -> Term:
        count = 1 if count is None else count
        if isinstance(count, int) and isinstance(die, DieType):
            return self._pool(count, die, list(modifiers))
        if any(each.kind in ("adv", "dis", *_BY_RANK) or _is_ra(each) for each in modifiers):
            raise InputError(
                "That modifier needs a fixed number of dice. Write as in (1d4)@(d20 adv)."
            )
        return RolledPool(count, die, in_order(f"{count}d…", _with_doubles(list(modifiers))))

    def _pool(self, count: int, die: DieType, modifiers: list[Modifier]) -> Term:
        if not modifiers:
            return make_pool(count, die, ())
        if any(each.kind in _BY_RANK for each in modifiers):
            return _rerolled_by_rank(count, die, modifiers)
        if count > 1 and any(map(_is_ra, modifiers)):
            raise InputError("I read ra on one die only. To explode every die once, write 4d6eo6.")
        pool = with_phrases(
            count, die, [_with_face(each, die) for each in _with_doubles(modifiers)]
        )
        for each in modifiers:
            _check_intent(pool, each)
        self.notes += notes.on_pool(pool)
        return pool

    def numbered(self, sides: Token) -> DieType:
        return numbered_die(whole(sides))

    def percentile(self, _: Token) -> DieType:
        self.notes.append(notes.PERCENTILE)
        return DieType.numbered(100)

    def fate(self, name: Token) -> DieType:
        if name.endswith("1"):
            return DieType("F.1", (-1, 0, 0, 0, 0, 1))
        return DieType("F", range(-1, 2))

    def custom(self, *listed: Any) -> DieType:  # noqa: ANN401
        faces = tuple(face for face in listed if isinstance(face, int))
        if max(faces) - min(faces) > MOST_SIDES:
            raise InputError(f"The faces of a die must be within {MOST_SIDES:,} of each other.")
        return DieType(f"{{{','.join(map(str, faces))}}}", faces)

    def modifier(self, word: Token, argument: Selector | int | None = None) -> Modifier:
        typed = "".join(word.lower().split())
        kind, sign = (
            (typed, "=") if word.type == "BY_VALUE" else _MODIFIERS.get(typed, (typed, "="))
        )
        selector = Selector(sign, argument) if isinstance(argument, int) else argument
        if kind in (*KEEPS, *_BY_RANK):
            selector = selector or _KEEP_ONE
            if selector.number < 0:
                raise InputError("The number of dice to keep or drop is 0 or more.")
        return Modifier(kind, selector, typed)

    def tally(self, sign: Token, number: int) -> Modifier:
        return Modifier("cs", Selector(str(sign), number))

    def face(self, digits: Token) -> int:
        return whole(digits)

    def signed_face(self, number: int) -> int:
        return number

    def compared(self, sign: Token, number: int) -> Selector:
        return Selector(_sign(sign), number)


def _is_ra(modifier: Modifier) -> bool:
    return modifier.typed == "ra"


def _with_face(modifier: Modifier, die: DieType) -> Modifier:
    """Spell out the face of a bare `e` or `r`, which would take a comparison as its own."""
    faces = {"e": die.highest, "eo": die.highest, "r": die.lowest, "ro": die.lowest}
    if modifier.selector or modifier.kind not in faces:
        return modifier
    return replace(modifier, selector=Selector("=", faces[modifier.kind]))


def _with_doubles(modifiers: list[Modifier]) -> list[Modifier]:
    """Dice Maiden writes the faces that count twice as a second target: `t7 t10`."""
    targets = [index for index, each in enumerate(modifiers) if each.typed == "t"]
    if len(targets) == 2:
        modifiers[targets[1]] = replace(modifiers[targets[1]], kind="ds")
    return modifiers


def _added_pools(term: Term) -> list[Pool]:
    """The pools of a sum, if it is made only of pools whose dice can each stand alone."""
    if isinstance(term, Operation) and term.sign == "+":
        left, right = _added_pools(term.left), _added_pools(term.right)
        return left + right if left and right else []
    if not isinstance(term, Pool) or term.scoring.keeps or term.scoring.selectors or term.unique:
        return []
    return [] if term.explode and term.explosion != "same die" else [term]


def _rerolled_by_rank(count: int, die: DieType, modifiers: list[Modifier]) -> Term:
    """To reroll the lowest die is to drop it and roll another."""
    first, *others = modifiers
    if others or not first.selector:
        raise InputError("Write a reroll of the lowest die as a drop and a new die: 4d6dl1+d6.")
    fresh = min(first.selector.number, count)
    dropped = [Modifier("d" + first.kind[2], Selector("=", fresh))] if first.kind[1] == "o" else []
    return Brackets(Operation(make_pool(count, die, dropped), "+", make_pool(fresh, die, ())))


def _check_intent(pool: Pool, modifier: Modifier) -> None:
    """Refuse a spelling whose result is always 0, since something else was meant."""
    if not modifier.selector or pool.explode:
        return
    dice, number = f"{pool.count}d{pool.die.name}", modifier.selector.number
    if modifier.typed == "d" and not pool.counted:
        raise InputError(
            f"{quoted(f'{dice}d{number}')} drops every die. Write ({dice})d{number} for a rolled "
            f"number of dice, or {dice}+d{number} to add one."
        )
    if modifier.in_words and modifier.kind == "cs" and number > pool.die.highest:
        raise InputError(
            f"No die of {dice} can show {number}. For the total, write {dice}>={number}."
        )


def _check_decimals(term: Term) -> None:
    """A decimal may multiply or divide, or stand anywhere in arithmetic that is rounded once."""
    steps = rounded_steps(term)
    factors = [
        part
        for step in steps
        if isinstance(step, Operation) and step.sign in "*/"
        for part in parts(step)
    ]
    for step in steps:
        if isinstance(step, Decimal) and not any(step is factor for factor in factors):
            raise InputError(
                f"{quoted(str(step))} is not a whole number. "
                "Use it to multiply or divide, or inside floor(…), ceil(…) or round(…)."
            )
