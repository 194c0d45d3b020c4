"""How many wounds a pool of attacks makes, by generating functions.

Let `x` stand for a wound that must be saved and `y` for a critical wound that brings mortal wounds.
One attack is then a small polynomial that follows the attack sequence, a weapon is its A die
applied to that, and a pool is the product of its weapons. Evaluating it at roots of unity and
transforming back gives every coefficient at once: the chance of each number of either kind.
"""

from collections.abc import Callable
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.dice import Distribution
from engine.warhammer.combat.sequence import Damage, Pool, Profile, Shots, Test
from engine.warhammer.profiles import NO_SAVE, Roll

Chances: TypeAlias = NDArray[np.float64]
Points: TypeAlias = Any  # where a polynomial is evaluated: a complex array, or the number 1
Terms: TypeAlias = tuple[tuple[int, float], ...]  # each value, with its chance

NOISE = 2e-15  # what a transform leaves where the chance is zero
_SMALL = 64  # a range of counts not worth narrowing


@lru_cache(maxsize=256)
def terms(roll: Roll) -> Terms:
    if not roll.dice:
        return ((roll.plus, 1.0),)
    return tuple((Distribution.die(roll.sides).repeat(roll.dice) + roll.plus).items())


def power_series(chances: Terms, z: Points) -> Points:
    """The sum of `chance * z**value`, by Horner's rule. The values rise."""
    value, total = chances[-1]
    if len(chances) == 1:
        return z**value
    for lower, chance in chances[-2::-1]:
        total, value = total * (z if value - lower == 1 else z ** (value - lower)) + chance, lower
    return total * z**value


def _attacks(shots: Shots) -> Terms:
    if not (shots.bonus or shots.blast):
        return terms(shots.roll)
    return tuple((max(1, a + shots.bonus) + shots.blast, p) for a, p in terms(shots.roll))


class Loss(NamedTuple):
    """The chance of each number of wounds lost to one attack, were the model's unlimited."""

    chances: tuple[float, ...]
    damage: float  # the mean, before Feel No Pain
    felt: float  # and after it


@lru_cache(maxsize=256)
def loss(damage: Damage) -> Loss:
    felt = (damage.feel_no_pain - 1) / 6
    chances, mean = [0.0] * (damage.most + 1), 0.0
    for rolled, p in terms(damage.roll):
        for melta, q in terms(damage.melta):
            dealt = max(1, damage.modified(rolled, melta))
            mean += p * q * dealt
            for lost in range(dealt if damage.feel_no_pain == NO_SAVE else 0, dealt + 1):
                chances[lost] += (
                    p * q * comb(dealt, lost) * felt**lost * (1 - felt) ** (dealt - lost)
                )
    return Loss(tuple(chances), mean, mean * felt)


def wound_tests(profile: Profile, toughness: int) -> dict[Test, float]:
    """The chance of each wound roll that a weapon may need. There is one unless its S is random."""
    tests: dict[Test, float] = {}
    for strength, chance in terms(profile.strength):
        test = profile.wound(strength, toughness)
        tests[test] = tests.get(test, 0) + chance
    return tests


def _one_attack(profile: Profile, test: Test, x: Points, y: Points) -> Points:
    ordinary, critical = test.chances()
    if profile.has_mortals:
        hit = (1 - ordinary - critical) + ordinary * x
        hit = hit + critical * (y if profile.devastating else x * y)
    else:
        hit = (1 - ordinary - critical) + (ordinary + critical) * x
    if profile.hit is None:
        return hit
    ordinary, critical = profile.hit.chances()
    if not (profile.lethal or profile.sustained.most):
        return (1 - ordinary - critical) + (ordinary + critical) * hit
    critical_hit = x if profile.takes_lethal(test) else hit
    if profile.sustained.most:
        critical_hit = critical_hit * power_series(terms(profile.sustained), hit)
    return (1 - ordinary - critical) + ordinary * hit + critical * critical_hit


def generating(pool: Pool, toughness: int, x: Points, y: Points) -> Points:
    """The pool's polynomial. Each weapon rolls its own random A and S."""
    profile, total = pool.profile, 1.0
    tests = wound_tests(profile, toughness)
    attacks = [(chance, _one_attack(profile, test, x, y)) for test, chance in tests.items()]
    for shots in pool.shots:
        weapon = 0.0
        for chance, attack in attacks:
            volley = power_series(_attacks(shots), attack)
            if shots.rapid.most:
                volley = volley * power_series(terms(shots.rapid), attack)
            weapon = volley if len(attacks) == 1 else weapon + chance * volley
        total = total * weapon**shots.count
    return total


@lru_cache(maxsize=16)
def _few_roots(size: int) -> Points:
    return np.exp(np.arange(size) * (-2j * np.pi / size))


def _roots(size: int) -> Points:
    return _few_roots(size) if size <= 256 else _few_roots.__wrapped__(size)


def _padded(count: int) -> int:
    return -(-count // 8) * 8 if count <= 256 else 1 << (count - 1).bit_length()


def coefficients(polynomial: Callable[[Points], Points], most: int) -> Chances:
    """The chances of 0, 1, … up to the last that can be told from zero. `most` is the degree."""
    size = _padded(most + 1)
    chances = np.fft.irfft(polynomial(_roots(size)[: size // 2 + 1]), size)[: most + 1]
    chances[chances < NOISE] = 0
    return chances[: chances.nonzero()[0][-1] + 1]


def most_hits(pool: Pool) -> int:
    return sum(shots.most for shots in pool.shots) * (1 + pool.profile.sustained.most)


def wound_counts(pool: Pool, toughness: int, share: float) -> tuple[Chances, int, int]:
    """The joint chances of the numbers of `x` (rows) and `y`, and the first of each.

    An `x` counts only with the chance `share`, that its save die is low enough to matter.
    """

    def polynomial(x: Points, y: Points) -> Points:
        return generating(pool, toughness, x if share == 1 else (1 - share) + share * x, y)

    most = most_hits(pool)
    if not pool.profile.has_mortals:
        return coefficients(lambda x: polynomial(x, 1.0), most)[:, None], 0, 0
    rows = columns = np.arange(most + 1)
    if most > _SMALL:
        # The transform wraps round, so it need only be as wide as the likely counts.
        rows = _likely(coefficients(lambda x: polynomial(x, 1.0), most))
        columns = _likely(coefficients(lambda y: polynomial(1.0, y), most))
    height, width = (-(-len(side) // 8) * 8 for side in (rows, columns))
    values = polynomial(_roots(height)[:, None], _roots(width)[: width // 2 + 1])
    chances = np.fft.irfft2(values, (height, width))[(rows % height)[:, None], columns % width]
    chances[chances < NOISE / 8] = 0
    tall, wide = (found.max() + 1 for found in chances.nonzero())
    return chances[:tall, :wide], int(rows[0]), int(columns[0])


def _likely(chances: Chances) -> NDArray[np.int64]:
    return np.arange(chances.nonzero()[0][0], len(chances))


class Means(NamedTuple):
    attacks: float
    hits: float
    wounds: float
    critical_wounds: float


def means(pool: Pool, toughness: int) -> Means:
    profile = pool.profile
    attacks = sum(
        shots.count * (sum(a * p for a, p in _attacks(shots)) + shots.rapid.mean)
        for shots in pool.shots
    )
    ordinary_hits, critical_hits = profile.hit.chances() if profile.hit else (1, 0)
    hits = ordinary_hits + critical_hits * (1 + profile.sustained.mean)
    wounds = criticals = 0.0
    for test, chance in wound_tests(profile, toughness).items():
        ordinary, critical = test.chances()
        lethal = critical_hits if profile.takes_lethal(test) else 0
        wounds += chance * (lethal + (hits - lethal) * (ordinary + critical))
        criticals += chance * (hits - lethal) * critical
    return Means(attacks, attacks * hits, attacks * wounds, attacks * criticals)
