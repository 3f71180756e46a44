"""Commands that grade."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from bayescamp.cli.common import HERE, CourseOption, console
from bayescamp.course import Course
from bayescamp.errors import CourseError


def grade(
    lessons: Annotated[list[str], typer.Argument(metavar="LESSON...", help="A folder's name, or its number.")],
    student: Annotated[str | None, typer.Option(metavar="ID", help="Grade this student only.")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Grade the notebooks in submitted/STUDENT/LESSON/, and write feedback.

    Example: bayescamp grade 01 02
    """
    from bayescamp.grading.stock import grade_lesson

    course, failed = Course.find(folder), 0
    for lesson in [course.lesson(name) for name in lessons]:
        with console.status(f"Grading {lesson}"):
            scores = grade_lesson(course, lesson, student)
        table = Table(lesson, "Points for code", box=None)
        for score in scores:
            table.add_row(score.student, score.failure or f"{score.earned:.4g} of {score.possible:g}")
        console.print(table, "")
        failed += sum(bool(score.failure) for score in scores)
    if failed:
        raise CourseError(f"{failed} could not be graded, for the reasons above.")


def demo(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Make a course with a small sample class, grade it, and say where to look.

    Example: bayescamp demo demo
    """
    from bayescamp.demo import LESSONS, demo_course

    course = demo_course(folder)
    lessons = course.lessons[:LESSONS]
    grade(lessons, folder=course.root)
    console.print("Feedback that names each mistake:")
    for lesson in lessons:
        console.print(f"  {folder / 'feedback' / 'sample-mistakes' / lesson / f'{lesson}.html'}")
