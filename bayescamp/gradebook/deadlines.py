"""Deadlines, extensions and what lateness costs. The due date itself is nbgrader's, so the formgrader shows it."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import select

from bayescamp.gradebook import settings
from bayescamp.gradebook.tables import extensions, late_policies


@dataclass(frozen=True)
class Deadline:
    due: datetime | None
    percent_per_day: float
    grace: timedelta
    extended: dict[str, datetime]

    @classmethod
    def of(cls, db: Any, assignment: api.Assignment) -> "Deadline":
        policy = db.execute(select(late_policies).filter_by(lesson=assignment.name)).first()
        granted = {row.student: row.until for row in db.execute(select(extensions).filter_by(lesson=assignment.name))}
        percent, minutes = (policy.percent_per_day, policy.grace_minutes) if policy else (0, 0)
        return cls(assignment.duedate, percent, timedelta(minutes=minutes), granted)

    def due_for(self, student: str, by_nbgrader: timedelta | None = None) -> datetime | None:
        """An extension never brings a deadline forward. One given through nbgrader counts if we have none."""
        if self.due is None:
            return None
        return max(self.due, self.extended.get(student, self.due + (by_nbgrader or timedelta())))

    def days_late(self, student: str, handed_in: datetime | None, by_nbgrader: timedelta | None = None) -> int:
        """0 within the grace period. After it, every 24 hours begun since the deadline count."""
        due = self.due_for(student, by_nbgrader)
        if due is None or handed_in is None or handed_in <= due + self.grace:
            return 0
        return math.ceil((handed_in - due) / timedelta(days=1))

    def percent_lost(self, days_late: int) -> float:
        return min(100, self.percent_per_day * days_late)


def set_policy(db: Any, lesson: str, percent_per_day: float, grace: timedelta) -> None:
    db.execute(late_policies.delete().filter_by(lesson=lesson))
    minutes = grace / timedelta(minutes=1)
    db.execute(late_policies.insert().values(lesson=lesson, percent_per_day=percent_per_day, grace_minutes=minutes))


def set_extension(db: Any, lesson: str, student: str, until: datetime) -> None:
    db.execute(extensions.delete().filter_by(lesson=lesson, student=student))
    db.execute(extensions.insert().values(lesson=lesson, student=student, until=until))


def withdraw_extension(db: Any, assignment: api.Assignment, student: str) -> None:
    """The copy on nbgrader's submission goes too, or it would count as one that was given through nbgrader."""
    db.execute(extensions.delete().filter_by(lesson=assignment.name, student=student))
    theirs = api.SubmittedAssignment.__table__.update().filter_by(assignment_id=assignment.id, student_id=student)
    db.execute(theirs.values(extension=None))


def clear_empty_extensions(db: Any, assignment: api.Assignment) -> None:
    """Older versions stored a withdrawal as an extension until the deadline, which would outlast a change of that.

    This is done once for a lesson, because later the deadline may be moved onto the end of a real extension.
    """
    if not settings.get(db, done := f"empty_extensions_cleared:{assignment.id}"):
        empty = select(extensions.c.student).filter_by(lesson=assignment.name, until=assignment.duedate)
        for student in db.scalars(empty).all():
            withdraw_extension(db, assignment, student)
        settings.put(db, done, "yes")
