"""Running a lesson's solutions: quickly for the proof, or in a real kernel to refresh the stored outputs."""

import contextlib
import io
from pathlib import Path
from typing import Any
from unittest.mock import Mock

from nbformat import NotebookNode

from bayescamp.errors import CourseError
from course_lib.cells.roles import role, tagged


def solved_names(notebook: NotebookNode, path: Path) -> dict[str, Any]:
    """What the notebook defines without its `explore` cells and tests, which shows that no answer needs those."""
    from IPython.core.inputtransformer2 import TransformerManager

    namespace: dict[str, Any] = {"__name__": "__main__", "get_ipython": Mock(), "display": Mock()}
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "code" and not tagged(cell, "explore") and not role(cell, "grade"):
            try:
                with contextlib.chdir(path.parent), contextlib.redirect_stdout(io.StringIO()):
                    exec(TransformerManager().transform_cell(cell.source), namespace)
            except Exception as error:
                raise CourseError(
                    f"Cell {number} of {path.name} raised {type(error).__name__}: {error}. "
                    "Mend it, or tag it `explore` if it uses an `explore` cell's results."
                ) from error
    return namespace


def execute(notebook: NotebookNode, path: Path) -> None:
    """Run every cell in place, and keep nothing that belongs to this run alone."""
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    client = NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True)
    try:
        client.execute(cwd=str(path.parent))
    except CellExecutionError as error:
        raise CourseError(f"{path.name} does not run to its end.\n{error}") from None
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)  # A widget needs its kernel.
