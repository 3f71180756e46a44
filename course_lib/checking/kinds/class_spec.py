"""A class to write: each case makes one object, and calls its methods one after another."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from course_lib.checking.calling import Answer, LibraryWatch, call_once
from course_lib.checking.compare import difference
from course_lib.checking.kinds.function_spec import FunctionSpec, typed_call
from course_lib.checking.plain import Json, as_typed, decode_answer, decode_argument, encode_answer
from course_lib.checking.spec import Case, Spec, StandIn
from course_lib.checking.trial import Call
from course_lib.checking.verdict import Verdict

# Each operation that a case may use on an object besides its methods: what carries it out, and how it is written.
OPERATIONS: dict[str, tuple[Callable[..., Any], str]] = {
    "__len__": (len, "len(it)"),
    "__str__": (str, "str(it)"),
    "__contains__": (operator.contains, "{} in it"),
    "__getitem__": (operator.getitem, "it[{}]"),
    "__setitem__": (operator.setitem, "it[{}] = {}"),
    "__setattr__": (setattr, "setattr(it, {}, {})"),
}


def perform(made: object, method: str, arguments: list[Any] | None, named: dict[str, Any]) -> Any:
    """Without `arguments`, this only reads an attribute."""
    if arguments is None:
        return getattr(made, method)
    return (
        OPERATIONS[method][0](made, *arguments) if method in OPERATIONS else getattr(made, method)(*arguments, **named)
    )


class Script:
    """Plays calls on a new object of a class. Each is `[method, arguments, named arguments, is its result judged]`.

    The first call makes the object.
    """

    def __init__(self, made_by: Answer, tables: str) -> None:
        self.made_by, self.tables, self.reached = made_by, tables, 0
        # A card's row "At" is the last line that ran with these globals.
        methods = [one for kind in getattr(made_by, "__mro__", ()) for one in vars(kind).values()]
        self.__globals__ = next((one.__globals__ for one in methods if hasattr(one, "__globals__")), None)

    def __call__(self, *calls: list[Any]) -> list[Any]:
        """What each call gave, as it was at that moment. None where the result is not judged."""
        self.reached, results = 0, list[Any]([None])
        made = self.made_by(*calls[0][1], **calls[0][2])
        for self.reached, (method, arguments, named, is_judged) in enumerate(calls[1:], 1):
            result = perform(made, method, arguments, named)
            results.append(decode_answer(encode_answer(result, self.tables)) if is_judged else None)
        return results


class ClassSpec(FunctionSpec):
    """A case's arguments are the calls of a `Script`, and its expected value is the list of their results."""

    kind = "class"
    is_named_in_file = True

    @staticmethod
    def call(function: Answer, arguments: list[Json], watch: LibraryWatch | None, request: Json) -> Json:
        script = Script(function, request["tables"])
        result = call_once(script, arguments, watch, request["may_change"], request["tables"])
        # Only the last call may be expected to raise.
        return result | {"reached": script.reached} | ({"is_a": []} if script.reached < len(arguments) - 1 else {})

    def evidence(self, call: Call) -> dict[str, str]:
        """The calls up to the first that went wrong, and what came of that one."""
        case, result, flaw = call.case, call.result, call.flaw
        last = len(case.arguments) - 1
        if "error" in result:
            last = int(result["reached"])
        elif not case.raises:
            pairs = enumerate(zip(case.value, call.received, strict=True))
            last, flaw = next(
                ((at, one) for at, pair in pairs if (one := difference(*pair, self.tolerance))), (last, None)
            )
        is_due = last == len(case.arguments) - 1 if case.raises else case.arguments[last][3]
        shown = Case(case.group, case.arguments[: last + 1], case.expected if case.raises else case.expected[last])
        result = result if "error" in result else result | {"value": result["value"][last]}
        rows = super().evidence(replace(call, case=shown, result=result, flaw=flaw))
        if not is_due and "error" in result:
            return rows | {"Expected": "no error"}
        return {label: row for label, row in rows.items() if is_due or label not in ("Expected", "Received")}

    def as_call(self, case: Case) -> str:
        first, *others = map(decode_argument, case.arguments)
        lines = [f"it = {typed_call(self.name, first[1], first[2])}"]
        for method, arguments, named, _ in others:
            if method in OPERATIONS:
                lines.append(OPERATIONS[method][1].format(*map(as_typed, arguments)))
            else:
                lines.append(f"it.{method}" if arguments is None else typed_call(f"it.{method}", arguments, named))
        return "\n".join(lines)

    def argument_name(self, case: Case, position: int) -> str:
        return f"an argument of `{case.arguments[position][0]}`"

    def locate(self, verdict: Verdict, ask: StandIn, seconds: float, cells: Sequence[str] = ()) -> Verdict:
        """The search copies functions only."""
        return Spec.locate(self, verdict, ask, seconds, cells)
