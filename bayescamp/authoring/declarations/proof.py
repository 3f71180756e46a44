"""The steps by which an exercise is proved to mark fairly: right answers pass, and each mistake is caught and named.

Each step yields a sentence for every problem that it finds. A kind's `problems` chooses its steps.
"""

import json
from collections.abc import Iterator

from bayescamp.authoring.declarations.exercise import Exercise, Function, Namespace, mistake_name
from course_lib.checking.cards import verdict_card
from course_lib.checking.kinds import answer
from course_lib.checking.spec import Spec
from course_lib.checking.verdict import Verdict, judge

FEWEST_MISTAKES = 3
FEWEST_RIGHT_ANSWERS = 2


def more_to_declare(exercise: Exercise) -> list[str]:
    """Advice rather than problems: without these, an exercise still marks fairly."""
    wanted = {
        "mistakes, which give students their hints": (FEWEST_MISTAKES, exercise.mistakes),
        "other right answers, which show that the cases are fair": (FEWEST_RIGHT_ANSWERS, exercise.right_answers),
    }
    return [f"{fewest} or more {what}" for what, (fewest, found) in wanted.items() if len(found) < fewest]


def right_answers_pass(exercise: Exercise, solution: Namespace, specs: list[Spec]) -> Iterator[str]:
    answers = [("the notebook's solution", solution)]
    answers += [(f"the right answer `{right.__name__}`", _run(exercise, right)) for right in exercise.right_answers]
    for who, namespace in answers:
        verdicts = (verdict_on(spec, namespace) for spec in specs)
        if failure := next((verdict for verdict in verdicts if verdict.status != "passed"), None):
            way_out = "\nIf you have changed the reference, change its answer cell too, or delete that cell"
            yield f"{who} fails:\n{verdict_card(failure).text.removesuffix('.')}" + way_out * (namespace is solution)


def mistakes_are_named(exercise: Exercise, specs: list[Spec]) -> Iterator[str]:
    names = [mistake_name(mistake) for mistake in exercise.mistakes]
    for mistake in exercise.mistakes:
        if names.count(mistake_name(mistake)) > 1:
            yield f"two mistakes are called `{mistake.__name__}`"
        namespace = _run(exercise, mistake)
        if trouble := next(filter(None, (_misjudged(mistake, verdict_on(spec, namespace)) for spec in specs)), None):
            yield f"the mistake `{mistake.__name__}` {trouble}"


def _misjudged(mistake: Function, verdict: Verdict) -> str | None:
    if verdict.status == "passed":
        return "passes the visible check. Add an example that it gets wrong"
    if verdict.mistake != mistake_name(mistake) or not verdict.certain:
        taken_for = f'is taken for "{verdict.mistake}"' if verdict.mistake else "is not recognized"
        return f"{taken_for}. Add an example that tells it apart, or remove it"
    raised = verdict.evidence.get("Raised", "")
    return f"raises {raised}" if raised.startswith("NameError") else None


def verdict_on(spec: Spec, namespace: Namespace) -> Verdict:
    """Requests and replies pass as text, as they do between two processes."""
    return judge(spec, lambda request: json.loads(json.dumps(answer(namespace, json.loads(json.dumps(request))))))


def _run(exercise: Exercise, function: Function) -> Namespace:
    return run_cell(exercise, function, exercise.answer_cell(function))


def run_cell(exercise: Exercise, function: Function, cell: str) -> Namespace:
    namespace: Namespace = {"__name__": "__main__"}
    try:
        exec(cell, namespace)
    except (NameError, SyntaxError, ImportError) as error:
        raise exercise.error(
            f"`{function.__name__}` does not run by itself, as a student's cell must: {error}"
        ) from None
    return namespace
