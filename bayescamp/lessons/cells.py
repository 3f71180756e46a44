"""Reading and writing lesson notebooks, and telling their cells apart. A cell may be nbformat's or a plain dict."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayescamp.errors import CourseError

if TYPE_CHECKING:  # nbformat is slow to import, and grading jobs do without it
    from nbformat import NotebookNode

AnyCell = Mapping[str, Any]

_AWARD = re.compile(r"""^award\(["'](\w+)["']\)\s*$""", re.MULTILINE)


def read_notebook(path: Path) -> "NotebookNode":
    import nbformat

    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0][:100]
        raise CourseError(f"{path} is not a readable notebook ({reason}). Restore it from a copy.") from None


def notebook_text(notebook: "NotebookNode") -> str:
    import nbformat

    return str(nbformat.writes(notebook)) + "\n"


def role(cell: AnyCell, name: str) -> bool:
    """Whether nbgrader's metadata makes the cell a "solution", "grade", "locked" or "task" cell."""
    return bool(cell["metadata"].get("nbgrader", {}).get(name))


def is_test(cell: AnyCell) -> bool:
    return role(cell, "grade") and not role(cell, "solution")


def grade_id(cell: AnyCell) -> str | None:
    if any(role(cell, name) for name in ("solution", "grade", "locked", "task")):
        return cell["metadata"]["nbgrader"].get("grade_id")
    return None


def tagged(cell: AnyCell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def awarded(cell: AnyCell) -> str | None:
    """The exercise whose test cell this is."""
    hidden = cell["cell_type"] == "code" and "BEGIN HIDDEN TESTS" in cell["source"]
    found = _AWARD.search(cell["source"]) if hidden else None
    return found[1] if found else None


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


def bound_names(node: ast.AST) -> Iterator[str]:
    """The notebook's variables that this code gives a value to."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.ClassDef):
            yield child.name
        elif isinstance(child, ast.alias):
            yield child.asname or child.name
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, ast.comprehension):
            yield from bound_names(child)
