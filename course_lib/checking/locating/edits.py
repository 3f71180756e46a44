"""The small edits that undo the slips which people make, each with a cost: the likelier the slip, the lower.

No edit knows any exercise. They are only ever tried, and never shown to the student. This module has what all edits
share; `expression_edits` and `statement_edits` list them.
"""

import ast
from functools import cache
from typing import Any, NamedTuple

from course_lib.checking.locating.own_code import Source
from course_lib.checking.locating.sandbox import MATHS, Changes

LIKELY, PLAUSIBLE, UNLIKELY, FAR_FETCHED = 1, 2, 3, 4


class Edit(NamedTuple):
    """`label` says what it does without the student's own names, so that a report can group answers by it."""

    cost: int
    source: Source
    line: int
    label: str
    changes: Changes

    @property
    def is_a_wrap(self) -> bool:
        """Whether it puts something round a value, which can make up for a fault on an earlier line."""
        return "…" in self.label


def code(text: str, **holes: ast.expr) -> Any:
    """The tree of an expression, with nodes in the place of some of its names. `np` is always there to use."""
    return _filled(_parsed(text), holes | {"np": _NUMPY})


def but(node: Any, **fields: Any) -> Any:
    """A copy of a node with some other parts."""
    return type(node)(**vars(node) | fields)


_NUMPY = ast.Name(MATHS, ast.Load())


@cache
def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _filled(template: Any, holes: dict[str, ast.expr]) -> Any:
    if type(template) is list:
        return [_filled(part, holes) for part in template]
    if type(template) is ast.Name and template.id in holes:
        return holes[template.id]
    if not getattr(template, "_fields", None):
        return template
    return type(template)(**{name: _filled(part, holes) for name, part in ast.iter_fields(template)})
