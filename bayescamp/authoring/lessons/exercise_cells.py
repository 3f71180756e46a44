"""Give each exercise's two cells their nbgrader metadata, so that points are stated only in the declaration."""

import ast
from collections import Counter
from collections.abc import Iterator

from nbformat import NotebookNode, from_dict

from bayescamp.authoring.declarations.exercise import Exercise
from bayescamp.authoring.lessons.generated_cells import FORM_TAG, checked, complete
from bayescamp.authoring.lessons.headings import stating_points
from bayescamp.errors import CourseError
from bayescamp.notebook_files import awarded
from course_lib.cells.roles import role
from course_lib.cells.statements import bound_names

STARTER = "starter"  # the key of an answer cell's metadata that holds the code which students get in its place


def mark_up(notebook: NotebookNode, lesson: str, exercises: dict[str, Exercise]) -> list[Exercise]:
    """Update the notebook in place, and return the exercises in the order in which it asks them."""
    complete(notebook, exercises)
    asked: dict[str, Exercise] = {}
    for position, test in enumerate(notebook.cells):
        if (name := awarded(test)) is None:
            continue
        if name not in exercises:
            raise CourseError(
                f"{lesson} tests `{name}`, which autograde_tests/{lesson}.py does not declare. Add it there, give its"
                " new name to `check`, or delete its two cells."
                + " That module must have the name of the lesson's folder."
                * (not exercises)
            )
        if name in asked:
            raise CourseError(f"{lesson} has two test cells for `{name}`. Delete one.")
        if f'check("{name}")' not in test.source.replace("'", '"'):
            raise CourseError(f'In {lesson}, the test cell of `{name}` must begin with check("{name}").')
        answer = next((cell for cell in reversed(notebook.cells[:position]) if cell.cell_type == "code"), None)
        if answer is None or "BEGIN SOLUTION" not in answer.source:
            raise CourseError(
                f"In {lesson}, the code cell before the test of `{name}` must hold its solution, between ### BEGIN"
                " SOLUTION and ### END SOLUTION. `build` writes that cell only where there is none, from a"
                " reference that needs nothing but imports."
            )
        asked[name] = exercise = exercises[name]
        _set_role(answer, name, solution=True)
        _set_role(test, f"{name}_test", grade=True, locked=True, points=exercise.points)
        _state_points(notebook.cells[:position], exercise.points)
        tags = [tag for tag in answer.metadata.pop("tags", []) if tag != FORM_TAG] + [FORM_TAG] * exercise.is_a_form
        if tags:
            answer.metadata["tags"] = tags
        answer.metadata.pop(STARTER, None)
        if starter := exercise.starter():
            answer.metadata[STARTER] = starter
    if unasked := [name for name, exercise in exercises.items() if name not in asked and exercise.points]:
        strays = [name for name in map(checked, notebook.cells) if name and name not in exercises]
        way_out = (
            f'Is check("{strays[0]}") misspelt?'
            if strays
            else f'Add a code cell with check("{unasked[0]}"), or delete the declaration.'
        )
        raise CourseError(
            f"autograde_tests/{lesson}.py declares `{unasked[0]}`, but the notebook has no test cell for it. {way_out}"
        )
    _refuse_shadowing(notebook, lesson, set(asked))
    forms = [form.solution for exercise in asked.values() if (form := exercise.form())]
    blanks = Counter(line.partition(" = ")[0] for form in forms for line in form.split("\n"))
    if shared := [blank for blank, times in blanks.items() if times > 1]:
        raise CourseError(
            f"Two questions of {lesson} ask for `{shared[0]}`, so one would replace the other. Rename one."
        )
    return list(asked.values())


def _state_points(cells: list[NotebookNode], points: float) -> None:
    """Keep the exercise's heading true, if it ends in "(2 points)"."""
    for cell in reversed(cells):
        if role(cell, "grade"):
            return
        if heading := stating_points(cell):
            cell.source = heading.restated(cell.source, f"{points:g} point{'s' * (points != 1)}")
            return


def _set_role(cell: NotebookNode, name: str, **settings: object) -> None:
    plain = {"grade": False, "locked": False, "solution": False, "task": False, "schema_version": 3}
    cell.metadata["nbgrader"] = from_dict(plain | {"grade_id": name} | settings)


def _refuse_shadowing(notebook: NotebookNode, lesson: str, names: set[str]) -> None:
    """A lesson's own cell must not replace a student's function, as importing the library's version would."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and not role(cell, "solution"):
            try:
                taken = names.intersection(bound_names(ast.parse(cell.source)))
            except SyntaxError:  # IPython's own syntax
                continue
            if taken:
                raise CourseError(
                    f"A cell of {lesson} binds `{min(taken)}`, which would replace the student's answer. Use another"
                    " name there."
                )


def stale_names(notebook: NotebookNode, lesson: str, exercises: list[Exercise]) -> Iterator[str]:
    """A sentence for each call of `progress`, `needs` or `check` that would fail for students after a renaming."""
    from IPython.core.inputtransformer2 import TransformerManager

    known = {exercise.name for exercise in exercises}
    for number, cell in enumerate(notebook.cells, 1):
        try:
            tree = ast.parse(TransformerManager().transform_cell(cell.source) if cell.cell_type == "code" else "")
        except SyntaxError:
            continue  # Running the lesson reports it.
        for call in (line.value for line in ast.walk(tree) if isinstance(line, ast.Expr)):
            if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
                continue
            for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
                if not isinstance(argument, ast.Constant) or not isinstance(name := argument.value, str):
                    continue
                said = f'Cell {number} calls {call.func.id}("{name}")'
                if call.func.id == "progress" and name != lesson:
                    yield f'{said}, which is not the name of its folder. Write progress("{lesson}").'
                elif call.func.id in ("needs", "check") and name not in known:
                    yield f"{said}, which is no exercise of this lesson. Correct the name, or delete the cell."
