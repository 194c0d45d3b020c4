"""Judging purchases by battle: the best keeps the largest share of its men fighting, or, if none
can win, leaves the enemy the smallest.

A battle is not linear in its stacks, so no integer program can settle this. Where the legal
purchases are few, all of them fight. Otherwise the best so far trade stacks of one regiment for
another, round after round, until no trade among the leaders helps.
"""

from dataclasses import dataclass

import numpy as np

from engine.ck3.battles.combat import Floats, Ints, Side, Site, clash
from engine.ck3.battles.fights import line_up
from engine.ck3.reading.armies import Army
from engine.ck3.recruiting.market import Market
from engine.ck3.rules import Era, Terrain, Winter

ALL_UP_TO = 8000
_MOST_BATTLES = 10_000
_MOST_ROUNDS = 12
_LEADERS = 6


@dataclass(frozen=True, slots=True)
class Opposition:
    enemy: Army
    alongside: Army | None
    defending: bool
    era: Era
    terrain: Terrain
    winter: Winter | None


class Trials:
    """The purchases that have fought so far, best first."""

    def __init__(self, market: Market, opposition: Opposition) -> None:
        self.purchases = np.zeros((0, len(market.regiments)), dtype=np.intp)
        self.margins = np.zeros(0)
        self._market, self._opposition = market, opposition
        self._seen = {bytes(len(market.regiments) * self.purchases.itemsize)}  # buying nothing
        self._stack = np.array([regiment.stack for regiment in market.regiments])
        allies = opposition.alongside.groups if opposition.alongside else ()
        self._site = Site(
            [*market.regiments, *(group.regiment for group in (*opposition.enemy.groups, *allies))],
            era=opposition.era,
            terrain=opposition.terrain,
            winter=opposition.winter,
        )

    def judge(self, purchases: Ints, most: int = _MOST_BATTLES) -> None:
        """Fight those that have not fought yet, up to `most` of them."""
        fresh = {
            key: at for at, row in enumerate(purchases) if (key := row.tobytes()) not in self._seen
        }
        fresh = dict(list(fresh.items())[:most])
        if not fresh:
            return
        self._seen.update(fresh)
        new = purchases[list(fresh.values())]
        purchases = np.concatenate([self.purchases, new])
        margins = np.concatenate([self.margins, self._margins(new)])
        order = np.lexsort([purchases @ self._market.prices, -margins.round(10)])
        self.purchases, self.margins = purchases[order], margins[order]

    def improve(self, seeds: Ints) -> None:
        """Search from `seeds`, and from every army of one regiment."""
        self.judge(np.concatenate([seeds, self._trades(np.zeros_like(seeds[0]))]))
        traded: set[bytes] = set()
        for _ in range(_MOST_ROUNDS):
            leaders = [row for row in self.purchases[:_LEADERS] if row.tobytes() not in traded]
            left = _MOST_BATTLES - len(self.purchases)
            if not leaders or left <= 0:
                break
            # Near the limit, fewer leaders trade, so that the best still has rounds to climb.
            trades: list[Ints] = []
            for leader in leaders:
                if sum(map(len, trades)) < left / 4:
                    trades.append(self._trades(leader))
                    traded.add(leader.tobytes())
            self.judge(np.concatenate(trades), left)

    def _trades(self, purchase: Ints) -> Ints:
        """Give up some stacks of one regiment, or none, then take on some of any other."""
        size = self._market.size
        reduced = [purchase]
        for held in purchase.nonzero()[0]:
            stacks = int(purchase[held])
            cuts = sorted({1, 2, 3, stacks % size, stacks // 2, size, stacks})
            one = np.arange(len(purchase)) == held
            reduced += [purchase - cut * one for cut in cuts if 0 < cut <= stacks]
        bases = np.array(reduced)
        room = self._market.room(bases)
        base, regiment = room.nonzero()
        trades = [bases]
        for added in (room[base, regiment], np.minimum(room[base, regiment], size), 1):
            trades.append(bases[base])
            trades[-1][np.arange(len(base)), regiment] += added
        return np.concatenate(trades)

    def _margins(self, purchases: Ints) -> Floats:
        against, count = self._opposition, len(purchases)
        # Each battle has rows for just the regiments that it fields.
        bought = np.argsort(purchases == 0, kind="stable")[:, : (purchases > 0).sum(axis=1).max()]
        men = np.take_along_axis(purchases, bought, axis=1) * self._stack[bought]
        own = Side(np.ascontiguousarray(bought.T), np.ascontiguousarray(men.T, dtype=float))
        enemy = line_up(against.enemy, len(self._stack), count)
        if against.alongside:
            allies = line_up(against.alongside, len(self._stack) + len(enemy.men), count)
            regiments = np.concatenate([own.regiments, allies.regiments.repeat(count, axis=1)])
            own = Side(regiments, np.concatenate([own.men, allies.men]))
        if against.defending:
            return -clash(self._site, enemy, own).margin
        return clash(self._site, own, enemy).margin
