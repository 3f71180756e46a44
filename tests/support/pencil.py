"""Draws of the stock pencil questions, for tests that work each key out again from the question's text alone."""

from functools import cache
from itertools import islice

import pytest

from bayescamp.authoring.declarations.loading import load_exercises
from bayescamp.course import Course

DRAWS = 200


@cache
def stock_exercises():
    course = Course.stock()
    return {name: one for lesson in course.lessons for name, one in load_exercises(course, lesson).items()}


def assert_keys_agree(name, solve):
    """`solve` goes from a question's Markdown to its values, by variable. It is tried on every kind of draw."""
    exercise = stock_exercises()[name]
    draws = [*islice(exercise.fair_draws("a test", for_practice=False), DRAWS)]
    draws += islice(exercise.fair_draws("practice", for_practice=True), 40) if exercise.topic else []
    problems = [problem for _, problem in draws] + [exercise.problem] * bool(exercise.problem)
    assert len({problem._question for problem in problems}) >= DRAWS
    for problem in problems:
        solved = solve(problem._question)
        expected = {
            key: one if isinstance(one, str) else pytest.approx(float(one), 1e-9) for key, one in solved.items()
        }
        found = {key: one if isinstance(one, str) else float(one) for key, one in problem._answers.items()}
        assert found == expected, problem._question
