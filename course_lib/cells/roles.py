"""Telling a lesson's cells apart. A cell may be nbformat's or a plain dict."""

from collections.abc import Iterable, Mapping
from typing import Any

AnyCell = Mapping[str, Any]

TEXT_STUB = "*Double-click this cell and replace this line with your answer.*"  # in a written answer's cell

_ROLES = ("solution", "grade", "locked", "task")


def role(cell: AnyCell, name: str) -> bool:
    """Whether nbgrader's metadata makes the cell a "solution", "grade", "locked" or "task" cell."""
    return bool(cell["metadata"].get("nbgrader", {}).get(name))


def is_test(cell: AnyCell) -> bool:
    return role(cell, "grade") and not role(cell, "solution")


def grade_id(cell: AnyCell) -> str | None:
    settings = cell["metadata"].get("nbgrader")
    return settings.get("grade_id") if settings and any(map(settings.get, _ROLES)) else None


def tagged(cell: AnyCell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def answer_cells(cells: Iterable[AnyCell]) -> dict[str, str | None]:
    """For each cell that takes a mark or a comment, the answer cell that it is about. A task has none."""
    found: dict[str, str | None] = {}
    last_code = None
    for cell in cells:
        name = grade_id(cell) or ""
        if role(cell, "solution"):
            found[name] = name
            last_code = name if cell["cell_type"] == "code" else last_code
        elif role(cell, "grade") or role(cell, "task"):
            found[name] = None if role(cell, "task") else last_code
    return found
