"""The cells that `build` writes into a solution for its author: a hidden test, a first answer cell, and a question."""

import re
from itertools import takewhile

from nbformat import NotebookNode, v4

from bayescamp.authoring.declarations.exercise import Exercise
from bayescamp.authoring.declarations.student_code import BEGIN, END
from bayescamp.notebook_files import awarded
from course_lib.cells.roles import grade_id, tagged
from course_lib.cells.statements import statements

FORM_TAG = "pencil"  # marks an answer cell that students get as a form to fill in. Stored notebooks fix its spelling
QUESTION_TAG = "from-declaration"  # marks a question that is written anew by each build

_ONLY_A_CHECK = re.compile(r"""\s*check\(["'](\w+)["']\)\s*""")
_TEST = """check("{0}")
### BEGIN HIDDEN TESTS
from bayescamp import award

award("{0}")
### END HIDDEN TESTS"""
_SOLUTION = re.compile(r"(?<=BEGIN SOLUTION\n)(?s:.*?)(?=^.*END SOLUTION)", re.MULTILINE)


def checked(cell: NotebookNode) -> str:
    """The exercise with whose check this cell begins, if any."""
    found = cell.cell_type == "code" and _ONLY_A_CHECK.match(cell.source)
    return found[1] if found else ""


def complete(notebook: NotebookNode, exercises: dict[str, Exercise]) -> None:
    """Update the notebook in place. A cell with nothing but `check("name")` is enough to place an exercise."""
    untested = exercises.keys() - set(map(awarded, notebook.cells))
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        name, old = checked(cell), (grade_id(cell) or "").removesuffix("_test")
        if name in untested and _ONLY_A_CHECK.fullmatch(cell.source):
            untested.remove(name)
            cell.source = _TEST.format(name)
        elif name in exercises and awarded(cell) and old and old not in exercises:  # It has been renamed.
            for one in [cell, *(above for above in cells if grade_id(above) == old)]:
                one.source = re.sub(rf"(?<![\w.]){re.escape(old)}\b", name, one.source)
                one.metadata.nbgrader.grade_id = one.metadata.nbgrader.grade_id.replace(old, name)
        if exercise := exercises.get(awarded(cell) or ""):
            _add_answer(cells, exercise)
        if not tagged(cell, QUESTION_TAG):
            cells.append(cell)
    if notebook.nbformat_minor < 5:  # Cells have had ids since.
        for cell in cells:
            cell.pop("id", None)
    notebook.cells = cells


def _add_answer(above: list[NotebookNode], exercise: Exercise) -> None:
    """`above` are the cells before the exercise's test."""
    form, names = exercise.form(), {exercise.name}
    names.update(name for one in statements(form.solution if form else "") for name in one.binds)
    since_a_test = takewhile(lambda cell: not awarded(cell), reversed(above))
    code = [cell for cell in since_a_test if cell.cell_type == "code"][::-1]
    own = [cell for cell in above if grade_id(cell) == exercise.name]
    own = own or [cell for cell in code if _answers(cell, exercise.name, names)]
    if form and not own and code and tagged(code[-1], FORM_TAG):  # It was copied from another exercise.
        own = code[-1:]
    if own and "BEGIN SOLUTION" not in own[-1].source and not tagged(own[-1], "explore"):
        return  # The author's own cell lacks its markers, and would give the answer away. `mark_up` says so.
    if own and "BEGIN SOLUTION" in own[-1].source:
        answer = own[-1]
    elif source := f"{BEGIN}\n{END}" if form else exercise.first_solution():
        above.append(answer := v4.new_code_cell(source, id=_cell_id(exercise, "answer")))
    if form:
        answer.source = _SOLUTION.sub(lambda _: f"{form.solution}\n", answer.source, count=1)
        metadata = {"editable": False, "tags": [QUESTION_TAG]}
        question = v4.new_markdown_cell(form.question, id=_cell_id(exercise, "question"), metadata=metadata)
        above.insert(next(at for at, cell in enumerate(above) if cell is answer), question)


def _answers(cell: NotebookNode, exercise: str, names: set[str]) -> bool:
    """Whether the cell defines the exercise's names, and is no other's."""
    is_anothers = grade_id(cell) and exercise not in cell.source
    return not is_anothers and any(one.binds & names for one in statements(cell.source))


def _cell_id(exercise: Exercise, part: str) -> str:
    return f"{exercise.name.encode('punycode').decode().rstrip('-')[-50:]}-{part}"
