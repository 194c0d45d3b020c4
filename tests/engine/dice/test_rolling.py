import random
from collections import Counter

import pytest

from engine import InputError
from engine.dice import distribution_of, roll, rolling
from engine.dice.notation.parser import parse
from engine.dice.rolling import Die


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
    "text",
    ["3d6!dl1", "3d4!!kl2", "4d6ro1r2e6mi4kh3cs>4", "-3d{0,1,1,5}e1ma3/d2", "2d4r1ro4!!ma7*dF"],
)
def test_rolls_follow_the_exact_odds(text):
    table, total, trials = rolling._Table(random.Random(7)), parse(text).total, 2500
    seen, exact = Counter(table.evaluate(total) for _ in range(trials)), distribution_of(text)
    assert all(exact.exactly(value) for value in seen)
    for value, chance in exact.items():
        assert abs(seen[value] - trials * chance) < 4.5 * (trials * chance) ** 0.5 + 1
