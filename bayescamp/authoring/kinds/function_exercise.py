"""`@exercise`: a function to write. Compiling draws its cases, and records what the reference and the mistakes give."""

import itertools
import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from bayescamp.authoring.declarations import proof
from bayescamp.authoring.declarations.exercise import Exercise, Function, Namespace, as_data
from course_lib.checking.compare import Tolerance, is_number, number_pairs
from course_lib.checking.kinds.function_spec import FunctionSpec
from course_lib.checking.plain import Json, decode_argument, encode_answer, encode_argument, helper_name
from course_lib.checking.spec import EXAMPLES, Case, HiddenCase, Mistake, Spec
from course_lib.checking.trial import flaw_of

VISIBLE_CASES = 3
HIDDEN_CASES = 7
PROOF_SEEDS = 20
_MOST_DRAWS = 100
_PROPERTIES = "course_lib.checking.properties."


def exercise(
    *,
    points: float,
    helpers: Sequence[Function] = (),
    accept: Function | None = None,
    relative: float = 1e-7,
    absolute: float | None = None,
) -> Callable[[Function], Exercise]:
    """Declare a function for the student to write. The decorated function has its name and gives the expected value.

    `helpers` are the functions of course_lib that an answer may call. `accept` is a property from
    `course_lib.checking.properties`, where many answers are right. Numbers must agree to within `relative` or
    `absolute`; unless given, `absolute` is 1e-12 if results can be negative (sums may cancel) and otherwise 0.
    """
    return lambda reference: FunctionExercise(reference, points, helpers, accept, relative, absolute)


@dataclass(eq=False)
class FunctionExercise(Exercise):
    helpers: Sequence[Function]
    accept: Function | None
    relative: float
    absolute: float | None

    def compile(self, seed: str | None = None) -> Spec:
        spec = self._without_mistakes(seed)
        known = [as_data(wrong, _results(spec, wrong)) for wrong in self.mistakes]
        return replace(spec, mistakes=known + list(_swapped_arguments(self, spec)))

    def problems(self, solution: Namespace, seed: str) -> list[str]:
        visible, hidden = self.compile(), self.compile(seed)
        on_other_seeds = [self._without_mistakes(f"proof {number}") for number in range(PROOF_SEEDS)]
        return [
            *proof.enough_declared(self),
            *proof.right_answers_pass(self, solution, [hidden, *on_other_seeds]),
            *proof.mistakes_are_named(self, [visible, hidden]),
            *_table_earns_nothing(visible, hidden),
        ]

    @cached_property
    def _visible_cases(self) -> list[Case]:
        if not self.examples or not self.groups:
            raise self.error("it needs at least one example and one group of cases")
        cases = [_case(self, EXAMPLES, arguments) for arguments in self.examples]
        for group in self.groups:
            cases += itertools.islice(_draws(self, group, "visible"), VISIBLE_CASES)
        return cases

    def _without_mistakes(self, seed: str | None) -> Spec:
        """The hidden test includes the visible cases, so a mistake that the check catches loses points on any seed."""
        cases = list(self._visible_cases)
        tolerance = Tolerance(self.relative, _absolute_tolerance(self, cases))
        for group in self.groups if seed is not None else ():
            cases += _hidden_cases(self, group, f"hidden {seed}")
        return FunctionSpec(
            self.name,
            float(self.points),
            cases,
            mistakes=[],
            parameters=self.parameters,
            helpers=_helpers(self, cases),
            accept=_property_name(self),
            tolerance=tolerance,
        )


def _draws(exercise: FunctionExercise, group: str, seed: str) -> Iterator[Case]:
    for number in range(_MOST_DRAWS):
        try:
            arguments = exercise.groups[group](Random(f"{seed}/{exercise.name}/{group}/{number}"))
        except Exception as error:
            raise exercise.raised(f'drawing a case of "{group}"', error) from error
        yield _case(exercise, group, arguments)


def _hidden_cases(exercise: FunctionExercise, group: str, seed: str) -> list[Case]:
    """Draws on until two expected values differ, so that returning a constant never earns a group."""
    cases: list[Case] = []
    for case in _draws(exercise, group, seed):
        differs = bool(cases) and case.expected != cases[0].expected
        if len(cases) < HIDDEN_CASES or differs:
            cases.append(HiddenCase(case.group, case.arguments, case.expected))
        if len(cases) >= HIDDEN_CASES and any(other.expected != cases[0].expected for other in cases):
            return cases
    raise exercise.error(f'every case of "{group}" expects the same value, so a constant would pass. Mix in others')


def _case(exercise: FunctionExercise, group: str, named: object) -> Case:
    if not isinstance(named, dict) or set(named) != set(exercise.parameters):
        wanted = ", ".join(f"{name}=…" for name in exercise.parameters)
        raise exercise.error(f'a case of "{group}" must give every argument by name: dict({wanted})')
    try:
        arguments = [encode_argument(named[name]) for name in exercise.parameters]
    except TypeError as error:
        raise exercise.error(f'an argument in "{group}" cannot be passed to a student: {error}') from None
    try:
        expected = encode_answer(exercise.reference(*map(decode_argument, arguments)))
    except Exception as error:
        raise exercise.raised(f'on a case of "{group}" its reference', error) from error
    if expected is None or '"$opaque"' in json.dumps(expected):
        raise exercise.error("its reference must return plain data: numbers, strings, lists, dicts, sets or arrays")
    return Case(group, arguments, _stable(expected))


def _stable(data: Json) -> Json:
    """Without the last digits, which differ between machines, and without the order of keys, which may too."""
    if isinstance(data, float):
        return float(f"{data:.13g}")
    if isinstance(data, list):
        return [_stable(item) for item in data]
    if isinstance(data, dict):
        if "$dict" in data:
            return {"$dict": sorted(_stable(data["$dict"]), key=lambda pair: repr(pair[0]))}
        return {key: _stable(data[key]) for key in sorted(data)}
    return data


def _absolute_tolerance(exercise: FunctionExercise, cases: list[Case]) -> float:
    if exercise.absolute is not None:
        return exercise.absolute
    signed = any(number < 0 for case in cases for number, _ in number_pairs(case.value, case.value) or [])
    return 1e-12 if signed else 0.0


def _helpers(exercise: FunctionExercise, cases: list[Case]) -> list[str]:
    passed = [
        value["$helper"] for case in cases for value in case.arguments if type(value) is dict and "$helper" in value
    ]
    try:
        return sorted({*map(helper_name, exercise.helpers), *passed})
    except TypeError as error:
        raise exercise.error(f"a helper cannot be offered: {error}") from None


def _property_name(exercise: FunctionExercise) -> str | None:
    if exercise.accept is None:
        return None
    module = getattr(exercise.accept, "__module__", "")
    if not module.startswith(_PROPERTIES):
        raise exercise.error("`accept` must come from course_lib.checking.properties, where the visible check finds it")
    return f"{module.removeprefix(_PROPERTIES)}.{exercise.accept.__name__}"


def _results(spec: Spec, function: Function) -> list[Json]:
    """What a wrong answer gives on each case, or None where it happens to be right."""
    results = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for case in spec.cases:
            try:
                result = {"value": _stable(encode_answer(function(*map(decode_argument, case.arguments))))}
            except Exception as error:
                result = {"error": type(error).__name__}
            results.append(result if flaw_of(spec, case, result) else None)
    return results


def _swapped_arguments(exercise: FunctionExercise, spec: Spec) -> Iterator[Mistake]:
    """The mistake that every exercise allows: two arguments of the same type in each other's place."""
    first = [decode_argument(argument) for argument in spec.cases[0].arguments]
    for i, j in itertools.combinations(range(len(first)), 2):
        if type(first[i]) is not type(first[j]) and not (is_number(first[i]) and is_number(first[j])):
            continue

        def swapped(*arguments: object, i: int = i, j: int = j) -> object:
            order = list(arguments)
            order[i], order[j] = order[j], order[i]
            return exercise.reference(*order)

        results = _results(spec, swapped)
        if any(results) and not any(result and "error" in result for result in results):
            one, other = spec.parameters[i], spec.parameters[j]
            hint = (
                f"Your result is what comes out with `{one}` and `{other}` in each other's place. Check where each is"
                " used."
            )
            yield Mistake(f"{one} and {other} swapped", hint, results)


def _table_earns_nothing(visible: Spec, hidden: Spec) -> Iterator[str]:
    """The hidden cases of each group must go beyond those that students can read."""
    known = [case.arguments for case in visible.cases]
    for group in hidden.groups:
        if all(case.arguments in known for case in hidden.cases if case.group == group):
            yield f'the group "{group}" has only cases that students can see. Draw from more possibilities'
