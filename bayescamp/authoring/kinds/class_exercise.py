"""`@exercise` on a class. A case uses the exercise as it would the class, and the calls that it makes are recorded."""

from dataclasses import dataclass, replace
from typing import Any

from bayescamp.authoring.declarations.exercise import Function
from bayescamp.authoring.kinds.function_exercise import FunctionExercise
from course_lib.checking.kinds.class_spec import ClassSpec, Script
from course_lib.checking.kinds.function_spec import FunctionSpec
from course_lib.checking.plain import Json, decode_argument, encode_answer, encode_argument


class Recording:
    """Stands for an object. Each call, and each attribute that is read, is noted and gives the recording again."""

    def __init__(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        self._calls: list[list[Any]] = [["__init__", None, {}]]
        self(*arguments, **named)

    def __getattr__(self, name: str) -> "Recording":
        if name.startswith("__"):
            raise AttributeError(name)
        self._calls.append([name, None, {}])
        return self

    def __call__(self, *arguments: Any, **named: Any) -> "Recording":
        if self._calls[-1][1] is not None:
            self._calls.append(["__call__", None, {}])
        # A copy, since the case may go on to change its own list.
        self._calls[-1][1:] = decode_argument(encode_argument([list(arguments), named]))
        return self


@dataclass(eq=False)
class ClassExercise(FunctionExercise):
    spec_class = ClassSpec

    def __call__(self, *arguments: Any, **named: Any) -> Recording:
        return Recording(arguments, named)

    @property
    def parameters(self) -> list[str]:
        return []

    def example(self, *arguments: Any, **named: Any) -> None:
        self.examples.append(arguments[0] if len(arguments) == 1 else None)

    def arguments_of(self, group: str, drawn: Any) -> list[Any]:
        """The calls, up to any that raises. A result is judged unless the reference gives None or the object itself."""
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
                if made is None:
                    result = made = self.reference(*arguments, **named)
                else:
                    result = getattr(made, method) if arguments is None else getattr(made, method)(*arguments, **named)
            except Exception:
                return calls  # The caller meets the same error, and knows whether it is expected.
            calls[-1][3] = result is not None and result is not made
        if not any(call[3] for call in calls):
            raise self.error(f'a case of "{group}" tests nothing. End it with a call that returns a result')
        return calls

    def outcome(self, function: Function, arguments: list[Json]) -> Json:
        script = Script(function, self.terms.tables)
        return encode_answer(script(*map(decode_argument, arguments)), self.terms.tables)

    def alone(self, seed: str | None) -> FunctionSpec:
        spec = super().alone(seed)
        every_call = list(range(max(len(case.arguments) for case in spec.cases)))
        return replace(spec, may_change=every_call if self.given.get("may_change") else [])
