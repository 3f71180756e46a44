"""Times as an instructor writes and reads them, in the course's time zone. Stored in UTC, as by nbgrader."""

from datetime import UTC, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from bayescamp.errors import CourseError
from bayescamp.records import settings
from bayescamp.records.timestamps import course_zone as course_zone
from bayescamp.times import read_time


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
    """A deadline, in UTC. A date by itself means the end of that day."""
    return read_time(text, zone, whole_day=True)


def to_utc(moment: datetime, zone: tzinfo) -> datetime:
    """Of an hour that happens twice, the first is meant."""
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def to_local(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=UTC).astimezone(zone)


def show_time(moment: datetime, zone: tzinfo) -> str:
    return to_local(moment, zone).strftime("%Y-%m-%d %H:%M %Z")
