"""Write a submission's result into nbgrader's tables and ours: all of it in one transaction, or none."""

from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import bindparam, func, select

from bayescamp.gradebook import marks
from bayescamp.gradebook.tables import results
from bayescamp.gradebook.timestamps import submission_time
from bayescamp.grading.plan import Result
from course_lib.cells.reading import text_of

students, submissions = api.Student.__table__, api.SubmittedAssignment.__table__
notebooks, grades, comments = api.SubmittedNotebook.__table__, api.Grade.__table__, api.Comment.__table__


class Digests(NamedTuple):
    """Of the tests and of the submitted files. A result stands until either changes."""

    tests: str
    files: str


class Recorder:
    """nbgrader's own methods commit row by row, so this builds the rows itself."""

    def __init__(self, gradebook: api.Gradebook, lesson: str) -> None:
        self.db, self.lesson = gradebook.db, lesson
        assignment = gradebook.find_assignment(lesson)
        notebook = assignment.notebooks[0]
        self.assignment_id, self.notebook_id = assignment.id, notebook.id
        self.graded = {cell.name: cell.id for cell in (*notebook.grade_cells, *notebook.task_cells)}
        self.commented = {cell.name: cell.id for cell in (*notebook.solution_cells, *notebook.task_cells)}

    def _ours(self, student: str, column: str) -> Any:
        return self.db.scalar(select(results.c[column]).filter_by(lesson=self.lesson, student=student))

    def is_current(self, student: str, digests: Digests) -> bool:
        recorded = Digests(self._ours(student, "tests"), self._ours(student, "files"))
        return recorded == digests and self.auto_score(student) is not None

    def has_grade_for(self, student: str, files: str) -> bool:
        """Whether these very files have been graded. Files that cannot be read now have an empty digest."""
        return self._ours(student, "status") in ("graded", "repaired") and files in ("", self._ours(student, "files"))

    def knows_answers(self, student: str) -> bool:
        return self._ours(student, "answers") is not None

    def auto_score(self, student: str) -> float | None:
        """The points that the tests gave; None if the student has never been graded."""
        mine = (submissions.c.assignment_id == self.assignment_id) & (submissions.c.student_id == student)
        joined = submissions.join(notebooks).join(grades)
        return self.db.scalar(select(func.sum(grades.c.auto_score)).select_from(joined).where(mine))

    def record(
        self, student: str, digests: Digests, result: Result, folder: Path, earlier: dict[str, str] | None
    ) -> None:
        """`earlier` gives the answers that the present marks are for, where our own table does not."""
        earlier = self._ours(student, "answers") if earlier is None else earlier
        if earlier and digests.tests and self.has_grade_for(student, digests.files):
            # The answers are the same ones, even if a newer grader or lesson picks their text out differently.
            earlier = {name: result.answers.get(name, text) for name, text in earlier.items()}
        # The flag is ours while a submission has failed. At any other time it is a marker's.
        flag = True if result.failure else False if self._ours(student, "status") == "failed" else None
        try:
            self.db.execute(results.delete().filter_by(lesson=self.lesson, student=student))  # takes the write lock
            notebook = self._submitted_notebook(student, submission_time(folder, self.db), flag)
            scores = {name: {"auto_score": 0 if result.failure else result.scores.get(name)} for name in self.graded}
            remarks = {
                name: {"auto_comment": "No response." if name in result.blank else None} for name in self.commented
            }
            returning = marks.take_back(self.db, self.lesson, student, result.answers)
            for table, cells, columns, automatic in (
                (grades, self.graded, marks.GRADE_COLUMNS, scores),
                (comments, self.commented, marks.COMMENT_COLUMNS, remarks),
            ):
                present = self.db.execute(select(table).filter_by(notebook_id=notebook)).mappings()
                rows = {row["cell_id"]: row for row in present}
                new, changed = [], []
                for name, cell in cells.items():
                    mark = {column: rows.get(cell, {}).get(column) for column in columns}
                    before = result.answers.get(name) if earlier is None else earlier.get(name)
                    if marks.answer_digest(before) != marks.answer_digest(result.answers.get(name)):
                        marks.set_aside(self.db, self.lesson, student, name, before, mark)
                        mark = dict.fromkeys(columns)
                    if name in returning and all(value is None for value in mark.values()):
                        mark = {column: returning[name][column] for column in columns}
                    row = mark | automatic[name]
                    if table is grades:
                        unscored = row["auto_score"] is None or bool(result.failure)
                        row["needs_manual_grade"] = unscored and row["manual_score"] is None
                    if cell in rows:
                        changed.append(row | {"row": rows[cell]["id"]})
                    else:
                        new.append(row | {"id": api.new_uuid(), "notebook_id": notebook, "cell_id": cell})
                if new:
                    self.db.execute(table.insert(), new)
                if changed:
                    self.db.execute(table.update().where(table.c.id == bindparam("row")), changed)
            found = {"status": result.status, "reason": text_of(result.reason)} | digests._asdict()
            work = {"answers": result.answers, "verdicts": result.verdicts}
            self.db.execute(results.insert(), {"lesson": self.lesson, "student": student} | found | work)
            self.db.commit()
        except BaseException:
            self.db.rollback()
            raise

    def _submitted_notebook(self, student: str, time: datetime | None, flag: bool | None) -> str:
        self._row(students, id=student)
        submission = self._row(submissions, assignment_id=self.assignment_id, student_id=student)
        self.db.execute(submissions.update().filter_by(id=submission), {"timestamp": time})
        notebook = self._row(notebooks, assignment_id=submission, notebook_id=self.notebook_id)
        if flag is not None:
            self.db.execute(notebooks.update().filter_by(id=notebook), {"flagged": flag})
        return notebook

    def _row(self, table: Any, **key: str) -> str:
        """The id of the row with this key, which is added if need be."""
        found = self.db.scalar(select(table.c.id).filter_by(**key))
        return str(found or self.db.execute(table.insert(), key).inserted_primary_key[0])
