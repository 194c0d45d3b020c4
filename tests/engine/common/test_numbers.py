from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.common.formatting import chance
from engine.common.numbers import decimal, whole


@pytest.mark.parametrize(
    "text",
    [
        "1200",
        "1,200",
        "1.200",
        "1 200",
        "1\u202f200",
        "1'200",
        "1.2k",
        "1,2 K",
        "1200.00",
        "1.2E+03",
        "1,20e+3",
        "１２００",
    ],
)
def test_a_count_in_any_local_spelling(text):
    assert whole(text) == 1200


@pytest.mark.parametrize(
    "text", ["", "1.5", "12,34", "1,200.300", "-4", "0.200", "²", "1.25E+01", "9" * 99]
)
def test_what_is_not_a_count_is_refused(text):
    with pytest.raises(InputError, match="not a whole number"):
        whole(text)


@given(st.integers(0, 10**12), st.sampled_from([",", ".", " ", ""]))
def test_any_count_reads_back(number, mark):
    assert whole(f"{number:,}".replace(",", mark)) == number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,5", 1.5),
        ("−1,234.5", -1234.5),
        ("1.234,5", 1234.5),
        ("0,125", 0.125),
        ("1 234", 1234),
        ("8.1E-01", 0.81),
        ("０．５", 0.5),
    ],
)
def test_a_measure_in_any_local_spelling(text, value):
    assert decimal(text) == value


def test_an_ambiguous_measure_needs_its_mark():
    assert (decimal("1,234", ","), decimal("1,234", ".")) == (1.234, 1234)
    with pytest.raises(InputError, match="thousands or have decimals"):
        decimal("1,234")


@given(st.text("0123456789.,k-− 'e٣", max_size=12))
def test_any_text_is_a_number_or_a_mistake(text):
    with suppress(InputError):
        assert whole(text) >= 0
    with suppress(InputError):
        assert abs(decimal(text)) < 1e13


@pytest.mark.parametrize(
    ("p", "shown"),
    [(0, "0%"), (1, "100%"), (0.30556, "30.56%"), (1e-5, "0.001%"), (2.8e-65, "2.8e-63%")],
)
def test_chances_are_shown_in_percent(p, shown):
    assert chance(p) == shown


@given(st.floats(0, 1, exclude_min=True, exclude_max=True), st.integers(0, 3))
def test_no_chance_is_rounded_to_never_or_always(p, places):
    shown = chance(p, places=places)
    assert 0 < float(shown.strip(">%")) < 100


def test_a_chance_too_near_one_for_a_float_is_not_certain():
    assert chance(1.0, against=1e-30) == ">99.99%"
