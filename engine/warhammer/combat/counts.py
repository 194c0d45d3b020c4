"""How many wounds a pool of attacks makes.

Evaluating a volley's polynomial at roots of unity and transforming back gives every coefficient at
once: the chance of each number of each kind of wound.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.warhammer.combat.chances import Chances, Points
from engine.warhammer.combat.volleys import Volley

_NOISE = 2e-15  # ten times the rounding error that a transform leaves where a chance is zero
_SMALL = 64  # a range of counts that costs less to transform whole than to narrow
_QUICK_FACTOR = 8  # transforms are quick when their size is a multiple of this
_FEW_ROOTS = 256  # sizes up to this are common and small enough to keep


@lru_cache(maxsize=64)
def _few_roots(size: int) -> Points:
    return np.exp(np.arange(size) * (-2j * np.pi / size))


def _roots(size: int) -> Points:
    return _few_roots(size) if size <= _FEW_ROOTS else _few_roots.__wrapped__(size)


def _rounded_up(count: int) -> int:
    return -(-count // _QUICK_FACTOR) * _QUICK_FACTOR


def coefficients(polynomial: Callable[[Points], Points], most: int) -> Chances:
    """The chances of 0, 1, … up to the last that can be told from zero. `most` is the degree."""
    size = _rounded_up(most + 1) if most < _FEW_ROOTS else 1 << most.bit_length()
    chances = np.fft.irfft(polynomial(_roots(size)[: size // 2 + 1]), size)[: most + 1]
    chances[chances < _NOISE] = 0
    likely = chances.nonzero()[0]
    return chances[: likely[-1] + 1 if likely.size else 1]


class Counts(NamedTuple):
    """`chances[i, j, k]` is the joint chance of `fewest` plus (i, j, k) of `x`, `y` and `z`."""

    chances: Chances
    fewest: tuple[int, ...] = (0, 0, 0)


def wound_counts(volley: Volley, share: float) -> Counts:
    """An `x` counts only with the chance `share`, that its save die is low enough to matter."""
    small = volley.most_hits <= _SMALL and not volley.rolls.counts_critical_hits
    return (_wound_counts if small else _wound_counts.__wrapped__)(volley, share)


@lru_cache(maxsize=1024)
def _wound_counts(volley: Volley, share: float) -> Counts:
    def polynomial(x: Points = 1.0, y: Points = 1.0, z: Points = 1.0) -> Points:
        values = volley.generating(x if share == 1 else (1 - share) + share * x, y, z)
        return values if volley.six_to_wound is None else values + 0 * (x + y + z)  # if constant

    rolls, most = volley.rolls, volley.most_hits
    if not (rolls.counts_critical_wounds or rolls.counts_critical_hits):
        return Counts(coefficients(polynomial, most)[:, None, None])

    def likely(variable: str, counted: bool, most: int) -> range:
        """The transform wraps round, so it need only be as wide as the likely counts."""
        if not counted or most <= _SMALL:
            return range(most + 1 if counted else 1)
        chances = coefficients(lambda points: polynomial(**{variable: points}), most)
        return range(int(np.argmax(chances > 0)), len(chances))

    spans = (
        likely("x", True, most),
        likely("y", rolls.counts_critical_wounds, most),
        likely("z", rolls.counts_critical_hits, volley.most_attacks),
    )
    tall, wide, deep = (_rounded_up(len(span)) if len(span) > 1 else 1 for span in spans)
    x = _roots(tall)[: tall // 2 + 1]  # real chances need only half of one axis
    values = np.empty((len(x), wide, deep), dtype=np.complex128)
    values[:] = polynomial(x[:, None, None], _roots(wide)[:, None], _roots(deep))
    for axis in (2, 1):
        if values.shape[axis] > 1:
            values = np.fft.ifft(values, axis=axis)
    chances = np.fft.irfft(values, tall, axis=0)
    for axis, span in enumerate(spans):
        if span.start:
            chances = np.roll(chances, -span.start, axis)
    chances = chances[: len(spans[0]), : len(spans[1]), : len(spans[2])]
    chances[chances < _NOISE / _QUICK_FACTOR] = 0  # spread over more cells, each has less
    tall, wide, deep = (np.maximum.reduce(found, initial=0) + 1 for found in chances.nonzero())
    return Counts(chances[:tall, :wide, :deep].copy(), tuple(span.start for span in spans))
