"""The exact search for the best squads, where a squad's worth depends on its size alone.

`sizes` lists the squads' sizes from the best down, as if they did not compete for units, so the
first that `packing` can really make is the optimum. That nearly always takes a try or two. When it
takes long, units are scarce, and `halves` finds the optimum outright among the sizes that could
still be part of one.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.scavenging.rules import UNITS
from engine.scavenging.solver.meet_in_middle import MAX_COUNT, best_halves
from engine.scavenging.solver.packing import Counts, Deal, Packer, Pile, Slot, TiredError
from engine.scavenging.solver.sizes import Sizes

Dealt = dict[str, Counts]  # how many of each kind go to each squad

# In the packer's steps, which take a few microseconds each.
_PATIENCE = 150
_TIDYING = 500
_QUICK_TIDYING = 30
# In choices of units: the product of each kind's count plus one.
SMALL_GRID = 5000
_GRID_FOR_AN_ORDER = (
    15_000  # the larger the grid, the dearer `halves`, and the longer it is put off
)
_GRID_FOR_A_STEP = 1000


def best_deal(piles: Sequence[Pile], slots: Sequence[Slot], *, prove: bool) -> Dealt | None:
    """The deal that is worth the most, with few kinds in each squad. None if no deal is legal.

    Unless asked to `prove` it, a hard case gets a deal that is only near the best.
    """
    grid = math.prod(pile.count + 1 for pile in piles)
    small = grid <= SMALL_GRID and max(pile.count for pile in piles) <= MAX_COUNT
    rooms = tuple(len(slot.worth) - 1 for slot in slots)
    packers = (Packer(order, rooms) for order in _orders(piles)[: 1 + grid // _GRID_FOR_AN_ORDER])
    first = next(packers)
    sizes = Sizes(first, slots)
    for packer in itertools.chain([first], packers):
        packer.stamina = _PATIENCE + prove * (grid // _GRID_FOR_A_STEP)
        try:
            deal = _first_made(packer, slots, sizes)
        except TiredError:
            continue
        if deal is None:
            return None
        packer.stamina = _QUICK_TIDYING if not prove else _PATIENCE if small else _TIDYING
        deal, tidiest = _tidy(packer, slots, sizes, deal)
        if tidiest or not (prove and small):
            return _by_kind(packer.piles, deal)
    if prove or small:
        return _outright(piles, slots, sizes)
    return _first_squad_first(first, slots, sizes.best.sizes[0])


def _first_made(packer: Packer, slots: Sequence[Slot], sizes: Sizes) -> Deal | None:
    while sizes.best.sizes:
        if deal := packer.fill(slots, sizes.best.sizes):
            return deal
        sizes.pass_over()
    return None


def _orders(piles: Sequence[Pile]) -> list[list[Pile]]:
    """Orders in which to deal the piles. Where the search wanders in one, it seldom does in all.

    It goes best when the later piles share a divisor, since a need that lacks it fails early. So
    kinds stay with their family: those that carry a multiple of 25, then of 10, and swordsmen.
    """
    families: dict[int, list[Pile]] = {}
    for pile in sorted(piles, key=lambda pile: pile.count * math.sqrt(pile.size)):
        carry = UNITS[pile.kind].carry
        families.setdefault(next(d for d in (25, 10, 5) if carry % d == 0), []).append(pile)
    ranked = sorted(families.values(), key=lambda family: sum(pile.count for pile in family))
    return [
        [pile for family in ranked for pile in family],
        [pile for family in (*ranked[:-2], *ranked[:-3:-1]) for pile in reversed(family)],
        sorted(piles, key=lambda pile: -pile.size),
    ]


def _tidy(packer: Packer, slots: Sequence[Slot], sizes: Sizes, deal: Deal) -> tuple[Deal, bool]:
    """A deal worth as much with the fewest kinds found, and whether none can have fewer."""
    worth = sizes.best.worth
    try:
        while sizes.best.worth == worth and (kinds := sum(map(Pile.new_kinds, packer.piles, deal))):
            if tidier := packer.fill(slots, sizes.best.sizes, kinds - 1):
                deal = tidier
            else:
                sizes.pass_over()
    except TiredError:
        return deal, False
    return deal, True


def _outright(piles: Sequence[Pile], slots: Sequence[Slot], sizes: Sizes) -> Dealt | None:
    """Admit ever more sizes, until none left out could match the best deal among those in."""
    hope, ceilings = sizes.best.worth, sizes.ceilings()
    ranked = -np.sort(-np.concatenate(ceilings))
    ranked = ranked[ranked > -np.inf]
    piles = sorted(piles, key=lambda pile: pile.count)
    while True:
        found = best_halves(piles, slots, [ceiling >= hope for ceiling in ceilings])
        admitted = int((ranked >= hope).sum())
        if admitted == len(ranked) or (found and found[0] > ranked[admitted]):
            return _by_kind(piles, found[1]) if found else None
        hope = max(ranked[min(2 * admitted, len(ranked) - 1)], found[0] if found else -math.inf)


def _first_squad_first(packer: Packer, slots: Sequence[Slot], size: int) -> Dealt | None:
    """Give the first squad the size that was hoped for, and solve the smaller problem left."""
    packer.stamina = math.inf
    deal = packer.fill(slots, (size, *[0] * (len(slots) - 1)))
    assert deal is not None  # one squad competes with nobody
    taken = {pile.kind: counts[0] for pile, counts in zip(packer.piles, deal, strict=True)}
    left = [replace(p, count=p.count - taken[p.kind], new=p.new[1:]) for p in packer.piles]
    rest = best_deal(left, slots[1:], prove=False) if slots[1:] else dict.fromkeys(taken, ())
    if rest is None:
        return None
    return {kind: (count, *rest[kind]) for kind, count in taken.items()}


def _by_kind(piles: Sequence[Pile], deal: Deal) -> Dealt:
    return {pile.kind: counts for pile, counts in zip(piles, deal, strict=True)}
