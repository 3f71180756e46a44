"""The kinds of exercise, as they are asked and judged. No code outside a kind's class asks which kind it has.

A new kind is a subclass of `Spec` in a module here, added to `KINDS`, with its partner in `bayescamp.authoring.kinds`.
"""

from collections.abc import Mapping

from course_lib.checking.kinds.choice_spec import ChoiceSpec
from course_lib.checking.kinds.class_spec import ClassSpec
from course_lib.checking.kinds.function_spec import FunctionSpec
from course_lib.checking.kinds.open_spec import OpenSpec
from course_lib.checking.kinds.pencil_spec import PencilSpec
from course_lib.checking.kinds.repair_spec import RepairSpec
from course_lib.checking.plain import Json
from course_lib.checking.spec import Spec

KINDS: dict[str, type[Spec]] = {
    spec.kind: spec for spec in (FunctionSpec, ClassSpec, RepairSpec, PencilSpec, ChoiceSpec, OpenSpec)
}


def spec_of(entry: Json) -> Spec:
    """The exercise that `Spec.to_json` stored."""
    for kind in KINDS.values():
        if kind.is_stored_as(entry):
            return kind.from_json(entry)
    raise NotImplementedError(f"an exercise of the kind {entry['kind']!r}")


def answer(namespace: Mapping[str, object], request: Json) -> Json:
    """The stand-in that sits beside the student's code. A grader in another process reaches it through a pipe."""
    return KINDS[request["kind"]].reply(namespace, request)
