"""How many wounds a pool of attacks makes, by generating functions.

Let `x` stand for a wound that must be saved, `y` for a critical wound that does something else or
more, and `z` for a critical hit that brings mortal wounds. One attack is then a small polynomial
that follows the attack sequence, a weapon is its A die applied to that, and a pool is the product
of its weapons. Evaluating it at roots of unity and transforming back gives every coefficient at
once: the chance of each number of each kind.

One re-rolled die splits the polynomial in two. Leaving out the term for a failure gives the part
in which no die failed. In the rest one did, and as a failure multiplies by 1, re-rolling it just
multiplies that part by one fresh roll.
"""

from collections.abc import Callable
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.dice import Distribution
from engine.warhammer.combat.rolls import Damage, DieTest, HitAndWound, MortalWounds, Shots
from engine.warhammer.profiles import NO_SAVE, Roll

Chances: TypeAlias = NDArray[np.float64]
Points: TypeAlias = Any  # where a polynomial is evaluated: a complex array, or the number 1
Terms: TypeAlias = tuple[tuple[int, float], ...]  # each value, with its chance

_NOISE = 2e-15  # ten times the rounding error that a transform leaves where a chance is zero
_SMALL = 64  # a range of counts that costs less to transform whole than to narrow
_QUICK_FACTOR = 8  # transforms are quick when their size is a multiple of this
_FEW_ROOTS = 256  # sizes up to this are common and small enough to keep


@lru_cache(maxsize=256)
def terms(roll: Roll, keeps: int = 0) -> Terms:
    """A roll's values and chances, when one under `keeps` is rolled again."""
    if not roll.dice:
        return ((roll.plus, 1.0),)
    first = tuple((Distribution.die(roll.sides).repeat(roll.dice) + roll.plus).items())
    again = sum(chance for value, chance in first if value < keeps)
    return tuple((value, chance * (again + (value >= keeps))) for value, chance in first)


@lru_cache(maxsize=64)
def mortal_terms(mortals: MortalWounds) -> Terms:
    if not mortals.trigger:
        return terms(mortals.amount)
    values, chances = zip(*terms(mortals.amount), strict=True)
    passed = Distribution.binomial(
        mortals.trigger.dice, DieTest(mortals.trigger.needs).chances()[0]
    )
    total = Distribution.of(values, weights=chances).repeat(passed)
    return tuple(total.map(lambda number: np.minimum(number, mortals.most)).items())


def mean_of(chances: Terms) -> float:
    return sum(value * chance for value, chance in chances)


def power_series(chances: Terms, z: Points) -> Points:
    """The sum of `chance * z**value`, by Horner's rule. The values rise."""
    value, total = chances[-1]
    if len(chances) == 1:
        return z**value
    for lower, chance in chances[-2::-1]:
        total, value = total * (z if value - lower == 1 else z ** (value - lower)) + chance, lower
    return total * z**value


def _attacks(shots: Shots) -> Terms:
    rolled = terms(shots.roll, shots.keeps)
    if not (shots.bonus or shots.blast):
        return rolled
    return tuple((max(1, value + shots.bonus) + shots.blast, chance) for value, chance in rolled)


class Loss(NamedTuple):
    """The chance of each number of wounds lost to one attack, were the model's unlimited."""

    chances: tuple[float, ...]
    damage: float  # the mean, before Feel No Pain
    felt: float  # and after it


@lru_cache(maxsize=512)
def loss(damage: Damage) -> Loss:
    return _loss(damage, terms(damage.roll, damage.keeps))


@lru_cache(maxsize=64)
def loss_with_spare_reroll(damage: Damage) -> tuple[Loss, Loss]:
    """The part of `loss` in which the roll stands, and the part in which a low one is re-rolled."""
    first = terms(damage.roll)
    low = {value: chance for value, chance in first if damage.keeps <= value < damage.worth_keeping}
    stands = tuple(
        (value, chance - low.get(value, 0)) for value, chance in terms(damage.roll, damage.keeps)
    )
    again = tuple((value, chance * sum(low.values())) for value, chance in first)
    return _loss(damage, stands), _loss(damage, again)


def _loss(damage: Damage, rolls: Terms) -> Loss:
    felt = (damage.feel_no_pain - 1) / 6
    chances, mean = [0.0] * (damage.most + 1), 0.0
    for rolled, chance_rolled in rolls:
        for melta, chance_melta in terms(damage.melta):
            dealt, chance = max(1, damage.modified(rolled, melta)), chance_rolled * chance_melta
            mean += chance * dealt
            for lost in range(dealt if damage.feel_no_pain == NO_SAVE else 0, dealt + 1):
                binomial = comb(dealt, lost) * felt**lost * (1 - felt) ** (dealt - lost)
                chances[lost] += chance * binomial
    return Loss(tuple(chances), mean, mean * felt)


class Volley(NamedTuple):
    """A pool's dice, up to its saves, or one part of their results.

    With a spare re-roll for the hit roll, `rerolls_hit` picks the part in which it was used, or the
    part in which it was not. None is the whole, with no such re-roll. Likewise for the wound roll.
    """

    rolls: HitAndWound
    shots: tuple[Shots, ...]
    rerolls_hit: bool | None = None
    rerolls_wound: bool | None = None

    @property
    def most_attacks(self) -> int:
        return sum(shots.most for shots in self.shots)

    @property
    def most_hits(self) -> int:
        return self.most_attacks * (1 + self.rolls.sustained.most)

    def generating(self, x: Points, y: Points = 1.0, z: Points = 1.0) -> Points:
        """The polynomial, at these points."""
        whole = self._after_hits(x, y, z, wound_may_fail=True) if self._needs_whole else None
        if self.rerolls_wound is None:
            return whole
        none_failed = self._after_hits(x, y, z, wound_may_fail=False)
        if not self.rerolls_wound:
            return none_failed
        return (whole - none_failed) * self._wound(self.rolls.wound_rolls[0].test.once(), x, y)

    @property
    def _needs_whole(self) -> bool:
        return self.rerolls_wound is not False

    def _wound(self, test: DieTest, x: Points, y: Points) -> Points:
        """One wound roll."""
        ordinary, critical = test.chances()
        fails = 1 - ordinary - critical
        if not self.rolls.counts_critical_wounds:
            return fails + (ordinary + critical) * x
        return fails + ordinary * x + critical * (x * y if self.rolls.critical_is_ordinary else y)

    def _attack(self, test: DieTest | None, hit: Points, lethal: Points, z: Points) -> Points:
        """One attack, given what a hit does and what a lethal one does, if it is taken."""
        if test is None:
            return hit
        ordinary, critical = test.chances()
        critical_hit = hit if lethal is None else lethal
        if self.rolls.sustained.most:
            critical_hit = critical_hit * power_series(terms(self.rolls.sustained), hit)
        if self.rolls.counts_critical_hits:
            critical_hit = critical_hit * z
        if critical_hit is hit:
            return (1 - ordinary - critical) + (ordinary + critical) * hit
        return (1 - ordinary - critical) + ordinary * hit + critical * critical_hit

    def _after_hits(self, x: Points, y: Points, z: Points, *, wound_may_fail: bool) -> Points:
        test, attacks = self.rolls.hit, []
        for wound in self.rolls.wound_rolls:
            hit, lethal = self._wound(wound.test, x, y), x if wound.takes_lethal else None
            if not wound_may_fail:
                hit = hit - wound.test.fails_unaided
            attacks.append((wound.chance, self._attack(test, hit, lethal, z)))
        if self.rerolls_hit is None or test is None:
            return self._pool(attacks)
        ((_, attack),) = attacks  # spare re-rolls are not offered to a random S
        none_missed = self._pool([(1.0, attack - test.fails_unaided)])
        if not self.rerolls_hit:
            return none_missed
        return (self._pool(attacks) - none_missed) * self._attack(test.once(), hit, lethal, z)

    def _pool(self, attacks: list[tuple[float, Points]]) -> Points:
        """Every weapon, each of which rolls its own random A and S."""
        total = 1.0
        for shots in self.shots:
            weapon = 0.0
            for chance, attack in attacks:
                fired = power_series(_attacks(shots), attack)
                if shots.rapid.most:
                    fired = fired * power_series(terms(shots.rapid), attack)
                weapon = fired if len(attacks) == 1 else weapon + chance * fired
            total = total * weapon**shots.weapons
        return total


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
        return volley.generating(x if share == 1 else (1 - share) + share * x, y, z)

    rolls, most = volley.rolls, volley.most_hits
    if not (rolls.counts_critical_wounds or rolls.counts_critical_hits):
        return Counts(coefficients(polynomial, most)[:, None, None])

    def likely(variable: str, counted: bool, most: int) -> NDArray[np.int64]:
        """The transform wraps round, so it need only be as wide as the likely counts."""
        if not counted or most <= _SMALL:
            return np.arange(most + 1 if counted else 1)
        chances = coefficients(lambda points: polynomial(**{variable: points}), most)
        return np.arange(np.argmax(chances > 0), len(chances))

    xs = likely("x", True, most)
    ys = likely("y", rolls.counts_critical_wounds, most)
    zs = likely("z", rolls.counts_critical_hits, volley.most_attacks)
    sizes = [_rounded_up(len(each)) if len(each) > 1 else 1 for each in (xs, ys, zs)]
    x_half = _roots(sizes[0])[: sizes[0] // 2 + 1]  # real chances need only half of one axis
    values = polynomial(x_half[:, None, None], _roots(sizes[1])[:, None], _roots(sizes[2]))
    values = np.broadcast_to(values, (len(x_half), *sizes[1:]))
    axes = [axis for axis in (2, 1) if sizes[axis] > 1] + [0]
    wrapped = np.fft.irfftn(values, [sizes[axis] for axis in axes], axes)
    chances = wrapped[(xs % sizes[0])[:, None, None], (ys % sizes[1])[:, None], zs % sizes[2]]
    chances[chances < _NOISE / _QUICK_FACTOR] = 0  # spread over more cells, each has less
    tall, wide, deep = (found.max(initial=0) + 1 for found in chances.nonzero())
    return Counts(chances[:tall, :wide, :deep].copy(), (int(xs[0]), int(ys[0]), int(zs[0])))


class Means(NamedTuple):
    attacks: float
    hits: float
    critical_hits: float
    wounds: float
    critical_wounds: float


def means(rolls: HitAndWound, shots: tuple[Shots, ...]) -> Means:
    """A pool's means, apart from any spare re-rolls."""
    attacks = sum(each.weapons * (mean_of(_attacks(each)) + each.rapid.mean) for each in shots)
    return Means(*(attacks * mean for mean in _one_attack(rolls, rolls.hit)))


def _one_attack(rolls: HitAndWound, hit: DieTest | None) -> Means:
    ordinary_hits, critical_hits = hit.chances() if hit else (1, 0)
    hits = ordinary_hits + critical_hits * (1 + rolls.sustained.mean)
    wounds = criticals = 0.0
    for test, takes_lethal, chance in rolls.wound_rolls:
        ordinary, critical = test.chances()
        lethal = critical_hits if takes_lethal else 0
        wounds += chance * (lethal + (hits - lethal) * (ordinary + critical))
        criticals += chance * (hits - lethal) * critical
    return Means(1, hits, critical_hits, wounds, criticals)


def rerolled_means(volley: Volley) -> Means:
    """What the dice re-rolled in this part add to the pool's means."""
    chance, rolls, added = float(np.real(volley.generating(1.0))), volley.rolls, np.zeros(5)
    if volley.rerolls_hit and rolls.hit:
        added += _one_attack(rolls, rolls.hit.once())._replace(attacks=0)
    if volley.rerolls_wound:
        ordinary, critical = rolls.wound_rolls[0].test.once().chances()
        added += Means(0, 0, 0, ordinary + critical, critical)
    return Means(*(chance * added).tolist())
