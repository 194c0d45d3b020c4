"""The best sizes for the squads, as if they did not compete for the same units.

A size counts if some legal squad has it, and so must the total of the squads so far. What dynamic
programming finds under those two rules is at least as good as any real plan, and is usually one.
"""

import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.scavenging.rules import Floats
from engine.scavenging.solver.packing import Counts, Ints, Packer, Slot

_Options = Iterator[tuple[float, int, float]]  # the best that it leads to, a size, and its worth


class Choice(NamedTuple):
    worth: float
    sizes: Counts


_NO_MORE = Choice(-math.inf, ())


class Sizes:
    def __init__(self, packer: Packer, slots: Sequence[Slot]) -> None:
        self._slots = slots
        population, self._width = packer.population, len(packer.population)
        self._legal = []
        for slot in slots:
            legal = population[: len(slot.worth)] >= slot.short
            legal[0] |= slot.optional
            self._legal.append(legal.nonzero()[0])
        alike = [
            (slot.worth.tobytes(), slot.short, slot.optional, [p.new[i] for p in packer.piles])
            for i, slot in enumerate(slots)
        ]
        self._twin = [False, *(a == b for a, b in itertools.pairwise(alike))]

        # _ahead[i][used]: the most that the squads after i can be worth once `used` is taken.
        owed = [0 if slot.optional else slot.short for slot in slots]
        self._ahead = np.full((len(slots), 2 * self._width), -np.inf)
        self._ahead[-1, : self._width][population >= sum(owed)] = 0
        for i in range(len(slots) - 1, 0, -1):
            possible = population >= sum(owed[:i])
            if self._width > packer.stock[0]:
                possible &= population[::-1] >= sum(owed[i:])
            best = self._totals(i).max(axis=0, initial=-np.inf)
            self._ahead[i - 1, : self._width][possible] = best[possible]
        self._choices = self._best_first()
        self.best = next(self._choices, _NO_MORE)  # of those not yet passed over

    def pass_over(self) -> None:
        self.best = next(self._choices, _NO_MORE)

    def _best_first(self) -> Iterator[Choice]:
        queue: list[tuple[float, int, Counts, float, float, _Options]] = []

        def offer(before: Counts, worth: float, options: _Options) -> None:
            bound, size, gain = next(options, (-math.inf, 0, 0))
            if bound > -math.inf:
                rank = (-worth - bound, -len(before), (*before, size))
                heapq.heappush(queue, (*rank, worth, gain, options))

        offer((), 0, self._options(()))
        while queue:
            _, _, sizes, worth, gain, siblings = heapq.heappop(queue)
            if len(sizes) == len(self._slots):
                yield Choice(worth + gain, sizes)
            else:
                offer(sizes, worth + gain, self._options(sizes))
            offer(sizes[:-1], worth, siblings)

    def ceilings(self) -> list[Floats]:
        """For each squad and size, the most that a plan which includes it can be worth."""
        ceilings = []
        behind = np.where(np.arange(self._width) == 0, 0, -np.inf)
        for i, (slot, sizes) in enumerate(zip(self._slots, self._legal, strict=True)):
            ceilings.append(np.full(len(slot.worth), -np.inf))
            ceilings[i][sizes] = (self._totals(i) + behind).max(axis=1)
            padded = np.append(np.full(self._width, -np.inf), behind)
            earlier = self._shifted(padded, self._width - sizes) + slot.worth[sizes, None]
            behind = earlier.max(axis=0, initial=-np.inf)
        return ceilings

    def _totals(self, i: int) -> Floats:
        """What squad i and those after it can be worth, by its size and by what is taken before."""
        sizes = self._legal[i]
        totals = self._shifted(self._ahead[i], sizes)
        totals += self._slots[i].worth[sizes, None]
        return totals

    def _shifted(self, row: Floats, starts: Ints) -> Floats:
        """A stretch of `row` from each of `starts`."""
        windows: Floats = np.ndarray((self._width + 1, self._width), float, row, 0, row.strides * 2)
        return windows[starts]

    def _options(self, before: Counts) -> _Options:
        at = len(before)
        sizes = self._legal[at]
        if self._twin[at]:  # twins may as well come largest first
            sizes = sizes[sizes <= before[-1]]
        worth = self._slots[at].worth[sizes]
        bounds = worth + self._ahead[at, sum(before) :][sizes]
        for i in (-bounds).argsort():
            yield bounds.item(i), sizes.item(i), worth.item(i)
