"""An exercise as its author declares it. docs/authoring.md shows it at work."""

import ast
import inspect
import textwrap
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, ClassVar

from bayescamp.errors import CourseError
from course_lib.checking.plain import Json
from course_lib.checking.spec import EXAMPLES, Mistake, Spec

Function = Callable[..., Any]
Draw = Callable[[Random], dict[str, Any]]
Namespace = dict[str, object]


@dataclass(eq=False)
class Exercise(ABC):
    """One graded exercise. Each kind is a subclass in `kinds/`, with a decorator that makes it."""

    is_a_form: ClassVar[bool] = False  # whether students get the answer's variables to fill in, rather than a stub

    reference: Function
    points: float
    examples: list[dict[str, Any]] = field(default_factory=list, init=False)
    groups: dict[str, Draw] = field(default_factory=dict, init=False)
    mistakes: list[Function] = field(default_factory=list, init=False)
    right_answers: list[Function] = field(default_factory=list, init=False)

    @abstractmethod
    def compile(self, seed: str | None = None) -> Spec:
        """The exercise as data: its visible check, or with a `seed` its hidden test."""

    @abstractmethod
    def problems(self, solution: Namespace, seed: str) -> list[str]:
        """Why the exercise would not mark fairly. `solution` holds the names that the solved notebook defines."""

    def answer_cell(self, function: Function) -> str:
        """One of the declared mistakes or right answers, as a student's answer cell would hold it.

        Unless a kind does otherwise, this is the function under the exercise's name, after whatever it uses from its
        module, so that the cell runs by itself.
        """
        parts: dict[str, str] = {}
        definition = _definition(self, function, self.name, parts)
        imports = [part for part in parts.values() if not part.startswith("def ")]
        helpers = [part for part in parts.values() if part.startswith("def ")]
        return "\n\n\n".join(filter(None, ["\n".join(imports), *helpers, definition]))

    def __post_init__(self) -> None:
        if isinstance(self.points, bool) or not isinstance(self.points, int | float) or not self.points > 0:
            raise self.error(f"its points must be a number above 0, not {self.points!r}")

    @property
    def name(self) -> str:
        return self.reference.__name__

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    def error(self, problem: str) -> CourseError:
        return CourseError(f"Exercise `{self.name}`: {problem}.")

    def raised(self, who: str, error: Exception) -> CourseError:
        """The error for declared code that has crashed, with the line of the declarations at which it did."""
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "autograde_tests" in frame.filename]
        where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        return self.error(f"{who} raised {type(error).__name__}: {error}{where}")

    def example(self, *arguments: Any, **named: Any) -> None:
        """Add a call that is small enough to check by hand. A failing example is shown before any other case."""
        try:
            self.examples.append(dict(inspect.signature(self.reference).bind(*arguments, **named).arguments))
        except TypeError as error:
            raise self.error(f"an example does not fit its parameters ({error})") from None

    def cases(self, group: str) -> Callable[[Draw], Draw]:
        """Add a group of cases: a function from a `random.Random` to one call's arguments, by name."""
        if not isinstance(group, str) or group in self.groups or group == EXAMPLES:
            raise self.error(f'each group needs a name of its own, as in @{self.name}.cases("typical")')

        def add(draw: Draw) -> Draw:
            self.groups[group] = draw
            return draw

        return add

    def mistake(self, function: Function) -> Function:
        """Add a wrong answer that students write. Its name names the mistake, and its docstring is the hint."""
        if not inspect.getdoc(function):
            raise self.error(f"the mistake `{function.__name__}` needs a docstring, which is the student's hint")
        self.mistakes.append(function)
        return function

    def right(self, function: Function) -> Function:
        """Add a right answer, written differently from the notebook's, that must pass too."""
        self.right_answers.append(function)
        return function


def mistake_name(mistake: Function) -> str:
    return mistake.__name__.strip("_").replace("_", " ")


def as_data(mistake: Function, results: list[Json]) -> Mistake:
    """A declared mistake as a spec holds it: its name, its docstring as the hint, and what it gives on each case."""
    return Mistake(mistake_name(mistake), " ".join((inspect.getdoc(mistake) or "").split()), results)


def _definition(exercise: Exercise, function: Function, name: str, parts: dict[str, str]) -> str:
    """The function's source under `name`. `parts` gains a statement for each name that it takes from its module."""
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    if not isinstance(node, ast.FunctionDef):
        raise exercise.error("its mistakes and right answers, and their helpers, must be written with `def`")
    node.name, node.decorator_list = name, []
    if ast.get_docstring(node) and len(node.body) > 1:
        del node.body[0]
    names = [part for part in ast.walk(node) if isinstance(part, ast.Name | ast.arg)]
    local = {part.arg if isinstance(part, ast.arg) else part.id for part in names if not _is_read(part)}
    for used in dict.fromkeys(part.id for part in names if isinstance(part, ast.Name)):
        if used in function.__globals__ and used not in local and used not in parts:
            parts[used] = ""  # Reserve the name first, since a helper may call itself.
            parts[used] = _provide(exercise, used, function.__globals__[used], parts)
    return ast.unparse(node)


def _is_read(node: ast.Name | ast.arg) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)


def _provide(exercise: Exercise, name: str, value: Any, parts: dict[str, str]) -> str:
    """The statement that gives `name` its value."""
    if isinstance(value, Exercise):
        raise exercise.error(f"a mistake or right answer uses the exercise `{name}`. Write it as a student would")
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + (f" as {name}" if name != value.__name__ else "")
    module = getattr(value, "__module__", None) or ""
    if inspect.isfunction(value) and module.startswith("autograde_tests"):
        return _definition(exercise, value, name, parts)
    if callable(value) and module:
        return f"from {module} import {value.__name__}" + (f" as {name}" if name != value.__name__ else "")
    return f"{name} = {value!r}"
