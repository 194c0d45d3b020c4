"""The best deal among given sizes, by meeting in the middle.

Every choice of units is a point in a grid with an axis for each kind. Each half of the squads is
tried in every way, keeping the best for each point; the answer is the best pair of points that fit
into the army together. The work grows with the ways to fill a squad, so this suits armies that have
few, which are the ones that make a depth-first search wander.

With 12 spears and 9 light cavalry the grid is 13 by 10. If the best two squads that use (12, 3) are
worth 50, and the best other two within (0, 6) are worth 40, that pair of points offers 90.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.scavenging.solver.packing import Deal, Ints, Pile, Slot

MAX_COUNT = 63  # of one kind: it must fit in a field of `_BITS`, below a guard bit
_BITS = 7  # so that eight kinds fit in one 64-bit integer
# A score is the worth times this, less the new kinds. Four squads have at most 32 of those, so they
# only break ties.
_KINDS = 64
_NOTHING = -(2**61)  # the score of a point that cannot be made; two still add up within 64 bits
_PAIRS_AT_ONCE = 2**18  # about 2 MB for each array


class _Squads(NamedTuple):
    counts: Ints  # a row for each kind, a column for each squad
    scores: Ints


def meet_in_middle(
    piles: Sequence[Pile], slots: Sequence[Slot], wanted: Sequence[NDArray[np.bool_]]
) -> tuple[int, Deal] | None:
    """The worth of the best deal in which each squad i has a size `wanted[i]`, and that deal."""
    army = np.array([pile.count for pile in piles])
    squads = [_squads(piles, i, slot, wanted[i]) for i, slot in enumerate(slots)]
    if not all(len(options.scores) for options in squads):
        return None
    nobody = _Squads(np.zeros((len(piles), 1), dtype=np.int64), np.zeros(1, dtype=np.int64))
    squads += [nobody] * (4 - len(slots))
    # A large squad is paired with a small one, which keeps both halves' grids small.
    inner, outer = _Half(squads[1], squads[2], army), _Half(squads[0], squads[3], army)
    if not len(inner.scores) or not len(outer.scores):
        return None

    within = inner.grid  # becomes the best that the inner half can do with at most those units
    for axis in range(len(piles)):
        # A running maximum, a layer at a time: `accumulate` is slow along such short axes.
        for fewer, more in pairwise(np.moveaxis(within[..., None], axis, 0)):
            np.maximum(more, fewer, out=more)
    left = np.minimum(army[:, None] - outer.counts, np.array(within.shape)[:, None] - 1)
    totals = outer.scores + within[tuple(left)]
    best = int(totals.argmax())
    if totals[best] < _NOTHING // 2:
        return None
    fits = (inner.counts <= left[:, best, None]).all(axis=0)
    first, last = outer.squads(best)
    chosen = [first, *inner.squads(int(np.where(fits, inner.scores, _NOTHING).argmax())), last]
    worth = -(-int(totals[best]) // _KINDS)  # rounded up, which takes the kinds out again
    return worth, tuple(zip(*chosen[: len(slots)], strict=True))


def _squads(piles: Sequence[Pile], at: int, slot: Slot, wanted: NDArray[np.bool_]) -> _Squads:
    """Every legal squad of a wanted size."""
    most = wanted.nonzero()[0].max(initial=0)
    size = people = kinds = np.zeros(1, dtype=np.int64)
    counts = np.zeros((0, 1), dtype=np.int64)
    for pile in piles:
        sizes = size[:, None] + np.arange(pile.count + 1) * pile.size
        keep = sizes <= most
        if pile is piles[-1]:
            keep &= wanted.take(sizes, mode="clip")
        before, taken = _where(keep)
        size, people = sizes[keep], people[before] + taken * pile.population
        kinds = kinds[before] + (taken > 0) * pile.new[at]
        counts = np.vstack([counts[:, before], taken])
    legal = (people >= slot.lacking) | (slot.optional & (size == 0))
    return _Squads(counts[:, legal], (slot.worth[size].astype(np.int64) * _KINDS - kinds)[legal])


def _where(grid: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """`grid.nonzero()`, which is several times slower in two dimensions."""
    return np.divmod(np.flatnonzero(grid), grid.shape[1])


class _Half:
    """The best score of two squads, for each choice of units that can make both."""

    def __init__(self, one: _Squads, other: _Squads, army: Ints) -> None:
        self._one, self._other = one, other
        shape = tuple(np.minimum(army, one.counts.max(axis=1) + other.counts.max(axis=1)) + 1)
        # With a choice packed into one integer, taking too many of a kind borrows its guard bit.
        self._fields = 1 << _BITS * np.arange(len(army))
        guards = self._fields.sum() << _BITS - 1
        spare = guards + self._fields @ (army[:, None] - one.counts)
        taken = self._fields @ other.counts
        a, b = (np.ravel_multi_index(tuple(each.counts), shape) for each in (one, other))
        grid = np.full(math.prod(shape), _NOTHING)
        rows = 1 + _PAIRS_AT_ONCE // len(taken)
        for start in range(0, len(spare), rows):
            i, j = _where((spare[start : start + rows, None] - taken) & guards == guards)
            i += start
            np.maximum.at(grid, a[i] + b[j], one.scores[i] + other.scores[j])
        points = (grid > _NOTHING).nonzero()[0]
        self.grid, self.scores = grid.reshape(shape), grid[points]
        self.counts = np.array(np.unravel_index(points, shape))

    def squads(self, index: int) -> tuple[list[int], list[int]]:
        """The two squads behind one of `scores`."""
        one, other = self._one, self._other
        rest = self._fields @ (self.counts[:, index, None] - one.counts)
        _, i, j = np.intersect1d(rest, self._fields @ other.counts, return_indices=True)
        pair = (one.scores[i] + other.scores[j]).argmax()
        return one.counts[:, i[pair]].tolist(), other.counts[:, j[pair]].tolist()
