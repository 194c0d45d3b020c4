"""What makes an army legal: the 8th edition's detachments, or the later editions' copy limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from engine import InputError
from engine.common.names import unknown
from engine.warhammer.units.library import Library, Unit
from engine.warhammer.units.roles import ROLE_ORDER, SLOTS, TRANSPORT

RuleSet = Literal[
    "patrol", "battalion", "brigade", "vanguard", "spearhead", "outrider", "matched", "open"
]

# The fewest and the most units in each of those slots.
_DETACHMENTS = {
    "patrol": ((1, 2), (1, 3), (0, 2), (0, 2), (0, 2), (0, 2)),
    "battalion": ((2, 3), (3, 6), (0, 6), (0, 3), (0, 3), (0, 2)),
    "brigade": ((3, 5), (6, 12), (3, 8), (3, 5), (3, 5), (0, 2)),
    "vanguard": ((1, 2), (0, 3), (3, 6), (0, 2), (0, 2), (0, 2)),
    "spearhead": ((1, 2), (0, 3), (0, 2), (0, 2), (3, 6), (0, 2)),
    "outrider": ((1, 2), (0, 3), (0, 2), (3, 6), (0, 2), (0, 2)),
}
_SMALL_GAME = 1_000


@dataclass(frozen=True, slots=True)
class Rules:
    name: str  # as in "the cheapest patrol"
    slots: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    copies: int | None = None
    one_of_each_hero: bool = True
    needs_character: bool = False
    supports_must_attach: bool = False

    def admits(self, unit: Unit) -> bool:
        if unit.only_in:
            return False
        return not self.slots or unit.role in (*self.slots, TRANSPORT)

    def most(self, unit: Unit) -> int | None:
        """How many copies of `unit` an army may have."""
        if self.one_of_each_hero and unit.has("Epic Hero"):
            return 1
        if self.copies is None:
            return None
        doubled = any(map(unit.has, ("Battleline", "Troops", TRANSPORT)))
        return self.copies * (2 if doubled else 1)


def is_character(unit: Unit) -> bool:
    return any(map(unit.has, ("Character", "Epic Hero", "HQ")))


def rules_for(
    library: Library, detachment: RuleSet | None, points: int, edition: Literal[10, 11]
) -> Rules:
    """With no `detachment`, a patrol for the 8th's roles, and matched play for the later ones."""
    roles = {unit.role for unit in library.units}
    if detachment is None:
        modern = library.source != "table" or not roles.isdisjoint(ROLE_ORDER[:2])
        if roles >= {"HQ", "Troops"} and not modern:
            detachment = "patrol"
        else:
            detachment = "matched" if any(map(is_character, library.units)) else "open"
    if detachment == "open":
        return Rules("open list", one_of_each_hero=False)
    if detachment == "matched":
        return Rules(
            f"{edition}th-edition army",
            copies=2 if edition == 11 and points <= _SMALL_GAME else 3,
            needs_character=True,
            supports_must_attach=edition == 11,
        )
    if detachment not in _DETACHMENTS:
        raise unknown(detachment, get_args(RuleSet), "detachment")
    if roles.isdisjoint(SLOTS):
        raise InputError(
            f"A {detachment} needs the 8th edition's roles, such as HQ and Troops, and that "
            "library has none. Use matched or open."
        )
    return Rules(detachment, dict(zip(SLOTS, _DETACHMENTS[detachment], strict=True)))
