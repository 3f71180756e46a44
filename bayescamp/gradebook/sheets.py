"""What went out on marking sheets, and the marks that come back. The caller commits."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import false, select

from bayescamp.gradebook.results import comments, grades, notebooks, submissions
from bayescamp.gradebook.tables import marks_replaced, sheet_files, sheet_rows


def grades_given(db: Any, assignment_id: str) -> dict[tuple[str, str], Any]:
    """nbgrader's rows of grades, by student and the id of the cell."""
    query = (
        select(submissions.c.student_id, grades.c.cell_id, grades.c.id, grades.c.notebook_id, grades.c.manual_score)
        .select_from(grades.join(notebooks).join(submissions))
        .where(submissions.c.assignment_id == assignment_id)
    )
    return {(row.student_id, row.cell_id): row for row in db.execute(query)}


def sent_row(db: Any, code: str) -> Any:
    """None for a code that this course never gave out."""
    return db.execute(select(sheet_rows).filter_by(code=code)).first()


def keep_row(db: Any, code: str, shown: dict[str, Any]) -> None:
    if sent_row(db, code) is None:
        db.execute(sheet_rows.insert(), shown | {"code": code})


def content_of(db: Any, file_digest: str) -> str | None:
    """The digest of what a sheet says. None for a file that was not written by us."""
    found: str | None = db.scalar(select(sheet_files.c.content_digest).filter_by(file_digest=file_digest))
    return found


def keep_file(db: Any, file_digest: str, content_digest: str) -> None:
    if content_of(db, file_digest) is None:
        db.execute(sheet_files.insert().values(file_digest=file_digest, content_digest=content_digest))


def take_write_lock(db: Any) -> None:
    """Until the commit, the formgrader cannot slip a mark in."""
    db.execute(marks_replaced.delete().where(false()))


def set_mark(db: Any, grade_id: str, mark: float) -> None:
    db.execute(grades.update().filter_by(id=grade_id), {"manual_score": mark, "needs_manual_grade": False})


def set_comment(db: Any, notebook_id: str, cell_id: str, comment: str) -> None:
    db.execute(comments.update().filter_by(notebook_id=notebook_id, cell_id=cell_id), {"manual_comment": comment})


def log_replaced(db: Any, lesson: str, student: str, cell: str, by: str, old: dict[str, float | str]) -> None:
    """`old` holds either the mark or the comment."""
    entry = {"lesson": lesson, "student": student, "cell": cell, "replaced_by": by}
    db.execute(marks_replaced.insert(), entry | old | {"replaced_at": datetime.now(UTC).replace(tzinfo=None)})
