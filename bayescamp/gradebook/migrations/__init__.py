"""The numbered steps that make and change our tables, and running those that a gradebook lacks.

A step is a file `NNNN_what_it_does.py` with a function `upgrade(op)`, where `op` is Alembic's `Operations`. A step that
has been released is never edited. The last step's number is the gradebook's format, and is kept in `bayescamp_version`,
where every release looks for it. The table `alembic_version` is nbgrader's, and is left alone.
"""

import logging
import os
import runpy
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import delete, insert, inspect, select
from sqlalchemy.orm import Session

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.tables import Format

STEPS = {int(path.name[:4]): path for path in sorted(Path(__file__).parent.glob("[0-9][0-9][0-9][0-9]_*.py"))}
_BACKED_UP = "BAYESCAMP_BACKED_UP"


def stored_format(session: Session) -> int:
    """The gradebook's format, or 0 if it has none of our tables. One that is newer than this release is refused."""
    has_ours = inspect(session.connection()).has_table(Format.__tablename__)
    found = (has_ours and session.scalar(select(Format.version))) or 0
    if found > max(STEPS):
        raise CourseError(
            f"This gradebook was written by a newer Bayescamp: its format is {found}, and this release reads up to"
            f" {max(STEPS)}. Upgrade before you use it. Nothing was changed."
        )
    return found


def migrate(session: Session, course: Course, is_new: bool) -> None:
    """In the caller's transaction, back the gradebook up unless it is new, and run the steps that it lacks."""
    from alembic.operations import Operations
    from alembic.runtime.migration import MigrationContext

    found = stored_format(session)  # Another command may have migrated while this one waited for its transaction.
    if found == max(STEPS):
        return
    if not is_new:
        _back_up(course, found)
    operations = Operations(MigrationContext.configure(session.connection()))
    for number in range(found + 1, max(STEPS) + 1):
        runpy.run_path(str(STEPS[number]))["upgrade"](operations)
    session.execute(delete(Format))
    session.execute(insert(Format).values(version=max(STEPS)))


def _back_up(course: Course, found: int) -> None:
    """Only a file can be copied from here. On a server, tables are added unasked, but changed only after a backup."""
    if course.gradebook_file:
        backup = course.gradebook_backup(found)
        backup.parent.mkdir(exist_ok=True)
        backup.touch(course.gradebook_file.stat().st_mode)  # Nobody may read the copy who cannot read the original.
        with closing(sqlite3.connect(course.gradebook_file)) as original, closing(sqlite3.connect(backup)) as copy:
            original.backup(copy)
        logging.getLogger(__name__).warning(
            "Updating the gradebook to format %d. Its backup is %s.", max(STEPS), backup
        )
    elif found and os.environ.get(_BACKED_UP) != str(found):
        raise CourseError(
            f"The gradebook must be updated from format {found} to {max(STEPS)}, and Bayescamp cannot back up a"
            f" server. Back it up with the server's own tools, and run this again with {_BACKED_UP}={found} set."
        )
