"""`bayescamp report`: writing the instructor's page on a class."""

from pathlib import Path

from bayescamp import files
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.opening import open_gradebook
from bayescamp.pages.report import report_page
from bayescamp.term.scores import Ledger


def write_report(course: Course, lesson: str, out: Path | None) -> Path:
    """The page never goes over a record, or among the files that students get."""
    path = out or course.report(lesson)
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise CourseError(f"The report is a web page, so {path} will not do. Name a file that ends in .html.")
    if part := course.own_part(path):
        raise CourseError(f"{path} is among the course's own files, in {part}/. Choose another place.")
    with open_gradebook(course) as db:
        ledger = Ledger(db, lesson)
        files.update(path, report_page(ledger.outline, ledger.standings(), course.tests(lesson).is_file()))
    return path
