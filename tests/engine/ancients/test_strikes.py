import pytest

from engine import InputError
from engine.ancients import Hitting, Side, suggest_units
from engine.ancients.strikes import strike
from engine.ancients.units import find_unit, units

MI = Side("MI")
# Colour, blocks, dice, dice back, dice of elephants against it, range, swords, hexes a flag.
UNITS = {
    "Light infantry": ("green", 4, 2, 2, 2, 2, False, 2),
    "Light bow": ("green", 4, 2, 2, 2, 3, False, 2),
    "Light sling": ("green", 4, 2, 2, 2, 3, False, 2),
    "Auxilia": ("green", 4, 3, 3, 3, 2, True, 1),
    "Medium infantry": ("blue", 4, 4, 4, 4, 0, True, 1),
    "Warriors": ("blue", 4, 4, 4, 3, 0, True, 2),
    "Heavy infantry": ("red", 4, 5, 5, 5, 0, True, 1),
    "Light cavalry": ("green", 3, 2, 2, 2, 2, False, 4),
    "Light bow cavalry": ("green", 3, 2, 2, 2, 3, False, 4),
    "Medium cavalry": ("blue", 3, 3, 3, 3, 0, True, 3),
    "Heavy cavalry": ("red", 3, 4, 4, 4, 0, True, 2),
    "Cataphracts": ("red", 3, 4, 4, 4, 0, True, 2),
    "Camels": ("blue", 3, 3, 2, 3, 0, True, 3),
    "Light chariot": ("green", 3, 3, 3, 2, 0, True, 3),
    "Heavy chariot": ("red", 2, 4, 3, 3, 0, True, 2),
    "Elephants": ("red", 2, 4, 4, 3, 0, True, 1),
    "War machine": ("red", 2, 2, 2, 2, 6, False, 1),
}


@pytest.mark.parametrize(("name", "expected"), UNITS.items())
def test_each_unit_at_full_strength(name, expected):
    side = Side(name)
    attack = strike(side, MI, "attack")
    dice = attack.dice, strike(side, MI, "back").dice, strike(Side("EL"), side, "attack").dice
    found = (side.unit.colour, side.strength, *dice, side.unit.range, attack.hitting.swords)
    assert (*found, strike(MI, side, "attack").retreat) == expected


@pytest.mark.parametrize(
    ("roller", "target", "action", "card", "dice"),
    [
        (Side("warriors", blocks=3), MI, "attack", None, 3),
        (Side("light chariot", blocks=2), MI, "back", None, 2),
        (Side("EL"), Side("leader"), "attack", None, 1),
        (Side("HI", terrain="forest"), MI, "attack", None, 2),
        (Side("HI"), Side("MI", terrain="broken"), "attack", None, 2),
        (Side("HI"), Side("MI", terrain="ford"), "back", None, 2),
        (Side("HI", terrain="marsh"), MI, "back", None, 2),
        (Side("HI"), Side("MI", terrain="hill"), "attack", None, 2),
        (Side("HI", terrain="hill"), MI, "attack", None, 3),
        (Side("HI", terrain="hill"), Side("MI", terrain="hill"), "attack", None, 3),
        (Side("HC", terrain="hill"), MI, "attack", None, 2),
        (Side("HI", terrain="camp"), MI, "back", None, 4),
        (Side("HI", terrain="camp"), Side("MI", terrain="forest"), "attack", None, 2),
        (Side("WA", terrain="hill camp"), Side("MI", terrain="hill"), "attack", None, 3),
        (Side("AX", terrain="hill camp"), MI, "attack", None, 2),
        (Side("HI"), Side("MI", terrain="hill rampart"), "attack", None, 2),
        (Side("HI", terrain="rampart"), MI, "attack", None, 5),
        (Side("HI", terrain="forest"), MI, "attack", "clash", 4),
        (Side("HC"), MI, "attack", "charge", 5),
        (Side("HI", leader="great"), MI, "attack", "clash", 8),
        (Side("EL", leader="great"), MI, "attack", None, 4),
        (Side("LB", leader="great"), MI, "fire", None, 2),
        (Side("LB"), MI, "fire after moving", "spartacus", 2),
        (Side("LB"), Side("MI", terrain="forest"), "fire", None, 1),
        (Side("LB", terrain="forest"), Side("MI", terrain="ford"), "fire", None, 2),
        (Side("LB", terrain="marsh"), MI, "fire", None, 1),
        (Side("LB", terrain="camp"), MI, "fire", None, 1),
    ],
)
def test_dice(roller, target, action, card, dice):
    assert strike(roller, target, action, card).dice == dice


@pytest.mark.parametrize(
    ("roller", "target", "action", "faces"),
    [
        (Side("LI", leader="adjacent"), MI, "attack", {"helmets": 1}),
        (Side("AX", leader="attached"), MI, "fire", {}),
        (Side("EL", leader="attached"), MI, "attack", {"elephant": 1}),
        (Side("EL"), Side("LC"), "evaded", {}),
        (Side("EL"), Side("EL", supported=True), "attack", {}),
        (Side("EL"), Side("HCH"), "attack", {"elephant": 1, "ignore_swords": 1}),
        (Side("HC"), Side("EL"), "back", {"ignore_colour": 1, "ignore_flags": 1}),
        (Side("LC"), Side("EL"), "fire", {}),
        (Side("camel"), Side("EL"), "attack", {}),
        (Side("HCH"), Side("camel"), "attack", {"swords": 1, "ignore_colour": 1}),
        (MI, Side("cataphract"), "attack", {"swords": 1, "ignore_swords": 1}),
        (MI, Side("LBCH"), "attack", {"swords": 1, "ignore_swords": 1, "ignore_flags": 1}),
        (Side("LB"), Side("warriors", supported=True), "fire", {"ignore_flags": 2}),
        (Side("LB"), Side("warriors", blocks=3), "fire", {}),
        (Side("LB"), Side("LBCH"), "fire", {}),
        (Side("LB"), Side("HI", terrain="hill camp"), "fire", {"ignore_flags": 1}),
        (
            MI,
            Side("HI", terrain="camp"),
            "back",
            {"swords": 1, "ignore_swords": 1, "ignore_flags": 1},
        ),
        (MI, Side("HC", terrain="camp"), "attack", {"swords": 1}),
        (Side("LB"), Side("HI", terrain="rampart"), "fire", {"ignore_flags": 1}),
        (MI, Side("HI", terrain="rampart"), "back", {"swords": 1}),
    ],
)
def test_hitting_faces(roller, target, action, faces):
    assert strike(roller, target, action).hitting == Hitting(**faces)


def test_horses_run_further_from_elephants_and_camels():
    pairs = [("EL", "LC"), ("camel", "HCH"), ("EL", "camel"), ("EL", "WA")]
    assert [strike(Side(a), Side(b), "attack").retreat for a, b in pairs] == [5, 3, 3, 2]


def test_who_may_evade_whom():
    def evaded(name):
        foes = ("LI", "LC", "MC", "camel", "LBCH", "HC", "HCC", "HCH", "EL")
        return " ".join(foe for foe in foes if find_unit(name).may_evade(find_unit(foe)))

    assert evaded("MC") == evaded("camel") == "LI HC HCC HCH EL"
    assert evaded("HC") == evaded("HCC") == evaded("HCH") == "LI EL"
    assert {
        len(evaded(name).split()) for name in ("LI", "LB", "LS", "LC", "LBC", "LBCH", "WM")
    } == {9}
    assert {evaded(name) for name in ("AX", "MI", "WA", "HI", "EL")} == {""}


def test_the_working_is_explained():
    blow = strike(Side("HI", leader="adjacent"), Side("HCH", terrain="hill"), "attack", "clash")
    assert blow.explanation == (
        "4 dice (5 for heavy infantry, capped at 2 uphill, +2 for Clash of Shields), hitting on "
        "red, swords and helmets. The target ignores 1 sword. A flag is 2 hexes."
    )


def test_names():
    for unit in units().values():
        for name in (unit.name, *unit.aliases):
            assert find_unit(f" {name.upper()} ") is unit
    assert find_unit("heavy-chariots").name == "Heavy chariot"
    assert suggest_units("hi")[0] == "Heavy infantry"
    with pytest.raises(InputError, match="Did you mean “Auxilia”"):
        find_unit("auxillia")
