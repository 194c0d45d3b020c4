"""A plan for every village of an account."""

from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo

from engine import InputError
from engine.common.tables import write_csv
from engine.scavenging.plans import Squad, best_squads, is_legal, parse_goal
from engine.scavenging.reading.options import parse_levels, parse_within
from engine.scavenging.reading.troops import describe_keep, parse_keep
from engine.scavenging.reading.villages import Village, read_account
from engine.scavenging.rules import LEVELS, MIN_POPULATION, SPEED_ONE, UNITS, World, shown
from engine.scavenging.solver.aim import Aim, Goal

_HEADER = (
    *("village", "level", *UNITS),
    *("capacity", "haul", "wood", "clay", "iron", "duration", "seconds", "per_hour"),
)


@dataclass(frozen=True, slots=True)
class LevelTotal:
    level: int
    squads: int
    haul: int
    hourly: float


@dataclass(frozen=True, slots=True)
class MassPlan:
    """The totals, and every squad as a row of `csv`."""

    source: str  # what the file was read as
    world: World  # the one planned for
    own_world: bool  # whether that came from the file
    goal: Goal
    within: float | None
    keep: str  # as it was read
    villages: int
    levels: tuple[LevelTotal, ...]
    longest_seconds: float
    idle: tuple[tuple[str, str], ...]  # each village with nothing to send, and why
    problems: tuple[str, ...]  # each row that could not be read
    unread: tuple[str, ...]  # columns
    csv: bytes = field(repr=False)

    @property
    def sending(self) -> int:
        return self.villages - len(self.idle)

    @property
    def squads(self) -> int:
        return sum(level.squads for level in self.levels)

    @property
    def haul(self) -> int:
        return sum(level.haul for level in self.levels)

    @property
    def hourly(self) -> float:
        return sum(level.hourly for level in self.levels)


def plan_mass(
    data: bytes,
    *,
    world: World = SPEED_ONE,
    levels: str | None = None,
    goal: str = "rate",
    within: str | None = None,
    keep: str | None = None,
    now: datetime | None = None,
    zone: tzinfo | None = None,
) -> MassPlan:
    """Plan each village in a saved page, overview or table. A page's constants replace `world`."""
    aim = Aim(world, parse_goal(goal), parse_within(within, now, zone))
    allowed, kept = parse_levels(levels), parse_keep(keep, world)
    if kept.bare_capacity:
        raise InputError("Name the units to keep, as in “100 spear”, rather than a capacity.")
    account = read_account(data, world)
    if not account.villages:
        raise InputError(" ".join(["I could read no village.", *account.problems[:1]]))
    aim = replace(aim, world=account.world or world)

    sent: list[tuple[Village, Squad]] = []
    idle = []
    for village in account.villages:
        free = village.troops.scavengers - kept
        open_levels = [level for level in village.levels if level in allowed]
        squads = best_squads(free, open_levels, replace(aim, carry_factor=village.carry_factor))
        sent += [(village, squad) for squad in squads]
        if not open_levels:
            idle.append((village.name, "no free level"))
        elif not is_legal(free):
            idle.append((village.name, f"under {MIN_POPULATION} population to send"))
        elif not squads:
            idle.append((village.name, "no squad is back in time"))

    by_level = {level: [squad for _, squad in sent if squad.level == level] for level in LEVELS}
    return MassPlan(
        source=account.source,
        world=aim.world,
        own_world=account.world is not None,
        goal=aim.goal,
        within=aim.seconds,
        keep=describe_keep(kept),
        villages=len(account.villages),
        levels=tuple(
            LevelTotal(level, len(some), sum(s.haul for s in some), sum(s.hourly for s in some))
            for level, some in by_level.items()
            if some
        ),
        longest_seconds=max((squad.seconds for _, squad in sent), default=0),
        idle=tuple(idle),
        problems=account.problems,
        unread=account.unread,
        csv=write_csv([_HEADER, *(_row(*pair) for pair in sent)]),
    )


def _row(village: Village, squad: Squad) -> tuple[object, ...]:
    return (
        village.name,
        squad.level,
        *(squad.troops.units.get(kind, 0) for kind in UNITS),
        shown(squad.troops.capacity * village.carry_factor),
        squad.haul,
        *squad.resources,
        squad.duration,
        shown(squad.seconds),
        round(squad.hourly, 2),
    )
