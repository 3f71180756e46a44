"""Commands for deadlines, extensions and adjustments."""

import math
import re
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from bayescamp.cli.common import HERE, CourseOption, changing_records, console, printable
from bayescamp.course import Course
from bayescamp.errors import CourseError

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

LessonArgument = Annotated[str, typer.Argument(metavar="LESSON", help="A folder's name, or its number.")]
WhenArgument = Annotated[
    str | None, typer.Argument(metavar="[WHEN]", help='"2027-03-01 17:00", or a date for its end.')
]


def due(
    lesson: LessonArgument,
    when: WhenArgument = None,
    percent: Annotated[
        float | None, typer.Option("--percent-per-day", metavar="P", help="Lost for each day begun.")
    ] = None,
    grace: Annotated[str | None, typer.Option(metavar="TIME", help="Lateness that is free: 15m, 2h or 1d.")] = None,
    zone: Annotated[str | None, typer.Option("--timezone", metavar="ZONE", help="The whole course's zone.")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Set or show a lesson's deadline and late policy. What you leave out stays as it is.

    Example: bayescamp due 01 "2027-03-01 17:00" --percent-per-day 10 --grace 15m --timezone Europe/London
    """
    from bayescamp import times
    from bayescamp.gradebook.deadlines import clear_empty_extensions, set_policy
    from bayescamp.gradebook.standing import Ledger
    from bayescamp.gradebook.timestamps import course_zone, set_zone
    from bayescamp.term.settling import settle

    course = Course.find(folder)
    lesson = course.lesson(lesson)
    if percent is not None and not 0 <= percent <= 100:
        raise CourseError(f"--percent-per-day must be from 0 to 100, not {percent:g}.")
    with changing_records(course) as gradebook:
        db, before = gradebook.db, Ledger(course, gradebook, lesson).deadline
        clear_empty_extensions(db, gradebook.find_assignment(lesson))
        if zone:
            set_zone(db, zone)
        if when:
            gradebook.find_assignment(lesson).duedate = times.read_time(when, course_zone(db), whole_day=True)
        elif before.due is None and (percent is not None or grace):
            raise CourseError(
                f'{lesson} has no deadline yet. Give one, as in: bayescamp due {lesson} "2027-03-01 17:00"'
            )
        set_policy(
            db,
            lesson,
            before.percent_per_day if percent is None else percent,
            _duration(grace) if grace else before.grace,
        )
        db.commit()
        summaries = settle(course, gradebook, lesson)
        now, local = Ledger(course, gradebook, lesson).deadline, course_zone(db)
    if now.due is None:
        console.print(f"{lesson} has no deadline.")
        return
    policy = (
        f"Late work loses {now.percent_per_day:g}% a day, after {now.grace / timedelta(minutes=1):g} minutes' grace."
    )
    console.print(
        f"{lesson} is due at {times.show_time(now.due, local)}."
        f" {policy if now.percent_per_day else 'Late work loses nothing.'}"
    )
    for student, until in sorted(now.extended.items()):
        console.print(f"  {printable(student)} has until {times.show_time(max(until, now.due), local)}")
    for one in summaries:
        if one.late_days or one.untimed:
            console.print(f"  {printable(one.student)}: {printable(one.reason)}")


def _duration(text: str) -> timedelta:
    if not (found := re.fullmatch(r"(\d{1,5}(?:\.\d+)?) *([mhd]?)", text.strip().lower())):
        raise CourseError(f"{text!r} is not a length of time. Write it as 15m, 2h or 1d.")
    return timedelta(minutes=float(found[1]) * {"": 1, "m": 1, "h": 60, "d": 24 * 60}[found[2]])


def extend(
    lesson: LessonArgument,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="The student's id.")],
    when: WhenArgument = None,
    days: Annotated[float | None, typer.Option(metavar="N", help="Days after the deadline; 0 withdraws it.")] = None,
    folder: CourseOption = HERE,
) -> None:
    """Give a student a later deadline, before or after they hand in. It replaces any earlier extension.

    Example: bayescamp extend 01 s1024 --days 3
    """
    from bayescamp import times
    from bayescamp.gradebook.deadlines import set_extension, withdraw_extension
    from bayescamp.gradebook.standing import Ledger
    from bayescamp.gradebook.timestamps import course_zone
    from bayescamp.term.settling import settle

    course = Course.find(folder)
    lesson = course.lesson(lesson)
    if (when is None) == (days is None) or not 0 <= (days or 0) <= 1000:
        raise CourseError("Give either the new deadline, or --days from 0 to 1000.")
    with changing_records(course) as gradebook:
        student = _known(course, gradebook, lesson, student)
        usual, zone = Ledger(course, gradebook, lesson).deadline.due, course_zone(gradebook.db)
        if usual is None:
            raise CourseError(f"{lesson} has no deadline to extend. Set one with `bayescamp due`.")
        until = usual if when is None else times.read_time(when, zone, whole_day=True)
        if days:
            until = times.to_utc(times.to_local(usual, zone) + timedelta(days=days), zone)  # the same time of day
        if until < usual:
            raise CourseError(
                f"That is before the lesson's deadline, {times.show_time(usual, zone)}. Give a later time."
            )
        if days == 0:
            withdraw_extension(gradebook.db, gradebook.find_assignment(lesson), student)
        else:
            set_extension(gradebook.db, lesson, student, until)
        gradebook.db.commit()
        settle(course, gradebook, lesson, student)
    withdrawn = "no extension, and so " * (days == 0)
    console.print(f"{printable(student)} has {withdrawn}until {times.show_time(until, zone)} for {lesson}.")


def adjust(
    lesson: LessonArgument,
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]", help="The student's id.")] = None,
    change: Annotated[
        float | None, typer.Option("--points", metavar="N", help="To add; negative to take away.")
    ] = None,
    excuse: Annotated[bool | None, typer.Option("--excuse/--unexcuse", help="Leave the lesson out for them.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Logged, and shown to the student.")] = "",
    folder: CourseOption = HERE,
) -> None:
    """Change a student's points or excuse them, with a logged reason. Without either, show the log.

    Giving a reason again replaces its points, so --points 0 withdraws them.

    Example: bayescamp adjust 01 s1024 --points 1.5 --reason "Found a slip in exercise 3"
    """
    from bayescamp import times
    from bayescamp.gradebook import adjustments
    from bayescamp.gradebook.standing import Ledger
    from bayescamp.gradebook.timestamps import course_zone
    from bayescamp.pages import points
    from bayescamp.term.settling import settle

    course, reason = Course.find(folder), " ".join(printable(reason).split())
    lesson, only_looking = course.lesson(lesson), change is None and excuse is None and not reason
    if not only_looking and not (
        student and reason and (change is None) != (excuse is None) and math.isfinite(change or 0)
    ):
        raise CourseError("Give a student, a --reason, and one of --points N, --excuse and --unexcuse.")
    with changing_records(course) as gradebook:
        Ledger(course, gradebook, lesson)  # says so if the lesson needs grading first
        if student:
            student = _known(course, gradebook, lesson, student)
        if student and not only_looking:
            adjustments.add(gradebook.db, lesson, student, reason, change, excuse)
            gradebook.db.commit()
            (now,) = settle(course, gradebook, lesson, student)
            standing = now.status if now.score is None else f"{points(now.score)} of {points(now.max_score)}"
            console.print(f"{printable(student)}, {lesson}: now {standing}.")
        log = [entry for entry in adjustments.log_of(gradebook.db, lesson) if student in (None, entry.student)]
        zone = course_zone(gradebook.db)
    for entry in log:
        what = f"{entry.points:+g}" if entry.excused is None else "excused" if entry.excused else "no longer excused"
        console.print(
            printable(
                f"  {times.show_time(entry.made_at, zone)}, by {entry.made_by}: {entry.student} {what}. {entry.reason}"
            )
        )
    if not log:
        console.print("No adjustments.")


def _known(course: Course, gradebook: "Gradebook", lesson: str, student: str) -> str:
    """The id as the gradebook spells it, or else as submitted/ does."""
    from bayescamp.term.spellings import spelt_as

    found = spelt_as(student, (one.id for one in gradebook.students)) or spelt_as(student, course.submissions(lesson))
    if found is None:
        raise CourseError(f"There is no student {student!r}. Check the id, or add them with `bayescamp roster FILE`.")
    return found
