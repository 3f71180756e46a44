"""Copy each extension and late penalty to where nbgrader's own tools look for them."""

from typing import Any

from sqlalchemy import select

from bayescamp.gradebook.deadlines import Deadline
from bayescamp.gradebook.results import notebooks, submissions
from bayescamp.gradebook.standing import Summary


def store_lateness(db: Any, assignment_id: str, deadline: Deadline, summaries: list[Summary]) -> None:
    """The caller commits."""
    mine = submissions.c.assignment_id == assignment_id
    columns = submissions.c.student_id, submissions.c.extension, notebooks.c.id, notebooks.c.assignment_id
    stored = db.execute(
        select(*columns, notebooks.c.late_submission_penalty).select_from(notebooks.join(submissions)).where(mine)
    )
    rows = {row.student_id: row for row in stored}
    for summary in summaries:
        if (row := rows.get(summary.student)) is None:
            continue
        if (row.late_submission_penalty or 0) != summary.late_penalty:
            db.execute(
                notebooks.update().filter_by(id=row.id), {"late_submission_penalty": summary.late_penalty or None}
            )
        if deadline.due and summary.student in deadline.extended:
            extension = (deadline.due_for(summary.student) or deadline.due) - deadline.due
            if extension != row.extension:
                db.execute(submissions.update().filter_by(id=row.assignment_id), {"extension": extension})
