"""A declared function, written out as a student's answer cell would hold it."""

import ast
import inspect
import textwrap
from types import ModuleType
from typing import Any

from bayescamp.authoring.declarations.exercise import Exercise, Function


def standalone_source(exercise: Exercise, function: Function) -> str:
    """Source that stands alone: the function under the exercise's name, after whatever it uses from its module."""
    parts: dict[str, str] = {}
    definition = _definition(exercise, function, exercise.name, parts)
    imports = [part for part in parts.values() if not part.startswith("def ")]
    helpers = [part for part in parts.values() if part.startswith("def ")]
    return "\n\n\n".join(filter(None, ["\n".join(imports), *helpers, definition]))


def _definition(exercise: Exercise, function: Function, name: str, parts: dict[str, str]) -> str:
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
