"""Commands that make and change a course."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bayescamp.cli.common import HERE, CourseOption, changing_records, console, printable
from bayescamp.course import Course
from bayescamp.errors import CourseError


def build(
    lessons: Annotated[list[str] | None, typer.Argument(metavar="[LESSON]...", help="By default, all.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing, and fail if a file is out of date.")] = False,
    execute: Annotated[
        bool, typer.Option("--execute", help="Also run the solutions, and store their outputs.")
    ] = False,
    folder: CourseOption = HERE,
) -> None:
    """Prove each exercise, and make notebooks/ from solutions/.

    Example: bayescamp build 02
    """
    if check and execute:
        raise CourseError("--check writes nothing and --execute writes outputs. Choose one.")
    _build(Course.find(folder), lessons, check=check, execute=execute)


def _build(
    course: Course, lessons: list[str] | None, check: bool = False, execute: bool = False, prove_again: bool = True
) -> None:
    from bayescamp.authoring.lessons import build_record, run_solutions
    from bayescamp.authoring.lessons.build import Lesson, orphans, refuse_twin_names
    from bayescamp.gradebook.lessons import register
    from bayescamp.gradebook.opening import has_gradebook
    from bayescamp.term.listing import some
    from bayescamp.term.renaming import renamed_and_removed

    names = dict.fromkeys(course.lesson(name) for name in lessons or course.lessons)
    chosen = [Lesson.read(course, name) for name in names]
    refuse_twin_names(chosen)
    renamed, removed = renamed_and_removed(course, chosen)
    if renamed:
        raise CourseError("\n".join([*renamed, *(fault for lesson in chosen for fault in lesson.faults())]))
    drifted: list[Path] = []
    for lesson in chosen:
        if prove_again or not build_record.is_proved(course, lesson.name):
            lesson.prove()
        changed = [*lesson.outdated(), *lesson.leftovers()]
        if not check:
            lesson.delete_leftovers()
        if execute:
            lesson.write()  # The notebook's checks must be there before it runs.
            run_solutions.execute(lesson.solution, lesson.path)
            lesson = replace(lesson)  # The copy reads the files beside it afresh, since the run may have written some.
        if not check:
            with changing_records(course) if has_gradebook(course) else nullcontext() as gradebook:
                changed += lesson.write()
                build_record.remember_proof(course, lesson.name)
                if gradebook is not None:
                    register(gradebook, lesson.name, lesson.path.stem, lesson.versions.master)
        drifted += changed
        mistakes = sum(len(exercise.mistakes) for exercise in lesson.exercises)
        state = "up to date" if not changed else "out of date" if check else "written"
        console.print(f"{lesson.name}: {len(lesson.exercises)} exercises and {mistakes} mistakes proved, {state}")
        for note in lesson.notes():
            console.print(f"  {printable(note)}")
    for note in removed:
        console.print(note)
    if not lessons and (strays := orphans(course)):
        raise CourseError(f"notebooks/{strays[0].name} has no lesson in solutions/. Delete it, or restore the lesson.")
    if check and drifted:
        paths = some([path.relative_to(course.root).as_posix() for path in drifted])
        raise CourseError(
            f"Out of date: {paths}. Run `bayescamp build`, and edit only solutions/ and autograde_tests/."
        )


def release(
    out: Annotated[Path, typer.Option(metavar="ZIP", help="Where to write.")],
    lessons: Annotated[list[str] | None, typer.Argument(metavar="[LESSON]...", help="By default, all.")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Build the lessons, and make the students' bundle: blank notebooks, the library with its checks, instructions.

    Example: bayescamp release 00 01 02 --out week-1.zip
    """
    from bayescamp import files
    from bayescamp.authoring.bundle import is_bundle, make_bundle
    from bayescamp.authoring.lessons.build import Lesson
    from bayescamp.gradebook.folders import check_out

    course = Course.find(folder)
    names = sorted({course.lesson(name) for name in lessons or course.lessons})
    check_out(course, out, ".zip")
    if not names:
        raise CourseError("This course has no lessons in solutions/ to release.")
    if out.is_file() and not is_bundle(out):
        raise CourseError(f"{out} exists and is not a bundle. Choose another name.")
    _build(course, names, prove_again=False)
    files.update(out, make_bundle([Lesson.read(course, name) for name in names]))
    console.print(f"Wrote {out}, with {', '.join(names)}. Students unzip it and follow its README.md.")


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own table, or an LMS's gradebook.")] = None,
) -> None:
    """Make a course of your own, with a secret seed, ready for nbgrader.

    Example: bayescamp init my-course --roster gradebook.csv
    """
    from bayescamp.term.listing import count
    from bayescamp.term.new_course import create_course
    from bayescamp.term.roster import enrol, read_roster

    listed = read_roster(roster) if roster else None
    course = create_course(folder)
    console.print(f"Made a course with {len(course.lessons)} lessons in {folder}.")
    if listed:
        with changing_records(course) as gradebook:
            enrol(gradebook.db, listed)
        console.print(f"Its roster has {count(len(listed.people), 'student')}.")
    console.print("Hand out the folders in notebooks/. Keep solutions/ and autograde_tests/ to yourself.")
