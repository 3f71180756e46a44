"""The student's notebook, made by nbgrader's own preprocessors with two additions."""

import copy
import logging
import re
from typing import Any, NamedTuple

from nbformat import NotebookNode, ValidationError
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, InstantiateTests, NbGraderPreprocessor, SaveCells
from traitlets.utils.importstring import import_item

from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.lessons.cells import awarded, tagged

_ASSIGNMENT = re.compile(r"^(\w+) = .*?(  # .*)?$")


class ClearAnswers(ClearSolutions):
    """In a pencil cell, `name = value  # remark` becomes `name = ...  # remark`: a form to fill in."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> tuple[NotebookNode, Any]:
        if not tagged(cell, "pencil"):
            return super().preprocess_cell(cell, resources, cell_index)
        lines, inside = [], False
        for line in cell.source.split("\n"):
            if self.begin_solution_delimeter in line or self.end_solution_delimeter in line:
                inside = self.begin_solution_delimeter in line
            elif not inside or not line:
                lines.append(line)
            elif blank := _ASSIGNMENT.match(line):
                lines.append(f"{blank[1]} = ...{blank[2] or ''}")
        cell.source = "\n".join(lines)
        return cell, resources


class KeepRunning(NbGraderPreprocessor):
    """Tag the cells that stop on an unfinished answer, so that Run All goes on to the end of the notebook."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> tuple[NotebookNode, Any]:
        waits = cell.cell_type == "code" and re.search(r"^needs\(", cell.source, re.MULTILINE)
        if (awarded(cell) or waits or tagged(cell, "download")) and not tagged(cell, "raises-exception"):
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "raises-exception"]
        return cell, resources


def preprocessors() -> list[type]:
    """nbgrader's list for `generate_assignment`, with ours in it."""
    stock = GenerateAssignment.class_traits()["preprocessors"].default()
    return [KeepRunning, *(ClearAnswers if step is ClearSolutions else step for step in stock)]


class Versions(NamedTuple):
    """`master` is blank but has its hidden tests, as the gradebook stores it. `handout` is what students get."""

    master: NotebookNode
    handout: NotebookNode


def make_versions(course: Course, lesson: str, solution: NotebookNode) -> Versions:
    """What `nbgrader generate_assignment` makes, without touching a file or the gradebook."""
    notebook, master = copy.deepcopy(solution), None
    names = {"assignment": lesson, "notebook": course.solution(lesson).stem, "student": "."}
    resources = {"nbgrader": names, "metadata": {"path": str(course.solution(lesson).parent)}}
    silent = logging.Logger("nbgrader", logging.CRITICAL)
    for step in course.config.GenerateAssignment.get("preprocessors", preprocessors()):
        step = import_item(step) if isinstance(step, str) else step
        if issubclass(step, SaveCells):
            master = copy.deepcopy(notebook)
        elif step is not InstantiateTests or any("AUTOTEST" in cell.source for cell in notebook.cells):
            try:
                notebook, resources = step(config=course.config, log=silent).preprocess(notebook, resources)
            except (RuntimeError, ValueError, ValidationError) as error:
                reason = str(error.__context__ or error).partition("\n")[0]
                raise CourseError(f"nbgrader cannot make the student's version of {lesson}: {reason}") from error
    return Versions(master or notebook, notebook)
