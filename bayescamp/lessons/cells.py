"""Reading and writing lesson notebooks, and telling their cells apart."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bayescamp.errors import CourseError

_AWARD = re.compile(r"""^award\(["'](\w+)["']\)\s*$""", re.MULTILINE)


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0][:100]
        raise CourseError(f"{path} is not a readable notebook ({reason}). Restore it from a copy.") from None


def notebook_text(notebook: NotebookNode) -> str:
    return str(nbformat.writes(notebook)) + "\n"


def role(cell: NotebookNode, name: str) -> bool:
    """Whether nbgrader's metadata makes the cell a "solution", "grade", "locked" or "task" cell."""
    return bool(cell.metadata.get("nbgrader", {}).get(name))


def grade_id(cell: NotebookNode) -> str | None:
    if any(role(cell, name) for name in ("solution", "grade", "locked", "task")):
        return cell.metadata["nbgrader"].get("grade_id")
    return None


def tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def awarded(cell: NotebookNode) -> str | None:
    """The exercise whose test cell this is."""
    found = _AWARD.search(cell.source) if cell.cell_type == "code" and "BEGIN HIDDEN TESTS" in cell.source else None
    return found[1] if found else None
