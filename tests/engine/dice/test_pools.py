import functools
import itertools
import math
from collections import defaultdict
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings

from engine import InputError
from engine.dice import Distribution, distribution_of
from tests.engine.dice.oracle import DEPTH, assert_same, expressions, keep, pools


@settings(max_examples=400)
@given(expressions)
def test_generated_rolls_match_icepool(case):
    assert_same(distribution_of(case[0]), case[1])


@settings(max_examples=30)
@given(pools(explode=True))
def test_generated_compounding_rolls_match_icepool(case):
    assert_same(distribution_of(case[0]), case[1], rel=0, abs=1e-12)


@pytest.mark.parametrize(
    ("text", "theirs"),
    [
        ("3d6!", lambda: 3 @ icepool.d6.explode(depth=DEPTH)),
        ("2d10e>=9", lambda: 2 @ icepool.d10.explode([9, 10], depth=DEPTH)),
        ("2d6ro1e1", lambda: 2 @ icepool.d6.reroll([1], depth=1).explode([1], depth=DEPTH)),
        ("2d{-2,0,1,3,3}e=-2", lambda: 2 @ icepool.Die([-2, 0, 1, 3, 3]).explode([-2], depth=30)),
        ("20d10kh10", lambda: icepool.d10.highest(20, 10)),
        ("12d6dl2dh3", icepool.d6.pool(12)[2:-3].sum),
        ("d%", lambda: icepool.d100),
        ("2d6!p", lambda: 2 @ icepool.Die([1, 2, 3, 4, 5, 5 + icepool.Again], again_depth=DEPTH)),
        ("{2d6+2d8}kh3", lambda: icepool.Pool([icepool.d6, icepool.d8] * 2).highest(3).sum()),
        (
            "max(d8!,d6!)",
            lambda: icepool.highest(*(icepool.d(n).explode(depth=DEPTH) for n in (8, 6))),
        ),
        ("4dF.1", lambda: 4 @ icepool.Die([-1, 0, 0, 0, 0, 1])),
    ],
)
def test_chosen_rolls_match_icepool(text, theirs):
    assert_same(distribution_of(text), theirs(), rel=0, abs=1e-12)


@functools.cache
def listed(count, sides, exploding):
    """`!` by brute force: throw until no die is owed, keeping every throw."""
    found, throwing = defaultdict(float), {((), count): 1.0}
    while sum(throwing.values()) > 1e-13:
        after = defaultdict(float)
        for ((dice, owed), chance), face in itertools.product(
            throwing.items(), range(1, sides + 1)
        ):
            thrown, left = tuple(sorted((*dice, face))), owed - (face not in exploding)
            if left:
                after[thrown, left] += chance / sides
            else:
                found[thrown] += chance / sides
        throwing = after
    return found


@pytest.mark.parametrize("exploding", [(6,), (1,), (3,), (5, 6), (2, 4)])
@pytest.mark.parametrize(
    ("modifiers", "total"),
    [
        ("kh2", lambda dice: sum(dice[-2:])),
        ("kh5", lambda dice: sum(dice[-5:])),
        ("kl2", lambda dice: sum(dice[:2])),
        ("dl1", lambda dice: sum(dice[1:])),
        ("dh2", lambda dice: sum(dice[:-2])),
        ("dl1dh1", lambda dice: sum(keep(dice[1:], "dh", 1))),
        ("mi3kh2", lambda dice: sum(max(die, 3) for die in dice[-2:])),
        ("cs>=5", lambda dice: sum(die >= 5 for die in dice)),
        ("kh3cs=4", lambda dice: dice[-3:].count(4)),
    ],
)
def test_dice_that_explode_into_new_dice_match_brute_force(exploding, modifiers, total):
    count = 4 - len(exploding)
    ours = distribution_of(f"{count}d6{''.join(f'e{face}' for face in exploding)}{modifiers}")
    expected = defaultdict(float)
    for dice, chance in listed(count, 6, exploding).items():
        expected[total(dice)] += chance
    for value in {*expected, *ours.values.tolist()}:
        assert ours.exactly(value) == pytest.approx(expected[value], abs=1e-12)


def test_the_two_explosions_differ_only_once_dice_are_kept_or_counted():
    assert distribution_of("3d6!") == distribution_of("3d6!!") == distribution_of("3d6e6")
    assert distribution_of("2d6!kh1").maximum == 6
    assert distribution_of("2d6!!kh1").at_least(7) == pytest.approx(11 / 36)
    assert distribution_of("1d6!cs>=6").mean == pytest.approx(1 / 5)
    assert distribution_of("1d6!!cs>=6").mean == pytest.approx(1 / 6)


def test_tails_keep_their_digits():
    # 590 or more is at most 10 short of all sixes; no die can be more than 5 short.
    ways = math.comb(110, 100) - 100 * math.comb(104, 100)
    assert distribution_of("100d6").at_least(590) == pytest.approx(ways / 6**100, rel=1e-12, abs=0)
    worst = float(Fraction(1, 20**50))
    assert distribution_of("50d20kh25").exactly(25) == pytest.approx(worst, rel=1e-12, abs=0)


def test_kept_totals_too_rare_for_a_float_stay_possible():
    best = distribution_of("1000d6kh3")
    assert (best.minimum, best.maximum) == (3, 18)
    assert best.exactly(17) == pytest.approx(
        math.comb(1000, 2) * (5 / 6) ** 998 / 36, rel=1e-9, abs=0
    )


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("1000d6", 3500),
        ("1000d100", 50500),
        ("100d1000", 50050),
        ("1000d6!", 4200),
        ("0d6!", 0),
        ("{1000d6+1000d8}kh1", 8),
        ("{1500d2+1d3}kh2", 4 + 1 / 3),
    ],
)
def test_rolls_at_the_limits(text, mean):
    assert distribution_of(text).mean == pytest.approx(mean, rel=1e-11)


def test_division_rounds_down_at_each_step():
    for text, total in {"7/2*2": 6, "-7/2": -4, "2+3*4": 14, "10-2-3": 5, "(2+3)*4": 20}.items():
        assert distribution_of(text) == Distribution.constant(total)
    assert distribution_of("6/(2*d2-3)") == Distribution.of([-6, 6])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("d1!", "never ends"),
        ("d6r<6!!", "never ends"),
        ("d6r<=6", "never ends"),
        ("d6/0", "divide by zero"),
        ("1000d100/(d6-3)", "divide by zero"),
        ("1/(d6!-1000)", "divide by zero"),
        ("1000d1000", "too large"),
        ("1000d1000kh500", "too large"),
        ("500d20e3e9e15kh250", "too large"),
        ("+".join(["100d1000"] * 10), "too large"),
        ("d1000e>1", "explode too often"),
        ("d10000*d10000", "apart"),
        ("999999999*999999999", "largest total"),
        ("d6^999999999", "largest total"),
        ("2^(d4-2)", "power below 0"),
        ("d6%(d2-1)", "divide by zero"),
        ("floor(d6/(1/0))", "divide by zero"),
        ("(d4-2)d6", "below 0"),
        ("d(d4-1)", "no sides"),
        ("d(d6!)", "no limit"),
        ("7d6u", "never ends"),
        ("2000@(1000d1000)", "too large"),
        ("d(d100000)", "too large"),
        ("{" + ",".join(f"d{sides}" for sides in range(20, 60)) + "}kh9", "too large"),
    ],
)
def test_impossible_rolls_are_refused_with_the_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        distribution_of(text)
