"""`@exercise` on a class. A case uses the exercise as it would the class, and the calls that it makes are recorded."""

import ast
import inspect
from dataclasses import dataclass, replace
from textwrap import dedent
from typing import Any, NoReturn, cast

from bayescamp.authoring.declarations.exercise import Function
from bayescamp.authoring.kinds.function_exercise import FunctionExercise, is_running, running
from course_lib.checking.kinds.class_spec import OPERATIONS, ClassSpec, Script, perform
from course_lib.checking.kinds.function_spec import FunctionSpec
from course_lib.checking.plain import Json, decode_argument, encode_argument
from course_lib.checking.spec import EXAMPLES


class Recording:
    """Stands for an object. Each call, and each attribute that is read, is noted and gives the recording again."""

    def __init__(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        vars(self)["_calls"] = [["__init__", None, {}]]
        self(*arguments, **named)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(f"a case cannot use {name}")
        self._calls.append([name, None, {}])
        return self

    def __call__(self, *arguments: Any, **named: Any) -> "Recording":
        if self._calls[-1][1] is not None:
            self._calls.append(["__call__", None, {}])
        # A copy, since the case may go on to change its own list.
        self._calls[-1][1:] = decode_argument(encode_argument([list(arguments), named]))
        return self

    def __bool__(self) -> NoReturn:
        raise TypeError("a case only records its calls, so it cannot use their results")

    __iter__ = __bool__


def _recorded(operation: str) -> Function:
    def record(recording: Recording, *arguments: Any) -> Any:
        recording._calls.append([operation, None, {}])
        recording(*arguments)
        return {"__len__": 0, "__str__": "", "__contains__": False}.get(operation, recording)  # as Python insists

    return record


for _operation in OPERATIONS:
    setattr(Recording, _operation, _recorded(_operation))


@dataclass(eq=False)
class ClassExercise(FunctionExercise):
    """In the declarations its name stands for the class too: in its own methods, and as a base for a mistake."""

    spec_class = ClassSpec

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.reference(*arguments, **named) if is_running.get() else Recording(arguments, named)

    def __getattr__(self, name: str) -> Any:
        if not is_running.get():
            raise AttributeError(f"the exercise has no `{name}`. In a case, make an object first, with brackets")
        return getattr(self.reference, name)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, cast(type, self.reference))

    def __mro_entries__(self, _: object) -> tuple[Function]:
        return (self.reference,)

    @property
    def parameters(self) -> list[str]:
        return []

    def example(self, *arguments: Any, **named: Any) -> None:
        self.examples.append(arguments[0] if len(arguments) == 1 else None)

    def arguments_of(self, group: str, drawn: Any) -> list[Any]:
        """The calls, up to any that raises. One that gives the object, or never gives anything, is not judged."""
        if not isinstance(drawn, Recording):
            raise self.error(
                f'a case of "{group}" must make an object, call its methods and give that object, as in'
                f" {self.name}(…).fit(…).predict(…)"
            )
        calls, made = [], None
        for method, arguments, named in drawn._calls:
            calls.append([method, arguments, named, False])
            arguments, named = decode_argument(encode_argument([arguments, named]))
            try:
                with running():
                    if made is None:
                        result = made = self.reference(*arguments, **named)
                    else:
                        result = perform(made, method, arguments, named)
            except Exception:
                return calls  # The caller meets the same error, and knows whether it is expected.
            calls[-1][3] = result is not made and (result is not None or arguments is None or _has_result(made, method))
        if not any(call[3] for call in calls) and group != EXAMPLES:  # An example may only be meant not to raise.
            raise self.error(f'a case of "{group}" tests nothing. End it with a call that returns a result')
        return calls

    def outcome(self, function: Function, arguments: list[Json]) -> Json:
        return super().outcome(Script(function, self.terms.tables), arguments)

    def alone(self, seed: str | None) -> FunctionSpec:
        spec = super().alone(seed)
        every_call = list(range(max(len(case.arguments) for case in spec.cases)))
        return replace(spec, may_change=every_call if self.given.get("may_change") else [])


def _has_result(made: object, method: str) -> bool:
    """Whether the method's code can return a value, so that None from it is an answer too."""
    function = getattr(type(made), method, None)
    if not inspect.isfunction(function) or "autograde_tests" not in function.__module__:
        return False
    returns = [
        node for node in ast.walk(ast.parse(dedent(inspect.getsource(function)))) if isinstance(node, ast.Return)
    ]
    return any(node.value and ast.unparse(node.value) not in ("None", "self") for node in returns)
