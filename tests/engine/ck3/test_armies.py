import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.ck3 import Roster
from engine.ck3.reading.armies import parse_army
from tests.engine.ck3.samples import NEW, OLD, regiment


@pytest.mark.parametrize(
    "text",
    [
        "5 huscarls, 3 bowmen, 2000 levies, 6 knights prowess 14",
        "5x Huscarl; 3 x BOWMAN; 2,000 levy; 6 knights (prowess 14)",
        "5 huscarls 3 bowmen 2000 levies 6 knights prowess 14",
        "5 huscarls,3 bowmen,2k levies,6 knights with 14 prowess.",
        "huscarls 5, bowmen x3, levies: 2.000, 6 knights, prowess: 14",
        "huscarls 5 bowmen 3 levies 2000 + 6 knights @14",
        "huscarls 5,bowmen - 3, 2 000 levies and 6 knights of prowess 14",
        "5 stacks of huscarls + 300 men of archers & 2’000 levies\n6 knights 14 prowess each",
        "2 husc, 3 bowmen, 3×huscarls, 0 pikemen, 2000\u00a0levies, 6 Knights Prowess 14,",
    ],
)
def test_an_army_reads_the_same_however_it_is_typed(text):
    army = parse_army(NEW, text)
    assert str(army) == "5 Huscarls, 3 Bowmen, 2,000 levies, 6 knights prowess 14"
    assert army.men == 2806


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("1 METSANVARTIJA, 1 bondi", "1 Metsänvartija, 1 Bondí"),
        ("2 cataphracts, 1 hussar", "2 Kataphraktoi, 1 Konni"),
        ("1 armoured footmen, 1 heavy cav", "1 Armored Footmen, 1 Armored Horsemen"),
        ("1 horse archers, 1 var vets", "1 Horse Archers, 1 Varangian Veterans"),
        ("2 order knights, 3 knights", "2 Order Knights, 3 knights prowess 10"),
        ("2.5 pikemen, 1,5 bowmen", "2.5 Pikemen, 1.5 Bowmen"),
        ("1 black-armored cavalry", "1 Black-Armored Cavalry"),
        ("6 knights prowess 14 200 levies", "6 knights prowess 14, 200 levies"),
        ("6 knights prowess 14,200 levies", "6 knights prowess 14, 200 levies"),
        ("6 knights 14 prowess 200 levies", "6 knights prowess 14, 200 levies"),
        (
            "1 knight prowess 30, 2 knights prowess 8.5",
            "1 knights prowess 30, 2 knights prowess 8.5",
        ),
        ("300 stacks of bowmen", "300 Bowmen"),
    ],
)
def test_names_and_counts(text, read):
    assert str(parse_army(NEW, text)) == read


def test_a_mods_names_may_hold_digits_and_joining_words():
    names = ["Tier 2 Spears", "Sword and Buckler", "Men of Gondor", "Xyston Riders"]
    roster = Roster("1.21", tuple(map(regiment, names)))
    army = parse_army(roster, "2 tier 2 spears, 3 sword and buckler, 4 men of gondor, 5 xyston")
    assert [group.men for group in army.groups] == [200, 300, 400, 500]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5 huskarls", "“huskarls”. Did you mean “Huscarls”"),
        ("5 varangians", "Varangian Veterans or Varangian Guards"),
        ("huscarls", "How many is “huscarls”"),
        ("5 bowmen, 300", "“300” of what"),
        ("500 huscarls", "50,000 men.*“500 men of Huscarls”"),
        ("-5 bowmen", "-5"),
        ("bowmen -5", "-5"),
        ("2.5 levies", "not a whole number"),
        ("5 bowmen prowess 12", "6 knights prowess 14"),
        ("2 order knights prowess 12", "only knights"),
        ("2 knights prowess 101", "0 to 100"),
        ("2 knights prowess -5", "6 knights prowess 14"),
        ("3 stacks of levies", "by the man"),
        ("0 levies", "at least one man"),
        ("", "at least one man"),
        ("1000001 levies", "at most 1,000,000"),
        (",".join(f"1 knight prowess {n}" for n in range(41)), "40 kinds"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=f"^Enemy: .*{message}"):
        parse_army(NEW, text, "Enemy")


def test_knights_lost_half_their_damage_in_1_16():
    knights = [Roster(patch, OLD.regiments).knights(14) for patch in ("1.15.2", "1.16")]
    assert [(each.damage, each.toughness) for each in knights] == [(1400, 140), (700, 140)]


WORDS = ["5", "2,000", "1.5k", "x", "knights", "prowess", "levies", "men", "of", "@", ",", "٣", " "]


@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_is_an_army_or_a_mistake(text):
    with contextlib.suppress(InputError):
        assert 1 <= parse_army(NEW, text).men <= 1_000_000
