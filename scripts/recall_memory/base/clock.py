"""Times as UTC strings of one width, which sort as they read: 2026-03-01T09:30:00.000Z."""

import time

from recall_memory.base.text import counted

MINUTE, HOUR, DAY = 60, 3600, 86400


def now() -> str:
    return from_epoch(time.time())


def from_epoch(seconds: float) -> str:
    whole, millis = divmod(round(seconds * 1000), 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(whole)) + f".{millis:03d}Z"


def normal(moment: str) -> str:
    """Return any ISO 8601 time in our form, or "". One without a zone is local."""
    if len(moment) == 24 and moment[10] + moment[19] + moment[23] == "T.Z":
        return moment
    from datetime import datetime

    try:
        return from_epoch(datetime.fromisoformat(moment.replace("Z", "+00:00")).timestamp())
    except (ValueError, OverflowError, OSError):
        return ""


def to_epoch(moment: str) -> float:
    """Return the seconds since 1970, or 0 for what is not a time. Stop cannot afford datetime."""
    try:
        year, month, day = map(int, moment[:10].split("-"))
        hour, minute, second = map(float, moment[11:-1].split(":"))
    except ValueError:
        return 0.0
    year, month = (year, month - 3) if month > 2 else (year - 1, month + 9)  # Leap days come last.
    days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day
    return (days - 719469) * DAY + hour * HOUR + minute * MINUTE + second


def readable(moment: str) -> str:
    return f"{moment[:10]} {moment[11:16]} UTC"


def age(moment: str) -> str:
    seconds = time.time() - to_epoch(moment)
    for unit, name in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")):
        if seconds >= unit:
            return f"{counted(int(seconds // unit), name)} ago"
    return "just now"
