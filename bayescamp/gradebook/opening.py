"""Opening a course's gradebook, and taking turns at it."""

import os
import sqlite3
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import setenv
from sqlalchemy.exc import ArgumentError, DatabaseError

from bayescamp.course import CONFIG, Course
from bayescamp.errors import CourseError
from bayescamp.gradebook import tables

_SQLITE = "sqlite:///"
_PATIENCE_SECONDS = 60
_ADVICE = {"locked": "Close whatever holds it, and run this again", "disk": "Make room on its disk, and run this again"}


def path_with_our_commands() -> str:
    """nbgrader runs `alembic` by name, which fails where the environment has not been activated."""
    return os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])


def gradebook_file(course: Course) -> Path | None:
    """None if the course keeps its gradebook on a database server."""
    url = CourseDirectory(config=course.config).db_url
    return course.root / url.removeprefix(_SQLITE) if url.startswith(_SQLITE) else None


def has_gradebook(course: Course) -> bool:
    return (path := gradebook_file(course)) is None or path.exists()


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """The gradebook, made if there is none yet. If the formgrader is writing to it, this waits."""
    folders, path = CourseDirectory(config=course.config), gradebook_file(course)
    url = f"{_SQLITE}{path}?timeout={_PATIENCE_SECONDS}" if path else folders.db_url
    try:
        with _connected(url, folders.course_id) as gradebook:
            tables.prepare(gradebook.db)
            yield gradebook
    except DatabaseError as error:
        cause = str(error.orig).strip().partition("\n")[0]
        advice = next((text for word, text in _ADVICE.items() if word in cause), f"Check {path or 'its server'}")
        raise CourseError(f"The gradebook cannot be used: {cause}. {advice}; nothing is half-written.") from error


def _connected(url: str, course_id: str) -> Gradebook:
    try:
        with setenv(PATH=path_with_our_commands()):
            return Gradebook(url, course_id)
    except ImportError as error:
        raise CourseError(f"The gradebook's database needs the driver {error.name}. Install it with pip.") from None
    except ArgumentError:
        raise CourseError(f"c.CourseDirectory.db_url in {CONFIG} names no known database. Correct it.") from None


@contextmanager
def sole_writer(course: Course, on_waiting: Callable[[], None]) -> Iterator[None]:
    """Wait until no other command is changing the course's records.

    The lock is an empty SQLite file: that works on every system, and is released however its holder ends.
    """
    with closing(sqlite3.connect(course.root / ".bayescamp.lock", timeout=0.5, isolation_level=None)) as lock:
        told = False
        while True:
            try:
                lock.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise CourseError(f"{course.root} cannot be written to: {error}.") from None
                if not told:
                    on_waiting()
                told = True
        yield
