import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.dice import odds
from engine.dice.notation.parser import other_readings, parse


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("2D6+3", "2d6 + 3"),
        (" 4 d 6 KH 3 ", "4d6kh3"),
        ("d%", "1d100"),
        ("4df", "4dF"),
        ("4dFkh2", "4dFkh2"),
        ("4d6k3", "4d6kh3"),
        ("2d20kl", "2d20kl1"),
        ("4d6d1", "4d6dl1"),
        ("4d6pl1", "4d6dl1"),
        ("2d6rr1", "2d6r1"),
        ("2d6 ro < 3", "2d6ro<3"),
        ("3d6!5", "3d6!5"),
        ("3d6!!kh2", "3d6!!kh2"),
        ("3d6! >= 10", "3d6! >= 10"),
        ("5d10!>=8cs>=8", "5d10!>=8cs>=8"),
        ("(3d6!!>=5)", "(3d6!!>=5)"),
        ("10d6 CS ≥ 5 => 3", "10d6cs>=5 >= 3"),
        ("3d{0, 0, 1, −1}", "3d{0,0,1,-1}"),
        ("2d6 × 2 – 1 ÷ 3", "2d6 * 2 - 1 / 3"),
        ("2d6x10", "2d6 * 10"),
        ("2d6\xa0+\xa0-1", "2d6 + -1"),
        ("/r `d20 == 20`", "1d20 = 20"),
        ("d20+5 adv", "2d20kh1 + 5"),
        ("1d20 + d4 >= 15 Disadvantage", "2d20kl1 + 1d4 >= 15"),
    ],
)
def test_notation_as_players_type_it(typed, standard):
    assert str(parse(typed)) == standard
    assert parse(standard) == parse(typed)


@pytest.mark.parametrize(
    ("typed", "standard", "label"),
    [
        ("2d6 damage", "2d6", "damage"),
        ("2d6 red dragon", "2d6", "red dragon"),
        ("d20+5 Dex save, DC 15", "1d20 + 5", "Dex save, DC 15"),
        ("d20 2nd attack", "1d20", "2nd attack"),
        ("8d6>=28: Fireball!", "8d6 >= 28", "Fireball!"),
        ("2d6 [fire] + d4 [cold]", "2d6 + 1d4", "fire, cold"),
        ("d8+1 # longsword +1", "1d8 + 1", "longsword +1"),
        ("d20 adv stealth", "2d20kh1", "stealth"),
        ("2d20kh1 advantage", "2d20kh1", "advantage"),
        ("4d6 drop lowest", "4d6dl1", ""),
        ("5D10 Keep the highest 2, strength", "5d10kh2", "strength"),
        ("4d6dl1 drop lowest", "4d6dl1", "drop lowest"),
        ("d6 # reroll", "1d6", "reroll"),
        ("d6 атака 🔥", "1d6", "атака 🔥"),
    ],
)
def test_labels(typed, standard, label):
    assert (str(parse(typed)), parse(typed).label) == (standard, label)


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("", "no dice"),
        ("fireball", "“fireball”"),
        ("d20+str", "“str”"),
        ("4d6kj3", "“kj3”"),
        ("4d6 kj3", "“kj3”"),
        ("4d6+1 drop lowest", "as part of the roll"),
        ("2d6 reroll ones", "as part of the roll"),
        ("3d6 exploding", "as part of the roll"),
        ("2d6 plus 3", "part of the roll or a label"),
        ("2d6 3", "Is a + missing?"),
        ("2d6 d4", "Is a + missing?"),
        ("2d6 fire + 1d4", "“fire + 1d4”"),
        ("2d6 fire >= 7", "“fire >= 7”"),
        ("2d6+", "needs a number"),
        ("(2d6", "closing “)”"),
        ("d{1,2", "closing “}”"),
        ("2d6*1.5", "“1.5”"),
        ("d0", "no sides"),
        ("4d6kh3r1", "“4d6r1kh3”"),
        ("3d6!e1!!", "two ways"),
        ("d6mi4ma3", "minimum above"),
        ("d6cs1cs2", "more than once"),
        ("d6" + "r1" * 13, "12 modifiers"),
        ("1500d6+501d6", "2,000 dice"),
        ("d100001", "100,000 sides"),
        ("d{0,999999}", "within 100,000"),
        ("9" * 900, "9 digits"),
        ("(" * 400 + "1" + ")" * 400, "100 signs"),
        ("d{" + "1," * 600 + "1}", "1,000 characters"),
        ("d6 " + "a" * 201, "200 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_name_their_cause(typed, named):
    with pytest.raises(InputError, match=re.escape(named)):
        parse(typed)


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [
        ("10d6>=5", "10d6cs>=5"),
        ("3d6!>5", "(3d6!>5)"),
        ("2d6ro<3", "<=3"),
        ("d6!=6", "(1d6!)=6"),
    ],
)
def test_the_other_reading_is_spelled_out(typed, spelling):
    assert f"write {spelling}." in " ".join(other_readings(parse(typed)))


@pytest.mark.parametrize("typed", ["2d6", "10d6cs>=5", "10d6cs>=5>=3", "d20+5>=15"])
def test_a_plain_roll_needs_no_note(typed):
    assert other_readings(parse(typed)) == ()


def test_the_deepest_roll_is_worked_out():
    assert odds("-" * 100 + "d6").roll.mean == pytest.approx(3.5)
    assert odds("+".join(["d2"] * 101)).roll.mean == pytest.approx(151.5)


PIECES = "d6 2d4 3dF d{0,2} d 0 1 2 7 ! !! e r ro k kl dl dh mi ma cs >= < = + - * / ( ) # x"


@settings(max_examples=200)
@given(st.text(max_size=20) | st.lists(st.sampled_from([*PIECES.split(), " "])).map("".join))
def test_any_text_gives_odds_or_a_complaint(text):
    for attempt in (text, f"2d4{text}"):
        with contextlib.suppress(InputError):
            assert odds(attempt).roll.distribution.chances.sum() == pytest.approx(1)
