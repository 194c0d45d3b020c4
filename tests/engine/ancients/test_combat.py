from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.ancients import Side, battle
from engine.ancients.sides import Leader, Terrain
from engine.ancients.units import find_unit, units
from tests.engine.ancients.referee import play


@pytest.mark.parametrize(
    ("attacker", "defender", "expected"),
    [
        ("heavy infantry", Side("medium infantry"), (4.53, 58.78, 36.69, 1.66)),
        ("heavy infantry", Side("medium infantry", supported=True), (4.53, 19.62, 75.85, 1.66)),
        ("elephants", Side("heavy infantry"), (14.05, 59.17, 26.78, 1.92)),
        ("medium infantry", Side("light cavalry", trapped=True), (60.42, 0, 39.58, 2.31)),
    ],
)
def test_known_battles(attacker, defender, expected):
    fate = battle(Side(attacker), defender).stand.defender
    found = (100 * fate.eliminated, 100 * fate.retreats, 100 * fate.rolls, fate.losses.mean)
    assert found == pytest.approx(expected, abs=0.005)


def test_the_battle_back_costs_the_attacker():
    assert round(battle(Side("HI"), Side("MI")).stand.attacker.losses.mean, 2) == 0.49


def test_a_rampage_after_the_battle_back_is_counted_apart():
    found = battle(Side("EL"), Side("HI")).stand
    assert found.defender.eliminated < found.trampled.eliminated == pytest.approx(0.1522, abs=5e-5)
    assert battle(Side("HI"), Side("EL")).stand.trampled is None


@st.composite
def sides(draw):
    name = draw(
        st.sampled_from([name for name in units() if name != "Lone leader"]) | st.just("EL")
    )
    return Side(
        name,
        blocks=draw(st.none() | st.integers(1, find_unit(name).blocks)),
        leader=draw(st.sampled_from(get_args(Leader))),
        supported=draw(st.booleans()),
        terrain=draw(st.just("open") | st.sampled_from(get_args(Terrain))),
        room=draw(st.none() | st.integers(0, 3)),
        blocked_by_units=draw(st.booleans()),
    )


def assert_matches(outcome, pair, field):
    for who, (side, fate) in enumerate(
        zip(pair, (outcome.attacker, outcome.trampled or outcome.defender), strict=True)
    ):
        ends = [(*ends[who], float(chance)) for ends, chance in field.items()]
        found = [fate.losses.exactly(lost) for lost in range(side.strength + 1)]
        expected = [
            sum(p for blocks, _, p in ends if blocks == side.strength - lost)
            for lost in range(side.strength + 1)
        ]
        found += [fate.eliminated, fate.leader_killed or 0, fate.rampages, fate.rolls]
        expected += [expected[-1]] + [
            sum(p for _, facts, p in ends if fact in facts)
            for fact in ("leader killed", "rampaged", "rolled")
        ]
        assert found == pytest.approx(expected, abs=1e-12)
        assert fate.eliminated + fate.retreats + fate.holds == pytest.approx(1)
        if outcome.attack.retreat:
            moved = sum(p for blocks, facts, p in ends if blocks and "moved" in facts)
            assert fate.retreats == pytest.approx(moved, abs=1e-12)


@settings(max_examples=70)
@given(sides(), sides(), st.sampled_from([None, "clash", "spartacus"]), st.booleans())
def test_close_combat_matches_enumeration(attacker, defender, card, first_strike):
    found = battle(attacker, defender, card=card, first_strike=first_strike)
    pair, turns = (attacker, defender), [(0, "attack"), (1, "back")]
    assert_matches(found.stand, pair, play(pair, turns[::-1] if first_strike else turns, card))
    if found.evade:
        assert_matches(found.evade, pair, play(pair, [(0, "evaded")], card))
        assert found.evade.defender.holds == 0


@given(sides())
def test_ranged_fire_matches_enumeration(defender):
    found, pair = battle(Side("LB"), defender, ranged=True), (Side("LB"), defender)
    assert_matches(found.stand, pair, play(pair, [(0, "fire")]))
    assert (found.evade, found.stand.reply, found.stand.attacker.holds) == (None, None, 1)


def test_a_leader_is_checked_once_even_when_only_the_retreat_costs_blocks():
    # A flag that he ignores is harmless. Two flags, or hits, cost blocks.
    shot = battle(Side("LB"), Side("HI", leader="attached", trapped=True), ranged=True)
    assert shot.stand.defender.leader_killed == pytest.approx((11 / 36 + 1 / 36) / 36)


def test_elephants_blocked_by_units_lose_nothing_for_it():
    def losses(**hemmed):
        fate = battle(Side("LB"), Side("EL", **hemmed), ranged=True, moved=True).stand.defender
        return fate.losses.mean, fate.rampages

    assert losses(trapped=True) == pytest.approx((2 / 6, 1 / 6))
    assert losses(blocked_by_units=True) == pytest.approx((1 / 6, 1 / 6))


def test_a_lone_leader_falls_to_any_helmet():
    found = battle(Side("HC"), Side("leader")).stand
    assert (found.defender.eliminated, found.reply) == (pytest.approx(1 - (5 / 6) ** 4), None)


def test_a_leader_left_alone_must_escape():
    lone = battle("HC", "leader", escape="LI, MC").stand.defender
    assert lone.eliminated == pytest.approx(1 - (5 / 6) ** (4 + 2 + 3))
    # One die of fire takes the last block one time in six. He then faces one die, and 5 more.
    attached = battle("LB fire moved", "MI 1 leader", escape="HI").stand.defender
    assert attached.leader_killed == pytest.approx((1 - (5 / 6) ** 6) / 6)


def test_darken_the_sky_is_two_shots_at_a_target_that_stays():
    # Two hits at once; or one hit and no flag, then any hit; or nothing, then two hits.
    expected = 1 / 36 + 8 / 36 * 11 / 36 + 16 / 36 * 1 / 36
    assert battle("LB", "MI 2", card="darken").stand.defender.eliminated == pytest.approx(expected)


@pytest.mark.parametrize(("card", "percent"), [(None, 11.12), ("charge", 25.53)])
def test_known_follow_ups(card, percent):
    found = battle("HC", "MI", card=card, follow_up=True).stand
    assert 100 * found.defender.eliminated == pytest.approx(percent, abs=0.005)


@pytest.mark.parametrize(
    ("attacker", "defender", "advances", "fights"),
    [
        ("HI", "MI", True, False),
        ("HI leader", "MI", True, True),
        ("HI leader", "MI forest", True, False),
        ("AX leader", "MI forest", True, True),
        ("WA", "MI broken", True, True),
        ("HC", "MI broken", True, False),
        ("HC", "WA 3", True, True),
        ("HC", "WA 3 ford", True, False),
        ("HC marsh", "WA 3", True, False),
        ("HC marsh moved", "MI", False, False),
        ("HCH", "WA 3", True, False),
        ("HWM leader", "MI", False, False),
        ("HC", "leader", False, False),
    ],
)
def test_who_may_advance_and_fight_again(attacker, defender, advances, fights):
    fate = battle(attacker, defender, follow_up=True).stand.attacker
    assert (fate.advances > 0, fate.fights_on > 0) == (advances, fights)


def test_clash_of_shields_adds_nothing_to_the_bonus_combat():
    clash = battle("MC", "MI", card="clash", follow_up=True).stand
    alone = battle("MC", "MI", card="clash").stand.defender.losses.mean
    second = (clash.defender.losses.mean - alone) / clash.attacker.fights_on
    assert 0.8 < second < 1  # 3 dice average one hit, less what a weak unit cannot lose


def test_an_advance_into_a_marsh_may_cost_a_block():
    plain, chased = (battle("HI", "MI marsh", follow_up=go).stand.attacker for go in (False, True))
    assert chased.losses.mean - plain.losses.mean == pytest.approx(chased.advances / 6)


def test_an_evading_unit_is_not_followed():
    assert battle("HC", "LI", follow_up=True).evade.attacker.advances == 0


def test_a_trapped_unit_cannot_evade():
    assert battle(Side("MI"), Side("LC")).evade.defender.eliminated == pytest.approx(21 / 1296)
    assert battle(Side("MI"), Side("LC", trapped=True)).evade is None


@pytest.mark.parametrize(
    ("attacker", "situation", "reason"),
    [
        ({"name": "HC", "blocks": 4}, {}, "full strength is 3"),
        ({"name": "HC", "trapped": True, "room": 2}, {}, "only one"),
        ({"name": "HC", "terrain": "forrest"}, {}, "Did you mean “forest”"),
        ({"name": "leader"}, {}, "cannot attack"),
        ({"name": "HI"}, {"card": "charge"}, "for mounted units"),
        ({"name": "HI"}, {"ranged": True}, "cannot fire"),
        ({"name": "WM"}, {"ranged": True, "moved": True}, "after moving"),
        ({"name": "LB"}, {"card": "darken", "moved": True}, "no move"),
        ({"name": "HI"}, {"card": "darken"}, "cannot fire"),
        ({"name": "HI"}, {"escape": "LI"}, "for a lone leader"),
        ({"name": "LB"}, {"ranged": True, "first_strike": True}, "not ranged"),
        ({"name": "LB"}, {"ranged": True, "card": "clash"}, "no ranged"),
        ({"name": "LB", "terrain": "camp"}, {"ranged": True, "moved": True}, "none to roll"),
    ],
)
def test_impossible_situations_are_refused(attacker, situation, reason):
    with pytest.raises(InputError, match=reason):
        battle(Side(**attacker), Side("MI"), **situation)
