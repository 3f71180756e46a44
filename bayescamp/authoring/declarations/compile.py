"""From a declaration to a `Spec`: draw the cases, work out what is expected, and record what each mistake gives."""

import itertools
import json
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from bayescamp.authoring.declarations.exercise import Exercise, Function, hint_of, title_of
from course_lib.checking import challenge, pencil
from course_lib.checking.compare import Tolerance, is_number, number_pairs
from course_lib.checking.plain import Json, decode_argument, encode_answer, encode_argument, helper_name
from course_lib.checking.spec import EXAMPLES, Case, Challenge, Mistake, Spec
from course_lib.checking.trial import flaw_of

VISIBLE_CASES = 3
HIDDEN_CASES = 7
_MOST_DRAWS = 100
_PROPERTIES = "course_lib.checking.properties."


def compile_exercise(exercise: Exercise, seed: str | None = None, with_mistakes: bool = True) -> Spec:
    """The visible cases, and with a `seed` the hidden ones too.

    The hidden test includes the visible cases, so a mistake that the check catches loses points on every seed.
    """
    if exercise.is_pencil:
        return _compile_pencil(exercise)
    if exercise.challenge:
        return _compile_challenge(exercise, exercise.challenge, seed)
    if not exercise.examples or not exercise.groups:
        raise exercise.error("it needs at least one example and one group of cases")
    cases = [_case(exercise, EXAMPLES, arguments) for arguments in exercise.examples]
    for group in exercise.groups:
        cases += itertools.islice(_draws(exercise, group, "visible"), VISIBLE_CASES)
    tolerance = Tolerance(exercise.relative, _absolute_tolerance(exercise, cases))
    for group in exercise.groups if seed is not None else ():
        cases += _hidden_cases(exercise, group, f"hidden {seed}")
    spec = Spec(
        exercise.name,
        float(exercise.points),
        cases,
        mistakes=[],
        parameters=exercise.parameters,
        helpers=_helpers(exercise, cases),
        accept=_property_name(exercise),
        tolerance=tolerance,
    )
    if not with_mistakes:
        return spec
    known = [Mistake(title_of(wrong), hint_of(wrong), _results(spec, wrong)) for wrong in exercise.mistakes]
    return replace(spec, mistakes=known + list(_swapped_arguments(exercise, spec)))


def _draws(exercise: Exercise, group: str, seed: str) -> Iterator[Case]:
    for number in range(_MOST_DRAWS):
        try:
            arguments = exercise.groups[group](Random(f"{seed}/{exercise.name}/{group}/{number}"))
        except Exception as error:
            raise exercise.error(f'drawing a case of "{group}" raised {_described(error)}') from error
        yield _case(exercise, group, arguments)


def _hidden_cases(exercise: Exercise, group: str, seed: str) -> list[Case]:
    """Draws on until two expected values differ, so that returning a constant never earns a group."""
    cases: list[Case] = []
    for case in _draws(exercise, group, seed):
        differs = bool(cases) and case.expected != cases[0].expected
        if len(cases) < HIDDEN_CASES or differs:
            cases.append(case)
        if len(cases) >= HIDDEN_CASES and any(other.expected != cases[0].expected for other in cases):
            return cases
    raise exercise.error(f'every case of "{group}" expects the same value, so a constant would pass. Mix in others')


def _case(exercise: Exercise, group: str, named: Any) -> Case:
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
        raise exercise.error(f'on a case of "{group}" its reference raised {_described(error)}') from error
    if expected is None or '"$opaque"' in json.dumps(expected):
        raise exercise.error("its reference must return plain data: numbers, strings, lists, dicts, sets or arrays")
    return Case(group, arguments, _stable(expected))


def _described(error: Exception) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "autograde_tests" in frame.filename]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{where}"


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


def _absolute_tolerance(exercise: Exercise, cases: list[Case]) -> float:
    if exercise.absolute is not None:
        return exercise.absolute
    signed = any(number < 0 for case in cases for number, _ in number_pairs(case.value, case.value) or [])
    return 1e-12 if signed else 0.0


def _helpers(exercise: Exercise, cases: list[Case]) -> list[str]:
    passed = [
        value["$helper"] for case in cases for value in case.arguments if type(value) is dict and "$helper" in value
    ]
    try:
        return sorted({*map(helper_name, exercise.helpers), *passed})
    except TypeError as error:
        raise exercise.error(f"a helper cannot be offered: {error}") from None


def _property_name(exercise: Exercise) -> str | None:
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


def _swapped_arguments(exercise: Exercise, spec: Spec) -> Iterator[Mistake]:
    """The mistake that every exercise allows: two arguments of the same type in each other's place."""
    first = [decode_argument(argument) for argument in spec.cases[0].arguments]
    for i, j in itertools.combinations(range(len(first)), 2):
        if type(first[i]) is not type(first[j]) and not (is_number(first[i]) and is_number(first[j])):
            continue

        def swapped(*arguments: Any, i: int = i, j: int = j) -> Any:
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


def _compile_challenge(exercise: Exercise, terms: Challenge, seed: str | None) -> Spec:
    if not exercise.levels or not 0 < exercise.levels[0] <= exercise.levels[-1] < terms.ceiling:
        raise exercise.error(f"its levels must be accuracies between 0 and its ceiling, {terms.ceiling}")
    mistakes = [Mistake(title_of(mistake), hint_of(mistake), []) for mistake in exercise.mistakes]
    if unknown := [mistake.name for mistake in mistakes if mistake.name not in challenge.HINTS]:
        raise exercise.error(f'"{unknown[0]}" must be named after its symptom: {", ".join(challenge.HINTS)}')
    draw = None if seed is None else Random(f"{seed}/{exercise.name}").getrandbits(48)
    cases = [Case(f"{100 * level:g}% or more", [], level) for level in exercise.levels]
    terms = replace(terms, draw=draw)
    return Spec(exercise.name, float(exercise.points), cases, mistakes, parameters=exercise.parameters, challenge=terms)


def pencil_values(exercise: Exercise, function: Function) -> dict[str, Any]:
    """The values that a pencil exercise's reference, or one of its mistakes, gives."""
    try:
        values = function()
    except Exception as error:
        raise exercise.error(f"`{function.__name__}` raised {_described(error)}") from error
    if isinstance(values, dict) and values:
        values = {name: decode_argument(encode_answer(value)) for name, value in values.items()}
        if all(isinstance(value, str) or is_number(value) for value in values.values()):
            return values
    raise exercise.error(f"`{function.__name__}` must return a dict from variable names to numbers or strings")


def _compile_pencil(exercise: Exercise) -> Spec:
    cases = []
    for name, value in pencil_values(exercise, exercise.reference).items():
        near = [] if isinstance(value, str | int) else pencil.digests(name, value, pencil.FIGURES - 1)
        kind = "text" if isinstance(value, str) else "number"
        cases.append(Case(name, [], {"kind": kind, "right": pencil.digests(name, value), "near": near}))
    mistakes = []
    for mistake in exercise.mistakes:
        values = pencil_values(exercise, mistake)
        if unknown := set(values) - {case.group for case in cases}:
            raise exercise.error(f"the mistake `{mistake.__name__}` sets `{min(unknown)}`, which is not asked for")
        results = [
            (
                {"value": pencil.digests(case.group, values[case.group])}
                if case.group in values and not pencil.matches(case.group, values[case.group], case.expected["right"])
                else None
            )
            for case in cases
        ]
        mistakes.append(Mistake(title_of(mistake), hint_of(mistake), results))
    return Spec(exercise.name, float(exercise.points), cases, mistakes, pencil=True)
