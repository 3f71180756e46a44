"""Play one call through a copy of the answer, line by line, with the variables that each line changes."""

import ast
import contextlib
import sys
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import Any

from course_lib.checking.locating.guards import Runaway
from course_lib.checking.locating.own_code import Source
from course_lib.checking.locating.runs import Runs
from course_lib.checking.plain import as_typed, encode_argument
from course_lib.checking.verdict import Step

_TURNS_SHOWN = 4  # of a loop, before steps are left out
_FIRST_STEPS, _LAST_STEPS = 30, 6
_MOST_EVENTS = 3000
_WIDEST = 100

Place = tuple[Source, int]


class Player:
    """Given to Python as a trace function, it notes each line that runs, and what that line did."""

    def __init__(self, runs: Runs, case: int) -> None:
        self.sandbox, self.encoded = runs.sandbox, runs.spec.cases[case].arguments
        self.played: list[tuple[Place, list[str]]] = []
        self.changes_an_argument: Place | None = None
        self._open: dict[FrameType, tuple[Place, list[str], dict[str, str]]] = {}  # each call's line, and its variables
        self._statement_at = {
            (source, line): node
            for source in self.sandbox.sources
            for node in ast.walk(source.node)  # An inner statement comes later, and so takes its own lines.
            if isinstance(node, ast.stmt)
            for line in range(node.lineno, (node.end_lineno or 0) + 1)
        }
        self._arguments, tracer = runs.arguments(case), sys.gettrace()
        with contextlib.suppress(Exception, Runaway):
            function = self.sandbox.function(self.sandbox.compiled({}))
            sys.settrace(self._trace)
            try:
                function(*self._arguments)
            finally:
                sys.settrace(tracer)

    def _trace(self, frame: FrameType, event: str, value: Any) -> Callable[..., Any] | None:
        source = self.sandbox.source_of(frame.f_code)
        if source is None or frame.f_code.co_name.startswith("<") or len(self.played) > _MOST_EVENTS:
            return None  # A comprehension or a lambda is part of its line.
        statement = self._statement_at.get((source, frame.f_lineno), source.node)
        place, current = (source, statement.lineno), self._open.get(frame)
        if event == "exception" and current:
            current[1][:] = ["… and so on, without end" if value[0] is Runaway else f"raises {value[0].__name__}"]
        elif event == "return" and current:
            self._end_line(frame)
            if not any(effect.startswith(("raises", "…")) for effect in current[1]):
                if not isinstance(statement, ast.Return):
                    current[1].append("then the function ends without `return`")
                current[1].append(f"returns {_shown(value)}")
            del self._open[frame]
        elif event == "line" and not isinstance(statement, ast.FunctionDef) and not (current and current[0] == place):
            variables = self._end_line(frame, statement)
            self._open[frame] = place, [], variables
            self.played.append((place, self._open[frame][1]))
        return self._trace

    def _end_line(self, frame: FrameType, following: ast.stmt | None = None) -> dict[str, str]:
        """Note what the line that has just run has done. Returns the variables as they are now."""
        now = {name: _shown(value, 2000) for name, value in frame.f_locals.items() if not callable(value)}
        if frame not in self._open:
            return now
        place, effects, before = self._open[frame]
        statement = self._statement_at[place]
        enters = following is not None and any(following is one for one in getattr(statement, "body", []))
        targets = getattr(statement, "targets", None) or [getattr(statement, "target", statement)]
        given = {
            part.id
            for one in targets
            if one is not statement
            for part in ast.walk(one)
            if isinstance(getattr(part, "ctx", None), ast.Store) and isinstance(part, ast.Name)
        }
        if isinstance(statement, ast.For) and not enters:
            given = set()
            effects += ["no more items"] * (not effects)
        effects += ["true" if enters else "false"] * (isinstance(statement, ast.If | ast.While) and not effects)
        effects[:0] = [
            f"{name} = {_cut(text)}" for name, text in now.items() if text != before.get(name) or name in given
        ]
        with contextlib.suppress(TypeError):
            if not self.changes_an_argument and list(map(encode_argument, self._arguments)) != self.encoded:
                self.changes_an_argument = place
        return now

    def steps(self) -> list[Step]:
        """The first turns of each loop, and the end. A step numbered 0 stands for those that are left out."""
        seen, found, left_out = Counter[Place](), list[Step](), 0
        for at, (place, effects) in enumerate(self.played):
            seen[place] += 1
            is_early = seen[place] <= _TURNS_SHOWN and len(found) < _FIRST_STEPS
            if is_early or len(self.played) <= _FIRST_STEPS or at >= len(self.played) - _LAST_STEPS:
                found += [Step(number=0, code="", helper="", effects=[f"… {left_out:,} more steps …"])] * (left_out > 0)
                line = place[0].line(place[1], self.sandbox.cell)
                found.append(Step(**line, effects=effects))
                left_out = 0
            else:
                left_out += 1
        return found


def _shown(value: object, limit: int = _WIDEST) -> str:
    return as_typed(value, limit)


def _cut(text: str) -> str:
    """Both ends are kept, since a list grows at its end."""
    return text if len(text) <= _WIDEST else f"{text[: _WIDEST // 2]} … {text[-_WIDEST // 2 :]}"
