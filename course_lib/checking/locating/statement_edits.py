"""Edits of whole lines: indent, move or drop a statement, or make it another kind of statement."""

import ast
from collections.abc import Iterator
from typing import Any

from course_lib.checking.locating.edits import LIKELY, PLAUSIBLE, UNLIKELY, Edit, but, code
from course_lib.checking.locating.expression_edits import SIGNS, Options, other_operators
from course_lib.checking.locating.own_code import Source


def statement_edits(source: Source) -> Iterator[Edit]:
    blocks = [
        (owner, block)
        for owner in ast.walk(source.node)
        for block in (getattr(owner, part, None) for part in ("body", "orelse"))
        if isinstance(block, list) and block
    ]
    for owner, block in blocks:
        for at, statement in enumerate(block):
            if not _does_nothing(statement):
                for cost, label, new in _options(statement):
                    yield Edit(cost, source, statement.lineno, label, {statement: new})
                for cost, label, changes in _rearranged(owner, block, at, blocks):
                    line = _line_of_else(statement, source) if "`else` more" in label else statement.lineno
                    yield Edit(cost, source, line, label, changes)


def _line_of_else(loop: Any, source: Source) -> int:
    lines = source.cell.split("\n")
    return next(at for at in range(loop.orelse[0].lineno, 0, -1) if lines[at - 1].lstrip().startswith("else"))


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass | ast.Import | ast.ImportFrom)


def _kind(statement: ast.stmt) -> str:
    names: dict[type, str] = {ast.Assign: "an assignment", ast.AugAssign: "an update", ast.Expr: "a call"}
    return names.get(type(statement), f"the `{type(statement).__name__.lower()}`")


def _stored(node: Any) -> Any:
    return but(node, ctx=ast.Store())


def _options(node: ast.stmt) -> Options:
    yield PLAUSIBLE, f"dropping {_kind(node)}", ast.Pass()
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            for operator in ast.Add(), ast.Mult(), ast.Sub(), ast.BitOr():
                yield LIKELY, f"`{SIGNS[type(operator)]}=` for `=`", ast.AugAssign(target, operator, value)
            if isinstance(value, ast.Call):
                yield LIKELY, "not keeping what a call returns", ast.Expr(value)
            yield PLAUSIBLE, "appending for `=`", ast.Expr(code("a.append(b)", a=but(target, ctx=ast.Load()), b=value))
        case ast.AugAssign(target, operator, value):
            yield from ((LIKELY, label, but(node, op=other)) for label, other in other_operators(operator))
            yield LIKELY, f"`=` for `{SIGNS.get(type(operator))}=`", ast.Assign([target], value)
            anew = ast.BinOp(but(target, ctx=ast.Load()), operator, value)
            yield LIKELY, "a new value for a changed one", ast.Assign([target], anew)
        case ast.Expr(ast.Call(ast.Name("print"), arguments)):
            yield from ((LIKELY, "`return` for `print`", ast.Return(one)) for one in arguments[-1:])
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])) if hasattr(left, "ctx"):
            yield LIKELY, "`=` for `==`", ast.Assign([_stored(left)], right)
        case ast.Expr(value):
            yield LIKELY, "returning a result", ast.Return(value)
            for name in [part for part in ast.walk(value) if isinstance(part, ast.Name)][:4]:
                yield LIKELY, "keeping a result", ast.Assign([_stored(name)], value)
        case ast.Break() | ast.Continue() | ast.Return():
            for other in ast.Break(), ast.Continue():
                yield (
                    UNLIKELY if isinstance(node, ast.Return) else LIKELY,
                    f"{_kind(other)} for {_kind(node)}",
                    other,
                )
        case ast.If(test, body, orelse):
            yield PLAUSIBLE, "`while` for `if`", ast.While(test, body, orelse)
            if orelse:
                yield PLAUSIBLE, "the branches swapped", but(node, body=orelse, orelse=body)
        case ast.While(test, body, orelse):
            yield PLAUSIBLE, "`if` for `while`", ast.If(test, body, orelse)


def _rearranged(owner: ast.AST, block: list[Any], at: int, blocks: list[tuple[ast.AST, list[Any]]]) -> Options:
    """Moves of the statement `block[at]`. These options give the changes themselves, since two places change."""
    node, above, rest = block[at], block[at - 1] if at else None, block[at:]

    def moved(statements: list[Any], anchor: ast.stmt, before: bool = False) -> dict[ast.AST, Any]:
        copies = [but(one) for one in statements]
        return {one: ast.Pass() for one in statements} | {anchor: [*copies, anchor] if before else [anchor, *copies]}

    if isinstance(owner, ast.stmt) and not isinstance(owner, ast.FunctionDef):
        is_elif = isinstance(node, ast.If) and getattr(owner, "orelse", None) == [node]
        yield (
            LIKELY if len(rest) == 1 else PLAUSIBLE,
            "`if` for `elif`" if is_elif else f"indenting {_kind(node)} less",
            moved(rest, owner),
        )
    if isinstance(above, ast.For | ast.While | ast.If):
        for count in range(1, min(3, len(rest)) + 1):
            yield (
                LIKELY if count == 1 else PLAUSIBLE,
                f"indenting {_kind(node)} more",
                moved(rest[:count], above.body[-1]),
            )
    if isinstance(node, ast.For) and node.orelse and isinstance(last := node.body[-1], ast.If) and not last.orelse:
        yield LIKELY, "indenting `else` more", {node: but(node, orelse=[]), last: but(last, orelse=node.orelse)}
    if isinstance(above, ast.If) and not above.orelse:
        yield PLAUSIBLE, f"`else` before {_kind(node)}", {node: ast.Pass(), above: but(above, orelse=[but(node)])}
    inside = set(ast.walk(node))
    for _, other in blocks:
        cost, label = (UNLIKELY, "up or down") if other is block else (PLAUSIBLE, "into or out of a block")
        for anchor in other:
            if anchor not in inside and not _does_nothing(anchor):
                yield from [(cost, f"moving {_kind(node)} {label}", moved([node], anchor, True))] * (
                    anchor not in rest[:2]
                )
        if other[-1] not in inside:
            yield cost, f"moving {_kind(node)} {label}", moved([node], other[-1])
