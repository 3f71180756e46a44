"""Edits within a line: another name, constant, operator or method; other brackets; a call added or taken away."""

import ast
import difflib
import itertools
import math
from collections.abc import Iterator
from types import ModuleType
from typing import Any, cast

from course_lib.checking.locating.edits import FAR_FETCHED, LIKELY, PLAUSIBLE, UNLIKELY, Edit, but, code
from course_lib.checking.locating.own_code import Source, name_of
from course_lib.checking.locating.sandbox import MATHS, Sandbox

Options = Iterator[tuple[int, str, Any]]  # a cost, a label, and what stands in a node's place

# Functions and methods that are taken for one another.
_FAMILIES = [
    family.split()
    for family in (
        "min max sum len mean median argmin argmax prod count_nonzero",
        "any all sum",
        "list set sorted tuple reversed Counter dict",
        "int round float floor ceil abs",
        "log log2 log10 log1p exp sqrt",
        "append extend add update",
        "keys values items most_common",
        "strip lstrip rstrip",
        "lower upper",
        "startswith endswith",
        "index count find rfind",
        "remove discard pop",
        "union intersection difference",
        "maximum minimum max min",
        "zeros ones",
        "std var",
        "sort argsort",
        "percentile quantile",
        "split rsplit array_split",
        "match search fullmatch findall",
        "isalpha isalnum isdigit",
        "sample choices",
        "outer dot",
        "range enumerate",
    )
]
SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.And: "and", ast.Or: "or"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
}
_CONFUSED = [
    "+ - * /",
    "/ // %",
    "* ** ^",
    "* @",
    "& | +",
    "and or",
    "< <= > >= == !=",
    "in not_in == !=",
    "is == is_not",
]
_KEYWORDS = {
    "sum mean max min argmax argmin any all std count_nonzero": [
        "axis=0",
        "axis=1",
        "axis=-1",
        "keepdims=True",
        "axis=-1, keepdims=True",
    ],
    "sorted sort": ["reverse=True"],
    "choice": ["replace=False"],
    "array zeros zeros_like asarray": ["dtype=float", "dtype=int"],
    "enumerate": ["start=1"],
}
# What is often left out around a value, for which `_` stands.
_WRAPS = {
    PLAUSIBLE: [
        *("len(_)", "set(_)", "sorted(_)", "abs(_)", "_.lower()", "_.values()", "_.items()", "[_]", "_ + 1", "_ - 1"),
        *("-_", "_.T", "np.log(_)", "np.exp(_)"),
    ],
    UNLIKELY: [
        *("sum(_)", "list(_)", "tuple(_)", "int(_)", "_.copy()", "_[0]", "_[1]", "_[::-1]", "_[:-1]", "_[1:]", "1 - _"),
        *("2 * _", "_ / 2", "_ ** 2", "np.sqrt(_)", "_.split()", "_.strip()", "np.array(_)", "_[:, None]", "max(_)"),
        *("_.mean()", "100 * _", "_ / 100", "' '.join(_)", "range(len(_))"),
    ],
}
_TERMS = ["_ + term", "_ - term", "_ * term", "_ / term", "_ / len(term)"]
_MOST_TERMS = 8
_EMPTY = ["[]", "{}", "set()", "()", "0"]
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def other_operators(operator: ast.AST) -> Iterator[tuple[str, Any]]:
    """The operators that may have been meant, each with a label."""
    sign = SIGNS.get(type(operator), "")
    meant = {one for family in _CONFUSED if sign.replace(" ", "_") in family.split() for one in family.split()}
    for kind, other in SIGNS.items():
        if other != sign and other.replace(" ", "_") in meant:
            yield f"`{other}` for `{sign}`", kind()


def _bound_in(scope: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(scope):
        if isinstance(child, ast.arg):
            yield child.arg
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, _SCOPES):
            yield from _bound_in(child)


class ExpressionEdits:
    """The edits of one statement's expressions. Each cost is listed only when asked for, as most are never needed."""

    def __init__(self, sandbox: Sandbox, source: Source, wanted: str) -> None:
        """`wanted` is the text of the results that the answer fails to give. A pattern may lack one of its signs."""
        self.sandbox, self.source = sandbox, source
        self.signs = sorted(sign for sign in set(wanted) if not sign.isalnum())
        self.bound: dict[ast.AST, list[str]] = {
            node: list(_bound_in(node)) for node in ast.walk(source.node) if isinstance(node, _SCOPES)
        }
        self.parameters = [node.arg for node in getattr(getattr(source.node, "args", None), "args", [])]
        defined = (name_of(one.node) for one in sandbox.sources)
        self._known = set(filter(str.isidentifier, [*sandbox.shared, *sandbox.shared["__builtins__"], *defined]))
        self._known |= {(one.asname or one.name) for one in ast.walk(source.node) if isinstance(one, ast.alias)}
        self._listed: dict[ast.expr, list[tuple[int, str, Any]]] = {}
        self.nodes = list(self._expressions(source.node))
        self.strings = {node.value for node in self.nodes if isinstance(node, ast.Constant) and type(node.value) is str}

    def _expressions(self, node: ast.AST) -> Iterator[ast.expr]:
        """Docstrings, annotations and whatever is printed make no difference to a result."""
        match node:
            case ast.Expr(ast.Constant() | ast.Call(ast.Name("print" | "display"))) | ast.arg() | ast.Raise():
                return
        yield from [node] if isinstance(node, ast.expr) else []
        for child in ast.iter_child_nodes(node):
            if child is not getattr(node, "returns", None) and child is not getattr(node, "annotation", None):
                yield from self._expressions(child)

    def __call__(self, cost: int) -> Iterator[Edit]:
        for node in self.nodes:
            line = node.end_lineno or 0 if isinstance(node, ast.Attribute) else node.lineno
            if node not in self._listed:
                self._listed[node] = list(self._options(node))
            for price, label, new in itertools.chain(self._listed[node], self._around(node, cost)):
                if price == cost:
                    yield Edit(cost, self.source, line, label, {node: new})

    def _variables_at(self, node: ast.AST) -> list[str]:
        above = self.sandbox.parents.get(node)
        return list(dict.fromkeys(self.bound.get(node, []) + (self._variables_at(above) if above else [])))

    def _role(self, name: str) -> str:
        return f"`{name}`" if name in self.parameters else "a variable"

    def _is_called(self, node: ast.expr) -> bool:
        return getattr(self.sandbox.parents[node], "func", None) is node

    def _is_value(self, node: ast.expr) -> bool:
        """Whether the node stands for data, rather than for a function, a module or a place to store something."""
        is_module = isinstance(self.sandbox.shared.get(getattr(node, "id", "")), ModuleType)
        is_stored = not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_part = isinstance(node, ast.Slice | ast.Starred | ast.FormattedValue | ast.Lambda)
        is_unused = isinstance(self.sandbox.parents[node], ast.Expr | ast.JoinedStr)
        return not (is_module or is_stored or is_part or is_unused or self._is_called(node))

    def _around(self, node: ast.expr, cost: int) -> Options:
        """Edits that suit any value."""
        if not self._is_value(node):
            return
        parent = self.sandbox.parents[node]
        is_test = getattr(parent, "test", None) is node or node in getattr(parent, "ifs", [])
        if is_test or isinstance(parent, ast.BoolOp):
            yield PLAUSIBLE, "the opposite condition", code("not _", _=node)
            yield from [(PLAUSIBLE, "no condition", code("True"))] * is_test
            match parent:  # x == "a" or "b"
                case ast.BoolOp(values=[ast.Compare() as first, *_]) if not isinstance(node, ast.Compare):
                    yield LIKELY, "a comparison on each side of `or`", but(first, comparators=[node])
        elif not isinstance(node, ast.Constant):
            yield from (
                (cost, f"wrapping a value as `{text.replace('_', '…')}`", code(text, _=node))
                for text in _WRAPS.get(cost, [])
            )
        if cost == UNLIKELY and not isinstance(node, ast.Name):
            for name in self._variables_at(node):
                yield cost, f"{self._role(name)} for an expression", code(name)
        if cost == FAR_FETCHED and not is_test:
            for name in self._variables_at(node):
                yield cost, f"the length of {self._role(name)}", code(f"len({name})")
                for text in _TERMS if isinstance(parent, ast.BinOp | ast.stmt) else []:
                    yield cost, f"a further term, with `{text[2]}`", code(text, _=node, term=code(name))
            for other in {
                ast.dump(one): one for one in self.nodes if isinstance(one, ast.Subscript | ast.Call)
            }.values():
                if other is not node and self._is_value(other):
                    yield cost, "another expression", but(other)

    def _options(self, node: ast.expr) -> Options:
        match node:
            case ast.Name():
                yield from self._names(node)
            case ast.Attribute(owner, name):
                module = self.sandbox.shared.get(getattr(owner, "id", ""))
                others = _relatives(name) + (
                    difflib.get_close_matches(name, dir(module), 1) if module and not hasattr(module, name) else []
                )
                for other in others:
                    if module is None or hasattr(module, other):
                        yield LIKELY, f"`{other}` for `{name}`", but(node, attr=other)
                if module is math:
                    yield LIKELY, "NumPy for `math`", but(node, value=code("np"))
                if not self._is_called(node):
                    yield LIKELY, f"calling `{name}`", code("_()", _=node)
                    yield LIKELY, f"no `.{name}`", owner
                    yield from (
                        (PLAUSIBLE, f"`{text}` for `.{name}`", code(text, _=owner)) for text in ("len(_)", "_.sum()")
                    )
            case ast.Constant():
                yield from self._constants(node)
            case ast.Call():
                yield from self._calls(node)
            case ast.BinOp():
                yield from _arithmetic(node)
            case ast.Compare():
                yield from _comparisons(node)
            case ast.BoolOp(operator, values):
                yield from ((LIKELY, label, but(node, op=other)) for label, other in other_operators(operator))
                yield (
                    LIKELY,
                    "`&` or `|` for `and` or `or`",
                    code("a & b" if isinstance(operator, ast.And) else "a | b", a=values[0], b=values[1]),
                )
                for value in values:
                    rest = [one for one in values if one is not value]
                    yield PLAUSIBLE, "a condition fewer", but(node, values=rest) if rest[1:] else rest[0]
            case ast.UnaryOp(operator, operand):
                yield LIKELY, "no `not`" if isinstance(operator, ast.Not) else "the other sign", operand
            case ast.IfExp(_, body, orelse):
                yield LIKELY, "the branches swapped", but(node, body=orelse, orelse=body)
                yield from ((PLAUSIBLE, "no condition", one) for one in (body, orelse))
            case ast.Subscript(owner, index, ast.Load()):
                yield PLAUSIBLE, "no index", owner
                yield UNLIKELY, "the index for the item", index
                for default in "01":
                    yield PLAUSIBLE, "a default for a missing key", code(f"a.get(b, {default})", a=owner, b=index)
            case ast.Slice(lower, upper):
                yield LIKELY, "the other end of a slice", but(node, lower=upper, upper=lower)
                parts = getattr(self.sandbox.parents[node], "elts", [])
                for other in [part for part in parts if not (lower or upper or isinstance(part, ast.Slice))]:
                    yield LIKELY, "one item of each row for whole columns", code("np.arange(len(_))", _=but(other))
                for end in ["lower"] * bool(lower) + ["upper"] * bool(upper):
                    yield PLAUSIBLE, "a slice to the end", but(node, **{end: None})
            case ast.Tuple(items) | ast.List(items) if items:
                yield from ((LIKELY, "two items swapped", but(node, elts=other)) for other in _swaps(items))
                yield from [(LIKELY, "no brackets", items[0])] * (len(items) == 1)
            case ast.Tuple() | ast.List() | ast.Dict([]):
                yield from ((PLAUSIBLE, f"starting from `{text}`", code(text)) for text in _EMPTY)
            case ast.ListComp(item, loops) | ast.SetComp(item, loops) | ast.GeneratorExp(item, loops):
                kind = ast.SetComp if isinstance(node, ast.ListComp) else ast.ListComp
                yield LIKELY, "a set for a list, or the reverse", kind(item, loops)
                yield from ((LIKELY, "the loops swapped", but(node, generators=other)) for other in _swaps(loops))
            case ast.DictComp(key, value):
                yield LIKELY, "keys and values swapped", but(node, key=value, value=key)

    def _names(self, node: ast.Name) -> Options:
        name, variables, shared = node.id, self._variables_at(node), self.sandbox.shared
        known = self._known
        if name in variables or not (self._is_called(node) or name in shared):
            for other in variables:
                if other != name:
                    cost = LIKELY if isinstance(node.ctx, ast.Load) else PLAUSIBLE
                    yield cost, f"{self._role(other)} for {self._role(name)}", but(node, id=other)
            if isinstance(node.ctx, ast.Load):
                yield from ((UNLIKELY, f"`{text}` for {self._role(name)}", code(text)) for text in "01")
        if name not in variables:
            for other in _relatives(name) + ([] if name in known else difflib.get_close_matches(name, known, 2)):
                if (other in known and other.isidentifier()) or hasattr(shared[MATHS], other):
                    yield LIKELY, f"`{other}` for `{name}`", code(other if other in known else f"np.{other}")

    def _constants(self, node: ast.Constant) -> Options:
        value: Any = node.value
        near: list[Any] = []
        further: list[Any] = []
        if isinstance(value, bool):
            near = [not value]
        elif isinstance(value, str):
            near, further = sorted(self.strings), ["", " ", value.lower(), value.upper(), value.strip(), f"{value}+"]
            further += [value[:at] + value[at + 1 :] for at in range(len(value)) if len(value) < 40]
            for at in [at for at, sign in enumerate(value) if sign == "]"]:
                further += [value[:at] + "\\" + sign + value[at:] for sign in self.signs if sign not in value]
        elif isinstance(value, int | float):
            near, further = (
                [0, 1, value + 1, value - 1, -math.inf, math.inf],
                [-value, 2, 0.5, 100 * value, value / 100],
            )
            further += [2 * value, value / 2, float(value)]
        elif value is None:
            further = [0, -math.inf]
        tried = {repr(value)}
        for cost, others in (LIKELY, near), (PLAUSIBLE, further):
            for other in others:
                if repr(other) not in tried:
                    tried.add(repr(other))
                    yield cost, f"`{other!r:.30}` for `{value!r:.30}`", ast.Constant(other)
        for name in self._variables_at(node):
            yield PLAUSIBLE, f"{self._role(name)} for `{value!r:.30}`", code(name)

    def _calls(self, node: ast.Call) -> Options:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        is_ours = name in self._variables_at(node) or any(name_of(one.node) == name for one in self.sandbox.sources)
        title, owner = "a helper" if is_ours else f"`{name}`", getattr(node.func, "value", None)
        for inner in node.args[:2] + [owner] * bool(owner and self._is_value(owner)):
            yield LIKELY, f"no call of {title}", inner
        for other in _swaps(node.args):
            yield LIKELY, f"arguments of {title} swapped", but(node, args=other)
        for part in node.args + node.keywords:
            args, keywords = ([one for one in parts if one is not part] for parts in (node.args, node.keywords))
            yield LIKELY, f"an argument fewer for {title}", but(node, args=args, keywords=keywords)
        added = [text for names, texts in _KEYWORDS.items() if name in names.split() for text in texts]
        added += ["key=_.get"] * (name in ("min", "max", "sorted")) + ["0", "1"] * (0 < len(node.args) < 3)
        for text in added:
            more = code(f"f({text})", _=(node.args or [node])[0])
            yield (
                PLAUSIBLE,
                f"`{text}` for {title}",
                but(node, args=node.args + more.args, keywords=node.keywords + more.keywords),
            )
        if name == "range" and len(node.args) == 1:
            yield PLAUSIBLE, "counting from 1", but(node, args=[code("1"), *node.args])
        if len(node.args) == 1:
            yield PLAUSIBLE, "square brackets for round ones", code("a[b]", a=node.func, b=node.args[0])
        match node.args:
            case [*others, ast.BinOp(left, _, right) as inner]:  # f(a + b) for f(a) + b, or for f(a) + f(b)
                outer = but(inner, left=but(node, args=[*others, left]))
                yield PLAUSIBLE, "other brackets", outer
                for operator in ast.Add(), ast.Sub():
                    yield PLAUSIBLE, "other brackets", but(outer, op=operator, right=but(node, args=[*others, right]))
            case [ast.Call(args=[inner]) as call]:
                yield PLAUSIBLE, "two calls swapped", but(call, args=[but(node, args=[inner])])
            case [keys, value] if name == "fromkeys":
                yield LIKELY, "a value for each key", code("{each: b for each in a}", a=keys, b=value)


def _relatives(name: str) -> list[str]:
    return list(dict.fromkeys(other for family in _FAMILIES if name in family for other in family if other != name))


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for one, other in itertools.combinations(range(min(len(items), 5)), 2):
        swapped = list(items)
        swapped[one], swapped[other] = items[other], items[one]
        yield swapped


def _arithmetic(node: ast.BinOp) -> Options:
    left, right, sign = node.left, node.right, SIGNS.get(type(node.op))
    yield from ((LIKELY, label, but(node, op=other)) for label, other in other_operators(node.op))
    yield LIKELY, f"the sides of `{sign}` swapped", but(node, left=right, right=left)
    yield from ((PLAUSIBLE, f"no `{sign}`", side) for side in (left, right))
    if sign == "/":
        yield PLAUSIBLE, "0 where the denominator is 0", code("a if b else 0", a=node, b=right)
    yield from ((LIKELY, "other brackets", other) for other in _rebracketed(node))
    if isinstance(left, ast.Call) and len(left.args) == 1:  # f(a) + b for f(a + b)
        yield PLAUSIBLE, "other brackets", but(left, args=[but(node, left=left.args[0])])
    if isinstance(left, ast.List) and len(left.elts) == 1 and sign == "*":
        yield LIKELY, "a value for each place", code("[a for each in range(b)]", a=left.elts[0], b=right)
    if isinstance(left, ast.UnaryOp):
        yield LIKELY, "other brackets", but(left, operand=but(node, left=left.operand))


def _rebracketed(node: ast.BinOp) -> Iterator[ast.expr]:
    """The same terms and operators, with one more pair of brackets, or with one pair in place of all that there are."""
    seen = {ast.dump(node)}
    for keeps_brackets in True, False:
        terms, signs = _flattened(node, keeps_brackets)
        holes = {f"term{at}": term for at, term in enumerate(terms)}
        for start, end in itertools.combinations(range(len(terms)), 2) if len(terms) <= _MOST_TERMS else []:
            names = ["(" * (at == start) + name + ")" * (at == end) for at, name in enumerate(holes)]
            other = code(" ".join(f"{name} {sign}" for name, sign in zip(names, [*signs, ""])), **holes)
            if ast.dump(other) not in seen:
                seen.add(ast.dump(other))
                yield other


def _flattened(node: ast.BinOp, keeps_brackets: bool) -> tuple[list[ast.expr], list[str]]:
    """The terms, and the signs between them. A part is in brackets if it does not reach the edge of the whole."""
    terms: list[ast.expr] = []
    signs: list[str] = []
    for part, edge in (node.left, "col_offset"), (node.right, "end_col_offset"):
        is_bracketed = getattr(part, edge) != getattr(node, edge)
        opens = isinstance(part, ast.BinOp) and not (keeps_brackets and is_bracketed)
        more_terms, more_signs = _flattened(cast(ast.BinOp, part), keeps_brackets) if opens else ([part], [])
        signs += [SIGNS.get(type(node.op), "+")] * bool(terms) + more_signs
        terms += more_terms
    return terms, signs


def _comparisons(node: ast.Compare) -> Options:
    for at, operator in enumerate(node.ops):
        for label, other in other_operators(operator):
            yield LIKELY, label, but(node, ops=[*node.ops[:at], other, *node.ops[at + 1 :]])
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            yield PLAUSIBLE, "the sides of `in` swapped", but(node, left=right, comparators=[left])
        case ast.Compare(left, [ast.Eq()], [ast.List([]) | ast.Tuple([]) | ast.Constant()]):
            yield PLAUSIBLE, "a test for any empty value", code("not _", _=left)
