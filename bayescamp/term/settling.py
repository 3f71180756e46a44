"""After a change to the records, bring what follows from them up to date."""

from nbgrader.api import Gradebook
from sqlalchemy import select

from bayescamp.course import Course
from bayescamp.pages.feedback import write_feedback
from bayescamp.records.results import notebooks, submissions
from bayescamp.records.standing import Ledger, Summary


def settle(course: Course, gradebook: Gradebook, lesson: str, only: str | None = None) -> list[Summary]:
    """Rewrite the feedback, and store each extension and late penalty where nbgrader's own tools look for them."""
    ledger, db, summaries = Ledger(course, gradebook, lesson), gradebook.db, []
    for standing in ledger.standings(only):
        summaries.append(standing.summary)
        if standing.items:
            write_feedback(course, ledger.outline, standing)
    mine = submissions.c.assignment_id == gradebook.find_assignment(lesson).id
    columns = submissions.c.student_id, submissions.c.extension, notebooks.c.id, notebooks.c.assignment_id
    stored = db.execute(
        select(*columns, notebooks.c.late_submission_penalty).select_from(notebooks.join(submissions)).where(mine)
    )
    rows, deadline = {row.student_id: row for row in stored}, ledger.deadline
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
    db.commit()
    return summaries
