"""Where each student stands in a lesson: the one reading of the gradebook behind every page, table and export."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from nbgrader import api
from sqlalchemy import select

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.lessons.outline import Part, outline_of
from bayescamp.records.results import comments, grades, notebooks, students, submissions
from bayescamp.records.tables import results
from course_lib.checking.verdict import Verdict

Status = Literal["graded", "repaired", "failed", "missing", "excused"]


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
    """`score` is None where there is no grade: that is never the same as 0."""

    student: str
    first_name: str
    last_name: str
    lesson: str
    status: Status
    reason: str
    score: float | None
    max_score: float
    code_score: float
    max_code_score: float
    unmarked: int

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
        self._cells = {cell.name: (cell.id, cell.max_score) for cell in (*notebook.grade_cells, *notebook.task_cells)}
        self._commented = {cell.name: cell.id for cell in (*notebook.solution_cells, *notebook.task_cells)}
        if set(self._cells) != {part.cell for part in self.outline.parts}:
            raise CourseError(f"{lesson} has changed since it was graded. Run `bayescamp grade {lesson}`.")

    def standings(self, only: str | None = None) -> Iterator[Standing]:
        """Everyone who is on the roster or has handed the lesson in, by id."""
        people = {row.id: row for row in self.db.execute(select(students))}
        handed_in = self.course.submissions(self.lesson)
        for student in sorted(people.keys() | handed_in.keys()):
            if only in (None, student):
                yield self._standing(student, people.get(student), student in handed_in)

    def _standing(self, student: str, person: Any, handed_in: bool) -> Standing:
        mine = (submissions.c.assignment_id == self._assignment_id) & (submissions.c.student_id == student)
        notebook = self.db.scalar(select(notebooks.c.id).join(submissions).where(mine))
        result = self.db.execute(select(results).filter_by(lesson=self.lesson, student=student)).first()
        items = self._items(notebook, result) if notebook else []
        status: Status
        if not notebook:
            status, reason = (
                ("failed", "Handed in, but not graded yet.") if handed_in else ("missing", "Nothing was handed in.")
            )
        else:
            status, reason = (result.status, result.reason) if result else ("graded", "")
        has_grade = status in ("graded", "repaired") or any(item.by_marker for item in items)
        tested = [part.cell for part in self.outline.parts if not part.by_hand]
        summary = Summary(
            student=student,
            first_name=(person and person.first_name) or "",
            last_name=(person and person.last_name) or "",
            lesson=self.lesson,
            status=status,
            reason=reason,
            score=sum(item.score or 0 for item in items) if has_grade else None,
            max_score=sum(points for _, points in self._cells.values()),
            code_score=sum(item.score or 0 for item in items if not item.part.by_hand),
            max_code_score=sum(self._cells[name][1] for name in tested),
            unmarked=sum(item.score is None for item in items),
        )
        return Standing(summary, items)

    def _items(self, notebook: str, result: Any) -> list[Item]:
        scores = {row.cell_id: row for row in self.db.execute(select(grades).filter_by(notebook_id=notebook))}
        remarks = {row.cell_id: row for row in self.db.execute(select(comments).filter_by(notebook_id=notebook))}
        answers, verdicts = (result.answers, result.verdicts) if result else ({}, {})
        items = []
        for part in self.outline.parts:
            cell, points = self._cells[part.cell]
            grade, remark = scores[cell], remarks.get(self._commented.get(part.answer_cell))
            score = grade.auto_score if grade.manual_score is None else grade.manual_score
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
