"""The exact result of a plan: `allocation` for a target with wounds, a plain sum for one without.

Chances are right to about 1e-12, so one below that may read as zero. The least and the most that
can happen are found apart, by following the worst and the best dice, and are never lost.
"""

import numpy as np

from engine.dice import Distribution
from engine.warhammer.combat.allocation import fire, mortal_wound, picked_out, repeated, tallies
from engine.warhammer.combat.board import TALLIES, Board, board_of
from engine.warhammer.combat.counts import (
    Chances,
    Points,
    coefficients,
    generating,
    loss,
    most_hits,
    power_series,
    terms,
    wound_tests,
)
from engine.warhammer.combat.outcome import Result, Steps, Toll
from engine.warhammer.combat.plan import Plan
from engine.warhammer.combat.sequence import Damage, Pool
from engine.warhammer.profiles import NO_SAVE

_POSSIBLE = 1e-300


def _board(plan: Plan) -> Board:
    shape = tuple((g.count, g.wounds or 0, g.is_character) for g in plan.target.groups)
    return board_of(shape, plan.precision)


def _final_row(plan: Plan, board: Board) -> Chances:
    rows = fire(plan, plan.pools, board, board.fresh())
    for roll in plan.mortal_wounds:
        rows = repeated(rows, mortal_wound(plan.pools[0].profile, board), terms(roll))
    row: Chances = rows[0]
    return row


def _extra_mortals(plan: Plan) -> list[float]:
    """The `TALLIES` of the plan's own mortal wounds."""
    number = sum(roll.mean for roll in plan.mortal_wounds)
    each = loss(plan.pools[0].profile.defences[-1].mortal)
    return [0.0] * (len(TALLIES) - 2) + [number * each.damage, number * each.felt]


def _steps(tallied: Chances, plan: Plan, lost: float) -> Steps:
    if plan.mortal_wounds:
        tallied = tallied + _extra_mortals(plan)
    *early, damage, felt = (max(mean, 0.0) for mean in tallied.tolist())
    return Steps(*early, damage, max(damage - felt, 0.0), max(felt - lost, 0.0))  # type: ignore[call-arg]


def _most_mortals(pool: Pool, toughness: int) -> int:
    """The most mortal wounds that critical wounds can add. A lethal hit makes no wound roll."""
    profile = pool.profile
    if not profile.critical_mortals.most:
        return 0
    rolls = 1 + profile.sustained.most
    if profile.hit and all(map(profile.takes_lethal, wound_tests(profile, toughness))):
        rolls = profile.sustained.most or profile.hit.needs < profile.hit.critical
    return sum(shots.most for shots in pool.shots) * rolls * profile.critical_mortals.most


def _extremes(plan: Plan, board: Board) -> tuple[int, int]:
    """The states after the worst dice and after the best."""
    defences, best, ones = plan.pools[0].profile.defences, 0, [1] * len(board.shape)
    for pool in plan.pools:
        profile, picked = pool.profile, picked_out(plan, pool.profile, board, best)
        best = board.walk(best, picked, [d.damage.most for d in profile.defences], most_hits(pool))
        if mortals := _most_mortals(pool, plan.toughness(profile, 0)):
            best = board.walk(best, 0, ones, mortals)
    if not plan.mortal_wounds:
        return 0, best
    certain = [int(defence.mortal.feel_no_pain == NO_SAVE) for defence in defences]
    return (
        board.walk(0, 0, certain, sum(roll.least for roll in plan.mortal_wounds)),
        board.walk(best, 0, ones, sum(roll.most for roll in plan.mortal_wounds)),
    )


def _capped(plan: Plan) -> Result:
    board = _board(plan)
    row = _final_row(plan, board)
    chances = row[: board.size] / row[: board.size].sum()
    if not (chances[0] and chances[-1]):
        chances[list(_extremes(plan, board))] += _POSSIBLE
    slain = board.slain
    toll = Toll(
        Distribution(np.bincount(board.lost, chances)),
        Distribution(np.bincount(slain.sum(axis=0), chances)),
    )
    steps = _steps(row[board.size :], plan, float(chances @ board.lost))
    return Result(toll, tuple((slain @ chances).tolist()), steps)


def _loss(damage: Damage, z: Points) -> Points:
    return power_series(tuple((n, p) for n, p in enumerate(loss(damage).chances) if p), z)


def _uncapped_pool(pool: Pool) -> tuple[Chances, int]:
    """The chance of each total of damage, and the greatest."""
    profile, (defence,) = pool.profile, pool.profile.defences
    fails = (defence.save - 1) / 6

    def polynomial(z: Points) -> Points:
        critical = _loss(defence.devastating, z) if profile.devastating else 1.0
        if profile.critical_mortals.most:
            critical *= power_series(terms(profile.critical_mortals), _loss(defence.mortal, z))
        unsaved = (1 - fails) + fails * _loss(defence.damage, z)
        return generating(pool, defence.toughness, unsaved, critical)

    most = most_hits(pool) * defence.damage.most + _most_mortals(pool, defence.toughness)
    return coefficients(polynomial, most), most


def _uncapped(plan: Plan) -> Result:
    parts = [_uncapped_pool(pool) for pool in plan.pools]
    mortal = plan.pools[0].profile.defences[0].mortal
    for roll in plan.mortal_wounds:
        chances = coefficients(lambda z: power_series(terms(roll), _loss(mortal, z)), roll.most)  # noqa: B023
        parts.append((chances, roll.most))
    # Only the likely middle of each part is convolved, which keeps the work linear.
    likely = Distribution(parts[0][0])
    for chances, _ in parts[1:]:
        likely += Distribution(chances)
        likely = Distribution(likely.chances * (likely.chances > 1e-20), lowest=likely.minimum)
    chances = np.zeros(sum(most for _, most in parts) + 1)
    chances[likely.minimum : likely.maximum + 1] = likely.chances / likely.chances.sum()
    certain = sum(roll.least for roll in plan.mortal_wounds) * (mortal.feel_no_pain == NO_SAVE)
    chances[[certain, -1]] += _POSSIBLE
    tallied = _uncapped_tallies(plan)
    toll = Toll(Distribution(chances), Distribution.constant(0))
    return Result(toll, (0.0,), _steps(tallied, plan, np.inf))


def _uncapped_tallies(plan: Plan) -> Chances:
    rows = [tallies(pool, pool.profile.defences[0].toughness) for pool in plan.pools]
    total: Chances = np.sum(rows, axis=0)
    return total


def work_out(plan: Plan) -> Result:
    return _capped(plan) if plan.target.wounds else _uncapped(plan)


def mean_wounds(plan: Plan) -> float:
    """The mean of `work_out(plan).toll.wounds`, for less work."""
    if not plan.target.wounds:
        return float(_uncapped_tallies(plan)[-1]) + _extra_mortals(plan)[-1]
    board = _board(plan)
    return float(_final_row(plan, board)[: board.size] @ board.lost)
