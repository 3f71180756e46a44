"""The times that a course stores: its zone, and the `timestamp.txt` that the exchange or `collect` put beside work."""

from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from dateutil import tz

from bayescamp.errors import CourseError
from bayescamp.gradebook import settings
from bayescamp.times import read_time, zone_named


def course_zone(db: Any) -> tzinfo:
    """The zone that was named for the course, or else this machine's."""
    name = settings.get(db, "time_zone")
    return ZoneInfo(name) if name else tz.tzlocal()


def set_zone(db: Any, name: str) -> None:
    """The caller commits."""
    zone_named(name)
    settings.put(db, "time_zone", name)


def submission_time(folder: Path, db: Any = None) -> datetime | None:
    """In UTC. None if the file is missing, or cannot be read for certain: `grade` names those."""
    try:
        return read_timestamp(folder, db)
    except CourseError:
        return None


def read_timestamp(folder: Path, db: Any = None) -> datetime | None:
    """A time with no zone is in UTC, as it is for nbgrader, whose own reader takes +0100 for 100 seconds."""
    try:
        text = (folder / "timestamp.txt").read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return None
    except (OSError, UnicodeError):
        raise CourseError("It cannot be opened as UTF-8 text.") from None
    return read_time(text, UTC, abbreviations_of=_zones(db)) if text.strip() else None


def _zones(db: Any) -> Iterator[list[tzinfo]]:
    """The exchange takes its abbreviation from the database of zones, so one with a single meaning there is safe."""
    yield [tz.tzlocal() if db is None else course_zone(db)]
    yield _every_zone()


@cache
def _every_zone() -> list[tzinfo]:
    return [ZoneInfo(name) for name in available_timezones()]
