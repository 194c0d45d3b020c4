"""From dice and the modifiers written after them to a pool that makes sense."""

from collections.abc import Sequence
from typing import NamedTuple

from engine import InputError
from engine.common.names import quoted
from engine.dice.tree import Pool, Selector

MOST_MODIFIERS = 12

# A modifier may follow one of the same or an earlier stage.
_STAGES = {"r": 0, "ro": 0, "e": 0, "!": 0, "!!": 0, "mi": 1, "ma": 1, "cs": 2}
_KEEPS = ("kh", "kl", "dh", "dl")


class Modifier(NamedTuple):
    kind: str
    selector: Selector | None  # a plain number is `=`

    @property
    def stage(self) -> int:
        return 1 if self.kind in _KEEPS else _STAGES[self.kind]

    def __str__(self) -> str:
        if self.selector is None:
            return self.kind
        sign, number = self.selector.sign, self.selector.number
        plain = sign == "=" and (self.kind in ("mi", "ma") or (number >= 0 and self.kind != "cs"))
        return f"{self.kind}{'' if plain else sign}{number}"


def pool(
    count: int, die: str, faces: range | tuple[int, ...], modifiers: Sequence[Modifier]
) -> Pool:
    """`count` dice with these `faces`, which are spelled `die`."""
    spelling = f"{count}d{die}{''.join(map(str, modifiers))}"
    if not faces:
        raise InputError(f"{quoted(spelling)} has a die with no sides.")
    if not modifiers:
        return Pool(spelling, count, faces)
    _check(f"{count}d{die}", modifiers)

    highest = Selector("=", faces[-1] if isinstance(faces, range) else max(faces))

    def selectors(*kinds: str) -> tuple[Selector, ...]:
        return tuple(selector or highest for kind, selector in modifiers if kind in kinds)

    found = Pool(
        spelling,
        count,
        faces,
        reroll=selectors("r"),
        reroll_once=selectors("ro"),
        explode=selectors("e", "!", "!!"),
        compounds=bool(selectors("!!")),
        least=next((selector.number for selector in selectors("mi")), None),
        most=next((selector.number for selector in selectors("ma")), None),
        keeps=tuple((kind, at.number) for kind, at in modifiers if at and kind in _KEEPS),
        success=next(iter(selectors("cs")), None),
    )
    if found.least is not None and found.most is not None and found.least > found.most:
        raise InputError(f"{quoted(spelling)} has its minimum above its maximum.")
    return found


def _check(dice: str, modifiers: Sequence[Modifier]) -> None:
    def spelled(order: Sequence[Modifier]) -> str:
        return quoted(dice + "".join(map(str, order)))

    if len(modifiers) > MOST_MODIFIERS:
        raise InputError(f"{spelled(modifiers)} has more than {MOST_MODIFIERS} modifiers.")
    kinds = [modifier.kind for modifier in modifiers]
    for kind in ("mi", "ma", "cs"):
        if kinds.count(kind) > 1:
            raise InputError(f"{spelled(modifiers)} has “{kind}” more than once.")
    if "!!" in kinds and ("!" in kinds or "e" in kinds):
        raise InputError(f"{spelled(modifiers)} explodes in two ways. Choose one.")
    in_order = sorted(modifiers, key=lambda modifier: modifier.stage)
    if in_order != list(modifiers):
        # Tools disagree on whether the written order matters, so neither reading is safe.
        raise InputError(
            f"Dice are rerolled and exploded first, then raised, kept or dropped, and counted "
            f"last. If that is what {spelled(modifiers)} means, write {spelled(in_order)}."
        )
