"""The points of a notebook that has been run, by the rules of nbgrader's `determine_grade`, which a test compares."""

from contextlib import suppress

from bayescamp.grading.plan import Cell
from course_lib.cells.roles import grade_id, role


def left_blank(cells: list[Cell], master: list[Cell]) -> set[str]:
    """The answer cells that hold exactly what was handed out."""
    blanks = {grade_id(cell): cell["source"] for cell in master if role(cell, "solution")}
    return {name for cell in cells if (name := grade_id(cell)) and blanks.get(name) == cell["source"]}


def score_of(cell: Cell, is_blank: bool) -> float | None:
    """The automatic score of a graded cell, or None if a person must give it one."""
    if role(cell, "solution") or cell["cell_type"] != "code":
        return 0 if is_blank else None
    points = float(cell["metadata"]["nbgrader"]["points"])
    for output in cell["outputs"]:
        if output["output_type"] == "error" or output.get("name") == "stderr":
            return 0
        if output["output_type"] == "execute_result":
            with suppress(ValueError):  # a test whose value is a number gives partial credit
                if (score := float(output["data"]["text/plain"])) >= 0:
                    return score if score <= points else None
            break
    return points
