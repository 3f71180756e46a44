"""`bayescamp due` and `bayescamp extend`: setting a lesson's deadline and late policy, and one student's extension."""

from datetime import datetime, timedelta, tzinfo

from bayescamp import times
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook.grades import LessonGrades
from bayescamp.gradebook.opening import changing
from bayescamp.gradebook.tables import Extension, LatePolicy, Setting
from bayescamp.pages.standing import Summary
from bayescamp.term.deadlines.late_penalty import Deadline
from bayescamp.term.deadlines.timestamps import course_zone, set_zone
from bayescamp.term.roster.spellings import known_student
from bayescamp.term.scores import Ledger


def set_deadline(
    course: Course, lesson: str, when: str | None, percent: float | None, grace: str | None, zone: str | None
) -> tuple[Deadline, tzinfo, list[Summary]]:
    """Change what is given, and keep the rest. Returns the deadline, the course's zone, and where everyone stands."""
    if percent is not None and not 0 <= percent <= 100:
        raise CourseError(f"--percent-per-day must be from 0 to 100, not {percent:g}.")
    with changing(course) as db:
        with db.transaction():
            ledger = Ledger(db, lesson)
            _clear_empty_extensions(ledger.grades)
            if zone:
                set_zone(db, zone)
            if when:
                ledger.grades.due = times.read_time(when, course_zone(db), whole_day=True)
            elif ledger.grades.due is None and (percent is not None or grace):
                example = f'bayescamp due {lesson} "2027-03-01 17:00"'
                raise CourseError(f"{lesson} has no deadline yet. Give one, as in: {example}")
            before = Deadline.of(ledger.grades)
            percent = before.percent_per_day if percent is None else percent
            minutes = (times.read_duration(grace) if grace else before.grace) / timedelta(minutes=1)
            db.save(LatePolicy(lesson=lesson, percent_per_day=percent, grace_minutes=minutes))
            ledger.copy_lateness_to_nbgrader(ledger.summaries())
        return Deadline.of(ledger.grades), course_zone(db), ledger.write_feedback()


def extend(course: Course, lesson: str, student: str, when: str | None, days: float | None) -> tuple[str, datetime]:
    """Give a student until `when`, or `days` more; 0 days withdraws it. Returns their id and their local deadline."""
    if (when is None) == (days is None) or not 0 <= (days or 0) <= 1000:
        raise CourseError("Give either the new deadline, or --days from 0 to 1000.")
    with changing(course) as db:
        with db.transaction():
            student, ledger, zone = known_student(db, lesson, student), Ledger(db, lesson), course_zone(db)
            if (usual := ledger.grades.due) is None:
                raise CourseError(f"{lesson} has no deadline to extend. Set one with `bayescamp due`.")
            until = usual if when is None else times.read_time(when, zone, whole_day=True)
            if days:  # Days are added on the local clock, so the time of day stays when the clocks change.
                until = times.to_utc(times.to_local(usual, zone) + timedelta(days=days), zone)
            if until < usual:
                shown = times.show_time(usual, zone)
                raise CourseError(f"That is before the lesson's deadline, {shown}. Give a later time.")
            if days == 0:
                _withdraw_extension(ledger.grades, student)
            else:
                db.save(Extension(lesson=lesson, student=student, until=until))
            ledger.copy_lateness_to_nbgrader(ledger.summaries([student]))
        ledger.write_feedback([student])
    return student, times.to_local(until, zone)


def _withdraw_extension(grades: LessonGrades, student: str) -> None:
    """The copy in nbgrader's table goes too, or it would count as an extension that was given through nbgrader."""
    grades.db.remove(grades.db.find(Extension, grades.lesson, student))
    grades.set_extensions({student: None})


def _clear_empty_extensions(grades: LessonGrades) -> None:
    """A stored gradebook may hold a withdrawal as an extension until the deadline, which would outlast a new one.

    This is done once for a lesson, because later the deadline may be moved onto the end of a real extension.
    """
    if not grades.db.find(Setting, done := f"empty_extensions_cleared:{grades.assignment_id}"):
        for extension in grades.db.rows(Extension, lesson=grades.lesson):
            if extension.until == grades.due:
                _withdraw_extension(grades, extension.student)
        grades.db.save(Setting(name=done, value="yes"))
