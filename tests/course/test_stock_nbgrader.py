"""A course works under nbgrader's own commands."""

import pytest
from support.courses import TOY, auto_scores, edit, run, solved, submit

from bayescamp.course import Course
from bayescamp.lessons.build import Lesson
from bayescamp.lessons.cells import read_notebook, tagged


def without_exploring(notebook):
    """nbval runs those cells, and no score depends on them."""
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "explore")]
    return notebook


@pytest.mark.parametrize("name", Course.stock().lessons)
def test_solutions_earn_every_code_point_and_an_untouched_notebook_none(stock_copy, name):
    submit(stock_copy, "right", without_exploring(solved(stock_copy, name)), name)
    submit(stock_copy, "untouched", without_exploring(read_notebook(stock_copy.handout(name))), name)
    run("nbgrader", "autograde", name, cwd=stock_copy.root)
    earned = {cell: score for cell, score in auto_scores(stock_copy, "right", name).items() if score is not None}
    assert earned == {f"{one.name}_test": one.points for one in Lesson.read(stock_copy, name).exercises}
    assert set(auto_scores(stock_copy, "untouched", name).values()) == {0}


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
