"""Crusader Kings III: battles as arrays, beside the plain one-battle loop that checks them."""

from functools import partial
from itertools import islice, permutations

import numpy as np

from benchmarks.measure import duration, megabytes, ratio, report, seconds
from engine import ck3
from engine.ck3.battles.fights import ROLLED_BATTLES, commander_rolls
from tests.engine.ck3 import plain
from tests.engine.ck3.samples import troops

ATTACKER = "5 huscarls, 3 bowmen, 2 light horsemen, 2000 levies, 6 knights prowess 14"
DEFENDER = "4 mubarizun, 3 pikemen, 2 bowmen, 2100 levies, 5 knights prowess 12"
PEER = "the plain loop"


def main() -> None:
    roster = ck3.built_in()
    _tournaments(roster)
    _battles(roster)
    _recommendations(roster)


def _tournaments(roster: ck3.Roster) -> None:
    armies = [[(regiment, 5 * regiment.stack)] for regiment in roster.men_at_arms]
    job = partial(ck3.tournament, roster, era=None)
    ours = seconds(job)
    theirs = seconds(lambda: [plain.fight(*pair) for pair in permutations(armies, 2)], repeats=1)
    what = f"CK3 tournament, {len(armies)} regiments"
    report(f"{what}, plains", duration(ours), f"{megabytes(job):.1f} MB", ratio(ours, theirs, PEER))
    report(f"{what}, plains, by {PEER}", duration(theirs))
    job = partial(job, terrains=list(ck3.Terrain))
    report(f"{what}, all terrains", duration(seconds(job, repeats=3)), f"{megabytes(job):.1f} MB")


def _battles(roster: ck3.Roster) -> None:
    armies = troops(ATTACKER), troops(DEFENDER)
    rolls = np.array(list(islice(commander_rolls(0, ROLLED_BATTLES), 100))).T.tolist()
    ours = seconds(partial(ck3.battle, roster, ATTACKER, DEFENDER))
    theirs = seconds(lambda: [plain.fight(*armies, rolls=iter(each)) for each in rolls], repeats=1)
    report(
        "CK3 1,000 rolled battles of two mixed armies", duration(ours), ratio(ours, theirs, PEER)
    )


def _recommendations(roster: ck3.Roster) -> None:
    duke = partial(ck3.recommend, roster, 20, traditions="hirds")
    emperor = partial(
        ck3.recommend,
        roster,
        150,
        slots=9,
        era=ck3.Era.LATE_MEDIEVAL,
        traditions="imperial tagmata, coastal warriors",
        alongside="5000 levies, 12 knights prowess 15",
        enemy="30 armored horsemen, 30 crossbowmen, 20 pikemen, 8000 levies, 10 knights",
    )
    for what, job in {
        "for power": duke,
        "against an enemy, tribal duke": partial(duke, enemy=DEFENDER),
        "against an enemy, late medieval emperor": emperor,
    }.items():
        report(f"CK3 recommendation {what}", duration(seconds(job, repeats=3)))
