"""Drawing a function's cases, and what follows from them without being declared."""

import itertools
import json
from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING

from course_lib.checking.compare import is_number, number_pairs
from course_lib.checking.kinds.function_spec import FunctionSpec
from course_lib.checking.plain import Json, decode_argument
from course_lib.checking.spec import Case, HiddenCase, Mistake

if TYPE_CHECKING:
    from bayescamp.authoring.kinds.function_exercise import FunctionExercise

HIDDEN_CASES = 7
_MOST_DRAWS = 100


def data_of(cases: list[Case]) -> Json:
    return [[case.arguments, case.expected] for case in cases]


def has_tables(cases: list[Case]) -> bool:
    text = json.dumps(data_of(cases))
    return '"$table"' in text or '"$frame"' in text


def draws(exercise: "FunctionExercise", group: str, seed: str) -> Iterator[Case]:
    for number in range(_MOST_DRAWS):
        try:
            arguments = exercise.groups[group](Random(f"{seed}/{exercise.name}/{group}/{number}"))
        except Exception as error:
            raise exercise.raised(f'drawing a case of "{group}"', error) from error
        yield exercise.case(group, arguments)


def hidden_cases(exercise: "FunctionExercise", group: str, seed: str) -> list[Case]:
    """Draws on until two expected values differ, so that returning a constant never earns a group."""
    cases: list[Case] = []
    for case in draws(exercise, group, seed):
        differs = bool(cases) and case.expected != cases[0].expected
        if len(cases) < HIDDEN_CASES or differs:
            cases.append(HiddenCase(case.group, case.arguments, case.expected))
        is_varied = any(other.raises or other.expected != cases[0].expected for other in cases)
        if len(cases) >= HIDDEN_CASES and is_varied:
            return cases
    raise exercise.error(f'every case of "{group}" expects the same value, so a constant would pass. Mix in others')


def stable(data: Json) -> Json:
    """Without the last digits, which differ between machines, and without the order of keys, which may too."""
    if isinstance(data, float):
        return float(f"{data:.13g}")
    if isinstance(data, list):
        return [stable(item) for item in data]
    if isinstance(data, dict):
        if "$dict" in data:
            return {"$dict": sorted(stable(data["$dict"]), key=lambda pair: repr(pair[0]))}
        return {key: stable(data[key]) for key in sorted(data)}
    return data


def absolute_tolerance(exercise: "FunctionExercise", cases: list[Case]) -> float:
    if exercise.terms.absolute is not None:
        return exercise.terms.absolute
    signed = any(number < 0 for case in cases for number, _ in number_pairs(case.value, case.value) or [])
    return 1e-12 if signed else 0.0


def swapped_arguments(exercise: "FunctionExercise", spec: FunctionSpec) -> Iterator[Mistake]:
    """The mistake that every exercise allows: two arguments of the same type in each other's place."""
    first = [decode_argument(argument) for _, argument in zip(spec.parameters, spec.cases[0].arguments)]
    for i, j in itertools.combinations(range(len(first)), 2):
        if type(first[i]) is not type(first[j]) and not (is_number(first[i]) and is_number(first[j])):
            continue

        def swapped(*arguments: object, i: int = i, j: int = j) -> object:
            order = list(arguments)
            order[i], order[j] = order[j], order[i]
            return exercise.reference(*order)

        results = exercise.results(spec, swapped)
        if any(results) and not any(result and "error" in result for result in results):
            one, other = spec.parameters[i], spec.parameters[j]
            hint = (
                f"Your result is what comes out with `{one}` and `{other}` in each other's place. Check where each is"
                " used."
            )
            yield Mistake(f"{one} and {other} swapped", hint, results)
