"""Make nbgrader's own feedback, which the formgrader's button writes, safe to hand to a student."""

import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from bayescamp.authoring.lessons.leaks import SCHEME
from bayescamp.notebook_files import awarded
from course_lib.cells.roles import is_test

_HIDDEN = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*\n?", re.MULTILINE)
_ACTIVE = ("text/html", "text/markdown", "image/svg+xml", "application/javascript")


class HideSecrets(NbGraderPreprocessor):
    """Remove hidden tests, also from tracebacks, and mark schemes; and keep what a student wrote as text."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> tuple[NotebookNode, Any]:
        is_ours = is_test(cell) and awarded(cell)
        cell.source = SCHEME.sub("", _HIDDEN.sub("", cell.source))
        if cell.cell_type != "code":
            cell.source = re.sub(r"<(?=[\w/!?])", "&lt;", cell.source)
        for output in cell.get("outputs", []):
            if is_test(cell) and output.output_type == "error":
                output.traceback = [f"{output.ename}: {output.evalue}"]
            for kind in _ACTIVE if not is_ours else ():
                output.get("data", {}).pop(kind, None)
        return cell, resources
