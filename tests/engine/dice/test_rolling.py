import random
from collections import Counter

import pytest
from hypothesis import given, settings

from engine import InputError
from engine.dice import Die, HeavyRollError, Verdict, distribution_of, roll
from engine.dice.notation import parse
from engine.dice.throwing import Thrower
from tests.engine.dice.oracle import expressions


class Loaded(random.Random):
    """Dice that show the given faces in turn."""

    def __init__(self, faces):
        super().__init__()
        self.faces = iter(faces)

    def choice(self, possible):
        face = next(self.faces)
        assert face in possible
        return face


def dice(rolled):
    return rolled.working[0].dice


def test_dropped_dice_are_marked():
    rolled = roll("4d6kh3+2", source=Loaded([3, 1, 6, 3]))
    assert rolled.total == 14
    assert [die.kept for die in dice(rolled)] == [True, False, True, True]


def test_one_bang_adds_a_die_and_two_add_to_the_die():
    new, same = (roll(f"2d6{bang}kh1", source=Loaded([6, 2, 5])) for bang in ("!", "!!"))
    assert (new.total, [die.value for die in dice(new)]) == (6, [6, 2, 5])
    assert (same.total, dice(same)[0]) == (8, Die((6, 2), 8))


def test_rerolls_and_minimums_keep_a_record():
    assert dice(roll("d6ro1mi2", source=Loaded([1, 1]))) == (Die((1,), 2, rerolled=(1,)),)
    assert dice(roll("d6r1", source=Loaded([1, 1, 4]))) == (Die((4,), 4, rerolled=(1, 1)),)


def test_luck_and_the_comparison():
    rolled = roll("2d6>=9", source=Loaded([4, 4]))
    assert (rolled.met, str(rolled.beats), str(rolled.ties)) == (False, "58.33%", "13.89%")


def test_the_default_source_is_the_systems():
    random.seed(1)
    first = roll("100d100")
    random.seed(1)
    assert dice(roll("100d100")) != dice(first)


def test_endless_rerolling_is_stopped():
    with pytest.raises(InputError, match="50,000 throws"):
        roll("1000d1000r<1000")


@pytest.mark.parametrize(
    ("text", "faces", "total", "verdict"),
    [
        ("d20+7 AC 15 hit 2d6+4", [8, 1, 2], 7, Verdict.HIT),
        ("d20+7 AC 15 hit 2d6+4", [7], 0, Verdict.MISS),
        ("d20+7 AC 30 hit 2d6+4", [20, 1, 2, 3, 4], 14, Verdict.CRITICAL),
        ("d20+7 adv AC 15 hit d6 crit 19", [3, 19, 1, 2], 3, Verdict.CRITICAL),
        ("d20+30 AC 15", [1], 31, Verdict.MISS),
        ("d20+d20 AC 30", [1, 20], 21, Verdict.MISS),
        ("d20+3 DC 15", [12], 15, Verdict.MADE),
        ("d20+3 DC 15 half 2d6", [12, 3, 4], 3, Verdict.SAVED),
        ("d20+3 DC 15 half 2d6", [11, 3, 4], 7, Verdict.UNSAVED),
        ("d20+7 vs 15", [8], 15, Verdict.MADE),
        ("d20 vs d12", [8, 9], 8, Verdict.LOSS),
        ("d20 vs d12", [8, 8], 8, Verdict.TIE),
        ("2d6 in 7..9", [4, 6], 10, Verdict.FAILED),
        ("3d10t6f1b1", [1, 2, 5], -1, Verdict.BOTCH),
        ("3d10t6f1b1", [1, 1, 6], 0, None),
        ("3d10t7ds10f1", [10, 7, 1], 2, None),
        ("(1d4)d6", [2, 6, 5], 11, None),
        ("{d8!,d6!}kh1", [7, 6, 2], 8, None),
        ("d6!p", [6, 6, 1], 11, None),
        ("2d6u", [3, 3, 4], 7, None),
    ],
)
def test_each_form_uses_the_faces_thrown(text, faces, total, verdict):
    source = Loaded(faces)
    rolled = roll(text, source=source)
    assert (rolled.total, rolled.verdict, list(source.faces)) == (total, verdict, [])


def test_several_rolls_each_have_their_own_result():
    first = roll("2#d20>=11; 2d6+3 damage", source=Loaded([10, 11, 2, 3]))
    found = [(each.total, each.met, each.label) for each in (first, *first.also)]
    assert found == [(10, False, ""), (11, True, ""), (8, None, "damage")]


@pytest.mark.parametrize("text", ["1000d1000>=5", "d10000*d10000", "d(d6!)", "2000d1000kh1000"])
def test_a_roll_past_the_budget_is_rolled_without_its_luck(text):
    rolled = roll(text, source=random.Random(1))
    assert rolled.total > 0
    assert (rolled.beats, rolled.mean, rolled.question) == (None, None, None)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1000d1000/0", "divide by zero"),
        ("999999999*999999999", "largest total"),
        ("99^999999999", "largest total"),
        ("2000@(2000@(2000@(1)))", "50,000 throws"),
    ],
)
def test_what_cannot_be_rolled_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        roll(text)


@pytest.mark.parametrize("text", ["1000d100", "1000d6r<6"])
def test_a_quick_roll_declines_heavy_odds_and_many_throws(text):
    with pytest.raises(HeavyRollError):
        roll(text, quick=True)


def assert_follows(text, trials):
    term, source, exact = parse(text)[0].term, random.Random(7), distribution_of(text)
    seen = Counter(Thrower(source).evaluate(term) for _ in range(trials))
    assert all(exact.exactly(value) for value in seen)
    mean = sum(value * times for value, times in seen.items()) / trials
    assert abs(mean - exact.mean) <= 6 * exact.standard_deviation / trials**0.5 + 1e-9
    for value, chance in exact.items():
        assert abs(seen[value] - trials * chance) < 4.5 * (trials * chance) ** 0.5 + 2


@pytest.mark.parametrize(
    "text",
    [
        "3d6!dl1",
        "3d4!!kl2",
        "4d6ro1r2e6mi4kh3cs>4",
        "-3d{0,1,1,5}e1ma3/d2",
        "2d4r1ro4!!ma7*dF",
        "3d4!!pkh2",
        "4d6!cs>=5f1b1",
        "(d4!)d4",
    ],
)
def test_rolls_follow_the_exact_odds(text):
    assert_follows(text, 1500)


@settings(max_examples=60)
@given(expressions)
def test_generated_rolls_follow_the_exact_odds(case):
    assert_follows(case[0], 60)
