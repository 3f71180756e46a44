"""What a function's code shows, whatever it returned. It only ever chooses a hint, never a score."""

import ast
import dis
import inspect
from types import CodeType

from course_lib.checking.calling import Answer
from course_lib.checking.locating.own_code import source_of
from course_lib.checking.plain import Json
from course_lib.checking.reach import all_names, global_names


def observations(function: Answer) -> Json:
    if not inspect.isfunction(function):
        return {}
    code, notebook = function.__code__, function.__globals__
    data = (list, dict, set, tuple, str, int, float)
    names = all_names(code)
    variables = {name for name in names if isinstance(notebook.get(name), data)}
    return {
        "parameters": list(code.co_varnames[: code.co_argcount]),
        "globals": sorted(variables and variables & global_names(code)),
        "draws": bool({"random", "default_rng"} & names),
        "returns_in_loop": _ends_a_loop_with_return(code),
    }


def _never_repeats(loop: ast.AST) -> bool:
    """Whether this is a `for` loop that ends in a `return` which no `continue` skips."""
    is_cut_short = isinstance(loop, ast.For) and isinstance(loop.body[-1], ast.Return)
    return is_cut_short and not any(isinstance(part, ast.Continue) for part in ast.walk(loop))


def _ends_a_loop_with_return(code: CodeType) -> str:
    found = dis.opmap["FOR_ITER"] in code.co_code[::2] and source_of(code, [])
    blocks = [found[0].node] if found else []
    for block in blocks:
        blocks += [*getattr(block, "body", []), *getattr(block, "orelse", [])]
    # One that goes on to another `return` may be meant to take the first item, or else a default.
    ends_in_return = bool(blocks) and isinstance(getattr(blocks[0], "body", [None])[-1], ast.Return)
    return ("perhaps" if ends_in_return else "surely") if any(map(_never_repeats, blocks)) else ""
