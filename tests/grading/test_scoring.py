import itertools

import pytest
from nbformat import v4
from nbgrader import utils
from support.courses import graded

from bayescamp.grading.scoring import left_blank, score_of

VALUES = ["0", "1.5", "2", "2.01", "-1", "nan", "inf", "True", "'1'", "None", "1e-3", " 1 "]
OUTPUTS = [
    v4.new_output("stream", name="stdout", text="1"),
    v4.new_output("stream", name="stderr", text="careful"),
    v4.new_output("error", ename="AssertionError", evalue="", traceback=[]),
    v4.new_output("display_data", {"text/plain": "1"}),
    *(v4.new_output("execute_result", {"text/plain": value}) for value in VALUES),
]


def test_a_test_cell_scores_as_under_nbgrader():
    for outputs in [(), *zip(OUTPUTS), *itertools.product(OUTPUTS, repeat=2)]:
        cell = v4.new_code_cell(metadata=graded("test", grade=True, points=2))
        cell.outputs = list(outputs)
        try:
            expected = utils.determine_grade(cell)[0]
        except ValueError:  # more than the cell's points
            expected = None
        assert score_of(cell, is_blank=False) == expected, outputs


@pytest.mark.parametrize("new_cell", [v4.new_code_cell, v4.new_markdown_cell])
@pytest.mark.parametrize("source", ["YOUR ANSWER", "YOUR ANSWER ", "", "Because."])
def test_a_marked_answer_scores_as_under_nbgrader(new_cell, source):
    master, cell = (
        new_cell(text, metadata=graded("why", grade=True, solution=True, points=2)) for text in ("YOUR ANSWER", source)
    )
    cell.metadata.nbgrader.checksum = utils.compute_checksum(master)
    assert score_of(cell, "why" in left_blank([cell], [master])) == utils.determine_grade(cell)[0]
