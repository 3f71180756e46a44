"""What an export must tell the instructor, whatever its format."""

from collections.abc import Iterator

from nbgrader.api import Gradebook

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.lessons import has_most_of, lost_lessons
from bayescamp.gradebook.standing import Summary
from bayescamp.spreadsheets import as_number
from bayescamp.term.listing import some


def refuse_to_leave_out(course: Course, gradebook: Gradebook, named: list[str]) -> None:
    """Work is stored under its lesson's name, so a lesson that was renamed would be exported without it.

    Where lessons are `named`, only their earlier names matter: those with their number or most of their answers.
    """
    for lost, cells in lost_lessons(course, gradebook).items():
        problem = (
            f"The course has work, a deadline or grades for {lost}, which is no longer in solutions/, so they would be "
            "left out. If it was renamed, give its folder, notebook and module their old names again."
        )
        if not named:
            raise CourseError(f"{problem} If it was dropped, name the lessons to export.")
        for lesson in named:
            same_number = (number := lesson.partition("_")[0]).isdecimal() and number == lost.partition("_")[0]
            if same_number or has_most_of(course, lesson, cells):
                raise CourseError(
                    f"{problem} If {lesson} replaces it, delete its grades for good with "
                    f"`nbgrader db assignment remove {lost} --force`."
                )


def is_above_maximum(summary: Summary) -> bool:
    return round((summary.score or 0) - summary.max_score, 6) > 0


def cautions(lesson: str, summaries: list[Summary]) -> Iterator[str]:
    if above := [one for one in summaries if is_above_maximum(one)]:
        scores = some([f"{one.student} ({as_number(one.score)} of {as_number(one.max_score)})" for one in above])
        yield f"{lesson} has scores above the maximum: {scores}."
    if late := [one.student for one in summaries if one.called_late]:
        yield f"Canvas calls {lesson} late for {some(late)}. With no time it has no penalty: see `collect --times`."
    if untimed := [one.student for one in summaries if one.untimed and not one.called_late]:
        yield f"{lesson} has no time, and so no late penalty, for {some(untimed)}."
