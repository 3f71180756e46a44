"""The student's side of a check: find the answer in the notebook, call it, and report what happened as JSON.

A *stand-in* is any function from a request to a reply. `answer` is the one that sits beside the student's code; a
grader in another process passes the same requests to it through a pipe.
"""

import ast
import contextlib
import inspect
import io
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterator, Mapping
from types import FrameType
from typing import Any

from course_lib.checking import conditions, outside_data
from course_lib.checking.plain import Json, decode_argument, encode_answer, encode_argument
from course_lib.checking.reach import all_names, global_names

StandIn = Callable[[Json], Json]

_LIBRARIES = ("course_lib.", "sklearn.")
_MOST_PRINTED = 1000


def answer(namespace: Mapping[str, Any], request: Json) -> Json:
    """Read the request's `variables`, or make its `calls` to the function called `name`."""
    if "variables" in request:
        written = [name for name in request["variables"] if namespace.get(name, ...) is not ...]
        return {"variables": {name: encode_answer(namespace[name]) for name in written}}
    if request["name"] not in namespace:
        return {"missing": True}
    function = namespace[request["name"]]
    if not callable(function):
        return {"not_a_function": type(function).__name__}
    with conditions.quiet(), conditions.without_pools():
        if "seconds" in request:
            results = [_open_call(function, request["name"], arguments) for arguments in request["calls"]]
        else:
            results = [_call(function, arguments, _LibraryWatch(request["helpers"])) for arguments in request["calls"]]
    return {"results": results} | _observations(function)


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _MOST_PRINTED - self.tell())])
        return len(text)


def _open_call(function: Callable[..., Any], name: str, encoded: list[Json]) -> Json:
    """An open exercise may call anything, but it is timed and must learn from its arguments alone."""
    with outside_data.watching(function, name, encoded[0]) as findings, conditions.on_one_core() as seconds:
        result = _call(function, encoded, None) | {"seconds": seconds()}
    return result | findings


def _call(function: Callable[..., Any], encoded: list[Json], watch: "_LibraryWatch | None") -> Json:
    arguments = [decode_argument(argument) for argument in encoded]
    printed, result = _Printed(), {}
    profiler = sys.getprofile()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            sys.setprofile(watch)
            try:
                value = function(*arguments)
                if isinstance(value, Iterator):  # its code runs only as it is read
                    result["value"] = encode_answer(value)
            finally:
                sys.setprofile(profiler)
            if not result:
                result["value"] = encode_answer(value)
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        result = {"error": type(error).__name__, "message": str(error)[:300], "line": _failing_line(error, function)}
    borrowed = watch.borrowed if watch else ""
    extras = {"printed": printed.getvalue(), "borrowed": borrowed, "changed": _changed(arguments, encoded)}
    return result | {key: extra for key, extra in extras.items() if extra}


def _changed(arguments: list[Any], encoded: list[Json]) -> list[int]:
    """The positions of the arguments that the call has altered."""

    def altered(argument: Any, before: Json) -> bool:
        try:
            return bool(encode_argument(argument) != before)
        except (TypeError, RecursionError):
            return True

    return [position for position, pair in enumerate(zip(arguments, encoded)) if altered(*pair)]


def _failing_line(error: BaseException, function: Callable[..., Any]) -> str:
    """The last line of the student's own code in the traceback."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    lines = traceback.extract_tb(error.__traceback__)
    own = [line.line for frame, line in zip(frames, lines) if frame.f_globals is getattr(function, "__globals__", None)]
    return (own[-1] or "")[:200] if own else ""


class _LibraryWatch:
    """A profile function that notes the first call into course_lib or scikit-learn that is not an offered helper."""

    def __init__(self, helpers: list[str]) -> None:
        self.helpers = helpers
        self.borrowed = ""
        self.inside: FrameType | None = None

    def __call__(self, frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and self.inside is None:
            module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_qualname
            if name == "<module>" or f"{module}:{name}" in self.helpers:
                self.inside = frame  # what an import or a helper calls in turn is not the student's doing
            elif module.startswith(_LIBRARIES) and not module.startswith("course_lib.checking"):
                self.inside = frame
                self.borrowed = self.borrowed or module.partition(".")[0]
        elif event == "return" and frame is self.inside:
            self.inside = None


def _observations(function: Callable[..., Any]) -> Json:
    """What the function's code shows, whatever it returned. It only ever chooses a hint, never a score."""
    if not inspect.isfunction(function):
        return {}
    code, notebook = function.__code__, function.__globals__
    data = (list, dict, set, tuple, str, int, float)
    return {
        "parameters": list(code.co_varnames[: code.co_argcount]),
        "globals": sorted(name for name in global_names(code) if isinstance(notebook.get(name), data)),
        "draws": bool({"random", "default_rng"} & all_names(code)),
        "returns_in_loop": _returns_in_loop(function),
    }


def _returns_in_loop(function: Callable[..., Any]) -> bool:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, SyntaxError):
        return False
    return any(isinstance(node, ast.For) and isinstance(node.body[-1], ast.Return) for node in ast.walk(tree))
