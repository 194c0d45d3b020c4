from contextlib import suppress
from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.scavenging.reading.options import parse_levels, parse_visits, parse_within

BERLIN = ZoneInfo("Europe/Berlin")
NOON = datetime(2026, 6, 1, 12, tzinfo=BERLIN)


def test_levels():
    for text in ("1-3", "1 – 3", "1,2,3", "1 2 3", "Levels 1 to 3", "L1, L2 and L3"):
        assert parse_levels(text) == (1, 2, 3)
    assert parse_levels("4,2") == (4, 2)
    for text in ("5", "0-2", "1-", "two", ",", "3,3"):
        with pytest.raises(InputError):
            parse_levels(text)


@pytest.mark.parametrize(
    "text", ["90m", "1:30", "01:30:00", "1.5h", "1,5 Hours", "1h30", "1h 30min", "in 5400s"]
)
def test_ways_to_write_ninety_minutes(text):
    assert parse_within(text, None, None) == 5400


@pytest.mark.parametrize("text", ["8", "0h", "-1h", "2:75", "soon", "31d", "8h x", "until 25:00"])
def test_what_is_no_deadline(text):
    with pytest.raises(InputError, match="“"):
        parse_within(text, NOON, BERLIN)


@pytest.mark.parametrize(
    ("now", "text", "hours"),
    [
        ("2026-06-01T23:00+02:00", "until 07:00", 8),
        ("2026-06-01T04:00+00:00", "by 7 AM", 1),
        ("2026-06-01T07:00+02:00", "till 7", 24),
        ("2026-06-01T21:30+02:00", "midnight", 2.5),
        ("2026-03-28T23:00+01:00", "until 07:00", 7),  # the clocks go forward
        ("2026-03-28T23:00+01:00", "until 02:30", 3.5),  # and skip that time
        ("2026-10-24T23:00+02:00", "until 07:00", 9),  # they go back
        ("2026-10-25T02:00+02:00", "until 02:30", 0.5),  # and show that time twice
        ("2026-10-25T02:45+02:00", "until 02:30", 0.75),
    ],
)
def test_a_time_of_day_is_the_next_one_in_the_players_zone(now, text, hours):
    assert parse_within(text, datetime.fromisoformat(now), BERLIN) == hours * 3600


def test_a_time_of_day_needs_a_zone():
    with pytest.raises(InputError, match="/me timezone"):
        parse_within("until 07:00", NOON, None)


def test_visits():
    expected = (time(0), time(7), time(12, 30), time(18))
    assert parse_visits("07:00, 12:30, 18:00, 24:00") == expected
    assert parse_visits("6 pm; 12.30 and 7am 0700 midnight") == expected
    with pytest.raises(InputError, match="not 13"):
        parse_visits(" ".join(map(str, range(13))))
    with pytest.raises(InputError, match="“lunch”"):
        parse_visits("7, lunch")


@given(st.lists(st.sampled_from([*"01379 :.,-hm", "until ", "pm"]) | st.text(max_size=1)))
def test_any_text_gives_a_value_or_a_clear_error(parts):
    for parse in (parse_levels, parse_visits, lambda text: parse_within(text, NOON, BERLIN)):
        with suppress(InputError):
            assert parse("".join(parts))
