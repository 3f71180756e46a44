"""Reading and writing the course's own notebooks. A student's, in whatever state, is read by `course_lib.cells`."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from bayescamp.errors import CourseError
from course_lib.cells.roles import AnyCell

if TYPE_CHECKING:  # nbformat is slow to import, and grading jobs do without it
    from nbformat import NotebookNode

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


def read_cells(path: Path) -> list[AnyCell]:
    """A notebook's cells as plain dicts, in a tenth of the time, since nbformat is not imported and checks nothing."""
    try:
        cells = json.loads(path.read_text(encoding="utf-8-sig"))["cells"]
        return [{"metadata": {}, **cell, "source": "".join(cell["source"])} for cell in cells]
    except (ValueError, KeyError, TypeError):  # nbformat converts an old format, or says what is wrong.
        return read_notebook(path).cells


def awarded(cell: AnyCell) -> str | None:
    """The exercise whose test cell this is."""
    hidden = cell["cell_type"] == "code" and "BEGIN HIDDEN TESTS" in cell["source"]
    found = _AWARD.search(cell["source"]) if hidden else None
    return found[1] if found else None
