"""One battle, fought over many commanders' rolls, and what becomes of the men who fall out of it.

Of those, 30% are dead and the rest routed. An army beaten within 14 days of meeting is wiped out;
one that lasts longer is pursued for three days.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine import InputError
from engine.ck3.battles.combat import Ending, Floats, Ints, Side, Site, clash
from engine.ck3.reading.armies import Army, parse_army
from engine.ck3.regiments import Roster
from engine.ck3.rules import Era, Terrain, Winter

ROLLED_BATTLES = 1000
MAX_ADVANTAGE = 200
MAX_ROLL = 10
DEAD_SHARE = 0.3
MANOEUVRE_DAYS = 3
WIPE_DAYS = 14
PURSUIT_DAYS = 3
_MAX_POINTS = 200  # of the strength by day


@dataclass(frozen=True, slots=True)
class Fate:
    """What became of one side. Men are averages over every battle fought."""

    army: Army
    wins: int
    wiped_out: int
    fighting: float  # at the end
    dead: float
    pursued: float  # those of the dead who were killed in flight
    strength: Floats = field(repr=False, compare=False)  # 10th, 50th, 90th percentile × day

    @property
    def survivors(self) -> float:
        return max(self.army.men - self.dead, 0)

    @property
    def routed(self) -> float:
        return max(self.survivors - self.fighting, 0)


@dataclass(frozen=True, slots=True)
class Battle:
    attacker: Fate
    defender: Fate
    terrain: Terrain
    battles: int
    stalemates: int  # draws in which both sides still stood
    width: int
    days: float  # of fighting, on average
    charted_days: Ints = field(repr=False, compare=False)  # the days of `Fate.strength`

    @property
    def draws(self) -> int:
        return self.battles - self.attacker.wins - self.defender.wins


def battle(
    roster: Roster,
    attacker: str,
    defender: str,
    *,
    terrain: Terrain = Terrain.PLAINS,
    winter: Winter | None = None,
    era: Era = Era.TRIBAL,
    advantage: float = 0,
    rolls: bool = True,
    seed: int = 0,
) -> Battle:
    """Fight two armies, such as `5 huscarls, 2000 levies`: 1,000 times with rolls, or once without.

    `advantage` is the attacker's lead before terrain and rolls: below zero for the defender's.
    """
    if not abs(advantage) <= MAX_ADVANTAGE:
        raise InputError(f"Advantage runs from -{MAX_ADVANTAGE} to {MAX_ADVANTAGE}.")
    armies = parse_army(roster, attacker, "Attacker"), parse_army(roster, defender, "Defender")
    return fight(
        *armies,
        terrain=terrain,
        winter=winter,
        era=era,
        advantage=advantage,
        rolls=rolls,
        seed=seed,
    )


def fight(
    attacker: Army,
    defender: Army,
    *,
    terrain: Terrain,
    era: Era,
    winter: Winter | None = None,
    advantage: float = 0,
    rolls: bool = True,
    seed: int = 0,
) -> Battle:
    count = ROLLED_BATTLES if rolls else 1
    groups = (*attacker.groups, *defender.groups)
    site = Site([group.regiment for group in groups], era=era, terrain=terrain, winter=winter)
    sides = (line_up(attacker, 0, count), line_up(defender, len(attacker.groups), count))
    history = [np.array([side.men.sum(axis=0) for side in sides], dtype=np.float32)]

    def watch(battles: Ints, men: Floats) -> None:
        history.append(history[-1].copy())
        history[-1][:, battles] = men

    dice = commander_rolls(seed, count) if rolls else None
    ending = clash(site, *sides, advantage=advantage, rolls=dice, watch=watch)
    # The few battles that drag on would squeeze the rest of the chart.
    last = int(np.sort(ending.days)[count * 98 // 100])
    days = np.linspace(0, last, min(last + 1, _MAX_POINTS)).round().astype(np.intp)
    ordered = np.sort([history[day] for day in days])
    strength = ordered[..., [count // 10, count // 2, count - 1 - count // 10]].astype(float)
    return Battle(
        _fate(attacker, 0, site, sides, ending, strength[:, 0].T),
        _fate(defender, 1, site, sides, ending, strength[:, 1].T),
        terrain=terrain,
        battles=count,
        stalemates=int(ending.standing.all(axis=0).sum()),
        width=int(ending.width[0]),
        days=float(ending.days.mean()),
        charted_days=days,
    )


def line_up(army: Army, first: int, battles: int) -> Side:
    """`army` in every battle, its regiments being the site's from `first` on."""
    men = np.array([[group.men] for group in army.groups], dtype=float)
    return Side(first + np.arange(len(men))[:, None], np.repeat(men, battles, axis=1))


def commander_rolls(seed: int, battles: int) -> Iterator[Ints]:
    """Round after round, the attacker's roll less the defender's in every battle."""
    dice = np.random.default_rng(seed)
    while True:
        attacker, defender = dice.integers(0, MAX_ROLL + 1, (2, battles))
        yield attacker - defender


def _fate(
    army: Army, own: int, site: Site, sides: Sequence[Side], ending: Ending, strength: Floats
) -> Fate:
    side, enemy = sides[own], 1 - own
    fighting = ending.men[own] * ending.standing[own]
    fallen = side.men - ending.men[own]
    dead = DEAD_SHARE * site.ground.deaths * fallen
    routed = side.men - dead - fighting
    beaten = ending.won[enemy]
    wiped = beaten & (ending.days + MANOEUVRE_DAYS <= WIPE_DAYS)
    pursued = (beaten & ~wiped) * sum(
        pursuit(
            routed.sum(axis=0),
            toughness=(routed * site.toughness[side.regiments]).sum(axis=0),
            screen=(routed * site.screen[side.regiments]).sum(axis=0),
            chase=(ending.men[enemy] * site.pursuit[sides[enemy].regiments]).sum(axis=0),
            factor=site.ground.pursuit[own],
        ),
        start=np.zeros(len(beaten)),
    )
    return Fate(
        army,
        wins=int(ending.won[own].sum()),
        wiped_out=int(wiped.sum()),
        fighting=float(fighting.sum(axis=0).mean()),
        dead=float(np.where(wiped, army.men, dead.sum(axis=0) + pursued).mean()),
        pursued=float(pursued.mean()),
        strength=strength,
    )


def pursuit(
    routed: Floats, *, toughness: Floats, screen: Floats, chase: Floats, factor: float = 1
) -> Iterator[Floats]:
    """The men killed on each day, from the routed men's summed stats and the winner's pursuit."""
    left = np.ones_like(routed)  # the share alive; their toughness and screen shrink with it
    for _ in range(PURSUIT_DAYS):
        hardiness = np.maximum(left * toughness, 1e-12)
        harm = np.maximum(0.05 * hardiness + chase / 2 - left * screen, 0.01 * hardiness)
        killed = np.minimum(factor * harm / hardiness / PURSUIT_DAYS, left)
        left = left - killed
        yield routed * killed
