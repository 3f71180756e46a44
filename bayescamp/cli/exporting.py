"""Commands that write grades and feedback out."""

from pathlib import Path
from typing import Annotated

import typer

from bayescamp import files
from bayescamp.cli.common import HERE, CourseOption, changing_records, console, printable
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.term.listing import count, some

_FORMATS = ("csv", "canvas", "moodle", "blackboard", "brightspace")


def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write.")],
    lessons: Annotated[
        list[str] | None, typer.Argument(metavar="[LESSON]...", help="By default, all with submissions or a deadline.")
    ] = None,
    form: Annotated[str, typer.Option("--format", metavar="FORMAT", help=", ".join(_FORMATS))] = "csv",
    partial: Annotated[bool, typer.Option("--partial", help="Export to an LMS before grading is finished.")] = False,
    column: Annotated[str | None, typer.Option(metavar="TITLE", help="The LMS's column for one lesson.")] = None,
    worksheet: Annotated[Path | None, typer.Option(metavar="FILE", help="Moodle's, freshly downloaded.")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Write the grades: as a table with each status and reason, or as an LMS imports them.

    Example: bayescamp export 01 --format canvas --out grades.csv
    """
    from bayescamp.gradebook.folders import check_out
    from bayescamp.gradebook.opening import open_gradebook
    from bayescamp.gradebook.standing import Ledger
    from bayescamp.spreadsheets import csv_text
    from bayescamp.term.export_checks import refuse_to_leave_out
    from bayescamp.term.lms_export import LmsExport
    from bayescamp.term.plain_export import plain_table

    course, form = Course.find(folder), form.lower()
    if form not in _FORMATS:
        raise CourseError(f"There is no format {form!r}. Use {', '.join(_FORMATS)}.")
    if (worksheet and form != "moodle") or (column and form in ("csv", "moodle")):
        raise CourseError("--worksheet is for moodle, and --column for canvas, blackboard and brightspace.")
    check_out(course, out, ".csv", worksheet)
    with open_gradebook(course) as gradebook:
        names = list(dict.fromkeys(map(course.lesson, lessons or [])))
        refuse_to_leave_out(course, gradebook, names)
        begun = {one.name for one in gradebook.assignments if one.duedate or one.num_submissions}
        names = names or [name for name in course.lessons if name in begun or course.submissions(name)]
        if not names and form != "csv":
            raise CourseError("No lesson has submissions or a deadline yet. Run `bayescamp collect` first.")
        if len(names) > 1 and (column or form == "moodle"):
            raise CourseError(f"A worksheet or a column is for one lesson. Name one of: {', '.join(names)}.")
        ledgers, lms = [Ledger(course, gradebook, name) for name in names], LmsExport(gradebook.db, form, partial)
        if form == "csv":
            rows, notes = plain_table(ledgers)
        else:
            rows = lms.worksheet(ledgers[0], worksheet) if form == "moodle" else lms.gradebook(ledgers, column)
            notes = lms.notes
    files.write(out, csv_text(rows))
    for line in (*notes, f"Wrote {out}."):
        console.print(printable(line))


def return_feedback(
    lesson: Annotated[str, typer.Argument(metavar="LESSON", help="A folder's name, or its number.")],
    out: Annotated[Path, typer.Option(metavar="ZIP", help="Where to write.")],
    folder: CourseOption = HERE,
) -> None:
    """Zip up-to-date feedback, under the names that the LMS gave the submissions.

    Example: bayescamp return 01 --out feedback-01.zip
    """
    from bayescamp.gradebook.folders import check_out
    from bayescamp.term.returning import feedback_zip, is_feedback

    course = Course.find(folder)
    lesson = course.lesson(lesson)
    check_out(course, out, ".zip")
    if out.is_file() and not is_feedback(out):
        raise CourseError(f"{out} exists and is not feedback: it may be your download. Choose another name.")
    with changing_records(course) as gradebook:
        returned = feedback_zip(course, gradebook, lesson)
    files.update(out, returned.content)
    unmarked = sum(one.unmarked for one in returned.summaries)
    console.print(f"Wrote feedback for {count(len(returned.summaries), 'student')} to {out}.")
    console.print(f"{count(unmarked, 'answer')} still unmarked." if unmarked else "Every answer is marked.")
    if returned.by_hand:
        console.print(
            f"Canvas cannot return a page for what {printable(some(returned.by_hand))} handed in. "
            "Attach their STUDENT.html, from the zip, to a comment in SpeedGrader."
        )
    if "moodle" in returned.systems:
        console.print("Import the grades into Moodle before this zip: it skips rows that changed after the worksheet.")
