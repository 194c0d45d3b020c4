"""The main phase of many battles at once.

Each day both sides deal `0.03 × advantage × min(1, width / men) × Σ men × damage × counter`.
Every group takes its share of that by head count, and loses `share / toughness` men.

Arrays are group × battle, so a day is a few whole-array steps however many battles there are.
Battles that have ended are dropped in batches.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.ck3.regiments import STATS, Regiment
from engine.ck3.rules import GROUND, Era, Terrain, Winter

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

MAX_DAYS = 2000  # past this, neither side can hurt the other enough, and it is a draw
DAMAGE_SCALE = 0.03
ADVANTAGE_STEP = 0.05
MAX_COUNTER = 0.9
FULL_COUNTER_RATIO = 2
MIN_WIDTH = 100
ROLL_DAYS = 3
_TINY = 1e-12  # keeps empty groups and beaten armies from dividing by zero


class Site:
    """A terrain, and the stats that some regiments have on it."""

    def __init__(
        self,
        regiments: Sequence[Regiment],
        *,
        era: Era | None,
        terrain: Terrain,
        winter: Winter | None,
    ) -> None:
        self.ground = GROUND[terrain]
        stats = [regiment.stats(era=era, terrain=terrain, winter=winter) for regiment in regiments]
        self.damage, self.toughness, self.pursuit, self.screen = np.array(
            [[getattr(each, stat) for each in stats] for stat in STATS], dtype=float
        )
        types, kind = np.unique([regiment.type for regiment in regiments], return_inverse=True)
        stack = np.array([regiment.stack for regiment in regiments])
        weights = np.array([[each.counters.get(t, 0) for each in regiments] for t in types])
        # Per man of the column's regiment: stacks that counter the row's type, and that are of it.
        self.threat: Floats = weights[kind] / stack
        self.kin: Floats = (kind[:, None] == kind) / stack


class Side(NamedTuple):
    """One side of every battle. `regiments` index the site's; one column serves every battle."""

    regiments: Ints
    men: Floats


@dataclass(frozen=True, slots=True)
class Ending:
    """How every battle stood when its main phase ended. Pairs are attacker, then defender."""

    width: Floats
    days: Ints
    start: Floats  # side × battle
    men: tuple[Floats, Floats]

    @property
    def standing(self) -> NDArray[np.bool_]:
        return np.array([men.sum(axis=0) >= 1 for men in self.men])

    @property
    def won(self) -> NDArray[np.bool_]:
        """Side × battle. In a draw, neither has."""
        standing = self.standing
        return standing & ~standing[::-1]

    @property
    def margin(self) -> Floats:
        """The share of the winner's men still fighting: below zero if the defender won."""
        attacker, defender = self.won * [men.sum(axis=0) for men in self.men] / self.start
        return np.asarray(attacker - defender)


class _Host:
    """One side of the battles that are still going on."""

    def __init__(self, site: Site, own: Side, enemy: Side) -> None:
        self.men = own.men.astype(float)
        self.total = self.men.sum(axis=0)
        self._damage = DAMAGE_SCALE * site.damage[own.regiments]
        self._frailty = 1 / site.toughness[own.regiments]
        self._threat = site.threat[own.regiments[:, None], enemy.regiments]
        self._kin = FULL_COUNTER_RATIO * site.kin[own.regiments[:, None], own.regiments]

    def strike(self, enemy: "_Host", width: Floats) -> Floats:
        countered = _weigh(self._threat, enemy.men) / (_weigh(self._kin, self.men) + _TINY)
        kept = 1 - MAX_COUNTER * np.minimum(countered, 1)
        engaged = width / np.maximum(self.total, width)
        return np.asarray(engaged * (self.men * self._damage * kept).sum(axis=0))

    def suffer(self, damage: Floats) -> None:
        self.men *= np.maximum(1 - damage / (self.total + _TINY) * self._frailty, 0)
        self.total = self.men.sum(axis=0)

    def keep(self, battles: Ints) -> None:
        for name, array in vars(self).items():
            if array.shape[-1] > 1:
                setattr(self, name, array.take(battles, axis=-1))


def _weigh(weights: Floats, men: Floats) -> Floats:
    if weights.shape[-1] == 1:
        return weights[..., 0] @ men
    return np.asarray(np.einsum("ijb,jb->ib", weights, men))


def clash(
    site: Site,
    attackers: Side,
    defenders: Side,
    *,
    advantage: float = 0,
    rolls: Iterator[Ints] | None = None,
    watch: Callable[[Ints, Floats], None] | None = None,
) -> Ending:
    """Fight until a side has less than one man.

    `advantage` is the attacker's lead before terrain, and each of `rolls` what the commanders add
    to it in every battle. Each day, `watch` is told the open battles and their men, side × battle.
    """
    a, d = _Host(site, attackers, defenders), _Host(site, defenders, attackers)
    start = np.array([a.total, d.total])
    mean = np.floor(start.sum(axis=0) / 2 + 1e-9)
    width = np.maximum(MIN_WIDTH, mean * site.ground.width_percent // 100)
    battles = np.arange(len(width))
    ending = Ending(width, np.zeros_like(battles), start, (a.men.copy(), d.men.copy()))
    going = np.ones(len(battles), dtype=bool)
    lead = np.full(len(battles), advantage - site.ground.defence, dtype=float)
    boost = _boost(lead)

    for day in range(1, MAX_DAYS + 1):
        if rolls and day % ROLL_DAYS == 1:
            boost = _boost((lead + next(rolls))[battles])
        to_defender, to_attacker = a.strike(d, width), d.strike(a, width)
        d.suffer(to_defender * boost[0])
        a.suffer(to_attacker * boost[1])
        if watch:
            watch(battles[going], np.array([a.total, d.total])[:, going])

        over = going & (np.minimum(a.total, d.total) < 1) if day < MAX_DAYS else going
        if not len(ended := over.nonzero()[0]):
            continue
        ending.days[battles[ended]] = day
        for final, host in zip(ending.men, (a, d), strict=True):
            final[:, battles[ended]] = host.men[:, ended]
        going[ended] = False
        if not len(left := going.nonzero()[0]):
            break
        if len(left) < 0.75 * len(going):
            a.keep(left)
            d.keep(left)
            battles, going, width, boost = battles[left], going[left], width[left], boost[:, left]
    return ending


def _boost(lead: Floats) -> Floats:
    """What each side's damage is multiplied by, given the attacker's lead in advantage."""
    return 1 + ADVANTAGE_STEP * np.maximum([lead, -lead], 0)
