import itertools
from collections import Counter
from datetime import time

import pytest
from scipy.optimize import linprog

from engine import InputError
from engine.scavenging import Troops, World, day_chart, plan_day
from tests.engine.scavenging import brute

WORLD = World.at_speed(1.6)
FOUR = "07:00, 12:30, 18:00, 23:00"
DAY = 86_400


def assert_can_be_played(day, army, carry=1, margin=0):
    """Play it for three days: each squad is legal, its level is free, and its troops are home."""
    out = []
    for offset, departure in itertools.product((0, DAY, 2 * DAY), day.departures):
        now, squad = offset + departure.start, departure.squad
        out = [(back, other) for back, other in out if back > now + 1e-6]
        assert departure.at in day.visits
        assert squad.level not in [other.level for _, other in out]
        assert brute.people(squad.troops.units) >= 10
        seconds = brute.seconds(squad.level, carry * brute.carried(squad.troops.units))
        out.append((now + seconds + margin, squad))
        assert sum((Counter(other.troops.units) for _, other in out), Counter()) <= Counter(army)


def divisible_best(capacity, hours, levels, margin=0):
    """Every way to cut each level's day at the visits, with a linear program for the loads."""
    count, best = len(hours), 0
    cuts = [c for size in range(1, count + 1) for c in itertools.combinations(range(count), size)]
    for choice in itertools.product(cuts, repeat=len(levels)):
        gains, rooms, out = [], [], []
        for level, cut in zip(levels, choice, strict=True):
            for first, last in zip(cut, (*cut[1:], cut[0] + count), strict=True):
                seconds = 3600 * ((hours[last % count] - hours[first]) % 24 or 24) - margin
                loot = (max(seconds / brute.FACTOR - 1800, 0) ** (1 / 0.45) / 100) ** 0.5
                gains.append(-brute.PERCENT[level] / 100)
                rooms.append((0, -loot / gains[-1]))
                out.append([(gap - first) % count < last - first for gap in range(count)])
        limits = list(zip(*out, strict=True))
        best = max(best, -linprog(gains, limits, [capacity] * count, bounds=rooms).fun)
    return best


@pytest.mark.parametrize(("capacity", "loot"), [(10_000, 29_543), (150_000, 129_298)])
def test_the_known_best_days(capacity, loot):
    assert round(plan_day(f"capacity {capacity}", FOUR, world=WORLD).loot) == loot
    assert 0.99 * loot <= plan_day(f"{capacity // 25} spear", FOUR, world=WORLD).loot <= loot


@pytest.mark.parametrize("capacity", [3000, 60_000, 200_000])
def test_a_day_equals_trying_every_schedule(capacity):
    day = plan_day(f"capacity {capacity}", "8, 9, 20", world=WORLD, levels="2,4")
    assert day.loot == pytest.approx(divisible_best(capacity, (8, 9, 20), (2, 4)), rel=1e-4)


@pytest.mark.parametrize(
    ("army", "visits", "share"),
    [
        ({"light": 125}, FOUR, 0.99),
        ({"spear": 300, "sword": 100, "light": 20, "heavy": 9}, "6, 7, 12, 13, 19, 23:30", 0.99),
        ({"axe": 6000, "light": 2500, "marcher": 300, "knight": 1}, FOUR, 0.99),
        ({"spear": 500, "axe": 700}, "0:30 6 7 8 10 12 13 16 18 19 21 23", 0.98),
        ({"spear": 4000}, "21:00", 0.99),
        ({"spear": 14, "light": 3}, "7:00, 7:30, 8:10", 0.8),
    ],
)
def test_whole_squads_can_be_played_and_lose_little(army, visits, share):
    day = plan_day(", ".join(f"{n} {kind}" for kind, n in army.items()), visits, world=WORLD)
    assert_can_be_played(day, army)
    assert day.loot >= share * plan_day(f"capacity {brute.carried(army)}", visits, world=WORLD).loot


def test_a_large_army_stays_out_past_a_visit():
    assert plan_day("6000 spear", FOUR, world=WORLD).loot > 125_288  # the best that never does


def test_the_equal_split_is_blocked_by_runs_that_are_still_out():
    # 2,500 on each level is always back in time; 50,000 on level 4 misses the evening's visit.
    assert plan_day("400 spear", FOUR, world=WORLD).equal_loot == pytest.approx(4 * 2500 * 1.6)
    slow = plan_day("2000 spear", "8, 20", world=WORLD, levels="4")
    assert 12 * 3600 < brute.seconds(4, 50_000) < 24 * 3600
    assert slow.equal_loot == pytest.approx(37_500)


@pytest.mark.parametrize("troops", ["50000 spear", "31 spear, 4 lc", "9000 axe, 3000 lc", "10 sp"])
@pytest.mark.parametrize("visits", [FOUR, "9"])
def test_a_day_is_never_worse_than_what_it_is_compared_with(troops, visits):
    day = plan_day(troops, visits)
    assert day.gain >= 0
    assert day.loot >= max(day.usual_loot, 0.97 * day.equal_loot)


@pytest.mark.parametrize("spears", [400, 4000, 12_000])
def test_carry_margin_and_a_share_kept_equal_trying_every_schedule(spears):
    options = {"world": WORLD, "levels": "2,4", "carry": "10%", "margin": "10m", "keep": "50%"}
    best = divisible_best(1.1 * 25 * spears / 2, (8, 9, 20), (2, 4), margin=600)
    bare = plan_day(f"capacity {25 * spears}", "8, 9, 20", **options)
    assert bare.loot == pytest.approx(best, rel=1e-4)
    whole = plan_day(Troops({"spear": spears}), [time(8), time(9), time(20)], **options)
    assert_can_be_played(whole, {"spear": spears // 2}, carry=1.1, margin=600)
    assert 0.99 * best <= whole.loot <= best


def test_a_day_uses_later_kinds_only_when_the_earlier_are_all_out():
    army = "40000 spear, 900 sword, 2000 lc"
    day = plan_day(army, FOUR, world=WORLD, use="lc, spear")
    assert (day.unused.units, day.spare.units["spear"] > 10_000) == ({"sword": 900}, True)
    assert day.spare.units.get("light", 0) <= 10
    assert day.loot >= 0.995 * plan_day("40000 spear, 2000 lc", FOUR, world=WORLD).loot


def test_kept_troops_and_locked_levels_are_left_out():
    day = plan_day("500 spear, 50 lc", FOUR, levels="1-2", keep="lc, 100 spear")
    assert_can_be_played(day, {"spear": 400})
    assert {departure.squad.level for departure in day.departures} <= {1, 2}


def test_the_timeline_lists_each_run():
    chart = day_chart(plan_day("10 spear", "23:50", world=WORLD))
    assert chart.alt == "A timeline of the day: level 4 23:50 to 00:25, 10 spears."


def test_a_world_too_slow_for_a_daily_run():
    with pytest.raises(InputError, match="within a day"):
        plan_day("100 spear", FOUR, world=World(factor=60))
