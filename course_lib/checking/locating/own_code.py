"""The student's code as they typed it: which cell defines a function, and what each line's number is there."""

import ast
import linecache
import re
import sys
import textwrap
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from course_lib.checking.verdict import CodeLine

_IPYTHONS_LINE = re.compile(r"^(?:[%!?].*|[\w.]+\?+ *|\w+ *= *[%!].*|( +)[%!][a-z].*)$", re.MULTILINE)
_LONGEST_LINE = 200


@dataclass(frozen=True, eq=False)
class Source:
    """A statement at the top level of a cell. Its nodes have the numbers that the notebook shows beside their lines."""

    node: ast.stmt
    cell: str

    def line(self, number: int, answer_cell: str | None) -> CodeLine:
        """One of its lines. If that is not in the answer's own cell, the line names the helper that it is part of."""
        code = self.cell.split("\n")[number - 1].strip()[:_LONGEST_LINE]
        return CodeLine(number=number, code=code, helper="" if self.cell == answer_cell else name_of(self.node))


def notebook_shell() -> Any:
    """IPython's shell, or None outside it."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def cells_as_typed() -> list[str]:
    """The cells that this kernel has run, before IPython changed them, from the oldest."""
    shell = notebook_shell()
    return list(shell.history_manager.input_hist_raw) if shell else []


def name_of(statement: ast.stmt) -> str:
    """The name that a `def` or a plain assignment gives a value to. Of any other statement, nothing."""
    match statement:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), value=ast.expr()):
            return name
    return ""


@lru_cache(maxsize=50)
def top_level(cell: str) -> list[ast.stmt]:
    for text in cell, _IPYTHONS_LINE.sub(lambda line: f"{line[1]}pass" if line[1] else "", cell):
        with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
            return ast.parse(textwrap.dedent(text) if text.lstrip("\n")[:1] in " \t" else text).body
    return []


def source_of(code: CodeType, cells: list[str]) -> tuple[Source, int] | None:
    """The statement that holds this code, and what to add to Python's line numbers to get the cell's.

    The two differ because IPython drops a cell's leading blank lines and its `%%` line. Python keeps the text that it
    ran, so the cell is the latest one with the same statement. After `%%time` it keeps none, and the name must do.
    """
    ran = "".join(linecache.getlines(code.co_filename))
    known = next((node for node in top_level(ran) if code.co_firstlineno <= (node.end_lineno or 0)), None)
    name = name_of(known) if known else code.co_qualname.partition(".")[0]
    for cell in reversed(cells):
        if name and name in cell and (known or cell.lstrip().startswith("%%")):
            for node in reversed(top_level(cell)):
                if name_of(node) == name and (known is None or ast.dump(node) == ast.dump(known)):
                    return Source(node, cell), node.lineno - (known.lineno if known else code.co_firstlineno)
    return (Source(known, ran), 0) if known else None


def loop_around(statement: ast.stmt, lines: Iterable[int]) -> int:
    """The first line of the loop that is likeliest to be endless, of those around these lines, or else the last line.

    A `for` loop nearly always ends, so the innermost `while` comes first.
    """
    numbers = list(lines)
    loops = [
        (isinstance(node, ast.While), node.lineno)
        for node in ast.walk(statement)
        if isinstance(node, ast.For | ast.While)
        and node.lineno <= min(numbers) <= max(numbers) <= (node.end_lineno or 0)
    ]
    return max(loops)[1] if loops else numbers[-1]


def endless_loop(code: CodeType, lines: list[int], namespace: Mapping[str, object], answer: str) -> CodeLine | None:
    """The loop in which running code was seen at these lines."""
    cells, answers_code = cells_as_typed(), getattr(namespace.get(answer), "__code__", code)
    if not (found := source_of(code, cells)):
        return None
    (source, shift), (home, _) = found, source_of(answers_code, cells) or found
    return source.line(loop_around(source.node, (line + shift for line in lines)), home.cell)
