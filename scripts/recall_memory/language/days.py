"""Times as people give and read them: in their own zone, and by the names of days."""

import time
from datetime import date, timedelta
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.text import one_line, plain

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = {
    "minutes": clock.MINUTE,
    "hours": clock.HOUR,
    "days": clock.DAY,
    "weeks": 7 * clock.DAY,
    "months": 30 * clock.DAY,
    "years": 365 * clock.DAY,
}


class Period(NamedTuple):
    """From `since` up to just before `until`, in the clock's form. An empty end is open."""

    since: str = ""
    until: str = ""

    def holds(self, moment: str) -> bool:
        return self.since <= moment and (not self.until or moment < self.until)

    def readable(self) -> str:
        ends = (("from", self.since), ("until", self.until))
        return " ".join(f"{word} {readable(moment)}" for word, moment in ends if moment)


def named(written: str) -> Period:
    """Return the day, week or month that is named, or all that follows a time or an age."""
    text = " ".join(written.lower().split()).removesuffix("ago").strip()
    if not text:
        return Period()
    try:
        if span := _calendar_span(text):
            return Period(*map(start_of, span))
    except (ValueError, OverflowError):
        found = ""
    else:
        found = _aged(text) or clock.normal(text.upper())
    if not clock.to_epoch(found):
        raise RecallError(
            f'"{one_line(plain(written), 60)}" is not a time. Give a date (2026-03-01), a day '
            "(yesterday, thursday), a time (2026-03-01T09:30) or an age (30min, 12h, 3d, 2w, 6mo)."
        )
    return Period(found)


def between(since: str, until: str) -> Period:
    """Return the time from the start of `since` to the start of `until`, or a day named twice."""
    first, last = named(since), named(until)
    if first == last and first.until:
        return first
    if last.since and first.since > last.since:
        raise RecallError(
            f"The period ends ({readable(last.since)}) before it begins ({readable(first.since)}). "
            "Swap the two, or give dates."
        )
    return Period(first.since, last.since)


def start_of(day: date) -> str:
    return clock.normal(day.isoformat())


def day_of(moment: str) -> date:
    return date(*_local(moment)[:3])


def weekday(day: date) -> str:
    return _WEEKDAYS[day.weekday()].title()


def readable(moment: str) -> str:
    """Return a local time such as "Thu 2026-03-05 09:30"."""
    day, local = day_of(moment), _local(moment)
    return f"{weekday(day)[:3]} {day} {local.tm_hour:02}:{local.tm_min:02}"


def _local(moment: str) -> time.struct_time:
    """A log that was edited by hand can hold any time, and Windows converts only some."""
    seconds = clock.to_epoch(moment)
    return time.localtime(seconds if clock.DAY < seconds < 2**34 else clock.DAY)


def _calendar_span(text: str) -> "tuple[date, date] | None":
    """Return the first day that `text` names, and the day after the last."""
    today = day_of(clock.now())
    name = text.removeprefix("last ").removeprefix("this ")
    is_last = text.startswith("last ")
    if name == "week":
        monday = today - timedelta(days=today.weekday(), weeks=is_last)
        return monday, monday + timedelta(weeks=1)
    if name == "month":
        return _month_of(today.replace(day=1) - timedelta(days=is_last))
    if len(text) == len("2026-03") and text[4] == "-":
        return _month_of(date.fromisoformat(f"{text}-01"))
    weekdays = [n for n, day in enumerate(_WEEKDAYS) if len(name) >= 3 and day.startswith(name)]
    if weekdays:
        back = (today.weekday() - weekdays[0]) % 7
        day = today - timedelta(days=7 if is_last and not back else back)
    elif text in ("today", "yesterday"):
        day = today - timedelta(days=text == "yesterday")
    elif len(text) == len("2026-03-01") and text[4] == "-":
        day = date.fromisoformat(text)
    else:
        return None
    return day, day + timedelta(days=1)


def _month_of(day: date) -> tuple[date, date]:
    first = day.replace(day=1)
    return first, (first + timedelta(days=31)).replace(day=1)


def _aged(text: str) -> str:
    """Return the time at an age such as "3d" or "2 weeks", or "" if `text` is none."""
    unit = text.lstrip("0123456789")
    count, unit = text[: len(text) - len(unit)], unit.strip()
    names = [name for name in _UNITS if unit and name.startswith(unit)]
    if len(names) != 1 or not 0 < len(count) < 7:
        return ""
    return clock.from_epoch(max(time.time() - int(count) * _UNITS[names[0]], 0))
