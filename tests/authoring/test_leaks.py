"""No part of a solution reaches students, whether `build` or `nbgrader generate_assignment` makes the handout."""

import base64

import pytest
from nbformat import from_dict, v4
from support.courses import TOY, grade, graded, invoke, position, run

from bayescamp import files
from bayescamp.authoring.lessons.build import Lesson
from bayescamp.authoring.lessons.leaks import misplaced_secrets
from bayescamp.notebook_files import notebook_text, read_notebook

SCHEME = "\n=== BEGIN MARK SCHEME ===\nSECRET {}\n=== END MARK SCHEME ==="
ANSWER = graded("why", grade=True, solution=True, points=2)
TASK = graded("why", task=True, locked=True, points=2)
SECRET, PUBLIC = (base64.b64encode(word).decode() for word in (b"a secret picture", b"a public picture"))


def with_why(course, source, metadata, *more):
    notebook = read_notebook(course.solution(TOY))
    at = position(notebook, "why")
    notebook.cells[at : at + 1] = [v4.new_markdown_cell(source, id="why", metadata=metadata), *more]
    files.write(course.solution(TOY), notebook_text(notebook))
    return notebook


def handed_out(course):
    folder = course.handout(TOY).parent
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files.visible_files(folder)}


def pictures(**contents):
    return {f"{name.replace('_', ' ')}.png": {"image/png": data} for name, data in contents.items()}


@pytest.mark.parametrize("route", ["build", "generate_assignment"])
def test_pictures_outputs_metadata_and_files_of_a_solution_are_stripped(toy, route):
    part = v4.new_markdown_cell(
        "![](attachment:the%20plot.png)\nBEGIN SOLUTION\nSECRET ![](attachment:b.png)\nEND SOLUTION"
        + SCHEME.format(""),
        metadata=graded("part", grade=True, solution=True, points=1),
        attachments=pictures(the_plot=PUBLIC, b=SECRET),
    )
    task = v4.new_markdown_cell(
        "Be tidy. ![](figure.png)" + SCHEME.format('![](attachment:a.png) <img src="attachment:b.png">'),
        metadata=graded("tidy", task=True, locked=True, points=1),
        attachments=pictures(a=SECRET, b=SECRET),
    )
    model = "SECRET, from data.csv ![](attachment:a.png) ![](key/figure.png) [working](my%20working.pdf)"
    notebook = with_why(toy, model + SCHEME.format('<img src="./scheme.svg">'), ANSWER, part, task)
    notebook.cells[position(notebook, "why")]["attachments"] = from_dict(pictures(a=SECRET, deleted=SECRET))
    code = notebook.cells[position(notebook, "shares")]
    code.outputs, code.metadata["colab"] = [v4.new_output("stream", text="SECRET")], {"output": "SECRET"}
    notebook.metadata["widgets"] = {"application/vnd.jupyter.widget-state+json": {"state": {"x": "SECRET"}}}
    files.write(toy.solution(TOY), notebook_text(notebook))
    beside = dict.fromkeys(["key/figure.png", "my working.pdf", "scheme.svg"], "SECRET")
    beside |= dict.fromkeys([f"{TOY}.py", f"{TOY}.ipynb.bak"], "### BEGIN SOLUTION\nSECRET")
    for name, content in (beside | {"figure.png": "public", "data.csv": "public"}).items():
        files.write(toy.solution(TOY).parent / name, content)
    files.write(toy.handout(TOY).with_name("scheme.svg"), "SECRET")  # An earlier version copied it there.

    if route == "build":
        code, printed = invoke(toy, "build")
        assert code == 0 and "scheme.svg is not handed out" in printed and 'task cell "Be tidy.' in printed
    else:
        run("nbgrader", "generate_assignment", TOY, "--force", cwd=toy.root)
    found = handed_out(toy)
    assert set(found) == {f"{TOY}.ipynb", "checks.json", "figure.png", "data.csv"}
    assert [name for name, text in found.items() if "SECRET" in text or SECRET in text] == []
    assert PUBLIC in found[f"{TOY}.ipynb"]
    assert SECRET in toy.solution(TOY).read_text("utf-8")


@pytest.mark.parametrize(
    ("source", "metadata"),
    [
        ("SECRET" + SCHEME.format(""), {}),
        ("SECRET" + SCHEME.format(""), TASK),
        ("SECRET" + SCHEME.format(""), graded("why", locked=True)),
        ("SECRET", {}),
        ("SECRET", TASK),
        ("BEGIN SOLUTION\nSECRET\nEND SOLUTION", TASK),
    ],
)
def test_a_model_answer_in_another_kind_of_cell_is_refused_and_the_advice_works(toy, source, metadata):
    with_why(toy, source, metadata)
    code, printed = invoke(toy, "build")
    assert code == 1 and '"Manually graded answer"' in printed and "graded task" not in printed
    assert "SECRET" not in "".join(handed_out(toy).values())
    with_why(toy, source, ANSWER)
    lesson = Lesson.read(toy, TOY)
    assert lesson.faults() == [] and "SECRET" not in notebook_text(lesson.versions.handout)


def test_grade_does_not_hand_it_out_either(toy):
    with_why(toy, "SECRET" + SCHEME.format(""), TASK)
    grade(toy)
    assert "SECRET" not in "".join(handed_out(toy).values())


def test_stock_nbgrader_refuses_it_too(toy):
    with_why(toy, "SECRET" + SCHEME.format(""), TASK)
    assert "Manually graded answer" in run("nbgrader", "generate_assignment", TOY, "--force", cwd=toy.root, ok=False)
    assert not toy.handout(TOY).exists()


@pytest.mark.parametrize(
    ("source", "metadata"),
    [
        ("Draw it on paper.", TASK | {"tags": ["public"]}),
        ("#### Task\nDraw it on paper.", TASK),
        ("---\n#### Task\nDraw it on paper.", TASK),
        ("", TASK),
    ],
)
def test_a_real_task_is_handed_out_without_its_scheme(toy, source, metadata):
    with_why(toy, source + SCHEME.format(""), metadata)
    lesson = Lesson.read(toy, TOY)
    cell = lesson.versions.handout.cells[position(lesson.solution, "why")]
    assert lesson.faults() == [] and cell.source == source


@pytest.mark.parametrize(
    ("cells", "is_refused"),
    [
        ([("### Part C (2 points)\nThis part is on paper.", {}), ("Draw it.", TASK)], False),
        ([("Ready for more?", {}), ("Draw it.", TASK)], False),
        ([("### Part C (2 points)\nDo this:", {}), ("Draw it." + SCHEME.format(""), TASK)], False),
        ([("### Part C (2 points)\nExplain the zero.", {}), ("SECRET" + SCHEME.format(""), TASK)], True),
        ([("Why zero?", {}), ("SECRET" + SCHEME.format(""), TASK)], True),
        ([("### Question 2 (2 points)", {}), ("Why zero?", {}), ("### Your answer", {}), ("SECRET", ANSWER)], False),
        ([("### Question 2 (2 points)\nWhy?", {}), ("SECRET", {}), ("### Question 3", {}), ("", ANSWER)], True),
    ],
)
def test_an_ordinary_layout_is_told_from_a_misplaced_answer(cells, is_refused):
    notebook = v4.new_notebook(cells=[v4.new_markdown_cell(source, metadata=metadata) for source, metadata in cells])
    assert any(misplaced_secrets(notebook)) == is_refused


@pytest.mark.parametrize("begin", ["=== Begin mark scheme ===", "=== BEGIN MARKING SCHEME ===", "=== BEGN ==="])
def test_a_misspelt_marker_is_refused(toy, begin):
    with_why(toy, f"#### Task\n{begin}\nSECRET\n=== END MARK SCHEME ===", TASK)
    code, printed = invoke(toy, "build")
    assert code == 1 and "misspelt or lacks its partner" in printed
