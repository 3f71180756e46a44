"""Keep the gradebook's copy of a lesson in step with its source, even once there are submissions."""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from sqlalchemy import select

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.gradebook import marks
from bayescamp.gradebook.tables import results
from bayescamp.notebook_files import read_notebook
from course_lib.cells.roles import grade_id


def register(gradebook: api.Gradebook, lesson: str, notebook_name: str, master: NotebookNode) -> None:
    """What nbgrader's `SaveCells` does, in one transaction. Marks and comments on the cells that remain are kept."""
    db = gradebook.db
    assignment = db.query(api.Assignment).filter_by(name=lesson).one_or_none()
    if assignment is None:
        db.add(assignment := api.Assignment(lesson, course_id=gradebook.course_id))
    notebook = next(iter(assignment.notebooks), None)
    if notebook is None:
        db.add(notebook := api.Notebook(assignment=assignment))
    notebook.name = notebook_name
    notebook.kernelspec = json.dumps(master.metadata.get("kernelspec"), sort_keys=True)

    wanted = _rows(master)
    present = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells, *notebook.source_cells]
    for row in present:
        if (columns := wanted.pop((type(row), row.name), None)) is None:
            for entry in [*(getattr(row, "grades", None) or []), *(getattr(row, "comments", None) or []), row]:
                if entry is not row:
                    _keep_mark(db, lesson, row.name, entry)
                db.delete(entry)
        else:
            for column, value in columns.items():
                setattr(row, column, value)
    for (table, name), columns in wanted.items():
        db.add(row := table(name=name, notebook=notebook, **columns))
        for submitted in notebook.submissions:
            if table in (api.GradeCell, api.TaskCell):
                db.add(api.Grade(cell=row, notebook=submitted))
            if table in (api.SolutionCell, api.TaskCell):
                db.add(api.Comment(cell=row, notebook=submitted))
    db.commit()


def lost_lessons(course: Course, gradebook: api.Gradebook) -> dict[str, set[str]]:
    """The lessons with records that `solutions/` no longer has, each with its answer cells.

    A deadline alone matters only if the lesson lives on under another name, and would be graded without it.
    """
    lost, lessons = {}, course.lessons
    for assignment in (one for one in gradebook.assignments if one.name not in lessons):
        cells = {cell.name for notebook in assignment.notebooks for cell in notebook.solution_cells}
        has_work = assignment.num_submissions or course.submissions(assignment.name)
        if has_work or (assignment.duedate and any(has_most_of(course, lesson, cells) for lesson in lessons)):
            lost[assignment.name] = cells
    return lost


def has_most_of(course: Course, lesson: str, cells: set[str]) -> bool:
    """Whether the lesson has most of these answer cells, and so seems to be theirs under another name."""
    try:
        return 2 * len(cells & {grade_id(cell) for cell in read_notebook(course.solution(lesson)).cells}) > len(cells)
    except CourseError:
        return False  # A lesson that cannot be read is refused when it is built itself.


def _keep_mark(db: Any, lesson: str, cell: str, entry: api.Grade | api.Comment) -> None:
    student = entry.student.id
    answers = db.scalar(select(results.c.answers).filter_by(lesson=lesson, student=student)) or {}
    columns = marks.GRADE_COLUMNS if isinstance(entry, api.Grade) else marks.COMMENT_COLUMNS
    marks.set_aside(db, lesson, student, cell, answers.get(cell), {name: getattr(entry, name) for name in columns})


def _rows(master: NotebookNode) -> dict[tuple[Any, str], dict[str, Any]]:
    rows: dict[tuple[Any, str], dict[str, Any]] = {}
    for cell in master.cells:
        if (name := grade_id(cell)) is None:
            continue
        settings = cell.metadata.nbgrader
        for table, applies in ((api.GradeCell, utils.is_grade), (api.TaskCell, utils.is_task)):
            if applies(cell):
                rows[table, name] = {"max_score": float(settings["points"]), "cell_type": cell.cell_type}
        if utils.is_solution(cell):
            rows[api.SolutionCell, name] = {}
        rows[api.SourceCell, name] = {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": settings.get("checksum"),
        }
    return rows
