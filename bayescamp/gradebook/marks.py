"""A mark stays exactly as long as its answer does. One that loses its answer is set aside, never deleted."""

import hashlib
from typing import Any

from sqlalchemy import select

from bayescamp.gradebook.tables import marks_set_aside

GRADE_COLUMNS, COMMENT_COLUMNS = ("manual_score", "extra_credit"), ("manual_comment",)
Mark = dict[str, Any]


def answer_digest(answer: str | None) -> str:
    """The same for answers that differ only in white space at the ends of lines, which editors change unasked."""
    text = "\n".join(line.rstrip() for line in (answer or "").strip().split("\n"))
    return "none" if answer is None else hashlib.sha256(text.encode()).hexdigest()[:16]


def _where(lesson: str, student: str, cell: str, answer: str | None) -> dict[str, str]:
    return {"lesson": lesson, "student": student, "cell": cell, "answer_digest": answer_digest(answer)}


def set_aside(db: Any, lesson: str, student: str, cell: str, answer: str | None, mark: Mark) -> None:
    given = {column: value for column, value in mark.items() if value is not None}
    key = _where(lesson, student, cell, answer)
    if given and not db.execute(marks_set_aside.update().filter_by(**key).values(given)).rowcount:
        db.execute(marks_set_aside.insert().values(key | given))


def take_back(db: Any, lesson: str, student: str, answers: dict[str, str]) -> dict[str, Mark]:
    """The marks that were set aside for exactly these answers, by cell."""
    found = {}
    for row in db.execute(select(marks_set_aside).filter_by(lesson=lesson, student=student)).mappings().all():
        if row["answer_digest"] == answer_digest(answers.get(row["cell"])):
            found[row["cell"]] = dict(row)
            key = _where(lesson, student, row["cell"], answers.get(row["cell"]))
            db.execute(marks_set_aside.delete().filter_by(**key))
    return found
