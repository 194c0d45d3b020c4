"""The exact distribution of one pool of dice, with its modifiers.

Rerolls only change the chance of each face. Exploding dice are two pools in one: `count` throws
that end a run, and a negative-binomial number of throws that explode. That number is the one thing
that is ever cut short. With `!!` each run is one die; with `!` every throw is its own.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaln

from engine import InputError
from engine.common.names import quoted
from engine.dice.chances import FLOOR, Chances, Values
from engine.dice.distribution import Distribution
from engine.dice.exact.plans import ENDLESS, LARGEST, Plan, Planner, Span
from engine.dice.tree import Pool, selected

CUT = 1e-18  # for one pool or one compounding die, so a whole roll leaves out under 1e-14
_MOST_EXPLOSIONS = 20_000


class Estimate(NamedTuple):
    plan: Plan
    beyond: Span | None = None  # holds every total of the rolls that were cut short

    @property
    def reach(self) -> Span:
        return self.plan.span.union(self.beyond)


class Throw(NamedTuple):
    """One throw after its rerolls: the faces, highest first, and the chance of each."""

    faces: Values
    chances: Chances

    def only(self, which: np.typing.NDArray[np.bool_] | slice) -> "Throw":
        return Throw(self.faces[which], self.chances[which])

    def distribution(self, score: Callable[[Values], Values] = np.asarray) -> Distribution:
        return Distribution.of(score(self.faces), weights=self.chances)


def estimate(pool: Pool, planner: Planner) -> Estimate:
    planner.spend(0, 4 * len(pool.faces))
    throw = _throw(pool)
    exploding = selected(throw.faces, pool.explode)
    if exploding.all():
        raise InputError(f"{quoted(str(pool))} never ends: every face explodes.")
    if not (pool.count and exploding.any()):
        return Estimate(_plain(pool, throw, planner))
    again, ending = throw.only(exploding), throw.only(~exploding)
    if pool.compounds and (pool.keeps or pool.success or (pool.least, pool.most) != (None, None)):
        return _compounded(pool, again, ending, planner)
    if pool.keeps:
        return _exploded_and_kept(pool, throw, planner)
    return _runs(pool.count, again, ending, pool.score, planner)


def _throw(pool: Pool) -> Throw:
    if isinstance(pool.faces, range):
        faces = np.arange(pool.faces[-1], pool.faces[0] - 1, -1, dtype=np.int64)
        throw = Throw(faces, np.ones(len(faces)))
    else:
        faces, copies = np.unique(pool.faces, return_counts=True)
        throw = Throw(faces[::-1], copies[::-1].astype(np.float64))
    if pool.reroll:
        throw = throw.only(~selected(throw.faces, pool.reroll))
        if not len(throw.faces):
            raise InputError(f"{quoted(str(pool))} never ends: every face is rerolled.")
    chances = throw.chances / throw.chances.sum()
    if pool.reroll_once:
        once = selected(throw.faces, pool.reroll_once)
        chances = chances * (~once + chances[once].sum())
    return Throw(throw.faces, chances)


def _plain(pool: Pool, throw: Throw, planner: Planner) -> Plan:
    return planner.ranked(pool.score(throw.faces), throw.chances, pool.count, pool.kept(pool.count))


def _explosions(runs: int, again: Throw, *, at_least: int = 0) -> Distribution:
    """How many throws explode in `runs` runs. The last value stands for all from there up."""
    p = float(again.chances.sum())
    most = 32
    while betainc(most, runs, p) >= CUT:  # the chance of `most` or more
        most *= 2
        if most > _MOST_EXPLOSIONS:
            raise InputError("Those dice explode too often to work out exactly.")
    tails = betainc(np.arange(1, max(most, at_least) + 1), runs, p)
    most = max(int(np.argmax(tails < CUT)) + 1, at_least)
    some = np.arange(most)
    logs = some * np.log(p) + runs * np.log1p(-p) - np.log(some + runs) - betaln(runs, some + 1)
    return Distribution(np.maximum(np.append(np.exp(logs), tails[most - 1]), FLOOR))


def _runs(
    runs: int, again: Throw, ending: Throw, score: Callable[[Values], Values], planner: Planner
) -> Estimate:
    """The sum of every throw in `runs` runs."""
    explosions = _explosions(runs, again)
    ends = planner.repeat(planner.known(ending.distribution(score)), runs)
    extra = planner.known(again.distribution(score))
    if extra.outcomes == 1:
        extras = planner.combine(extra, "*", planner.known(explosions))
    else:
        extras = planner.compound(extra, explosions)
    beyond = extra.span.apply("*", Span(explosions.maximum, ENDLESS)).apply("+", ends.span)
    return Estimate(planner.combine(ends, "+", extras), beyond)


def _compounded(pool: Pool, again: Throw, ending: Throw, planner: Planner) -> Estimate:
    """`!!` where each die matters: a plain pool of dice whose faces are whole runs."""
    run = _runs(1, again, ending, np.asarray, planner)
    die = run.plan.distribution
    plan = _plain(
        pool, Throw(die.values[::-1], die.chances[::-1]).only(die.chances[::-1] > 0), planner
    )

    # A score is least and greatest at the ends of a die's reach, or beside a success's number.
    near = [pool.success.number + step for step in (-1, 0, 1)] if pool.success else []
    low, high = max(run.reach.low, -LARGEST), min(run.reach.high, LARGEST)
    scores = pool.score(np.clip([low, high, *near], low, high))
    ends = [score if abs(score) < LARGEST else score * ENDLESS for score in scores.tolist()]
    size = len(pool.kept(pool.count))
    return Estimate(plan, Span(min(ends) * size, max(ends) * size))


def _exploded_and_kept(pool: Pool, throw: Throw, planner: Planner) -> Estimate:
    """`!` with keep or drop. Faces fall into bands that do or do not explode, in rank order.

    Once it is known how many dice are in each band, each band is a plain pool of its own.
    """
    exploding = selected(throw.faces, pool.explode)
    edges = [0, *(np.flatnonzero(np.diff(exploding)) + 1).tolist(), len(exploding)]
    bands = [throw.only(slice(*ends)) for ends in pairwise(edges)]
    masses = [float(band.chances.sum()) for band in bands]

    @cache
    def within(band: int, dice: int, kept: range) -> Plan:
        return planner.ranked(pool.score(bands[band].faces), bands[band].chances, dice, kept)

    @cache
    def onwards(band: int, own: int, others: int, kept: range) -> Plan:
        """From `band` down, with `own` dice left of its kind, and `others` of the other."""
        if band == len(bands) - 1 or not kept:
            return within(band, own, kept)
        share = masses[band] / sum(masses[band::2])
        cases = []
        for dice, chance in Distribution.binomial(own, share).items() if share < 1 else [(own, 1)]:
            here = within(band, dice, range(min(kept.start, dice), min(kept.stop, dice)))
            left = range(max(kept.start - dice, 0), max(kept.stop - dice, 0))
            rest = onwards(band + 1, others, own - dice, left)
            cases.append((chance, planner.combine(here, "+", rest)))
        return planner.mixture(cases)

    # Enough explosions to fill every rank named, so that more of them reach no new total.
    again = throw.only(exploding)
    named = sum(number for _, number in pool.keeps)
    if named > _MOST_EXPLOSIONS:
        raise InputError(f"{quoted(str(pool))} keeps or drops too many dice.")
    cases = []
    for extra, chance in _explosions(pool.count, again, at_least=named).items():
        own, others = (extra, pool.count) if exploding[0] else (pool.count, extra)
        cases.append((chance, onwards(0, own, others, pool.kept(pool.count + extra))))
    plan = planner.mixture(cases)
    if any(kind in ("kh", "kl") for kind, _ in pool.keeps):
        return Estimate(plan, plan.span)
    scores = pool.score(again.faces)
    more = Span(int(scores.min()), int(scores.max())).apply("*", Span(0, ENDLESS))
    return Estimate(plan, cases[-1][1].span.apply("+", more))
