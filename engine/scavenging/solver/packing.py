"""Whether whole units can make squads of exactly given sizes, and with how few kinds.

A depth-first search deals out one kind at a time. For the kinds still to deal, a table holds the
most population that any choice of them with a given size has. Each squad's remaining need, and the
sum of any of those needs, must pass that table, which ends most dead ends at once; the others are
remembered.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.scavenging.rules import Floats

Ints = NDArray[np.int64]
Counts = tuple[int, ...]  # one number for each squad
Deal = tuple[Counts, ...]  # one of those for each pile
_Picks = tuple[Counts, ...]
ANY = 99  # more kinds than all the squads could have
_NONE = -10_000  # the population of a size that cannot be made


@dataclass(frozen=True, slots=True)
class Pile:
    """The units of one kind."""

    kind: str
    size: int
    population: int
    count: int
    new: Counts  # for each squad, 1 if it has none of this kind yet

    def new_kinds(self, counts: Counts) -> int:
        return sum([new for new, n in zip(self.new, counts, strict=True) if n])


@dataclass(frozen=True, slots=True)
class Slot:
    """The place for one squad."""

    worth: Floats  # of each size that it may gain, in whole numbers
    short: int  # of a legal population
    optional: bool  # whether it may stay empty instead


class TiredError(Exception):
    """The search has done the work that it was allowed."""


class Packer:
    def __init__(self, piles: Sequence[Pile], rooms: Counts) -> None:
        """Prepare to deal `piles`, in that order, to squads no larger than `rooms`."""
        self.piles = piles
        self.stamina = 0.0
        self.stock = [sum(p.size * p.count for p in piles[at:]) for at in range(len(piles) + 1)]
        self._failed: dict[tuple[int, Counts, Counts], int] = {}

        # The tables' last entry stands for every size below zero.
        sizes = np.arange(min(self.stock[0], sum(rooms)) + 2)
        population = np.where(sizes == 0, 0, _NONE)
        kinds = np.tile(np.where(sizes == 0, 0, ANY)[: max(rooms) + 2], (len(rooms), 1))
        tables = [(population, kinds)]
        for pile in reversed(piles):
            taken = np.arange(pile.count + 1)[:, None]
            rest = np.maximum(sizes - taken * pile.size, -1)
            rest[:, -1] = -1
            population = (population[rest] + taken * pile.population).max(axis=0)
            with_pile = kinds.take(rest[:, : kinds.shape[1]], axis=1).min(axis=1)
            kinds = np.minimum(kinds, with_pile + np.array(pile.new)[:, None])
            kinds[:, -1] = ANY
            tables.insert(0, (population, kinds))
        self.population = population[:-1]
        self._population = [table.data for table, _ in tables]
        self._fewest = [[row.data for row in table] for _, table in tables]

    def _spend(self, steps: int) -> None:
        self.stamina -= steps
        if self.stamina < 0:
            raise TiredError

    def fill(self, slots: Sequence[Slot], sizes: Counts, allowed: int = ANY) -> Deal | None:
        """A deal that gives each squad its size and its population, with `allowed` new kinds."""
        self._spend(3)
        short = [slot.short if size else 0 for slot, size in zip(slots, sizes, strict=True)]
        return self._pack(0, sizes, tuple(short), allowed)

    def _pack(self, at: int, needs: Counts, short: Counts, allowed: int) -> Deal | None:
        if at == len(self.piles):
            return ()
        self._spend(1)
        if self._failed.get((at, needs, short), -1) >= allowed:
            return None
        if self._plausible(at, needs, short):
            pile = self.piles[at]
            choices = [self._choices(at, i, needs[i], short[i], allowed) for i in range(len(needs))]
            least = -((self.stock[at + 1] - sum(needs)) // pile.size)
            for picks in self._combine(choices, least, pile.count, allowed):
                _, counts, still_need, still_short = zip(*picks, strict=True)
                left = allowed if allowed == ANY else allowed - pile.new_kinds(counts)
                if (rest := self._pack(at + 1, still_need, still_short, left)) is not None:
                    return (counts, *rest)
        self._failed[at, needs, short] = allowed
        return None

    def _plausible(self, at: int, needs: Counts, short: Counts) -> bool:
        population = self._population[at]
        groups = [(0, 0)]
        for need, lack in zip(needs, short, strict=True):
            for size, people in groups[:]:
                if population[size + need] < people + lack:
                    return False
                groups.append((size + need, people + lack))
        return True

    def _choices(self, at: int, squad: int, need: int, short: int, allowed: int) -> list[Counts]:
        """What one squad may take of one pile, the most promising first.

        Each is the fewest new kinds that it leads to, the count, and the need and shortage left.
        """
        pile, fewest = self.piles[at], self._fewest[at + 1][squad]
        population = self._population[at + 1]
        size, each, new = pile.size, pile.population, pile.new[squad]
        choices: list[Counts] = []
        for n in range(min(pile.count, need // size), -1, -1):
            left, lack = need - n * size, short - n * each if short > n * each else 0
            if population[left] >= lack:
                choices.append((0 if allowed == ANY else fewest[left] + (n and new), n, left, lack))
        return choices if allowed == ANY else sorted(choices, key=lambda choice: choice[0])

    def _combine(
        self, choices: Sequence[Sequence[Counts]], least: int, most: int, allowed: int
    ) -> Iterator[_Picks]:
        """One choice for each squad, taking `least` to `most` units and `allowed` kinds in all."""
        self._spend(3)
        if not all(choices):
            return iter(())
        after = [(0, 0, 0)]  # the fewest kinds, fewest units and most units of the later squads
        for options in choices[:0:-1]:
            counts = [option[1] for option in options]
            kinds, low, high = after[0]
            after.insert(0, (kinds + options[0][0], low + min(counts), high + max(counts)))

        def extend(picks: _Picks, dealt: int, spent: int) -> Iterator[_Picks]:
            self.stamina -= 1
            kinds, low, high = after[len(picks)]
            for option in choices[len(picks)]:
                if spent + option[0] + kinds > allowed:
                    break
                if least - high <= dealt + option[1] <= most - low:
                    if len(picks) + 1 == len(choices):
                        yield (*picks, option)
                    else:
                        yield from extend((*picks, option), dealt + option[1], spent + option[0])

        return extend((), 0, 0)
