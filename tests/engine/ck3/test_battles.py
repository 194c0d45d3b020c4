import random
from itertools import islice

import numpy as np
import pytest

from engine import InputError
from engine.ck3 import Era, Terrain, Winter, battle
from engine.ck3.battles.fights import commander_rolls, pursuit
from tests.engine.ck3 import plain
from tests.engine.ck3.samples import NEW, OLD, random_army, troops


def losses(fate):
    return -np.diff(fate.strength[1])


def test_500_levies_against_300_as_measured_in_the_game():
    fought = battle(OLD, "500 levies", "300 levies", rolls=False)
    assert fought.width == 400
    assert losses(fought.attacker)[:2] == pytest.approx([9, 8.64], abs=1e-3)
    assert losses(fought.defender)[:2] == pytest.approx([12, 12], abs=1e-3)


def test_damage_is_shared_by_head_count():
    side = [plain.Troop(*each, "tribal", "plains", None) for each in troops("500 levies, 1 bowmen")]
    plain.suffer(side, 90, 0.3)
    assert [troop.men for troop in side] == [492.5, 98.5]
    fought = battle(OLD, "300 levies", "500 levies, 1 bowmen", rolls=False)
    assert losses(fought.defender)[0] == pytest.approx(7.5 + 1.5)


@pytest.mark.parametrize(("stacks", "kept"), [(1, 0.55), (2, 0.775)])
def test_a_stack_of_pikemen_blunts_heavy_cavalry(stacks, kept):
    fought = battle(
        OLD, f"{stacks} armored horsemen", "1 pikemen", terrain=Terrain.STEPPE, rolls=False
    )
    uncountered = 0.03 * 50 * stacks * 100 / 24
    assert losses(fought.defender)[0] / uncountered == pytest.approx(kept, abs=1e-5)


def test_the_first_day_of_a_pursuit():
    sums = {"toughness": 600 * 10 + 400 * 20, "screen": 400 * 5, "chase": 300 * 15}
    days = pursuit(np.array([1000.0]), **{name: np.array([sum_]) for name, sum_ in sums.items()})
    assert next(days) == pytest.approx(22.62, abs=0.005)


@pytest.mark.parametrize(
    ("attacker", "defender", "terrain", "winner", "men", "days"),
    [
        ("500 levies", "300 levies", "plains", "attacker", 383, 26),
        ("5 Kataphraktoi", "5 Varangian Veterans", "plains", "defender", 372, 18),
        ("5 Kataphraktoi", "5 Varangian Veterans", "mountains", "defender", 429, 22),
        (
            "5 Huscarls, 3 Bowmen, 2000 levies",
            "4 Mubarizun, 2500 levies",
            "plains",
            "defender",
            815,
            50,
        ),
    ],
)
def test_known_battles(attacker, defender, terrain, winner, men, days):
    fought = battle(OLD, attacker, defender, terrain=Terrain(terrain), rolls=False)
    fate = getattr(fought, winner)
    assert (fate.wins, round(fate.fighting), fought.days) == (1, men, days)


@pytest.mark.parametrize("terrain", Terrain)
def test_battles_agree_with_the_plain_loop(terrain):
    rng = random.Random(terrain.value)
    for _ in range(8):
        armies = random_army(rng), random_army(rng, kinds=rng.randint(1, 5))
        where = {
            "terrain": terrain,
            "era": rng.choice(list(Era)),
            "winter": rng.choice([None, *Winter]),
            "advantage": rng.randint(-15, 15),
        }
        fought = battle(NEW, *armies, rolls=False, **where)
        expected = plain.fight(*map(troops, armies), **where)
        sides = fought.attacker, fought.defender
        assert fought.days == expected.days
        assert [side.wins for side in sides] == [expected.winner == 0, expected.winner == 1]
        assert [side.fighting for side in sides] == pytest.approx(expected.fighting)
        assert [side.dead for side in sides] == pytest.approx(expected.dead)


def test_every_rolled_battle_agrees_with_the_plain_loop():
    armies = "2 huscarls, 1 bowmen", "2 mubarizun, 1 bowmen"
    fought = battle(NEW, *armies, advantage=9, seed=7)
    rolls = np.array(list(islice(commander_rolls(7, 1000), 100))).T.tolist()
    expected = [plain.fight(*map(troops, armies), advantage=9, rolls=iter(each)) for each in rolls]
    assert 50 < fought.attacker.wins < 950
    assert fought.attacker.wins == sum(each.winner == 0 for each in expected)
    assert fought.defender.wins == sum(each.winner == 1 for each in expected)
    assert fought.days == pytest.approx(np.mean([each.days for each in expected]))
    assert fought.defender.dead == pytest.approx(np.mean([each.dead[1] for each in expected]))


def test_each_commander_rolls_0_to_10():
    leads = next(commander_rolls(0, 200_000))
    chances = [(11 - abs(lead)) / 121 for lead in range(-10, 11)]
    assert np.bincount(leads + 10) / len(leads) == pytest.approx(chances, abs=0.002)


def test_the_same_seed_gives_the_same_battles():
    first, again, other = (battle(NEW, "5 bowmen", "5 bowmen", seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_an_army_beaten_by_the_eleventh_day_of_fighting_is_wiped_out():
    fates = {}
    for men in range(500, 800, 20):
        fought = battle(NEW, "10 bowmen", f"{men} levies", rolls=False)
        fates[fought.days] = fought.defender
    assert (fates[11].wiped_out, fates[11].survivors) == (1, 0)
    assert not fates[12].wiped_out
    assert fates[12].survivors > fates[12].army.men / 2


def test_equal_armies_draw_and_nobody_is_pursued():
    fought = battle(NEW, "500 levies", "500 levies", rolls=False)
    assert (fought.draws, fought.stalemates, fought.attacker.pursued) == (1, 0, 0)


def test_armies_that_cannot_hurt_each_other_stop():
    fought = battle(
        NEW, "1 conrois", "2 conrois", terrain=Terrain.MOUNTAINS, winter=Winter.HARSH, rolls=False
    )
    assert (fought.stalemates, fought.days, fought.defender.fighting) == (1, 2000, 100)


@pytest.mark.parametrize("advantage", [201, -201, float("nan")])
def test_an_impossible_advantage_is_refused(advantage):
    with pytest.raises(InputError, match="Advantage"):
        battle(NEW, "1 levy", "1 levy", advantage=advantage)
