"""A course works under nbgrader's own commands."""

import shutil

import pytest
from support.courses import TOY, auto_scores, edit, run, solved, standing, submit

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.course import Course
from bayescamp.notebook_files import read_notebook
from benchmarks.classes import varied_class
from course_lib.cells.roles import tagged


def without_exploring(notebook):
    """nbval runs those cells, and no score depends on them."""
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "explore")]
    return notebook


STUDENTS = ("right", "untouched", "varied")
each_lesson = pytest.mark.parametrize("name", Course.stock().lessons)


@pytest.fixture(scope="module")
def graded_both_ways(stock_copy, tmp_path_factory):
    """The same class on every lesson, graded by stock nbgrader in one course and by `bayescamp grade` in its twin."""
    twin = Course(shutil.copytree(stock_copy.root, tmp_path_factory.mktemp("twin") / "course"))
    for seed, name in enumerate(stock_copy.lessons):
        (varied,) = varied_class(Lesson.read(twin, name), 1, seed)
        for student, notebook in zip(STUDENTS, (solved(twin, name), read_notebook(twin.handout(name)), varied)):
            submit(twin, student, notebook, name)
            submit(stock_copy, student, without_exploring(notebook), name)
    run("nbgrader", "autograde", "*", cwd=stock_copy.root)
    run("bayescamp", "grade", *twin.lessons, cwd=twin.root)
    return stock_copy, twin


@each_lesson
def test_solutions_earn_every_code_point_and_an_untouched_notebook_none(graded_both_ways, name):
    course, _ = graded_both_ways
    earned = {cell: score for cell, score in auto_scores(course, "right", name).items() if score is not None}
    assert earned == {f"{one.name}_test": one.points for one in Lesson.read(course, name).exercises}
    assert set(auto_scores(course, "untouched", name).values()) == {0}


@each_lesson
def test_our_grader_gives_the_same_scores_cell_for_cell(graded_both_ways, name):
    for student in STUDENTS:
        theirs, ours = (auto_scores(course, student, name) for course in graded_both_ways)
        assert ours == theirs
        assert standing(graded_both_ways[1], student, name).summary.status == "graded"


def test_nbgrader_exports_what_our_grader_recorded(graded_both_ways):
    tables = []
    for course in graded_both_ways:
        run("nbgrader", "export", cwd=course.root)
        tables.append(sorted((course.root / "grades.csv").read_text().splitlines()))
    assert tables[0] == tables[1] and len(tables[0]) == 1 + len(STUDENTS) * len(course.lessons)


def test_validate_tells_them_apart(stock_copy):
    name = stock_copy.lessons[0]
    right = submit(stock_copy, "validated", solved(stock_copy, name), name)
    right.with_name("checks.json").write_bytes(stock_copy.handout(name).with_name("checks.json").read_bytes())
    assert "Success!" in run("nbgrader", "validate", right, cwd=stock_copy.root)
    assert "is not written yet" in run("nbgrader", "validate", stock_copy.handout(name), cwd=stock_copy.root)


def test_partial_credit_hints_and_an_edited_test(toy):
    two_classes = "%precision 0\ndef shares(labels):\n    return {c: labels.count(c) / len(labels) for c in 'ab'}"
    noisy = (
        "import logging, os\nlogging.basicConfig()\nos.chdir('/')\n"
        "get_ipython().ast_node_interactivity = 'none'\n"
        "def surplus(a, b):\n    logging.error('noise')\n    return len(tokenize(a)) - len(tokenize(b))"
    )
    submit(toy, "sample", solved(toy, shares=two_classes, surplus=noisy, dice="p_double = outcomes = 0"))
    run("nbgrader", "autograde", TOY, cwd=toy.root)
    assert auto_scores(toy, "sample") == {"shares_test": 1.5, "surplus_test": 2, "dice_test": 0, "why": None}
    run("nbgrader", "generate_feedback", TOY, cwd=toy.root)
    feedback = (toy.root / "feedback" / "sample" / TOY / f"{TOY}.html").read_text(encoding="utf-8")
    assert "There may be more classes" in feedback and toy.seed not in feedback

    edit(toy.tests(TOY), '["a", "b", "c"] + rng.choices("abc"', '["a", "b"] + rng.choices("ab"')
    run("nbgrader", "autograde", TOY, "--force", cwd=toy.root)
    assert auto_scores(toy, "sample")["shares_test"] == 3


def test_generate_solution_keeps_the_model_answers_and_drops_the_schemes(toy):
    run("nbgrader", "generate_solution", TOY, cwd=toy.root)
    text = (toy.root / "solution" / TOY / f"{TOY}.ipynb").read_text(encoding="utf-8")
    assert "Because of the prior." in text and "Two points" not in text
