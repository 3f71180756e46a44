"""When work was handed in, from the `timestamp.txt` that nbgrader's exchange or `collect` put beside it."""

from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from dateutil import tz

from bayescamp.errors import CourseError
from bayescamp.records import settings
from bayescamp.times import read_time


def course_zone(db: Any) -> tzinfo:
    """The zone that was named for the course, or else this machine's."""
    name = settings.get(db, "time_zone")
    return ZoneInfo(name) if name else tz.tzlocal()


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
