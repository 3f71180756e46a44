"""Whatever a student wrote or pasted reaches a marker before a written question's 0 stands. Code holds nothing up."""

import base64
import json

import pytest
from nbformat import v4
from openpyxl import load_workbook
from support.courses import (
    RIGHT_SHARES,
    TOY,
    grade,
    invoke,
    mark_in_formgrader,
    position,
    solved,
    standing,
    submit,
)

from bayescamp.grading.repair.pictures import pinned

WRITTEN = "The larger class has the larger prior, and so it wins."


def as_file(notebook):
    return {f"{TOY}.ipynb": json.dumps(notebook).encode()}


def unanswered(grader, **answers):
    return grader.notebook(why=grader.plan.handout[-3], **answers)


def with_new(notebook, source, kind, after):
    notebook.cells.insert(position(notebook, after) + 1, {"cell_type": kind, "source": source, "metadata": {}})
    return as_file(notebook)


@pytest.mark.parametrize("after", ["title", "shares", "why", "progress"])
@pytest.mark.parametrize(
    ("kind", "form"),
    [
        *(("code", form) for form in ("# {}", "{}", '"""{}"""', 'print("{}")', 'answer = "{}"', "x = 1\n{}")),
        *(("markdown", form) for form in ("{}", "Question 1: {}", "## {}")),
        ("raw", "{}"),
    ],
)
def test_text_in_a_new_cell_reaches_the_marker(grader, after, kind, form):
    result = grader(with_new(unanswered(grader), form.format(WRITTEN), kind, after))
    assert WRITTEN in result.answers["why"] and result.status == "repaired"


@pytest.mark.parametrize(
    "source",
    [
        f'mine = """{WRITTEN}"""',
        f'from IPython.display import Markdown\nMarkdown("{WRITTEN}")',
        'print("The prior decides.")\nprint("That is all.")',
        f"print(shares(['a']))  # {WRITTEN}",
        "# for both classes it is zero",
        "# the larger class has more documents\nprint(2 / 3)",
        "import math\nBecause of the priors.",
        "print(1)\n\n- prior = 0.5 for class_a\n- so class_a wins",
        "# No.\n# prior = 0",
        "from IPython.display import Image\nImage('mine.png')",
    ],
)
def test_an_answer_in_a_code_cell_under_the_question(grader, source):
    assert grader(with_new(unanswered(grader), source, "code", "why")).answers["why"] == source


def test_a_comment_that_names_the_question_is_prose_even_in_a_code_answer(grader):
    assert WRITTEN in grader(unanswered(grader, shares=f"# Question 1: {WRITTEN}\n{RIGHT_SHARES}")).answers["why"]


def test_an_old_pencil_answer_that_is_switched_off_is_not_prose(grader):
    assert grader(with_new(unanswered(grader), "p_double = 1 / 36", "raw", "dice")).answers["why"] == ""


def test_points_that_have_changed_since_the_handout_are_not_prose(grader):
    notebook = unanswered(grader)
    for cell in notebook.cells:
        cell.source = cell.source.replace("(2 points)", "(1 point)")
    assert grader(notebook).answers["why"] == ""


def test_an_answer_in_a_new_cell_may_quote_the_lesson(grader):
    text = f"{WRITTEN}\n\nShares sum to one.\n\n{WRITTEN.upper()}"
    assert grader(with_new(unanswered(grader), text, "markdown", "why")).answers["why"] == text


@pytest.mark.parametrize("host", ["explore", "dice_test"])
def test_a_remark_on_the_lessons_code_is_not_prose(grader, host):
    notebook = unanswered(grader)
    cell = notebook.cells[position(notebook, host)]
    cell.source = f"# run this first\n{cell.source}"
    assert grader(notebook).answers["why"] == ""


@pytest.mark.parametrize("name", ["Capture d'écran (2).png", "a%b.png"])
def test_a_picture_may_have_any_name(name):
    text, kept = pinned(f"![{name}](attachment:{name})", {name: {"image/png": "AAAA"}}, {})
    assert [f"![{name}](attachment:{one})" for one in kept] == [text]


@pytest.mark.parametrize("host", ["title", "ask_shares", "remember", "progress", "dice_test"])
@pytest.mark.parametrize("how", ["{1}\n{0}", "{0}\n{1}"])
def test_text_added_to_one_of_the_lessons_cells_reaches_the_marker_without_the_lessons(grader, host, how):
    notebook = unanswered(grader)
    cell = notebook.cells[position(notebook, host)]
    given, cell.source = cell.source, how.format(cell.source, f"# {WRITTEN}")
    answer = grader(notebook).answers["why"]
    assert WRITTEN in answer and given not in answer


@pytest.mark.parametrize("text", [WRITTEN, "Prior", "先验概率更大"])
@pytest.mark.parametrize("accident", ["turned to code", "moved up"])
def test_an_answer_without_metadata_or_ids(grader, accident, text):
    notebook = grader.notebook(why=text)
    at = position(notebook, "why")
    notebook.cells = [{"cell_type": cell.cell_type, "source": cell.source} for cell in notebook.cells]
    if accident == "moved up":
        notebook.cells.insert(at - 1, notebook.cells.pop(at))
    else:
        notebook.cells[at]["cell_type"] = "code"
    assert text in grader(as_file(notebook)).answers["why"]


@pytest.mark.parametrize("after", ["shares", "why"])
@pytest.mark.parametrize(
    ("kind", "scratch"),
    [
        ("code", "# try it out\nprint(shares(['a']))"),
        ("code", "# the share of sixes\n1 / 6"),
        ("code", "# an older version\n# def shares(labels):\n#     return {}"),
        ("code", "tokenize('The quick brown fox jumps over the lazy dog again')"),
        *(("code", source) for source in ("shares", "x = (", "for x in y", "%cd drive", "pip install tqdm", "")),
        ("raw", "# the first try\ndef shares(labels):\n    return 0"),
    ],
)
def test_scratch_code_and_comments_in_answers_are_not_prose(grader, after, kind, scratch):
    notebook = unanswered(grader, shares=f"# {WRITTEN}\n{RIGHT_SHARES}print({WRITTEN!r})")
    assert grader(with_new(notebook, scratch, kind, after)).answers["why"] == ""


@pytest.mark.parametrize(
    ("own", "is_added"), [(WRITTEN, False), ("See the last cell.", True), ("I will do this later", True)]
)
def test_a_note_elsewhere_joins_only_an_answer_that_points_to_it(grader, own, is_added):
    answer = grader(with_new(grader.notebook(why=own), "Some more words.", "markdown", "progress")).answers["why"]
    assert own in answer and ("Some more words." in answer) == is_added


def test_a_blank_question_with_prose_elsewhere_waits_for_a_marker(toy):
    notebook = solved(toy, why="")
    notebook.cells.append(v4.new_markdown_cell(WRITTEN))
    submit(toy, "sample", notebook)
    grade(toy)
    assert standing(toy, "sample").summary.unmarked == 1


@pytest.mark.parametrize("how", ["pasted", "inline", "beside"])
def test_different_pictures_are_different_answers_and_the_marker_gets_them(toy, tmp_path, how):
    pictures = {"a": b"\x89PNG one", "b": b"\x89PNG two", "c": b"\x89PNG two"}
    for student, picture in pictures.items():
        data = base64.b64encode(picture).decode()
        target = {
            "pasted": "attachment:image.png",
            "inline": f"data:image/png;base64,{data}",
            "beside": "my%20photo.png",
        }
        notebook = solved(toy, why=f"![image.png]({target[how]})")
        notebook.cells[position(notebook, "why")].attachments = {"image.png": {"image/png": data}}
        submit(toy, student, notebook).with_name("my photo.png").write_bytes(picture)
    grade(toy)
    assert invoke(toy, "mark", "export", TOY, "--out", tmp_path / "sheets")[0] == 0
    (sheet,) = (tmp_path / "sheets").glob("*.xlsx")
    rows = [row for row in load_workbook(sheet).active.values if row[0].startswith("ANS-")]
    files = list((tmp_path / "sheets").glob("*.png"))
    found = {row[2]: file.read_bytes() for row in rows for file in files if f"Open the picture {file.name}" in row[1]}
    assert found == {"1 student": pictures["a"], "2 students": pictures["b"]}

    mark_in_formgrader(toy, "a", 2)
    submit(toy, "a", notebook).with_name("my photo.png").write_bytes(pictures["b"])
    grade(toy)
    assert standing(toy, "a").summary.unmarked == 1
