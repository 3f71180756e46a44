"""Play one call through a copy of the answer, line by line, with the variables that each line changes."""

import ast
import contextlib
import inspect
import sys
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple

from course_lib.checking.calling import altered_arguments
from course_lib.checking.locating.guards import Runaway
from course_lib.checking.locating.own_code import Source
from course_lib.checking.locating.runs import Runs
from course_lib.checking.plain import as_typed, encode_answer
from course_lib.checking.verdict import PlayedLine

_TURNS_SHOWN = 4  # of a loop, before steps are left out
_FIRST_STEPS, _LAST_STEPS = 30, 6
_MOST_PLAYED = 1500
_WIDEST = 100
_ENDLESS = "… and so on, without end"


class _Ran(NamedTuple):
    """A statement that ran, what came of it, and the variables as they were before it."""

    source: Source
    statement: ast.stmt
    effects: list[str]
    before: dict[str, str]


class Player:
    """Runs one case under a trace function, which notes each line that runs and what that line did."""

    def __init__(self, runs: Runs, case: int) -> None:
        self.sandbox, self.encoded = runs.sandbox, runs.spec.cases[case].arguments
        self._may_change = runs.spec.may_change
        self.played: list[_Ran] = []
        self.changes_an_argument: list[tuple[Source, int]] = []  # the line that does, after any that renamed it
        self._renaming: list[tuple[Source, int]] = []
        self._running: dict[FrameType, _Ran] = {}
        self._paused: dict[FrameType, _Ran] = {}
        self._statement_at: dict[tuple[Source, int], ast.stmt] = {}
        for source in self.sandbox.sources:
            for node in ast.walk(source.node):  # An inner statement comes later, and so takes its own lines.
                outer = self._statement_at.get((source, getattr(node, "lineno", 0)))
                if isinstance(node, ast.stmt) and not (outer and outer.lineno == node.lineno):  # as in `if a: b`
                    self._statement_at |= {
                        (source, line): node for line in range(node.lineno, (node.end_lineno or 0) + 1)
                    }
        self._arguments, tracer = runs.arguments(case), sys.gettrace()
        with contextlib.suppress(Exception, SystemExit, Runaway):
            function = self.sandbox.function(self.sandbox.compiled({}))
            sys.settrace(self._trace)
            try:
                encode_answer(function(*self._arguments))  # which reads a generator to its end
            finally:
                sys.settrace(tracer)

    def _trace(self, frame: FrameType, event: str, value: Any) -> Callable[..., Any] | None:
        source = self.sandbox.source_of(frame.f_code)
        if source is None or frame.f_code.co_name.startswith("<") or len(self.played) >= _MOST_PLAYED:
            return None  # A comprehension or a lambda is part of its line.
        statement, running = self._statement_at.get((source, frame.f_lineno), source.node), self._running.get(frame)
        if running is None and frame in self._paused:  # a generator, which goes on where it yielded
            self._running[frame] = self._paused.pop(frame)
        elif running is None:  # a new call, whose `def` line gives the parameters their values
            self._begin(frame, _Ran(source, statement, [], {}))
        elif event == "exception" and value[0] not in (StopIteration, GeneratorExit):
            running.effects[:] = [_ENDLESS if value[0] is Runaway else f"raises {value[0].__name__}"]
        elif event == "return":
            has_raised = bool(running.effects)
            now = self._end(frame, None)
            if frame.f_code.co_flags & inspect.CO_GENERATOR:
                running.effects.extend([] if value is None else [f"yields {_cut(_shown(value))}"])
                self._paused[frame] = running._replace(effects=[], before=now)
            elif not has_raised:
                is_falling = value is None and not isinstance(running.statement, ast.Return)
                running.effects.extend(["the function ends without a return"] * is_falling)
                running.effects.append(f"returns {_cut(_shown(value))}")
        elif event == "line" and statement is not running.statement and not _is_docstring(statement):
            self._begin(frame, _Ran(source, statement, [], self._end(frame, statement)))
        return self._trace

    def _begin(self, frame: FrameType, line: _Ran) -> None:
        self._running[frame] = line
        self.played.append(line)

    def _end(self, frame: FrameType, following: ast.stmt | None) -> dict[str, str]:
        """Note what the line that has just run has done. Returns the variables as they are now."""
        source, statement, effects, before = self._running.pop(frame)
        now = {name: _shown(value) for name, value in frame.f_locals.items() if _is_data(value)}
        body = getattr(statement, "body", [])
        enters = any(following is one for one in body)
        if effects or not body or body[0].lineno == statement.lineno:
            pass  # Which way a statement on one line went shows only in what it did.
        elif isinstance(statement, ast.If | ast.While):
            effects.append("true" if enters else "false")
        elif isinstance(statement, ast.For) and not enters:
            effects.append("no more items")
        # A variable that is given the value which it had is shown too.
        targets = [] if effects else getattr(statement, "targets", [getattr(statement, "target", ast.Pass())])
        given = {getattr(part, "id", "") for one in targets for part in getattr(one, "elts", [one])}
        effects[:0] = [
            f"{name} = {_cut(text)}" for name, text in now.items() if text != before.get(name) or name in given
        ]
        if not self.changes_an_argument and altered_arguments(self._arguments, self.encoded, self._may_change):
            self.changes_an_argument = [*self._renaming, (source, statement.lineno)]
        values = [frame.f_locals.get(name) for name in given if isinstance(statement, ast.Assign)]
        if any(value is one and hasattr(one, "copy") for value in values for one in self._arguments):
            self._renaming = [(source, statement.lineno)]
        return now

    def steps(self) -> list[PlayedLine]:
        """The first turns of each loop, and the end."""
        seen, found, left_out = Counter[ast.stmt](), list[PlayedLine](), 0
        is_short, has_ended = len(self.played) <= _FIRST_STEPS, len(self.played) < _MOST_PLAYED
        for at, (source, statement, effects, _) in enumerate(self.played):
            seen[statement] += 1
            is_early = seen[statement] <= _TURNS_SHOWN and len(found) < _FIRST_STEPS
            if is_short or is_early or (has_ended and at >= len(self.played) - _LAST_STEPS):
                found += [_gap(f"… {left_out:,} more steps …")] * (left_out > 0)
                found.append(PlayedLine(**source.line(statement.lineno, self.sandbox.cell), effects=effects))
                left_out = 0
            else:
                left_out += 1
        return found if has_ended else [*found, _gap("… and many more steps")]


def _gap(text: str) -> PlayedLine:
    return PlayedLine(number=0, code="", helper="", effects=[text])


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _is_data(value: object) -> bool:
    return not callable(value) and not inspect.ismodule(value)


def _shown(value: object) -> str:
    return as_typed(value, 5000)


def _cut(text: str) -> str:
    """Both ends are kept, since a list grows at its end."""
    return text if len(text) <= _WIDEST else f"{text[: _WIDEST // 2]} … {text[-_WIDEST // 2 :]}"
