"""What a student's function can reach besides its arguments: variables, helpers, defaults, and all that those hold."""

import dis
import gc
import itertools
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from course_lib.checking import supplied
from course_lib.checking.plain import is_a

_MOST_MEMBERS = 500
# The objects of other libraries are not looked into: a logger, for one, leads to everything in the kernel.
_HOLDS_DATA = {"builtins", "collections", "functools", "types", "course_lib", "numpy", "pandas", "scipy", "sklearn"}


class Held(NamedTuple):
    """An object, the variable that leads to it, and the size and a sample of its own items or keys."""

    value: Any
    variable: str
    size: int
    sample: list[Any]


def global_names(code: CodeType) -> set[str]:
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return names.union(*(global_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def all_names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(all_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def is_text(value: Any) -> bool:
    """Whether this is a sentence or more, rather than a word, a phrase or a label."""
    return isinstance(value, str) and value.count(" ", 0, 200) >= 5


def _has_text(key: Any) -> bool:
    return any(map(_has_text, key)) if isinstance(key, tuple) else is_text(key)


def reached_by(function: Any, name: str) -> dict[int, Held]:
    """Everything that the function can reach, by id. Of a large collection only a sample is followed."""
    found: dict[int, Held] = {}
    waiting = deque([(name, function)])
    while waiting:
        variable, value = waiting.popleft()
        if id(value) not in found and not _is_scalar(value):
            size, sample = _items(value)
            found[id(value)] = Held(value, variable, size, sample)
            waiting.extend((variable, part) for part in _contents(value, sample))
            if isinstance(value, FunctionType) and is_own(value.__globals__):
                waiting.extend(_variables(value))
    return found


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | bytes | int | float | None) or is_a(value, "numpy", "generic")


def _items(value: Any) -> tuple[int, list[Any]]:
    items: Iterable[Any]
    if is_a(value, "numpy", "ndarray"):
        size, items = value.size, value.flat if value.dtype.kind in "OU" else ()
    elif isinstance(value, list | tuple | set | frozenset | dict | deque):
        size, items = len(value), value
    else:
        return 0, []
    return size, list(itertools.islice(items, 0, None, size // _MOST_MEMBERS + 1))


def _contents(value: Any, sample: list[Any]) -> list[Any]:
    """What the object holds."""
    if isinstance(value, dict):  # Entries whose keys are whole texts are skipped: they are a cache, not a corpus.
        keys = [] if "__builtins__" in value else [key for key in sample if not _has_text(key)]
        return [*keys, *(dict.get(value, key) for key in keys)]
    if sample or isinstance(value, ModuleType) or supplied.is_corpus(value):
        return sample  # A corpus need not be searched, since it raises an audit event when its texts are read.
    if isinstance(value, FunctionType):
        return [value.__closure__, value.__defaults__, value.__kwdefaults__]
    if isinstance(value, type):
        return [*vars(value).values(), *value.__bases__] if _is_own_class(value) else []
    if hasattr(type(value), "cache_info"):
        return [getattr(value, "__wrapped__", None)]
    holds_data = str(type(value).__module__).partition(".")[0] in _HOLDS_DATA or _is_own_class(type(value))
    return gc.get_referents(value) if holds_data else []


def _variables(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """The variables that the code names, in its own namespace and in the student's own modules."""
    namespace, names = function.__globals__, sorted(all_names(function.__code__))
    used = {name: namespace.get(name) for name in sorted(global_names(function.__code__))}
    yield from used.items()
    for module in [*used.values(), *map(sys.modules.get, names)]:
        if isinstance(module, ModuleType) and "__file__" in vars(module) and is_own(vars(module)):
            yield from ((name, vars(module).get(name)) for name in names)


def is_own(namespace: Mapping[str, Any]) -> bool:
    """Whether these are the globals of the notebook or of a module beside it, rather than of a library."""
    package = str(namespace.get("__name__")).partition(".")[0]
    installed = package in sys.stdlib_module_names or "-packages" in str(namespace.get("__file__"))
    return package == "__main__" or not (installed or package == "course_lib")


def _is_own_class(cls: type) -> bool:
    return cls.__module__ in sys.modules and is_own(vars(sys.modules[cls.__module__]))
