"""Running copies of an answer on the visible cases, and telling how near each comes to being right."""

import time
import traceback
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any, Literal, NamedTuple

from course_lib.checking.calling import altered_arguments, raised
from course_lib.checking.compare import difference, kind_of
from course_lib.checking.locating.guards import Runaway
from course_lib.checking.locating.own_code import Source
from course_lib.checking.locating.sandbox import OutOfReach, Sandbox
from course_lib.checking.plain import Json, Plain, decode_answer, decode_argument, encode_answer
from course_lib.checking.spec import Spec
from course_lib.checking.trial import flaw_of, same_result

_MOST_FUEL = 20_000


class Outcome(NamedTuple):
    """`result` is the `value` or `error` of the call, and `place` the line at which it raised or ran away."""

    kind: Literal["passed", "wrong", "changed an argument", "raised", "ran away"]
    result: Json
    place: tuple[Source, int] | None = None

    @property
    def passed(self) -> bool:
        return self.kind == "passed"


class Runs:
    """`before` has the outcome of each case without any edit. `failing` and `passing` go from small to large."""

    def __init__(self, sandbox: Sandbox, spec: Spec, seconds: float) -> None:
        self.sandbox, self.spec = sandbox, spec
        self.cases = range(len(spec.cases))
        self._fuel = [_MOST_FUEL] * len(spec.cases)
        self.before: list[Outcome] = []
        deadline = time.perf_counter() + seconds
        for case, outcome in zip(self.cases, self.outcomes(sandbox.compiled({}), self.cases)):
            if time.perf_counter() > deadline:
                raise OutOfReach
            self.before.append(outcome)
            used = 0 if outcome.kind == "ran away" else _MOST_FUEL - sandbox.guards.fuel
            self._fuel[case] = _fuel_for(spec.cases[case].arguments, used)
        by_size = sorted(self.cases, key=self._fuel.__getitem__)
        self.passing = [case for case in by_size if self.before[case].passed]
        self.failing = [case for case in by_size if not self.before[case].passed]
        self._order = self.failing + self.passing

    def arguments(self, case: int) -> list[Any]:
        """Fresh arguments for a call, which also gets its fuel."""
        self.sandbox.guards.fuel = self._fuel[case]
        return [decode_argument(one) for one in self.spec.cases[case].arguments]

    def outcomes(self, code: list[CodeType], cases: Iterable[int]) -> Iterator[Outcome]:
        function = None
        for case in cases:
            try:
                arguments = self.arguments(case)
                function = function or self.sandbox.function(code)
                outcome = self._judged(case, function(*arguments), arguments)
            except (Exception, SystemExit, Runaway) as error:
                frames = traceback.walk_tb(error.__traceback__)
                places = [(source, line) for frame, line in frames if (source := self.sandbox.source_of(frame.f_code))]
                outcome = Outcome("ran away" if isinstance(error, Runaway) else "raised", raised(error), *places[-1:])
                if not flaw_of(self.spec, self.spec.cases[case], outcome.result):
                    outcome = Outcome("passed", outcome.result)
            yield outcome

    def _judged(self, index: int, value: object, arguments: list[Any]) -> Outcome:
        case = self.spec.cases[index]
        result = {"value": encode_answer(self.sandbox.guards.weighed(value), self.spec.tables)}
        if flaw_of(self.spec, case, result):
            return Outcome("wrong", result)
        is_changed = altered_arguments(arguments, case.arguments, self.spec.may_change)
        return Outcome("changed an argument" if is_changed else "passed", result)

    def first_failure(self, code: list[CodeType]) -> tuple[int, Outcome] | None:
        """The case that fails goes to the front, since it is likely to fail the next edit too."""
        for case, outcome in zip(self._order, self.outcomes(code, self._order)):
            if not outcome.passed:
                self._order.insert(0, self._order.pop(self._order.index(case)))
                return case, outcome
        return None

    def is_new_crash(self, case: int, outcome: Outcome) -> bool:
        """Whether a call that returned now crashes, or one that crashed does so sooner."""
        was = self.before[case]
        if outcome.place is None or outcome == was:
            return False
        return was.place is None or (outcome.place[0] is was.place[0] and outcome.place[1] <= was.place[1])

    def nearness(self, outcomes: list[Outcome]) -> float:
        """From 0 where every case crashes to 1 where every case passes."""
        total = 0.0
        for case, outcome in zip(self.spec.cases, outcomes):
            if outcome.passed:
                total += 1
            elif "value" in outcome.result:
                total += self._likeness(case.value, decode_answer(outcome.result["value"])) / 2
        return total / len(outcomes)

    def _likeness(self, expected: Plain, received: Plain) -> float:
        if difference(expected, received, self.spec.tolerance) is None:
            return 1
        if isinstance(expected, dict) and isinstance(received, dict):
            pairs = [(value, received[key]) for key, value in expected.items() if key in received]
        elif isinstance(expected, list | tuple) and isinstance(received, list | tuple):
            pairs = list(zip(expected, received))
        else:
            return 0.3 if kind_of(expected) == kind_of(received) else 0.1
        return 0.2 + 0.8 * sum(self._likeness(*pair) for pair in pairs) / max(len(expected), len(received))

    def is_known_mistake(self, outcomes: list[Outcome]) -> bool:
        """Whether these are the results of a declared mistake, and too varied to be so by chance."""
        values = {repr(outcome.result["value"]) for outcome in outcomes if "value" in outcome.result}
        return len(values) > len(outcomes) / 2 and any(
            all(
                same_result(self.spec, result, outcome.result) if result else outcome.passed
                for result, outcome in zip(mistake.results, outcomes)
            )
            for mistake in self.spec.mistakes
        )


def _fuel_for(arguments: list[Json], used: int) -> int:
    """A mended answer may need more turns than one that stopped early, but not many more than its input has parts."""
    counts = sum(abs(argument) for argument in arguments if type(argument) is int)
    return min(_MOST_FUEL, 100 + 3 * used + 2 * len(repr(arguments)) + 20 * counts)
