"""The exact search for the best squads, where a squad's worth depends on its size alone.

1. Rank the choices of sizes, from the best down, as if squads did not compete for units (`sizes`).
2. Try to pack each with real units (`packing`). The first that can be made is the optimum.
3. Tidy it: ask for the same worth with one kind of unit fewer, until that fails.
4. If 2 runs past its budget, units are scarce. Try it with the piles in another order, and in the
   end find the optimum outright among the sizes that could still be part of one (`meet_in_middle`).

Take 10 spears and 3 light cavalry, 490 capacity, on levels 3 and 4 at speed 1. Cut anywhere, 191
would go on level 3, but no legal squad is that small. The best legal sizes are 210 (2 spears and 2
cavalry) and 280 (8 and 1), so step 1 offers those, and step 2 finds that both can be made at once.
Step 3 asks for three kinds in place of four, and fails. 240 and 250 would need only two, but bring
less.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.scavenging.rules import UNITS
from engine.scavenging.solver.meet_in_middle import MAX_COUNT, meet_in_middle
from engine.scavenging.solver.packing import BudgetExceededError, Counts, Deal, Packer, Pile, Slot
from engine.scavenging.solver.sizes import SizeRanking

Dealt = dict[str, Counts]  # how many of each kind go to each squad

# These are tuned on the benchmark's slowest plans. With `prove`, none of them changes what a plan
# brings, only how long it takes. A grid is the number of ways to choose some of the units, which is
# what step 4 costs; a budget is in the packer's steps.
_PACKING_BUDGET = 150  # several times what an easy case takes, and about what a small step 4 does
_TIDYING_BUDGET = 500  # a millisecond or two, for what only saves the player some typing
_ROUGH_TIDYING_BUDGET = 30  # enough for one look
_SMALL_GRID = 5000  # up to here step 4 is cheap, so it also finishes a tidying that ran out
_GRID_PER_ORDER = 15_000  # the dearer step 4 is, the more orders are tried before it
_GRID_PER_STEP = 1000  # and the longer each is tried for
_FAMILIES = (25, 10, 5)  # what a unit's carrying capacity is a multiple of


def best_deal(piles: Sequence[Pile], slots: Sequence[Slot], *, prove: bool) -> Dealt | None:
    """The deal that is worth the most, with few kinds in each squad. None if no deal is legal.

    Unless asked to `prove` it, a hard case gets a deal that is only near the best.
    """
    grid = math.prod(pile.count + 1 for pile in piles)
    small = grid <= _SMALL_GRID and max(pile.count for pile in piles) <= MAX_COUNT
    packing_budget, tidying_budget = _PACKING_BUDGET, _ROUGH_TIDYING_BUDGET
    if prove:
        packing_budget += grid // _GRID_PER_STEP
        tidying_budget = _PACKING_BUDGET if small else _TIDYING_BUDGET

    rooms = tuple(len(slot.worth) - 1 for slot in slots)
    packers = (Packer(order, rooms) for order in _orders(piles)[: 1 + grid // _GRID_PER_ORDER])
    first = next(packers)
    ranking = SizeRanking(first, slots)
    for packer in itertools.chain([first], packers):
        packer.budget = packing_budget
        try:
            deal = _pack_best(packer, slots, ranking)
        except BudgetExceededError:
            continue
        if deal is None:
            return None
        packer.budget = tidying_budget
        deal, is_tidiest = _tidy(packer, slots, ranking, deal)
        if is_tidiest or not (prove and small):
            return _by_kind(packer.piles, deal)
    if prove or small:
        return _solve_outright(piles, slots, ranking)
    return _settle_first_squad(first, slots, ranking.best.sizes[0])


def _pack_best(packer: Packer, slots: Sequence[Slot], ranking: SizeRanking) -> Deal | None:
    while ranking.best.sizes:
        if deal := packer.pack(slots, ranking.best.sizes):
            return deal
        ranking.skip()
    return None


def _orders(piles: Sequence[Pile]) -> list[list[Pile]]:
    """Orders in which to deal the piles. Where the search wanders in one, it seldom does in all.

    It goes best when the later piles share a divisor, since a need that lacks it fails early. So
    kinds stay with their family, and piles with few ways to be dealt come first.
    """
    by_divisor: dict[int, list[Pile]] = {}
    for pile in sorted(piles, key=lambda pile: pile.count * math.sqrt(pile.size)):
        divisor = next(each for each in _FAMILIES if UNITS[pile.kind].carry % each == 0)
        by_divisor.setdefault(divisor, []).append(pile)
    families = sorted(by_divisor.values(), key=lambda family: sum(pile.count for pile in family))
    last_two_swapped = [*families[:-2], *reversed(families[-2:])]
    return [
        [pile for family in families for pile in family],
        [pile for family in last_two_swapped for pile in reversed(family)],
        sorted(piles, key=lambda pile: -pile.size),
    ]


def _tidy(
    packer: Packer, slots: Sequence[Slot], ranking: SizeRanking, deal: Deal
) -> tuple[Deal, bool]:
    """A deal worth as much with the fewest kinds found, and whether none can have fewer."""
    worth = ranking.best.worth
    try:
        while ranking.best.worth == worth:
            kinds = sum(map(Pile.new_kinds, packer.piles, deal))
            if not kinds:
                break
            if tidier := packer.pack(slots, ranking.best.sizes, kinds - 1):
                deal = tidier
            else:
                ranking.skip()
    except BudgetExceededError:
        return deal, False
    return deal, True


def _solve_outright(
    piles: Sequence[Pile], slots: Sequence[Slot], ranking: SizeRanking
) -> Dealt | None:
    """Admit twice as many sizes each time, until none left out could match the best deal found."""
    threshold, ceilings = ranking.best.worth, ranking.ceilings()
    descending = -np.sort(-np.concatenate(ceilings))
    descending = descending[descending > -np.inf]
    piles = sorted(piles, key=lambda pile: pile.count)
    while True:
        found = meet_in_middle(piles, slots, [ceiling >= threshold for ceiling in ceilings])
        worth = found[0] if found else -math.inf
        admitted = int((descending >= threshold).sum())
        if admitted == len(descending) or worth > descending[admitted]:
            return _by_kind(piles, found[1]) if found else None
        threshold = max(descending[min(2 * admitted, len(descending) - 1)], worth)


def _settle_first_squad(packer: Packer, slots: Sequence[Slot], size: int) -> Dealt | None:
    """Give the first squad the size that was hoped for, and solve the smaller problem left."""
    packer.budget = math.inf
    deal = packer.pack(slots, (size, *[0] * (len(slots) - 1)))
    assert deal is not None  # one squad competes with nobody
    taken = {pile.kind: counts[0] for pile, counts in zip(packer.piles, deal, strict=True)}
    left = [replace(p, count=p.count - taken[p.kind], new=p.new[1:]) for p in packer.piles]
    rest = best_deal(left, slots[1:], prove=False) if slots[1:] else dict.fromkeys(taken, ())
    if rest is None:
        return None
    return {kind: (count, *rest[kind]) for kind, count in taken.items()}


def _by_kind(piles: Sequence[Pile], deal: Deal) -> Dealt:
    return {pile.kind: counts for pile, counts in zip(piles, deal, strict=True)}
