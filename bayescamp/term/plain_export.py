"""Grades as a plain table: a row for each student and lesson."""

from bayescamp.gradebook.standing import Ledger
from bayescamp.spreadsheets import as_number, as_text
from bayescamp.term.export_checks import cautions, is_above_maximum

_HEADER = ["student_id", "lesson", "score", "max_score", "status", "reason", "unmarked", "last_name", "first_name"]
_HEADER += ["late_penalty", "adjustment"]


def plain_table(ledgers: list[Ledger]) -> tuple[list[list[str]], list[str]]:
    """The rows, and notes for the instructor."""
    rows, notes = [_HEADER], list[str]()
    for ledger in ledgers:
        summaries = []
        for standing in ledger.standings():
            summaries.append(one := standing.summary)
            reason = one.reason
            if standing.items and ledger.is_stale(one.student):
                reason += " The files have changed since they were graded."
            if is_above_maximum(one):
                reason += " The score is above the maximum."
            rows.append(
                [as_text(one.student), one.lesson, as_number(one.score), as_number(one.max_score), one.status]
                + [as_text(reason.strip()), str(one.unmarked), as_text(one.last_name), as_text(one.first_name)]
                + [as_number(one.late_penalty), as_number(one.adjustment)]
            )
        notes += cautions(ledger.lesson, summaries)
    return rows, notes
