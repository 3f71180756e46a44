"""`@repair`: a faulty function to mend. It is declared like any function, with the code that students start from."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Unpack, cast

from bayescamp.authoring.declarations import proof
from bayescamp.authoring.declarations.exercise import Function, Namespace
from bayescamp.authoring.kinds.function_exercise import FunctionExercise
from bayescamp.authoring.kinds.function_terms import TermsGiven
from course_lib.checking.kinds.function_spec import FunctionSpec
from course_lib.checking.kinds.repair_spec import RepairSpec
from course_lib.checking.spec import Mistake
from course_lib.checking.verdict import DID_NOT_FINISH
from course_lib.checking.watchdog import judge_in_time

_STILL_THERE = (
    "the fault is still there",
    "Your change makes no difference: every result is what it was. Follow the call above, and find the first value that"
    " is not what you would get by hand.",
)


def repair(*, points: float, **terms: Unpack[TermsGiven]) -> Callable[[Function], "RepairExercise"]:
    """Declare a function to mend. The decorated function is the right one, and `.faulty` adds what students get."""
    return lambda reference: RepairExercise(reference, points, terms)


@dataclass(eq=False)
class RepairExercise(FunctionExercise):
    spec_class = RepairSpec

    _faulty: Function | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if inspect.isclass(self.reference):
            raise self.error("only a function can be given to repair")

    def faulty(self, function: Function) -> Function:
        """Add the function that students get, with its comments and docstring, under the exercise's name."""
        self._faulty = function
        return function

    @property
    def _given_function(self) -> Function:
        if self._faulty is None:
            raise self.error(f"it needs the code that students start from, under @{self.name}.faulty")
        return self._faulty

    def starter(self) -> str:
        return self.student_code(self._given_function).as_written()

    @cached_property
    def _working(self) -> list[str]:
        """The groups that the starter passes. They are found as a student's check finds them, on the visible cases."""
        spec = replace(cast(RepairSpec, super().alone(None)), builds_on=self.earlier(None), starter=self.starter())
        verdict = judge_in_time(spec, proof.run_cell(self, self._given_function, spec.starter))
        if verdict.mistake == DID_NOT_FINISH:
            raise self.error("its faulty function does not finish. Give it a fault that shows in its results")
        failing = {spec.cases[at].group for at in verdict.failing}
        if not verdict.failing and verdict.status != "passed":
            raise self.error(f"its faulty function cannot be judged. {verdict.summary.removesuffix('.')}")
        if not failing & set(spec.groups):
            raise self.error("its faulty function passes every group. Add a group of cases that shows the fault")
        return [group for group in spec.groups if group not in failing]

    def alone(self, seed: str | None) -> FunctionSpec:
        spec, working = cast(RepairSpec, super().alone(seed)), self._working
        as_given = Mistake(*_STILL_THERE, self.results(spec, self._given_function))
        return replace(spec, starter=self.starter(), working=working, mistakes=[as_given])

    def _problems(self, solution: Namespace, seed: str) -> list[str]:
        spec = self.compile(seed)
        failing = [case.group for case, result in zip(spec.cases, spec.mistakes[0].results) if result]
        return super()._problems(solution, seed) + [
            f'its faulty function passes the visible cases of "{group}" and fails hidden ones. Make every case of that'
            " group show the fault, or none"
            for group in self._working
            if group in failing
        ]
