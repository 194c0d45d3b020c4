"""Our charts against the same ones as first released, each side in a process of its own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).parents[1]
_REPEATS = 7


def jobs() -> dict[str, Callable[[], object]]:
    """A job that draws each chart, using only what both versions offer."""
    from engine import ancients, ck3, dice, scavenging, warhammer
    from engine.warhammer import armies

    def attack(weapons: str) -> warhammer.Outcome:
        target = warhammer.parse_target("10x T4 Sv3+ W2")
        return warhammer.attack(warhammer.parse_weapons(weapons), target)

    roster = ck3.built_in()
    ranking = ck3.rank(roster)
    bolters = "20x A2 BS3+ S4 AP-1 D1"
    weapons = f"{bolters}; 2x A2 BS3+ S8 AP-2 Dd3; 1x Ad6 BS4+ S9 AP-3 D2"
    armies_fighting = ("5 huscarls, 3 bowmen, 2000 levies", "4 mubarizun, 2500 levies")
    day = scavenging.plan_day("2000 spear, 1000 axe, 500 lc", "7:00, 12:30, 18:00, 22:30")
    units = [
        warhammer.Contender(f"Squad {n}", warhammer.parse_weapons(f"{n}x A2 BS3+ S{n} AP-1 D2"))
        for n in (4, 6, 9)
    ]
    library = armies.read_library((ROOT / "docs/examples/warband.csv").read_bytes()).library
    return {
        "dice": partial(dice.odds_chart, dice.odds("8d6")),
        "dice contest": partial(dice.odds_chart, dice.odds("2d6+3", versus="d20")),
        "ancients table": partial(ancients.table_chart, ancients.hit_table(ancients.Hitting())),
        "scavenging curves": partial(scavenging.curves_chart, scavenging.curves("optimal")),
        "scavenging day": partial(scavenging.day_chart, day),
        "40k attack": partial(warhammer.attack_chart, attack(bolters)),
        "40k attack, three weapons": partial(warhammer.attack_chart, attack(weapons)),
        "40k comparison": partial(warhammer.comparison_chart, warhammer.compare(units)),
        "40k army": partial(armies.army_chart, armies.best_army(library, 1000)),
        "ck3 strips": partial(ck3.strip_chart, ranking),
        "ck3 scatter": partial(ck3.scatter_chart, ranking),
        "ck3 battle": partial(ck3.battle_chart, ck3.battle(roster, *armies_fighting)),
        "ck3 tournament": partial(ck3.tournament_chart, ck3.tournament(roster)),
    }


def _time_here() -> dict[str, float]:
    """The least CPU seconds for each chart, with fonts loaded but our caches of text empty."""
    times = {}
    for name, job in jobs().items():
        job()
        taken = []
        for _ in range(_REPEATS):
            if text := sys.modules.get("engine.common.charts.text"):
                text.stencil.cache_clear()
                text._measured.cache_clear()
            start = time.process_time()
            job()
            taken.append(time.process_time() - start)
        times[name] = min(taken)
    return times


def _time_in(tree: Path) -> dict[str, float]:
    environment = os.environ | {"PYTHONPATH": str(tree)}
    command = [sys.executable, "-P", __file__]
    return json.loads(subprocess.check_output(command, env=environment))


def main() -> None:
    from benchmarks.measure import duration, ratio, report
    from benchmarks.released import RELEASE, released_tree

    ours = _time_in(ROOT)
    with released_tree() as tree:
        if tree is None:
            for name, taken in ours.items():
                report(name, duration(taken))
            return
        released = _time_in(tree)
    for name, taken in ours.items():
        report(name, duration(taken), ratio(taken, released[name], RELEASE))
    means = [geometric_mean(times.values()) for times in (ours, released)]
    report("geometric mean", duration(means[0]), ratio(*means, RELEASE))


if __name__ == "__main__":
    print(json.dumps(_time_here()))
