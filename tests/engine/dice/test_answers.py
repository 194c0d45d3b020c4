import io
import pickle

import pytest
from hypothesis import given, settings
from PIL import Image

from engine import InputError
from engine.dice import HeavyRollError, odds, odds_chart
from tests.engine.dice.oracle import expressions


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("2d6>=7", "58.33%"),
        ("2d6>7", "41.67%"),
        ("2d6<=3", "8.33%"),
        ("2d6<3", "2.78%"),
        ("2d6=7", "16.67%"),
        ("2d6!=7", "83.33%"),
        ("d20>d20", "47.50%"),
        ("2d6>=2", "100%"),
        ("2d6>12", "0%"),
        ("100d6>=590", "7.2e-63%"),
        ("100d6<590", ">99.99%"),
        ("1000d6>=6000", "<1e-280%"),
        ("1000d6>1000", ">99.99%"),
        ("1000d6>6000", "0%"),
        ("1000d6*2=7001", "0%"),
        ("1000d6*d2=12000", "<1e-280%"),
        ("d6!>=500", "<1e-10%"),
        ("d6!<500", ">99.99%"),
        ("d6!>=61", "1.7e-6%"),
        ("d6!>=1", "100%"),
        ("(d6!)=6", "0%"),
        ("-d6!<-500", "<1e-10%"),
        ("d6!/1000>=1", "<1e-10%"),
        ("d6<d6!-500", "<1e-10%"),
        ("100d6!<=100", "1.5e-76%"),
        ("2d6!kh1>6", "0%"),
        ("2d6!kl1>=6", "0%"),
        ("2d6!dl1>=900", "<1e-10%"),
        ("2d6!!kl1>=900", "<1e-10%"),
        ("d6!!cs>=900>=1", "<1e-10%"),
        ("3d6!!cs>=1=3", "100%"),
        ("d6!!ma10>10", "0%"),
        ("max(d6!,d6!)=6", "0%"),
        ("max(d8!,d6!)>=900", "<1e-10%"),
        ("min(d6!,4)>4", "0%"),
        ("(d6!>=900)*1>=0", "100%"),
        ("((d6!)>=900)>=1", "<1e-10%"),
        ("2@(d6!)>=900", "<1e-10%"),
        ("d6! in 900..999", "<1e-10%"),
        ("d6! in >=1", "100%"),
        ("d20+99 AC 5", "95.00%"),
        ("d20 AC 99", "5.00%"),
        ("d20+99 DC 5", "100%"),
    ],
)
def test_a_chance_is_0_or_100_percent_only_when_it_is(text, shown):
    assert str(odds(text).question.chance) == shown


@settings(max_examples=30)
@given(expressions, expressions)
def test_versus_matches_icepool(ours, theirs):
    contest, margin = odds(ours[0], versus=theirs[0]).contest, ours[1] - theirs[1]
    for found, sign in ((contest.win, ">"), (contest.tie, "=="), (contest.lose, "<")):
        assert float(found) == pytest.approx(float(margin.probability(sign, 0)), rel=1e-12, abs=0)


def test_versus_may_be_typed_after_the_roll():
    assert odds("2d6 axe VS. d12+1 bow") == odds("2d6 axe", versus="d12+1 bow")
    assert str(odds("d20 vs 15").contest.win) == "25.00%"
    assert odds("d20 vs 2 goblins").roll.label == "vs 2 goblins"
    assert odds("d20 # me vs d12").contest is None


def test_versus_takes_no_comparison():
    with pytest.raises(InputError, match="leave out “>=5”"):
        odds("10d6", versus="8d6>=5")


def test_a_fixed_rival_is_also_a_number_to_meet():
    for found in (odds("d20+7 vs 15"), odds("d20+7", versus="15")):
        assert (str(found.question.chance), str(found.contest.win)) == ("65.00%", "60.00%")
    assert odds("d20 vs d12").question is None


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("d20ro1+7 adv", 21.142),
        ("d20+7 with advantage", 20.825),
        ("d20+7 Stealth adv", 20.825),
        ("d20+7 adv dis", 17.5),
        ("4d6r1 drop lowest", 13.434),
        ("4d6 drop lowest reroll 1s", 13.434),
        ("2d20 take the highest", 13.825),
        ("4d6 best 3", 12.245),
        ("12d6 on 5+", 4),
        ("6d10 t7", 2.4),
        ("8d6 ! Fireball", 28),
        ("{d6,d6,d8,d10}kh2", 11.711),
        ("(d20+7>=15)*(2d6+4)", 7.15),
        ("d20+7 AC 15 hit 2d6+4", 7.5),
        ("d20+7 AC 15 hit 2d6+4 adv", 10.335),
        ("d20+3 DC 15 half 8d6", 21.5875),
        ("6d10t6f1", 2.4),
        ("(1d4)d6", 8.75),
        ("3d(1d6)", 6.75),
        ("floor(8d6/2)", 13.75),
    ],
)
def test_known_averages(text, mean):
    assert odds(text).roll.mean == pytest.approx(mean, abs=5e-4)


@pytest.mark.parametrize(
    ("text", "percent"),
    [
        ("d20+7 DC 15", 65),
        ("2d6=7 or 11", 22.222),
        ("{d8!,d6!}kh1>=4", 81.25),
        ("max(d8!,d6!)>=4", 81.25),
        ("2@(d20+7 AC 15 hit 2d6+4)>=20", 34.754),
        ("10d10t7ds10>=5", 57.195),
        ("5d10t6b1<0", 2.101),
        ("2d6+1 in 7..9", 44.444),
    ],
)
def test_known_chances(text, percent):
    assert 100 * float(odds(text).question.chance) == pytest.approx(percent, abs=5e-4)


def test_what_happens_on_the_way():
    def events(text):
        return {name: str(chance) for name, chance in odds(text).events}

    assert events("d20+7 AC 15 hit 2d6 crit 19") == {"hit": "65.00%", "critical": "10.00%"}
    assert events("d20+3 DC 15 half 8d6") == {"made": "45.00%"}
    assert events("5d10t6f1 botch") == {"botch": "2.10%"}


def test_several_rolls():
    first = odds("6#4d6kh3>=18; d20+5 attack, 2d6")
    assert 100 * float(first.question.at_least_once(first.repeats)) == pytest.approx(
        9.337, abs=5e-4
    )
    assert [other.roll.mean for other in first.also] == pytest.approx([15.5, 7])
    assert str(odds("99#d2=1").question.at_least_once(99)) == ">99.99%"


def test_a_quick_answer_declines_a_heavy_roll_and_refuses_one_past_the_budget():
    assert odds("20d10kh10", quick=True) == odds("20d10kh10")
    with pytest.raises(HeavyRollError):
        odds("1000d100+1", quick=True)
    with pytest.raises(InputError, match="too large"):
        odds("1000d1000", quick=True)


def test_the_summary():
    roll = pickle.loads(pickle.dumps(odds("4d6kh3 Strength"))).roll
    assert (roll.notation, roll.label, roll.minimum, roll.maximum) == ("4d6kh3", "Strength", 3, 18)
    assert roll.mean == pytest.approx(15869 / 1296)
    assert roll.percentiles == {5: 7, 25: 10, 50: 12, 75: 14, 95: 17}
    assert (odds("2d6!").roll.maximum, odds("5-d6!").roll.minimum) == (None, None)


@pytest.mark.parametrize(
    ("text", "totals"),
    [("d20", range(1, 21)), ("d4*100", range(100, 401, 100)), ("100d6", range(300, 401, 10))],
)
def test_the_table_lists_few_totals_or_round_ones(text, totals):
    assert [row.total for row in odds(text).table] == list(totals)


@pytest.mark.parametrize(("text", "versus"), [("2d6>=7", None), ("5", None), ("d9999", "3d6! $x$")])
def test_charts(text, versus):
    chart = odds_chart(odds(text, versus=versus))
    assert Image.open(io.BytesIO(chart.png)).width == 960
    assert odds(text).roll.notation in chart.alt
