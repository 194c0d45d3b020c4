"""What a player wants in an army, wants left out, and owns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine import InputError
from engine.warhammer.units.library import Pick
from engine.warhammer.units.naming import Mention, Register


@dataclass(frozen=True, slots=True)
class Constraints:
    include: tuple[Mention, ...]
    exclude: tuple[Mention, ...]
    owned: tuple[Mention, ...]
    only_owned: bool

    def allowed(self, picks: Sequence[Pick]) -> list[Pick]:
        """The loadouts that are neither excluded nor missing from the collection."""
        out = {pick for mention in self.exclude for pick in mention.picks}
        if self.only_owned:
            out |= set(picks) - {pick for mention in self.owned for pick in mention.picks}
        return [pick for pick in picks if pick not in out]

    def copies_owned(self, pick: Pick) -> int | None:
        """Of `pick`'s unit, in all its loadouts."""
        stated = [copies(each) for each in self.owned if each.picks[0].unit is pick.unit]
        return sum(stated) if stated else pick.unit.owned

    def read_back(self) -> tuple[str, ...]:
        owned = "Owned, and nothing else" if self.only_owned else "Owned"
        lists = {"Included": self.include, "Excluded": self.exclude, owned: self.owned}
        return tuple(
            f"{heading}: {', '.join(map(describe, mentions))}."
            for heading, mentions in lists.items()
            if mentions
        )


def read_constraints(picks: Sequence[Pick], include: str, exclude: str, owned: str) -> Constraints:
    register = Register(picks)
    owned, only = re.subn(r"(?i)^\s*only\b:?|[ ,]only$", "", owned)
    constraints = Constraints(
        _totalled(register.read(include)),
        tuple(register.read(exclude, keywords=True)),
        _totalled(register.read(owned)),
        bool(only),
    )
    for mention in constraints.exclude:
        if mention.count is not None:
            raise InputError(
                f"Exclude takes names without numbers. To allow some {mention.name}, use owned."
            )
    allowed = set(constraints.allowed(picks))
    for mention in constraints.include:
        if allowed.isdisjoint(mention.picks):
            raise InputError(f"{mention.name} is included, but also excluded or not owned.")
    return constraints


def copies(mention: Mention) -> int:
    return 1 if mention.count is None else mention.count


def describe(mention: Mention) -> str:
    return mention.name if copies(mention) == 1 else f"{copies(mention)} × {mention.name}"


def _totalled(mentions: Sequence[Mention]) -> tuple[Mention, ...]:
    """A unit named twice is two copies."""
    totals: dict[str, Mention] = {}
    for mention in mentions:
        before = copies(totals[mention.name]) if mention.name in totals else 0
        totals[mention.name] = Mention(mention.name, mention.picks, before + copies(mention), False)
    return tuple(totals.values())
