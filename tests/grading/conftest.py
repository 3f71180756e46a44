import pickle
from dataclasses import replace

import pytest
from support.courses import TOY, solved

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.grading.job import grade_submission
from bayescamp.grading.limits import Limits
from bayescamp.grading.plan import Submission
from bayescamp.grading.planning import make_plan
from bayescamp.notebook_files import notebook_text


class Grader:
    """Runs single jobs on the toy lesson, with a short time limit."""

    def __init__(self, course):
        self.course = course
        self.plan = replace(
            make_plan(Lesson.read(course, TOY), False), limits=Limits(cell_seconds=2, memory_megabytes=400)
        )

    def notebook(self, **answers):
        return solved(self.course, **answers)

    def __call__(self, work, all_cells=False, **limits):
        files = work if "cells" not in work else {f"{TOY}.ipynb": notebook_text(work).encode()}
        plan = replace(self.plan, all_cells=all_cells, limits=replace(self.plan.limits, **limits))
        result = grade_submission(pickle.dumps(plan), Submission(files))
        assert not result.try_again, result.failure
        result.scores = {name: result.scores[f"{name}_test"] for name in plan.specs if result.scores}
        return result


@pytest.fixture(scope="session")
def grader(_toy_original):
    return Grader(_toy_original)
