"""`grade` reuses a lesson's blank versions only while nothing that they follow from has changed."""

import pytest
from support.courses import TOY, edit

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.authoring.lessons.kept_versions import kept
from bayescamp.course import Course


def test_a_new_course_keeps_what_nbgrader_would_make(stock_copy):
    for name in stock_copy.lessons:
        lesson = Lesson.read(stock_copy, name)
        assert kept(stock_copy, name, lesson.solution) == lesson.versions


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (f"solutions/{TOY}/{TOY}.ipynb", "Shares sum to one.", "They sum to one."),
        (f"autograde_tests/{TOY}.py", "points=3", "points=4"),
        ("nbgrader_config.py", "__file__)", '__file__)\nc.Bayescamp.written_answers = "ungraded"'),
        ("nbgrader_config.py", "__file__)", '__file__)\nc.ClearSolutions.code_stub = {"python": "pass"}'),
        (f".bayescamp-versions/{TOY}.json", "[", "damaged"),
    ],
)
def test_after_any_change_they_are_made_afresh(toy, file, old, new):
    before = Lesson.read(toy, TOY, may_reuse=True)
    assert before.versions == kept(toy, TOY, before.solution)
    edit(toy.root / file, old, new)
    course = Course(toy.root)
    after = Lesson.read(course, TOY, may_reuse=True)
    assert kept(course, TOY, after.solution) is None
    assert after.versions == Lesson.read(course, TOY).versions
