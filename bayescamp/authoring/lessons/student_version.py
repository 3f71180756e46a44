"""The student's notebook, made by nbgrader's own preprocessors with our additions."""

import copy
import logging
import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, ValidationError
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import (
    CheckCellMetadata,
    ClearMarkScheme,
    ClearSolutions,
    InstantiateTests,
    NbGraderPreprocessor,
    SaveCells,
)
from traitlets import default
from traitlets.utils.importstring import import_item

from bayescamp.authoring.lessons.exercise_cells import STARTER
from bayescamp.authoring.lessons.generated_cells import FORM_TAG
from bayescamp.authoring.lessons.headings import stating_points
from bayescamp.authoring.lessons.kept_versions import Versions
from bayescamp.authoring.lessons.leaks import SCHEME, files_beside, mentions, misplaced_secrets, secret_files
from bayescamp.course import CONFIG, Course
from bayescamp.errors import CourseError
from bayescamp.notebook_files import awarded, read_notebook
from course_lib.cells.roles import role, tagged

_ASSIGNMENT = re.compile(r"^(\w+) = .*?(  # .*)?$")

# The metadata that an answer cell keeps. Editors add more, such as Colab's record of the solution's output.
_HARMLESS = ("nbgrader", "tags", "id", "deletable", "editable", "slideshow")


def _drop_unused_pictures(cell: NotebookNode) -> None:
    """A pasted picture is stored beside the cell's text, and would outlive the words that showed it."""
    pictures = cell.pop("attachments", {})
    if used := {name: data for name, data in pictures.items() if mentions(cell.source, name, "attachment:")}:
        cell["attachments"] = used


class ClearAnswers(ClearSolutions):
    """Also removes an answer's scheme, pictures and metadata, and the widgets' saved state, which holds outputs."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.metadata.pop("widgets", None)
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> tuple[NotebookNode, Any]:
        if tagged(cell, FORM_TAG):
            cell.source = self._form(cell.source)
        elif role(cell, "solution") and STARTER in cell.metadata:
            cell.source = cell.metadata[STARTER]
        else:
            super().preprocess_cell(cell, resources, cell_index)
        if role(cell, "solution"):
            cell.source = SCHEME.sub("", cell.source)
            cell.metadata = NotebookNode({key: value for key, value in cell.metadata.items() if key in _HARMLESS})
        _drop_unused_pictures(cell)
        return cell, resources

    def _form(self, source: str) -> str:
        """The solution as a form to fill in: `name = value  # remark` becomes `name = ...  # remark`."""
        lines, inside = [], False
        for line in source.split("\n"):
            if self.begin_solution_delimeter in line or self.end_solution_delimeter in line:
                inside = self.begin_solution_delimeter in line
            elif not inside or not line:
                lines.append(line)
            elif blank := _ASSIGNMENT.match(line):
                lines.append(f"{blank[1]} = ...{blank[2] or ''}")
        return "\n".join(lines)


class ClearSchemes(ClearMarkScheme):
    """Removes a scheme's pictures with it, where nbgrader would refuse some and hand out the others."""

    @default("check_attachment_leakage")
    def _no_need_to_refuse(self) -> bool:
        return False

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> tuple[NotebookNode, Any]:
        if role(cell, "solution"):  # nbgrader allows a scheme only in a task.
            cell.source = SCHEME.sub("", cell.source)
        super().preprocess_cell(cell, resources, cell_index)
        _drop_unused_pictures(cell)
        return cell, resources


class RefuseLeaks(NbGraderPreprocessor):
    """For `nbgrader generate_assignment`: refuse what `build` would."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if problems := list(misplaced_secrets(nb)):
            raise RuntimeError(problems[0])
        return nb, resources


class WithholdFiles(NbGraderPreprocessor):
    """nbgrader has just copied every file beside the lesson to a handout or to feedback. Take the secret ones back."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        folders, names = CourseDirectory(config=self.config), resources["nbgrader"]
        lesson, student = names["assignment"], names["student"]
        source = Path(folders.format_path(folders.source_directory, ".", lesson), f"{names['notebook']}.ipynb")
        step = folders.release_directory if student == "." else folders.feedback_directory
        for name in secret_files(read_notebook(source), nb, files_beside(source)) if source.is_file() else ():
            Path(folders.format_path(step, student, lesson), name).unlink(missing_ok=True)
        return nb, resources


class KeepRunning(NbGraderPreprocessor):
    """Tag the cells that stop on an unfinished answer, so that Run All goes on to the end of the notebook."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> tuple[NotebookNode, Any]:
        waits = cell.cell_type == "code" and re.search(r"^needs\(", cell.source, re.MULTILINE)
        if (awarded(cell) or waits or tagged(cell, "download")) and not tagged(cell, "raises-exception"):
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "raises-exception"]
        return cell, resources


def with_ours(converter: Any) -> list[type]:
    """The steps of one of nbgrader's converters, with ours in place of those that they improve on."""
    ours = {ClearSolutions: ClearAnswers, ClearMarkScheme: ClearSchemes}
    return [ours.get(step, step) for step in converter.class_traits()["preprocessors"].default()]


def preprocessors() -> list[type]:
    """The steps of `generate_assignment`."""
    return [RefuseLeaks, KeepRunning, *with_ours(GenerateAssignment), WithholdFiles]


def make_versions(course: Course, lesson: str, solution: NotebookNode, check_metadata: bool = True) -> Versions:
    """What `nbgrader generate_assignment` makes, without touching a file or the gradebook.

    Checking the cells' metadata takes most of the time, so it can be left out for a lesson that is known to build.
    """
    notebook, master = copy.deepcopy(solution), None
    names = {"assignment": lesson, "notebook": course.solution(lesson).stem, "student": "."}
    resources = {"nbgrader": names, "metadata": {"path": str(course.solution(lesson).parent)}}
    silent = logging.Logger("nbgrader", logging.CRITICAL)
    for step in course.config.GenerateAssignment.get("preprocessors", preprocessors()):
        step = import_item(step) if isinstance(step, str) else step
        if step in (RefuseLeaks, WithholdFiles):
            continue  # `build` does these two itself. Grading must not refuse a lesson that is handed out already.
        if step is CheckCellMetadata and not check_metadata:
            continue
        if issubclass(step, SaveCells):
            master = copy.deepcopy(notebook)
        elif step is not InstantiateTests or any("AUTOTEST" in cell.source for cell in notebook.cells):
            try:
                notebook, resources = step(config=course.config, log=silent).preprocess(notebook, resources)
            except (RuntimeError, ValueError, ValidationError) as error:
                # nbgrader's own advice for a misplaced scheme, a task cell, would hand the model answer out.
                reason = next(misplaced_secrets(solution), str(error.__context__ or error).partition("\n")[0])
                raise CourseError(f"nbgrader cannot make the student's version of {lesson}: {reason}") from error
    return Versions(master or notebook, notebook)


def with_course_points(course: Course, lesson: str, solution: NotebookNode) -> NotebookNode:
    """The notebook with the points that this course gives. The source keeps its own.

    Written questions count for nothing if `nbgrader_config.py` has `c.Bayescamp.written_answers = "ungraded"`.
    """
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
