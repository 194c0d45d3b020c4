"""The repeating daily schedule that brings the most, for a player who logs in at set times.

A run leaves at one visit and must be back by a later one, up to a day on. Between any two visits a
level holds one run, and the runs that are out share the army. A first integer program chooses the
runs as if capacity were divisible; a second fills those runs with whole units.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time

import pulp

from engine import InputError
from engine.common.solver import Outcome, solve
from engine.scavenging.plans import Squad, available, is_legal, send
from engine.scavenging.reading.options import parse_levels, parse_visits
from engine.scavenging.reading.troops import Troops, parse_keep, parse_troops
from engine.scavenging.rules import (
    LEVELS,
    MIN_POPULATION,
    SPEED_ONE,
    UNITS,
    World,
    population_of,
    smallest_squad,
)
from engine.scavenging.solver.aim import Aim

DAY = 86_400
_FEW_VISITS = 6
_GAP_FOR_FEW, _GAP_FOR_MANY, _GAP_FOR_UNITS = 0.002, 0.01, 0.003
_SOLVER_SECONDS = 4
_SETTLING_DAYS, _COUNTED_DAYS = 20, 120
_NUDGE = 2e-5  # of loot, to draw each kind of unit to the same levels and so keep squads simple


@dataclass(frozen=True, slots=True)
class Departure:
    at: time
    squad: Squad

    @property
    def start(self) -> int:
        """Seconds after midnight."""
        return _seconds(self.at)

    @property
    def back(self) -> time:
        """To the next whole minute."""
        return time(*divmod(self._minutes % (DAY // 60), 60))

    @property
    def is_overnight(self) -> bool:
        return self._minutes >= DAY // 60

    @property
    def _minutes(self) -> int:
        return math.ceil((self.start + self.squad.seconds) / 60 - 1e-6)


@dataclass(frozen=True, slots=True)
class Day:
    troops: Troops
    kept: Troops
    levels: tuple[int, ...]
    visits: tuple[time, ...]
    departures: tuple[Departure, ...]
    equal_loot: float  # a day, from splitting whoever is home equally over the free levels
    proved: bool  # false if the solver ran out of time

    @property
    def loot(self) -> float:
        return sum(departure.squad.loot for departure in self.departures)

    @property
    def gain(self) -> float:
        return self.loot / self.equal_loot - 1


@dataclass(frozen=True, slots=True)
class _Run:
    level: int
    gaps: tuple[int, ...]  # those that it is out for; gap i follows visit i
    room: float  # the most capacity that is back in time

    @property
    def factor(self) -> float:
        return LEVELS[self.level].loot_factor


def plan_day(
    troops: str,
    visits: str,
    *,
    world: World = SPEED_ONE,
    levels: str | None = None,
    keep: str | None = None,
) -> Day:
    """The best day for a player who can log in at `visits`, such as `07:00, 12:30, 18:00`."""
    army = parse_troops(troops, world)
    free = available(army, parse_keep(keep, world))
    times, open_levels = parse_visits(visits), tuple(sorted(parse_levels(levels)))
    starts = [_seconds(visit) for visit in times]
    runs = _possible_runs(free, starts, open_levels, world)
    if not runs:
        raise InputError("No run on this world is back within a day.")
    loads, outcome = _choose_runs(runs, free.capacity, len(times))
    if free.bare_capacity:
        squads = {run: Troops(bare_capacity=load) for run, load in loads.items() if load > 0.5}
    else:
        squads = _whole_squads(loads, free, len(times))

    departures = tuple(
        Departure(times[run.gaps[0]], send(run.level, squads[run], Aim(world)))
        for run in sorted(squads, key=lambda run: (run.gaps[0], run.level))
    )
    equal = _equal_split(free, starts, open_levels, world)
    kept = army.scavengers - free
    return Day(army, kept, open_levels, times, departures, equal, outcome is Outcome.PROVED)


def _seconds(clock: time) -> int:
    return clock.hour * 3600 + clock.minute * 60


def _wait(starts: Sequence[int], first: int, last: int) -> int:
    """From the start of gap `first` to the end of gap `last`."""
    return (starts[(last + 1) % len(starts)] - starts[first]) % DAY or DAY


def _possible_runs(
    free: Troops, starts: Sequence[int], levels: Sequence[int], world: World
) -> list[_Run]:
    step = math.gcd(*(UNITS[kind].carry for kind in free.units))
    least = smallest_squad(free.units) if step else 1
    runs = []
    for level in levels:
        for first in range(len(starts)):
            gaps: tuple[int, ...] = ()
            for later in range(first, first + len(starts)):
                gaps += (later % len(starts),)
                room = world.loot_within(_wait(starts, first, later)) / LEVELS[level].loot_factor
                room = min(room // step * step if step else room, free.capacity)
                if room >= least:
                    runs.append(_Run(level, gaps, room))
                if room == free.capacity:  # staying out longer brings no more
                    break
    return runs


def _choose_runs(
    runs: Sequence[_Run], capacity: float, gaps: int
) -> tuple[dict[_Run, float], Outcome]:
    """The runs to make, and the divisible capacity of each."""
    problem = pulp.LpProblem("day", pulp.LpMaximize)
    made = [problem.add_variable(f"made{i}", cat=pulp.LpBinary) for i in range(len(runs))]
    full = [problem.add_variable(f"full{i}", 0, 1) for i in range(len(runs))]
    scale = max(run.room for run in runs)
    problem += pulp.lpDot([run.factor * run.room / scale for run in runs], full)
    for is_made, how_full in zip(made, full, strict=True):
        problem += how_full <= is_made
    for gap in range(gaps):
        out = [i for i, run in enumerate(runs) if gap in run.gaps]
        problem += (
            pulp.LpAffineExpression({full[i]: runs[i].room / scale for i in out})
            <= capacity / scale
        )
        for level in LEVELS:
            if same := [made[i] for i in out if runs[i].level == level]:
                problem += pulp.lpSum(same) <= 1
    allowed = _GAP_FOR_FEW if gaps <= _FEW_VISITS else _GAP_FOR_MANY
    outcome = solve(problem, seconds=_SOLVER_SECONDS, gap=allowed)
    return {
        run: run.room * min(how_full.value(), 1)
        for run, is_made, how_full in zip(runs, made, full, strict=True)
        if is_made.value() > 0.5
    }, outcome


def _whole_squads(loads: dict[_Run, float], free: Troops, gaps: int) -> dict[_Run, Troops]:
    """Rounding down makes the simplest squads, so it stands wherever it loses next to nothing."""
    rounded = _fill(list(loads), free, gaps, pulp.LpContinuous)
    loot = sum(run.factor * troops.capacity for run, troops in rounded.items())
    if loot >= (1 - _GAP_FOR_UNITS) * sum(run.factor * load for run, load in loads.items()):
        return rounded
    return _fill(list(loads), free, gaps, pulp.LpInteger)


def _fill(runs: Sequence[_Run], free: Troops, gaps: int, counts: str) -> dict[_Run, Troops]:
    """Whole, legal squads for `runs`, of which some may get none."""
    problem = pulp.LpProblem("squads", pulp.LpMaximize)
    squads = {
        run: {
            kind: problem.add_variable(f"{kind}{i}", 0, count, counts)
            for kind, count in free.units.items()
        }
        for i, run in enumerate(runs)
    }
    loot = []
    for i, (run, squad) in enumerate(squads.items()):
        goes = problem.add_variable(f"goes{i}", cat=pulp.LpBinary)
        carried = pulp.lpSum(UNITS[kind].carry * count for kind, count in squad.items())
        people = pulp.lpSum(UNITS[kind].population * count for kind, count in squad.items())
        problem += carried <= run.room * goes
        problem += people >= MIN_POPULATION * goes
        loot += [
            (run.factor - _NUDGE * rank * run.level) * UNITS[kind].carry * count
            for rank, (kind, count) in enumerate(squad.items())
        ]
    problem += pulp.lpSum(loot)
    for gap in range(gaps):
        if out := [squad for run, squad in squads.items() if gap in run.gaps]:
            for kind, count in free.units.items():
                problem += pulp.lpSum(squad[kind] for squad in out) <= count
    solve(problem, seconds=_SOLVER_SECONDS, gap=_GAP_FOR_UNITS)
    filled = {
        run: Troops({kind: int(count.value() + 1e-5) for kind, count in squad.items()})
        for run, squad in squads.items()
    }
    return {run: troops for run, troops in filled.items() if is_legal(troops)}


def _equal_split(free: Troops, starts: Sequence[int], levels: Sequence[int], world: World) -> float:
    """The mean day's loot from dividing whoever is home equally over the free levels.

    Capacity is taken as divisible, and too small an army uses only the best of those levels.
    """
    least = MIN_POPULATION * free.capacity / population_of(free.units) if free.units else 1e-6
    out: dict[int, tuple[float, float]] = {}  # by level: when it is back, and its capacity
    loot = 0.0
    for day in range(-_SETTLING_DAYS, _COUNTED_DAYS):
        for start in starts:
            now = day * DAY + start
            out = {level: run for level, run in out.items() if run[0] > now}
            home = free.capacity - sum(capacity for _, capacity in out.values())
            used = [level for level in reversed(levels) if level not in out]
            used = used[: max(int(home / least + 1e-9), 0)]
            for level in used:
                haul = home / len(used) * LEVELS[level].loot_factor
                out[level] = (now + world.seconds(haul), home / len(used))
                loot += haul if day >= 0 else 0
    return loot / _COUNTED_DAYS
