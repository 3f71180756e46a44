"""The terms on which a function or class is judged: as an author gives them, and as a spec holds them."""

import inspect
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypedDict

from bayescamp.authoring.declarations.exercise import Function
from course_lib.checking.plain import helper_name
from course_lib.checking.spec import Case
from course_lib.checking.tables import ANY_ORDER, BY_LABEL, IN_ORDER

if TYPE_CHECKING:
    from bayescamp.authoring.kinds.function_exercise import FunctionExercise

_PROPERTIES = "course_lib.checking.properties."


class TermsGiven(TypedDict, total=False):
    helpers: Sequence[Function]  # functions of course_lib that an answer may call
    libraries: Sequence[str]  # packages that it may call, such as "sklearn"
    builds_on: Mapping[Any, Function]  # earlier exercises, each with the function of course_lib that can replace it
    may_change: Sequence[str] | bool  # the parameters whose values it may alter
    raises: type[Exception] | Sequence[type[Exception]]  # what it must raise wherever the reference does
    accept: Function | None  # a property from `course_lib.checking.properties`, where many answers are right
    ordered: bool  # whether a table's rows must come in the reference's order
    relative: float
    absolute: float | None


class Terms:
    """The given terms, checked."""

    def __init__(self, exercise: "FunctionExercise", given: TermsGiven) -> None:
        self._exercise, self._given, known = exercise, given, list(TermsGiven.__annotations__)
        if unknown := [term for term in given if term not in known]:
            meant = get_close_matches(unknown[0], known, 1) or known
            raise exercise.error(f"it has no term `{unknown[0]}`. Did you mean `{'`, `'.join(meant)}`")
        self.relative, self.absolute = given.get("relative", 1e-7), given.get("absolute")
        self.tables = BY_LABEL if "ordered" not in given else IN_ORDER if given["ordered"] else ANY_ORDER
        self.libraries = sorted(map(self._library, _several(given.get("libraries", ()))))
        self.raises = tuple(_several(given.get("raises", ())))
        if not all(inspect.isclass(kind) and issubclass(kind, Exception) for kind in self.raises):
            raise exercise.error("`raises` takes classes of exception, as in raises=ValueError")
        self.builds_on = self._earlier(given.get("builds_on", {}))
        self.accept = self._property(given.get("accept"))

    @property
    def may_change(self) -> list[int]:
        allowed, parameters = self._given.get("may_change", ()), self._exercise.parameters
        names = parameters * allowed if isinstance(allowed, bool) else _several(allowed)
        if unknown := set(names) - set(parameters):
            raise self._exercise.error(
                f"`may_change` names `{min(unknown)}`, which is none of its parameters. For a class, give True"
            )
        return sorted(map(parameters.index, names))

    def helpers(self, cases: list[Case]) -> list[str]:
        """Those that were given, and those that the cases pass as arguments."""
        passed = [one["$helper"] for case in cases for one in case.arguments if type(one) is dict and "$helper" in one]
        return sorted({*map(self._helper, _several(self._given.get("helpers", ()))), *passed})

    def _helper(self, function: Function) -> str:
        try:
            return helper_name(function)
        except TypeError as error:
            raise self._exercise.error(f"a helper cannot be offered: {error}") from None

    def _library(self, library: Any) -> str:
        name = str(getattr(library, "__name__", library)).replace("scikit-learn", "sklearn")
        if not name.isidentifier() or not find_spec(name):
            raise self._exercise.error(f'`libraries` takes whole, installed packages such as "sklearn", not "{name}"')
        return name

    def _earlier(self, given: Mapping[Any, Function]) -> dict["FunctionExercise", str]:
        """With those that they build on in turn, from the first."""
        if not isinstance(given, Mapping) or not all(isinstance(getattr(one, "terms", None), Terms) for one in given):
            raise self._exercise.error(
                "`builds_on` takes a dict from exercises that are declared above it to functions of course_lib, as in"
                " builds_on={tokens_of: text.tokenize}"
            )
        found: dict[FunctionExercise, str] = {}
        for earlier, function in given.items():
            found |= earlier.terms.builds_on | {earlier: self._helper(function)}
        return found

    def _property(self, accept: Function | None) -> str | None:
        if accept is None:
            return None
        module = getattr(accept, "__module__", "")
        if not module.startswith(_PROPERTIES):
            raise self._exercise.error(f"`accept` must come from {_PROPERTIES[:-1]}, where the visible check finds it")
        return f"{module.removeprefix(_PROPERTIES)}.{accept.__name__}"


def _several(value: Any) -> list[Any]:
    """One value stands for a list of one."""
    return list(value) if isinstance(value, list | tuple | set) else [value]
