"""A declared function or class, as a student's cell would hold it: under the exercise's name, and able to run alone."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Callable, Collection
from types import ModuleType
from typing import Any, cast

from course_lib.checking.plain import as_typed, is_table

_Definition = ast.FunctionDef | ast.ClassDef
_DECLARES = re.compile(r"\b(exercise|repair|challenge)\(|\.(mistake|right|faulty)$")
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"


class NotStudentCode(Exception):
    """Why declared code cannot stand in a cell."""


class StudentCode:
    """`preamble` has a statement for each name that the code takes from its module, but for those that are `given`."""

    def __init__(self, declared: Callable[..., Any], name: str, given: Collection[str]) -> None:
        self.declared, self.name, self.given = declared, name, given
        self._parts: dict[str, str] = {}
        self.definition = self._definition(declared, name)
        values = [part for part in self._parts.values() if not part.startswith(("def ", "class ", "@"))]
        self.preamble = ["\n".join(values)] * bool(values) + [one for one in self._parts.values() if one not in values]

    def as_answer(self) -> str:
        """Without the docstring, which may be a hint."""
        return "\n\n\n".join([*self.preamble, self.definition])

    def as_written(self) -> str:
        """With the author's layout, comments and docstring."""
        return "\n\n\n".join([*self.preamble, self._written()])

    def as_solution(self) -> str | None:
        """With markers around each function's body. None if it has helpers, which students would then be given."""
        if not all(part.startswith(("import ", "from ")) and "\n" not in part for part in self._parts.values()):
            return None
        lines, node = self._written().split("\n"), ast.parse(self._written()).body[0]
        functions = node.body if isinstance(node, ast.ClassDef) else [node]
        for function in reversed([one for one in functions if isinstance(one, ast.FunctionDef)]):
            body = function.body[bool(ast.get_docstring(function)) :]
            if not body or body[0].lineno == function.lineno:
                return None
            start, margin = body[0].lineno - 1, " " * body[0].col_offset
            while lines[start - 1].lstrip().startswith("#"):
                start -= 1
            lines[start : function.end_lineno] = [margin + BEGIN, *lines[start : function.end_lineno], margin + END]
        return "\n\n\n".join([*self.preamble, "\n".join(lines)])

    def _written(self) -> str:
        source = textwrap.dedent(inspect.getsource(self.declared))
        node = cast(_Definition, ast.parse(source).body[0])
        text = "\n".join(source.rstrip().split("\n")[[*_own_decorators(node), node][0].lineno - 1 :])
        return re.sub(rf"(?<![\w.]){node.name}(?=\(|:$)", self.name, text, count=node.name == "_", flags=re.MULTILINE)

    def _definition(self, declared: Callable[..., Any], name: str) -> str:
        node = ast.parse(textwrap.dedent(inspect.getsource(declared))).body[0]
        if not isinstance(node, _Definition):
            raise NotStudentCode("its mistakes and right answers, and their helpers, must be written with `def`")
        node.name, node.decorator_list = name, _own_decorators(node)
        for at, base in enumerate(getattr(node, "bases", [])):  # A mistake may change one method of the reference.
            if isinstance(base, ast.Name) and base.id == self.name:
                base.id = "_Base"
                self._parts[base.id] = self._definition(cast(type, declared).__bases__[at], base.id)
        if ast.get_docstring(node) and len(node.body) > 1:
            del node.body[0]
        module = vars(inspect.getmodule(declared)) if inspect.isclass(declared) else declared.__globals__
        names = [part for part in ast.walk(node) if isinstance(part, ast.Name | ast.arg)]
        local = {part.arg if isinstance(part, ast.arg) else part.id for part in names if not _is_read(part)}
        for part in names:
            if not isinstance(part, ast.Name) or (used := part.id) in local or used in self.given:
                continue
            if used in (declared.__name__, name, self.name):
                part.id = name if used == declared.__name__ != self.name else used
            elif used in module and used not in self._parts:
                self._parts[used] = ""  # Reserve the name first, since helpers may call each other.
                statement = self._provide(used, module[used])
                del self._parts[used]  # It goes after whatever it needs in turn.
                self._parts[used] = statement
        return ast.unparse(node)

    def _provide(self, name: str, value: Any) -> str:
        """The statement that gives `name` its value."""
        if isinstance(value, ModuleType):
            return f"import {value.__name__}" + (f" as {name}" if name != value.__name__ else "")
        module = getattr(value, "__module__", None) or ""
        if module.startswith("bayescamp."):
            raise NotStudentCode(f"it uses the exercise `{name}`. Name that in `builds_on`, or do without it")
        if (inspect.isfunction(value) or inspect.isclass(value)) and module.startswith("autograde_tests"):
            return self._definition(value, name)
        if callable(value) and module:
            return f"from {module} import {value.__name__}" + (f" as {name}" if name != value.__name__ else "")
        if is_table(value):
            return f"import pandas as pd\n{name} = {as_typed(value, sys.maxsize)}"
        return "import re\n" * isinstance(value, re.Pattern) + f"{name} = {value!r}"


def _own_decorators(node: _Definition) -> list[ast.expr]:
    """Those below the last one that declares it, such as `dataclass`."""
    ours = [at for at, one in enumerate(node.decorator_list, 1) if _DECLARES.search(ast.unparse(one))]
    return node.decorator_list[max(ours, default=0) :]


def _is_read(node: ast.Name | ast.arg) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
