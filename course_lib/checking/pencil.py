"""Pencil answers. The check file holds digests, so opening it does not show them (guessing would still find them)."""

import hashlib
import math
from collections.abc import Callable
from typing import Any

from course_lib.checking.compare import is_number
from course_lib.checking.diagnoses import Diagnosis
from course_lib.checking.spec import Case, Spec

FIGURES = 3


def _digest(variable: str, form: str) -> str:
    return hashlib.sha256(f"{variable}={form}".encode(errors="replace")).hexdigest()[:12]


def _rounded(number: Any, figures: int) -> str:
    return f"{float(number) + 0.0:.{figures - 1}e}"


def digests(variable: str, value: Any, figures: int = FIGURES) -> list[str]:
    """The digests of what may be written for `value`: a count exactly, another number rounded either way."""
    if isinstance(value, str):
        forms = {value.strip().casefold()}
    elif isinstance(value, int):
        forms = {str(int(value))}
    else:
        forms = {_rounded(float(value) * nudge, figures) for nudge in (1 - 5e-4, 1, 1 + 5e-4)}
    return sorted(_digest(variable, form) for form in forms)


def matches(variable: str, received: Any, accepted: list[str], figures: int = FIGURES) -> bool:
    if isinstance(received, str):
        forms = [received.strip().casefold()]
    elif is_number(received) and abs(received) < 1e300:
        forms = [_rounded(received, figures)] + ([str(int(received))] if received == int(received) else [])
    else:
        return False
    return any(_digest(variable, form) in accepted for form in forms)


_SLIPS: list[tuple[str, Callable[[float], float], str]] = [
    ("percentage", lambda x: x / 100, "That is a percentage. Give a proportion, so 0.25 and not 25."),
    ("sign", lambda x: -x, "The size is right, but look at the sign."),
    ("upside down", lambda x: 1 / x, "The fraction is upside down."),
    ("log for probability", math.exp, "That is the logarithm of what is asked for."),
    ("probability for log", math.log, "The logarithm of that is asked for."),
]


def diagnose(spec: Spec, wrong: list[Case], values: dict[str, Any]) -> Diagnosis | None:
    """A hint for the first wrong blank, from the known mistake that explains it and most of the others."""
    variable, expected = wrong[0].group, wrong[0].expected
    received = values[variable]
    explained = [
        {
            case.group
            for case, result in zip(spec.cases, mistake.results)
            if result and case in wrong and matches(case.group, values[case.group], result["value"])
        }
        for mistake in spec.mistakes
    ]
    candidates = [pair for pair in zip(explained, spec.mistakes) if variable in pair[0]]
    if candidates:
        _, mistake = max(candidates, key=lambda pair: (len(pair[0]), -sum(map(bool, pair[1].results))))
        return Diagnosis(mistake.name, mistake.hint)
    if expected["kind"] == "text":
        return None if isinstance(received, str) else Diagnosis("wrong type or shape", "Give a word here, in quotes.")
    if not is_number(received):
        hint = "Give one number, such as `0.375`, `3 / 8` or `Fraction(3, 8)`: no quotes, and a point, not a comma."
        return Diagnosis("wrong type or shape", hint)
    if matches(variable, received, expected["near"], FIGURES - 1):
        hint = "That is close. Round nothing on the way, and give a fraction or at least three significant figures."
        return Diagnosis("rounding", hint, certain=False)
    for name, undo, hint in _SLIPS:
        try:
            if matches(variable, undo(float(received)), expected["right"]):
                return Diagnosis(name, hint)
        except (ArithmeticError, ValueError):
            continue
    return None
