"""`build` on a toy course: what it writes, and each fault that it must refuse."""

import json

import pytest
from support.courses import TOY, edit, run, stock_gradebook

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.errors import CourseError


def test_the_handout_is_what_stock_nbgrader_generates(toy):
    ours = json.loads(toy.handout(TOY).read_text(encoding="utf-8"))
    run("nbgrader", "generate_assignment", TOY, "--force", cwd=toy.root)
    assert json.loads(toy.handout(TOY).read_text(encoding="utf-8")) == ours
    assert Lesson.read(toy, TOY).outdated() == {}


def test_students_get_no_answer_hint_code_or_seed(toy):
    handed_out = "".join(path.read_text(encoding="utf-8") for path in toy.handout(TOY).parent.iterdir())
    for secret in ("labels.count", "1 / 6", "Because of the prior", "Two points", "award", toy.seed):
        assert secret not in handed_out
    assert "p_double = ...  # a double" in handed_out


def test_check_fails_on_drift_and_build_mends_it(toy):
    edit(toy.handout(TOY), "A toy lesson", "Edited by hand")
    edit(toy.tests(TOY), "points=3", "points=5")
    report = run("bayescamp", "build", "--check", cwd=toy.root, ok=False)
    assert f"notebooks/{TOY}/{TOY}.ipynb" in report and "Traceback" not in report
    assert "Edited by hand" in toy.handout(TOY).read_text(encoding="utf-8")
    run("bayescamp", "build", "1", "--course", toy.root, cwd=toy.root.parent)
    assert Lesson.read(toy, TOY).outdated() == {}
    with stock_gradebook(toy) as gradebook:
        assert gradebook.find_assignment(TOY).max_code_score == 8


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points=3", "points=0", "line 11: Exercise `shares`: its points must be"),
        ("import statistics", "import statistics(", "line 3: SyntaxError"),
        ('    """Those are counts."""\n', "", "needs a docstring"),
        ('example(["a", "a", "b"])', "example(1, 2)", "does not fit its parameters"),
        ('dict(labels=["a", "b"] +', 'dict(label=["a", "b"] +', "must give every argument by name"),
        ('rng.choices("ab", k', 'rng.choose("ab", k', "raised AttributeError.*01_toy.py, line"),
        ('["a", "b"] + rng.choices("ab", k=rng.randint(1, 9))', '["a"] * rng.randint(1, 9)', "a constant would pass"),
        (
            '["a", "b"] + rng.choices("ab", k=rng.randint(1, 9))',
            'rng.choice([list("aab"), list("a")])',
            "students can see",
        ),
        ("label == one", "label != one", "the right answer `as_means` fails"),
        ("labels.count(label), len(labels))", "1, len(labels))", "the notebook's solution fails"),
        ('for label in "ab"', "for label in labels", "`two_classes_assumed` passes the visible check"),
        ("count / len(set(labels))", "count", '`not_divided` is taken for "divided by classes"'),
        ("return Counter(labels)\n", "return Countr(labels)\n", "raises NameError"),
        ("helpers=[tokenize]", "helpers=[len]", "not a named function of course_lib"),
        ("dict(p_double=Fraction(1, 36))", "dict(p=1)", "sets `p`, which is not asked for"),
        (
            "@pencil(points=1)",
            "@pencil(points=1)\ndef coin():\n    return dict(p=1)\n@pencil(points=1)",
            "no test cell",
        ),
    ],
)
def test_a_faulty_declaration_is_explained(toy, old, new, message):
    edit(toy.tests(TOY), old, new)
    with pytest.raises(CourseError, match=message):
        Lesson.read(toy, TOY).prove()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('award(\\"dice\\")', 'award(\\"die\\")', "does not declare"),
        ("ONE = 1", "from math import pi as shares", "would replace the student's answer"),
        ("p_double = 1 / 6", "p_double = ONE / 6", "raised NameError"),
        ('"cells"', "cells", "not a readable notebook"),
    ],
)
def test_a_faulty_notebook_is_explained(toy, old, new, message):
    edit(toy.solution(TOY), old, new)
    with pytest.raises(CourseError, match=message):
        Lesson.read(toy, TOY).prove()
