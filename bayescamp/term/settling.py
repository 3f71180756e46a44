"""After a change to the records, bring what follows from them up to date."""

from collections.abc import Collection

from nbgrader.api import Gradebook

from bayescamp.course import Course
from bayescamp.gradebook.lateness import store_lateness
from bayescamp.gradebook.standing import Ledger, Summary
from bayescamp.pages.feedback import write_feedback


def settle(
    course: Course, gradebook: Gradebook, lesson: str, only: str | Collection[str] | None = None
) -> list[Summary]:
    """Rewrite the feedback, and store each extension and late penalty where nbgrader's own tools look for them."""
    ledger, db, summaries = Ledger(course, gradebook, lesson), gradebook.db, []
    for standing in ledger.standings(only):
        summaries.append(standing.summary)
        if standing.items:
            write_feedback(course, ledger.outline, standing)
    store_lateness(db, gradebook.find_assignment(lesson).id, ledger.deadline, summaries)
    db.commit()
    return summaries
