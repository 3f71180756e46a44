"""The log of collected attempts. At most one of a student's counts. The caller commits."""

from typing import Any

from sqlalchemy import select

from bayescamp.gradebook.tables import attempts
from bayescamp.lms import canvas


def counting(db: Any, lesson: str) -> dict[str, Any]:
    """The record of each student's latest attempt."""
    return {row.student: row for row in db.execute(select(attempts).filter_by(lesson=lesson, counts=True))}


def attempts_of(db: Any, lesson: str, student: str) -> list[Any]:
    return list(db.execute(select(attempts).filter_by(lesson=lesson, student=student)))


def is_called_late(db: Any, lesson: str, student: str) -> bool:
    """Whether the LMS's name for the student's latest attempt says that it was late."""
    latest = select(attempts.c.feedback).filter_by(lesson=lesson, student=student, counts=True, system=canvas.NAME)
    return canvas.is_late(db.scalar(latest) or "")


def rename_attempt(db: Any, attempt: int, feedback: str) -> None:
    db.execute(attempts.update().filter_by(id=attempt).values(feedback=feedback))


def add_attempt(db: Any, lesson: str, student: str, counts: bool, **details: str) -> None:
    if counts:
        db.execute(attempts.update().filter_by(lesson=lesson, student=student).values(counts=False))
    db.execute(attempts.insert().values(lesson=lesson, student=student, counts=counts, **details))
