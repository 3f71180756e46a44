"""Copies of an answer, edited or not, that run apart from the notebook.

A copy gets the student's helpers as text, copies of their small variables, and modules that only compute. Where the
answer needs anything else, such as a file, a process or an object of the student's own class, there is no sandbox.
"""

import ast
import builtins
import contextlib
import inspect
import io
import math
import pickle
import random
import re
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

from course_lib.checking.locating.guards import GUARDS, Guards, guarded, place_of
from course_lib.checking.locating.own_code import Source, name_of, source_of, top_level
from course_lib.checking.reach import global_names, is_own

# Each node of the student's code that an edit replaces, with what stands there instead. Statements may become several.
Changes = Mapping[ast.AST, Any]

_COMPUTING = re.compile(
    r"_?(builtins|math|re|string|unicodedata|collections|itertools|functools|operator|statistics|fractions|decimal|heapq"
    r"|bisect|copy|copyreg|random|numbers|typing|numpy|scipy|pandas)(\..*)?"
)
_REACHES_OUT = re.compile(
    r"__.*__|(save|load|dump|read_|write|to_(?!numpy|list|dict|frame)|set_|seterr).*|.*(file|memmap|fromtxt|fromregex)"
    r"|open|input|exec|eval|globals|locals|vars|(get|set|del)attr|exit|quit|breakpoint|help|get_ipython|ctypes.*|os|sys"
    r"|plot|hist|io|lib|memoryview|setcontext|getcontext"
)
_UNSUPPORTED = (ast.ClassDef, ast.AsyncFunctionDef, ast.Await)
_MOST_BYTES = 100_000
_MOST_NODES = 3000
_BUILTINS = {name: value for name, value in vars(builtins).items() if not _REACHES_OUT.fullmatch(name)}
_BUILTINS |= {"__import__": __import__, "print": lambda *_, **__: None, "display": lambda *_, **__: None}
MATHS = "<maths>"  # the name under which an edit finds NumPy, or else `math`
FILE = "<copy of "  # begins the file name of a copy's code


class OutOfReach(Exception):
    """The answer cannot be run apart from the notebook."""


def _only_computes(value: object) -> bool:
    """Whether a module, function or class, or the class of any other value, is from a library that only computes."""
    if isinstance(value, ModuleType):
        return _is_computing(value.__name__)
    named: Any = value if inspect.isroutine(value) or isinstance(value, type) else type(value)
    module = getattr(named, "__module__", None) or type(getattr(named, "__self__", named)).__module__
    return _is_computing(f"{module}.{getattr(named, '__name__', '')}")


def _is_bound_to_data(function: object) -> bool:
    """Whether it is a method such as `seen.append` or `rng.random`, through which a copy could change the notebook."""
    owner = getattr(function, "__self__", None)
    generators = [
        getattr(getattr(sys.modules.get(name), "seed", None), "__self__", None) for name in ("random", "numpy.random")
    ]
    return not isinstance(owner, ModuleType | type | str | re.Pattern | None) and all(
        owner is not one for one in generators
    )


def _is_computing(dotted: str) -> bool:
    return bool(_COMPUTING.fullmatch(dotted)) and not any(map(_REACHES_OUT.fullmatch, dotted.split(".")))


class _SmallFile(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > _MOST_BYTES:
            raise OutOfReach
        return super().write(data)


class _Copier(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if not _only_computes(value) or isinstance(value, Iterator):
            raise OutOfReach
        return NotImplemented


def _packed(value: object) -> bytes | None:
    """A small value of ordinary types, in a form from which fresh copies can be made."""
    try:
        _Copier(file := _SmallFile(), protocol=5).dump(value)
    except Exception:
        return None
    return file.getvalue()


class Sandbox:
    """`sources` are the statements that make the answer. `lacks` names the variables that were too large to copy.

    A copy that reads one of those fails, so only an edit that does without it can mend the answer.
    """

    def __init__(self, namespace: Mapping[str, Any], name: str, cells: list[str], helpers: list[str]) -> None:
        self.name, self.guards = name, Guards()
        self.sources: list[Source] = []
        self.shared: dict[str, Any] = {"__builtins__": _BUILTINS, "__name__": "__main__", GUARDS: self.guards}
        self.shared[MATHS] = sys.modules.get("numpy", math)
        self.packed: dict[str, bytes] = {}
        self.lacks: list[str] = []
        self._aliases: dict[str, str] = {}
        self._namespace, self._cells, self._helpers, self._seen = namespace, cells, helpers, set[str]()
        self._gather(name, None)
        if name not in self._aliases:
            raise OutOfReach
        self.cell = next(one.cell for one in self.sources if name_of(one.node) == self._aliases[name])
        self.parents = {
            child: node for one in self.sources for node in ast.walk(one.node) for child in ast.iter_child_nodes(node)
        }
        if len(self.parents) > _MOST_NODES:
            raise OutOfReach
        self._guarded: dict[ast.AST, Any] = {}
        self._code = [self._compiled(one, {}, set()) for one in self.sources]

    def _gather(self, name: str, reader: Source | None) -> None:
        """Find what gives a global name its value."""
        if name in self._seen or name not in self._namespace:
            return
        self._seen.add(name)
        value = self._namespace[name]
        function = getattr(value, "pyfunc", None) or inspect.unwrap(value) if callable(value) else None
        if isinstance(function, FunctionType) and is_own(function.__globals__):
            found = source_of(function.__code__, self._cells)
            if not found or function.__closure__ or function.__globals__ is not self._namespace:
                raise OutOfReach
            if value is not function and not getattr(found[0].node, "decorator_list", None):
                raise OutOfReach  # It was wrapped by some other statement, as in `f = np.vectorize(f)`.
            self._aliases[name] = name_of(found[0].node)
            self._take(found[0])
        elif reader and (constant := _constant(name, reader.cell)):
            self._take(constant)
        elif isinstance(value, ModuleType | type) or inspect.isroutine(value):
            is_offered = f"{getattr(value, '__module__', '')}:{getattr(value, '__name__', '')}" in self._helpers
            if is_offered or (_only_computes(value) and not _is_bound_to_data(value)):
                self.shared[name] = value
            elif name != "display":
                raise OutOfReach
        elif packed := _packed(value):
            self.packed[name] = packed
        elif isinstance(value, list | tuple | dict | set | str) or hasattr(value, "shape"):
            self.lacks.append(name)
        else:
            raise OutOfReach

    def _take(self, source: Source) -> None:
        if not name_of(source.node) or not all(map(self._stays_inside, ast.walk(source.node))):
            raise OutOfReach
        for name in sorted(_globals_read(source.node)):
            if name not in self._namespace and hasattr(builtins, name) and name not in _BUILTINS:
                raise OutOfReach
            self._gather(name, source)
        if all(one.node is not source.node for one in self.sources):
            self.sources.append(source)

    def _stays_inside(self, node: ast.AST) -> bool:
        match node:
            case ast.Attribute(attr=attribute, ctx=use):
                return isinstance(use, ast.Load) and not _REACHES_OUT.fullmatch(attribute)
            case ast.Import(names):
                return all(_is_computing(one.name) for one in names)
            case ast.ImportFrom(module, names):
                return all(
                    _is_computing(f"{module}.{one.name}") or f"{module}:{one.name}" in self._helpers for one in names
                )
        return not isinstance(node, _UNSUPPORTED)

    def compiled(self, changes: Changes) -> list[CodeType]:
        """The code of all the sources, with these changes. Whatever they do not touch is built only once."""
        touched: set[ast.AST] = set()
        for start in changes:
            node: ast.AST | None = start
            while node is not None and node not in touched:
                touched.add(node)
                node = self.parents.get(node)
        pairs = zip(self.sources, self._code)
        return [self._compiled(one, changes, touched) if one.node in touched else code for one, code in pairs]

    def _compiled(self, source: Source, changes: Changes, touched: set[ast.AST]) -> CodeType:
        pending = dict(changes)

        def built(node: Any, near: Any) -> Any:
            if node in pending:  # It is taken out first, since a replacement may hold the node that it replaces.
                new = pending.pop(node)
                return each(new, node) if type(new) is list else built(new, node)
            is_untouched = node not in touched and node in self.parents
            if is_untouched and node in self._guarded:
                return self._guarded[node]
            near = node if hasattr(node, "lineno") else near
            made = type(node)(**vars(node) | place_of(near) if node._attributes else vars(node))
            for field, part in ast.iter_fields(node):
                if _is_node(part):
                    setattr(made, field, built(part, near))
                elif type(part) is list:
                    setattr(made, field, each(part, near))
            made = guarded(made)
            if is_untouched:
                self._guarded[node] = made
            return made

        def each(parts: list[Any], near: Any) -> list[Any]:
            found: list[Any] = []
            for part in parts:
                made = built(part, near) if _is_node(part) else part
                found += made if type(made) is list else [made]
            return found

        module = ast.Module(each([source.node], source.node), [])
        return compile(module, f"{FILE}{self.sources.index(source)}", "exec")

    def function(self, code: list[CodeType]) -> Any:
        """The answer that this code defines, in a namespace of its own."""
        namespace = self.shared | {name: pickle.loads(packed) for name, packed in self.packed.items()}
        for statement in code:
            exec(statement, namespace)
        namespace |= {name: namespace[defined] for name, defined in self._aliases.items()}
        return namespace[self.name]

    def source_of(self, code: CodeType) -> Source | None:
        """The statement that a copy's code came from."""
        return self.sources[int(code.co_filename[len(FILE) :])] if code.co_filename.startswith(FILE) else None


def _is_node(part: object) -> bool:
    """Operators and the like are shared among all trees, and are left as they are."""
    return isinstance(part, ast.AST) and bool(part._fields or part._attributes)


def _globals_read(statement: ast.stmt) -> set[str]:
    code = compile(ast.Module([statement], []), "", "exec")
    return set(code.co_names) | global_names(code)


def _constant(name: str, cell: str) -> Source | None:
    """The one statement of a cell that sets a variable, if no other does anything with it. It can be edited too."""
    outside = [node for node in top_level(cell) if not isinstance(node, ast.FunctionDef)]
    naming = [node for node in outside if any(getattr(part, "id", None) == name for part in ast.walk(node))]
    others_only_read = all(name_of(node) not in ("", name) for node in naming[1:])
    return Source(naming[0], cell) if naming and name_of(naming[0]) == name and others_only_read else None


@contextlib.contextmanager
def random_state_kept() -> Iterator[None]:
    """The shared generators of `random` and NumPy are the only state that a copy can reach."""
    python, numpy = random.getstate(), sys.modules.get("numpy.random")
    state = numpy and numpy.get_state()
    try:
        yield
    finally:
        random.setstate(python)
        if numpy:
            numpy.set_state(state)
