"""The times that a course stores: its zone, and the `timestamp.txt` that the exchange or `collect` put beside work."""

from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from dateutil import tz

from bayescamp.errors import CourseError
from bayescamp.gradebook.opening import Gradebook
from bayescamp.gradebook.tables import Setting
from bayescamp.term.listing import first_few
from bayescamp.times import read_time, zone_named


def course_zone(db: Gradebook) -> tzinfo:
    """The zone that was named for the course, or else this machine's."""
    named = db.find(Setting, "time_zone")
    return ZoneInfo(named.value) if named else tz.tzlocal()


def set_zone(db: Gradebook, name: str) -> None:
    zone_named(name)  # refuses a name that is no zone's
    db.save(Setting(name="time_zone", value=name))


def submission_time(folder: Path, db: Gradebook | None = None) -> datetime | None:
    """In UTC. None if the file is missing, or cannot be read for certain: `grade` names those."""
    try:
        return read_timestamp(folder, db)
    except CourseError:
        return None


def read_timestamp(folder: Path, db: Gradebook | None = None) -> datetime | None:
    """A time with no zone is in UTC, as it is for nbgrader, whose own reader takes +0100 for 100 seconds."""
    try:
        text = (folder / "timestamp.txt").read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return None
    except (OSError, UnicodeError):
        raise CourseError("It cannot be opened as UTF-8 text.") from None
    return read_time(text, UTC, abbreviations_of=_zones(db)) if text.strip() else None


def _zones(db: Gradebook | None) -> Iterator[list[tzinfo]]:
    """Where to look up an abbreviation such as CET: in the course's zone, and then in all zones.

    nbgrader's exchange writes the abbreviation of some real zone, so one that has a single meaning among them is safe.
    """
    yield [tz.tzlocal() if db is None else course_zone(db)]
    yield _every_zone()


@cache
def _every_zone() -> list[tzinfo]:
    return [ZoneInfo(name) for name in available_timezones()]


def unreadable_timestamps(folders: dict[str, Path], db: Gradebook) -> list[str]:
    """A line for each submission whose `timestamp.txt` is there, but gives no time."""
    lines = []
    for student, folder in folders.items():
        try:
            read_timestamp(folder, db)
        except CourseError as error:
            lines.append(f"The timestamp.txt of {student} is not used, so the work cannot be late: {error}")
    return first_few(lines, "submission")
