"""Throw the dice, one at a time, and keep a record of each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random, SystemRandom

import numpy as np

from engine import InputError
from engine.common.names import quoted
from engine.dice.answers import Question, question
from engine.dice.exact.totals import Chance, totals
from engine.dice.notation.parser import other_readings, parse
from engine.dice.tree import (
    COMPARISONS,
    OPERATIONS,
    Brackets,
    Negative,
    Operation,
    Pool,
    Selector,
    Term,
)

MOST_THROWS = 50_000


@dataclass(frozen=True, slots=True)
class Die:
    throws: tuple[int, ...]  # more than one when it compounded
    value: int  # their sum, after any minimum or maximum
    rerolled: tuple[int, ...] = ()  # the faces thrown away on the way
    exploded: bool = False  # into the next die
    kept: bool = True
    success: bool = False

    @property
    def thrown(self) -> int:
        return sum(self.throws)


@dataclass(frozen=True, slots=True)
class Thrown:
    notation: str
    dice: tuple[Die, ...]


@dataclass(frozen=True, slots=True)
class Roll:
    notation: str
    label: str
    total: int
    working: tuple[str | Thrown, ...]  # the notation, with each pool's dice in its place
    beats: Chance  # the share of such rolls that are lower
    ties: Chance
    mean: float
    question: Question | None
    met: bool | None
    notes: tuple[str, ...]


def roll(dice: str, *, source: Random | None = None) -> Roll:
    """Roll `dice`, with the operating system's randomness unless given another `source`."""
    request = parse(dice)
    ours, theirs = totals([request.total, request.target])  # also refuses what cannot be rolled
    table = _Table(source or SystemRandom())
    total, met = table.evaluate(request.total), None
    if request.sign:
        table.working.append(f" {request.sign} ")
        met = COMPARISONS[request.sign](total, table.evaluate(request.target))
    return Roll(
        notation=str(request),
        label=request.label,
        total=total,
        working=tuple(table.working),
        beats=ours.chance("<", total),
        ties=ours.chance("=", total),
        mean=ours.distribution.mean,
        question=question(request, ours, theirs),
        met=met,
        notes=other_readings(request),
    )


class _Table:
    """Where the dice land."""

    def __init__(self, source: Random) -> None:
        self.working: list[str | Thrown] = []
        self._source = source
        self._throws = 0

    def evaluate(self, term: Term) -> int:
        match term:
            case int():
                self.working.append(str(term))
                return term
            case Pool():
                return self._pool(term)
            case Negative():
                self.working.append("-")
                return -self.evaluate(term.inner)
            case Brackets():
                self.working.append("(")
                inner = self.evaluate(term.inner)
                self.working.append(")")
                return inner
            case Operation():
                left = self.evaluate(term.left)
                self.working.append(f" {term.sign} ")
                return int(OPERATIONS[term.sign](left, self.evaluate(term.right)))

    def _pool(self, pool: Pool) -> int:
        dice = [die for _ in range(pool.count) for die in self._run(pool)]
        shown = np.array([die.value for die in dice], dtype=np.int64)
        ranks = pool.kept(len(dice))
        kept = np.zeros(len(dice), dtype=np.bool_)
        kept[np.argsort(-shown, kind="stable")[ranks.start : ranks.stop]] = True
        scores = pool.score(shown) * kept
        marked = (
            replace(die, value=int(value), kept=bool(keep), success=bool(pool.success and score))
            for die, value, keep, score in zip(dice, pool.clamp(shown), kept, scores, strict=True)
        )
        self.working.append(Thrown(str(pool), tuple(marked)))
        return int(scores.sum())

    def _run(self, pool: Pool) -> Iterator[Die]:
        """One die, and all that it explodes into."""
        run = [self._throw(pool)]
        while run[-1].exploded:
            run.append(self._throw(pool))
        if pool.compounds:
            throws = tuple(die.value for die in run)
            yield Die(throws, sum(throws), tuple(face for die in run for face in die.rerolled))
        else:
            yield from run

    def _throw(self, pool: Pool) -> Die:
        rerolled: list[int] = []
        once = pool.reroll_once
        while True:
            self._throws += 1
            if self._throws > MOST_THROWS:
                raise InputError(f"{quoted(str(pool))} takes over {MOST_THROWS:,} throws to roll.")
            face = self._source.choice(pool.faces)
            if not _among(face, pool.reroll):
                if not _among(face, once):
                    return Die((face,), face, tuple(rerolled), _among(face, pool.explode))
                once = ()
            rerolled.append(face)


def _among(face: int, selectors: tuple[Selector, ...]) -> bool:
    return any(selector.matches(face) for selector in selectors)
