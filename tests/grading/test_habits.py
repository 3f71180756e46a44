"""What students do around a right answer, at no cost to it."""

import json

import pytest
from support.courses import FULL, RIGHT_SHARES, TOY, WRONG_SHARES, position, with_cell

WRITTEN = "Because of the prior."


@pytest.mark.parametrize("scratch", ["len = 3", "shares = shares(['a'])"])
@pytest.mark.parametrize(("answer", "points"), [(RIGHT_SHARES, 3), (WRONG_SHARES, 0)], ids=["right", "wrong"])
def test_a_hidden_builtin_or_function_changes_no_score(grader, scratch, answer, points):
    notebook = with_cell(grader.notebook(shares=answer), scratch, after="shares")
    assert grader(notebook).scores == FULL | {"shares": points}


def test_a_module_that_only_colab_has_does_not_take_the_rest_of_its_cell(grader):
    notebook = grader.notebook(shares=RIGHT_SHARES.replace("labels.count(c)", "Counter(labels)[c]"))
    with_cell(notebook, "from google.colab import drive\ndrive.mount('drive')\nfrom collections import Counter")
    assert grader(notebook).scores == FULL


def test_an_answer_may_need_a_scratch_cell_that_needs_an_explore_cell(grader):
    notebook = grader.notebook(dice="p_double = 1 / sides\noutcomes = sides**2")
    assert grader(with_cell(notebook, "sides = 6 * ONE", after="explore")).scores == FULL


def test_an_untouched_notebook_is_not_a_silent_zero(grader):
    result = grader({f"{TOY}.ipynb": grader.course.handout(TOY).read_bytes()})
    assert not any(result.scores.values()) and "No answer is filled in" in result.reason


def test_a_written_answer_without_metadata_between_cells_that_were_since_edited(grader):
    notebook = grader.notebook()
    for cell in notebook.cells:
        if cell.pop("id") in ("ask_why", "remember"):
            cell.source = cell.source.replace("# ", "# Old ")
        cell.metadata = {}
    assert grader({f"{TOY}.ipynb": json.dumps(notebook).encode()}).answers["why"] == WRITTEN


@pytest.mark.parametrize("written", [True, False])
def test_a_written_answer_merged_into_the_next_cell(grader, written):
    notebook = grader.notebook() if written else grader.notebook(why=grader.plan.handout[-3])
    answer = notebook.cells.pop(position(notebook, "why"))
    below = notebook.cells[position(notebook, "remember")]
    below.source = f"{answer.source}\n\n{below.source}"
    assert grader(notebook).answers["why"] == (WRITTEN if written else "")
