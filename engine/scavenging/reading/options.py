"""Levels, deadlines and times of day, as players type them."""

import re
from datetime import UTC, datetime, time, timedelta, tzinfo

from engine import InputError
from engine.common.names import fold, quoted
from engine.scavenging.rules import LEVELS

MAX_VISITS = 12
MAX_DAYS = 30
_LONGEST = 300
_SECONDS = {
    **dict.fromkeys(["d", "day", "days"], 86_400),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours", "std"], 3600),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
}
_LEVEL_WORDS = re.compile(r"\b(?:levels?|lvl|l)(?![a-z])|\band\b|[,;+&/]")
_LEVEL_RANGE = re.compile(r"([0-9])(?:-([0-9]))?")
_SPAN = re.compile(r"([0-9]+(?:[.,][0-9]+)?) ?([a-z]*)(?:,? (?:and )?)?")
_STOPWATCH = re.compile(r"([0-9]+):([0-5][0-9])(?::([0-5][0-9]))? ?h?")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.h]?([0-5][0-9])(?::00)?)?(?:h|uhr)?(?:([ap])\.?m\.?)?")
_UNTIL = re.compile(
    r"(?:back )?(?:until|till?|by|at|before|bis|@) ?(.+)|(.+[ap]\.?m\.?|noon|midnight)"
)


def parse_levels(text: str | None) -> tuple[int, ...]:
    """`1-3` or `2,4`, in the order given. All four if there is no text."""
    if text is None or fold(text) == "all":
        return tuple(LEVELS)
    levels: list[int] = []
    spaced = _LEVEL_WORDS.sub(" ", _tidy(text))
    for part in re.sub(r" *(?:[-–—−]|to|\.\.) *", "-", spaced).split():
        found = _LEVEL_RANGE.fullmatch(part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if first not in LEVELS or last not in LEVELS:
            raise InputError(
                f"{quoted(part)} is not a level. Give levels 1 to 4, as “1-3” or “2,4”."
            )
        levels += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    if not levels:
        raise InputError(f"{quoted(text)} names no level. Give them as “1-3” or “2,4”.")
    if len(set(levels)) < len(levels):
        raise InputError(f"{quoted(text)} names a level twice, and each takes one squad.")
    return tuple(levels)


def parse_within(text: str | None, now: datetime | None, zone: tzinfo | None) -> float | None:
    """The seconds in `8h`, `1h 30m` or `2:30`, or from `now` to `until 07:00` in `zone`."""
    if text is None:
        return None
    if until := _UNTIL.fullmatch(_tidy(text)):
        clock = _clock(until[1] or until[2])
        if zone is None:
            raise InputError(
                f"For {quoted(text)} I need your time zone. "
                "Set it once, as in /me timezone zone:Europe/Berlin"
            )
        if now is None:
            raise TypeError("a clock time needs `now`")
        return _seconds_until(clock, now, zone)
    seconds = _span(re.sub(r"^(?:with)?in ", "", _tidy(text)))
    if seconds is None:
        raise InputError(
            f"I can't read {quoted(text)} as a time. Write “8h”, “90m”, “2:30” or “until 07:00”."
        )
    if not 0 < seconds <= MAX_DAYS * 86_400:
        raise InputError(
            f"The time must be above 0 and at most {MAX_DAYS} days, not {quoted(text)}."
        )
    return seconds


def parse_visits(text: str) -> tuple[time, ...]:
    """`07:00, 12:30, 6pm`, in the order of the day."""
    joined = re.sub(r" (?=[ap]\.?m|uhr|h\b)", "", _tidy(text))
    visits = sorted({_clock(part) for part in re.sub(r"\band\b|[,;+&/|]", " ", joined).split()})
    if not 0 < len(visits) <= MAX_VISITS:
        raise InputError(f"Give 1 to {MAX_VISITS} visits, as in “07:00, 18:30”, not {len(visits)}.")
    return tuple(visits)


def stopwatch(seconds: int) -> str:
    """A duration as the game writes it: `0:34:31`."""
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _tidy(text: str) -> str:
    if len(text) > _LONGEST:
        raise InputError(f"{quoted(text)} is too long.")
    return " ".join(text.lower().split())


def _span(text: str) -> float | None:
    if watch := _STOPWATCH.fullmatch(text):
        return int(watch[1]) * 3600 + int(watch[2]) * 60 + int(watch[3] or 0)
    seconds, unit, at = 0.0, 0, 0
    while part := _SPAN.match(text, at):
        # The 30 of “1h30” is in the next unit down.
        smaller = {86_400: 3600, 3600: 60, 60: 1}.get(unit, 0)
        unit = _SECONDS.get(part[2], 0) if part[2] else smaller
        if not unit or re.search(r"[.,]\d{3}", part[1]):
            return None
        seconds += float(part[1].replace(",", ".")) * unit
        at = part.end()
    return seconds if 0 < at == len(text) else None


def _clock(text: str) -> time:
    word = {"noon": "12:00", "midnight": "00:00"}.get(text, text)
    if found := _CLOCK.fullmatch(word.replace(" ", "")):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if half and 1 <= hour <= 12:
            return time(hour % 12 + 12 * (half == "p"), minute)
        if not half and (hour, minute) <= (24, 0):
            return time(hour % 24, minute)
    raise InputError(f"{quoted(text)} is not a time of day, such as 07:00 or 6pm.")


def _seconds_until(clock: time, now: datetime, zone: tzinfo) -> float:
    """To the next time that the clocks in `zone` show `clock`, or skip it."""
    today = now.astimezone(zone).date()
    moments = []
    for day in (today, today + timedelta(days=1)):
        first, second = (
            datetime.combine(day, clock.replace(fold=n), zone).astimezone(UTC) for n in (0, 1)
        )
        moments += [first, second] if second > first else [first]  # twice, when clocks go back
    return min(seconds for moment in moments if (seconds := (moment - now).total_seconds()) > 0)
