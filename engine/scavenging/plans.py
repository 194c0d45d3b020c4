"""One village's squads: the best for a goal, the player's own choice, and what unlocking adds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from engine import InputError
from engine.common.names import fold, lookup
from engine.common.words import counted
from engine.scavenging.reading.options import parse_levels, parse_within, stopwatch
from engine.scavenging.reading.troops import Troops, parse_keep, parse_troops
from engine.scavenging.rules import (
    BOOST,
    LEVELS,
    MIN_POPULATION,
    SPEED_ONE,
    World,
    population_of,
    shown,
    smallest_squad,
)
from engine.scavenging.solver.aim import Aim, Goal
from engine.scavenging.solver.squads import form_squads, split_capacity

_NEARLY_DIVISIBLE = 10_000  # capacity from which whole units change a rate by under 0.01%


@dataclass(frozen=True, slots=True)
class Squad:
    """One run. `loot` and `seconds` are unrounded; `haul` and `duration` are as in the game."""

    level: int
    troops: Troops
    loot: float
    seconds: float

    @property
    def hourly(self) -> float:
        return 3600 * self.loot / self.seconds

    @property
    def haul(self) -> int:
        return shown(self.loot)

    @property
    def resources(self) -> tuple[int, int, int]:
        """Wood, clay and iron."""
        third = shown(self.haul / 3)
        return third, third, self.haul - 2 * third

    @property
    def duration(self) -> str:
        return stopwatch(shown(self.seconds))


@dataclass(frozen=True, slots=True)
class Outing:
    """Squads that one village sends at once, lowest level first."""

    troops: Troops  # as read, with those that stay home
    squads: tuple[Squad, ...]

    @property
    def loot(self) -> float:
        return sum(squad.loot for squad in self.squads)

    @property
    def haul(self) -> int:
        return sum(squad.haul for squad in self.squads)

    @property
    def hourly(self) -> float:
        return sum(squad.hourly for squad in self.squads)

    @property
    def unable(self) -> Troops:
        """The units that cannot scavenge."""
        return self.troops - self.troops.scavengers


@dataclass(frozen=True, slots=True)
class Plan(Outing):
    levels: tuple[int, ...]
    goal: Goal
    within: float | None  # seconds
    kept: Troops
    equal: Outing  # what the goal `equal` sends

    @property
    def spare(self) -> Troops:
        """The units that could go but are not sent."""
        spare = self.troops.scavengers - self.kept
        for squad in self.squads:
            spare -= squad.troops
        return spare

    @property
    def gain(self) -> float:
        """Over the equal split, as a fraction of the haul under a deadline, else of the rate."""
        if self.within is None:
            return self.hourly / self.equal.hourly - 1
        return self.loot / self.equal.loot - 1


@dataclass(frozen=True, slots=True)
class Unlock:
    level: int
    adds: float  # resources an hour, over the levels below
    cost: tuple[int, int, int]
    unlock_seconds: int

    @property
    def payback_hours(self) -> float:
        """Of scavenging without a break, once the level is open."""
        return sum(self.cost) / self.adds


@dataclass(frozen=True, slots=True)
class Unlocks:
    now: Outing  # the best plan on the levels that are open
    highest_open: int
    locked: tuple[Unlock, ...]


def plan(
    troops: str,
    *,
    world: World = SPEED_ONE,
    levels: str | None = None,
    goal: str = "rate",
    within: str | None = None,
    keep: str | None = None,
    boost: bool = False,
    now: datetime | None = None,
    zone: tzinfo | None = None,
) -> Plan:
    """The best squads for `goal`. A `within` such as `until 07:00` needs `now` and `zone`."""
    army = parse_troops(troops, world)
    aim = Aim(world, parse_goal(goal), parse_within(within, now, zone))
    free, open_levels = available(army, parse_keep(keep, world)), sorted(parse_levels(levels))
    squads = equal = best_squads(free, open_levels, aim, boost=boost)
    if not squads:
        raise InputError(why_none(free, open_levels, aim))
    if aim.goal is not Goal.EQUAL and len(open_levels) > 1:
        large = aim.seconds is None and free.capacity >= _NEARLY_DIVISIBLE
        even = Troops(bare_capacity=free.capacity) if large else free
        equal = best_squads(even, open_levels, replace(aim, goal=Goal.EQUAL), boost=boost)
    kept = army.scavengers - free
    return Plan(army, squads, tuple(open_levels), aim.goal, aim.seconds, kept, Outing(army, equal))


def run(troops: str, level: str, *, world: World = SPEED_ONE, boost: bool = False) -> Outing:
    """The player's own squads, parted by `/`, one for each of `level`, or one for them all."""
    levels = parse_levels(level)
    parts = re.split(r"/", troops, maxsplit=len(LEVELS))
    if len(parts) not in {1, len(levels)}:
        raise InputError(
            f"That is {len(parts)} squads for {counted(len(levels), 'level')}. "
            "Give a level for each, as in troops:10 spear / 10 spear level:3,4"
        )
    armies = [parse_troops(part, world) for part in parts] * (len(levels) // len(parts))
    if len({bool(army.bare_capacity) for army in armies}) > 1:
        raise InputError("Give every squad as units, or every squad as a capacity.")
    squads = []
    for at, army in sorted(zip(levels, armies, strict=True), key=lambda pair: pair[0]):
        if not is_legal(army.scavengers):
            raise InputError(f"Level {at}: {_too_few(army)}")
        squads.append(send(at, army.scavengers, Aim(world), boost=boost))
    units = {kind: sum(a.units.get(kind, 0) for a in armies) for a in armies for kind in a.units}
    return Outing(Troops(units, sum(army.bare_capacity for army in armies)), tuple(squads))


def unlock(troops: str, *, world: World = SPEED_ONE, levels: str | None = None) -> Unlocks:
    """What each level above those open (`levels`; by default level 1) adds to the best plan."""
    army = parse_troops(troops, world)
    free = available(army, Troops())
    highest = 0 if fold(levels or "") in {"0", "none"} else max(parse_levels(levels or "1"))
    outings = {
        top: Outing(army, best_squads(free, range(1, top + 1), Aim(world)))
        for top in range(highest, len(LEVELS) + 1)
    }
    locked = tuple(
        Unlock(at, outings[at].hourly - outings[at - 1].hourly, level.cost, level.unlock_seconds)
        for at, level in LEVELS.items()
        if at > highest
    )
    return Unlocks(outings[highest], highest, locked)


def parse_goal(text: str) -> Goal:
    return lookup(text, {goal.value: goal for goal in Goal}, "goal")


def is_legal(troops: Troops) -> bool:
    return bool(troops.bare_capacity) or population_of(troops.units) >= MIN_POPULATION


def available(army: Troops, keep: Troops) -> Troops:
    """The troops that may go, which must be enough for a squad."""
    if keep.bare_capacity and not army.bare_capacity:
        raise InputError("Name the units to keep, as in “100 spear”, rather than a capacity.")
    free = army.scavengers - keep
    if not is_legal(free):
        kept_some = free != army.scavengers
        raise InputError(f"After what you keep: {_too_few(free)}" if kept_some else _too_few(army))
    return free


def best_squads(
    free: Troops, levels: Sequence[int], aim: Aim, *, boost: bool = False
) -> tuple[Squad, ...]:
    if not levels:
        return ()
    if free.bare_capacity:
        parts = split_capacity(free.bare_capacity, levels, aim)
        chosen = {level: Troops(bare_capacity=part) for level, part in parts.items()}
    else:
        chosen = {at: Troops(units) for at, units in form_squads(free.units, levels, aim).items()}
    return tuple(send(level, chosen[level], aim, boost=boost) for level in sorted(chosen))


def send(level: int, troops: Troops, aim: Aim, *, boost: bool = False) -> Squad:
    loot = troops.capacity * aim.carry_factor * LEVELS[level].loot_factor
    return Squad(level, troops, loot * BOOST if boost else loot, aim.world.seconds(loot))


def why_none(free: Troops, levels: Sequence[int], aim: Aim) -> str:
    """Why troops that make a legal squad send none: the deadline."""
    least = 0.0 if free.bare_capacity else smallest_squad(free.units) * aim.carry_factor
    shortest = aim.world.seconds(least * LEVELS[min(levels)].loot_factor)
    return (
        f"No squad is back within {stopwatch(int(aim.seconds or 0))}. "
        f"The shortest run takes {stopwatch(int(shortest) + 1)}."
    )


def _too_few(army: Troops) -> str:
    people, unable = population_of(army.scavengers.units), army - army.scavengers
    have = f"{army.scavengers} make {people}" if people else "there is none to send"
    return f"A squad needs {MIN_POPULATION} population, and {have}." + (
        f" {unable} cannot scavenge." if unable else ""
    )
