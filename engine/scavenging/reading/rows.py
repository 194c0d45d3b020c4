"""Rows of troops copied from the game. Its headers are icons, so a row is only numbers."""

import re
from collections.abc import Sequence
from itertools import product

from engine import InputError
from engine.common import numbers
from engine.scavenging.rules import UNITS, World

COORDINATES = re.compile(r"\((\d{1,3}\|\d{1,3})\)(?:\s{0,9}[KCN]\d{1,2}\b)?")
OVERVIEW_COLUMNS = range(9, 14)
SCREEN_COLUMNS = range(5, 9)
_OVERVIEW = (
    *("spear", "sword", "axe", "archer", "spy", "light", "marcher", "heavy"),
    *("ram", "catapult", "knight", "snob", "militia"),
)
_CELL = re.compile(r"[^\s;]+(?:\u202f\d{3}\b)*")
_NUMERIC = re.compile(r"[-−(]?\d")


def first_numbers(text: str) -> list[str]:
    """The cells of the first run of numbers in `text`, after any label such as `your own`."""
    cells: list[str] = []
    for cell in _CELL.finditer(text):
        if _NUMERIC.match(cell[0]):
            cells.append(cell[0].strip("(),"))
        elif cells:
            break
    return cells


def read_row(cells: Sequence[str], world: World) -> dict[str, int]:
    """The units in a row of the troops overview or the scavenging screen."""
    counts = [numbers.whole(cell) for cell in cells]
    layouts = _layouts(len(counts))
    if not layouts:
        raise InputError(
            f"A row from the game has 5 to 13 numbers, and this has {len(counts)}. "
            "Name the units instead, as in “40 spear, 20 lc”, or give “capacity 5000”."
        )
    for kind, known in (("archer", world.archers), ("knight", world.paladin)):
        layouts = [layout for layout in layouts if (kind in layout) is known] or layouts
    first, *others = (
        {kind: count for kind, count in zip(layout, counts, strict=True) if count}
        for layout in layouts
    )
    if any(first.get(kind) != other.get(kind) for other in others for kind in UNITS):
        doubt = "archers, or a paladin and militia" if len(counts) == 11 else "a paladin or militia"
        raise InputError(
            f"A row of {len(counts)} numbers is ambiguous: this world may have {doubt}. Name the "
            "units, or have an admin give /world set its archers and paladin options."
        )
    return {kind: n for kind, n in first.items() if all(other.get(kind) == n for other in others)}


def _layouts(columns: int) -> list[tuple[str, ...]]:
    every = _OVERVIEW if columns in OVERVIEW_COLUMNS else tuple(UNITS)
    extras: list[list[tuple[str, ...]]] = [
        [(), group] for group in (("archer", "marcher"), ("knight",), ("militia",))
    ]
    layouts = (
        tuple(kind for kind in every if not any(kind in group for group in absent))
        for absent in product(*extras)
    )
    return list(dict.fromkeys(layout for layout in layouts if len(layout) == columns))
