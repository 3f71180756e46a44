"""A zip of feedback, under the names that the LMS gave the submissions."""

import io
import zipfile
from pathlib import Path

from nbgrader.api import Gradebook

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.pages.feedback import write_feedback
from bayescamp.records.attempts import counting
from bayescamp.records.standing import Ledger, Summary
from bayescamp.term.listing import some


def feedback_zip(course: Course, gradebook: Gradebook, lesson: str) -> tuple[bytes, list[Summary]]:
    """The same feedback always gives the same bytes."""
    ledger, handed_in = Ledger(course, gradebook, lesson), course.submissions(lesson)
    if not handed_in:
        raise CourseError(f"Nobody has handed in {lesson}. Run `bayescamp collect` and `bayescamp grade` first.")
    if stale := [student for student in handed_in if ledger.is_stale(student)]:
        raise CourseError(f"Not graded as it now stands: the work of {some(stale)}. Run `bayescamp grade {lesson}`.")
    named, content, returned = counting(gradebook.db, lesson), io.BytesIO(), []
    with zipfile.ZipFile(content, "w") as archive:
        for standing in ledger.standings():
            if standing.items:
                student, page = standing.summary.student, write_feedback(course, ledger.outline, standing)
                member = zipfile.ZipInfo((student in named and named[student].feedback) or f"{student}.html")
                member.external_attr = 0o644 << 16
                archive.writestr(member, page.read_bytes(), zipfile.ZIP_DEFLATED)
                returned.append(standing.summary)
    return content.getvalue(), returned


def is_feedback(path: Path) -> bool:
    """Whether the file holds nothing that a new zip of feedback would not replace."""
    try:
        with zipfile.ZipFile(path) as archive:
            return all(name.endswith(".html") for name in archive.namelist())
    except zipfile.BadZipFile:
        return not path.stat().st_size
