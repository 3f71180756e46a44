"""The command that reports on a class."""

from pathlib import Path
from typing import Annotated

import typer

from bayescamp import files
from bayescamp.cli.common import HERE, CourseOption, console, printable
from bayescamp.course import Course


def report(
    lesson: Annotated[str, typer.Argument(metavar="LESSON", help="A folder's name, or its number.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, reports/LESSON.html.")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Write one page on the class: what to teach again, and who needs attention.

    It names students and shows hidden cases, so it is not for handing out.

    Example: bayescamp report 01
    """
    from bayescamp.gradebook.opening import open_gradebook
    from bayescamp.gradebook.standing import Ledger
    from bayescamp.pages.report import report_page, report_path

    course = Course.find(folder)
    name = course.lesson(lesson)
    path = report_path(course, name, out)
    with open_gradebook(course) as gradebook:
        files.update(path, report_page(Ledger(course, gradebook, name)))
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    console.print(printable(f"Open the report on the class: {shown}"))
