"""Commands that grade."""

from pathlib import Path
from typing import Annotated

import typer

from bayescamp.cli.common import HERE, CourseOption, changing_records, console, printable
from bayescamp.cli.reporting import report
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.term.listing import some


def grade(
    lessons: Annotated[list[str], typer.Argument(metavar="LESSON...", help="A folder's name, or its number.")],
    student: Annotated[str | None, typer.Option(metavar="ID", help="Grade this student only.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", min=1, help="At a time; by default, one a core.")] = None,
    all_cells: Annotated[bool, typer.Option("--all-cells", help="Run the `explore` cells too.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Also run submissions that have not changed.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Grade the notebooks in submitted/STUDENT/LESSON/, and write feedback.

    Exits with 1 if a submission could not be graded; all the others have been.

    Example: bayescamp grade 01 02
    """
    from bayescamp.cli import summary
    from bayescamp.grading.executors import cluster, local_pool
    from bayescamp.term.batch import Batch
    from bayescamp.term.spellings import join_spellings, spelt_as, strangers
    from bayescamp.term.submission_times import unreadable_timestamps

    course = Course.find(folder)
    names = list(dict.fromkeys(course.lesson(name) for name in lessons))
    for name in names:
        if student and not spelt_as(student, course.submissions(name)):
            raise CourseError(f"There is no submitted/{student}/{name}. Check the student's id.")
    try:
        with (
            changing_records(course) as gradebook,
            cluster(scheduler) if scheduler else local_pool(jobs) as workers,
            summary.progress() as on_progress,
        ):
            joined, clashes = join_spellings(course, gradebook.db)
            if joined:
                console.print(printable(f"Spelt as in submitted/ from now on, not as on the roster: {some(joined)}."))
            outcomes = []
            for name in names:
                only = spelt_as(student, course.submissions(name)) if student else None
                batch = Batch(course, gradebook, workers, only, all_cells, force, on_progress, summary.warn_unconfined)
                outcomes.append(outcome := batch.grade(name))
                folders = {who: folder for who, folder in course.submissions(name).items() if only in (None, who)}
                outcome.warnings += strangers(gradebook.db, folders) + unreadable_timestamps(folders, gradebook.db)
            outcomes[0].warnings += clashes
    except KeyboardInterrupt:
        console.print("Stopped. What was graded is kept: run the same command to finish.")
        raise typer.Exit(130) from None
    summary.show(course, outcomes)
    if any(outcome.troubled or any(one.status == "failed" for one in outcome.summaries) for outcome in outcomes):
        raise typer.Exit(1)


def demo(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Make a course with a small sample class, grade it, report on it, and say where to look.

    Example: bayescamp demo demo
    """
    from bayescamp.term.demo import LESSONS, demo_course

    course = demo_course(folder)
    lessons = course.lessons[:LESSONS]
    grade(lessons, folder=course.root)
    console.print("\nOpen the feedback that names each mistake:")
    for lesson in lessons:
        console.print(f"  {folder / 'feedback' / 'sample-mistakes' / lesson / f'{lesson}.html'}")
    console.print()
    report(lessons[-1], folder=course.root)
