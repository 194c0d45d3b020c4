import numpy as np
import pytest
from scipy.optimize import minimize

from engine import InputError
from engine.scavenging import World, curves, curves_chart
from engine.scavenging.solver.divisible import best_split, hourly

WORLD = World.at_speed(1.6)


@pytest.mark.parametrize("exponent", [0.3, 0.45, 0.5])
@pytest.mark.parametrize("levels", [(1, 2, 3, 4), (1, 2), (2, 4), (3,)])
def test_no_general_optimiser_finds_a_better_split(exponent, levels):
    world = World(exponent=exponent, initial_seconds=1500)
    factors = np.array([(0.1, 0.25, 0.5, 0.75)[level - 1] for level in levels])
    for capacity in (50, 800, 3300, 20_000, 700_000):

        def loss(shares, capacity=capacity):
            loot = np.abs(shares) / np.abs(shares).sum() * capacity * factors
            return -(3600 * loot / ((100 * loot**2) ** exponent + 1500)).sum()

        split = best_split(capacity, levels, world)
        assert split.sum() == pytest.approx(capacity, rel=1e-12)
        assert hourly(split, levels, world) == pytest.approx(-loss(split[:, 0]))
        assert loss(split[:, 0]) <= minimize(loss, np.ones(len(levels))).fun * (1 - 1e-11)


@pytest.mark.parametrize("levels", [(1, 2), (1, 4), (3, 4)])
def test_the_split_is_best_just_where_a_level_comes_into_use(levels):
    grid = np.arange(10.0, 4000)
    first = grid[(best_split(grid, levels, WORLD)[0] > 0).argmax()]
    for capacity in first + np.arange(-2, 12):
        lower = np.linspace(0, 20, 20_001)
        tried = hourly(np.array([lower, capacity - lower]), levels, WORLD).max()
        assert hourly(best_split(capacity, levels, WORLD), levels, WORLD) >= tried * (1 - 1e-13)


def test_the_surplus_and_its_peaks():
    result = curves("surplus", world=WORLD, troops="capacity 6000")
    assert [curve.peak[0] for curve in result.curves] == [800, 900, 700]
    assert [c.peak[1] for c in result.curves] == pytest.approx([146.31, 96.13, 46.74], abs=0.005)
    assert [c.marked for c in result.curves] == pytest.approx([22.37, 8.32, 1.38], abs=0.005)
    assert [curve.peak for curve in curves("surplus", up_to=500).curves] == [None] * 3


def test_the_other_charts_agree_with_each_other():
    best, levels, unlocks = (
        curves(k, world=WORLD).curves for k in ("optimal", "levels", "unlocks")
    )
    assert (best[0].marked, best[0].equal.marked) == pytest.approx((2926.856, 2923.362), abs=0.001)
    equal = {curve.name: curve.marked for curve in levels}
    assert sum(curve.marked for curve in unlocks) + equal["Level 1"] == pytest.approx(2923.362)


def test_the_chart_reaches_the_army_unless_told_where_to_stop():
    assert curves("optimal", troops="2000 spear").up_to > 50_000
    assert curves("optimal", troops="2000 spear", up_to="5k").up_to == 5000
    with pytest.raises(InputError, match="up_to"):
        curves("optimal", up_to="0")


@pytest.mark.parametrize(
    ("kind", "up_to"), [("optimal", 10), ("surplus", 10**9), ("levels", 777), ("unlocks", None)]
)
def test_each_chart_is_drawn_and_described(kind, up_to):
    chart = curves_chart(curves(kind, up_to=up_to, troops="20 spear"))
    assert chart.png.startswith(b"\x89PNG")
    assert "At 500 capacity" in chart.alt
