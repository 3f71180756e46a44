"""Prove that an exercise marks fairly: right answers pass, and each mistake is caught and named."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from bayescamp.authoring.declarations.compile import compile_exercise
from bayescamp.authoring.declarations.exercise import Exercise, Function, title_of
from bayescamp.authoring.declarations.student_source import answer_cell
from course_lib.checking.calling import answer
from course_lib.checking.cards import verdict_card
from course_lib.checking.plain import Json
from course_lib.checking.spec import Spec
from course_lib.checking.verdict import Verdict, judge

SEEDS = 20
FEWEST_MISTAKES = 3
FEWEST_RIGHT_ANSWERS = 2

Namespace = dict[str, Any]


def prove(exercise: Exercise, solution: Namespace, seed: str, seeds: int = SEEDS) -> list[str]:
    """What is wrong with the exercise, in words. `solution` holds the names that the solved notebook defines."""
    visible, hidden = compile_exercise(exercise), compile_exercise(exercise, seed)
    if exercise.challenge:  # each run takes seconds, and its test texts differ little from seed to seed
        seeds, visible = 0, hidden
    problems = [
        *_enough_declared(exercise),
        *_right_answers_pass(exercise, solution, hidden, seeds),
        *(problem for mistake in exercise.mistakes for problem in _is_named(exercise, mistake, visible, hidden)),
        *_table_earns_nothing(visible, hidden),
    ]
    return [str(exercise.error(problem)) for problem in problems]


def _verdict(spec: Spec, namespace: Namespace) -> Verdict:
    def stand_in(request: Json) -> Json:  # through text, as between two processes
        return json.loads(json.dumps(partial(answer, namespace)(json.loads(json.dumps(request)))))

    return judge(spec, stand_in)


def _run(exercise: Exercise, function: Function) -> Namespace:
    namespace: Namespace = {"__name__": "__main__"}
    try:
        exec(answer_cell(exercise, function), namespace)
    except (NameError, SyntaxError, ImportError) as error:
        raise exercise.error(
            f"`{function.__name__}` does not run by itself, as a student's cell must: {error}"
        ) from None
    return namespace


def _enough_declared(exercise: Exercise) -> Iterator[str]:
    if exercise.is_pencil:
        return
    if len(exercise.mistakes) < FEWEST_MISTAKES:
        yield f"it needs {FEWEST_MISTAKES} or more mistakes, and has {len(exercise.mistakes)}"
    if len(exercise.right_answers) < FEWEST_RIGHT_ANSWERS:
        yield (
            f"it needs {FEWEST_RIGHT_ANSWERS} or more right answers (@{exercise.name}.right), and has"
            f" {len(exercise.right_answers)}"
        )


def _right_answers_pass(exercise: Exercise, solution: Namespace, hidden: Spec, seeds: int) -> Iterator[str]:
    answers = [("the notebook's solution", solution)]
    answers += [(f"the right answer `{right.__name__}`", _run(exercise, right)) for right in exercise.right_answers]
    specs = [hidden] + [compile_exercise(exercise, f"proof {n}", with_mistakes=False) for n in range(seeds)]
    for who, namespace in answers:
        verdicts = (_verdict(spec, namespace) for spec in specs)
        if failure := next((verdict for verdict in verdicts if verdict.status != "passed"), None):
            yield f"{who} fails:\n{verdict_card(failure).text.removesuffix('.')}"


def _is_named(exercise: Exercise, mistake: Function, visible: Spec, hidden: Spec) -> Iterator[str]:
    namespace, name = _run(exercise, mistake), mistake.__name__
    if [title_of(other) for other in exercise.mistakes].count(title_of(mistake)) > 1:
        yield f"two mistakes are called `{name}`"
    for spec in [hidden] if visible is hidden else [visible, hidden]:
        verdict = _verdict(spec, namespace)
        if verdict.status == "passed":
            yield f"the mistake `{name}` passes the visible check. Add an example that it gets wrong"
        elif verdict.mistake != title_of(mistake) or not verdict.certain:
            taken_for = f'is taken for "{verdict.mistake}"' if verdict.mistake else "is not recognized"
            yield f"the mistake `{name}` {taken_for}. Add an example that tells it apart, or remove it"
        elif verdict.evidence.get("Raised", "").startswith("NameError"):
            yield f"the mistake `{name}` raises {verdict.evidence['Raised']}"
        else:
            continue
        return


def _table_earns_nothing(visible: Spec, hidden: Spec) -> Iterator[str]:
    """The hidden cases of each group must go beyond those that students can read."""
    known = [case.arguments for case in visible.cases]
    for group in [] if hidden.pencil or hidden.challenge else hidden.groups:
        if all(case.arguments in known for case in hidden.cases if case.group == group):
            yield f'the group "{group}" has only cases that students can see. Draw from more possibilities'
