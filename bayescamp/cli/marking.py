"""The commands that take written answers to markers, and their marks back."""

from pathlib import Path
from typing import Annotated

import typer

from bayescamp.cli.common import HERE, CourseOption, changing_records, console, printable
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.term.listing import count

mark = typer.Typer(
    help="Mark written answers in spreadsheets.\n\nExample: bayescamp mark export 1 --out marking",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@mark.command("export")
def export(
    lesson: Annotated[str, typer.Argument(metavar="LESSON", help="A lesson's folder name or number.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the sheets.")],
    markers: Annotated[int, typer.Option(metavar="N", min=1, help="Share each question among this many.")] = 1,
    folder: CourseOption = HERE,
) -> None:
    """Write a sheet for each written question: the scheme on top, names hidden, equal answers in one row.

    Example: bayescamp mark export 1 --out marking --markers 3
    """
    from bayescamp.term.marking.exporting import export_sheets

    course = Course.find(folder)
    name = course.lesson(lesson)
    with changing_records(course) as gradebook:
        sheets = export_sheets(course, gradebook, name, out, markers)
    for sheet in sheets:
        waiting = sum(line.mark is None for line in sheet.lines)
        console.print(printable(f"{sheet.path}: {waiting} of {count(len(sheet.lines), 'row')} to mark"))
    if sheets:
        console.print(printable(f"When they are filled in, run: bayescamp mark import {out}"))
    else:
        console.print(f"{name} has no written answers to mark, so no sheet was written.")


@mark.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE_OR_DIR...", help="Sheets, or folders of them.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace marks given since the export.")] = False,
    folder: CourseOption = HERE,
) -> None:
    """Record the marks and comments in filled-in sheets (.xlsx or CSV), and rewrite the feedback.

    Example: bayescamp mark import marking
    """
    from bayescamp.term.marking.importing import import_sheets

    course = Course.find(folder)
    try:
        with changing_records(course) as gradebook:
            done = import_sheets(course, gradebook, paths, overwrite)
    except CourseError as error:
        raise CourseError("\n".join(map(printable, str(error).split("\n")))) from None
    marks = sum(change.what == "mark" for change in done.changes)
    recorded = f"{count(marks, 'new mark')} and {count(len(done.changes) - marks, 'new comment')}"
    console.print(f"Read {count(done.sheets, 'sheet')}: {recorded}.")
    if replaced := sum(change.old is not None for change in done.changes):
        console.print(f"Replaced {replaced}. The gradebook keeps the old values in bayescamp_mark_replaced.")
    for lesson, unmarked in done.unmarked.items():
        console.print(f"{lesson}: {count(unmarked, 'answer')} left to mark.")
