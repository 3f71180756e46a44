"""The stand-in's reply to a request for the line and the steps."""

import time
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout

from course_lib.checking import conditions
from course_lib.checking.calling import Printed
from course_lib.checking.locating.own_code import cells_as_typed
from course_lib.checking.locating.runs import Runs
from course_lib.checking.locating.sandbox import OutOfReach, Sandbox, random_state_kept
from course_lib.checking.locating.search import Search
from course_lib.checking.locating.steps import Player
from course_lib.checking.plain import Json, as_typed, decode_answer
from course_lib.checking.spec import Spec


def locate(namespace: Mapping[str, object], spec: Spec, request: Json) -> Json:
    """`failing` are the cases that the answer itself failed, from the one shown, or None if it had to be stopped.

    `shown` is the result or the error that the card shows. `cells` are the texts to look in for the answer. Without
    them, it is in a notebook, where the steps are wanted too.
    """
    start, failing = time.perf_counter(), request["failing"]
    with conditions.quiet(), random_state_kept(), redirect_stdout(Printed()), redirect_stderr(Printed()):
        try:
            sandbox = Sandbox(namespace, spec.name, request["cells"] or cells_as_typed(), spec.helpers)
            runs = Runs(sandbox, spec, request["seconds"])
        except OutOfReach:
            return {}
        endless = [case for case in runs.failing if runs.before[case].kind == "ran away"]
        if failing is None:
            failing = endless
        elif not sandbox.lacks and (endless or sorted(failing) != sorted(runs.failing)):
            return {}  # The copy is not true to the answer.
        if not failing:
            return {}
        result = runs.before[failing[0]].result
        rows = [f"{result.get('error')}:", as_typed(decode_answer(result.get("value")))]
        is_alike = not request["shown"] or request["shown"].startswith(rows[0]) or request["shown"] == rows[1]
        if not is_alike and not sandbox.lacks and not request["is_named"]:
            return {}  # It draws random numbers, or a constant has been given another value since its cell ran.
        reply = {
            "case": failing[0],
            "steps": Player(runs, failing[0]).steps() if is_alike and not request["cells"] else [],
        }
        seconds = request["seconds"] - (time.perf_counter() - start)
        if found := Search(runs, seconds, request["is_named"]).finding():
            lines = [source.line(number, sandbox.cell) for source, number in found.lines]
            reply |= {"lines": lines, "why": found.why, "repair": found.repair}
    return reply
