"""The points manual, as BSData transcribes it: prices by size and by copy, and who leads whom."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import yaml

from engine import InputError
from engine.common import files
from engine.warhammer.importing.battlescribe import Node, items, well_formed
from engine.warhammer.units.library import MAX_PRICES, Attachment
from engine.warhammer.units.naming import name_key

MAX_BYTES = 500_000  # ten times the largest real one
_MAX_DEPTH = 20
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, slots=True)
class Listing:
    """One unit's entry. `sizes` pairs a number of models with its price for each copy."""

    sizes: tuple[tuple[int, tuple[int, ...]], ...]
    wargear: Mapping[str, int]
    attaches_as: Attachment | None
    bodyguards: tuple[str, ...]

    def prices(self, models: int, near: int) -> tuple[int, ...] | None:
        """The prices of the smallest listed size that holds `models`.

        Two make-ups of one size are told apart by which is `near` the catalogue's price.
        """
        fits = [(size, abs(by_copy[0] - near), by_copy) for size, by_copy in self.sizes]
        return min((fit for fit in fits if fit[0] >= models), default=(0, 0, None))[2]


@dataclass(frozen=True, slots=True)
class Manual:
    version: str
    listings: Mapping[str, Listing]  # by `name_key`

    def find(self, name: str) -> Listing | None:
        return self.listings.get(name_key(name)) or self.listings.get(name_key(f"Chaos {name}"))


def read_manual(data: bytes) -> Manual:
    if len(data) > MAX_BYTES:
        raise InputError(f"That points manual is over {MAX_BYTES // 1000} kB, the most I read.")
    text = files.decode(data)
    with well_formed("points manual"):
        try:
            _check_plain(text)
            document = yaml.load(text, _LOADER)
        except yaml.YAMLError as error:
            raise ValueError from error
        listings: dict[str, Listing] = {}
        for unit in document["units"]:  # a second entry of one name is its price as an ally
            listings.setdefault(name_key(unit["name"]), _listing(unit))
        return Manual(str(document.get("version", ""))[:20], listings)


def _check_plain(text: str) -> None:
    """Refuse aliases, which multiply, and deep nesting, which overflows the C parser's stack."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            raise ValueError


def _listing(unit: Node) -> Listing:
    tiers = {int(re.findall(r"\d+", tier["range"])[0]): tier["costs"] for tier in unit["pricing"]}
    by_copy = [
        tiers[max(first for first in tiers if first <= copy)]
        for copy in range(1, min(max(tiers), MAX_PRICES) + 1)
    ]
    return Listing(
        sizes=tuple(
            (int(rows[0]["models"]), tuple(int(row["points"]) for row in rows))
            for rows in zip(*by_copy, strict=True)
            if not rows[0].get("addon")
        ),
        wargear={name_key(row["item"]): int(row["points"]) for row in items(unit, "wargear")},
        attaches_as=unit["role"] if unit.get("role") in ("leader", "support") else None,
        bodyguards=tuple(map(str, items(unit, "attachTo"))),
    )
