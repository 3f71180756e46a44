"""Guards that are compiled into a copy of the student's code, since an edit can make anything loop or grow for ever.

Each turn of a loop and each call uses up fuel, and values are weighed before they can grow large. A bare `except`
cannot defeat that: once the fuel is gone, every turn raises.
"""

import ast
import math
import operator
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from course_lib.checking.plain import is_a

_MOST_ITEMS = 20_000
_MOST_CELLS = 200_000  # of an array, or of a range
_MOST_BITS = 20_000
_CONTAINERS = frozenset({list, tuple, set, frozenset, dict, Counter, defaultdict, deque})
_SMALL = frozenset({float, bool, type(None)})
_FLAT = _SMALL | {int}
_CHARACTERS_AN_ITEM = 4
_OPERATORS = {ast.Mult: operator.mul, ast.Pow: operator.pow, ast.LShift: operator.lshift}
# Calls whose numbers say how much to make, and calls that make an iterator which C code could read for ever.
_TAKES_SIZES = re.compile(
    "a?range|zeros|ones|full|empty|linspace|eye|identity|tile|repeat|resize|pad|bincount|(array_)?split|integers|rand.*"
    "|choices?|sample|permutation|normal|uniform|(bi|multi)nomial|factorial|comb|perm|pow|round|zfill|.just|center"
)
_MAY_BE_ENDLESS = re.compile("iter|count|cycle|repeat|product|permutations|combinations.*")
GUARDS = "<guards>"  # No name in the student's code can be the same.


class Runaway(BaseException):
    """The copy has used up its fuel, or is making something far too large."""


class Guards:
    """What the compiled guards call."""

    __slots__ = ("fuel",)
    fuel: int

    def turn(self) -> bool:
        self.fuel -= 1
        if self.fuel < 0:
            raise Runaway
        return True

    def weighed(self, value: Any, holder: object = None) -> Any:
        """A value that is about to be kept, perhaps inside `holder`. A list that holds itself can crash NumPy."""
        if type(value) not in _SMALL and _weight(value, holder, _MOST_ITEMS) > _MOST_ITEMS:
            self._stop()
        return value

    def size(self, value: Any) -> Any:
        """An argument that may say how much to make."""
        numbers = value if type(value) in (tuple, list) and len(value) < 5 else [value]
        is_array = is_a(value, "numpy", "ndarray") and value.dtype.kind == "i" and value.size
        if math.prod(abs(one) for one in ([value.max()] if is_array else numbers) if _is_whole(one)) > _MOST_CELLS:
            self._stop()
        return value

    def operand(self, name: str, left: Any, right: Any) -> Any:
        """The right side of `*`, `**` or `<<`, unless the result would be huge."""
        if type(left) is float or type(right) is float:
            return right
        if name == "mul":
            times, items = (right, left) if _is_whole(right) else (left, right)
            is_huge = isinstance(items, list | tuple | str) and _is_whole(times) and len(items) * times > _MOST_CELLS
        else:
            is_exact = isinstance(left, int | Fraction) and isinstance(right, int | Fraction)
            is_huge = is_exact and abs(right) * (_bits(left) if name == "pow" else 1) > _MOST_BITS
        if is_huge:
            self._stop()
        return right

    def operate(self, name: str, left: Any, right: Any) -> Any:
        return getattr(operator, name)(left, self.operand(name, left, right))

    def metered(self, value: Any) -> Any:
        return (item for item in value if self.turn()) if isinstance(value, Iterator) else value

    def _stop(self) -> None:
        self.fuel = -1
        raise Runaway


def _is_whole(value: object) -> bool:
    return isinstance(value, int) or is_a(value, "numpy", "integer")


def _bits(number: int | Fraction) -> int:
    return number.numerator.bit_length() + number.denominator.bit_length()


def _weight(value: Any, holder: object, room: int) -> int:
    """About how many items the value holds at any depth. Counting stops once that is more than `room`."""
    kind = type(value)
    if kind is str:
        return len(value)
    if kind not in _CONTAINERS:
        if kind is int or kind is Fraction:
            return _bits(value) * _MOST_ITEMS // _MOST_BITS
        return value.size * _MOST_ITEMS // _MOST_CELLS if is_a(value, "numpy", "ndarray") else 0
    if value is holder:
        return room + 1
    weight, items = len(value), value.values() if isinstance(value, dict) else value
    if weight <= room and not _FLAT.issuperset(map(type, items)):
        for item in items:
            if type(item) is str:
                weight += len(item) // _CHARACTERS_AN_ITEM
            elif weight <= room and type(item) not in _FLAT:
                weight += _weight(item, holder, room - weight)
    return weight


def _call(guard: str, at: Any, *arguments: ast.expr) -> ast.Call:
    place = place_of(at)
    method = ast.Attribute(ast.Name(GUARDS, ast.Load(), **place), guard, ast.Load(), **place)
    return ast.Call(method, list(arguments), [], **place)


def place_of(node: Any) -> Any:
    return {"lineno": node.lineno, "col_offset": 0, "end_lineno": node.lineno, "end_col_offset": 0}


def _holder(node: ast.expr) -> list[ast.expr]:
    """The container that `a.append` or `a[i]` puts something into, if it is safe to look at twice."""
    inner = getattr(node, "value", None)
    return [inner] if isinstance(inner, ast.Name) else []


def _is_safe_to_repeat(target: ast.expr) -> bool:
    return not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(target))


def _loaded(target: Any) -> Any:
    return type(target)(**vars(target) | {"ctx": ast.Load()})


def guarded(node: Any) -> Any:
    """Put guards into a node that has just been made, and whose parts have theirs already."""
    kind = type(node)
    if kind in (ast.For, ast.While, ast.FunctionDef):
        node.body = [ast.Expr(_call("turn", node), **place_of(node)), *node.body]
    elif kind is ast.comprehension:
        node.ifs = [_call("turn", node.iter), *node.ifs]
    elif kind is ast.Lambda:
        node.body = ast.BoolOp(ast.And(), [_call("turn", node), node.body], **place_of(node))
    elif kind is ast.BinOp and type(node.op) in _OPERATORS:
        return _call("operate", node, _named(node), node.left, node.right)
    elif kind is ast.AugAssign and not _is_safe_to_repeat(node.target):
        node.value = _call("weighed", node, node.value)
    elif kind is ast.AugAssign and type(node.op) in _OPERATORS:
        node.value = _call("operand", node, _named(node), _call("weighed", node, _loaded(node.target)), node.value)
    elif kind is ast.AugAssign:
        grown = _call("weighed", node, _loaded(node.target))
        node.value = _call("weighed", node, node.value, grown)
    elif kind in (ast.Assign, ast.AnnAssign, ast.NamedExpr) and node.value:
        node.value = _call(
            "weighed", node, node.value, *_holder(node.targets[0] if kind is ast.Assign else node.target)
        )
    elif kind is ast.Call:
        return _guarded_call(node)
    return node


def _named(node: ast.BinOp | ast.AugAssign) -> ast.Constant:
    return ast.Constant(_OPERATORS[type(node.op)].__name__, **place_of(node))


def _guarded_call(node: ast.Call) -> ast.expr:
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")

    def through(guard: str, value: ast.expr, *more: ast.expr) -> ast.expr:
        return value if isinstance(value, ast.Starred) else _call(guard, node, value, *more)

    if name in ("append", "extend", "insert", "add", "update", "setdefault", "appendleft"):
        node.args = [through("weighed", one, *_holder(node.func)) for one in node.args]
    elif _TAKES_SIZES.fullmatch(name):
        bounds = (
            2 if name in ("integers", "randint", "randrange", "uniform") else 0
        )  # These come first, and cost nothing.
        node.args = [*node.args[:bounds], *(through("size", one) for one in node.args[bounds:])]
        node.keywords = [ast.keyword(one.arg, through("size", one.value), **place_of(node)) for one in node.keywords]
    return _call("metered", node, node) if _MAY_BE_ENDLESS.fullmatch(name) else node
