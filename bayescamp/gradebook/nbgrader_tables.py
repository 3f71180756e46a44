"""Typed mirrors of nbgrader's tables, because importing its own classes takes more than a second.

Only nbgrader creates or alters these tables. A test compares each column here with nbgrader's.
"""

from datetime import datetime, timedelta
from typing import Annotated
from uuid import uuid4

from sqlalchemy import Enum, Float, ForeignKey, String, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from bayescamp.gradebook.tables import Key, Name

Id = Annotated[str, mapped_column(String(32), primary_key=True, default=lambda: uuid4().hex)]
CellId = Annotated[str, mapped_column(ForeignKey("base_cell.id"), primary_key=True)]
GradedType = Annotated[str, mapped_column(Enum("code", "markdown", name="grade_cell_type"))]


class NbgraderTable(DeclarativeBase):
    type_annotation_map = {str: Text, float: Float}


class CourseId(NbgraderTable):
    __tablename__ = "course"
    id: Mapped[Key]


class Student(NbgraderTable):
    __tablename__ = "student"
    id: Mapped[Key]
    first_name: Mapped[Name | None]
    last_name: Mapped[Name | None]
    email: Mapped[Name | None]
    lms_user_id: Mapped[Name | None]


class Assignment(NbgraderTable):
    """A lesson."""

    __tablename__ = "assignment"
    id: Mapped[Id]
    name: Mapped[Name]
    duedate: Mapped[datetime | None]
    course_id: Mapped[str] = mapped_column(ForeignKey("course.id"))
    notebooks: Mapped[list["MasterNotebook"]] = relationship(order_by="MasterNotebook.name")


class MasterNotebook(NbgraderTable):
    __tablename__ = "notebook"
    id: Mapped[Id]
    name: Mapped[Name]
    assignment_id: Mapped[str] = mapped_column(ForeignKey("assignment.id"))
    kernelspec: Mapped[str | None] = mapped_column(String(1024))
    cells: Mapped[list["BaseCell"]] = relationship()
    source_cells: Mapped[list["SourceCell"]] = relationship()


class BaseCell(NbgraderTable):
    """A cell of the master notebook in one of its roles. A written answer is both a grade and a solution cell."""

    __tablename__ = "base_cell"
    __mapper_args__: dict[str, str] = {"polymorphic_on": "type", "with_polymorphic": "*"}
    id: Mapped[Id]
    name: Mapped[Name]
    notebook_id: Mapped[str] = mapped_column(ForeignKey("notebook.id"))
    type: Mapped[str] = mapped_column(String(50))


class GradeCell(BaseCell):
    """It takes points."""

    __tablename__ = "grade_cells"
    __mapper_args__ = {"polymorphic_identity": "GradeCell"}
    id: Mapped[CellId]
    max_score: Mapped[float]
    cell_type: Mapped[GradedType]


class SolutionCell(BaseCell):
    """It holds an answer, and takes a comment."""

    __tablename__ = "solution_cells"
    __mapper_args__ = {"polymorphic_identity": "SolutionCell"}
    id: Mapped[CellId]


class TaskCell(BaseCell):
    """It takes both points and a comment, for work that may be anywhere in the notebook."""

    __tablename__ = "task_cells"
    __mapper_args__ = {"polymorphic_identity": "TaskCell"}
    id: Mapped[CellId]
    max_score: Mapped[float]
    cell_type: Mapped[GradedType]


class SourceCell(NbgraderTable):
    """A cell's text in the master notebook, from which stock nbgrader restores what a student has changed."""

    __tablename__ = "source_cell"
    id: Mapped[Id]
    name: Mapped[Name]
    notebook_id: Mapped[str] = mapped_column(ForeignKey("notebook.id"))
    cell_type: Mapped[str] = mapped_column(Enum("code", "markdown", name="source_cell_type"))
    locked: Mapped[bool]
    source: Mapped[str | None]
    checksum: Mapped[Name | None]


class SubmittedAssignment(NbgraderTable):
    __tablename__ = "submitted_assignment"
    id: Mapped[Id]
    assignment_id: Mapped[str] = mapped_column(ForeignKey("assignment.id"))
    student_id: Mapped[str] = mapped_column(ForeignKey("student.id"))
    timestamp: Mapped[datetime | None]
    extension: Mapped[timedelta | None]
    student: Mapped[Student] = relationship()


class SubmittedNotebook(NbgraderTable):
    __tablename__ = "submitted_notebook"
    id: Mapped[Id]
    assignment_id: Mapped[str] = mapped_column(ForeignKey("submitted_assignment.id"))
    notebook_id: Mapped[str] = mapped_column(ForeignKey("notebook.id"))
    flagged: Mapped[bool | None] = mapped_column(default=False)
    late_submission_penalty: Mapped[float | None]
    submission: Mapped[SubmittedAssignment] = relationship()
    grades: Mapped[list["Grade"]] = relationship(back_populates="notebook")
    comments: Mapped[list["Comment"]] = relationship(back_populates="notebook")


class Grade(NbgraderTable):
    __tablename__ = "grade"
    MARKERS_COLUMNS = ("manual_score", "extra_credit")
    id: Mapped[Id]
    notebook_id: Mapped[str] = mapped_column(ForeignKey("submitted_notebook.id"))
    cell_id: Mapped[str] = mapped_column(ForeignKey("base_cell.id"))
    auto_score: Mapped[float | None]
    manual_score: Mapped[float | None]
    extra_credit: Mapped[float | None]
    needs_manual_grade: Mapped[bool] = mapped_column(default=True)
    notebook: Mapped[SubmittedNotebook] = relationship(back_populates="grades")


class Comment(NbgraderTable):
    __tablename__ = "comment"
    MARKERS_COLUMNS = ("manual_comment",)
    id: Mapped[Id]
    notebook_id: Mapped[str] = mapped_column(ForeignKey("submitted_notebook.id"))
    cell_id: Mapped[str] = mapped_column(ForeignKey("base_cell.id"))
    auto_comment: Mapped[str | None]
    manual_comment: Mapped[str | None]
    notebook: Mapped[SubmittedNotebook] = relationship(back_populates="comments")
