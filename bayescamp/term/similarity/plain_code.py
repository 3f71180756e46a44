"""Code without what a copier can change for free: names, comments, layout, and statements that do nothing."""

import ast
import builtins
import keyword
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"""#.*|"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*'|\w+|[-+*/<>=!]=|->|\n|[^\s\\]""")
_MAGIC = re.compile(r"^([ \t]*)(?:%time(?:it)? |[%!](?![\s=]).*)", re.MULTILINE)
_SENTENCE = re.compile(r"(?:\b(?!(?:" + "|".join(keyword.kwlist) + r")\b)[^\W\d]+ ){3}")
_MIRRORED: dict[type, type] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_NEGATED: dict[type, type] = {ast.In: ast.NotIn, ast.Eq: ast.NotEq, ast.Is: ast.IsNot}
_RESPELT = {">", ">=", "+=", "-=", "*=", "/=", "else", "elif"}
_BLOCKS = ("body", "handlers", "orelse", "finalbody")
_ANY_NAME = "v"


class PlainLine(NamedTuple):
    """A simple statement or the head of a block, and the lines of the source that it stands on, from 0."""

    tokens: tuple[str, ...]
    lines: range


def plain_lines(source: str, keep_unused: bool = False) -> list[PlainLine]:
    """Parameters become `p0`, `p1` and so on, and every other variable `v`. Nothing is run.

    >>> [" ".join(line.tokens) for line in plain_lines("def f(a):\\n  n = 0; spare = 1\\n  n += (a > 2)  # count")]
    ['0 def v ( p0 ) :', '1 v = 0', '1 v = v + ( 2 < p0 )']
    """
    for text in source, textwrap.dedent(_MAGIC.sub(r"\1pass;", source.replace("\u00a0", " "))):
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text)
            return list(_statements(_Plainer(tree, keep_unused).visit(tree).body, 0))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return list(_unparsed(source))


def spelling(source: str) -> tuple[str, ...]:
    """The habits that `plain_lines` hides. They tell honest answers apart, and new names and layout leave them.

    >>> spelling("n += (a > 2)  # or else"), spelling("n = n + (2 < a)")
    (('+=', '>'), ())
    """
    return tuple(sorted(token.replace("elif", "else") for token in _TOKEN.findall(source) if token in _RESPELT))


class _Plainer(ast.NodeTransformer):
    """Gives one spelling to what has several, and drops what has no effect on the result."""

    def __init__(self, tree: ast.AST, keep_unused: bool) -> None:
        nodes = list(ast.walk(tree))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        read |= {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
        self.unused = set() if keep_unused else stored - read
        self.builtins = set(vars(builtins)) - stored - defined
        self.fields = {node.attr for node in nodes if isinstance(node, ast.Attribute) and type(node.ctx) is ast.Store}
        self.parameters: dict[str, str] = {}
        self.is_in_function = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self.parameters, self.is_in_function
        self.parameters = self.parameters | {one.arg: f"p{at}" for at, one in enumerate(node.args.args)}
        self.is_in_function, node.name, node.returns = True, _ANY_NAME, None
        self.generic_visit(node)
        self.parameters, self.is_in_function = outer
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(self.parameters.get(node.arg, _ANY_NAME))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self.parameters.get(node.id, node.id if node.id in self.builtins else _ANY_NAME))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return ast.Attribute(self.visit(node.value), _ANY_NAME if node.attr in self.fields else node.attr)

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        return ast.keyword(node.arg and _ANY_NAME, self.visit(node.value))

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_print = isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == "print"
        return None if is_print or isinstance(node.value, ast.Constant | ast.Name) else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | None:
        never = isinstance(node.test, ast.Constant) and not node.test.value
        return None if never and not node.orelse else self.generic_visit(node)

    def visit_Assert(self, node: ast.AST) -> None:
        return None

    visit_Pass = visit_Import = visit_ImportFrom = visit_Delete = visit_Global = visit_Nonlocal = visit_Assert

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        """Outside a function an unread variable may be the answer, though a bare number is no evidence."""
        targets = {ast.unparse(target) for target in node.targets}
        is_unused = targets <= self.unused and (self.is_in_function or isinstance(node.value, ast.Constant))
        return None if is_unused or targets == {ast.unparse(node.value)} else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and self.visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        target = self.visit(node.target)
        value = _numbers_last(ast.BinOp(target, node.op, self.visit(node.value)))
        return ast.copy_location(ast.Assign([target], value), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return _numbers_last(ast.BinOp(self.visit(node.left), node.op, self.visit(node.right)))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        inner = self.visit(node.operand)
        is_negated = isinstance(node.op, ast.Not) and isinstance(inner, ast.Compare) and len(inner.ops) == 1
        if is_negated and type(inner.ops[0]) in _NEGATED:
            return ast.Compare(inner.left, [_NEGATED[type(inner.ops[0])]()], inner.comparators)
        return ast.UnaryOp(node.op, inner)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        sides, signs = [self.visit(side) for side in (node.left, *node.comparators)], node.ops
        if all(type(sign) in _MIRRORED for sign in signs):
            sides, signs = sides[::-1], [_MIRRORED[type(sign)]() for sign in signs[::-1]]
        elif len(signs) == 1 and isinstance(signs[0], ast.Eq | ast.NotEq):
            sides.sort(key=ast.unparse)
        return ast.Compare(sides[0], signs, sides[1:])


def _numbers_last(node: ast.BinOp) -> ast.BinOp:
    is_turned = isinstance(node.op, ast.Add | ast.Mult) and isinstance(node.left, ast.Constant)
    return ast.BinOp(node.right, node.op, node.left) if is_turned else node


def _statements(block: list[ast.stmt], depth: int) -> Iterator[PlainLine]:
    for node in block:
        inner = {name: getattr(node, name) for name in _BLOCKS if hasattr(node, name)}
        vars(node).update({name: [] for name in inner})
        if inner and depth and not any(inner.values()):
            continue
        last = node.lineno if inner else node.end_lineno or node.lineno
        yield PlainLine((str(depth), *_TOKEN.findall(ast.unparse(node).strip())), range(node.lineno - 1, last))
        for name, statements in inner.items():
            # An `else` counts as level with its `if`, so that `elif`, `else: if` and a dropped `else` all agree.
            yield from _statements(statements, depth + (name != "orelse"))


def _unparsed(source: str) -> Iterator[PlainLine]:
    """The same, as far as it can be done token by token, for text that is not Python. Sentences keep their words."""
    lines, tokens, indents, parameters = source.split("\n"), list[str](), [0], dict[str, str]()
    first = last = brackets = 0
    for token in _TOKEN.findall(source + "\n"):
        last += token.count("\n")
        brackets += (token in "([{") - (token in ")]}")
        if token != "\n":
            first = first if tokens else last
            tokens += [] if token.startswith(("#", '"""', "'''")) else [token.replace('"', "'")]
        elif tokens and (brackets <= 0 or tokens[-1] not in "([{," or last >= len(lines)):
            indent = len(lines[first].expandtabs(4)) - len(lines[first].lstrip())
            indents = [one for one in indents if one < indent] + [indent]
            if tokens[0] == "def":
                parameters = {name: f"p{at}" for at, name in enumerate(filter(str.isidentifier, tokens[2:]))}
            if not _SENTENCE.search(" ".join(tokens)):
                tokens = [_unnamed(one, before, parameters) for before, one in zip(["", *tokens], tokens)]
            yield PlainLine((str(len(indents) - 1), *tokens), range(first, last))
            tokens, brackets = [], 0


def _unnamed(token: str, before: str, parameters: dict[str, str]) -> str:
    is_fixed = before == "." or not token.isidentifier() or keyword.iskeyword(token)
    return token if is_fixed else parameters.get(token, token if token in vars(builtins) else _ANY_NAME)
