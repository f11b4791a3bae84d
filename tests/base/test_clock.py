from hypothesis import given
from hypothesis import strategies as st

from recall_memory.base import clock


@given(st.integers(0, 4_000_000_000_000))
def test_a_time_converts_there_and_back(millis):
    assert round(clock.to_epoch(clock.from_epoch(millis / 1000)) * 1000) == millis


def test_other_iso_forms_are_made_to_sort_with_ours():
    assert clock.normal("2026-03-01T10:30:00+01:00") == "2026-03-01T09:30:00.000Z"
    assert clock.normal("2026-03-01T09:30:00Z") == "2026-03-01T09:30:00.000Z"
    assert clock.normal("last week") == ""


def test_age_reads_naturally():
    now = clock.to_epoch(clock.now())
    ages = [clock.age(clock.from_epoch(now - seconds)) for seconds in (5, 3700, 200_000)]
    assert ages == ["just now", "1 hour ago", "2 days ago"]
