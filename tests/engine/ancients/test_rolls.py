import io
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from engine import InputError
from engine.ancients import Hitting, hit_table, hits, roll_odds, table_chart, throw
from tests.engine.ancients.referee import enumerate_roll
from tests.engine.dice.test_rolling import Loaded

SWITCHES = ("swords", "helmets", "flags", "elephant")


@pytest.mark.parametrize(
    ("dice", "faces", "at_least"),
    [
        (2, "", [30.56, 2.78]),
        (5, "swords", [86.83, 53.91, 20.99, 4.53, 0.41]),
        (4, "swords helmets", [93.75, 68.75, 31.25, 6.25]),
        (8, "swords helmets flags", [99.98, 99.74, 98.03, 91.21, 74.14]),
        (5, "elephant", [86.83, 59.40, 31.96, 14.05, 5.27]),
    ],
)
def test_known_rolls(dice, faces, at_least):
    assert hit_table(faces) == hit_table(Hitting(**dict.fromkeys(faces.split(), True)))
    scored = hit_table(Hitting(**dict.fromkeys(faces.split(), True))).by_dice[dice]
    assert [round(100 * scored.at_least(n + 1), 2) for n in range(len(at_least))] == at_least


def test_five_elephant_dice_average_two_hits():
    assert hits(5, Hitting(elephant=True)).mean == pytest.approx(2, abs=1e-12)


@pytest.mark.parametrize("switches", list(itertools.product([False, True], repeat=4)))
def test_every_mix_of_faces_matches_enumeration(switches):
    hitting = Hitting(**dict(zip(SWITCHES, switches, strict=True)))
    for dice in (1, 4, 8):
        listed = enumerate_roll(dice, hitting, 9)
        for count in range(9):
            expected = float(sum(p for (scored, _), p in listed.items() if scored == count))
            assert hits(dice, hitting).exactly(count) == pytest.approx(expected, rel=1e-12, abs=0)


ignored = dict.fromkeys(("ignore_swords", "ignore_flags", "ignore_colour"), st.integers(0, 2))


@given(
    st.integers(1, 6),
    st.builds(Hitting, **dict.fromkeys(SWITCHES, st.booleans()), **ignored),
    st.integers(1, 4),
)
def test_ignored_results_match_enumeration(dice, hitting, blocks):
    odds, listed = roll_odds(dice, hitting, blocks=blocks), enumerate_roll(dice, hitting, blocks)
    wiped = sum(p for (scored, _), p in listed.items() if scored == blocks)
    fled = sum(p for (n, flags), p in listed.items() if n < blocks and flags > hitting.ignore_flags)
    assert odds.hits.at_least(blocks) == pytest.approx(float(wiped), abs=1e-12)
    assert odds.retreats == (None if hitting.flags else pytest.approx(float(fled), abs=1e-12))


def test_elephants_roll_again_only_the_swords_that_hit():
    faces = ["swords", "swords", "flag", "swords", "red"]
    thrown = throw(3, Hitting(elephant=True, ignore_swords=1), source=Loaded(faces))
    assert thrown.dice == (("swords",), ("swords", "swords", "red"), ("flag",))
    assert (thrown.hits, thrown.flags) == ({"green": 2, "blue": 2, "red": 3}, 1)


def test_other_units_roll_nothing_again():
    faces = ["swords", "helmet", "flag", "green"]
    thrown = throw(4, Hitting(swords=True, flags=True), source=Loaded(faces))
    assert (thrown.hits, thrown.flags) == ({"green": 3, "blue": 2, "red": 2}, 0)


@pytest.mark.parametrize("dice", [0, 9])
def test_a_roll_is_one_to_eight_dice(dice):
    for job in (hits, throw):
        with pytest.raises(InputError, match="1 to 8"):
            job(dice, Hitting())


def test_the_heat_map():
    chart = table_chart(hit_table(Hitting(helmets=True)))
    assert Image.open(io.BytesIO(chart.png)).width == 960
    assert "own colour and helmets" in chart.alt
