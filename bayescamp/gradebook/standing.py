"""Where each student stands in a lesson: the one reading of the gradebook behind every page, table and export."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from nbgrader import api
from sqlalchemy import select

from bayescamp.authoring.lessons.outline import Part, outline_of
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.files import folder_digest
from bayescamp.gradebook import adjustments
from bayescamp.gradebook.attempts import is_called_late
from bayescamp.gradebook.deadlines import Deadline
from bayescamp.gradebook.results import comments, grades, notebooks, students, submissions
from bayescamp.gradebook.tables import results
from course_lib.checking.verdict import Verdict

Status = Literal["graded", "repaired", "failed", "missing", "excused"]

_UNTIMED = "The time of handing in is not known, so no late penalty applies."
_CALLED_LATE = "Canvas calls this work late. The time of handing in is not known, so no late penalty applies."
WITHDRAWN = "The work that was graded is no longer in submitted/; its grade stands."


@dataclass(frozen=True)
class Item:
    """One graded part of one submission. `score` is None until it is marked."""

    part: Part
    points: float
    score: float | None
    by_marker: bool
    comment: str
    answer: str
    verdict: Verdict | None


@dataclass(frozen=True)
class Summary:
    """`score` is final, lateness and adjustments included. None means no grade, which is never the same as 0."""

    student: str
    first_name: str
    last_name: str
    lesson: str
    status: Status
    grading_note: str  # why it has this status, and what was repaired or stopped
    score_notes: tuple[str, ...]  # lateness, adjustments, and work that has gone
    score: float | None
    max_score: float
    code_score: float
    max_code_score: float
    unmarked: int
    late_days: int
    late_penalty: float
    untimed: bool  # there is a late policy or the LMS calls the work late, and no time is known
    adjustment: float

    @property
    def reason(self) -> str:
        return " ".join((self.grading_note, *self.score_notes)).strip()

    @property
    def called_late(self) -> bool:
        """The LMS says that the work is late, and there is no time to tell how late."""
        return _CALLED_LATE in self.score_notes

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass(frozen=True)
class Standing:
    summary: Summary
    items: list[Item]


class Ledger:
    """Reads one student at a time, so that a class of any size fits in memory."""

    def __init__(self, course: Course, gradebook: api.Gradebook, lesson: str) -> None:
        self.course, self.db, self.lesson = course, gradebook.db, lesson
        self.outline = outline_of(course, lesson)
        try:
            assignment = gradebook.find_assignment(lesson)
            notebook = assignment.notebooks[0]
        except (api.MissingEntry, IndexError):
            raise CourseError(f"The gradebook does not know {lesson} yet. Run `bayescamp grade {lesson}`.") from None
        self._assignment_id = assignment.id
        self.deadline, self._adjusted = Deadline.of(self.db, assignment), adjustments.in_force(self.db, lesson)
        self._cells = {cell.name: (cell.id, cell.max_score) for cell in (*notebook.grade_cells, *notebook.task_cells)}
        self._commented = {cell.name: cell.id for cell in (*notebook.solution_cells, *notebook.task_cells)}
        if set(self._cells) != {part.cell for part in self.outline.parts}:
            raise CourseError(f"{lesson} has changed since it was graded. Run `bayescamp grade {lesson}`.")

    def standings(self, only: str | Collection[str] | None = None) -> Iterator[Standing]:
        """Everyone who is on the roster or has handed the lesson in, by id; or, at the cost of those alone, `only`."""
        if only is None:
            only = {*self.db.scalars(select(students.c.id)), *self.course.submissions(self.lesson), *self._adjusted}
        for student in sorted({only} if isinstance(only, str) else set(only)):
            person = self.db.execute(select(students).filter_by(id=student)).first()
            handed_in = (self.course.submitted / student / self.lesson).is_dir()
            if person or handed_in or student in self._adjusted:
                yield self._standing(student, person, handed_in)

    def is_stale(self, student: str) -> bool:
        """Whether the student's folder holds other files than those that were graded."""
        folder = self.course.submitted / student / self.lesson
        graded = self.db.scalar(select(results.c.files).filter_by(lesson=self.lesson, student=student))
        if not graded:
            return folder.is_dir() and self._submission(student) is None
        return folder.is_dir() and folder_digest(folder) != graded

    def graded_by_us(self) -> set[str]:
        """The students whose work Bayescamp graded, rather than stock nbgrader."""
        return set(self.db.scalars(select(results.c.student).filter_by(lesson=self.lesson)))

    def _submission(self, student: str) -> Any:
        mine = (submissions.c.assignment_id == self._assignment_id) & (submissions.c.student_id == student)
        columns = notebooks.c.id, submissions.c.timestamp, submissions.c.extension
        return self.db.execute(select(*columns).select_from(notebooks.join(submissions)).where(mine)).first()

    def _standing(self, student: str, person: Any, handed_in: bool) -> Standing:
        submission, adjusted = self._submission(student), self._adjusted[student]
        result = self.db.execute(select(results).filter_by(lesson=self.lesson, student=student)).first()
        items = self._items(submission.id, result) if submission else []
        status: Status
        if submission:
            status, reason = (result.status, result.reason) if result else ("graded", "")
        else:
            status, reason = (
                ("failed", "Handed in, but not graded yet.") if handed_in else ("missing", "Nothing was handed in.")
            )
        has_grade = status in ("graded", "repaired") or any(item.by_marker for item in items) or bool(adjusted.points)
        earned, adjustment = sum(item.score or 0 for item in items if item.points), sum(adjusted.points.values())
        days, penalty, notes = self._lateness(student, submission, earned)
        notes += [f"Adjusted by {change:+g}: {why.rstrip('.')}." for why, change in adjusted.points.items()]
        unmarked = sum(item.score is None and item.points > 0 for item in items)
        if unmarked and status == "failed":
            parts = sum(item.points > 0 for item in items)
            notes.append(f"It is being marked by hand, with {unmarked} of {parts} parts still unmarked.")
        if submission and not handed_in:
            notes.append(WITHDRAWN)
        if adjusted.excusal is not None:
            status, reason, notes, has_grade = "excused", adjusted.excusal, [], False
        summary = Summary(
            student=student,
            first_name=(person and person.first_name) or "",
            last_name=(person and person.last_name) or "",
            lesson=self.lesson,
            status=status,
            grading_note=reason,
            score_notes=tuple(notes),
            score=max(0, earned - penalty + adjustment) if has_grade else None,
            max_score=sum(points for _, points in self._cells.values()),
            code_score=sum(item.score or 0 for item in items if not item.part.by_hand),
            max_code_score=sum(self._cells[part.cell][1] for part in self.outline.parts if not part.by_hand),
            unmarked=unmarked if status != "excused" else 0,
            late_days=days,
            late_penalty=penalty,
            untimed=_UNTIMED in notes or _CALLED_LATE in notes,
            adjustment=adjustment,
        )
        return Standing(summary, items)

    def _lateness(self, student: str, submission: Any, earned: float) -> tuple[int, float, list[str]]:
        """Days late, the points that they cost, and that in words. It is a share of the total after marking."""
        if not submission:
            return 0, 0, []
        if submission.timestamp is None:
            if is_called_late(self.db, self.lesson, student):
                return 0, 0, [_CALLED_LATE]
            return 0, 0, [_UNTIMED] if self.deadline.due and self.deadline.percent_per_day else []
        days = self.deadline.days_late(student, submission.timestamp, submission.extension)
        percent = self.deadline.percent_lost(days)
        cost = f": {percent:g}% off, which is {round(earned * percent / 100, 2):g} points" if percent else ""
        return days, earned * percent / 100, [f"{days} day{'s' * (days > 1)} late{cost}."] if days else []

    def _items(self, notebook: str, result: Any) -> list[Item]:
        scores = {row.cell_id: row for row in self.db.execute(select(grades).filter_by(notebook_id=notebook))}
        remarks = {row.cell_id: row for row in self.db.execute(select(comments).filter_by(notebook_id=notebook))}
        answers, verdicts = (result.answers, result.verdicts) if result else ({}, {})
        # Failed work is stored with automatic zeros. Once a marker has begun on it, those are parts still to mark.
        by_hand = result and result.status == "failed" and any(row.manual_score is not None for row in scores.values())
        items = []
        for part in self.outline.parts:
            cell, points = self._cells[part.cell]
            grade, remark = scores[cell], remarks.get(self._commented.get(part.answer_cell))
            score = grade.manual_score if by_hand or grade.manual_score is not None else grade.auto_score
            items.append(
                Item(
                    part=part,
                    points=points,
                    score=None if score is None else score + (grade.extra_credit or 0),
                    by_marker=grade.manual_score is not None,
                    comment=(remark and remark.manual_comment) or "",
                    answer=answers.get(part.cell, ""),
                    verdict=Verdict(**verdicts[part.cell]) if part.cell in verdicts else None,
                )
            )
        return items
