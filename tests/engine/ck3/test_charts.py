import random
from io import BytesIO

import pytest
from PIL import Image

from engine.ck3 import (
    Era,
    Measure,
    Per,
    Roster,
    Terrain,
    battle,
    battle_chart,
    rank,
    scatter_chart,
    strip_chart,
    tournament,
    tournament_chart,
)
from engine.ck3.charts.rankings import MAX_LABELS, draw_scatter, draw_strips
from tests.engine.ck3.samples import NEW, OLD, regiment
from tests.engine.common.test_charts import assert_legible


def labels(plot):
    """The names on a chart, once seen to be apart, off the points and within the picture."""
    assert_legible(plot.picture)
    area = plot.area
    names = [
        (text, box)
        for text, box in plot.picture.texts
        if box.left > area.right + 20
        or (area.left < box.left and area.top <= box.top < area.bottom)
    ]
    for _, box in names:
        assert not any(box.left < x < box.right and box.top < y < box.bottom for x, y in plot.dots)
    return [line for text, _ in names for line in text.splitlines()]


def every_option():
    """Each value of each option, among seeded picks of the others."""
    rng = random.Random(0)
    values = {
        "by": list(Measure),
        "per": list(Per),
        "era": [*Era, None],
        "terrain": [None, *Terrain],
        "of_type": [None, None, None, "archers", "heavy infantry", "light cavalry", "pikemen"],
        "cultural": [False, True],
        "top": [1, 10, 10, MAX_LABELS],
    }
    for each in values.values():
        rng.shuffle(each)
    return [{name: each[n % len(each)] for name, each in values.items()} for n in range(20)]


@pytest.mark.parametrize("options", every_option())
def test_the_leaders_are_named_and_no_names_overlap(options):
    options = dict(options)
    top = options.pop("top")
    ranking = rank(OLD if top == 1 else NEW, **options)
    leaders = [place.regiment.name for place in ranking.top(top)][:MAX_LABELS]
    assert [label.split(" ", 1)[1] for label in labels(draw_strips(ranking, top))] == leaders

    unbeaten = {place.regiment.name for place in ranking.frontier}
    named = labels(draw_scatter(ranking, top))
    assert unbeaten <= set(named) <= {*unbeaten, *leaders}
    assert len(named) == min(len({*unbeaten, *leaders}), MAX_LABELS)


@pytest.mark.parametrize("count", [1, 200])
def test_a_mod_of_twins_with_long_names(count):
    twins = (
        regiment(f"{n} $\\ Wardens of the Western Marches", type="wyrms") for n in range(count)
    )
    ranking = rank(Roster("1.21", tuple(twins)), by=Measure.SCREEN)
    assert len(labels(draw_strips(ranking, 10))) == min(count, MAX_LABELS)
    assert len(labels(draw_scatter(ranking, 10))) == min(count, 9)  # eight, and how many more


def test_every_chart_is_a_picture_with_words_for_it():
    charts = {
        "War Elephants": strip_chart(rank(NEW)),
        "Kataphraktoi, Varangian Veterans": scatter_chart(rank(NEW)),
        "Attacker 500 to 383": battle_chart(battle(NEW, "500 levies", "300 levies", rolls=False)),
        "top 4 regiments": tournament_chart(tournament(NEW, of_type="horse archers")),
    }
    for words, chart in charts.items():
        assert words in chart.alt
        assert Image.open(BytesIO(chart.png)).width == 960
