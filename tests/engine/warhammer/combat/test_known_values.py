"""Figures worked out independently from the rules."""

import pytest

from engine.warhammer import (
    Contender,
    attack,
    compare,
    expected_damage,
    parse_modifiers,
    parse_target,
    parse_weapons,
)

BOLTER = "A2 BS3+ S4 AP0 D1"
LAUNCHER = "A2 BS3+ S6 AP-2 Dd3"
RIFLES, MARINES = "10x A2 BS3+ S4 AP-1 D1", "5x T4 Sv3+ W2"


def odds(weapons, target, modifiers="", edition=11, **options):
    return attack(
        parse_weapons(weapons),
        parse_target(target),
        modifiers=parse_modifiers(modifiers),
        edition=edition,
        **options,
    )


@pytest.mark.parametrize("edition", [10, 11])
@pytest.mark.parametrize(
    ("weapons", "target", "wounds", "slain"),
    [
        (BOLTER, "T4 Sv3+", 2 / 9, 0),
        (LAUNCHER, "T4 Sv3+", 32 / 27, 0),
        (f"3x {BOLTER}; 2x {LAUNCHER}", "T4 Sv3+", 82 / 27, 0),
        (RIFLES, MARINES, 3.333211, 1.416726),
        ("4x A2 BS3+ S8 AP-2 D2", "5x T5 Sv2+ W3 4++", 2.914398, 0.641157),
        (
            "5x A3 BS3+ S5 AP-1 D2, Lethal Hits, Sustained Hits 1",
            "1x T9 Sv3+ W10",
            5.619181,
            0.166499,
        ),
        ("6x A1 BS3+ S4 AP0 D2, Devastating Wounds", "10x T3 Sv5+ W1", 2, 2),
        ("4x A2 BS4+ S4 AP0 D3, Anti 4+, Devastating Wounds", "1x T10 Sv2+ W30", 6, 0),
        ("2x AD6+1 BS3+ S6 AP-1 Dd3, Blast", "10x T5 Sv5+ W2 5+++", 5.392212, 2.523147),
        (f"2x A1 BS3+ S12 AP-3 DD6+1, then 8x {BOLTER}", "3x T6 Sv3+ W3", 3.738142, 0.958730),
    ],
)
def test_means(weapons, target, wounds, slain, edition):
    total = odds(weapons, target, edition=edition).total
    assert (total.wounds.mean, total.slain.mean) == pytest.approx((wounds, slain), abs=5e-7)
    quick = expected_damage(parse_weapons(weapons), parse_target(target), edition=edition)
    assert quick == pytest.approx(total.wounds.mean, abs=1e-11)


def test_spreads():
    bolter, launcher = odds(f"{BOLTER}; {LAUNCHER}", "T4 Sv3+").alone
    assert bolter.wounds.standard_deviation == pytest.approx(4 / 9)
    assert bolter.wounds.exactly(0) == pytest.approx(64 / 81)
    assert launcher.wounds.standard_deviation == pytest.approx(1.436, abs=5e-4)
    assert odds(RIFLES, MARINES).destroyed == pytest.approx(0.000599, abs=5e-7)


@pytest.mark.parametrize(
    ("edition", "wounds", "slain"), [(10, 2.222220, 0.862752), (11, 2.499993, 1.000792)]
)
def test_cover(edition, wounds, slain):
    total = odds(RIFLES, MARINES, "cover", edition).total
    assert (total.wounds.mean, total.slain.mean) == pytest.approx((wounds, slain), abs=5e-7)


def test_lowest_saves_fall_on_the_bodyguard():
    outcome = odds("10x A1 BS3+ S4 AP-1 D1", "2x T4 Sv5+ W1; T4 Sv2+ W3 4++ [Character]")
    assert outcome.slain_by_group == pytest.approx((1.774275, 0.002633), abs=5e-7)


def test_fishing_for_lethal_hits():
    outcome = odds("36x A1 BS3+ S8 D1 [Lethal Hits]", "T9", "reroll all but critical hits")
    assert outcome.steps.wounds == pytest.approx(16)
    assert outcome.total.wounds.mean == pytest.approx(16)


LASCANNONS = "2x A1 BS3+ S12 AP-3 D:D6+1"


@pytest.mark.parametrize(
    ("weapons", "target", "modifiers", "wounds"),
    [
        ('Battle cannon blast 48" D6+3 4+ 10 -1 3', "guardsmen", "", 3.646),
        (LASCANNONS, "tank", "reroll one hit roll, reroll one wound roll", 4.372),
        (LASCANNONS, "T11 Sv2+", "reroll damage", 3.111),
        ("10x A1 BS3+ S8 AP-2 D1", "T5 Sv2+ 4++", "-1 to wound if S>T", 1.667),
        ("10x A1 BS3+ S5 AP-2 D1", "T5 Sv2+ 4++", "-1 to wound if S>T", 1.667),
        ("6 dice for mortal wounds on 4+", "marines", "", 3),
        ("2x grenades", "T4 5+++", "", 4),
        # One shot, whose first failure of either kind is re-rolled: 4/9 × (1 + 1/3 + 1/3).
        ("A1 BS3+ S5 D1", "T4", "command reroll", 20 / 27),
    ],
)
def test_mid_game_questions(weapons, target, modifiers, wounds):
    outcome = attack(weapons, target, modifiers=modifiers)
    assert outcome.total.wounds.mean == pytest.approx(wounds, abs=5e-4)


def test_chances_to_destroy():
    assert attack(LASCANNONS, "tank with 5 wounds left").destroyed == pytest.approx(
        0.2939, abs=5e-5
    )
    shielded = attack("10x A3 WS3+ S4 AP-1 D1", "T3 Sv4+ W4 2++ until it fails", edition=10)
    assert shielded.destroyed == pytest.approx(0.765, abs=5e-4)


def test_a_command_reroll_waits_for_the_step_where_it_is_worth_most():
    def mean(modifiers):
        return expected_damage("8x A1 BS3+ S12 D2", "T11", modifiers=modifiers)

    assert mean("command reroll") == pytest.approx(mean("reroll one wound roll"))
    assert mean("command reroll") > mean("reroll one hit roll") > mean("")


def test_damage_that_kills_is_not_rerolled():
    outcome = attack("A1 S9 D:D6 torrent", "T1 W2", modifiers="reroll damage")
    assert outcome.destroyed == pytest.approx(5 / 6 * 35 / 36)


def test_the_library_takes_text_or_objects_alike():
    read = parse_weapons(RIFLES), parse_target(MARINES)
    assert attack(RIFLES, MARINES, modifiers="cover") == attack(
        *read, modifiers=parse_modifiers("cover")
    )
    table = compare([Contender("Rifles", RIFLES)], [MARINES], modifiers="cover")
    assert table.means[0] == pytest.approx([2.499993], abs=5e-7)
