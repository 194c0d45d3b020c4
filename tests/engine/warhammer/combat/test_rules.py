"""Each ability and modifier alone, against arithmetic that fits on a line."""

import pytest

from engine import InputError
from engine.warhammer import parse_target, parse_weapons, simulate, write_modifiers
from tests.engine.warhammer.combat.test_known_values import odds

GUN = "36x A1 BS4+ S4 D1"


def both(value):
    return value if isinstance(value, tuple) else (value, value)


def check(step, expected, weapons, target, modifiers):
    found = [getattr(odds(weapons, target, modifiers, n).steps, step) for n in (11, 10)]
    assert found == pytest.approx(both(expected))


@pytest.mark.parametrize(
    ("modifiers", "models", "attacks"),
    [
        ("rapid fire D3", 1, 36),
        ("rapid fire D3, half range", 1, 108),
        ("blast", 4, 36),
        ("blast", 14, 108),
        ("blast 2", 5, (108, 72)),
        ("cleave 1", 10, (108, 36)),
        ("+2 A", 1, 108),
        ("-1 A", 1, 36),
    ],
)
def test_attacks(modifiers, models, attacks):
    check("attacks", attacks, GUN, f"{models}x T4", modifiers)


@pytest.mark.parametrize(
    ("modifiers", "hits"),
    [
        ("+1 to hit, +1 to hit", 24),
        ("+1 to hit, +1 BS", 30),
        ("+1 to hit, +9 BS", 30),
        ("-1 to hit, -9 BS", 6),
        ("cover", (12, 18)),
        ("cover, -1 to hit", (6, 12)),
        ("cover, ignores cover", 18),
        ("stealth, cover", 12),
        ("stealth, ignores cover", (18, 12)),
        ("psychic, cover, -1 to hit, +1 to hit", (24, 18)),
        ("heavy", 18),
        ("heavy, stationary", 24),
        ("torrent, sustained hits 1, overwatch", 36),
        ("sustained hits D3", 30),
        ("sustained hits 1, sustained hits 2, crits on 5+", 42),
        ("crits on 3+", 24),
        ("reroll hit 1s", 21),
        ("reroll hits, reroll hit 1s", 27),
        ("reroll all but critical hits", 21),
        ("overwatch, crits on 5+, +1 to hit", 6),
        ("overwatch, reroll hits", (6, 11)),
        ("hits on 2+, -1 to hit, cover", 30),
        ("overwatch, hits on 5+, reroll hit 1s", (12, 14)),
        ("only hit on 5+, +1 to hit", 12),
        ("damaged", 12),
        ("damaged, -1 BS, cover, ignore hit modifiers", 18),
        ("-1 to hit, cover, ignore hit roll modifiers only", (12, 18)),
        ("set BS 2+, -1 BS", 24),
        ("conversion, sustained hits 1", 24),
        ("conversion, long range, sustained hits 1", 36),
        ("conversion, long range, sustained hits 1, -1 to hit", 24),
        ("reroll hits, no hit rerolls", 18),
        ("+1 to hit if stationary", 18),
        ("+1 to hit if stationary, stationary", 24),
        ("indirect fire", 18),
        ("indirect fire, unseen, reroll hits", (6, 20)),
        ("indirect fire, unseen, stationary, spotted", 12),
        ("indirect fire, unseen, stationary, spotted, +3 BS", 18),
    ],
)
def test_hits(modifiers, hits):
    check("hits", hits, GUN, "T4", modifiers)


@pytest.mark.parametrize(
    ("modifiers", "target", "wounds"),
    [
        *(("", f"T{t}", 3 * n) for t, n in [(2, 5), (3, 4), (4, 3), (7, 2), (8, 1)]),
        ("+1 S", "T4", 12),
        ("+1 to wound, lance, charged", "T4", 12),
        ("lance", "T4", 9),
        ("wounds on 2+, -1 to wound", "T8", 15),
        ("only wounded on 4+", "T2", 9),
        ("+1 to wound if S<T", "T4", 9),
        ("+1 to wound if S<T", "T5", 9),
        ("set S 8, -1 S", "T4", 12),
        ("-1 to wound, -1 S, ignore modifiers", "T4", 9),
        ("twin-linked, no wound rerolls", "T4", 9),
        ("-1 to wound", "T8", 3),
        ("twin-linked", "T4", 13.5),
        ("reroll wound 1s", "T4", 10.5),
        ("anti-vehicle 2+, -1 to wound", "T8 vehicle", 15),
        ("anti-vehicle 2+", "T8", 3),
        ("anti-monster/vehicle 2+", "T8 monster", 15),
        ("lethal hits", "T8", 8),
        ("lethal hits: non-monster/vehicle", "T8 monster", 3),
        ("lethal hits, sustained hits 1", "T8", 9),
        ("lethal hits, devastating wounds, anti 4+", "T8 Sv2+", (9, 12)),
        ("lethal hits, devastating wounds, anti 4+", "T8 Sv6+", 12),
    ],
)
def test_wounds(modifiers, target, wounds):
    check("wounds", wounds, GUN, target, modifiers)


@pytest.mark.parametrize(
    ("target", "modifiers", "faces"),
    [
        ("Sv6+", "+1 AP", 6),
        ("Sv3+ 4++", "+3 AP", 3),
        ("Sv3+", "-1 AP", 2),
        ("Sv5+ 4++", "ignore invulnerable saves", 4),
        ("Sv4+", "reroll saves", 1.5),
        ("Sv4+", "reroll save 1s", 2.5),
        ("Sv3+", "+3 AP on critical wounds", 3),
        ("Sv3+", "set AP -2, +1 save against D1", 3),
        ("Sv2+", "+1 Sv", 1),
        ("Sv3+", "cover", 2),
        ("Sv4+", "cover", (3, 2)),
        ("Sv3+", "cover, +1 AP", (3, 2)),
    ],
)
def test_faces_that_fail_a_save(target, modifiers, faces):
    check("failed_saves", faces, "12x A1 S4 D1 torrent", f"T4 {target}", modifiers)


@pytest.mark.parametrize(
    ("modifiers", "damage"),
    [
        ("melta 2", 3),
        ("melta 2, half range", 5),
        ("-9 damage", 1),
        ("halved damage", 2),
        ("halved damage, melta 2, half range", (3, 4)),
        ("halved damage, +3 damage, -1 damage", (2, 4)),
        ("5+++", 2),
        ("fnp 4+ against mortals", 3),
        ("fnp 4+ against mortals, devastating wounds", 2.5),
        ("devastating wounds, -1 damage", 2),
        ("D3 mortal wounds", 5),
        ("3 mortal wounds per critical wound", 4),
    ],
)
def test_damage_of_one_wound_on_average(modifiers, damage):
    found = [odds("A2 S4 D:3 torrent", "T4", modifiers, n).total.wounds.mean for n in (11, 10)]
    assert found == pytest.approx(both(damage))


def test_plain_mortal_wounds_spill_and_surplus_damage_does_not():
    outcome = odds("A2 S4 D:3 torrent", "10x T4 W1", "3 mortal wounds")
    assert (outcome.total.slain.minimum, outcome.total.slain.maximum) == (3, 5)
    assert outcome.steps.wasted == pytest.approx(2)


def test_precision_goes_to_the_character_at_the_bodyguards_toughness():
    outcome = odds("A1 S4 D2 torrent precision", "5x T4 W1; T9 W2 character")
    assert outcome.slain_by_group == pytest.approx((0, 1 / 2))


def test_a_leader_left_alone_uses_its_own_toughness_only_in_the_11th():
    question = "A1 S8 D1 torrent; A1 S4 D1 torrent", "T4 W1; T8 W1 character", ""
    assert odds(*question, 11).destroyed == pytest.approx(5 / 6 * 1 / 6)
    assert odds(*question, 10).destroyed == pytest.approx(5 / 6 * 1 / 2)


def test_identical_attacks_are_one_pool():
    target = "2x T4 Sv5+ W1; T4 Sv2+ W3 character"
    apart = odds("4x Gun A2 BS3+ S4 D1; 2x Pistol A1 BS3+ S4 D1 [Pistol]", target)
    together = odds("10x A1 BS3+ S4 D1", target)
    assert apart.slain_by_group == pytest.approx(together.slain_by_group, abs=1e-12)
    assert apart.alone[0].wounds.mean == pytest.approx(
        odds("8x A1 BS3+ S4 D1", target).total.wounds.mean
    )


def test_each_weapon_rolls_its_own_strength():
    wounds = odds("A2 S:D3 D1 torrent", "T2").total.wounds
    assert wounds.exactly(2) == pytest.approx((1 + 9 + 16) / 36 / 3)


def test_hazard_rolls():
    failed = [odds(GUN, "T4", "hazardous", edition).hazards.mean for edition in (11, 10)]
    assert failed == pytest.approx([12, 6])


def test_an_all_but_impossible_result_is_still_possible():
    outcome = odds("100x A1 BS6+ S1 D1", "100x T9 Sv2+ W1")
    assert 0 < outcome.destroyed < 1e-12
    assert odds("99x A1 BS2+ S9 D1", "100x T1 W1").destroyed == 0
    assert odds("2000x A1 BS2+ S9 D1", "T1 W1").total.slain.minimum == 0


@pytest.mark.parametrize(
    ("weapons", "target", "modifiers", "unused"),
    [
        (f"{GUN} melta 2", "T4", "", {"Melta 2": "needs half range"}),
        (f"{GUN} melta 2; {GUN}", "T4", "half range", {}),
        (f"{GUN} anti-fly 2+", "T4", "", {"Anti-Fly 2+": "the target is not Fly"}),
        ("A1 WS3+ S4 D1", "T4", "cover", {"cover": "shooting only"}),
        (GUN, "T4", "reroll damage", {"re-roll damage": "D is not rolled"}),
        (GUN, "T5", "-1 to wound if S>T", {"-1 to wound if S>T": "needs S>T"}),
        (f"{GUN} conversion", "T4", "", {"Conversion": "needs long range"}),
        (GUN, "T4 [damaged]", "", {"damaged": "it only hinders the unit's own attacks"}),
        (
            f"{GUN} twin-linked",
            "T4",
            "reroll one wound roll",
            {"re-roll one wound roll": "there is no die for it"},
        ),
        (GUN, "T4 W1 stealth; T4 W1", "", {"Stealth": "not every model has it"}),
        (
            f"{GUN} lethal dev anti 2+",
            "T4 2+",
            "",
            {"Lethal Hits": "declined, to roll for Devastating Wounds"},
        ),
    ],
)
def test_unused_abilities(weapons, target, modifiers, unused):
    found = odds(weapons, target, modifiers).unused
    assert {write_modifiers((each.ability,)): each.reason for each in found} == unused


def test_a_phase_picks_the_weapons():
    weapons = "Gun A1 BS3+ S4 D1; Axe A2 WS3+ S4 D1; 4 3+ 4 0 1"
    found = [odds(weapons, "T4", phase=p).steps.attacks for p in (None, "shooting", "melee")]
    assert found == [7, 5, 6]


@pytest.mark.parametrize(
    ("weapons", "target", "message"),
    [
        ("1001x A2 BS3+ S4 D1", "marines", "2,002 attacks"),
        ("100x A1 BS3+ S4 D1 blast", "100x T3 W1", "2,100 attacks"),
        (GUN, "100x T4 W16", "1,500 wounds"),
        (f"{GUN} precision", "100x T4 W3; T4 W6 character", "With Precision"),
        ("A2000 BS2+ S9 D1", ";".join(f"20x T4 Sv{n}+ W12" for n in range(2, 8)), "too much"),
    ],
)
def test_limits(weapons, target, message):
    with pytest.raises(InputError, match=message):
        odds(weapons, target)


def test_trials_are_limited_by_the_attacks():
    with pytest.raises(InputError, match="from 1 to 30,000"):
        simulate(parse_weapons("A2000 BS3+ S4 D1"), parse_target("marines"), trials=30_001)


def test_trials_are_limited_by_the_weapons_and_groups():
    weapons = ";".join(f"A1 BS3+ S{n + 1} AP-{n % 4} D1" for n in range(40))
    target = ";".join(f"T{3 + n} Sv{2 + n % 5}+ W2" for n in range(12))
    with pytest.raises(InputError, match=r"from 1 to [12]\d\d,\d{3}\."):
        simulate(weapons, target, trials=1_000_000)


def test_one_use_rules_are_limited():
    many = "command reroll, reroll one save, ignore one failed save, one hit roll is a 6"
    with pytest.raises(InputError, match="used once"):
        odds(GUN, "100x T4 Sv3+ W4", many)
    with pytest.raises(InputError, match="give the target its W"):
        odds("2000x A1 BS3+ S4 D1", "T4", "reroll one hit roll")
