"""One answer put through an exercise's cases: the stand-in's reply, with each result found right or wrong."""

import importlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from course_lib.checking.compare import Flaw, difference
from course_lib.checking.plain import Json, decode_answer, decode_argument
from course_lib.checking.spec import EXAMPLES, Case, Spec


def flaw_of(spec: Spec, case: Case, result: Json) -> Flaw | None:
    """What is wrong with the value or error of one call."""
    if case.raises:
        return None if case.raises in result.get("is_a", ()) else Flaw("", expected=f"raises {case.raises}")
    if "error" in result:
        return Flaw("")
    if spec.accept is None and result["value"] == case.expected:
        return None
    received = decode_answer(result["value"])
    if spec.accept is None:
        return difference(case.value, received, spec.tolerance)
    module, _, name = spec.accept.rpartition(".")
    accept = getattr(importlib.import_module(f"course_lib.checking.properties.{module}"), name)
    arguments = dict(zip(spec.parameters, map(decode_argument, case.arguments)))
    return accept(arguments, case.value, received, spec.tolerance)


def same_result(spec: Spec, one: Json, other: Json) -> bool:
    """Whether two calls ended alike: in the same kind of error, or with the same value."""
    if "error" in one or "error" in other:
        return one.get("error") == other.get("error")
    first, second = one["value"], other["value"]
    return first == second or difference(decode_answer(first), decode_answer(second), spec.tolerance) is None


@dataclass(frozen=True)
class Call:
    """One case and what the student's function did with it."""

    index: int
    case: Case
    result: Json
    flaw: Flaw | None

    @property
    def failed(self) -> bool:
        return self.flaw is not None or "changed" in self.result

    @cached_property
    def received(self) -> Any:
        return decode_answer(self.result.get("value"))


class Trial:
    """All the calls, and the failing ones from the smallest input to the largest."""

    def __init__(self, spec: Spec, reply: Json) -> None:
        self.spec, self.reply = spec, reply
        *results, self.repeat = reply["results"]
        pairs = enumerate(zip(spec.cases, results, strict=True))
        self.calls = [Call(index, case, result, flaw_of(spec, case, result)) for index, (case, result) in pairs]
        self.failures = sorted((call for call in self.calls if call.failed), key=_size)


def _size(call: Call) -> tuple[bool, int]:
    """Orders failures by size, but with the author's examples first: those are made to be checked by hand."""
    return call.case.group != EXAMPLES, len(repr(call.case.arguments))
