"""Grades as a plain table: a row for each student and lesson."""

from collections.abc import Iterable

from bayescamp.records.standing import Summary
from bayescamp.spreadsheets import as_number, as_text, csv_text

_HEADER = ["student_id", "lesson", "score", "max_score", "status", "reason", "unmarked", "last_name", "first_name"]
_HEADER += ["late_penalty", "adjustment"]


def plain_csv(summaries: Iterable[Summary]) -> str:
    rows = (
        [as_text(one.student), one.lesson, as_number(one.score), as_number(one.max_score), one.status]
        + [as_text(one.reason), str(one.unmarked), as_text(one.last_name), as_text(one.first_name)]
        + [as_number(one.late_penalty), as_number(one.adjustment)]
        for one in summaries
    )
    return csv_text([_HEADER, *rows])
