"""The command that writes grades out."""

from pathlib import Path
from typing import Annotated

import typer

from bayescamp import files
from bayescamp.cli.common import HERE, CourseOption, console
from bayescamp.course import Course
from bayescamp.errors import CourseError


def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write.")],
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help="csv")] = "csv",
    folder: CourseOption = HERE,
) -> None:
    """Write every student's score, status and reason, for each lesson that has been handed in.

    Example: bayescamp export --out grades.csv
    """
    from bayescamp.records.gradebook import open_gradebook
    from bayescamp.records.standing import Ledger
    from bayescamp.term.export import plain_csv

    course = Course.find(folder)
    if form != "csv":
        raise CourseError(f"There is no format {form!r}. Use csv.")
    with open_gradebook(course) as gradebook:
        ledgers = [Ledger(course, gradebook, lesson) for lesson in course.lessons if course.submissions(lesson)]
        files.write(out, plain_csv(standing.summary for ledger in ledgers for standing in ledger.standings()))
    console.print(f"Wrote {out}.")
