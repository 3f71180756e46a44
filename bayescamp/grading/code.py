"""What can be told of a cell's code without running it."""

import ast
import builtins
import re
import warnings
from functools import lru_cache

from bayescamp.lessons.cells import bound_names

_IPYTHON_LINE = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_LOOKS_BOUND = re.compile(r"^(?:def +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_LONGEST = 200_000  # the parser runs in the grader's process, and can be made to use much memory


def _parse(source: str) -> ast.Module | None:
    for text in (source, _IPYTHON_LINE.sub(r"\1pass", source)) if len(source) < _LONGEST else ():
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def is_valid(source: str) -> bool:
    return _parse(source) is not None


@lru_cache(maxsize=1000)
def names_bound(source: str) -> frozenset[str]:
    """The names that the cell gives a value to, as far as can be seen even if it has a syntax error."""
    if (tree := _parse(source)) is not None:
        return frozenset(bound_names(tree))
    return frozenset(one or other for one, other in _LOOKS_BOUND.findall(source))


def names_left_open(blank: str) -> frozenset[str]:
    """What a blank answer cell asks for: its functions and classes, and the variables that it sets to `...`."""
    return frozenset(map("".join, re.findall(r"^(?:def|class) (\w+)|^(\w+) = \.\.\.", blank, re.MULTILINE)))


def modules_imported(source: str) -> set[str]:
    found = set()
    for node in (_parse(source) or ast.Module([], [])).body:
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            found |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return found


def definitions_only(source: str) -> str:
    """The cell's imports, definitions and simple assignments: what is worth keeping of one that cannot finish."""
    statements = (_parse(source) or ast.Module([], [])).body
    try:
        return "\n".join(ast.unparse(node) for node in statements if isinstance(node, _DEFINITIONS) or _is_simple(node))
    except RecursionError:
        return ""


def definitions_apart(source: str) -> str:
    """The cell's definitions, each tried by itself, so that one that fails does not take the others with it."""
    statements = (_parse(definitions_only(source)) or ast.Module([], [])).body
    passing = ast.ExceptHandler(None, None, [ast.Pass()])
    return "\n".join(ast.unparse(ast.Try([node], [passing], [], [])) for node in statements)


def unshadowing(sources: list[str], functions: set[str]) -> str:
    """Code that brings back what these cells hid: a builtin after `sum = 0`, a function after `f = f(x)`."""
    hidden = frozenset().union(*map(names_bound, sources)) & vars(builtins).keys() - functions
    lines = [f"globals().pop({name!r}, None)" for name in sorted(hidden) if not name.startswith("_")]
    defined: dict[str, str] = {}
    replaced = set()
    for source in sources:
        for node in (_parse(source) or ast.Module([], [])).body:
            match node:
                case ast.FunctionDef(name) if name in functions:
                    defined[name] = ast.get_source_segment(source, node) or ""
                    replaced.discard(name)
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(called))) if name == called:
                    replaced.add(name)
    return "\n".join(lines + [definition for name, definition in defined.items() if name in replaced])


def _is_simple(node: ast.stmt) -> bool:
    """An assignment with no loop in it, and no call but those that write a number or a constant."""
    harmless = re.compile(r"Fraction|(math|np)\.(log|exp|sqrt)|re\.compile|set|frozenset|float")
    return isinstance(node, ast.Assign) and not any(
        isinstance(part, ast.comprehension)
        or (isinstance(part, ast.Call) and not harmless.fullmatch(ast.unparse(part.func)))
        for part in ast.walk(node)
    )
