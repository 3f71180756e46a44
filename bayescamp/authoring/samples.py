"""Sample submissions, made from a lesson's own solutions and declared mistakes."""

import copy
from collections.abc import Mapping

from nbformat import NotebookNode

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.notebook_files import read_notebook
from course_lib.cells.roles import grade_id, role


def solved_cells(lesson: Lesson) -> dict[str, str]:
    """Every answer cell of the solution as a student might have written it, by its nbgrader id."""
    answers = {}
    for cell in lesson.solution.cells:
        if role(cell, "solution") and (name := grade_id(cell)):
            answer = cell.source.partition("=== BEGIN MARK SCHEME")[0].rstrip()
            lines = [line for line in answer.split("\n") if "BEGIN SOLUTION" not in line and "END SOLUTION" not in line]
            answers[name] = "\n".join(lines)
    return answers


def filled_in(handout: NotebookNode, answers: Mapping[str, str]) -> NotebookNode:
    """A copy of the student's notebook with these answer cells written."""
    notebook = copy.deepcopy(handout)
    for cell in notebook.cells:
        if role(cell, "solution"):
            cell.source = answers.get(grade_id(cell) or "", cell.source)
    return notebook


def sample_class(lesson: Lesson) -> dict[str, NotebookNode]:
    """Three submissions: all right, every other exercise with its first mistake, and untouched."""
    handout, solved = read_notebook(lesson.handout), solved_cells(lesson)
    slips = {one.name: one.answer_cell(one.mistakes[0]) for one in lesson.exercises[1::2] if one.mistakes}
    return {
        "sample-right": filled_in(handout, solved),
        "sample-mistakes": filled_in(handout, solved | slips),
        "sample-untouched": handout,
    }
