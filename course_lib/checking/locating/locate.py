"""The stand-in's reply to a request for the line and the steps."""

import time
from collections.abc import Mapping

from course_lib.checking import conditions
from course_lib.checking.locating.own_code import cells_as_typed
from course_lib.checking.locating.runs import Runs
from course_lib.checking.locating.sandbox import OutOfReach, Sandbox, random_state_kept
from course_lib.checking.locating.search import Search
from course_lib.checking.locating.steps import Player
from course_lib.checking.plain import Json
from course_lib.checking.spec import Spec


def locate(namespace: Mapping[str, object], spec: Spec, request: Json) -> Json:
    """`failing` are the cases that the answer itself failed, from the one shown, or None if it had to be stopped.

    `cells` are the texts to look in for the answer. Without them, it is in a notebook, where the steps are wanted too.
    """
    start, failing = time.perf_counter(), request["failing"]
    with conditions.quiet(), random_state_kept():
        try:
            sandbox = Sandbox(namespace, spec.name, request["cells"] or cells_as_typed(), spec.helpers)
            runs = Runs(sandbox, spec, request["seconds"])
        except OutOfReach:
            return {}
        if failing is None:
            failing = [case for case in runs.failing if runs.before[case].kind == "ran away"]
        elif sorted(failing) != sorted(runs.failing) and not sandbox.lacks:
            return {}  # The copy is not true to the answer, which may draw random numbers or remember earlier calls.
        if not failing:
            return {}
        steps = [] if request["cells"] or sandbox.lacks else Player(runs, failing[0]).steps()
        found = Search(runs, request["seconds"] - (time.perf_counter() - start)).finding(request["is_named"])
    reply = {"steps": steps, "case": failing[0]}
    if found:
        lines = [source.line(number, sandbox.cell) for source, number in found.lines]
        reply |= {"lines": lines, "why": found.why, "repair": found.repair}
    return reply
