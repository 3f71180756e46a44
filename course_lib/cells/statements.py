"""Cut any text into Python statements, and tell what each defines, reads and changes, without running it.

The text may be a cell with a syntax error in it, or Markdown with a function in the middle. What is not Python becomes
a `broken` statement, and takes nothing else with it.
"""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal

# The parser runs in the grader's own process, so the text and the work spent on it are bounded.
_LONGEST = 200_000
_MOST_ATTEMPTS = 5000

_PROMPT = re.compile(r"^(?:>>> |\.\.\. )|%time(?:it)? (?=\w)", re.MULTILINE)
_RUN = re.compile(r"^%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *$", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)[%!](?![\s=\[]).*", re.MULTILINE)
_ODD_SPACES = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""})
_OPENS_BLOCK = re.compile(r"\s*(def|class|for|while|if|try|with|async)\b")
_STAYS_IN_BLOCK = re.compile(r"\s*(#|$|(else|elif|except|finally)\b)")
_NOT_BRACKETS = re.compile(r"""('{3}|"{3})(?s:.*?)\1|('(?!'')|"(?!""))(?:\\.|[^\\\n])*?\2|#.*""")
_WRITES_MODULE = re.compile(r"\s*%%(?:write)?file +(\w+\.py)\s")
_LOOKS_BOUND = re.compile(r"^(?:def +(\w+)|(\w+) *=(?!=))", re.MULTILINE)
_CHANGING_METHOD = re.compile("fit|pop|setdefault")  # these change their object although their result is used
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)

Names = frozenset[str]
Kind = Literal["function", "import", "data", "inert", "broken"]


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement. A `function` defines something to call; `data` is any other that does something."""

    text: str
    kind: Kind
    binds: Names = frozenset()
    reads: Names = frozenset()  # as the statement runs
    reads_later: Names = frozenset()  # when what it defines is called
    changes: Names = frozenset()
    changes_later: Names = frozenset()
    calls: Names = frozenset()
    dotted: Names = frozenset()  # the names that stand before a dot
    module: str = ""
    is_stub: bool = False  # `x = ...`, a function that is empty or can only raise, or a class of such
    is_open: bool = False  # a block that indented lines in another cell could continue


@lru_cache(maxsize=1000)
def statements(source: str) -> tuple[Statement, ...]:
    if len(source) > _LONGEST:
        return (_broken(source),)
    if written := _WRITES_MODULE.match(source):
        return (Statement(source, "data", frozenset([written[1]])),)
    source = _RUN.sub(r"from \1 import *", _PROMPT.sub("", source))
    if tree := _parse(source):
        return tuple(_each(tree, source))
    return tuple(_one_by_one(source.translate(_ODD_SPACES).split("\n")))


def is_python(source: str) -> bool:
    """Whether the cell would start to run as it stands."""
    return len(source) > _LONGEST or bool(_parse(source) or _parse(source.strip("\n").lstrip(" \t")))


def bound_names(node: ast.AST) -> Iterator[str]:
    """The notebook's variables that this code gives a value to."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield child.name
        elif isinstance(child, ast.alias):
            yield child.asname or child.name
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, ast.comprehension):
            yield from bound_names(child)


@lru_cache(maxsize=100)
def _parse(text: str) -> ast.Module | None:
    """The tree, with IPython's own lines as `pass`."""
    for form in dict.fromkeys((text, _MAGIC.sub(r"\1pass", text))):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
            return ast.parse(form)
    return None


def _one_by_one(lines: list[str]) -> Iterator[Statement]:
    """Take the shortest run of lines that could be a statement. Failing that, give up on one line, or on its block."""
    start = attempts = 0
    while start < len(lines) and attempts < _MOST_ATTEMPTS:
        line = lines[start]
        if not line.strip() or line.lstrip().startswith("#"):
            start += 1
            continue
        margin = line[: len(line) - len(line.lstrip())]
        ends = list(islice(_ends(lines, start, len(margin)), 200))
        texts = (("\n".join(one.removeprefix(margin) for one in lines[start:end]), end) for end in ends)
        text, end = next(((text, end) for text, end in texts if not _is_unfinished(text)), ("(", ends[-1]))
        attempts += 1 + ends.index(end)
        if not (tree := _parse(text)):
            end = _end_of_broken_block(lines, start, ends[0]) if _OPENS_BLOCK.match(line) else start + 1
            tree = _parse(text := "\n".join(one.removeprefix(margin) for one in lines[start:end]))
        yield from _each(tree, text) if tree else [_broken(text)]
        start = end
    if start < len(lines):
        yield _broken("\n".join(lines[start:]))


def _end_of_broken_block(lines: list[str], start: int, end: int) -> int:
    """No part of a broken block may pass for the whole, but a function is whole once its own `return` is."""
    body = next((line for line in lines[start + 1 : end] if not _STAYS_IN_BLOCK.match(line)), "")
    leaving = body[: len(body) - len(body.lstrip())] + "return "
    last = next((at for at in range(start, end) if lines[at].startswith(leaving)), end)
    return next(
        (at for at in range(last + 1, min(end, last + 30)) if not _is_unfinished("\n".join(lines[last:at]))), end
    )


def _is_unfinished(text: str) -> bool:
    """Whether the text stops inside brackets or a long string, or after a backslash or a decorator."""
    bare = _NOT_BRACKETS.sub("", text).rstrip()
    is_cut = bare.endswith("\\") or bare.rpartition("\n")[2].startswith("@") or '"""' in bare or "'''" in bare
    return is_cut or sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}"))


def _ends(lines: list[str], start: int, depth: int) -> Iterator[int]:
    """Where the statement that begins at `start` may end: before each line that is indented no further."""
    for at in range(start + 1, len(lines)):
        if len(lines[at]) - len(lines[at].lstrip()) <= depth and not _STAYS_IN_BLOCK.match(lines[at]):
            yield at
    yield len(lines)


def _broken(text: str) -> Statement:
    names = frozenset(one or other for one, other in _LOOKS_BOUND.findall(text))
    return Statement(text.rstrip(), "broken", names, is_open=bool(names or _OPENS_BLOCK.match(text)))


def _each(tree: ast.Module, source: str) -> Iterator[Statement]:
    lines = source.split("\n")
    shared = {one.lineno for above, one in zip(tree.body, tree.body[1:]) if above.end_lineno == one.lineno}
    for node in tree.body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        text = "\n".join(lines[first - 1 : node.end_lineno])
        try:
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from _imports(node)
            else:
                yield _described(ast.unparse(node) if shared & {node.lineno, node.end_lineno} else text)
        except (SyntaxError, RecursionError):
            yield _broken(text)


def _imports(node: ast.Import | ast.ImportFrom) -> Iterator[Statement]:
    """A statement for each name, so that one which is not installed does not take the others with it."""
    for alias in node.names:
        module = alias.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
        text = f"from {module} " * isinstance(node, ast.ImportFrom) + f"import {ast.unparse(alias)}"
        name = frozenset([alias.asname or alias.name.partition(".")[0]])
        yield Statement(text, "import", name, reads=frozenset([f"{module}.py"]), module=module)


@lru_cache(maxsize=2000)  # Cells that differ often share statements.
def _described(text: str) -> Statement:
    if not (tree := _parse(text)) or not tree.body:
        return _broken(text)
    node = tree.body[0]
    parts, now = list(ast.walk(node)), list(_run_at_once(node))
    if any(isinstance(part, ast.Return) for part in now):
        return _broken(text)
    binds = frozenset(bound_names(ast.Module([node], [])))
    with warnings.catch_warnings(action="ignore"):
        table = symtable.symtable(ast.unparse(node) if _MAGIC.search(text) else text, "", "exec")
    inner = frozenset(_globals_within(table))
    loaded = {part.id for part in now if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)}
    outer = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced()}
    is_block = hasattr(node, "body") and not isinstance(node, (*_FUNCTIONS, ast.ClassDef))
    calls = frozenset(_named(part.func for part in parts if isinstance(part, ast.Call)))
    last = node.body[-1] if hasattr(node, "body") else None
    return Statement(
        text,
        _kind(node, parts, binds),
        binds,
        # A name that is bound only on some path, or by `+=`, still needs the value that it had.
        reads=frozenset(loaded & (outer | inner) | (binds if is_block or isinstance(node, ast.AugAssign) else set())),
        reads_later=inner if len(now) < len(parts) else frozenset(),
        changes=frozenset(_changed(now)),
        changes_later=frozenset(_changed(parts)) & inner,
        calls=calls,
        dotted=frozenset(_named(part.value for part in parts if isinstance(part, ast.Attribute))),
        is_stub=_is_stub(node),
        is_open=last is not None and not _leaves(last),
    )


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that lie outside the bodies of its functions."""
    yield node
    body = (node.body if isinstance(node.body, list) else [node.body]) if isinstance(node, _FUNCTIONS) else []
    for child in ast.iter_child_nodes(node):
        if child not in body:
            yield from _run_at_once(child)


def _globals_within(table: symtable.SymbolTable) -> Iterator[str]:
    for inner in table.get_children():
        yield from (symbol.get_name() for symbol in inner.get_symbols() if symbol.is_global())
        yield from _globals_within(inner)


def _named(nodes: Iterator[ast.expr] | list[ast.expr]) -> Iterator[str]:
    return (node.id for node in nodes if isinstance(node, ast.Name))


def _changed(parts: list[ast.AST]) -> Iterator[str]:
    """The names whose objects may be altered: `x[0] = 1`, `x.add(1)`, `fill(x)`, `global x`."""
    for part in parts:
        match part:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                yield from _owner(part)
            case ast.Call(ast.Attribute(attr=method)) if _CHANGING_METHOD.match(method):
                yield from _owner(part.func)
            case ast.Expr(ast.Call(ast.Name(name))) if name == "display" or hasattr(builtins, name):
                pass
            case ast.Expr(ast.Call(function, arguments) | ast.ListComp(ast.Call(function, arguments))):
                yield from _named(arguments)
                yield from _owner(function) if isinstance(function, ast.Attribute) else ()
            case ast.Global(names):
                yield from names


def _owner(node: ast.expr) -> Iterator[str]:
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return _named([node])


def _kind(node: ast.stmt, parts: list[ast.AST], binds: Names) -> Kind:
    match node:
        case ast.Assign(value=ast.Lambda()):
            return "function"
        case ast.Expr() | ast.AnnAssign(value=None) if not any(isinstance(part, ast.Call) for part in parts):
            return "inert"
    defines = any(getattr(part, "name", None) in binds or getattr(part, "asname", None) in binds for part in parts)
    return "function" if defines else "data"


def _leaves(node: ast.stmt) -> bool:
    """Whether nothing after this statement could run."""
    if isinstance(node, ast.If):
        return bool(node.orelse) and _leaves(node.body[-1]) and _leaves(node.orelse[-1])
    return isinstance(node, ast.Return | ast.Raise)


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=ast.Constant(value)):
            return value is ...
        case ast.FunctionDef(body=body):
            gives = any(isinstance(part, ast.Return | ast.Yield) for part in ast.walk(node))
            is_empty = all(isinstance(one, ast.Pass) or _is_literal(one) for one in body)
            return is_empty or (isinstance(body[-1], ast.Raise) and not gives)
        case ast.ClassDef(body=body):
            methods = [one for one in body if isinstance(one, ast.FunctionDef)]
            return bool(methods) and all(map(_is_stub, methods))
    return False


def _is_literal(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
