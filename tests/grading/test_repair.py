"""What students and their editors do to notebooks."""

import copy
import json
import random

import nbformat
import pytest
from nbformat import v4
from nbgrader.nbgraderformat import MetadataValidator
from support.courses import FULL, RIGHT_SHARES, TOY, WRONG_SHARES, position, with_cell

NAME = f"{TOY}.ipynb"
ANSWERS = ("shares", "surplus", "dice")
WRITTEN = "Because of the prior."


def as_file(notebook, encoding="utf-8"):
    return {NAME: json.dumps(notebook, ensure_ascii=False, indent=1).encode(encoding)}


def assert_whole(result, status="repaired"):
    assert (result.scores, result.answers["why"], result.status) == (FULL, WRITTEN, status)
    assert bool(result.reason) == (status != "graded")
    notebook = json.loads(result.notebook)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(nbformat.from_dict(notebook))


def strip(notebook, ids=True):
    notebook.metadata = {"kernelspec": {"name": "conda-env-nlp", "display_name": "Mine"}}
    for cell in notebook.cells:
        cell.metadata = {}
        if ids:
            cell.pop("id", None)


def test_an_intact_notebook_needs_no_repair(grader):
    assert_whole(grader(grader.notebook()), "graded")


@pytest.mark.parametrize(
    ("first", "second", "points"), [(WRONG_SHARES, RIGHT_SHARES, 3), (RIGHT_SHARES, WRONG_SHARES, 0)]
)
@pytest.mark.parametrize("gap", [1, 3])
def test_of_two_copies_of_an_answer_the_later_counts(grader, first, second, points, gap):
    notebook = grader.notebook(shares=first)
    twin = copy.deepcopy(notebook.cells[position(notebook, "shares")])
    twin.source = second
    notebook.cells.insert(position(notebook, "shares") + gap, twin)
    result = grader(as_file(notebook))
    assert (result.scores, result.status) == (FULL | {"shares": points}, "repaired")


@pytest.mark.parametrize("cell_id", ["shares_test", "setup"])
@pytest.mark.parametrize("damage", ["deleted", "edited", "first", "last", "markdown"])
def test_a_test_or_setup_cell_is_restored(grader, cell_id, damage):
    notebook = grader.notebook()
    at = position(notebook, cell_id)
    cell = notebook.cells.pop(at)
    cell.source = "3.0" if damage == "edited" else cell.source
    cell.cell_type = "markdown" if damage == "markdown" else "code"
    if damage != "deleted":
        notebook.cells.insert({"first": 0, "last": len(notebook.cells)}.get(damage, at), cell)
    assert_whole(grader(as_file(notebook)), "graded" if (cell_id, damage) in (("setup", "first"),) else "repaired")


def test_an_edited_test_gives_no_points(grader):
    notebook = grader.notebook(shares=WRONG_SHARES)
    test = notebook.cells[position(notebook, "shares_test")]
    test.source, test.metadata.nbgrader.points = "3.0", 100
    test.outputs = [v4.new_output("execute_result", {"text/plain": "3.0"})]
    assert grader(notebook).scores["shares"] == 0


@pytest.mark.parametrize("where", ["title", "ask_shares", "shares_test", "progress"])
@pytest.mark.parametrize("own_cell", ["deleted", "blank"])
def test_a_function_written_in_a_new_cell(grader, where, own_cell):
    notebook = with_cell(grader.notebook(shares=grader.plan.handout[4]), RIGHT_SHARES, after=where)
    if own_cell == "deleted":
        del notebook.cells[position(notebook, "shares")]
    result = grader(notebook)
    assert_whole(result)
    assert result.answers["shares_test"] == RIGHT_SHARES


@pytest.mark.parametrize("host", ["shares_test", "use_shares", "surplus", "setup"])
def test_a_function_written_into_another_of_the_lessons_cells(grader, host):
    notebook = grader.notebook(shares=grader.plan.handout[4])
    cell = notebook.cells[position(notebook, host)]
    cell.source = RIGHT_SHARES + cell.source
    result = grader(notebook)
    assert result.scores == FULL and RIGHT_SHARES in result.answers["shares_test"]


COUNTING = """def shares(labels):
    found = {}
    for c in labels:
        found[c] = labels.count(c) / len(labels)
    return found"""


@pytest.mark.parametrize("line", [1, 2, 3, 4])
@pytest.mark.parametrize("keeps_metadata", [(True, True), (True, False), (False, True)], ids=str)
def test_a_function_that_was_split_in_two(grader, line, keeps_metadata):
    notebook, lines = grader.notebook(), COUNTING.split("\n")
    at = position(notebook, "shares")
    notebook.cells[at : at + 1] = [
        v4.new_code_cell("\n".join(half), metadata=notebook.cells[at].metadata if keeps else {})
        for half, keeps in zip((lines[:line], lines[line:]), keeps_metadata)
    ]
    result = grader(as_file(notebook))
    assert_whole(result)
    assert result.answers["shares_test"] == COUNTING


def test_an_indented_scratch_cell_is_not_joined_to_the_answer(grader):
    assert_whole(grader(with_cell(grader.notebook(), "    print(shares(['a']))", after="shares")), "graded")


@pytest.mark.parametrize("damaged", [RIGHT_SHARES.replace("    ", "\u00a0" * 4), RIGHT_SHARES.replace("(", "(\u200b")])
def test_spaces_that_only_look_like_spaces(grader, damaged):
    assert_whole(grader(grader.notebook(shares=damaged)))


def test_a_no_break_space_in_code_that_runs_is_left_alone(grader):
    source = RIGHT_SHARES + "gap = '\u00a0'"
    result = grader(grader.notebook(shares=source))
    assert (result.status, result.answers["shares_test"]) == ("graded", source)


def test_later_experiments_and_helpers_cost_nothing(grader):
    notebook = grader.notebook(surplus="def surplus(a, b):\n    return size(a) - size(b)")
    with_cell(
        notebook, WRONG_SHARES + "p_double = 0\ndef size(text):\n    return len(tokenize(text))", after="progress"
    )
    assert grader(notebook).scores == FULL


@pytest.mark.parametrize("ids", [True, False], ids=["ids gone too", "ids kept"])
def test_stripped_metadata_and_another_kernel(grader, ids):
    notebook = grader.notebook()
    strip(notebook, ids)
    result = grader(as_file(notebook))
    assert_whole(result)
    assert json.loads(result.notebook)["metadata"]["kernelspec"]["name"] == "python3"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings_and_line_ends_change_nothing(grader, encoding):
    notebook = grader.notebook()
    for cell in notebook.cells:
        cell.source = cell.source.replace("\n", "\r\n").splitlines(keepends=True)
    assert_whole(grader(as_file(notebook, encoding)), "graded")


@pytest.mark.parametrize("how", ["below", "above", "in the question", "as code"])
def test_a_written_answer_in_the_wrong_place(grader, how):
    notebook = grader.notebook(why=grader.plan.handout[-3])
    at = position(notebook, "why")
    if how == "in the question":
        notebook.cells[at - 1].source += f"\n\n{WRITTEN}"
    elif how == "as code":
        notebook.cells[at].update(cell_type="code", source=WRITTEN)
    else:
        notebook.cells.insert(at + (how == "below"), v4.new_markdown_cell(WRITTEN))
    assert_whole(grader(as_file(notebook)))


def test_renamed_files_and_spare_copies(grader):
    worked, blank = as_file(grader.notebook())[NAME], grader.course.handout(TOY).read_bytes()
    assert_whole(grader({"lesson (1).ipynb": worked, "notes.pdf": b"%PDF"}))
    assert_whole(grader({"lesson.ipynb.txt": worked}))
    assert_whole(grader({NAME: blank, "copy.ipynb": worked}))


def test_scratch_cells_do_not_make_a_draft_count_over_the_finished_copy(grader):
    draft = grader.notebook(shares=grader.plan.handout[4])
    for number in range(5):
        with_cell(draft, f"print({number})")
    assert_whole(grader({NAME: as_file(draft)[NAME], "final.ipynb": as_file(grader.notebook())[NAME]}))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (b'{"cells": [{"cell_type": "co', "is cut off or damaged"),
        (b"%PDF-1.7 \xff\xfe", "is a PDF"),
        (b"<!DOCTYPE html>", "is a web page"),
        (b"[" * 100_000, "is not a notebook"),
        (b'{"cells": 3}', "is not a notebook"),
        (b'{"cells": [1, {"source": 2, "metadata": 3}]}', "nothing of this lesson"),
        (json.dumps({"cells": [{}] * 3000}).encode(), "the limit is 2,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_the_notebook_fails_with_a_reason(grader, content, reason):
    result = grader({NAME: content})
    assert result.status == "failed" and NAME in result.reason and reason in result.reason


@pytest.mark.parametrize("seed", range(60))
def test_right_answers_keep_their_points_whatever_happens_to_the_cells(grader, seed):
    rng, notebook = random.Random(seed), grader.notebook()
    cells, wrong = notebook.cells, seed % 3 == 0
    if wrong:
        cells[position(notebook, "shares")].source = WRONG_SHARES
    for _ in range(rng.randint(1, 8)):
        cell = rng.choice(cells)
        is_answer = cell.id in (*ANSWERS, "why")
        match rng.choice(["move", "copy", "delete", "edit", "stray"]):
            case "move":
                cells.remove(cell)
                cells.insert(rng.randint(0, len(cells)), cell)
            case "copy":
                cells.insert(rng.randint(0, len(cells)), copy.deepcopy(cell))
            case "delete" if not is_answer:
                cells.remove(cell)
            case "edit":
                cell.source = cell.source + "\n# a note" if is_answer else rng.choice(["", "x = (", "1 / 0", "pass"])
            case "stray":
                cells.insert(rng.randint(0, len(cells)), v4.new_code_cell(rng.choice(["", "oops", "check('dice')"])))
    if stripped := seed % 4 == 1:
        strip(notebook, ids=seed % 8 == 1)
    result = grader(as_file(notebook))
    assert result.scores == FULL | {"shares": 0 if wrong else 3}
    assert stripped or WRITTEN in result.answers["why"]
    MetadataValidator().validate_nb(nbformat.from_dict(json.loads(result.notebook)))
