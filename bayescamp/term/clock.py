"""Times as an instructor writes and reads them, in the course's time zone. Stored in UTC, as by nbgrader."""

import re
from datetime import UTC, datetime, time, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import tz

from bayescamp.errors import CourseError
from bayescamp.records import settings


def course_zone(db: Any) -> tzinfo:
    """The zone that was named for the course, or else this machine's."""
    name = settings.get(db, "time_zone")
    return ZoneInfo(name) if name else tz.tzlocal()


def zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CourseError(f"There is no time zone {name!r}. Use a name such as Europe/London or UTC.") from None


def set_zone(db: Any, name: str) -> None:
    """The caller commits."""
    zone_named(name)
    settings.put(db, "time_zone", name)


def parse_time(text: str, zone: tzinfo) -> datetime:
    """Year first, so that no date can be read two ways. A date by itself means the end of that day."""
    plain = re.sub(r"\s*(UTC|Z)$", "+00:00", text.strip())
    plain = re.sub(r"[ T]+(\d):", r" 0\1:", plain, count=1)
    try:
        moment = datetime.fromisoformat(plain)
        if not 1971 <= moment.year < 9000:
            raise ValueError
    except ValueError:
        raise CourseError(f'{text!r} is not a time that can be read. Write it as "2027-03-01 17:00".') from None
    if ":" not in plain and "T" not in plain and " " not in plain:
        moment = datetime.combine(moment.date(), time(23, 59, 59))
    if moment.tzinfo is None and not tz.datetime_exists(moment, zone):
        raise CourseError(f"The clocks go forward then, so there is no {text}. Choose a time an hour later.")
    return to_utc(moment, zone)


def to_utc(moment: datetime, zone: tzinfo) -> datetime:
    """Of an hour that happens twice, the first is meant."""
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def to_local(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=UTC).astimezone(zone)


def show_time(moment: datetime, zone: tzinfo) -> str:
    return to_local(moment, zone).strftime("%Y-%m-%d %H:%M %Z")
