import time

import pytest

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.language import days
from support.zone import in_zone

SATURDAY_NOON = "2026-03-07T12:00:00.000Z"


@pytest.fixture(autouse=True)
def on_a_saturday(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: clock.to_epoch(SATURDAY_NOON))


def dates(period):
    return tuple(end and str(days.day_of(end)) for end in period)


@pytest.mark.parametrize(
    ("written", "first", "after"),
    [
        ("today", "2026-03-07", "2026-03-08"),
        ("Yesterday", "2026-03-06", "2026-03-07"),
        ("Thursday", "2026-03-05", "2026-03-06"),
        ("last  thu", "2026-03-05", "2026-03-06"),
        ("saturday", "2026-03-07", "2026-03-08"),
        ("last saturday", "2026-02-28", "2026-03-01"),
        ("this week", "2026-03-02", "2026-03-09"),
        ("last week", "2026-02-23", "2026-03-02"),
        ("last month", "2026-02-01", "2026-03-01"),
        ("2025-12", "2025-12-01", "2026-01-01"),
        ("2026-01-31", "2026-01-31", "2026-02-01"),
        ("2026-01-31T09:30", "2026-01-31", ""),
    ],
)
def test_a_name_gives_its_days(written, first, after):
    assert dates(days.named(written)) == (first, after)


@pytest.mark.parametrize(
    ("age", "seconds"), [("90min", 5400), ("3d", 259200), ("1 week ago", 604800)]
)
def test_an_age_counts_back_from_now(age, seconds):
    assert time.time() - clock.to_epoch(days.named(age).since) == seconds


def test_a_period_stops_before_its_end_unless_that_is_also_its_start():
    assert dates(days.between("monday", "thursday")) == ("2026-03-02", "2026-03-05")
    assert dates(days.between("thursday", "2026-03-05")) == ("2026-03-05", "2026-03-06")


@pytest.mark.parametrize("written", ["soon", "3m", "th", "2026-02-30", "2026-13", "9999-12-31"])
def test_what_is_no_time_is_refused(written):
    with pytest.raises(RecallError, match="is not a time"):
        days.named(written)


def test_a_period_that_runs_backwards_is_refused():
    with pytest.raises(RecallError, match="before it begins"):
        days.between("friday", "monday")


def test_days_are_the_users_own_also_when_the_clocks_change():
    with in_zone("EST5EDT,M3.2.0,M11.1.0"):
        assert days.named("2026-03-08") == ("2026-03-08T05:00:00.000Z", "2026-03-09T04:00:00.000Z")
        assert days.readable("2026-03-06T02:30:00.000Z") == "Thu 2026-03-05 21:30"


@pytest.mark.parametrize("moment", ["", "never", "9999-99-99T00:00:00.000Z"])
def test_a_damaged_time_is_still_shown(moment):
    assert "1970" in days.readable(moment)
