"""The commands for deadlines and extensions."""

from datetime import timedelta
from typing import Annotated

import typer

from bayescamp.cli.common import HERE, CourseOption, LessonArgument, say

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
    course: CourseOption = HERE,
) -> None:
    """Set or show a lesson's deadline and late policy. What you leave out stays as it is.

    Example: bayescamp due 01 "2027-03-01 17:00" --percent-per-day 10 --grace 15m --timezone Europe/London
    """
    from bayescamp.term.deadlines.due_dates import set_deadline
    from bayescamp.times import show_time

    lesson = course.lesson(lesson)
    deadline, local, summaries = set_deadline(course, lesson, when, percent, grace, zone)
    if deadline.due is None:
        say(f"{lesson} has no deadline.")
        return
    minutes = deadline.grace / timedelta(minutes=1)
    cost = f"{deadline.percent_per_day:g}% a day, after {minutes:g} minutes' grace" if deadline.percent_per_day else ""
    say(f"{lesson} is due at {show_time(deadline.due, local)}. Late work loses {cost or 'nothing'}.")
    for student in sorted(deadline.extended):
        say(f"  {student} has until {show_time(deadline.due_for(student) or deadline.due, local)}")
    say(*(f"  {one.student}: {one.reason}" for one in summaries if one.late.days or one.late.untimed))


def extend(
    lesson: LessonArgument,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="The student's id.")],
    when: WhenArgument = None,
    days: Annotated[float | None, typer.Option(metavar="N", help="Days after the deadline; 0 withdraws it.")] = None,
    course: CourseOption = HERE,
) -> None:
    """Give a student a later deadline, before or after they hand in. It replaces any earlier extension.

    Example: bayescamp extend 01 s1024 --days 3
    """
    from bayescamp.term.deadlines import due_dates
    from bayescamp.times import show_time

    lesson = course.lesson(lesson)
    student, until = due_dates.extend(course, lesson, student, when, days)
    say(f"{student} has {'no extension, and so ' * (days == 0)}until {show_time(until)} for {lesson}.")
