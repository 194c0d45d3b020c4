"""What a player wants to know of a roll before making it."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from engine import InputError
from engine.common.names import quoted
from engine.dice.distribution import Distribution
from engine.dice.exact.plans import LARGEST
from engine.dice.exact.totals import Chance, Total, totals
from engine.dice.notation.labels import rivals
from engine.dice.notation.parser import other_readings, parse
from engine.dice.tree import Request

PERCENTILES = (5, 25, 50, 75, 95)
_ROWS = 21
_RARE = 0.001
_WORDS = {
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
    "=": "exactly {}",
    "!=": "anything but {}",
}


@dataclass(frozen=True, slots=True)
class Summary:
    """One roll's total. An open-ended roll has no `maximum`, or no `minimum`."""

    notation: str
    label: str
    distribution: Distribution
    mean: float
    standard_deviation: float
    minimum: int | None
    maximum: int | None
    percentiles: dict[int, int]


@dataclass(frozen=True, slots=True)
class Row:
    total: int
    at_least: Chance
    exactly: Chance | None  # left out when the table skips totals


@dataclass(frozen=True, slots=True)
class Question:
    """A final comparison, such as `>=7`."""

    words: str
    chance: Chance
    sign: str
    target: int | None  # none when the target is itself rolled


@dataclass(frozen=True, slots=True)
class Contest:
    opponent: Summary
    win: Chance
    tie: Chance
    lose: Chance


@dataclass(frozen=True, slots=True)
class Odds:
    roll: Summary
    table: tuple[Row, ...]
    question: Question | None
    contest: Contest | None
    notes: tuple[str, ...]
    open_ended: bool


def distribution_of(dice: str) -> Distribution:
    """The distribution of the total of `dice`, such as `4d6kh3`."""
    return totals([_uncompared(dice, "A distribution is of a total").total])[0].distribution


def odds(dice: str, *, versus: str | None = None) -> Odds:
    """The odds of `dice`: of its final comparison if it has one, or of beating `versus`."""
    if versus is None:
        dice, versus = rivals(dice)
    if versus is None:
        request, rival = parse(dice), None
    else:
        request, rival = (
            _uncompared(text, "Versus compares two totals") for text in (dice, versus)
        )
    ours, theirs = totals([request.total, rival.total if rival else request.target])
    contest, notes = None, other_readings(request)
    if rival:
        contest = Contest(_summary(rival, theirs), *(ours.chance(sign, theirs) for sign in ">=<"))
        notes += other_readings(rival)
    return Odds(
        roll=_summary(request, ours),
        table=_table(ours),
        question=question(request, ours, theirs),
        contest=contest,
        notes=tuple(dict.fromkeys(notes)),
        open_ended=bool(ours.beyond or theirs.beyond),
    )


def question(request: Request, ours: Total, theirs: Total) -> Question | None:
    if not request.sign:
        return None
    low, high = theirs.reach
    return Question(
        words=_WORDS[request.sign].format(low if low == high else request.target),
        chance=ours.chance(request.sign, theirs),
        sign=request.sign,
        target=low if low == high else None,
    )


def _uncompared(dice: str, reason: str) -> Request:
    request = parse(dice)
    if request.sign:
        raise InputError(
            f"{reason}, so leave out {quoted(f'{request.sign}{request.target}')}. "
            "To count successes, put cs before it."
        )
    return request


def _summary(request: Request, total: Total) -> Summary:
    found, (low, high) = total.distribution, total.reach
    return Summary(
        notation=str(request.total),
        label=request.label,
        distribution=found,
        mean=found.mean,
        standard_deviation=found.standard_deviation,
        minimum=low if low >= -LARGEST else None,
        maximum=high if high <= LARGEST else None,
        percentiles={percent: found.quantile(percent / 100) for percent in PERCENTILES},
    )


def _table(total: Total) -> tuple[Row, ...]:
    """Every total if they are few, else the likely ones, else round numbers among those."""
    found = total.distribution
    values = found.values[np.flatnonzero(found.chances)]
    low, high = found.quantile(_RARE), found.quantile(1 - _RARE)
    if len(values) > _ROWS:
        values = values[(low <= values) & (values <= high)]
    if len(values) <= _ROWS:
        return tuple(Row(n, total.chance(">=", n), total.chance("=", n)) for n in values.tolist())
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) // step < _ROWS)
    rounded = range(low + -low % step, high + 1, step)
    return tuple(Row(n, total.chance(">=", n), None) for n in rounded)
