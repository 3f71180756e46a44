"""A made-up class of any size, for the benchmarks and the tests that need one."""

from collections.abc import Iterator
from functools import cache
from random import Random

from nbformat import NotebookNode

from bayescamp.authoring.lessons.build import Lesson
from bayescamp.authoring.samples import filled_in, solved_cells
from bayescamp.notebook_files import read_notebook

SLIPS = {
    " + ": " - ",
    " - ": " + ",
    " / ": " * ",
    " == ": " != ",
    "max(": "min(",
    "math.log(": "math.exp(",
    " += ": " = ",
}


def varied_class(lesson: Lesson, size: int, seed: int = 0) -> Iterator[NotebookNode]:
    """Submissions that all differ. Most answers are right, in one way or another; some are mistakes, a few blank."""
    handout, solved = read_notebook(lesson.handout), solved_cells(lesson)
    rng, written = Random(seed), cache(lambda exercise, function: exercise.answer_cell(function))
    for number in range(size):
        answers = dict(solved)
        for exercise in lesson.exercises:
            choices = rng.choices([[], exercise.right_answers, exercise.mistakes, None], weights=[4, 3, 2, 1])[0]
            if choices is None:
                del answers[exercise.name]
            else:
                answer = written(exercise, rng.choice(choices)) if choices else solved[exercise.name]
                answers[exercise.name] = f"{answer}\n# sample {number}"
        yield filled_in(handout, answers)


def half_wrong_class(lesson: Lesson, size: int, seed: int = 0) -> Iterator[NotebookNode]:
    """Half of the answers are the solution with a slip in it. No two have the same text, so no search is reused."""
    handout, solved, rng = read_notebook(lesson.handout), solved_cells(lesson), Random(seed)
    for number in range(size):
        answers = dict(solved)
        for exercise in lesson.exercises:
            source = solved[exercise.name].replace("):\n", f"):  # sample {number}\n", 1)
            code_starts = source.rfind('"""')
            places = [
                (old, at) for old in SLIPS for at in range(code_starts, len(source)) if source.startswith(old, at)
            ]
            if places and rng.random() < 0.5:
                old, at = rng.choice(places)
                answers[exercise.name] = source[:at] + SLIPS[old] + source[at + len(old) :]
        yield filled_in(handout, answers)
