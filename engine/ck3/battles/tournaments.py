"""Every regiment against every other, attacking and defending, with no rolls."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine import InputError
from engine.ck3.battles.combat import Floats, Side, Site, clash
from engine.ck3.ranking import Per, shortlist
from engine.ck3.regiments import Regiment, Roster
from engine.ck3.rules import Era, Terrain, spoken
from engine.common.tables import write_csv

MAX_BATTLES = 250_000
_BUDGETS = {Per.GOLD: 10, Per.PROVISIONS: 50, Per.COST: 500}
_BATCH = 20_000  # battles at once: bounds memory, and stays in the processor's cache


@dataclass(frozen=True, slots=True)
class Standing:
    rank: int
    tied: bool
    regiment: Regiment
    men: float
    wins: int
    draws: int
    losses: int

    @property
    def battles(self) -> int:
        return self.wins + self.draws + self.losses


@dataclass(frozen=True, slots=True)
class Tournament:
    """`margins[terrain, attacker, defender]`, in the order of the standings, is the share of the
    winner's men still fighting: above zero if the attacker won, and zero for a draw."""

    equal: Per
    allowance: int  # the stacks, gold or provisions that each side had
    terrains: tuple[Terrain, ...]
    standings: tuple[Standing, ...]
    unpriced: tuple[Regiment, ...]
    margins: Floats = field(repr=False, compare=False)

    def standings_csv(self) -> bytes:
        header = ("rank", "regiment", "type", "men", "wins", "draws", "losses", "unlock")
        rows = (
            (s.rank, r.name, spoken(r.type), round(s.men, 1), s.wins, s.draws, s.losses, r.unlock)
            for s in self.standings
            for r in [s.regiment]
        )
        return write_csv([header, *rows])

    def matrix_csv(self) -> bytes:
        """The margins in percent: a row for each terrain and attacker, a column a defender."""
        names = [standing.regiment.name for standing in self.standings]
        # However narrow a win, it is not rounded to a draw.
        percent = np.sign(self.margins) * np.maximum(np.abs(100 * self.margins).round(1), 0.1)
        rows: list[Sequence[object]] = [("terrain", "attacker", *names)]
        for terrain, matrix in zip(self.terrains, percent.tolist(), strict=True):
            for at, (name, row) in enumerate(zip(names, matrix, strict=True)):
                rows.append((spoken(terrain), name, *row[:at], None, *row[at + 1 :]))
        return write_csv(rows)


def tournament(
    roster: Roster,
    *,
    equal: Per = Per.REGIMENT,
    terrains: Sequence[Terrain] = (Terrain.PLAINS,),
    era: Era | None = Era.TRIBAL,
    of_type: str | None = None,
    cultural: bool = False,
) -> Tournament:
    """Each side has one full regiment, or what 10 gold a month or 50 provisions keep."""
    priced, unpriced = shortlist(roster, per=equal, era=era, of_type=of_type, cultural=cultural)
    regiments = [regiment for regiment, _ in priced]
    count = len(regiments)
    if count < 2:
        raise InputError(f"Only {regiments[0].name} would take part. A tournament needs two.")
    if len(terrains) * count * (count - 1) > MAX_BATTLES:
        raise InputError(
            f"That is more than {MAX_BATTLES:,} battles. Pick one terrain, or an era or a type."
        )
    allowance = _BUDGETS.get(equal) or (era or Era.TRIBAL).regiment_size
    men = np.array([regiment.stack * allowance / price for regiment, price in priced])
    margins = np.array(
        [_round_robin(Site(regiments, era=era, terrain=t, winter=None), men) for t in terrains]
    )

    wins = (margins > 0).sum(axis=(0, 2)) + (margins < 0).sum(axis=(0, 1))
    losses = (margins < 0).sum(axis=(0, 2)) + (margins > 0).sum(axis=(0, 1))
    draws = 2 * (count - 1) * len(terrains) - wins - losses
    records: list[tuple[int, int, int]] = list(map(tuple, np.c_[wins, draws, losses].tolist()))
    order = sorted(range(count), key=lambda at: (-wins[at], -draws[at], regiments[at].name))
    table = [records[at] for at in order]
    standings = tuple(
        Standing(
            table.index(record) + 1, table.count(record) > 1, regiments[at], float(men[at]), *record
        )
        for at, record in zip(order, table, strict=True)
    )
    ordered = margins[:, order][:, :, order]
    return Tournament(equal, allowance, tuple(terrains), standings, unpriced, ordered)


def _round_robin(site: Site, men: Floats) -> Floats:
    margins = np.zeros((len(men), len(men)))
    pairs = np.array((~np.eye(len(men), dtype=bool)).nonzero())
    for first in range(0, pairs.shape[1], _BATCH):
        attackers, defenders = pairs[:, None, first : first + _BATCH]
        ending = clash(site, Side(attackers, men[attackers]), Side(defenders, men[defenders]))
        margins[attackers, defenders] = ending.margin
    return margins
