from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.common.names import fold
from engine.scavenging import Troops, World
from engine.scavenging.reading.troops import parse_keep, parse_troops
from engine.scavenging.reading.unit_names import NAMES

UNKNOWN = World()


def units(text, world=UNKNOWN):
    return parse_troops(text, world).units


@pytest.mark.parametrize(
    "text",
    [
        "1200 spears 20 LC",
        "1,200 sp, 20 lc",
        "1200sp,20lc",
        "1.200 Speer + 20 LKav",
        "1 200 lanciers; 20 cavalerie légère",
        "1\u00a0200 pikinierów 20 LK",
        "1.2k Spear Fighters and 20 Light Cavalry.",
        "spear=1200 light=20",
        "spear:1200,lc:20",
        "Spear – 1’200, light-cav - 20",
        "1200x spear, lc x20",
        "spear=1200 20 lc",
        "1k spear, 200 spear, 20 lc, 0 axe",
        "Speertraeger (1200) leichte Kavallerie (20)",
        "1200\t0\t0\t0\t20\t0\t0\t0\t0",
        "1200,0,0,0,20,0,0,0,0",
        "(1200) (0) (0) (20) (0) All troops 31.600",
        "(1.200)(0)(0)(0)(20)(0)(0)(0)",
        "Axe 2 (500|501) K55 your own 1.200 0 0 0 20 0 0 0 0 Commands in village 9 9 9 9 9 9 9 9 9",
        "eigene 1.200 0 0 0 0 20 0 0 0 0 0 0 0",
    ],
)
def test_ways_to_write_one_army(text):
    assert units(text) == {"spear": 1200, "light": 20}


def test_every_name_means_its_own_unit():
    names = [(kind, name) for kind, names in NAMES.items() for name in names]
    assert len({(kind, fold(name)) for kind, name in names}) == len({fold(n) for _, n in names})
    for kind, name in names:
        assert units(f"3 {name}") == units(f"{name.upper()}=3") == {kind: 3}


def test_a_paladin_needs_no_number_and_k_is_not_a_knight():
    assert units("2k axe, paladin") == {"axe": 2000, "knight": 1}
    assert units("2 knights 5 Katapulte") == {"knight": 2, "catapult": 5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("40 spaer", "“spaer”. Did you mean “spear”"),
        ("40 spear, 20 hevy cavalry", "Did you mean “heavy cavalry”"),
        ("40 spear please", "“please”"),
        ("40 spear, 20", "no unit for the number 20"),
        ("40 spear, axe", "no number for “axes”"),
        ("paladin 100 spear", "no number for “spears”"),
        ("-5 spear", "“-5” is not a whole number"),
        ("1.5 spear", "“1.5” is not a whole number"),
        ("50% spear", "“%”"),
        ("2000000 spear", "up to 1,000,000"),
        ("capacity 500, 10 spear", "not both"),
        ("5000", "“capacity 5000”"),
        (", ,", "Name some troops"),
        ("A (1|2) 1 2 3 4 5 6 7 8 9 B (1|3) 1 2 3 4 5 6 7 8 9", "/scavenge mass"),
        ("1 2 3 4 5 6 7 8 1 1", "a paladin or militia"),
        ("1 2 3 4 5 6 7 8 9 1 1", "archers, or a paladin and militia"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=message):
        units(text)


@pytest.mark.parametrize(
    ("columns", "world", "expected"),
    [
        (9, UNKNOWN, {"light": 5, "heavy": 6}),
        (10, World(paladin=True), {"light": 5, "heavy": 6, "knight": 9}),
        (10, World(paladin=False), {"light": 5, "heavy": 6}),
        (11, World(archers=False), {"light": 5, "heavy": 6, "knight": 9}),
        (11, World(archers=True), {"archer": 4, "light": 6, "marcher": 7, "heavy": 8}),
        (12, World(paladin=False), {"archer": 4, "light": 6, "marcher": 7, "heavy": 8}),
        (13, UNKNOWN, {"archer": 4, "light": 6, "marcher": 7, "heavy": 8, "knight": 11}),
        (6, UNKNOWN, {"light": 4, "heavy": 5, "knight": 6}),
        (7, UNKNOWN, {"archer": 4, "light": 5, "marcher": 6, "heavy": 7}),
    ],
)
def test_a_rows_columns_are_settled_by_their_count_and_the_world(columns, world, expected):
    row = " ".join(map(str, range(1, columns + 1)))
    assert (
        parse_troops(row, world).scavengers.units == {"spear": 1, "sword": 2, "axe": 3} | expected
    )


def test_a_doubt_that_changes_nothing_is_not_raised():
    assert units("5 0 0 2 0 0 0 0 0 0") == {"spear": 5, "spy": 2}


def test_keep_takes_all_of_a_unit_with_no_number():
    army = Troops({"spear": 500, "light": 70, "knight": 2})
    assert (army - parse_keep("100 spear, lc, all paladins", UNKNOWN)).units == {"spear": 400}
    assert not parse_keep("none", UNKNOWN)


@given(st.dictionaries(st.sampled_from(list(NAMES)), st.integers(1, 10**6), min_size=1))
def test_troops_are_read_back_as_they_are_written(counts):
    assert units(str(Troops(counts))) == counts


@given(
    st.lists(st.sampled_from([*"0159 ,.()|=-kx", "sp", "all", "cap", "٣"]) | st.text(max_size=2))
)
def test_any_text_gives_troops_or_a_clear_error(parts):
    for parse in (parse_troops, parse_keep):
        with suppress(InputError):
            assert parse("".join(parts), UNKNOWN).capacity >= 0
