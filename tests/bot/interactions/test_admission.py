from datetime import UTC, datetime, timedelta

import pytest

from bot.interactions.admission import Admission


@pytest.mark.parametrize("skew", [0, 40, -40])
def test_an_interaction_is_late_by_the_others_whatever_the_hosts_clock(skew):
    admission, now = Admission(), datetime.now(UTC) + timedelta(seconds=skew)
    assert admission.age(now) == 0
    assert admission.age(now - timedelta(seconds=500)) >= 500


def test_an_id_that_tells_no_time_never_seems_expired():
    admission = Admission()
    admission.age(datetime.now(UTC))
    assert admission.age(datetime(2015, 1, 1, tzinfo=UTC)) == 0
