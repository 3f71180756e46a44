"""Faults that show without any edit: an endless loop, an unknown name, a value thrown away or hidden, and so on."""

import ast
from typing import NamedTuple, cast

from course_lib.checking.locating.own_code import Source, loop_around
from course_lib.checking.locating.runs import Runs
from course_lib.checking.locating.steps import Player

# Functions and methods that do nothing but make a new value.
_MAKE_A_VALUE = {
    *("lower", "upper", "strip", "lstrip", "rstrip", "replace", "split", "join", "union", "intersection", "difference"),
    *(
        "sorted",
        "set",
        "list",
        "tuple",
        "abs",
        "sum",
        "max",
        "min",
        "round",
        "len",
        "int",
        "float",
        "log",
        "exp",
        "sqrt",
    ),
    *("mean", "reshape", "astype", "transpose", "permutation", "concatenate", "clip", "copy", "sub"),
}


class Finding(NamedTuple):
    """`why` is a key of `cards.LINES_MEAN`. `repair` is for the report on the class, and never for a student."""

    lines: list[tuple[Source, int]]
    why: str
    repair: str = ""


def plain_fault(runs: Runs) -> Finding | None:
    if runs.sandbox.lacks:
        return None
    for case in runs.failing:
        outcome = runs.before[case]
        if outcome.place and outcome.kind == "ran away":
            source, line = outcome.place
            return Finding([(source, loop_around(source.node, [line]))], "stopped")
        if outcome.place and outcome.result["error"] == "NameError":
            return Finding([outcome.place], "unknown name")
    for source in runs.sandbox.sources:
        for node in ast.walk(source.node):
            if isinstance(node, ast.Expr) and _only_makes_a_value(node.value):
                return Finding([(source, node.lineno)], "discarded")
        if loop := _hides_a_parameter(source.node):
            return Finding([(source, loop.lineno)], "hides parameter", "another name for a loop's variable")
    for case in runs.failing[:5]:
        if places := Player(runs, case).changes_an_argument:
            return Finding(places, "changes argument", "leaving an argument unchanged")
    return None


def _hides_a_parameter(function: ast.stmt) -> ast.Name | None:
    """A loop's variable that has the name of a parameter, if that parameter is read nowhere before the loop."""
    parameters = {one.arg for one in function.args.args} if isinstance(function, ast.FunctionDef) else set()
    for loop in ast.walk(function):
        names = ast.walk(loop.target) if isinstance(loop, ast.For | ast.comprehension) else ()
        for target in (name for name in names if isinstance(name, ast.Name) and name.id in parameters):
            uses = [one for one in ast.walk(function) if isinstance(one, ast.Name) and one.id == target.id]
            is_its_own_source = any(one in uses for one in ast.walk(cast(ast.For, loop).iter))
            if not is_its_own_source and all(one.lineno >= target.lineno for one in uses):
                return target
    return None


def _only_makes_a_value(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        return name in _MAKE_A_VALUE and not any(keyword.arg == "out" for keyword in node.keywords)
    return isinstance(node, ast.BinOp | ast.Compare)
