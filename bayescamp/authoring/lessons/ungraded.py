"""Written questions that count for nothing: `c.Bayescamp.written_answers = "ungraded"` in `nbgrader_config.py`."""

import copy

from nbformat import NotebookNode

from bayescamp.authoring.lessons.headings import stating_points
from bayescamp.course import CONFIG, Course
from bayescamp.errors import CourseError
from course_lib.cells.roles import role


def with_course_points(course: Course, lesson: str, solution: NotebookNode) -> NotebookNode:
    """The notebook with the points that this course gives. The source keeps its own."""
    if not _is_ungraded(course, lesson):
        return solution
    notebook, asking = copy.deepcopy(solution), None
    for cell in notebook.cells:
        if not role(cell, "solution") and stating_points(cell):
            asking = cell
        if role(cell, "task") or (role(cell, "grade") and role(cell, "solution")):
            cell.metadata.nbgrader["points"] = 0
            if asking is not None and (heading := stating_points(asking)):
                asking.source = heading.restated(asking.source, "not graded")
        if role(cell, "task") or role(cell, "grade"):
            asking = None
    return notebook


def _is_ungraded(course: Course, lesson: str) -> bool:
    setting = course.config.get("Bayescamp", {}).get("written_answers", "graded")
    choices = setting if isinstance(setting, dict) else {lesson: setting}
    if any(choice not in ("graded", "ungraded") for choice in choices.values()):
        raise CourseError(
            f'In {CONFIG}, c.Bayescamp.written_answers must be "graded", "ungraded" or a choice by lesson, such as'
            f' {{"{lesson}": "ungraded"}}, not {setting!r}.'
        )
    try:
        return {course.lesson(str(name)): how for name, how in choices.items()}.get(lesson) == "ungraded"
    except CourseError as error:
        raise CourseError(f"Check c.Bayescamp.written_answers in {CONFIG}. {error}") from None
