import random
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from engine.common.charts import (
    BLUE,
    ORANGE,
    TINY,
    Axis,
    Bar,
    Key,
    Picture,
    Plot,
    bar_chart,
    fit,
    heat_map,
    histogram,
    label_points,
    width_of,
)
from engine.common.charts.style import channels
from engine.common.charts.text import _face_with, stencil

LONG = [f"Deathwing Terminator Command Squad ({size})" for size in range(5, 25)]


def assert_legible(picture):
    """All text is within the picture, and none overlaps."""
    boxes = [box.inset(1, 2, 1, 2) for _, box in picture.texts]
    width, height = picture.image.size
    assert all(
        b.left >= 0 and b.top >= 0 and b.right <= width and b.bottom <= height for b in boxes
    )
    for a, b in combinations(boxes, 2):
        assert a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top


def written(picture):
    return [text for text, _ in picture.texts]


def test_bars_stand_as_high_as_their_chances():
    picture = Picture("Title", "What was assumed")
    plot = histogram(picture, picture.body, [1, 2, 3], [0.1, 0.6, 0.3])
    pixels = np.asarray(Image.open(BytesIO(picture.finish("alt").png)))
    is_blue = (pixels == list(channels(BLUE))).all(axis=-1)
    heights = [is_blue[:, round(x)].sum() for x, _ in plot.pixels([1, 2, 3], 0)]
    assert np.divide(heights, sum(heights)) == pytest.approx([0.1, 0.6, 0.3], abs=0.005)
    assert {"What was assumed", "60%", "3"} <= set(written(picture))
    assert_legible(picture)


def test_axes_are_marked_at_round_numbers():
    assert list(Axis(0, 2600).ticks(6).values()) == ["0", "500", "1k", "1.5k", "2k", "2.5k"]
    assert list(Axis(-1.6, 1.6, whole=True).ticks(9).values()) == ["-1", "0", "1"]
    assert list(Axis(30, 5000, log=True).ticks(5).values()) == ["100", "1k"]


def test_a_heat_map_of_twenty_long_names_is_square_and_tells_them_apart():
    shades = np.linspace(0, 1, 400).reshape(20, 20)
    figures = [[f"{100 * shade:.0f}" for shade in row] for row in shades]
    picture = heat_map("Title", "Assumed", shades, LONG, LONG, figures=figures, corner="Rows shoot")
    assert_legible(picture)
    assert picture.image.height <= picture.image.width
    names = [text for text in written(picture) if text.startswith("Deat")]
    assert len(names) == 40
    assert len(set(names[:20])) == len(set(names[20:])) == 20


def test_stacked_bars_share_one_scale():
    keys = [Key("Dead", BLUE), Key("Fled", ORANGE)]
    bars = [Bar(LONG[0], [3, 1], "4"), Bar("B", [-2, 4], "2")]
    picture = bar_chart("Title", "Assumed", bars, legend=keys)
    body = np.asarray(picture.image.crop(picture.body))
    blue, orange = ((body == list(channels(each))).all(axis=-1).sum() for each in (BLUE, ORANGE))
    assert blue == pytest.approx(orange, rel=0.03)
    assert_legible(picture)


@pytest.mark.parametrize("seed", range(4))
def test_no_line_runs_through_a_name(seed):
    rng = random.Random(seed)
    points = np.array([(rng.uniform(2, 8), rng.uniform(2, 8)) for _ in range(14)])
    picture = Picture("Title", "Assumed", height=800)
    plot = Plot(picture, picture.body, Axis(0, 10), Axis(0, 10))
    plot.line([0, 10], [0, 10], BLUE)
    plot.points(*points.T, ORANGE)
    label_points(plot, points, [f"Unit {number}" for number in range(14)])
    names = [box for text, box in picture.texts if text.startswith("Unit")]
    assert len(names) == 14
    for x, y in plot.pixels(np.linspace(0, 10, 500), np.linspace(0, 10, 500)):
        assert not any(box.left < x < box.right and box.top < y < box.bottom for box in names)
    assert_legible(picture)


@pytest.mark.parametrize("pair", ["骑棋", "기사", "อศ", "कल", "فر", "ЖΩ", "≥×"])
def test_other_scripts_are_letters_and_not_boxes(pair):
    assert None not in map(_face_with, pair)
    assert len({stencil(letter, TINY).tobytes() for letter in pair}) == 2


def test_what_no_font_has_is_spelled_in_our_alphabet():
    assert stencil("ა", TINY).tobytes() == stencil("a", TINY).tobytes()


@pytest.mark.parametrize("name", [LONG[0], "x" * 6000, "骑士" * 40, "ﷺ" * 6000, ""])
def test_any_name_fits(name):
    text, font = fit(name, TINY, 200)
    assert width_of(text, font) <= 200
    assert text[:1] == name[:1]


def test_the_file_holds_exactly_what_was_drawn():
    picture = Picture("Title", "Assumed")
    png = picture.finish("alt").png
    Image.open(BytesIO(png)).verify()
    assert Image.open(BytesIO(png)).tobytes() == picture.image.tobytes()
